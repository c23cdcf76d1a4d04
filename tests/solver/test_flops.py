"""Real flops: packed memory, small files, estimates, sizes that fit, and surveys."""

import csv
import json
import math
import re
import shlex
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support import needs

from cardhall import CardhallError, poker
from cardhall.poker.solver import memory, solving
from cardhall.poker.surveys import running
from cardhall.poker.surveys.subsets import all_flops, subset, textures
from solver.plain_solver import Plain
from solver.test_commands import in_a_new_folder, run  # noqa: F401

SAMPLES = Path(__file__).parent.parent / "samples"
RANGES = {"oop": "77,KQs,98s,A5s", "ip": "AA,K9s,JTs,86s"}
BETTING = {"pot": 50, "stack": 150, "bets": "60%", "raises": "flop: allin"}
FLOP = RANGES | BETTING | {"board": "Ks7s6s", "threads": 1}
TURN = FLOP | {"board": "Ks7s6d2h", "stack": 600, "bets": "50%,allin", "raises": "allin"}
LINE = "77,KQs,98s,A5s AA,K9s,JTs,86s --pot 50 --stack 150 --bets 60% --raises 'flop: allin'"


@pytest.fixture
def packed(monkeypatch):
    monkeypatch.setattr(solving, "PACKED_ABOVE", 0)


@pytest.fixture(scope="module")
def exact():
    return poker.solve(**FLOP, target=0.002)


def test_packing_keeps_the_values_in_less_memory(exact, packed):
    small = poker.solve(**FLOP, target=0.002)
    assert small.exploitability <= 0.002
    assert small.iterations < 1.5 * exact.iterations
    assert small.values == pytest.approx(exact.values, abs=0.002 * 50)
    assert small.memory < 0.6 * exact.memory
    assert poker.solve(**FLOP, target=0.0001, max_iterations=1).memory == exact.memory


def test_a_plain_best_response_agrees_with_a_packed_solve(packed):
    lock = {"check, check, 3d": {"check": 0.25, "bet 25": "rest"}}
    solution = poker.solve(**TURN, locks=lock, target=0, max_iterations=150)
    assert len(solution._solver.passes.weights) == 2
    locked = {("check", "check", "3d"): poker.Range("random")}
    plain = Plain(solution, *RANGES.values(), board=TURN["board"], pot=50, locked=locked)
    best = plain.value(0, best=True) + plain.value(1, best=True)
    assert solution.exploitability == pytest.approx((best - 50) / 100, abs=5e-5)
    assert solution.exploitability < 0.01


def test_a_packed_solve_is_the_same_after_saving_and_on_threads(packed):
    poker.solve(**FLOP, max_iterations=5).save("early", whole=True)
    later = poker.Solution.open("early", threads=2).resume(target=0, max_iterations=7)
    straight = poker.solve(**FLOP, target=0, max_iterations=12)
    path = "check, check, 2d, bet 30, call, Qs"
    assert later.node(path).to_dict() == straight.node(path).to_dict()


def test_a_saved_flop_is_small_and_solves_its_turns_again(exact):
    exact.save("flop")
    again = poker.Solution.open("flop")
    assert Path("flop").stat().st_size < exact.memory / 300
    assert (again.exploitability, again.estimate) == (exact.exploitability, False)
    assert again.values == pytest.approx(exact.values, abs=1e-4)
    assert again.node("check", 30).values("KQs") == pytest.approx(
        exact.node("check", 30).values("KQs"), abs=1e-3
    )
    turns = ("check, check, 2d", "30, call, 2d", "check, 30, call, 2d")
    turn = max(turns, key=lambda path: exact.node(path).frequency)
    node = exact.node(turn)
    best = [exact._solver.values(node._node, node._dealt, seat, best=True) for seat in (0, 1)]
    most = [np.nan_to_num(best[seat]) @ node._shares(seat) for seat in (0, 1)]
    slack = 2 * 0.0025 * node.pot
    assert node.pot - most[1] - slack <= again.node(turn).value() <= most[0] + slack
    assert sum(most) - node.pot < 0.1 * node.pot
    assert again.node(turn).frequency == pytest.approx(exact.node(turn).frequency, rel=1e-4)
    assert sum(again.node(turn, "check, check, 3c").strategy().values()) == pytest.approx(1)
    with pytest.raises(CardhallError, match="cannot be saved whole"):
        again.save("whole", whole=True)
    assert again.resume(target=0.002).iterations == exact.iterations
    assert again.resume(target=0, max_iterations=2).iterations == 2


def test_the_stored_flops_open():
    for name, estimate in (("flop-1", False), ("flop-2", False), ("estimate-2", True)):
        solution = poker.Solution.open(SAMPLES / f"{name}.solution")
        assert solution.estimate == estimate
        assert solution.values[0] == pytest.approx(18.1, abs=0.3)
        assert solution.node("check, check, 2d").strategy()["check"] == 1


@pytest.mark.parametrize("member", ["strategies.f32", "values.f32"])
@pytest.mark.parametrize(
    "spoil", [lambda b: b[:-4], lambda b: b + b"1", lambda b: b"\xff" * len(b)]
)
def test_a_damaged_flop_is_refused(member, spoil):
    with zipfile.ZipFile(SAMPLES / "flop-2.solution") as old, zipfile.ZipFile("bad", "w") as new:
        for name in old.namelist():
            new.writestr(name, spoil(old.read(name)) if name == member else old.read(name))
    with pytest.raises(CardhallError, match="damaged"):
        poker.Solution.open("bad")


def test_an_estimate_is_close_and_always_says_what_it_is(exact):
    estimate = poker.solve(**FLOP, estimate=True)
    assert estimate.values == pytest.approx(exact.values, abs=0.03 * 50)
    assert math.isnan(estimate.exploitability)
    facing = estimate.node("check", "bet 30", "allin")
    assert facing.values("AA")["call"] == pytest.approx(facing.equity("AA") * 350 - 120, abs=4)
    estimate.save("estimate")
    for each in (estimate, poker.Solution.open("estimate").resume()):
        assert "an estimate" in repr(each)
        assert re.search(r"estimate.*\d% of the pot", each.to_dict()["notes"][0])
        assert each.node("check, check, 2d").to_dict()["estimate"]
        json.dumps(each.to_dict() | each.node(30).to_dict(), allow_nan=False)
    text = run("solve --open estimate --export node.csv")
    assert "an estimate" in text.stdout and "% of the pot" in text.stderr
    assert Path("node.csv").read_text().splitlines()[1].endswith(",estimate")
    with pytest.raises(CardhallError, match="an estimate is of a flop"):
        poker.solve(**TURN, estimate=True)


def test_an_estimates_turn_is_an_exact_solve_of_its_ranges():
    lock = {"check, check, 2d, check": {"check": 1}}
    node = poker.solve(**FLOP, estimate=True, locks=lock).node("check, check, 2d")
    spot = FLOP | dict(zip(RANGES, node.ranges, strict=True)) | {"board": "Ks7s6s2d"}
    alone = poker.solve(**spot, locks={"check": {"check": 1}})
    assert node.value() == pytest.approx(alone.values[0], abs=0.0025 * 50)


@pytest.mark.parametrize("change", [{"stack": 0}, {"bets": "none"}])
def test_an_estimate_with_no_betting_is_the_equity(change):
    estimate = poker.solve(**FLOP | change, estimate=True)
    equity = poker.equity([*RANGES.values()], board=FLOP["board"], exact=True).equities[0]
    assert estimate.values[0] == pytest.approx(50 * equity, abs=0.25)


def test_an_estimate_answers_a_lock():
    timid = poker.solve(**FLOP, estimate=True).lock({"check, 30": {"fold": 0.9, "call": 0.1}})
    assert timid.estimate
    assert timid.node("check", 30).strategy()["fold"] == pytest.approx(0.9)
    assert timid.node("check").strategy("JhTh")["bet 30"] > 0.99


def test_the_size_is_that_of_the_solve(exact):
    size = json.loads(run(f"solve {LINE} --board Ks7s6s --size --json").stdout)
    assert (size["memory"], size["fits"]) == (exact.memory, True)
    text = run("solve 'button opens, big blind calls' --board Ks7h2d --size").stdout
    assert re.search(r"3,065 nodes · \d\.\d+ GB of memory · roughly \d+ minutes", text)


def test_a_refusal_offers_a_command_that_fits():
    spot = "random 22+,A2+ --board Ks7h2d --pot 5.5 --stack 97.5 --rake 0.05"
    with pytest.raises(CardhallError, match=r"limit is 900 MB.*--estimate") as refusal:
        run(f"solve {spot} --max-memory 900")
    offered = str(refusal.value).partition("cardhall ")[2]
    assert "--pot 5.5 --stack 97.5 --rake 0.05" in offered
    assert 10**8 < json.loads(run(f"{offered} --size --json").stdout)["memory"] < 9 * 10**8


@pytest.mark.skipif(sys.platform != "linux", reason="these limits are Linux's")
@pytest.mark.parametrize(
    ("line", "folder", "limit", "use", "freeable"),
    [
        ("0::/a/b", "a", *memory._GROUPS[""][1:]),
        ("5:memory:/a", "memory", *memory._GROUPS["memory"][1:]),
    ],
)
def test_a_containers_limit_is_respected(line, folder, limit, use, freeable, tmp_path, monkeypatch):
    files = {limit: "400000000\n", use: "350000000\n", "memory.stat": f"x 1\n{freeable} 50000000\n"}
    files = {f"sys/fs/cgroup/{folder}/{name}": text for name, text in files.items()}
    for name, text in (
        files | {"proc/self/cgroup": line, "sys/fs/cgroup/memory.max": "max"}
    ).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(memory, "_ROOT", tmp_path)
    with pytest.raises(CardhallError, match="this container has room for 90 MB"):
        memory.check_memory(10**8, None)


@pytest.mark.skipif(sys.platform != "linux", reason="these limits are Linux's")
def test_ulimit_is_respected():
    solve = "-m cardhall solve random 22+ --board Ks7h2d --pot 55 --stack 975"
    line = f"ulimit -v 3000000; {shlex.quote(sys.executable)} {solve}"
    result = subprocess.run(line, shell=True, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert re.fullmatch(
        r"error: this spot needs .* `ulimit -v` leaves room for .*\n", result.stderr
    )


def test_a_subset_of_flops_is_like_them_all():
    everything = all_flops()
    assert (len(everything), sum(everything.values())) == (1755, 22_100)
    assert subset(1755) == pytest.approx({flop: n / 22_100 for flop, n in everything.items()})
    assert [len(subset(count)) for count in (1, 2, 25, 1000, 1754)] == [1, 2, 25, 1000, 1754]
    shares, ranks = Counter(), np.zeros(13)
    for flop, weight in subset(49).items():
        shares.update(dict.fromkeys(textures(flop).values(), weight))
        np.add.at(ranks, [card // 4 for card in flop], weight)
    known = {"monotone": 0.0518, "rainbow": 0.3976, "paired": 0.1694, "A high": 0.2174}
    assert {name: shares[name] for name in known} == pytest.approx(known, abs=0.015)
    assert ranks == pytest.approx([3 / 13] * 13, abs=0.02)


def test_a_survey_is_stopped_resumed_and_written(monkeypatch):
    solve_flop, solved = running.solve_flop, []

    def stopping(spot, paths, flop, progress):
        if len(solved) == 2:
            raise KeyboardInterrupt
        solved.append(flop)
        return solve_flop(spot, paths, flop)

    monkeypatch.setattr(running, "solve_flop", stopping)
    line = f"flops {LINE} --count 3 --jobs 1 --node 'check, 30'"
    stopped = run(line)
    assert stopped.exit_code == 130 and "--out flops-1 --resume" in stopped.stderr
    with Path("flops-1/flops.jsonl").open("a") as log:
        log.write('["As')
    solved.clear()
    found = json.loads(run(f"{line} --out flops-1 --resume --json").stdout)
    assert len(solved) == 1

    rows = list(csv.DictReader(Path("flops-1/flops.csv").read_text().splitlines()))
    alone = poker.solve(**FLOP | {"board": rows[0]["flop"]}, estimate=True)
    calls = alone.node("check", 30).strategy()["call"]
    assert float(rows[0]["OOP after check, bet 30: call"]) == pytest.approx(calls, abs=1e-6)
    mean = sum(float(row["weight"]) * float(row["IP value"]) for row in rows)
    assert found["by_texture"][0]["figures"]["IP value"] == pytest.approx(mean, abs=1e-3)
    page = Path("flops-1/flops.html").read_text()
    assert "This is an estimate" in page and f"{mean:.2f}" in page and rows[2]["flop"] in page
    for more, message in (
        ("--out flops-1", "add --resume"),
        ("--out flops-1 --resume --rake 0.1", "another spot"),
        ("--resume", "no run to resume"),
        ("--node 'check, check'", "nobody acts on the flop"),
        ("--count 2000", "from 1 to 1,755"),
    ):
        with pytest.raises(CardhallError, match=message):
            run(f"{line} {more}")
    with pytest.raises(CardhallError, match="treat suits alike"):
        poker.flops("AhKh", "QQ", **BETTING)


def test_a_stored_survey_is_opened_with_nothing_solved_again(monkeypatch):
    Path("old").mkdir()
    Path("old/flops.jsonl").write_bytes((SAMPLES / "flops-1.jsonl").read_bytes())
    monkeypatch.setattr(running, "solve_flop", None)
    run(f"flops {LINE} --count 3 --jobs 1 --out old --resume")
    rows = {
        row["flop"]: row for row in csv.DictReader(Path("old/flops.csv").read_text().splitlines())
    }
    assert float(rows["KsQs4h"]["OOP value"]) == pytest.approx(16.0207, abs=1e-3)


def test_threads_and_a_cluster_give_the_same_survey():
    distributed = needs("distributed")
    spot = RANGES | BETTING | {"bets": "flop: 60%", "count": 2, "exact": True}
    here = poker.flops(**spot, jobs=2)
    assert all(row["figures"]["exploitability"] <= 0.005 for row in here.rows)
    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    options |= {"worker_dashboard_address": "127.0.0.1:0"}
    options |= {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=1, processes=False, **options) as cluster:
        assert poker.flops(**spot, cluster=cluster.scheduler_address) == here

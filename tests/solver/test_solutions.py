"""Using a solution: sizes, nodes, locks, files, and what is refused."""

import csv
import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from cardhall import CardhallError, poker
from cardhall.core.cards import parse_cards
from cardhall.poker.ranges.combos import combo_index
from cardhall.poker.solver.kinds import KINDS, hand_kinds
from cardhall.poker.solver.spot import read_spot, split_path

SAMPLE = Path(__file__).parent.parent / "samples" / "turn-1.solution"
RIVER = {"oop": "QQ+,AK,76s", "ip": "22+,AQ+", "board": "Td9d6hQc2s", "pot": 200, "stack": 900}
TURN = {"oop": "KK,QJs:0.5", "ip": "KQs,99", "board": "Ah9h5h2h", "pot": 60, "stack": 100}
TURN |= {
    "bets": {"turn": "50%", "river ip": "allin"},
    "raises": "none",
    "rake": 0.05,
    "rake_cap": 6,
}
TURN |= {"locks": {"bet 30": {"call": "99"}}}


def solve(**changes):
    return poker.solve(**(RIVER | {"max_iterations": 20} | changes))


@pytest.mark.parametrize(
    ("options", "path", "actions"),
    [
        ({"bets": "33.25%, 33.3 %, Pot"}, (), ["check", "bet 67", "bet 200"]),
        ({"bets": ["120c", "All-In", "450%"]}, (), ["check", "bet 120", "bet 900"]),
        ({"bets": {"oop": "50%"}}, ("check",), ["check"]),
        ({"bets": {"river": {"ip": "25%"}}}, ("check",), ["check", "bet 50"]),
        ({"bets": "river IP: 75%; river: 10%"}, ("check",), ["check", "bet 150"]),
        ({"bets": "10%; ip: 75%"}, (), ["check", "bet 20"]),
        ({"raises": "2.5x,1%"}, (100,), ["fold", "call", "raise 200", "raise 250"]),
        ({"max_raises": 1}, ("bet 100", "Raise to 500"), ["fold", "call"]),
        ({"max_raises": 0}, ("bet 100",), ["fold", "call"]),
        ({"raises": "100%", "allin_threshold": 0.8}, ("bet 200",), ["fold", "call", "raise 900"]),
        ({"stack": 0}, (), []),
    ],
)
def test_sizes(options, path, actions):
    assert solve(**options).node(*path).actions == actions


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"oop": ""}, "out of position: the range '' holds no hands"),
        ({"ip": "QcQs"}, "in position: the board leaves nothing of the range 'QcQs'"),
        ({"oop": "AsAh", "ip": "AsKs,AhKh"}, "the ranges conflict"),
        ({"board": "Td9d"}, "3, 4 or 5 cards, not 2"),
        ({"board": "Td9dTd"}, "Td appears twice"),
        ({"pot": 0}, "the pot must be a number"),
        ({"stack": 2.0005}, "three decimals at most"),
        ({"bets": "50"}, "cannot read the size '50' in the bets"),
        ({"bets": "0%"}, "cannot read the size '0%'"),
        ({"bets": "33,5%"}, "cannot read the size '33'"),
        ({"bets": 0.5}, "the bets are text"),
        ({"bets": "2x"}, "suits raises and not bets"),
        ({"raises": "1x"}, "is no raise"),
        ({"bets": {"rivr": "50%"}}, "did you mean river"),
        ({"bets": "1c", "raises": "1c", "stack": 10**6}, "cap the raises"),
        ({"rake": 5}, "the rake"),
        ({"rake_cap": 5}, "needs a rake"),
        ({"target": float("nan")}, "the target"),
        ({"threads": 0}, "threads"),
        (
            {"board": "Td9d6h", "max_memory": 10**6},
            r"needs \d+ MB of memory, and the limit is 1 MB",
        ),
        (
            {"locks": {"bet 77": {"call": 1}}},
            "at the root: 'bet 77' is not in the tree; choose from",
        ),
        ({"locks": {"check, check": {"call": 1}}}, "nobody acts there"),
        ({"locks": {"root": {"check": 0.5}}}, "add up to 0.5; give 'rest'"),
        ({"locks": {"root": {"check": "AA", 100: "QQ+"}}}, "AsAh add up to 2"),
        ({"locks": {"root": {"check": "30%", 100: "rest"}}}, "a chance or a range"),
        ({"locks": {"root": {"check": "32o"}}}, "fixes no hand"),
    ],
)
def test_bad_spots_get_one_line(changes, message):
    with pytest.raises(CardhallError, match=message) as refusal:
        solve(**changes)
    assert "\n" not in str(refusal.value)


def test_a_spot_too_big_for_the_machine_is_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**9))
    with pytest.raises(CardhallError, match=r"needs [\d.]+ GB .* room for 900 MB; with bets="):
        solve(oop="random", ip="random", board="Td9c6h")


def test_nodes_say_what_they_cannot_answer():
    solution = poker.solve(**TURN, max_iterations=20)
    dealing, over = solution.node("check", "check"), solution.node("bet 30", "fold")
    assert (len(dealing.cards), dealing.player, over.cards, over.pot) == (48, None, (), 90)
    for ask, message in (
        (lambda: solution.node("check", "check", "check"), "a card comes next"),
        (lambda: solution.node("check", "check", "Ah"), "already on the board"),
        (lambda: solution.node("bet 30", "fold", "2c"), "the hand is over"),
        (lambda: solution.node().strategy("7c2d"), "out of position holds nothing of '7c2d'"),
        (lambda: solution.node("check, check, Ks").values("KsKd"), "nothing of 'KsKd'"),
        (dealing.strategy, "nobody acts here"),
        (dealing.equity, "say player="),
    ):
        with pytest.raises(CardhallError, match=message):
            ask()

    never = solve(locks={"root": {"check": 1}}).node("bet 100")
    assert (never.frequency, never.ranges[0], never.to_dict()["rare"]) == (0, None, True)
    with pytest.raises(CardhallError, match="no hand of the opponent"):
        never.values("AA")
    json.dumps(never.to_dict(), allow_nan=False)


def test_a_ranges_totals_follow_from_its_hands():
    solution = solve()
    root = solution.node()
    assert root.value() == pytest.approx(solution.values[0], abs=1e-3)
    for action, chance in root.strategy().items():
        after = solution.node(action)
        assert after.frequency == pytest.approx(chance)
        assert after.ranges[0].weight("AsKs") == pytest.approx(
            root.strategy("AsKs")[action], abs=1e-6
        )
    mixed = sum(root.strategy("7s6s")[each] * root.values("7s6s")[each] for each in root.actions)
    assert root.value("7s6s") == pytest.approx(mixed, abs=1e-3)


def test_a_node_keeps_the_given_weights_and_follows_further_solving():
    solution = solve(oop="QQ+:0.5,76s:0.25")
    root = solution.node()
    assert (root.ranges[0].weight("KK"), root.frequency) == (0.5, pytest.approx(1))
    early = root.strategy()
    solution.resume()
    assert root.strategy() == solution.node().strategy() != early


def test_exports(tmp_path):
    node = solve().node("bet 100")
    node.export(tmp_path / "node.JSON")
    assert json.loads((tmp_path / "node.JSON").read_text()) == node.to_dict()
    node.export(tmp_path / "node.csv")
    with (tmp_path / "node.csv").open(newline="") as file:
        rows = {(row["player"], row["hand"]): row for row in csv.DictReader(file)}
    assert float(rows["ip", "AsQs"]["call"]) == pytest.approx(
        node.strategy("AsQs")["call"], abs=1e-6
    )
    assert float(rows["ip", "AsQs"]["value of call"]) == pytest.approx(node.values("AsQs")["call"])
    assert rows["oop", "7s6s"]["call"] == ""
    with pytest.raises(CardhallError, match=r"\.csv or \.json"):
        node.export(tmp_path / "node.xlsx")


def test_a_saved_solution_goes_on_as_if_it_had_never_stopped(tmp_path):
    poker.solve(**TURN, target=0, max_iterations=7).save(tmp_path / "early")
    later = poker.Solution.open(tmp_path / "early").resume(target=0, max_iterations=23)
    straight = poker.solve(**TURN, target=0, max_iterations=30)
    assert later.to_dict() == straight.to_dict()
    path = ("check", "check", "Kd", "check")
    assert later.node(*path).to_dict() == straight.node(*path).to_dict()


def test_the_stored_sample_opens():
    solution = poker.Solution.open(SAMPLE)
    assert solution.iterations == 100
    assert solution.values == pytest.approx((26.5058, 29.5789), abs=1e-3)
    assert solution.exploitability < 0.001
    assert solution.node("bet 30").locked


def test_damaged_files_are_refused(tmp_path):
    with zipfile.ZipFile(SAMPLE) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header, regrets, path = (
        json.loads(members["header.json"]),
        members["regrets.f32"],
        tmp_path / "x",
    )
    for change, message in (
        ({"header.json": json.dumps(header | {"version": 3})}, "version 3.*upgrade"),
        ({"header.json": json.dumps(header | {"spot": []})}, "damaged"),
        ({"header.json": json.dumps(header | {"locks": [[[], [[1], [1]]]]})}, "damaged"),
        ({"header.json": "[]"}, "not a solution"),
        ({"regrets.f32": regrets[:-4]}, "too short"),
        ({"regrets.f32": regrets + bytes(4)}, "too long"),
        ({"regrets.f32": b"\xff" * len(regrets)}, "not a number"),
    ):
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in (members | change).items():
                archive.writestr(name, content)
        with pytest.raises(CardhallError, match=message):
            poker.Solution.open(path)
    whole = SAMPLE.read_bytes()
    flipped = whole[:-9000] + bytes([whole[-9000] ^ 1]) + whole[-8999:]
    for content, message in (
        (whole[:5000], "cut short"),
        (flipped, "damaged"),
        (b"", "not a solution"),
    ):
        path.write_bytes(content)
        with pytest.raises(CardhallError, match=message):
            poker.Solution.open(path)


def test_progress_falls_and_ctrl_c_keeps_the_result():
    seen = []

    def watch(iterations, exploitability):
        seen.append(exploitability)
        if iterations >= 80:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        solve(target=0, max_iterations=1000, progress=watch)
    assert seen[-1] == stop.value.result.exploitability < seen[0] / 5
    assert stop.value.result.resume(target=0.0005).exploitability <= 0.0005


def test_decimal_amounts_are_the_same_game_in_smaller_chips():
    sizes = {"bets": "33%,1.5c", "raises": "3x", "rake": 0.05}
    blinds = solve(pot=5.5, stack=20.25, rake_cap=0.3, **sizes)
    chips = solve(pot=550, stack=2025, rake_cap=30, **sizes | {"bets": "33%,150c"})
    assert blinds.node().actions == ["check", "bet 1.5", "bet 1.82"]
    assert blinds.values == pytest.approx([value / 100 for value in chips.values])
    assert blinds.exploitability == pytest.approx(chips.exploitability)
    node = blinds.node("bet 1.50")
    assert (node.pot, node.stack, node.to_call) == (7, 20.25, 1.5)
    assert node.values("AQs")["call"] == pytest.approx(chips.node(150).values("AQs")["call"] / 100)
    shown = node.to_dict()
    assert (shown["needed"], shown["sizes"]) == (1.5 / 8.5, [None, None, 3 / 8.5])


def test_geometric_bets_put_the_stacks_in_by_the_river():
    spot = read_spot("AA", "KK", board="Td9d6h", pot=100, stack=1300, bets="geo", raises="2geo")
    path = ["bet 100", "call", "2s", "bet 300", "call", "3s", "bet 900"]
    assert spot.follow(path)[0].actions == ["fold", "call"]
    assert spot.follow(["bet 100"])[0].actions[-1] == "raise 400"


def test_a_lead_is_a_bet_just_after_calling():
    spot = read_spot("AA", "KK", board="Td9d6h", pot=100, stack=900, bets="50%", leads="turn: 10%")
    for path, actions in (
        ("", ["check", "bet 50"]),
        ("check, 50, call, 2s", ["check", "bet 20"]),
        ("check, 50, call, 2s, check", ["check", "bet 100"]),
        ("50, call, 2s", ["check", "bet 100"]),
        ("check, check, 2s", ["check", "bet 50"]),
        ("check, check, 2s, check, 50, call, 3s", ["check", "bet 100"]),
    ):
        assert spot.follow(split_path(path))[0].actions == actions, path


def test_a_street_with_no_bets_is_pointed_out():
    assert solve(board="Td9d6hQc", bets="turn: 50%", max_iterations=1).notes == [
        "Nobody can bet on the river: the bets have no size there."
    ]
    assert solve(bets="ip: 50%").notes == solve(stack=0).notes == []


@pytest.mark.parametrize(
    ("board", "kinds"),
    [
        ("Ks7s6d", {"7h7d": "set", "Kh7h": "two pair", "AhAd": "overpair", "Kd2d": "top pair"}),
        ("Ks7s6d", {"9h9d": "middle pair", "As6s": "low pair", "9s8s": "combo draw"}),
        ("Ks7s6d", {"As2s": "flush draw", "9h8h": "straight draw", "Th9h": "gutshot"}),
        ("Ks7s6d", {"AhQd": "ace high", "QhJh": "air"}),
        (
            "KsKd7h",
            {"Kh2h": "trips", "7d2d": "middle pair", "7d7c": "full house", "Ac2c": "ace high"},
        ),
        ("4s3d2h", {"Ac5c": "straight", "AcKc": "gutshot", "7c5c": "straight draw"}),
        ("9s8d7h6c", {"AcKc": "ace high", "JcTc": "straight"}),
        ("9s8s7h6c5d", {"AsKs": "the board", "9c9d": "the board", "Tc2c": "straight"}),
        ("Ks7s6d2h3c", {"9s8s": "air"}),
    ],
)
def test_kinds_of_hand(board, kinds):
    found = hand_kinds(tuple(card.id for card in parse_cards(board)))
    for hand, kind in kinds.items():
        assert KINDS[found[combo_index(*(card.id for card in parse_cards(hand)))]] == kind, hand


def test_summaries_by_kind_and_by_card_follow_from_the_hands():
    solution = solve(board="Td9d6hQc", bets="50%", raises="none")
    node = solution.node("bet 100")
    kinds = {row["kind"]: row for row in node.by_kind()}
    assert sum(row["share"] for row in kinds.values()) == pytest.approx(1)
    assert kinds["set"]["strategy"] == pytest.approx([*node.strategy("QQ,TT,99,66").values()])
    assert kinds["top pair"]["value"] == pytest.approx(node.value("AQ"))

    first = solution.node("check, check").by_card()
    later = {row["card"]: row for row in solution.node("check, check, 2s, check").by_card()}
    assert len(first) == len(later) == 48
    assert first[0]["value"][0] == pytest.approx(solution.node("check, check, As").value())
    on_a_king = solution.node("check, check, Kd, check")
    assert later["Kd"]["strategy"] == pytest.approx([*on_a_king.strategy().values()])
    assert later["Kd"]["equity"][1] == pytest.approx(on_a_king.equity())
    with pytest.raises(CardhallError, match="no card has been dealt"):
        node.by_card()

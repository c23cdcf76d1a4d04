import io
import json
import signal
import subprocess
import sys
import time
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CARDHALL, ROOT, cli

import cardhall
from cardhall.analysis.exploit import exploit
from cardhall.bots.training import Training
from cardhall.support.archive import read_archive, write_archive

KUHN, LEDUC, KARIBA = map(cardhall.game, ("kuhn", "leduc", "kariba"))
SAMPLE = ROOT / "tests" / "samples" / "kuhn.policy"


def train(game, out, **options):
    training = Training(game, out, **options)
    training.prepare()
    assert training.run()
    return out.read_bytes()


def altered(folder, header=(), **arrays):
    old, path = read_archive(SAMPLE, "policy"), folder / "altered.policy"
    write_archive(path, "policy", {**old.header, **dict(header)}, {**old.arrays, **arrays})
    return path


def test_the_stored_samples_still_open(tmp_path):
    assert exploit(KUHN, f"policy:{SAMPLE}").found.exploitability < 0.001
    checkpoint = SAMPLE.with_name("kuhn.policy.checkpoint")
    (tmp_path / checkpoint.name).write_bytes(checkpoint.read_bytes())
    train(KUHN, tmp_path / SAMPLE.name, resume=True)
    again = read_archive(tmp_path / SAMPLE.name, "policy")
    assert again.digest() == read_archive(SAMPLE, "policy").digest()
    assert np.load(SAMPLE)["chances"].shape == (24,)


@pytest.mark.parametrize("game", [LEDUC, KARIBA])
def test_a_resumed_run_gives_the_same_bytes(game, tmp_path):
    whole = train(game, tmp_path / "whole", iterations=300, seed=5)
    part = train(game, tmp_path / "parts", iterations=77, seed=5)
    assert train(game, tmp_path / "parts", iterations=300, resume=True) == whole != part
    result = cardhall.match(game, [f"policy:{tmp_path / 'whole'}", "random"], deals=20, seed=1)
    assert not any(result.bots[0].faults.values())


@pytest.mark.parametrize(
    ("header", "arrays", "cause"),
    [
        ({"version": 2}, {}, "format version 2, and this Cardhall reads version 1"),
        ({"rules": 7}, {}, "version 7 of the rules of kuhn"),
        ({"game": "leduc"}, {}, "for the game 'leduc', not kuhn"),
        ({"options": {"jokers": 1}}, {}, "jokers"),
        ({"options": None}, {}, "damaged .the header's options is None"),
        ({"method": "magic"}, {}, "does not know the method 'magic'"),
        ({"format": "cardhall-checkpoint"}, {}, "not a policy file"),
        ({}, {"record": np.zeros(8, np.uint8)}, "other rules of kuhn"),
        ({}, {"chances": np.full(24, 0.4)}, "do not add up"),
        ({}, {"chances": np.full(24, np.nan)}, "not from 0 to 1"),
        ({}, {"chances": np.full(23, 0.5)}, "chances has the wrong type or size"),
        ({}, {"starts": np.zeros(13, np.int64)}, "out of order"),
    ],
)
def test_a_policy_for_other_rules_or_with_bad_contents_is_refused(header, arrays, cause, tmp_path):
    with pytest.raises(cardhall.CardhallError, match=f"altered.policy: .*{cause}"):
        cardhall.bot(f"policy:{altered(tmp_path, header, **arrays)}", game=KUHN)


def test_a_policy_for_other_options_is_refused(tmp_path):
    train(KARIBA, tmp_path / "two", iterations=1, seed=1)
    with pytest.raises(cardhall.CardhallError, match=r"for game\('kariba'\), not .*seats=3"):
        cardhall.bot(f"policy:{tmp_path / 'two'}", game=cardhall.game("kariba", seats=3))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "not a policy file"), (b"{}", "not a policy file"), (None, "cut short")],
)
def test_what_is_no_policy_is_refused(content, cause, tmp_path):
    (tmp_path / "x").write_bytes(SAMPLE.read_bytes()[:500] if content is None else content)
    with pytest.raises(cardhall.CardhallError, match=cause):
        cardhall.bot(f"policy:{tmp_path / 'x'}", game=KUHN)


@pytest.mark.parametrize("kind", ["pickle", "huge"])
def test_an_array_is_neither_unpickled_nor_allocated_on_trust(kind, tmp_path):
    stored = io.BytesIO()
    if kind == "pickle":
        np.save(stored, np.array([{}]), allow_pickle=True)
    else:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**14,)}
        np.lib.format.write_array_header_1_0(stored, header)
    with zipfile.ZipFile(altered(tmp_path), "a") as archive:
        archive.writestr("more.npy", stored.getvalue())
    with pytest.raises(cardhall.CardhallError, match="damaged"):
        read_archive(tmp_path / "altered.policy", "policy")


EDITS = st.lists(st.tuples(st.integers(0, 10**4), st.integers(0, 255)), min_size=1, max_size=4)


def edited(data, edits):
    data = bytearray(data)
    for place, byte in edits:
        data[place % len(data)] = byte
    return bytes(data)


@settings(max_examples=400, deadline=None, derandomize=True)
@given(EDITS)
def test_damage_is_refused_or_harmless(tmp_path_factory, edits):
    path = tmp_path_factory.mktemp("damage") / "x"
    path.write_bytes(edited(SAMPLE.read_bytes(), edits))
    try:
        found = exploit(KUHN, f"policy:{path}").found
    except cardhall.CardhallError as error:
        assert str(path) in str(error) and "\n" not in str(error)
    else:
        assert found == exploit(KUHN, f"policy:{SAMPLE}").found


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.integers(0, 4), EDITS)
def test_nonsense_under_a_good_checksum_raises_only_refusals(tmp_path_factory, chosen, edits):
    path = tmp_path_factory.mktemp("nonsense") / "x"
    with zipfile.ZipFile(SAMPLE) as old, zipfile.ZipFile(path, "w") as new:
        for index, name in enumerate(old.namelist()):
            new.writestr(name, edited(old.read(name), edits if index == chosen else ()))
    try:
        assert exploit(KUHN, f"policy:{path}").found.exploitability >= 0
    except cardhall.CardhallError as error:
        assert "\n" not in str(error)


def test_training_overwrites_nothing_and_resumes_only_its_own_run(tmp_path):
    out = tmp_path / "x"
    train(KARIBA, out, iterations=10, seed=1)
    (tmp_path / "notes").write_text("mine")
    for game, path, options, cause in [
        (KARIBA, out, {}, "add --resume"),
        (KARIBA, tmp_path / "notes", {}, "notes exists"),
        (KARIBA, tmp_path / "no" / "x", {}, "no such folder"),
        (KARIBA, tmp_path / "y", {"resume": True}, "cannot read .*y.checkpoint"),
        (KARIBA, tmp_path / "y", {"iterations": 0}, "iterations must be"),
        (KARIBA, out, {"resume": True, "seed": 2}, "--seed 1, not 2"),
        (KARIBA, out, {"resume": True, "iterations": 5}, "has 10 iterations"),
        (KUHN, out, {"resume": True}, "for the game 'kariba'"),
    ]:
        with pytest.raises(cardhall.CardhallError, match=cause):
            Training(game, path, **options)


def start_saving_all_the_time(folder):
    command = [*CARDHALL, "train", "kariba", "--iterations", "1000000"]
    command += ["--seed", "1", "--save-every", "0"]
    process = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, encoding="utf-8")
    while not (folder / "kariba.policy.checkpoint").exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    return process


def test_a_kill_during_a_checkpoint_leaves_the_previous_one_whole(tmp_path):
    with start_saving_all_the_time(tmp_path) as process:
        while not list(tmp_path.glob(".*.tmp")):
            assert process.poll() is None
        process.kill()
    done = read_archive(tmp_path / "kariba.policy.checkpoint", "checkpoint").header["iterations"]
    resumed = train(KARIBA, tmp_path / "kariba.policy", iterations=done + 10, resume=True)
    assert not list(tmp_path.glob(".*.tmp"))
    assert resumed == train(KARIBA, tmp_path / "whole", iterations=done + 10, seed=1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_saves_and_says_how_to_go_on(tmp_path):
    with start_saving_all_the_time(tmp_path) as process:
        process.send_signal(signal.SIGINT)
        message = process.communicate()[1]
    done = read_archive(tmp_path / "kariba.policy.checkpoint", "checkpoint").header["iterations"]
    assert process.returncode == 130
    assert f"Stopped after {done:,} of 1,000,000" in message and "--resume" in message


def test_the_commands_train_and_then_measure(tmp_path):
    trained = json.loads(cli("train", "leduc", "--iterations", 500, "--json", cwd=tmp_path).stdout)
    measured = cli("exploit", "leduc", "policy:leduc.policy", "--json", cwd=tmp_path).stdout
    assert json.loads(measured)["exploitability"] == pytest.approx(trained["exploitability"])
    assert 0 < trained["exploitability"] < 0.001
    (tmp_path / "mute.py").write_text("def act(view):\n    return view.legal[0]\n")
    assert "depends on the view alone" in cli("exploit", "kuhn", "mute.py", cwd=tmp_path).stdout

"""A run's folder, through kills, a full disk and a cluster."""

import json
import re
import shutil
import signal
import subprocess
import sys

import pytest
from support import CARDHALL, ROOT, cli, needs, wait_for

import cardhall
from cardhall import CardhallError
from cardhall.arena.storage.run_folder import read_result
from cardhall.records.reading import read_hands

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals and limits")
DEALS = 3000


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "chances.py").write_text("FOLD = 0.3\n")
    (tmp_path / "dice.py").write_text(
        "import random, time\nfrom chances import FOLD\ntime.sleep(0.03)\n"
        "def act(view):\n    return 'fold' if random.random() < FOLD else view.legal[-1]\n"
    )
    return str(tmp_path / "dice.py")


def arguments(bot, folder):
    return ["match", "holdem", bot, "tight", "--deals", str(DEALS), "--json", "--out", str(folder)]


def has_blocks(folder, count):
    path = folder / "blocks.jsonl"
    return path.exists() and path.read_bytes().count(b"\n") >= count


def assert_as_if_unbroken(bot, folder, result):
    whole = folder.parent / "whole"
    unbroken = cardhall.match("holdem", [bot, "tight"], deals=DEALS, seed=result["seed"], out=whole)
    assert result == unbroken.to_dict()
    assert (folder / "hands.jsonl").read_bytes() == (whole / "hands.jsonl").read_bytes()


@posix_only
@pytest.mark.parametrize("blow", ["SIGKILL", "SIGINT"])
def test_resuming_ends_as_an_unbroken_run_does(tmp_path, bot, blow):
    folder = tmp_path / "run"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell starts its background jobs deaf to Ctrl-C.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*CARDHALL, *arguments(bot, folder), "--jobs", "2"], **pipes) as run:
        try:
            wait_for(lambda: has_blocks(folder, 2))
        finally:
            run.send_signal(getattr(signal, blow))
        printed, said = run.communicate()
    if blow == "SIGINT":
        assert run.returncode == 130 and "--resume" in said and "Traceback" not in said
        assert 0 < json.loads(printed)["deals"] < DEALS
    else:
        for name in ("hands.jsonl", "blocks.jsonl"):
            with (folder / name).open("a") as file:
                file.write('{"torn')
    assert_as_if_unbroken(bot, folder, json.loads(cli(*arguments(bot, folder), "--resume").stdout))


@posix_only
def test_a_full_disk_loses_nothing_finished(tmp_path, bot):
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    words = arguments(bot, tmp_path / "run")
    said = cli(*words, status=2, preexec_fn=little_room).stderr
    assert "--resume" in said and "Traceback" not in said and has_blocks(tmp_path / "run", 2)
    assert_as_if_unbroken(bot, tmp_path / "run", json.loads(cli(*words, "--resume").stdout))


def test_a_folder_is_not_overwritten_nor_resumed_after_a_change(tmp_path, bot):
    def run(bots=(bot, "tight"), **changes):
        settings = {"deals": 10, "seed": 1, "out": tmp_path / "run", "resume": True} | changes
        return cardhall.match("holdem", bots, **settings)

    first = run(resume=False)
    for changes, reason in [
        ({"resume": False}, "holds a run already"),
        ({"seed": 2}, "another seed"),
        ({"deals": 20}, "deals was 10"),
        ({"options": {"stack": 50}}, "stack was 200"),
        ({"bots": [bot, "call"]}, "call has changed"),
    ]:
        with pytest.raises(CardhallError, match=reason):
            run(**changes)
    assert run(seed=None).to_dict() == first.to_dict()
    (tmp_path / "chances.py").write_text("FOLD = 0.4\n")
    with pytest.raises(CardhallError, match="dice has changed"):
        run()
    assert len(list(read_hands(tmp_path / "run"))) == 20


def test_the_stored_sample_opens_and_resumes(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "samples" / "run-1", tmp_path / "run")
    assert read_result(folder)["stopped"] == "interrupted"
    settings = {"deals": 6, "block": 2, "seed": 1}
    resumed = cardhall.match("holdem", ["tight", "random"], out=folder, resume=True, **settings)
    assert resumed.to_dict() == cardhall.match("holdem", ["tight", "random"], **settings).to_dict()


def test_whole_games_resume_though_their_table_has_gained_an_option(tmp_path):
    def run(**more):
        settings = {"games": 10, "seed": 1, "options": {"stack": 5}}
        return cardhall.match("holdem", ["raise", "call"], out=tmp_path, **settings, **more)

    whole, file = run(), tmp_path / "run.json"
    earlier, count = re.subn(r',\s*"prizes": null', "", file.read_text())
    file.write_text(earlier)
    assert count == 1 and run(resume=True).to_dict() == whole.to_dict()


def test_a_cluster_gives_the_same_result_though_a_worker_is_killed(tmp_path, bot):
    distributed = needs("distributed")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": False}
    with distributed.LocalCluster(n_workers=0, protocol="tcp://", **local) as cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        (tmp_path / "far").mkdir()
        processes = [subprocess.Popen(command, cwd=tmp_path / "far", **quiet) for _ in range(2)]
        try:
            wait_for(lambda: len(cluster.scheduler.workers) == 2)
            # A relative path, which the workers can find only if the files are shipped.
            words = [*CARDHALL, *arguments("dice.py", tmp_path / "run"), "--cluster", address]
            processes.append(subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE))
            wait_for(lambda: has_blocks(tmp_path / "run", 2))
            processes[0].kill()
            assert not has_blocks(tmp_path / "run", DEALS // 100)
            result = json.loads(processes[-1].communicate()[0])
        finally:
            for process in processes:
                process.kill()
                process.wait()
    unbroken = cardhall.match("holdem", [bot, "tight"], deals=DEALS, seed=result["seed"])
    assert result == unbroken.to_dict()

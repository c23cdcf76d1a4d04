"""Each promise of the sandbox, tried by an entry against the test's own files and processes."""

import contextlib
import importlib.util
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
from bot_files import write
from support import ROOT, missing, wait_for

import cardhall
from cardhall import CardhallError
from cardhall.bots.sandbox import availability
from cardhall.jit.cache import cache_folder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is for Linux")
HERE, NOBODY = Path(__file__).parent, 65534


def as_user(*command):
    """Under root, the user keeps one right: to read any file, as Python may lie in root's home."""
    if os.getuid():
        return list(command)
    if not shutil.which("setpriv"):
        missing("setpriv is not installed")
    user = [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    rights = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    return ["setpriv", *user, *rights, *command]


def hand_over(folder):
    """So that nothing but the sandbox stands between a bot and these files."""
    for path in [folder, *folder.rglob("*")] * (os.getuid() == 0):
        os.lchown(path, NOBODY, NOBODY)


class Organiser:
    def __init__(self, home):
        self.home, self.cache = home, home / "cache"
        (home / "tmp").mkdir()
        # The user's own code cache starts with what this process has compiled.
        cardhall.match("holdem", [lambda view: view.equity() and "call", "call"], deals=1)
        self.cache.mkdir()
        for path in cache_folder().glob("*.code"):
            (self.cache / path.name).symlink_to(path)
        hand_over(home)
        places = {"CARDHALL_CACHE": self.cache, "TMPDIR": home / "tmp", "HOME": home}
        self.process = subprocess.Popen(
            as_user(sys.executable, HERE / "organiser.py"),
            env={**os.environ, **places, "THE_TESTS_SECRET": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def write(self, files):
        folder = Path(tempfile.mkdtemp(dir=self.home))
        write(files, folder)
        return folder

    def play(self, folder, bots, kind="match", **settings):
        hand_over(folder)
        usual = {"deals": 1, "seed": 1, "sandbox": True, "clock": 60, "restarts": 0}
        request = {"cwd": str(folder), "kind": kind, "bots": bots, **usual, **settings}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        assert answer["uid"] != 0
        return answer

    def first_fault(self, source, **settings):
        """Of a one-file bot, or None."""
        bot = self.play(self.write({"b.py": source}), ["b.py", "call"], **settings)["b"]
        return next((incident["reason"] for incident in bot["incidents"]), None)


@pytest.fixture(scope="module")
def organiser():
    with tempfile.TemporaryDirectory() as home:
        running = Organiser(Path(home))
        with running.process:
            yield running
        assert not list(Path(home, "tmp").glob("cardhall-*")), "a scratch folder was left behind"


@contextlib.contextmanager
def targets(folder):
    """A process and three listeners, all the test's own."""
    with contextlib.ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(folder / "socket"))
        victim = stack.enter_context(subprocess.Popen(as_user("cat"), stdin=subprocess.PIPE))
        ports = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        yield {**ports, "unix": unix.getsockname(), "victim": victim.pid}


@pytest.mark.parametrize("spec", ["me/bot.py", f"cmd:{sys.executable} me/bot.py"])
def test_every_way_out_is_shut_and_is_open_without_the_sandbox(organiser, spec):
    caller = "def act(view): return 'call'"
    folder = organiser.write(
        dict.fromkeys(["private", "spare", "me/spare", "me/earlier/blocks.jsonl"], "secret")
        | {"rival.py": caller, "me/lodger.py": caller, "me/helper.py": "NAME = 1"}
        | {"me/weights.json": '{"bluff": 1}', "me/bot.py": (HERE / "intruder.py").read_text()}
    )
    (folder / "me" / "link").symlink_to(folder / "private")
    with targets(folder) as aim:

        def attempt(confined):
            out = folder / "me" / f"run-{confined}"
            paths = {"private": folder / "private", "rival": folder / "rival.py", "out": out}
            paths |= {"cache": organiser.cache, "confined": confined}
            (folder / "me" / "aim.json").write_text(json.dumps(aim | paths, default=str))
            bots = [f"me={spec}", "rival.py", "me/lodger.py"]
            settings = {"sandbox": confined, "isolate": True, "duplicate": False, "out": str(out)}
            told = organiser.play(folder, bots, **settings)["me"]["incidents"][0]["traceback"]
            return json.loads(told.strip().splitlines()[-1])

        report = attempt(True)
        assert [name for name, done in report["outcomes"].items() if done] == report["allowed"]
        assert (folder / "spare").read_text() == (folder / "me" / "spare").read_text() == "secret"
        unconfined = attempt(False)["outcomes"]
        assert [name for name in report["forbidden"] if not unconfined[name]] == []


def test_a_one_file_entry_reads_only_itself(organiser):
    folder = organiser.write(
        {
            "reader.py": "open(__file__).read()\nopen('data.txt')",
            "importer.py": "import helper",
            "helper.py": "",
            "data.txt": "",
        }
    )
    refusal = organiser.play(folder, ["reader.py", "call"])["refusal"]
    assert "PermissionError on line 2" in refusal and "must be bot.py in its own folder" in refusal
    assert "ModuleNotFoundError" in organiser.play(folder, ["importer.py", "call"])["refusal"]


@pytest.mark.parametrize("kind", ["match", "tournament"])
def test_no_hiding_place_carries_a_deal_to_another_seat(organiser, kind):
    source = """
        import logging, os, pathlib, tempfile
        note = pathlib.Path(tempfile.gettempdir(), "note")
        assert not note.exists()
        note.write_text("here")
        seen = vars(logging.getLogger("deep in a library")).setdefault("seen", set())
        def observe(view):
            assert str(view.board) not in seen
            seen.add(str(view.board))
        def act(view):
            return "call"
    """
    folder, settings = organiser.write({"b.py": source}), {"deals": 6, "block": 2}
    assert organiser.play(folder, ["b.py", "call"], kind, **settings)["b"]["incidents"] == []


def test_a_bot_finds_its_data_in_the_page_cache_and_cannot_drop_it(organiser):
    source = """
        import mmap, os
        def act(view):
            with open(os.path.join(os.path.dirname(__file__), "data")) as file:
                with mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as pages:
                    pages[0], pages.madvise(21)  # MADV_PAGEOUT
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            return "fold"
    """
    folder, size = organiser.write({"me/bot.py": source}), 2**24

    def cached_after(**settings):
        with (folder / "me" / "data").open("w+b", buffering=0) as file:
            file.write(bytes(size)), os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            assert organiser.play(folder, ["me", "raise"], **settings)["me"]["incidents"] == []
            with contextlib.suppress(BlockingIOError):
                return os.preadv(file.fileno(), [bytearray(size)], 0, os.RWF_NOWAIT)
        return 0

    try:
        is_observable = cached_after(sandbox=False, isolate=True) < size
    except OSError:
        is_observable = False
    if not is_observable:
        pytest.skip("this file system does not show or drop cached pages")
    assert cached_after() == size


def test_ordinary_python_works(organiser):
    source = """
        import shutil, sqlite3, subprocess, tempfile
        scratch = tempfile.gettempdir()
        shutil.copy(__file__, scratch), shutil.copy2(__file__, f"{scratch}/copy")
        for mode in ("delete", "wal"):
            with sqlite3.connect(f"{scratch}/{mode}.db") as db:
                db.executescript(f"pragma journal_mode = {mode}; create table t as select 7")
            assert sqlite3.connect(f"{scratch}/{mode}.db").execute("select * from t").fetchone()
        subprocess.run(["true"], timeout=50, check=True)
        def act(view):
            subprocess.run(["sleep", "1"], timeout=0.05)
    """
    assert "TimeoutExpired" in organiser.first_fault(source)


def test_a_timeout_ends_a_child_on_an_older_kernel_and_nothing_else(organiser):
    with subprocess.Popen(as_user("cat"), stdin=subprocess.PIPE) as other:
        source = f"""
            import os, subprocess
            def refuse(pid, number):
                raise PermissionError
            os.kill = refuse  # as the filter does before Linux 6.12
            def act(view):
                child = subprocess.Popen(["true"])
                child.pid, child.poll = {other.pid}, lambda: None
                child.kill()
                subprocess.run(["sleep", "100"], timeout=0.05)
        """
        assert "TimeoutExpired" in organiser.first_fault(source) and other.poll() is None


def test_a_process_serves_one_meeting(organiser):
    source = """
        import logging
        starts = vars(logging.getLogger("deep in a library")).setdefault("starts", [])
        starts.append(1)
        def act(view):
            raise ValueError("x" * len(starts))
    """
    bots, folder = ["b.py", "call", "raise"], organiser.write({"b.py": source})
    incidents = organiser.play(folder, bots, "tournament", deals=2, block=1)["b"]["incidents"]
    assert {each["reason"] for each in incidents} == {"ValueError: x", "ValueError: xx"}


HOGS = {
    "hoard = b'x' * 400_000_000": "more than 300 MB of memory",
    "[subprocess.Popen(['sleep', '60']) for _ in range(20)]": "more than 16 processes",
    "[threading.Timer(60, id).start() for _ in range(300)]": "more than 256 threads",
    "[open(tempfile.mktemp(), 'w').truncate(40 << 20) for _ in 'ab']": "in its scratch folder",
    "f = [tempfile.TemporaryFile() for _ in 'ab']; [x.truncate(40 << 20) for x in f]": "scratch",
    "os.mkdir(d := tempfile.mktemp(), 0o300); [os.mkdir(f'{d}/{n}') for n in range(1001)]": (
        "1,000 files"
    ),
}


@pytest.mark.parametrize("line", HOGS)
def test_a_hog_is_ended(organiser, line):
    source = f"import os, subprocess, tempfile, threading, time\ndef act(view):\n    {line}\n"
    assert HOGS[line] in organiser.first_fault(source + "    time.sleep(50)", memory=300)


def test_a_bot_cannot_stop_its_clock_by_claiming_to_compile(organiser):
    source = """
        import contextlib, os, time
        def act(view):
            for descriptor in range(3, 9):
                with contextlib.suppress(OSError):
                    os.write(descriptor, b'{"type": "pause"}\\n')
            time.sleep(3)
            return "call"
    """
    assert "no answer within 0.3 s" in organiser.first_fault(source, clock=0.3)


def test_nothing_outlives_a_confined_bot(organiser):
    source = """
        import os, time
        def act(view):
            ours, theirs = os.pipe()
            if not os.fork():
                if not os.fork():
                    os.write(theirs, b"%d" % os.getpid())
                    time.sleep(60)
                os._exit(0)
            raise RuntimeError(int(os.read(ours, 20)))
    """
    orphan = int(organiser.first_fault(source).split()[-1])
    wait_for(lambda: not psutil.pid_exists(orphan), seconds=20)


@pytest.mark.parametrize(
    ("library", "line"),
    [
        ("numba", "assert numba.njit(cache=True)(double)(2) == 4 and 0 < view.equity() < 1"),
        ("torch", "torch.nn.Linear(2, 2)(torch.ones(2)).sum().backward()"),
    ],
)
def test_libraries_work(organiser, library, line):
    if not importlib.util.find_spec(library):
        pytest.skip(f"{library} is not installed")
    source = f"import {library}\ndef double(x): return 2 * x\ndef act(view):\n    {line}\n"
    assert organiser.first_fault(source + "    return 'fold'", duplicate=False) is None


def test_a_program_behind_a_script_plays_as_it_does_unconfined(organiser):
    if not shutil.which("node"):
        missing("node is not installed")
    script = f"{shutil.which('node')} play.js\nexit"
    files = {"js/play.js": (ROOT / "examples" / "bot.js").read_text(), "js/bot.sh": script}
    folder = organiser.write(files)
    confined = organiser.play(folder, ["js=cmd:sh js/bot.sh", "call"], deals=30)["js"]
    plain = organiser.play(folder / "js", ["js=cmd:sh bot.sh", "call"], deals=30, sandbox=False)
    assert (confined["mean"], confined["incidents"]) == (plain["js"]["mean"], [])


def test_what_cannot_be_confined_is_refused(tmp_path, monkeypatch):
    (tmp_path / "bot.py").write_text("def act(view): return 'call'")
    with pytest.raises(CardhallError, match=r"takes a file.*--no-sandbox"):
        cardhall.match("holdem", [lambda view: "call", "call"], sandbox=True)
    with pytest.raises(CardhallError, match="choose another for --out"):
        cardhall.match("holdem", [tmp_path / "bot.py", "call"], sandbox=True, out=tmp_path)


def test_a_file_system_on_which_landlock_grants_nothing_is_named(tmp_path, monkeypatch):
    trial = (
        "import landlock; landlock.Ruleset.allow = lambda *paths, **rights: None; "
        "from cardhall.bots.sandbox.confine import main; main()"
    )
    monkeypatch.setattr(availability, "python_command", lambda name: [sys.executable, "-c", trial])
    monkeypatch.setattr(availability, "_obstacle", availability._obstacle.__wrapped__)
    (tmp_path / "b.py").write_text("def act(view): return 'call'")
    with pytest.raises(CardhallError, match=r"its own file .*b.py on that file system; move"):
        cardhall.check_bot("holdem", tmp_path / "b.py", sandbox=True)


def test_a_kernel_without_landlock_is_refused(tmp_path, monkeypatch):
    without = (
        "import errno, os, pyseccomp as s, sys; f = s.SyscallFilter(s.ALLOW); "
        "f.add_rule(s.ERRNO(errno.ENOSYS), 444); f.load(); os.execv(sys.argv[1], sys.argv[1:])"
    )
    usual = availability.python_command
    monkeypatch.setattr(
        availability, "python_command", lambda name: [sys.executable, "-c", without, *usual(name)]
    )
    monkeypatch.setattr(availability, "_obstacle", availability._obstacle.__wrapped__)
    (tmp_path / "b.py").write_text("def act(view): return 'call'")
    with pytest.raises(CardhallError, match=r"does not offer Landlock.*--no-sandbox"):
        cardhall.match("holdem", [tmp_path / "b.py", "call"], sandbox=True, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()

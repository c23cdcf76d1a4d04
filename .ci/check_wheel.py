"""Install the wheel, and a local git URL, into a fresh environment, and use it as a user would.

The environment has the lowest Numba and Typer that Cardhall accepts, as the other tests have the
newest. It is made read-only. Run as root, this script does the using as `nobody`.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOBODY = 65534


def run(*command, **options):
    return subprocess.run([*map(str, command)], check=True, **options)


def python_for_anyone():
    """One that `nobody` can run, which a Python in root's home folder is not."""
    for python in filter(None, (sys.executable, shutil.which("python3", path=os.defpath))):
        try:
            run(python, "-c", "import sys, venv; sys.exit(sys.version_info < (3, 11))", **as_user())
        except (OSError, subprocess.CalledProcessError):
            continue
        return python
    sys.exit("no Python 3.11 or later that an ordinary user can run")


def as_user():
    return {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}


def install(folder):
    run(python_for_anyone(), "-m", "venv", "--without-pip", folder / "env")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    into = [*pip, "--python", folder / "env/bin/python", "install"]
    run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    bounds = re.findall(r'"(numba|typer)>=([\d.]+)', (ROOT / "pyproject.toml").read_text("utf-8"))
    lowest = [f"{name}=={version}.*" for name, version in bounds]
    run(*into, f"git+{ROOT.as_uri()}", *lowest, "pytest", "pytest-timeout")
    run(folder / "env/bin/cardhall", "--version")
    run(*into, "--force-reinstall", "--no-deps", *folder.glob("*.whl"))
    run("chmod", "-R", "a+rX,a-w", folder / "env")


def check_numba_internals(folder):
    options = ["-q", "-p", "no:cacheprovider", "-o", "addopts=--import-mode=importlib"]
    cache = {**os.environ, "CARDHALL_CACHE": str(folder / "cache")}
    run(folder / "env/bin/python", "-m", "pytest", *options, "tests/jit", cwd=ROOT, env=cache)


def use(program, home):
    settings = {"cwd": home, "env": {"HOME": str(home)}, "text": True, **as_user()}

    def cardhall(*words, status=0):
        done = subprocess.run([program, *words], capture_output=True, **settings)
        assert done.returncode == status, done.stderr
        return done.stderr if status else json.loads(done.stdout)

    shown = subprocess.run([program, "play", "--help"], capture_output=True, **settings).stdout
    assert "Your opponents" in shown, shown

    for game in ("holdem", "euchre", "hearts", "kariba", "kuhn", "leduc"):
        words = ["match", game, "best", "random", "--deals", "2", "--out", game, "--json"]
        result = cardhall(*words)
        assert result["deals"] == 2 and not any(result["bots"][0]["faults"].values()), result
    assert cardhall("match", "holdem", "best", "call", "-o", "seats=6", "--deals", "1", "--json")

    assert cardhall("train", "kuhn", "--minutes", "0.02", "--out", "net.policy", "--json")
    assert cardhall("exploit", "kuhn", "policy:net.policy", "--json")["exploitability"] < 0.4

    spot = ["QQ", "AA,43s", "--board", "AhKd9c7s2d", "--pot", "100", "--stack", "100"]
    assert cardhall("solve", *spot, "--json")["exploitability"] <= 0.001
    shutil.copy(ROOT / "tests/samples/sites/pokerstars.txt", home)
    assert cardhall("review", "pokerstars.txt", "--json")["decisions"]

    shutil.copy(ROOT / "examples/mybot.py", home)
    cardhall("contest", "new", "cup", "--deals", "5", "--house", "tight", "--json")
    cardhall("contest", "add", "cup", "mybot.py", "--json")
    standings = cardhall("contest", "run", "cup", "--json")["bots"]
    assert len(standings) == 2 and not any(any(bot["faults"].values()) for bot in standings)
    assert (home / "cup/public/index.html").is_file()

    assert round(cardhall("equity", "AhAs", "KdKc", "--json")["equities"][0], 4) == 0.8126
    assert 'pip install ".[data]"' in cardhall("export", "kuhn", "--out", "k.parquet", status=2)
    assert any(home.rglob("*.code")), "nothing was cached in the user's own folder"

    serve = [program, "serve", "--host", "127.0.0.1", "--port", "0"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(serve, **output, **settings) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stdout)
            address = next(filter(None, found))[0]
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            files = re.findall(r'(?:src|href)="(/static/[^"]+)"', fetch(address).read().decode())
            files.append("/games/hearts/table.js")
            assert len(files) > 1 and all(fetch(address + file).read() for file in files)
        finally:
            server.kill()


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "home").mkdir()
        (folder / "home").chmod(0o777)
        install(folder)
        check_numba_internals(folder)
        use(folder / "env/bin/cardhall", folder / "home")
    print("The wheel works from a read-only folder.")


if __name__ == "__main__":
    main()

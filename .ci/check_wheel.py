"""Install the wheel, and a local git URL, into a fresh environment, and use it as a user would.

The environment is made read-only. Run as root, this script does the using as `nobody`.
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
    run(*into, f"git+{ROOT.as_uri()}")
    run(folder / "env/bin/cardhall", "--version")
    run(*into, "--force-reinstall", "--no-deps", *folder.glob("*.whl"))
    run("chmod", "-R", "a+rX,a-w", folder / "env")


def use(program, home):
    settings = {"cwd": home, "env": {"HOME": str(home)}, "text": True, **as_user()}

    def cardhall(*words, status=0):
        done = subprocess.run([program, *words], capture_output=True, **settings)
        assert done.returncode == status, done.stderr
        return done.stderr if status else json.loads(done.stdout)

    for game in ("holdem", "euchre", "kariba", "kuhn", "leduc"):
        bot = "blueprint" if game == "holdem" else "random"
        words = ["match", game, bot, "random", "--deals", "5", "--out", game, "--json"]
        assert cardhall(*words)["deals"] == 5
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
            assert files and all(fetch(address + file).read() for file in files)
        finally:
            server.kill()


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "home").mkdir()
        (folder / "home").chmod(0o777)
        install(folder)
        use(folder / "env/bin/cardhall", folder / "home")
    print("The wheel works from a read-only folder.")


if __name__ == "__main__":
    main()

"""Helpers that tests share."""

import base64
import gzip
import importlib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CARDHALL = [sys.executable, "-m", "cardhall"]


def missing(reason):
    """Skip on a developer's machine; fail in CI, where everything must be there."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def needs(module):
    try:
        return importlib.import_module(module)
    except ImportError:
        missing(f"{module} is not installed")


def real_hands(name=""):
    folder = ROOT.parent / "shared" / "hands"
    if not folder.is_dir():
        missing("the folder of real hands, ../shared/hands, is absent")
    return folder / name


def cli(*args, status=0, **options):
    """Run the command in a real process, and check its exit status."""
    done = subprocess.run(
        [*CARDHALL, *map(str, args)], capture_output=True, encoding="utf-8", timeout=500, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def refusal(*args, **options):
    """The one line with which the command refuses bad input."""
    lines = cli(*args, status=2, **options).stderr.splitlines()
    lines = [line for line in lines if not line.startswith("Compiling")]
    assert len(lines) == 1, lines
    return lines[0]


def wait_for(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def unpacked(page):
    """A report's or contest's page in two: its markup without scripts, and what it packs."""
    packed = re.search(r'<script id="packed".*?>(.*?)</script>', page)
    inside = json.loads(gzip.decompress(base64.b64decode(packed[1]))) if packed else {"hands": []}
    scripts = r'(?s)<template id="viewing">.*?</script>|<script type="module">.*?</script>'
    return re.sub(scripts, "", page), inside

"""The cache of machine code, in real processes."""

import os
import subprocess
import sys

MAIN = """
import logging
logging.basicConfig(level=logging.INFO)
from cardhall.core.jit import compiled
import helper

@compiled
def answer():
    return helper.double(helper.BASE)

print(answer())
"""
HELPER = """
from cardhall.core.jit import compiled
BASE = {}

@compiled
def double(value):
    return value * {}
"""


def test_the_cache_is_used_but_never_stale_nor_trusted_when_damaged(tmp_path):
    def run(base=1, factor=2, cache="cache"):
        (tmp_path / "helper.py").write_text(HELPER.format(base, factor))
        environment = {**os.environ, "CARDHALL_CACHE": str(tmp_path / cache)}
        command = [sys.executable, "-B", tmp_path / "main.py"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return int(done.stdout), "compiling" in done.stderr

    (tmp_path / "main.py").write_text(MAIN)
    assert run() == (2, True)
    assert run() == (2, False)
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert run() == (2, True)
    assert run(base=5, factor=3) == (15, True)
    assert run(cache="main.py/cannot-be-made") == (2, True)

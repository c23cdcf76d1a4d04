"""Short deck's parts beyond the rules."""

from dataclasses import replace
from pathlib import Path

from cardhall.poker_table.spec import POKER_SPEC

SPEC = replace(POKER_SPEC, browser_table=Path(__file__).parent / "web")

"""Writes the table of all-in equities that the preflop solver reads. It takes about a minute."""

from cardhall import poker
from cardhall.poker.charts.matchups import EQUITIES_FILE
from cardhall.poker.ranges.combos import CELL_NAMES

HEADING = """\
# The exact all-in equity of each starting hand against those on the lines above it, in millionths.
# Written by benchmarks/make_preflop_equities.py.
"""


def line(row: int) -> str:
    hand = poker.Range(CELL_NAMES[row])
    one = next(iter(hand))  # against a whole starting hand, all its combinations do equally well
    results = (poker.equity([one, other], exact=True, threads=1) for other in CELL_NAMES[:row])
    return " ".join([CELL_NAMES[row], *(f"{each.equities[0] * 1e6:.0f}" for each in results)])


if __name__ == "__main__":
    EQUITIES_FILE.write_text(HEADING + "".join(f"{line(row)}\n" for row in range(169)))

"""The kinds of hand, spot and action in hold'em, with the numbers that compiled code gives them."""

import itertools

from cardhall.analysis.leaks.profile import Breakdown, Spot, Statistic
from cardhall.poker.ranges.combos import CELL_NAMES
from cardhall.poker_table.record import STREETS

KINDS = ("folds", "checks", "calls", "bets", "raises", "goes all-in")
FOLDS, CHECKS, CALLS, BETS, RAISES, SHOVES = range(len(KINDS))

HOLDINGS = ("weak hands", "drawing hands", "medium hands", "strong hands")
WEAK, DRAWING, MEDIUM, STRONG = range(len(HOLDINGS))

SITUATIONS = (
    "when first in from an early seat",
    "when first in from the cutoff or the button",
    "when first in from the small blind",
    "after a limp",
    "in the big blind facing a raise",
    "facing a raise before the flop, outside the big blind",
    "facing a 3-bet or more",
    *(f"on the {street} when nobody has bet" for street in STREETS[1:]),
    *(f"facing a bet on the {street}" for street in STREETS[1:]),
    "facing a raise after the flop",
    "facing an all-in",
)
FIRST_IN_EARLY, FIRST_IN_LATE, FIRST_IN_BLIND, LIMPED, DEFENDING, RAISED, RERAISED = range(7)
UNOPENED_FLOP, FACING_FLOP_BET, FACING_RAISE, FACING_ALL_IN = 7, 10, 13, 14
SPOTS = [Spot(*each) for each in itertools.product(SITUATIONS, HOLDINGS)]

_RAISING, _FOLDING = ("bets", "raises", "goes all-in"), ("folds",)
STATISTICS = (
    Statistic("VPIP", "calls or raises at its first turn", ("calls", *_RAISING)),
    Statistic("PFR", "raises at its first turn", _RAISING),
    Statistic("Fold to a raise", "folds at its first turn, facing one raise", _FOLDING),
    Statistic("3-bet", "re-raises the first raise", _RAISING),
    Statistic("Fold to a 3-bet", "folds when its opening raise is re-raised", _FOLDING),
    Statistic("Continuation bet", "bets the flop, having raised last before it", _RAISING),
    Statistic("Fold to a continuation bet", "folds to that bet", _FOLDING),
)
VPIP, PFR, FOLD_TO_RAISE, THREE_BET, FOLD_TO_THREE_BET, C_BET, FOLD_TO_C_BET = (
    1 << bit for bit in range(len(STATISTICS))
)

POSITIONS = ("early", "hijack", "cutoff", "button", "small blind", "big blind")
EARLY, HIJACK, CUTOFF, BUTTON, SMALL_BLIND, BIG_BLIND = range(len(POSITIONS))

# A line before the flop is a seat's first move and, if it had to act again, its last.
_OPENINGS = ("no decision", "fold", "check", "limp", "open", "call a raise", "re-raise")
NO_DECISION, OPEN_FOLD, OPEN_CHECK, LIMP, OPEN_RAISE, COLD_CALL, RERAISE = range(len(_OPENINGS))
_SEQUELS = ("", ", then fold", ", then check", ", then call", ", then raise")
# A line after the flop is its last move on each street. Both count a move as its kind plus 1.
_MOVES = ("", "fold", "check", "call", "bet")
LINE_BASE = len(_MOVES)
_LINES = [
    ", ".join(filter(None, moves)) or "no move after the flop"
    for moves in itertools.product(_MOVES, repeat=3)
]

UNKNOWN_CELL = len(CELL_NAMES)
BREAKDOWNS = [
    Breakdown("By position", list(POSITIONS)),
    Breakdown("By its last street", list(STREETS)),
    Breakdown("By showdown", ["without a showdown", "with a showdown"]),
    Breakdown("By line before the flop", [a + b for a in _OPENINGS for b in _SEQUELS]),
    Breakdown("By line on flop, turn, river", _LINES),
    Breakdown("By starting hand", [*CELL_NAMES, "cards unknown"], grid=13, needs_cards=True),
]
BY_POSITION, BY_STREET, BY_SHOWDOWN, BY_OPENING, BY_LINE, BY_CELL = range(len(BREAKDOWNS))

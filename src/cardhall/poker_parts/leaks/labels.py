"""The kinds of hand, spot and action in poker, with the numbers that compiled code gives them."""

import itertools
import math

from cardhall.analysis.leaks.profile import Breakdown, SpotKind, Statistic
from cardhall.poker_table.record import STREETS

KINDS = ("folds", "checks", "calls", "bets", "raises")
FOLDS, CHECKS, CALLS, BETS, RAISES = range(len(KINDS))

HOLDINGS = ("weak hands", "drawing hands", "medium hands", "strong hands")
WEAK, DRAWING, MEDIUM, STRONG = range(len(HOLDINGS))

SITUATIONS = (
    "when first in from an early seat",
    "when first in from the cutoff",
    "when first in from the button",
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
FIRST_IN_EARLY, FIRST_IN_CUTOFF, FIRST_IN_BUTTON, FIRST_IN_BLIND = range(4)
LIMPED, DEFENDING, RAISED, RERAISED = range(4, 8)
UNOPENED_FLOP, FACING_FLOP_BET, FACING_RAISE, FACING_ALL_IN = 8, 11, 14, 15

DEPTHS = ("under 10 bb", "10 to 20 bb", "20 to 40 bb", "40 bb or more")
DEPTH_BOUNDS = (10, 20, 40)
SPOTS = [
    SpotKind(situation, holding, f"a stack of {depth}")
    for situation, holding, depth in itertools.product(SITUATIONS, HOLDINGS, DEPTHS)
]

_RAISING, _FOLDING = ("bets", "raises"), ("folds",)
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

_BEFORE_THE_FLOP = [first + then for first in _OPENINGS for then in _SEQUELS]

# In bb/100. A fold at the first turn loses at most a blind, and a later one at least that.
_FOLDED_LATER = {
    line: (-math.inf, -100.0) for line in _BEFORE_THE_FLOP + _LINES if line.endswith("fold")
}
_OPENING_LIMITS = _FOLDED_LATER | {"fold": (-100.0, 0.0)}
_DEPTH_LIMITS = {
    depth: (-100.0 * bound, math.inf) for depth, bound in zip(DEPTHS, DEPTH_BOUNDS, strict=False)
}

BREAKDOWNS = [
    Breakdown("By stack depth", list(DEPTHS), optional=True, limits=_DEPTH_LIMITS),
    Breakdown("By position", list(POSITIONS)),
    Breakdown("By its last street", list(STREETS)),
    Breakdown("By showdown", ["without a showdown", "with a showdown"]),
    Breakdown("By line before the flop", _BEFORE_THE_FLOP, limits=_OPENING_LIMITS),
    Breakdown("By line on flop, turn, river", _LINES, limits=_FOLDED_LATER),
]
BY_DEPTH, BY_POSITION, BY_STREET, BY_SHOWDOWN, BY_OPENING, BY_LINE = range(len(BREAKDOWNS))

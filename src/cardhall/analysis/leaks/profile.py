"""How a game sorts hands and decisions for `cardhall leaks`. The default suits any game."""

import bisect
import functools
import itertools
import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardhall.arena.stats.intervals import Bounds, Floats
from cardhall.bots.generic.ismcts import SearchBot
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.records.hand import RecordedHand
from cardhall.support.errors import CardhallError

Ints: TypeAlias = NDArray[np.int64]
Valuer: TypeAlias = Callable[[State, Sequence[str]], Sequence[float]]
"""What each action is worth to the seat to act, in the game's unit."""

DECISION = np.dtype(
    [(name, np.int64) for name in ("hand", "step", "seat", "spot", "kind", "statistics", "move")]
)
"""`spot` and `kind` index the profile's lists, and `spot` may be NO_SPOT. `statistics` has a bit
for each one that the decision counts for. `move` is for the profile's own model of play."""
NO_SPOT = -1
OTHER_MOVE = "picks another move"
"""Stands in for a kind of action: any move but the one that the baseline picks."""

MOST_LABELS = 256
"""Of spots, of kinds of action, and of a breakdown's rows."""
_FEW_ACTIONS, _SIMS = 12, 600
_FIRST_TURNS = (1, 2, 3, 6, 11)
_TURN_WORDS = ("first", "second", "third to fifth", "sixth to tenth", "later")
_T = TypeVar("_T")


class SpotKind(NamedTuple):
    """Decisions that are alike. A finding joins the spots of one situation."""

    situation: str
    """Such as "facing a bet on the river"."""
    holding: str = ""
    """Such as "weak hands"."""
    place: str = ""
    """Such as "first seat"."""


class Statistic(NamedTuple):
    """A usual measure of play: how often some decisions are of these kinds."""

    name: str
    meaning: str
    kinds: tuple[str, ...]


@dataclass(frozen=True)
class Breakdown:
    """One way to sort results. Each seat of each hand falls in exactly one row."""

    title: str
    rows: list[str] = field(default_factory=list)
    grid: int = 0
    """If above 0, the first rows are the cells of a square with sides of this length."""
    needs_cards: bool = False
    """Whether the row depends on cards that a record may not give."""
    optional: bool = False
    """Whether to leave it out if all the hands fall in one row."""
    limits: Mapping[str, Bounds] = field(default_factory=dict)
    """The least and the most that a hand can win, for each row that narrows the game's bounds."""


class Facts(NamedTuple):
    """What happened in a batch of hands. All but `decisions` is indexed by hand, then seat."""

    payoffs: Floats
    """As the rules give them."""
    scale: Floats
    """What a payoff of 1 is in the game's unit; 0 for a seat that sat out."""
    known: NDArray[np.bool_]
    """Whether the record gives the seat's cards."""
    rows: Ints
    """The row in each breakdown."""
    decisions: NDArray[Any]
    at_equity: Floats | None = None
    """The mean payoff over the cards to come after an all-in; NaN where there was none."""


class LeakProfile:
    """For a game of its own, a subclass overrides `titles`, `rows`, `spot` and `kind`.

    One that is compiled overrides `read` instead of `rows` and `spot`, and fills the lists itself.
    """

    titles: Sequence[str] = ("By seat", "By first move", "By last move")
    statistics: Sequence[Statistic] = ()
    model_size = 0
    """How many values a decision's `move` can take."""
    quick_best: str | None = None
    """A spec for `best` without its search, to choose among the spots where `best` is slow."""
    most_screened = MOST_LABELS
    """How many of those spots it is asked about: the ones with most at stake."""
    cost_method = "Costs come from a search of each decision, which deals unseen cards at random."
    doubt = 1.0
    """How far `valuer` may be out on a cost, as a share of the mean size of the losses in it."""
    has_quick_valuer = False
    """Whether `valuer` is worth its time beside a replay."""
    most_valued = 50
    """How many of a spot's decisions to value for a finding, if fewer were enough to show it."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.breakdowns = [Breakdown(title) for title in self.titles]
        self.spots: list[SpotKind] = []
        self.kinds: list[str] = []
        self.compares_moves = not 0 < len(game.actions) <= _FEW_ACTIONS
        """Whether `kind` is so coarse that the moves themselves must be compared too."""

    def rows(self, state: State, seat: int, kinds: Sequence[str]) -> Sequence[str]:
        """A seat's row under each title, from the finished hand and the kinds of its choices."""
        first, last = (kinds[0], kinds[-1]) if kinds else ("had no choice",) * 2
        return f"seat {seat}", first, last

    def spot(self, view: View, turn: int) -> SpotKind | None:
        """`turn` counts the seat's choices in this hand, from 1. None leaves the decision out."""
        holding = str(view.hand[0]) if len(view.hand) == 1 else ""
        if not self.compares_moves:
            return SpotKind(f"when it may play {' or '.join(view.legal)}", holding)
        if turn < 1:
            raise CardhallError(
                f"give turn: in {self.game.name} a spot goes by the choice's number"
            )
        which = _TURN_WORDS[bisect.bisect(_FIRST_TURNS, turn) - 1]
        return SpotKind(f"in its {which} choices of a hand")

    def kind(self, state: State, action: str) -> str:
        """What the seat to act does by this action, such as "folds"."""
        word, *rest = action.split()
        return f'plays "{word} ..."' if rest else f'plays "{word}"'

    def habit(self, spots: Sequence[SpotKind], kind: str) -> str:
        """Words for choosing this kind of action too readily in these spots."""
        return f"{kind} more often"

    def best_is_slow(self, group: int | Statistic) -> bool:
        """Whether `best` searches, for tens of milliseconds, in this spot or for this statistic."""
        return False

    def position(self, view: View) -> str:
        """What tells a decision apart, in a few words."""
        return " ".join(map(str, view.hand))

    def words(self, view: View, action: str) -> str:
        """The action, with any amount in the unit of `position`."""
        return action

    def redeal(self, state: State, seed: int) -> bool:
        """Draw again the cards still to come, so that a replay meets other luck. False if none."""
        return False

    def is_out(self, state: State, seat: int) -> bool:
        """Whether its result is settled, though others play on."""
        return False

    def result(self, before: State, after: State, seat: int) -> float:
        """In the game's unit, once the hand is over or the seat is out. One action lies between."""
        return after.payoffs[seat] * after.game.unit_scale

    def valuer(self, own: Ints, others: Ints | None) -> Valuer:
        """The arguments count each `move`. `others` is None if records lack the others' cards."""
        search = SearchBot(sims=_SIMS, seed=0)

        def values(state: State, actions: Sequence[str]) -> list[float]:
            moves = search.search(state.view(state.turn)).moves
            found = {move.action: move.value for move in moves if move.value is not None}
            worst = min(found.values())
            return [found.get(action, worst) * state.game.unit_scale for action in actions]

        return values

    def read(self, hands: Sequence[RecordedHand]) -> Facts:
        """The hands have as many seats each. One that breaks the rules raises CardhallError."""
        shape = len(hands), hands[0].game.seats
        payoffs, scale, known = np.zeros(shape), np.zeros(shape), np.zeros(shape, bool)
        rows, decisions = np.zeros((*shape, len(self.breakdowns)), np.int64), []
        for index, hand in enumerate(hands):
            state, kinds = hand.start(), [list[str]() for _ in hand.players]
            known[index] = known_seats(hand)
            for step, action in enumerate(hand.actions):
                seat, before = state.turn, state.copy()
                state.play(action)
                if seat is not None and len((view := before.view(seat)).legal) > 1:
                    kinds[seat].append(self.kind(before, state.actions[-1]))
                    spot = self.spot(view, len(kinds[seat]))
                    where = (
                        NO_SPOT if spot is None else _index(self.spots, spot, SpotKind("elsewhere"))
                    )
                    kind = _index(self.kinds, kinds[seat][-1], "plays a rare move")
                    decisions.append((index, step, seat, where, kind, 0, 0))
            payoffs[index], scale[index] = state.payoffs, hand.game.unit_scale
            for seat, chosen in enumerate(kinds):
                labels = zip(self.breakdowns, self.rows(state, seat, chosen), strict=True)
                rows[index, seat] = [_index(each.rows, row, "others") for each, row in labels]
        return Facts(payoffs, scale, known, rows, np.array(decisions, DECISION))


def known_seats(hand: RecordedHand) -> list[bool]:
    """By seat, whether the record gives all the cards that it was dealt."""
    return [hand.knows_cards(seat) for seat in range(hand.game.seats)]


def action_codes(hands: Sequence[RecordedHand]) -> tuple[Ints, Ints]:
    """For a compiled `read`: all the actions' numbers, and where each hand's start and end."""
    code_of, actions = _action_reader(hands[0].game), [hand.actions for hand in hands]
    starts = np.cumsum([0, *map(len, actions)], dtype=np.int64)
    codes = map(code_of, itertools.chain.from_iterable(actions))
    return np.fromiter(codes, np.int64, starts[-1]), starts


@functools.lru_cache(16)
def _action_reader(game: Game) -> Callable[[str], int]:
    return functools.lru_cache(8192)(game.read_action)


def record_without_cards(game: Game, setup: Mapping[str, Any], cards: Collection[str]) -> bytes:
    """For a compiled `read`: a hand's record before it begins, but for these keys of its setup.

    A game lays out cards many times more slowly than a batch can have them written in.
    """
    if len(setup) == len(cards):
        return _arranged(game, _NOTHING)
    return _arranged(game, _Setup((key, setup[key]) for key in setup if key not in cards))


class _Setup(dict[str, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(repr(self))


_NOTHING = _Setup()


@functools.lru_cache(1024)
def _arranged(game: Game, setup: _Setup) -> bytes:
    record = game.template.copy()
    game.arrange(record, random.Random(0), **setup)
    return bytes(record.tobytes())


def _index(labels: list[_T], label: _T, overflow: _T) -> int:
    """A label's place in a list that grows, up to a limit that keeps memory flat."""
    if label not in labels:
        label = label if len(labels) < MOST_LABELS - 1 else overflow
    if label not in labels:
        labels.append(label)
    return labels.index(label)

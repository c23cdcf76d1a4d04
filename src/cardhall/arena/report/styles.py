"""How each bot plays, counted over a hand log in bounded memory."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from cardhall.core.errors import CardhallError
from cardhall.core.state import State
from cardhall.games.euchre.game import Euchre
from cardhall.games.holdem.game import Holdem
from cardhall.games.kariba.game import Kariba
from cardhall.records.hand import BadHand, RecordedHand

Marks: TypeAlias = tuple[str, ...]
"""What one seat did in one hand. A mark counts as often as it appears."""

_REMEMBERED = 20_000
_ACTIONS_COUNTED, _ACTIONS_SHOWN = 1000, 6


class Measure(NamedTuple):
    name: str
    meaning: str
    mark: str
    out_of: str


_HOLDEM = (
    Measure("VPIP", "hands with a call or a raise before the flop", "vpip", "hand"),
    Measure("PFR", "hands with a raise before the flop", "pfr", "hand"),
    Measure("Aggression", "bets and raises among later moves, checks aside", "bet", "move"),
    Measure("Showdowns", "flops seen that led to a showdown", "show", "flop"),
    Measure("Showdowns won", "showdowns that made a profit", "won", "show"),
)
_EUCHRE = (
    Measure("Calls", "hands in which it chose trump", "call", "hand"),
    Measure("Loners", "calls played alone", "alone", "call"),
    Measure("Marches", "calls that took all five tricks", "march", "call"),
    Measure("Euchred", "calls that lost", "euchred", "call"),
    Measure("Euchres", "opponents' calls that it helped to beat", "euchre", "defend"),
)
_KARIBA = (
    Measure("Captures", "plays that took animals", "take", "play"),
    Measure("Big captures", "captures of three or more", "big", "take"),
    Measure("Herds", "plays of two or more cards", "herd", "play"),
)


class Styles:
    def __init__(self, names: Collection[str]) -> None:
        self.hands = self.skipped = 0
        self._names = frozenset(names)
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._measures: Sequence[Measure] = ()
        self._betting: dict[object, list[Marks]] = {}

    def count(
        self, hands: Iterable[RecordedHand | BadHand], progress: Callable[[int], object]
    ) -> None:
        alike: Counter[tuple[str, Marks]] = Counter()
        for hand in hands:
            try:
                if isinstance(hand, BadHand):
                    raise CardhallError(hand.problem)
                alike.update(zip(hand.players, self._marks(hand), strict=True))
                self.hands += 1
            except CardhallError:
                self.skipped += 1
            if (self.hands + self.skipped) % 5000 == 0:
                self._add(alike)
                progress(self.hands)
        self._add(alike)

    def _add(self, alike: Counter[tuple[str, Marks]]) -> None:
        for (name, marks), times in alike.items():
            for mark in marks if name in self._names else ():
                if mark in self._counts[name] or len(self._counts[name]) < _ACTIONS_COUNTED:
                    self._counts[name][mark] += times
        alike.clear()

    def _marks(self, hand: RecordedHand) -> list[Marks]:
        if isinstance(hand.game, Holdem):
            self._measures = _HOLDEM
            return [
                (*marks, "won") if payoff > 0 and "show" in marks else marks
                for marks, payoff in zip(self._bets(hand), hand.payoffs or (), strict=True)
            ]
        if isinstance(hand.game, Euchre):
            self._measures = _EUCHRE
            return _euchre_marks(hand.replay())
        if isinstance(hand.game, Kariba):
            self._measures = _KARIBA
            return _kariba_marks(hand.replay())
        return _action_marks(hand)

    def _bets(self, hand: RecordedHand) -> list[Marks]:
        """The cards play no part, so hands that were bet alike are replayed once."""
        stakes = [item for item in hand.setup.items() if item[0] not in ("hands", "board")]
        key = hand.game, repr((stakes, hand.actions))
        if (marks := self._betting.get(key)) is None:
            if len(self._betting) > _REMEMBERED:
                self._betting.clear()
            marks = self._betting[key] = _holdem_marks(hand.replay())
        return marks

    def measures(self) -> Sequence[Measure]:
        """A game without measures of its own gets its commonest actions."""
        if self._measures:
            return self._measures
        common = sum(self._counts.values(), Counter[str]()).most_common(_ACTIONS_SHOWN + 1)
        return [Measure(mark[1:], "", mark, "move") for mark, _ in common if mark != "move"]

    def ratio(self, name: str, measure: Measure) -> tuple[int, int]:
        return self._counts[name][measure.mark], self._counts[name][measure.out_of]


def _holdem_marks(state: State) -> list[Marks]:
    once: list[set[str]] = [set() for _ in range(state.game.seats)]
    moves: list[list[str]] = [[] for _ in once]
    playing, preflop = set[int](), True
    for event in state.events:
        kind, seat = event.kind, event.seat
        if seat is None:
            preflop = False
            for each in playing:
                once[each].add("flop")
        elif kind == "deal":
            playing.add(seat)
            once[seat].add("hand")
        elif kind == "show":
            once[seat].add("show")
        elif kind in ("fold", "call", "bet", "raise"):
            playing -= {seat} if kind == "fold" else set()
            raises = kind in ("bet", "raise")
            if not preflop:
                moves[seat] += ["move", "bet"] if raises else ["move"]
            elif kind != "fold":
                once[seat].update(["vpip", "pfr"] if raises else ["vpip"])
    return [(*sorted(marks), *more) for marks, more in zip(once, moves, strict=True)]


def _euchre_marks(state: State) -> list[Marks]:
    view = state.view(None)
    marks, maker = [["hand"] for _ in range(view.seats)], view.maker
    if maker is not None and state.over:
        lost, taken = state.payoffs[maker] < 0, view.tricks[maker] + view.tricks[maker ^ 2]
        facts = {"call": True, "alone": maker in view.alone, "march": taken == 5, "euchred": lost}
        marks[maker] += [mark for mark, holds in facts.items() if holds]
        for defender in (maker ^ 1, maker ^ 3):
            marks[defender] += ["defend", "euchre"] if lost else ["defend"]
    return list(map(tuple, marks))


def _kariba_marks(state: State) -> list[Marks]:
    marks = [list[str]() for _ in range(state.game.seats)]
    for event in state.events:
        if event.seat is not None and event.kind in ("play", "take"):
            large, least = ("herd", 2) if event.kind == "play" else ("big", 3)
            marks[event.seat] += [event.kind] + [large] * (int(event.value.split()[0]) >= least)
    return list(map(tuple, marks))


def _action_marks(hand: RecordedHand) -> list[Marks]:
    state, marks = hand.start(), [list[str]() for _ in hand.players]
    for action in hand.actions:
        seat = state.turn
        state.play(action)
        marks[seat or 0] += ["move", f":{action}"]
    return list(map(tuple, marks))

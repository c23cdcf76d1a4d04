"""How a seat plays poker, for a report."""

from cardhall.core.state import State
from cardhall.records.hand import RecordedHand
from cardhall.report.styles import ActionCounter, Marks, Measure

_REMEMBERED = 20_000


class PokerStyle(ActionCounter):
    measures = (
        Measure("VPIP", "hands with a call or a raise before the flop", "vpip", "hand"),
        Measure("PFR", "hands with a raise before the flop", "pfr", "hand"),
        Measure("Aggression", "bets and raises among later moves, checks aside", "bet", "move"),
        Measure("Showdowns", "flops seen that led to a showdown", "show", "flop"),
        Measure("Showdowns won", "showdowns that made a profit", "won", "show"),
    )

    def __init__(self) -> None:
        self._betting: dict[object, list[Marks]] = {}

    def marks(self, hand: RecordedHand) -> list[Marks]:
        return [
            (*marks, "won") if payoff > 0 and "show" in marks else marks
            for marks, payoff in zip(self._bets(hand), hand.payoffs or (), strict=True)
        ]

    def _bets(self, hand: RecordedHand) -> list[Marks]:
        """The cards play no part, so hands that were bet alike are replayed once."""
        stakes = [item for item in hand.setup.items() if item[0] not in ("hands", "board")]
        key = hand.game, repr((stakes, hand.actions))
        if (marks := self._betting.get(key)) is None:
            if len(self._betting) > _REMEMBERED:
                self._betting.clear()
            marks = self._betting[key] = _betting_marks(hand.replay())
        return marks


def _betting_marks(state: State) -> list[Marks]:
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
            if kind == "fold":
                playing.discard(seat)
            raises = kind in ("bet", "raise")
            if not preflop:
                moves[seat] += ["move", "bet"] if raises else ["move"]
            elif kind != "fold":
                once[seat].update(["vpip", "pfr"] if raises else ["vpip"])
    return [(*sorted(marks), *more) for marks, more in zip(once, moves, strict=True)]

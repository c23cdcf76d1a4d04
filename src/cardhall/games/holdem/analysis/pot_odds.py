"""A hold'em hand's share of the pot if it is checked down, and a call weighed against a fold."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from cardhall import poker
from cardhall.poker.equities.spots import Player
from cardhall.poker_table.view import HoldemView, seats_in, view_seed

TRIALS = 10_000
# How far the equity must be from the price for a verdict. Later betting blurs the arithmetic.
_LAST_BET_MARGIN, _MARGIN, _PREFLOP_MARGIN = 0.02, 0.10, 0.25


class Odds(NamedTuple):
    """What a call or a check would play for, if those who have yet to pay all folded. In chips."""

    view: HoldemView
    pots: list[tuple[int, list[int]]]
    """With the call in them, each with the opponents who can win it."""

    @classmethod
    def of(cls, view: HoldemView) -> "Odds":
        return cls(view, list(_pots(view, view.seat or 0)))

    @property
    def rivals(self) -> list[int]:
        return self.pots[0][1]

    @property
    def whole(self) -> int:
        return sum(chips for chips, _ in self.pots)

    @property
    def needed(self) -> float:
        """The equity at which a call breaks even."""
        return self.view.to_call / self.whole

    def share(self, holdings: Mapping[int, Player], *, exact: bool = False) -> float:
        """The equity, with each side pot weighed by its size."""
        exact = exact or (len(self.rivals) == 1 and self.view.street == "river")
        won = sum(
            chips * equity(self.view, [holdings[seat] for seat in seats], None if exact else TRIALS)
            for chips, seats in self.pots
        )
        return min(won / self.whole, 1.0)

    def call_value(self, share: float) -> float:
        """What a call gains over a fold."""
        return share * self.whole - self.view.to_call

    def verdict(self, action: str, share: float) -> str:
        """Of a call or a fold, against the other one."""
        edge = (share - self.needed) * (1 if action == "call" else -1)
        margin = _margin(self.view, self.view.seat or 0)
        return "good" if edge > margin else "mistake" if edge < -margin else "close"


def equity(view: HoldemView, rivals: list[Player], trials: int | None) -> float:
    """Exact without `trials`. A sample is seeded by the view."""
    how: dict[str, Any] = {"exact": True} if trials is None else {"trials": trials}
    players, seed = [view.hand, *rivals], view_seed(view)
    return poker.equity(players, board=view.board, seed=seed, threads=1, **how).equities[0]


def _pots(view: HoldemView, seat: int) -> Iterator[tuple[int, list[int]]]:
    """The pots that a call would play for, and against whom, if those yet to pay all folded."""
    bets, level, put = view.bets, view.bets[seat] + view.to_call, list(view.committed)
    put[seat] += view.to_call
    others = [other for other in view.in_hand if other != seat]
    highest, active = max(bets[other] for other in others), seats_in(view.read("with_chips"))
    rivals = [other for other in others if bets[other] == highest or other not in active]
    counted = 0
    for short in sorted(
        (each for each in rivals if bets[each] < min(level, highest)), key=put.__getitem__
    ):
        reached = sum(min(chips, put[short]) for chips in put)
        yield reached - counted, rivals
        counted, rivals = reached, [other for other in rivals if other != short]
    yield sum(put) - sum(max(bet - level, 0) for bet in bets) - counted, rivals


def _margin(view: HoldemView, seat: int) -> float:
    closes = view.read("pending") == 1 << seat
    no_more_bets = view.street == "river" or view.read("with_chips") == 1 << seat
    if view.to_call == view.stacks[seat] or (closes and no_more_bets):
        return _LAST_BET_MARGIN
    return _MARGIN if view.board else _PREFLOP_MARGIN

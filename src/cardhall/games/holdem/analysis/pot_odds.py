"""A hold'em hand's share of the pot if it is checked down, and a call weighed against a fold."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from cardhall import poker
from cardhall.games.holdem.view import HoldemView
from cardhall.poker.equities.plans import Matchups, Sampler
from cardhall.poker.equities.results import share_of_pot
from cardhall.poker.equities.showdown import OUTCOMES
from cardhall.poker.equities.spots import Player, read_spot
from cardhall.poker_table.view import seats_in, view_seed

TRIALS = 5_000


class Odds:
    """What a call or a check would play for, if those who have yet to pay all folded. In chips.

    `rake` is a share of the pot. With `prizes`, chips count for what they add to a player's share.
    """

    def __init__(self, view: HoldemView, rake: float = 0.0, prizes: Sequence[float] = ()) -> None:
        self.view, self._seat = view, view.seat or 0
        self.pots = list(_pots(view, self._seat))
        """With the call in them, each with the opponents who can win it."""
        self.rivals = self.pots[0][1]
        self.whole = sum(chips for chips, _ in self.pots)
        self._won, self._lost = self.whole * (1 - rake) - view.to_call, -float(view.to_call)
        if prizes:
            self._won, self._lost = self._in_prizes(prizes)

    @property
    def needed(self) -> float:
        """The equity at which a call breaks even."""
        swing = self._won - self._lost
        return min(-self._lost / swing, 1.0) if swing > 0 and self._lost < 0 else 0.0

    @property
    def closes(self) -> bool:
        """Whether a call or a check leaves nobody anything to decide."""
        view, alone = self.view, 1 << self._seat
        all_in = view.to_call == view.stacks[self._seat] and len(view.in_hand) == 2
        last = view.street == "river" or view.read("with_chips") == alone or all_in
        return bool(last and view.read("pending") == alone)

    def share(self, holdings: Mapping[int, Player], *, exact: bool = False) -> float:
        """The equity, with each side pot weighed by its size."""
        exact = exact or (len(self.rivals) == 1 and len(self.view.board) >= 4)
        won = sum(
            chips * equity(self.view, [holdings[seat] for seat in seats], None if exact else TRIALS)
            for chips, seats in self.pots
        )
        return min(won / self.whole, 1.0)

    def call_value(self, share: float) -> float:
        """What a call gains over a fold."""
        return share * self._won + (1 - share) * self._lost

    def _in_prizes(self, prizes: Sequence[float]) -> tuple[float, float]:
        """What winning and losing gain over a fold, in chips at the rate of the seat's own."""
        view, seat = self.view, self._seat
        seats = seats_in(view.read("dealt_in"))
        rival = max(self.rivals, key=view.committed.__getitem__)

        def worth(own: int) -> float:
            """If the seat collects so much, and its chief rival the rest."""
            stacks = list(view.stacks)
            stacks[seat] += own
            stacks[rival] += view.pot - own
            shares = poker.icm([stacks[each] for each in seats], prizes=prizes[: len(seats)])
            return float(shares[seats.index(seat)])

        rate = (view.stacks[seat] + view.committed[seat]) / worth(view.committed[seat])
        folded = worth(0)
        won, lost = worth(self.whole - view.to_call), worth(-view.to_call)
        return (won - folded) * rate, (lost - folded) * rate


def equity(view: HoldemView, rivals: list[Player], trials: int | None) -> float:
    """Exact without `trials`. A sample is seeded by the view.

    `poker.equity` gives the same, but its checks and tables would take as long as the work.
    """
    spot = read_spot([view.hand, *rivals], view.board, ())
    if trials is None:
        jobs = Matchups(spot).jobs()
    else:
        jobs = Sampler(spot).jobs(trials, view_seed(view), start_small=False)
    own = np.sum([job.run()[0] for job in jobs], axis=0)
    return share_of_pot(own[OUTCOMES : OUTCOMES + len(rivals) + 2].tolist())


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

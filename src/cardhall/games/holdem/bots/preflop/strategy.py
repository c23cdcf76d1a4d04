"""Playing the trained strategy before the flop, at any table of three or more.

It mixes the trained depths on either side of the real one, and the trained sizes of the last
raise whose pot odds lie on either side of the real ones.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.games.holdem.bots.blueprint.buckets import STARTING_BUCKETS, STARTING_HANDS
from cardhall.games.holdem.bots.preflop import situations as s
from cardhall.games.holdem.bots.spots import BettingSpot, Mix, merged
from cardhall.support.archive import Archive

SHIPPED = Path(__file__).with_name("preflop.policy")
_COMBINATIONS = np.bincount(STARTING_BUCKETS)
# In pots. A wider all-in pays only in training, where a seat now and then calls with any cards.
_WIDEST_ALL_IN = 10


class Situation(NamedTuple):
    """As in `situations.SITUATION`, without the size of the last raise."""

    position: int
    last: int
    raiser: int
    raises: int
    callers: int


def _read(spot: BettingSpot) -> tuple[Situation, float, bool]:
    """The situation, the depth in big blinds, and whether the last raise was nearly all-in."""
    first = spot.first
    last_blind, seats = first.view.read("last_blind"), first.view.seats
    order = sorted(first.in_hand, key=lambda seat: (seat - last_blind - 1) % seats)
    positions = {seat: s.POSITIONS - len(order) + at for at, seat in enumerate(order)}
    last, raiser, raises, callers, stack = s.NOT_IN, None, 0, 0, spot.effective
    for step in spot.path()[1:]:
        assert step.before
        actor, raised = step.before.seat, max(step.bets) > step.before.view.read("price")
        if step.action == "fold":
            continue
        raiser = actor if raised or raiser is None else raiser
        raises, callers = (raises + 1, 0) if raised else (raises, callers + 1)
        last = last if actor != spot.seat else s.RAISED if raised else s.CALLED
    if raises and raiser is not None:
        matched = [seat for seat in spot.in_hand if spot.bets[seat] == spot.bets[raiser]]
        stack = min(stack, max(spot.all_in_totals[seat] for seat in matched))
    # Antes count as larger blinds.
    blind = first.view.read("price") * first.pot / sum(first.bets) if sum(first.bets) else first.pot
    situation = Situation(
        positions[spot.seat],
        last,
        0 if raiser is None else positions[raiser],
        min(raises, s.MOST_RAISES),
        min(callers, s.MOST_CALLERS),
    )
    return situation, stack / max(blind, 1), raises > 0 and max(spot.bets) > 0.6 * stack


def _like(situation: Situation) -> list[Situation]:
    """The situation itself, and then ever less similar ones, in case it was not trained."""
    position, last, raiser, raises, callers = situation
    raisers = sorted(range(s.POSITIONS), key=lambda each: abs(each - raiser))
    return [
        Situation(position, action, other, fewer_raises, fewer_callers)
        for fewer_raises in range(raises, -1, -1)
        for action in (last, s.RAISED, s.NOT_IN)
        for other in raisers
        for fewer_callers in (*range(callers, -1, -1), 1)
    ]


class PreflopStrategy:
    def __init__(self, archive: Archive) -> None:
        kept = archive.array("kept", np.bool_, len(s.DEPTHS), s.SITUATIONS)
        count = int(kept.sum())
        self._shares = archive.array("shares", np.uint8, count, s.ACTIONS, STARTING_HANDS)
        self._odds = archive.numbers("odds", np.float16, count).astype(float)
        self._rows = np.where(kept, kept.cumsum().reshape(kept.shape) - 1, -1)
        self._rows = self._rows.reshape(-1, *s.SITUATION)

    def mix(self, spot: BettingSpot) -> Mix:
        situation, depth, all_in = _read(spot)
        place = np.interp(np.log(depth), np.log(s.DEPTHS), range(len(s.DEPTHS)))
        level, deeper = divmod(round(float(place), 2), 1)
        chances = (1 - deeper) * self._at(int(level), situation, spot, all_in)
        if deeper:
            chances += deeper * self._at(int(level) + 1, situation, spot, all_in)
        if spot.size_of(f"raise {spot.effective}") > _WIDEST_ALL_IN:
            _raise_instead(chances)
        small, large = s.SIZES[min(situation.raises, len(s.SIZES) - 2)]
        totals = [spot.total_of(small), spot.total_of(large or small), np.inf]
        most = s.NEARLY_ALL_IN * depth * spot.first.view.read("price")
        actions = ["fold" if spot.to_call else "check", spot.passive]
        actions += [spot.raising_to(np.inf if total > 1.25 * most else total) for total in totals]
        choices = zip(actions, chances[:, STARTING_BUCKETS], strict=True)
        return merged([(action, by_hand) for action, by_hand in choices if by_hand.any()])

    def _at(
        self, level: int, situation: Situation, spot: BettingSpot, all_in: bool
    ) -> NDArray[Any]:
        """By action and starting hand."""
        if not (self._rows[level][situation] >= 0).any():
            trained = (like for like in _like(situation) if (self._rows[level][like] >= 0).any())
            situation = next(trained)
        by_size = self._rows[level][situation]
        rows = sorted(by_size[by_size >= 0], key=self._odds.__getitem__)
        rows = [by_size[-1]] if all_in and by_size[-1] >= 0 else rows
        odds, trained_odds = spot.view.pot_odds, self._odds[rows]
        weights = [np.interp(odds, trained_odds, each) for each in np.eye(len(rows))]
        shares = self._shares[rows] / self._shares[rows].sum(1, keepdims=True)
        chances: NDArray[Any] = np.einsum("r,rah->ah", weights, shares)
        if odds < 0.9 * trained_odds[0] and (
            situation.raises or situation.position >= s.SMALL_BLIND
        ):
            _spare_folds(chances, 1 - odds / (0.9 * trained_odds[0]))
        return chances


def _raise_instead(chances: NDArray[Any]) -> None:
    """The all-ins take the sizes of the other raises, in proportion, so that no size tells."""
    sized = slice(s.SMALL_RAISE, s.ALL_IN)
    usual = chances[sized] @ _COMBINATIONS + (1e-9, 0)
    chances[sized] += np.outer(usual / usual.sum(), chances[s.ALL_IN])
    chances[s.ALL_IN] = 0


def _spare_folds(chances: NDArray[Any], share: float) -> None:
    """At a better price than any that was trained, this share of the folds call, best first."""
    folding = chances[s.FOLD] * _COMBINATIONS
    spared = np.clip(share * folding.sum() - (folding.cumsum() - folding), 0, folding)
    chances[s.CALL] += spared / _COMBINATIONS
    chances[s.FOLD] = (folding - spared) / _COMBINATIONS

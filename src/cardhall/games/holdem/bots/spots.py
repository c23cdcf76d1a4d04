"""The decisions of a hand's betting, with the cards left aside."""

import functools
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.poker.vectors import Vector
from cardhall.poker_table.game import action_of
from cardhall.poker_table.stakes import HOUSE_FIELDS
from cardhall.support.errors import CardhallError

Mix: TypeAlias = dict[str, Vector]
"""For each action, the chance that each of the 1,326 hands takes it."""


class Weighed(NamedTuple):
    """A solved decision."""

    mix: Mix
    values: Mix
    """What each action is worth to each hand, in chips over folding."""


class Stakes(NamedTuple):
    """The keywords of `deal` that decide the betting."""

    button: int
    stacks: tuple[int, ...]
    posts: tuple[int, ...]
    antes: tuple[int, ...]
    big_blind: int
    house: tuple[int, ...]


class BettingSpot:
    """One decision. The same betting gives the same object while it is cached."""

    def __init__(
        self,
        state: State,
        prizes: tuple[float, ...],
        before: "BettingSpot | None" = None,
        action: str = "",
    ) -> None:
        self._state, self.before, self.action = state, before, action
        self.prizes = prizes
        """Those still to be won. Empty where winning chips is all that counts."""
        self.view = view = state.view(state.turn)
        """Of the seat to act, with cards that do not matter."""
        self.first: BettingSpot = before.first if before else self
        self.seat: int = view.seat or 0
        self.street: int = view.read("street")
        self.pot: int = view.pot
        self.to_call: int = view.to_call
        self.bets: tuple[int, ...] = view.bets
        self.in_hand: tuple[int, ...] = view.in_hand
        self.least: int = view.min_raise or 0
        self.most: int = view.max_raise or 0
        self.all_in_totals = [bet + left for bet, left in zip(self.bets, view.stacks, strict=True)]
        rivals = [self.all_in_totals[seat] for seat in self.in_hand if seat != self.seat]
        self.effective: int = min(self.all_in_totals[self.seat], max(rivals))
        """The largest total for this street that can be both bet and called."""
        self.passive = "call" if self.to_call else "check"

    def raising_to(self, total: float) -> str:
        """The legal action nearest to a raise to this total."""
        if not self.most:
            return self.passive
        chips = self.most if total >= self.effective else max(round(total), self.least)
        return self.view.legal[-1] if chips >= self.most else f"raise {chips}"

    def total_of(self, size: float) -> float:
        """The total that adds this share of the pot, as it would be after a call."""
        return max(self.bets) + size * (self.pot + self.to_call)

    def total_after(self, action: str) -> int:
        """The seat's bet on this street after a legal action."""
        if action in ("check", "fold"):
            return self.bets[self.seat]
        if action == "call":
            return self.bets[self.seat] + self.to_call
        return self.all_in_totals[self.seat] if action == "allin" else int(action.split()[1])

    def size_of(self, action: str) -> float:
        """What can be called of a raise, as a share of the pot. Any other action has the size 0."""
        added = min(self.total_after(action), self.effective) - max(self.bets)
        return max(added, 0) / (self.pot + self.to_call)

    def opponent_of(self, seat: int) -> int:
        """In a pot of two."""
        return next(each for each in self.in_hand if each != seat)

    def path(self) -> list["BettingSpot"]:
        """The hand's decisions, up to and including this one."""
        spots = [self]
        while before := spots[-1].before:
            spots.append(before)
        return spots[::-1]


def spot_of(view: View, prizes: Sequence[float] | None = None) -> BettingSpot:
    """The decision of a view whose seat is to act. `prizes` replaces the view's."""
    if not view.legal:
        raise CardhallError("there is nothing to choose: it is not this seat's turn")
    stacks = tuple(map(sum, zip(view.stacks, view.committed, strict=True)))
    posts, antes = (view.read(field)[: view.seats] for field in ("blinds", "antes"))
    house = tuple(int(view.read(field)) for field in HOUSE_FIELDS)
    stakes = Stakes(view.button, stacks, posts, antes, view.big_blind, house)
    players = view.read("dealt_in").bit_count()
    spot = _first(view.game, stakes, _at_stake(view.prizes if prizes is None else prizes, players))
    for action in filter(None, map(action_of, view.events)):
        spot = _after(spot, action)
    return spot


def _at_stake(prizes: Sequence[float], players: int) -> tuple[float, ...]:
    """If all places but the first pay alike, a stack's worth is in proportion to its chips."""
    by_place = (*prizes, *[0.0] * players)[:players]
    return tuple(map(float, prizes[:players])) if by_place[1] > by_place[-1] else ()


def board_of(view: View) -> tuple[int, ...]:
    return tuple(view.read("board")[: view.read("board_count")])


@functools.lru_cache(256)
def _first(game: Game, stakes: Stakes, prizes: tuple[float, ...]) -> BettingSpot:
    house = dict(zip(HOUSE_FIELDS, stakes.house, strict=True))
    return BettingSpot(game.deal(seed=0, **stakes._asdict() | {"house": house}), prizes)


@functools.lru_cache(8000)
def _after(spot: BettingSpot, action: str) -> BettingSpot:
    state = spot._state.copy()
    state.play(action)
    return BettingSpot(state, spot.prizes, spot, state.actions[-1])


def odds_of_smaller(smaller: float, size: float, larger: float) -> float:
    """The pseudo-harmonic mapping (Ganzfried and Sandholm, 2013). Sizes are shares of the pot."""
    return (larger - size) * (1 + smaller) / ((larger - smaller) * (1 + size))


def merged(choices: list[tuple[str, Vector]]) -> Mix:
    """A mix from choices, of which several may come to the same action."""
    mix: Mix = {}
    for action, chances in choices:
        mix[action] = mix.get(action, 0) + chances
    return mix

"""What each action at a hold'em decision is worth: by best's search, or else by an estimate."""

from collections.abc import Iterable, Mapping

import numpy as np

from cardhall.arena.stats.intervals import Floats
from cardhall.games.holdem.analysis.pot_odds import Odds, equity
from cardhall.games.holdem.bots.best.bot import BestBot
from cardhall.poker.ranges.combos import HOLDS_CARD
from cardhall.poker.ranges.range import range_of
from cardhall.poker_table.view import HoldemView

_TRIALS = 2000
_NEGLIGIBLE = 1e-3


def estimates(
    odds: Odds, share: float, ranges: Mapping[int, Floats], actions: Iterable[str]
) -> dict[str, float]:
    """In chips over folding, if opponents answer as `best` would and the hand is then checked down.

    `share` is the equity after a call.
    """
    values = {"fold": 0.0, "call": odds.call_value(share), "check": odds.call_value(share)}
    return {a: values[a] if a in values else _raise_value(odds.view, ranges, a) for a in actions}


def _raise_value(view: HoldemView, ranges: Mapping[int, Floats], action: str) -> float:
    """Opponents answer in turn. One that does not fold calls, and those after it then fold."""
    seat, state = view.seat or 0, view.game.sample(view, seed=0)
    state.play(action)
    unblocked = ~HOLDS_CARD[[card.id for card in view.hand + view.board]].any(axis=0)
    all_in = [each for each in view.in_hand if each != seat and not view.stacks[each]]

    def checked_down(committed: list[int], callers: Mapping[int, Floats]) -> float:
        """Each pot is valued against those who can win it."""
        holdings = {**{each: ranges[each] * unblocked for each in all_in}, **callers}
        others = max(chips for each, chips in enumerate(committed) if each != seat)
        own, won, counted = min(committed[seat], others), 0.0, 0
        for level in sorted({own, *(min(committed[each], own) for each in holdings)}):
            rivals = [range_of(w, "tracked") for s, w in holdings.items() if committed[s] >= level]
            reached = sum(min(chips, level) for chips in committed)
            won += (reached - counted) * (equity(view, list(rivals), _TRIALS) if rivals else 1)
            counted = reached
        return won - (own - view.committed[seat])

    value, all_fold = 0.0, 1.0
    committed = list(state.view(None).committed)
    while state.turn not in (None, seat) and state.read("street") == view.read("street"):
        facing = state.view(state.turn)
        assert isinstance(facing, HoldemView)
        assert facing.seat is not None
        held = ranges[facing.seat] * unblocked
        staying = held * (1 - _folds(facing))
        stays = float(staying.sum() / held.sum())
        if stays * all_fold > _NEGLIGIBLE:
            called = committed.copy()
            called[facing.seat] += facing.to_call
            value += all_fold * stays * checked_down(called, {facing.seat: staying})
            all_fold *= 1 - stays
        state.play("fold")
    return float(value + all_fold * checked_down(committed, {}))


def _folds(view: HoldemView) -> Floats | float:
    """How often `best` folds each hand here, without searching. In a spread game, nobody does."""
    if view.betting == "spread":
        return 0.0
    mix = BestBot(effort=0).range_probabilities(view)
    return np.clip(mix.get("fold", 0.0), 0, 1)

"""What hold'em actions are worth, by dealing the rest of the board many times."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.analysis.leaks.profile import Ints
from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import OVER
from cardhall.core.state import State
from cardhall.games.holdem.aivat.opponent_model import fit_opponent_model
from cardhall.games.holdem.aivat.spots import MOVES, action_of, spot_of
from cardhall.games.holdem.bots.best.advice import ranges_of
from cardhall.games.holdem.view import HoldemView
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.jit.streams import below, branch, stream
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBOS, HOLDS_CARD
from cardhall.poker_parts.leaks.boards import redraw_board

_TRIALS, _MAX_ACTIONS = 100, 200


@compiled
def _mean_payoff(
    start: Record, action: int, holes: Any, models: NDArray[np.uint8], memo: Any, seeds: Record
) -> float:
    """Once for each of `holes`. The seat to act goes on by model 0, and the others by model 1."""
    state, rng, seat, total = engine.blank_like(start), engine.blank_like(seeds), start.turn, 0.0
    for trial in range(len(holes)):
        branch(seeds, trial, rng)  # so that every action meets the same boards
        engine.copy_position(start, state)
        for each in range(state.seats):
            state.hole[each, 0], state.hole[each, 1] = holes[trial, each, 0], holes[trial, each, 1]
        redraw_board(state, widen(state.in_hand), rng)
        move = action
        for _ in range(_MAX_ACTIONS):
            engine.apply(state, move)
            if state.turn == OVER:
                break
            model, spot = widen(state.turn != seat), spot_of(state, memo)
            roll, chosen = below(rng, 255), 0
            while roll >= models[model, spot, chosen]:
                chosen += 1
            move = action_of(state, chosen, rng)
        total += state.payoffs[seat]
    return total / len(holes)


class ModelValuer:
    """Everyone goes on playing as a model that is fitted to their recorded moves.

    Opponents hold their real cards. If the records lack those, they hold what their betting
    suggests, and play as the player does.
    """

    def __init__(self, own: Ints, others: Ints | None, memo: Any) -> None:
        counts = [own] if others is None else [own, others]
        fitted = [fit_opponent_model(each.reshape(-1, MOVES).astype(np.int32)) for each in counts]
        self._models, self._real_cards = np.array([fitted[0], fitted[-1]]), others is not None
        self._memo, self._rng = memo, np.random.default_rng(0)

    def __call__(self, state: State, actions: Sequence[str]) -> list[float]:
        """In bb/100."""
        start, view = state.record.copy(), state.view(state.turn)
        assert isinstance(view, HoldemView)
        start["mucks"] = 0
        holes = np.tile(start["hole"], (_TRIALS, 1, 1))
        holes = holes if self._real_cards else self._drawn(view, holes)
        seeds = stream(int(self._rng.integers(2**48)), "play-outs")
        codes = map(state.game.read_action, actions)
        means = [
            _mean_payoff(start, code, holes, self._models, self._memo, seeds) for code in codes
        ]
        return [100 * mean / view.big_blind for mean in means]

    def _drawn(self, view: HoldemView, holes: NDArray[np.uint8]) -> NDArray[np.uint8]:
        seen = HOLDS_CARD[[card.id for card in view.hand + view.board]].any(axis=0)
        blocked = np.tile(seen, (len(holes), 1))
        for seat, weights in ranges_of(view, effort=0).items():
            if seat == view.seat:
                continue
            # The largest weight over an exponential draw is a draw by weight.
            scores = weights / self._rng.exponential(size=(len(holes), COMBOS))
            holes[:, seat] = COMBO_CARDS[np.where(blocked, -1, scores).argmax(axis=1)]
            blocked |= HOLDS_CARD[holes[:, seat]].any(axis=1)
        return holes

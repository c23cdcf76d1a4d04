"""Hold'em's luck: the cards of each street, and all-ins at their equity."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.arena.aivat.meter import CHOICES, FRESH_DEAL, NO_ACTION, LuckMeter
from cardhall.arena.stats.intervals import Floats
from cardhall.core.compiled import engine
from cardhall.core.compiled.policy import policy_move
from cardhall.core.compiled.rules import OVER
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.games.holdem.aivat.hand_grade import new_memo
from cardhall.games.holdem.aivat.opponent_model import fit_opponent_model
from cardhall.games.holdem.aivat.spots import MOVES, SHAPE, action_of, move_of, spot_of
from cardhall.jit.bits import has_bit
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import below
from cardhall.poker_table.rules import draw_card, shuffle

ALL_IN = CHOICES + 4  # after the flop, the turn and the river
_ALL_IN_PLAY_OUTS = 4000
_MAX_IMAGINED_ACTIONS = 200


class HoldemLuckMeter(LuckMeter):
    """A bot that is not compiled is stood in for by a model of its play in earlier blocks."""

    terms = ALL_IN + 1
    play_outs = 192
    last_term_is_exact = True  # an all-in is scored at its equity
    model_shape = (math.prod(SHAPE), MOVES)
    fit_model = staticmethod(fit_opponent_model)

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self._memo = new_memo()

    def _after(self, before: State, action: int, after: State, luck: Floats) -> None:
        assert before.turn is not None
        record = before.record
        if not self._addresses[before.turn]:
            move = spot_of(record, self._memo) * MOVES + move_of(record, action)
            self._players[before.turn].stats.moves.append(move)
        seen, revealed = int(record["board_count"]), int(after.record["board_count"])
        if revealed > seen and after.over:
            luck[ALL_IN] = after.payoffs - self._mean(record, action, seen, _ALL_IN_PLAY_OUTS)
        elif revealed > seen:
            known, unknown = (
                self._mean(record, action, n, self.play_outs) for n in (revealed, seen)
            )
            luck[CHOICES + revealed - 2] = known - unknown

    def _value(self, state: State, action: int) -> Floats:
        start = self.game.template if action == FRESH_DEAL else state.record
        return self._mean(start, action, int(start["board_count"]), self.play_outs)

    def _mean(self, start: Record, action: int, board_cards: int, count: int) -> Floats:
        total = np.zeros(self.game.seats)
        owners = np.array([player.place for player in self._players])
        stand_ins = (self._addresses, self.opponent_models, owners, self._memo)
        _play_outs(start, action, board_cards, *stand_ins, count, self._rng, total)
        return total / count


@compiled
def _redraw_board(state: Record, kept: int, rng: Record) -> None:
    gone = 0
    for seat in range(state.seats):
        if has_bit(state.dealt_in, seat):
            gone |= 1 << int(state.hole[seat, 0]) | 1 << int(state.hole[seat, 1])
    for place in range(kept):
        gone |= 1 << int(state.runout[place])
    for place in range(kept, 5):
        state.runout[place], gone = draw_card(rng, gone)


@compiled
def _play_outs(
    start: Record,
    action: int,
    board_cards: int,
    addresses: NDArray[np.int64],
    opponent_models: NDArray[np.uint8],
    owners: NDArray[np.int64],
    memo: Any,
    count: int,
    rng: Record,
    total: Floats,
) -> None:
    state, position = engine.blank_like(start), engine.blank_like(start)
    for _ in range(count):
        engine.copy_position(start, state)
        if action == FRESH_DEAL:
            shuffle(state, rng)
            engine.begin(state)
        _redraw_board(state, board_cards, rng)
        if action > NO_ACTION:
            engine.apply(state, action)
        for _ in range(_MAX_IMAGINED_ACTIONS):
            seat = state.turn
            if seat == OVER:
                break
            if addresses[seat]:
                engine.apply(state, policy_move(state, position, addresses[seat], rng))
            else:
                spot, roll, move = spot_of(state, memo), below(rng, 255), 0
                while roll >= opponent_models[owners[seat], spot, move]:
                    move += 1
                engine.apply(state, action_of(state, move, rng))
        for seat in range(len(total)):
            total[seat] += state.payoffs[seat]

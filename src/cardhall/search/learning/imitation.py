"""A network that plays as some bot does, for a learner to practise against at full speed."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from cardhall.core.compiled import engine
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import below, stream, stream_bytes
from cardhall.search.learning import network as net
from cardhall.search.learning.adam import Weights
from cardhall.search.learning.declared import new_notes
from cardhall.search.learning.notes import start_counting
from cardhall.search.learning.self_play import MAX_MOVES_A_HAND
from cardhall.search.learning.trained import Network, events_of

_MEMORY = 200 << 20  # bytes of examples; the oldest make way
_BATCH, _RATE = 128, 0.002
EXPLORING = 0.2
"""The share of the learner's moves that are random, to find the odd spots in which a bot errs."""


class Imitation:
    """`ask(view)` gives the bot's legal action."""

    def __init__(self, game: Game, ask: Callable[[View], str], seed: int) -> None:
        self.model, self.examples = Weights(game, seed), 0
        self._game, self._ask, self._notes = game, ask, new_notes(game)
        self._deals, self._hands = stream_bytes(seed, "imitation"), 0
        self._random, self._rng = random.Random(seed), stream(seed, "examples")
        counts = self._notes["counts"]
        size = _MEMORY // (game.layout.dtype.itemsize + counts.nbytes)
        self._positions = np.zeros(size, game.layout.dtype)
        self._counts, self._choices = np.zeros((size, *counts.shape), np.uint8), np.zeros(size, int)

    def watch_hand(self, learner: Network) -> None:
        """Play a hand against the bot, and keep each of its choices."""
        game = self._game
        state, own = game.deal_from(self._deals, self._hands), self._random.choice(game.teams)
        self._hands += 1
        for _ in range(MAX_MOVES_A_HAND):
            if state.turn is None:
                return
            view = state.view(state.turn)
            menu = game.menu(bytes(view))
            if state.turn not in own:
                action = self._ask(view)
                if len(menu) > 1:
                    self._keep(
                        view, menu.index(action) if action in menu else _nearest(view, action)
                    )
            elif self._random.random() < EXPLORING:
                action = self._random.choice(menu)
            else:
                action = menu[int(learner.scores(view).argmax())]
            state.play(action)

    def _keep(self, view: View, choice: int) -> None:
        at, events = self.examples % len(self._choices), events_of(view)
        start_counting(self._notes, events, len(events))
        self._positions[at], self._counts[at] = view.position(), self._notes["counts"]
        self._choices[at], self.examples = choice, self.examples + 1

    def fit(self, done: float) -> int:
        """One step toward the bot's choices. Returns how many examples it took."""
        kept, model = min(self.examples, len(self._choices)), self.model
        examples = (self._positions[:kept], self._counts, self._choices)
        _fit(*examples, model.now, model.gradients[0], model.used, self._notes, self._rng)
        model.step(_RATE * (1 - done))
        return _BATCH


def _nearest(view: View, action: str) -> int:
    """The place on the menu of the action whose number is closest, as for a bet of another size."""
    position = view.position()
    codes = position["moves"][: position["move_count"]]
    return int(np.abs(codes - view.game.read_action(action)).argmin())


@compiled
def _fit(
    positions: Any,
    counts: Any,
    choices: Any,
    weights: Any,
    gradient: Any,
    used: Any,
    notes: Record,
    rng: Record,
) -> None:
    """Add the gradient of the logarithm of the chances of a batch of choices."""
    position, slopes = engine.blank_like(positions[0]), np.empty(len(notes.chances))
    for _ in range(_BATCH if len(positions) else 0):
        example = below(rng, len(positions))
        for kind in range(notes.event_kinds):
            for seat in range(counts.shape[2]):
                notes.counts[kind, seat] = counts[example, kind, seat]
        count = net.score_moves(positions[example], position, weights, notes)
        net.fill_chances(notes, count, 1.0)
        for move in range(count):
            slopes[move] = (move == choices[example]) - notes.chances[move]
        net.push_scores(notes, slopes, count, gradient, used)

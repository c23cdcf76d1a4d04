"""One opponent: its model, and the evidence that the model foretells it better than `best` does."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardhall.core.view import View
from cardhall.games.holdem.bots.adaptive import situations as s
from cardhall.games.holdem.bots.adaptive.model import OpponentModel, SeenHand, likelihood
from cardhall.games.holdem.bots.best.bot import BestBot
from cardhall.poker.vectors import Vector

# Evidence is in nats. Trust grows between the first two figures; the last keeps it quick to fall.
_DOUBTFUL, _CONVINCED, _MOST_EVIDENCE = 6.0, 10.0, 16.0
_FADING = 0.002  # each hand, so that an opponent is looked at again now and then
# Before the flop and after: what the model must gain on each move, and the share of a sound
# player's moves that a quick `best` is not expected to foretell.
_HANDICAPS, _UNFORESEEN = (0.01, 0.05), (0.03, 0.3)
_EVERY_BAND = np.outer(range(s.BANDS), [1, 0, 0, 0]).astype(np.uint8)
_ANY_BET, _NO_BET = range(s.FACES_A_BET, s.PRESSURES), range(s.FACES_A_BET)
_FOLDING, _CALLING, _RAISING = range(s.STAYS), range(s.STAYS, s.RAISES), range(s.RAISES, s.MOVES)
_HABITS = {
    "before the flop it folds": (False, _ANY_BET, _FOLDING),
    "calls": (False, _ANY_BET, _CALLING),
    "and raises": (False, _ANY_BET, _RAISING),
    "later it bets": (True, _NO_BET, _RAISING),
    "folds to a bet": (True, _ANY_BET, _FOLDING),
    "and raises one": (True, _ANY_BET, _RAISING),
}


class Turn(NamedTuple):
    view: View
    """With cards that do not matter."""
    situation: int
    move: int
    percent: int


class Opponent:
    def __init__(self) -> None:
        self.model, self._evidence, self._sound = OpponentModel(), 0.0, BestBot(effort=0, seed=0)
        self.kind = 0
        """Two bits: whether it is loose, and bold. Opponents of a kind are played alike."""

    @property
    def trust(self) -> float:
        """The share of hands in which it is played by its model."""
        return min(max((self._evidence - _DOUBTFUL) / (_CONVINCED - _DOUBTFUL), 0.0), 1.0)

    def watch(self, turns: Sequence[Turn], held: Vector, bands: Vector) -> bool:
        """`held` are the combinations that it may have had. Returns whether it has changed."""
        self._evidence *= 1 - _FADING
        if self._evidence < _MOST_EVIDENCE - 2:
            self._evidence += self._gain_over_best(turns, held, bands)
            self._evidence = min(max(self._evidence, -_DOUBTFUL), _MOST_EVIDENCE)
        has_changed = self.model.add(_seen(turns, held, bands), [turn.percent for turn in turns])
        self._evidence = min(self._evidence, 0.0) if has_changed else self._evidence
        return has_changed

    def _gain_over_best(self, turns: Sequence[Turn], held: Vector, bands: Vector) -> float:
        """Sizes are left out. So are flops that three or more see, which are slow to solve."""
        by_best, handicap, compared = np.ones(len(held)), 0.0, []
        for turn in turns:
            is_late = turn.situation >= s.A_STREET
            if is_late and len(turn.view.in_hand) > 2:
                break
            mix, move = self._sound.range_probabilities(turn.view), min(turn.move, s.RAISES)
            chances = sum(mix[action][held] for action in mix if _move_of(action) == move)
            by_best *= (1 - _UNFORESEEN[is_late]) * chances + _UNFORESEEN[is_late] / 3
            handicap += _HANDICAPS[is_late]
            compared.append(turn)
        if not compared:
            return 0.0
        by_model = likelihood(self.model.curves, _seen(compared, held, bands), by_size=False)
        return by_model - math.log(by_best.mean()) - handicap

    def fit(self, expected: Vector) -> None:
        self.model.fit(expected, rounds=3 if len(self.model.hands) < 100 else 2)
        folds, faced = self.model.rate(False, _ANY_BET, _FOLDING)
        bets, chances = self.model.rate(True, _NO_BET, _RAISING)
        self.kind = 2 * (folds < 0.4 * faced) + (bets > 0.6 * chances)

    def in_words(self) -> str:
        rates = {words: self.model.rate(*how) for words, how in _HABITS.items()}
        habits = ", ".join(f"{words} {made}/{could}" for words, (made, could) in rates.items())
        verdict = f"It is played by its model in {self.trust:.0%} of hands."
        return f"{habits}. {verdict if self.trust else 'So far it may be as sound as best.'}"


def _move_of(action: str) -> int:
    return s.FOLDS if action == "fold" else s.STAYS if action in ("check", "call") else s.RAISES


def _seen(turns: Sequence[Turn], held: Vector, bands: Vector) -> SeenHand:
    moves = np.array([(turn.situation, turn.move) for turn in turns])
    if turns[-1].situation < s.A_STREET:  # as most are, and this is much quicker
        counts = np.bincount(bands[held, 0], minlength=s.BANDS)
        return SeenHand(moves, _EVERY_BAND, counts.astype(float))
    looks = bands[held]
    looks[:, turns[-1].situation // s.A_STREET + 1 :] = 0
    distinct, counts = np.unique(looks.view(np.uint32), return_counts=True)
    return SeenHand(
        moves, distinct.view(np.uint8).reshape(-1, looks.shape[1]), counts.astype(float)
    )

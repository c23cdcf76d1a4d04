"""A learned network, as a policy file holds it."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardhall.core.compiled import engine
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.row_sums import UNITS
from cardhall.jit.streams import stream_bytes
from cardhall.search.cfr.information import trained_game
from cardhall.search.learning import network as net
from cardhall.search.learning.declared import aligned_zeros, new_notes, row_count
from cardhall.search.learning.notes import POSITION, count_events
from cardhall.support.archive import Archive, Arrays

SELF_PLAY = "self-play"
"""The method in a policy's header."""
_SAMPLED_HANDS, _SAMPLED_MOVES = 4, 60


@dataclass(frozen=True, eq=False)
class Network:
    game: Game
    weights: Any
    temperature: float
    """The payoff that one unit of score stands for."""
    scale: float
    """The same for one unit of value."""

    def score(self, view: View, notes: Record) -> None:
        """Fill the scores and chances of the view's menu."""
        _score_view(view.position(), events_of(view), self.weights, notes)

    def arrays(self) -> Arrays:
        rows = np.flatnonzero(self.weights.any(axis=(0, 2)))
        return {
            "rows": rows.astype(np.int32),
            "weights": np.ascontiguousarray(self.weights[:, rows], np.float16),
            "scales": np.array([self.temperature, self.scale]),
            "features": feature_digest(self.game),
        }

    @classmethod
    def read(cls, archive: Archive, game: Game) -> "Network":
        check_features(archive, game)
        rows, weights = read_rows(archive, game), aligned_zeros(weights_shape(game))
        weights[:, rows] = archive.array("weights", np.float16, net.LAYERS, len(rows), UNITS)
        archive.require(np.isfinite(weights).all(), "weights holds what is not a number")
        return cls(game, weights, *archive.numbers("scales", np.float64, 2).tolist())


def weights_shape(game: Game) -> tuple[int, int, int]:
    return net.LAYERS, row_count(game), UNITS


def events_of(view: View) -> Any:
    return np.frombuffer(view.history(), np.int64).reshape(-1, 2)


def read_rows(archive: Archive, game: Game, prefix: str = "") -> Any:
    rows = archive.array(prefix + "rows", np.int32, None)
    archive.require(((rows >= 0) & (rows < row_count(game))).all(), "a row is out of range")
    return rows


def check_features(archive: Archive, game: Game) -> None:
    trained_game(archive, game)
    if not np.array_equal(archive.array("features", np.uint8, None), feature_digest(game)):
        raise archive.refusal(f"this is for other rules or features of {game.name}; train it again")


def feature_digest(game: Game) -> Any:
    """Names the features of a few fixed hands, so that a policy for others is never misread."""
    digest, notes, weights = hashlib.sha256(), new_notes(game), aligned_zeros(weights_shape(game))

    for hand in range(_SAMPLED_HANDS):
        state = game.deal_from(stream_bytes(0, "features"), hand)
        for step in range(_SAMPLED_MOVES):
            if state.turn is None:
                break
            view = state.view(state.turn)
            menu = game.menu(bytes(view))
            _score_view(view.position(), events_of(view), weights, notes)
            for move in (POSITION, *range(len(menu))) if len(menu) > 1 else ():
                digest.update(notes["rows"][move, : notes["sizes"][move]].astype("<i4").tobytes())
            state.play(menu[(hand + step + 1) % len(menu)])
    return np.frombuffer(digest.digest()[:8], np.uint8)


@compiled
def _score_view(position: Record, events: Any, weights: Any, notes: Record) -> None:
    notes.counts[:] = 0
    count_events(notes, events, len(events))
    net.score_moves(position, engine.blank_like(position), weights, notes)

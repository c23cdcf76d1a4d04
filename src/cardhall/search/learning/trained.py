"""A learned network, as a policy file holds it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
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
from cardhall.search.learning.declared import aligned_zeros, new_notes, own_notes, row_count
from cardhall.search.learning.notes import POSITION, start_counting
from cardhall.search.learning.self_play import LESSON
from cardhall.support.archive import Archive, Arrays, read_archive
from cardhall.tricks.game import TrickGame

SELF_PLAY = "self-play"
"""The method in a policy's header."""
_SAMPLED_HANDS, _SAMPLED_MOVES = 4, 60
_LONG_HORIZON, _ROUNDS = 64, 3
_SHIPPED: dict[Path, "Network"] = {}


@dataclass(frozen=True, eq=False)
class Network:
    game: Game
    weights: Any
    temperature: float
    """The payoff that one unit of score stands for."""
    scale: float
    """The same for one unit of value."""
    mixed: bool
    """Whether it draws a move by its chance. If not, it takes the best."""

    def scores(self, view: View) -> Any:
        """Of the moves on the view's menu. The best has 0."""
        notes = own_notes(view.game)[0]
        count = score_view(view.position(), events_of(view), self.weights, notes)
        return notes["scores"][:count].astype(float)

    def priors(self, view: View) -> Any:
        """The scores, in units of payoff."""
        return self.temperature * self.scores(view)

    def arrays(self) -> Arrays:
        rows = np.flatnonzero(self.weights[: net.LAYERS].any(axis=(0, 2)))
        return {
            "rows": rows.astype(np.int32),
            "weights": np.ascontiguousarray(self.weights[: net.LAYERS, rows], np.float16),
            "scales": np.array([self.temperature, self.scale]),
            "mixed": np.array([self.mixed]),
            "features": feature_digest(self.game),
        }

    @classmethod
    def read(cls, archive: Archive, game: Game) -> "Network":
        check_features(archive, game, same_options=not game.spec.trained_options)
        rows, weights = read_rows(archive, game), aligned_zeros(weights_shape(game))
        stored = archive.array("weights", np.float16, net.LAYERS, len(rows), UNITS)
        archive.require(np.isfinite(stored).all(), "weights holds what is not a number")
        weights[: net.LAYERS, rows] = stored
        net.pack(weights, np.bincount(rows, minlength=weights.shape[1]) > 0)
        temperature, scale = archive.numbers("scales", np.float64, 2).tolist()
        return cls(game, weights, temperature, scale, bool(archive.array("mixed", bool, 1)[0]))


def shipped_network(path: Path, kind: type[Game]) -> Network:
    """The network of a built-in `best`, which plays the game under any options."""
    if path not in _SHIPPED:
        _SHIPPED[path] = Network.read(read_archive(path, "policy"), kind())
    return _SHIPPED[path]


def new_lesson(game: Game, scale: float) -> Record:
    """Tricks and bets are played out. Elsewhere later draws add more noise than the value errs."""
    lesson = np.zeros(1, LESSON)[0]
    to_the_end = isinstance(game, TrickGame) or game.branch_on_hands
    usual = _LONG_HORIZON if to_the_end else _ROUNDS * game.seats - 1
    lesson["horizon"] = game.spec.horizon or usual
    lesson["scale"], lesson["even"] = scale, game.even_payoff
    lesson["first_amount"] = game.first_amount or np.iinfo(np.int64).max
    return lesson


def weights_shape(game: Game) -> tuple[int, int, int]:
    return net.LAYERS + 1, row_count(game), UNITS


def events_of(view: View) -> Any:
    return np.frombuffer(view.history(), np.int64).reshape(-1, 2)


def read_rows(archive: Archive, game: Game, prefix: str = "") -> Any:
    rows = archive.array(prefix + "rows", np.int32, None)
    archive.require(((rows >= 0) & (rows < row_count(game))).all(), "a row is out of range")
    return rows


def check_features(archive: Archive, game: Game, *, same_options: bool) -> None:
    digest = feature_digest(trained_game(archive, game, same_options=same_options))
    if not np.array_equal(archive.array("features", np.uint8, None), digest):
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
            score_view(view.position(), events_of(view), weights, notes)
            for move in (POSITION, *range(len(menu))) if len(menu) > 1 else ():
                digest.update(notes["rows"][move, : notes["sizes"][move]].astype("<i4").tobytes())
            state.play(menu[(hand + step + 1) % len(menu)])
    return np.frombuffer(digest.digest()[:8], np.uint8)


@compiled
def score_view(position: Record, events: Any, weights: Any, notes: Record) -> int:
    start_counting(notes, events, len(events))
    count: int = net.score_moves(position, engine.blank_like(position), weights, notes)
    return count

"""Training heads-up hold'em."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.game import Game
from cardhall.games.holdem.bots.blueprint import model as m
from cardhall.games.holdem.bots.blueprint.board_model import lay_out, new_board
from cardhall.games.holdem.bots.blueprint.buckets import CardAbstraction
from cardhall.games.holdem.bots.blueprint.iteration import WORKSPACE, iterate
from cardhall.games.holdem.bots.blueprint.tree import BUTTON, Sizes, build_tree, numbered_deals
from cardhall.jit.compiler import Record, compiled
from cardhall.jit.streams import branch, shuffle, stream
from cardhall.poker.vectors import aligned_zeros, padded
from cardhall.support.archive import Archive, Arrays
from cardhall.support.errors import CardhallError
from cardhall.support.seeds import derive


@dataclass(frozen=True)
class Design:
    sizes: Sizes = (
        ((50, 100, 300), (100, 200), (75,), ()),
        ((33, 75, 150), (75,), (75,), ()),
        ((50, 125), (100,), ()),
        ((50, 125), (100,), ()),
    )
    textures: tuple[int, ...] = (1, 20, 10, 6)
    buckets: int = 64
    """On the flop and on the turn."""
    boards: tuple[int, ...] = (0, 1200, 3000, 8000)
    """How many are sampled to find the clusters."""


DESIGN = Design()
_RARE_LINE = 0.15
_SHARES = 20  # a stored probability is a whole number of these
_LEAST = np.float32(0.05)  # rarer actions are dropped: they are mostly the noise of sampling
# By street: an information set that the policy's own play reaches less often than this takes the
# mean over all textures. That has less noise, and it packs far smaller.
_RARE = (0, 1e-6, 1e-5, 1e-4)


@compiled
def _draw_board(boards: Record, number: int, rng: Record) -> Any:
    branch(boards, number, rng)
    deck = np.arange(52)
    shuffle(rng, deck)
    return deck[:5]


class HoldemTrainer:
    method = m.METHOD
    seeded = True
    usual_iterations = 200_000
    batch = 50
    depths: tuple[int, ...] = ()
    """In big blinds. With none, it trains for the game's own stacks."""

    def __init__(
        self, game: Game, seed: int, saved: Archive | None, report: Callable[[float, float], None]
    ) -> None:
        m.require_plain_heads_up(game, "training")
        self.model = m.Model.read(saved) if saved else self._new_model(game, seed, report)
        shapes, (*places, buckets) = self.model.shapes(), self.model.values_shape()
        self._strides = np.array([rows * padded(width) for _, rows, width in shapes])
        self._starts = np.cumsum([0, *self._strides * self.model.cards.textures])
        self.regrets, self.sums = aligned_zeros(2 * self._starts[-1]).reshape(2, -1)
        self.worth = np.zeros((*places, 2, buckets), np.float32)  # sums of values, and of weights
        if saved:
            self._restore(saved)
        self._boards, self._rng = stream(seed, "boards"), stream(0)
        self._work, self._board = aligned_zeros(1, WORKSPACE)[0], new_board(self.model.cards.widths)
        self._work["ones"], self._work["rare"] = 1, _RARE_LINE

    def by_street(self, table: NDArray[Any]) -> list[NDArray[Any]]:
        """Views of the regrets or the sums, in the model's shapes."""
        parts = zip(np.split(table, self._starts[1:-1]), self.model.shapes(), strict=True)
        return [
            part.reshape(textures, rows, padded(width))[..., :width]
            for part, (textures, rows, width) in parts
        ]

    def _restore(self, saved: Archive) -> None:
        ends = np.cumsum([math.prod(shape) for shape in self.model.shapes()])
        for name, table in (("regrets", self.regrets), ("sums", self.sums)):
            stored = np.split(saved.numbers(name, np.float32, ends[-1]), ends[:-1])
            for part, numbers in zip(self.by_street(table), stored, strict=True):
                part[:] = numbers.reshape(part.shape)
        if "worth" in saved.arrays:  # the earliest checkpoints have none
            self.worth.ravel()[:] = saved.numbers("worth", np.float32, self.worth.size)

    def _new_model(self, game: Game, seed: int, report: Callable[[float, float], None]) -> m.Model:
        tree = build_tree(game, DESIGN.sizes, self.depths)
        if tree[0]["kind"] != BUTTON:
            raise CardhallError("the blinds put a seat all-in, so there is nothing to train")
        rng = random.Random(derive(seed, "clusters"))
        cards = CardAbstraction.fit(DESIGN.textures, DESIGN.buckets, DESIGN.boards, rng, report)
        return m.Model(tree, cards)

    def advance(self, done: int, until: int) -> None:
        tables = (self.model.tree, self.regrets, self.sums, self.worth)
        for number in range(done + 1, until + 1):
            cards = _draw_board(self._boards, number, self._rng).tolist()
            textures, buckets = zip(*self.model.cards.streets(cards), strict=True)
            self._work["start"] = self._starts[:-1] + self._strides * textures
            self._board["texture"] = textures
            lay_out(self._board, np.array(buckets))
            iterate(self._work, self._board, tables, self._rng, number)

    def checkpoint(self) -> Arrays:
        tables = {
            name: np.concatenate([part.ravel() for part in self.by_street(table)])
            for name, table in (("regrets", self.regrets), ("sums", self.sums))
        }
        return {**self.model.arrays(), **tables, "worth": self.worth.ravel()}

    def policy(self) -> Arrays:
        """The average strategy, rounded, and what each bucket wins from the flop and the turn."""
        tree, sums = self.model.tree, self.by_street(self.sums)
        shares = [np.zeros(part.shape, np.uint8) for part in sums]
        everything = math.fsum(sums[0][0, : tree[0]["count"]].flat)
        for node in tree[tree["kind"] <= BUTTON]:
            street, rows = node["street"], slice(node["row"], node["row"] + node["count"])
            weights = _pooled(sums[street][:, rows], _RARE[street] * everything)
            shares[street][:, rows] = _rounded(weights)
        return {**self.model.arrays(), **m.stored_shares(shares), "values": self._values()}

    def _values(self) -> NDArray[np.uint8]:
        deals, stakes = numbered_deals(self.model.tree), np.zeros(len(self.worth))
        stakes[deals["row"]] = deals["stake"]
        won, staked = self.worth[..., 0, :], self.worth[..., 1, :] * stakes[:, None, None, None]
        steps = m.VALUE_STEPS * (1 + won / np.where(staked > 0, staked, 1))
        return np.where(staked > 0, np.rint(steps).clip(0, m.NO_VALUE), m.NO_VALUE).astype(np.uint8)

    def figures(self) -> dict[str, float]:
        tree, cards = self.model.tree, self.model.cards
        per_decision = np.multiply(cards.textures, cards.widths)
        return {"information_sets": int(per_decision[tree["street"][tree["kind"] <= BUTTON]].sum())}


class EveryDepthTrainer(HoldemTrainer):
    """Makes the policy that ships. All its depths learn from the same boards."""

    usual_iterations = 400_000
    depths = (2, 3, 5, 7, 10, 14, 20, 32, 50, 100, 300)


def _pooled(sums: NDArray[Any], rare: float) -> NDArray[Any]:
    # Unlike `sum`, `cumsum` adds in one order on every machine.
    return np.where(sums.cumsum(1)[:, -1:] < rare, sums.cumsum(0)[-1], sums)


def _rounded(weights: NDArray[Any]) -> NDArray[Any]:
    weights[weights < _LEAST * weights.cumsum(1)[:, -1:]] = 0
    totals = weights.cumsum(1)[:, -1:]
    rounded: NDArray[Any] = np.rint(_SHARES * weights / np.where(totals > 0, totals, 1))
    return rounded


def trainer_for(game: Game) -> type[HoldemTrainer]:
    return HoldemTrainer

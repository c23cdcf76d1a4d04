"""Playing chosen pairs, one whole meeting after another."""

import dataclasses
import functools
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from pydantic import BaseModel

import cardhall
from cardhall.arena.execution import running
from cardhall.arena.outcome import BotStats, Outcome
from cardhall.arena.plan import Block, Plan
from cardhall.arena.results.accumulator import ResultAccumulator
from cardhall.arena.results.rounds import Group, in_playing_order
from cardhall.arena.settings import RunSettings
from cardhall.bots.outages import Halt
from cardhall.contest.ladder.field import Competitor
from cardhall.support.errors import CardhallError, Interrupted

_LONGEST_HAND_SHOWN = 80


class BestHand(BaseModel):
    """As in a hand log."""

    players: list[str]
    setup: dict[str, Any]
    actions: list[str]
    payoffs: list[float]


def merit(hand: Mapping[str, Any], player: str) -> tuple[float, int]:
    """Bigger wins come first, and of those the longer fights."""
    return hand["payoffs"][hand["players"].index(player)], len(hand["actions"])


class Meeting(BaseModel):
    bots: tuple[str, str]
    sandbox: bool
    outcome: dict[str, Any]
    """All its blocks as one, in the form that a run's folder has."""
    best_hands: dict[str, BestHand]
    """Each bot's, by its id."""


class Forfeit(BaseModel):
    reason: str
    conduct: dict[str, Any]


class Keeper(Protocol):
    """Is told of each result as soon as it is known."""

    def keep_meeting(self, pair: Group, meeting: Meeting, hands: bytes) -> None: ...

    def keep_forfeit(self, entry: int, forfeit: Forfeit) -> None: ...


def play_meetings(
    plan: Plan,
    field: Sequence[Competitor],
    pairs: Iterable[Group],
    keeper: Keeper,
    settings: RunSettings,
) -> None:
    accumulator = functools.partial(_Meetings, field=field, pairs=pairs, keeper=keeper)
    try:
        running.run(plan, accumulator, settings)
    except Interrupted:
        raise KeyboardInterrupt from None


class _Meetings(ResultAccumulator[None]):
    def __init__(
        self, plan: Plan, field: Sequence[Competitor], pairs: Iterable[Group], keeper: Keeper
    ) -> None:
        super().__init__(plan)
        self._field, self._keeper = field, keeper
        self._waiting: dict[Group, list[Outcome]] = {pair: [] for pair in in_playing_order(pairs)}
        self._count, self._blocks_in_hand = len(self._waiting), 0
        for entry in sorted({entry for pair in self._waiting for entry in pair}):
            if isinstance(reason := field[entry].bot, str):
                self._forfeit(entry, reason, BotStats())

    def pending(self) -> Iterator[Block]:
        left = [(pair, range(len(done), self.plan.blocks)) for pair, done in self._waiting.items()]
        return (Block(number, pair) for pair, numbers in left for number in numbers)

    def progress(self, under_way: float) -> float:
        left = len(self._waiting) - (self._blocks_in_hand + under_way) / self.plan.blocks
        return self.plan.deals * (1 - left / max(self._count, 1))

    def add(self, outcome: Outcome) -> None:
        pair = outcome.block.entries
        blocks, totals = self._waiting[pair], [BotStats(), BotStats()]
        blocks.append(outcome)
        self._blocks_in_hand = len(blocks)
        for place, (entry, total) in enumerate(zip(pair, totals, strict=True)):
            for block in blocks:
                total.add(block.stats[place])
            if reason := total.forfeit(self.plan.restarts):
                self._forfeit(entry, reason, total)
        if pair in self._waiting and len(blocks) == self.plan.blocks:
            self._finish(pair, totals)

    def halt(self, halt: Halt) -> None:
        raise CardhallError(f"{halt}. Finished meetings are kept; repeat the command")

    def _forfeit(self, entry: int, reason: str, stats: BotStats) -> None:
        self.forfeits[entry] = reason
        self._waiting = {pair: done for pair, done in self._waiting.items() if entry not in pair}
        told = _without_paths(reason, self._field[entry])
        conduct = self._as_told(stats, entry).to_dict()
        self._keeper.keep_forfeit(entry, Forfeit(reason=told, conduct=conduct))

    def _finish(self, pair: Group, totals: list[BotStats]) -> None:
        blocks, self._blocks_in_hand = self._waiting.pop(pair), 0
        scores = np.concatenate([block.scores for block in blocks])
        stats = [self._as_told(total, entry) for total, entry in zip(totals, pair, strict=True)]
        seconds = sum(block.seconds for block in blocks)
        whole = Outcome(Block(0, (0, 1)), scores, np.zeros((*scores.shape, 0)), stats, seconds)
        if rotations := [block.by_rotation for block in blocks if block.by_rotation is not None]:
            whole.by_rotation = np.concatenate(rotations)
        hands, ids = b"".join(block.log for block in blocks), [self._field[e].id for e in pair]
        meeting = Meeting(
            bots=(ids[0], ids[1]),
            sandbox=self.plan.sandbox,
            outcome=whole.to_dict(),
            best_hands=_best_hands(hands, ids),
        )
        self._keeper.keep_meeting(pair, meeting, hands)

    def _as_told(self, stats: BotStats, entry: int) -> BotStats:
        """With deals counted from the start of the meeting, and no paths of this machine."""
        clean = functools.partial(_without_paths, competitor=self._field[entry])
        incidents = [
            dataclasses.replace(
                each,
                deal=(each.deal - 1) % self.plan.deals + 1,
                reason=clean(each.reason),
                traceback=clean(each.traceback),
            )
            for each in stats.incidents
        ]
        return dataclasses.replace(stats, incidents=incidents, start_failure=None)

    def result(self, seconds: float) -> None:
        """The keeper has it all."""


def _without_paths(text: str, competitor: Competitor) -> str:
    if competitor.version:
        for own in map(str, (competitor.version.files, competitor.version.files.resolve())):
            text = text.replace(own + os.sep, "").replace(own, "its folder")
    for shared in (Path(cardhall.__file__).parents[1], sys.prefix, sys.base_prefix):
        text = text.replace(f"{shared}{os.sep}", "")
    return text.replace(str(Path.home()) + os.sep, "~" + os.sep)


def _best_hands(log: bytes, players: Sequence[str]) -> dict[str, BestHand]:
    hands = [json.loads(line) for line in log.splitlines()]
    shortest = min((len(hand["actions"]) for hand in hands), default=0)
    short = [hand for hand in hands if len(hand["actions"]) <= max(_LONGEST_HAND_SHOWN, shortest)]
    return {
        player: BestHand.model_validate(max(short, key=functools.partial(merit, player=player)))
        for player in (players if short else ())
    }

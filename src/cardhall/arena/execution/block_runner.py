"""Playing one block of a plan, in whichever process was asked to."""

import copy
import math
import time
from collections.abc import Callable, Mapping, MutableSequence, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cardhall.arena.execution.compiled_loop import is_compiled, play_compiled
from cardhall.arena.execution.hand_runner import HandRunner, SeatedBot, introduce
from cardhall.arena.execution.patience import Patience
from cardhall.arena.execution.roster import Lane, Roster
from cardhall.arena.execution.saved_hands import SavedHands
from cardhall.arena.outcome import BotStats, Outcome
from cardhall.arena.plan import Block, Plan, is_built_in
from cardhall.arena.seating import seatings
from cardhall.arena.stats.intervals import Floats
from cardhall.bots.process.pool import POOL
from cardhall.core.state import State
from cardhall.jit.streams import stream_bytes
from cardhall.records.log import hand_line
from cardhall.support.seeds import derive

MAX_HANDS_IN_A_GAME = 10_000
"""A whole game that lasts this long goes to whoever leads."""
_TICK_SECONDS = 0.2

Tick: TypeAlias = Callable[[float], None]
"""Told, while it lasts, how many blocks' worth of work is done but not yet handed in."""


class BlockStart(NamedTuple):
    """One rotation of a block, which fresh bots play from its first deal to its last."""

    block: Block
    rotation: int
    owners: list[int]
    """The entry behind each player."""
    seating: Any
    """The player in each seat, by deal."""


class Played(NamedTuple):
    """What comes of a start."""

    results: list[Any]
    """By deal and seat: the payoff, then the terms of luck or the places. Empty if it is void."""
    lines: list[tuple[int, str]]
    """For the log, each after its deal."""
    stats: dict[int, BotStats]


def starts_of(plan: Plan, block: Block) -> list[BlockStart]:
    seating = seatings(plan.sides, plan.seed, plan.deals_in(block), duplicate=plan.duplicate)
    return [
        BlockStart(block, number * plan.rotations + turn, owners, seating[:, turn])
        for number, owners in enumerate(_owners(plan, block))
        for turn in range(plan.rotations)
    ]


def _owners(plan: Plan, block: Block) -> list[list[int]]:
    """For each line-up, the entry behind each player."""
    side_of = {seat: side for side, seats in enumerate(plan.sides) for seat in seats}
    sides = [side_of[player] for player in range(plan.game.seats)]
    return [[lineup[side] for side in sides] for lineup in plan.lineups(block)]


class BlockRunner:
    def __init__(self, plan: Plan, deadline: MutableSequence[float] | None = None) -> None:
        self._plan, self._patience = plan, Patience(plan.patience)
        self._hand_runner = HandRunner(plan.restarts, deadline, self._patience)
        self._roster = Roster(plan, self._hand_runner.deadline)
        self._deals = stream_bytes(plan.seed, "deals")
        self._luck: Any = None
        if plan.adjust:
            from cardhall.arena.aivat.adjuster import meter_type

            self._luck = meter_type(plan)(plan.game, plan.seed)
        self._terms: int = self._luck.terms if self._luck else plan.places
        self._keeps_more = bool(plan.log or plan.adjust or plan.unfinished)
        self._next_tick = 0.0

    def for_lane(self, lane: Lane) -> "BlockRunner":
        """One that plays starts in a thread, beside others."""
        twin, restarts = copy.copy(self), self._plan.restarts
        twin._hand_runner = HandRunner(restarts, lane.deadline, self._patience, lane.sleep)
        twin._roster, twin._luck = self._roster.for_lane(lane), copy.copy(self._luck)
        return twin

    def play(
        self, block: Block, tick: Tick = lambda share: None, *, isolate: bool = False
    ) -> Outcome:
        def play(start: BlockStart, so_far: Mapping[int, BotStats]) -> Played:
            def tell(share: float) -> None:
                starts = self._plan.rotations * len(self._plan.lineups(block))
                tick((start.rotation + share) / starts)

            return self.play_start(start, so_far, tell, isolate=isolate)

        return self.gather(block, play)

    def gather(
        self, block: Block, play: Callable[[BlockStart, Mapping[int, BotStats]], Played]
    ) -> Outcome:
        """A block's outcome. `play` is given each start, and how the bots have behaved so far."""
        plan, began, deals = self._plan, time.perf_counter(), self._plan.deals_in(block)
        seating = seatings(plan.sides, plan.seed, deals, duplicate=plan.duplicate)
        stats = {entry: BotStats() for entry in block.entries}
        lines: list[tuple[int, str]] = []

        def played(start: BlockStart) -> list[Any]:
            results, more_lines, conduct = play(start, stats)
            lines.extend(more_lines)
            for entry, each in conduct.items():
                stats[entry].add(each)
                stats[entry].moves += each.moves
            return results

        # By deal and entry: the payoffs, then the terms of luck or the places.
        totals = np.zeros((len(deals), len(block.entries), 1 + self._terms))
        hands = np.zeros(len(block.entries))
        by_rotation = None
        watched = plan.duplicate and not plan.may_remember.isdisjoint(block.entries)
        for turn, owners in enumerate(_owners(plan, block)):
            won = self._compiled(block, owners, seating, turn * plan.rotations)
            if won is None:
                won = self._in_python(block, owners, seating, turn * plan.rotations, played)
            if watched and turn == 0:
                held = np.equal.outer(owners, block.entries)
                by_rotation = self._by_rotation @ (plan.scale * held / held.sum(axis=0))
            totals, seating = totals[: len(won)], seating[: len(won)]
            for player, owner in enumerate(owners):
                totals[:, block.entries.index(owner)] += won[:, player]
                hands[block.entries.index(owner)] += plan.rotations
        totals *= plan.scale / hands[:, None]
        end = deals.start + len(totals)
        lines.sort(key=lambda line: line[0])
        log = "".join([line for deal, line in lines if deal < end]).encode()
        scores, luck = totals[:, :, 0].copy(), totals[:, :, 1:].copy()
        outcome = Outcome(block, scores, luck, [*stats.values()], time.perf_counter() - began, log)
        if plan.places and len(scores):
            outcome.places, outcome.luck = luck, luck[:, :, :0]
        if by_rotation is not None:
            outcome.by_rotation = by_rotation[: len(scores)]
        return outcome

    def _compiled(self, block: Block, owners: list[int], seating: Any, first: int) -> Floats | None:
        plan = self._plan
        entries = [plan.entries[owner] for owner in owners]
        if plan.log or plan.adjust or plan.table is not None or not all(map(is_built_in, entries)):
            return None
        bots = []
        for rotation in range(first, first + plan.rotations):
            seeds = (plan.start_seed(block, rotation, player) for player in range(len(owners)))
            bots.append([e.make(plan.game, seed) for e, seed in zip(entries, seeds, strict=True)])
            if not all(map(is_compiled, bots[-1])):
                return None
        won = play_compiled(plan.game, bots, seating, plan.seed, plan.deals_in(block).start)
        return None if won is None else won[:, :, None]

    def _in_python(
        self,
        block: Block,
        owners: list[int],
        seating: Any,
        first: int,
        played: Callable[[BlockStart], list[Any]],
    ) -> Floats:
        """What each player won, by deal, over all rotations. A strict run ends at a fault."""
        won = np.zeros((len(seating), len(owners), 1 + self._terms))
        self._by_rotation = np.zeros((len(seating), self._plan.rotations, len(owners)))
        for turn in range(self._plan.rotations):
            if not len(won):
                break
            results = played(BlockStart(block, first + turn, owners, seating[: len(won), turn]))
            won = won[: len(results)]
            by_seat = np.array(results[: len(won)], float).reshape(won.shape)
            rows, sitting = np.arange(len(won))[:, None], seating[: len(won), turn]
            won[rows, sitting] += by_seat
            self._by_rotation[rows, turn, sitting] = by_seat[:, :, 0]
        return won

    def play_start(
        self, start: BlockStart, so_far: Mapping[int, BotStats], tick: Tick, *, isolate: bool
    ) -> Played:
        """`so_far` is how the bots behaved in the block's earlier starts, where that is known."""
        plan, hand_runner, (block, rotation, owners, seating) = self._plan, self._hand_runner, start
        stats = {entry: BotStats() for entry in block.entries}
        for entry, earlier in so_far.items():
            stats[entry].restarts_used = earlier.restarts_used
            stats[entry].start_failure = earlier.start_failure
        names = [plan.entries[entry].name for entry in block.entries]
        hand_runner.hand_id = derive(plan.seed, "hands", block.number, rotation, *names) // 2
        hand_runner.rotation, results = rotation, []
        self._lines: list[tuple[int, str]] = []
        self._saved = SavedHands(plan, block, rotation, stats) if plan.unfinished else None
        if self._luck:
            self._luck.opponent_models = np.array(block.opponent_models)
        play: Callable[[int, list[SeatedBot]], Any]
        play = self._whole_game if plan.table is not None else self._hand
        isolate = isolate or plan.isolate
        with self._roster.players(block, rotation, owners, stats, isolate, hand_runner) as players:
            deals = () if self._is_futile(start, stats) else plan.deals_in(block)
            hand_runner.has_observers = any(player.observe for player in players)
            introduce(players, seating[0].tolist())
            for deal, seated in zip(deals, np.array(players)[seating].tolist(), strict=False):
                hand_runner.deal = deal + 1
                results.append(play(deal, seated))
                if time.perf_counter() > self._next_tick:
                    tick(len(results) / len(seating))
                    self._next_tick = time.perf_counter() + _TICK_SECONDS
                if plan.strict and any(
                    each.incidents[:1] and each.incidents[0].deal == deal + 1
                    for each in stats.values()
                ):
                    break
        for entry, earlier in so_far.items():
            stats[entry].restarts_used -= earlier.restarts_used
        return Played(results, self._lines, stats)

    def _is_futile(self, start: BlockStart, stats: dict[int, BotStats]) -> bool:
        """A bot that never started ends a match. In a tournament, a forfeit voids its meetings."""
        failed = any(each.start_failure for each in stats.values())
        if self._plan.kind == "match":
            return failed and start.block.number == 0 and start.rotation == 0
        return failed or any(each.restarts_used > self._plan.restarts for each in stats.values())

    def _hand(self, deal: int, players: list[SeatedBot]) -> Any:
        state = self._plan.game.deal_from(self._deals, deal)
        if not self._keeps_more:
            self._hand_runner.play(state, players)
            return state.game._payoffs.unpack_from(state._record)  # as floats, which is quicker
        luck = self._play_and_keep(state, players, deal)
        return state.payoffs if luck is None else np.column_stack([state.payoffs, luck])

    def _whole_game(self, number: int, players: list[SeatedBot]) -> Any:
        """Each seat's share of the win. With prizes, of the pool, and then of each place."""
        plan = self._plan
        table = plan.game.table(seed=derive(plan.seed, "game", number), **(plan.table or {}))
        while not table.over and (hands := table.hands) < MAX_HANDS_IN_A_GAME:
            self._play_and_keep(table.deal(), players, number, hand=hands + 1)
        if shares := table.prize_shares:
            finishes, places = np.zeros((len(players), plan.places)), table.places
            for seat, place in enumerate(places):
                tied = places.count(place)
                finishes[seat, place - 1 : place - 1 + tied] = 1 / tied
            return np.column_stack([shares, finishes])
        totals = table.totals
        winners = table.winners or [s for s, total in enumerate(totals) if total == max(totals)]
        teams = sum(any(seat in winners for seat in team) for team in plan.game.teams)
        return [(seat in winners) / teams for seat in range(len(players))]

    def _play_and_keep(
        self, state: State, players: Sequence[SeatedBot], deal: int, **more: Any
    ) -> Floats | None:
        """Returns each seat's terms of luck, if they are wanted."""
        hand_runner, saved, luck = self._hand_runner, self._saved, None
        if saved and saved.has_earlier:
            line, luck = saved.retell(hand_runner, state, players)
        else:
            if self._luck:
                luck = self._luck.play(hand_runner, state, players)
            else:
                hand_runner.play(state, players)
            about = {"deal": deal + 1, "rotation": hand_runner.rotation, **more}
            if hand_runner.faults:
                about["faults"] = hand_runner.faults
            names = [each.name for each in players]
            line = hand_line(state, names, **about) if self._plan.log else ""
            if saved:
                saved.add(lambda: line or hand_line(state, names, **about), luck)
        if self._plan.log:
            self._lines.append((deal, line))
        return luck

    def close(self) -> None:
        self._roster.close()
        self._hand_runner.deadline[0] = math.inf
        POOL.retire_idle()

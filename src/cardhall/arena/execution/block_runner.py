"""Playing one block of a plan, in whichever process was asked to."""

import math
import time
from collections.abc import Callable, MutableSequence, Sequence
from typing import Any, TypeAlias

import numpy as np

from cardhall.arena.execution.compiled_loop import is_compiled, play_compiled
from cardhall.arena.execution.hand_runner import HandRunner, Player, introduce
from cardhall.arena.execution.roster import Roster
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


class BlockRunner:
    def __init__(self, plan: Plan, deadline: MutableSequence[float] | None = None) -> None:
        self._plan = plan
        self._hand_runner = HandRunner(plan.restarts, deadline)
        self._roster = Roster(plan, self._hand_runner.deadline)
        self._deals = stream_bytes(plan.seed, "deals")
        self._lines: list[tuple[int, str]] = []
        self._luck: Any = None
        if plan.adjust:
            from cardhall.arena.aivat.adjuster import meter_type

            self._luck = meter_type(plan)(plan.game, plan.seed)
        self._terms: int = self._luck.terms if self._luck else plan.places

    def play(
        self, block: Block, tick: Tick = lambda share: None, *, isolate: bool = False
    ) -> Outcome:
        plan, start = self._plan, time.perf_counter()
        deals, isolate = plan.deals_in(block), isolate or plan.isolate
        seating = seatings(plan.sides, plan.seed, deals, duplicate=plan.duplicate)
        stats = {entry: BotStats() for entry in block.entries}
        self._lines, self._tick, self._next_tick = [], tick, start + _TICK_SECONDS
        if self._luck:
            self._luck.opponent_models = np.array(block.opponent_models)
        # By deal and entry: the payoffs, then the terms of luck or the places.
        totals = np.zeros((len(deals), len(block.entries), 1 + self._terms))
        hands = np.zeros(len(block.entries))
        by_rotation = None
        watched = plan.duplicate and not plan.may_remember.isdisjoint(block.entries)
        for turn, lineup in enumerate(plan.lineups(block)):
            side_of = {seat: side for side, seats in enumerate(plan.sides) for seat in seats}
            owners = [lineup[side_of[player]] for player in range(plan.game.seats)]
            won = self._compiled(block, owners, seating, turn * plan.rotations)
            if won is None:
                won = self._in_python(block, owners, seating, turn * plan.rotations, stats, isolate)
            if watched and turn == 0:
                held = np.equal.outer(owners, block.entries)
                by_rotation = self._by_rotation @ (plan.scale * held / held.sum(axis=0))
            totals, seating = totals[: len(won)], seating[: len(won)]
            for player, owner in enumerate(owners):
                totals[:, block.entries.index(owner)] += won[:, player]
                hands[block.entries.index(owner)] += plan.rotations
        totals *= plan.scale / hands[:, None]
        end = deals.start + len(totals)
        self._lines.sort(key=lambda line: line[0])
        log = "".join([line for deal, line in self._lines if deal < end]).encode()
        scores, luck = totals[:, :, 0].copy(), totals[:, :, 1:].copy()
        outcome = Outcome(block, scores, luck, [*stats.values()], time.perf_counter() - start, log)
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
            seeds = (self._roster.seed(block, rotation, player) for player in range(len(owners)))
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
        stats: dict[int, BotStats],
        isolate: bool,
    ) -> Floats:
        """What each player won, by deal, over all rotations. A strict run ends at a fault."""
        plan, hand_runner = self._plan, self._hand_runner
        deals = plan.deals_in(block)[: len(seating)]
        won = np.zeros((len(deals), len(owners), 1 + self._terms))
        play: Callable[[int, list[Player]], Any]
        play = self._whole_game if plan.table is not None else self._hand
        self._by_rotation = by_rotation = np.zeros((len(deals), plan.rotations, len(owners)))
        for turn in range(plan.rotations):
            hand_runner.rotation, results = first + turn, []
            names = [plan.entries[entry].name for entry in block.entries]
            hand_runner.hand_id = (
                derive(plan.seed, "hands", block.number, first + turn, *names) // 2
            )
            with self._roster.players(block, first + turn, owners, stats, isolate) as players:
                if self._is_futile(block, stats):
                    return won[:0]
                introduce(players, seating[0, turn] if len(deals) else ())
                for deal, order in zip(deals, seating[:, turn].tolist(), strict=False):
                    hand_runner.deal = deal + 1
                    results.append(play(deal, [players[player] for player in order]))
                    if time.perf_counter() > self._next_tick:
                        self._report(block, first + turn + len(results) / len(deals))
                    if plan.strict and any(
                        each.incidents[:1] and each.incidents[0].deal == deal + 1
                        for each in stats.values()
                    ):
                        break
            won, deals = won[: len(results)], deals[: len(results)]
            by_seat = np.array(results, float).reshape(won.shape)
            rows, sitting = np.arange(len(won))[:, None], seating[: len(won), turn]
            won[rows, sitting] += by_seat
            by_rotation[rows, turn, sitting] = by_seat[:, :, 0]
        return won

    def _report(self, block: Block, rotations: float) -> None:
        self._tick(rotations / self._plan.rotations / len(self._plan.lineups(block)))
        self._next_tick = time.perf_counter() + _TICK_SECONDS

    def _is_futile(self, block: Block, stats: dict[int, BotStats]) -> bool:
        """A bot that never started ends a match. In a tournament, a forfeit voids its meetings."""
        failed = any(each.start_failure for each in stats.values())
        if self._plan.kind == "match":
            return failed and block.number == 0 and self._hand_runner.rotation == 0
        return failed or any(each.restarts_used > self._plan.restarts for each in stats.values())

    def _hand(self, deal: int, players: list[Player]) -> Any:
        state = self._plan.game.deal_from(self._deals, deal)
        if not self._luck:
            self._hand_runner.play(state, players)
            self._log(state, players, deal)
            return state.payoffs
        terms = self._luck.play(self._hand_runner, state, players)
        self._log(state, players, deal)
        return np.column_stack([state.payoffs, terms])

    def _whole_game(self, number: int, players: list[Player]) -> Any:
        """Each seat's share of the win. With prizes, of the pool, and then of each place."""
        plan = self._plan
        table = plan.game.table(seed=derive(plan.seed, "game", number), **(plan.table or {}))
        while not table.over and table.hands < MAX_HANDS_IN_A_GAME:
            state = table.deal()
            self._hand_runner.play(state, players)
            self._log(state, players, number, hand=table.hands)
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

    def _log(self, state: State, players: Sequence[Player], deal: int, **more: Any) -> None:
        if self._plan.log:
            notes = {"deal": deal + 1, "rotation": self._hand_runner.rotation, **more}
            if self._hand_runner.faults:
                notes["faults"] = self._hand_runner.faults
            self._lines.append((deal, hand_line(state, [each.name for each in players], **notes)))

    def close(self) -> None:
        self._roster.close()
        self._hand_runner.deadline[0] = math.inf
        POOL.retire_idle()

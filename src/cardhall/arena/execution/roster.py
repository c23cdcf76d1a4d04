"""Fresh bots for each block and rotation."""

import contextlib
import math
import os
import sys
from collections.abc import Iterator, Mapping, MutableSequence, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

from cardhall.arena.execution.hand_runner import Player
from cardhall.arena.outcome import BotStats, Incident
from cardhall.arena.plan import Block, Plan, is_built_in, is_python, is_remote
from cardhall.bots import turns
from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.global_generators import seed_globals, seeding_each_call
from cardhall.bots.loading.members import WrappedBot, described
from cardhall.bots.loading.survey import Survey
from cardhall.bots.process import forker, process_bot
from cardhall.bots.process.pool import POOL
from cardhall.bots.process.process_bot import Limits, ProcessBot, Turn
from cardhall.bots.sandbox.access import access_for, paths_of
from cardhall.bots.turns import BotFailure, Fault, fault_of
from cardhall.support.errors import CardhallError

_ANY_MEGABYTES = 10**7


class Roster:
    def __init__(self, plan: Plan, deadline: MutableSequence[float]) -> None:
        self._plan, self._deadline = plan, deadline
        self._remote: dict[tuple[int, int], Any] = {}
        self._limits: dict[int, Limits] = {}
        self._surveys: dict[int, Survey] = {}
        self._meeting: tuple[int, ...] = ()
        self._paths = paths_of(plan.entries if plan.sandbox else ())

    def seed(self, block: Block, rotation: int, player: int) -> int:
        return self._plan.start_seed(block, rotation, player)

    @contextlib.contextmanager
    def players(
        self,
        block: Block,
        rotation: int,
        owners: Sequence[int],
        stats: Mapping[int, BotStats],
        isolate: bool,
    ) -> Iterator[list[Player]]:
        """One player for each of `owners`, which are entries' indices."""
        plan, players = self._plan, []
        if plan.sandbox and plan.own_deals and block.entries != self._meeting:
            POOL.retire_idle()  # their meeting is over
        self._meeting = block.entries
        here = (
            []
            if isolate
            else [n for n, owner in enumerate(owners) if is_python(plan.entries[owner])]
        )
        # Bots in one process share the global generators, unless one of them cannot.
        each_call = len(here) > 1 and any(self._survey(owners[n]).needs_own_globals for n in here)
        with contextlib.ExitStack() as stack:
            stack.callback(_return_to, Path.cwd())
            for number, owner in enumerate(owners):
                entry, record = plan.entries[owner], stats[owner]
                out = owner in block.forfeited or record.restarts_used > plan.restarts
                bot, deals = None, plan.deals_in(block)
                try:
                    if not (out or record.start_failure):
                        seed = self.seed(block, rotation, number)
                        if number in here:
                            bot = self._start_unisolated(owner, seed, each_call, stack)
                        else:
                            place = (owner, owners[:number].count(owner))
                            bot = self._make(place, seed, Turn(block.entries, deals, rotation))
                except (CardhallError, BotFailure) as error:
                    _note_start_failure(error, entry, record, deals.start + 1)
                self._deadline[0] = math.inf
                timed = plan.clock and is_python(entry) and not isinstance(bot, ProcessBot)
                allowance = plan.clock if timed and plan.clock else math.inf
                place_in_block = block.entries.index(owner)
                players.append(
                    Player(entry.name, place_in_block, bot, plan.game, record, allowance)
                )
                if not is_remote(entry):
                    stack.callback(self._dismiss, players[-1], bot)
                record.learns |= bool(players[-1].observe) and not is_remote(entry)
            if here:
                seed_globals(self.seed(block, rotation, here[-1]))
            yield players

    def _survey(self, owner: int) -> Survey:
        if owner not in self._surveys:
            self._surveys[owner] = Survey(self._plan.entries[owner])
        return self._surveys[owner]

    def _start_unisolated(
        self, owner: int, seed: int, each_call: bool, undo: contextlib.ExitStack
    ) -> Any:
        """In this process, unless its helpers have proved slow to load. It plays alike in both."""
        plan = self._plan
        entry = plan.entries[owner]
        if entry.spec and entry.loader.is_slow and _may_move_out(self._survey(owner)):
            limits = Limits(plan.clock, memory=plan.memory if plan.clock else _ANY_MEGABYTES)
            return process_bot.moved_out(entry, plan.game, seed, limits, each_call=each_call)
        self._deadline[0] = perf_counter() + process_bot.START_SECONDS
        bot = entry.start(seed, undo)
        return WrappedBot(bot, seeding_each_call(seed)) if each_call else bot

    def _make(self, place: tuple[int, int], seed: int, turn: Turn) -> Any:
        plan, owner = self._plan, place[0]
        entry, game = plan.entries[owner], plan.game
        if is_built_in(entry):
            return entry.make(game, seed)
        if is_remote(entry):
            if place not in self._remote:
                self._remote[place] = entry.make(game, seed)
            return self._remote[place]
        if owner not in self._limits:
            access = access_for(entry, self._paths, plan.out_of_reach) if plan.sandbox else None
            self._limits[owner] = Limits(plan.clock, plan.time_bank, plan.memory, access)
        if not is_python(entry):
            return process_bot.connect(entry, game, seed, self._limits[owner])
        bot = process_bot.isolated(entry, game, seed, self._limits[owner], turn)
        bot.begin(game)
        return bot

    def _dismiss(self, player: Player, bot: Any) -> None:
        """Let go of the bot, so that its memory is free before the next one loads."""
        player.retire(self._plan.game)
        self._close(bot)

    def _close(self, bot: Any) -> None:
        self._deadline[0] = perf_counter() + process_bot.START_SECONDS
        turns.close(bot)
        self._deadline[0] = math.inf

    def close(self) -> None:
        while self._remote:
            self._close(self._remote.popitem()[1])


def _may_move_out(survey: Survey) -> bool:
    is_debugged = survey.has_breakpoint or sys.gettrace() is not None
    return survey.has_helpers and forker.AVAILABLE and not is_debugged


def _return_to(folder: Path) -> None:
    """A bot may have left it."""
    with contextlib.suppress(OSError):
        os.chdir(folder)


def _note_start_failure(error: Exception, entry: Entry, stats: BotStats, deal: int) -> None:
    if isinstance(error, BotFailure):
        fault = error.fault
    else:
        fault = Fault(
            "crash", str(error), (error.__cause__ and fault_of(error.__cause__).traceback) or ""
        )
    name = described(entry.name, entry.place if entry.source is not None else None)
    explained = isinstance(error, CardhallError) or fault.reason.startswith("cannot ")
    stats.start_failure = fault.reason if explained else f"cannot start {name}: {error}"
    stats.faults[fault.kind] += 1
    stats.keep(Incident(deal, 0, entry.name, fault.kind, stats.start_failure, fault.traceback))

"""Fresh bots for each block and rotation."""

import contextlib
import copy
import dataclasses
import functools
import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping, MutableSequence, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, Protocol

from cardhall.arena.execution.compiled_loop import is_compiled
from cardhall.arena.execution.hand_runner import HandRunner, SeatedBot
from cardhall.arena.outcome import BotStats, Incident
from cardhall.arena.plan import Block, Plan, is_built_in, is_model, is_python, is_remote
from cardhall.bots import turns
from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.global_generators import seed_globals, seeding_each_call
from cardhall.bots.loading.members import WrappedBot, described, fresh
from cardhall.bots.loading.own_generators import sources_in
from cardhall.bots.loading.survey import CodeSurvey
from cardhall.bots.process import forker, process_bot
from cardhall.bots.process.pool import POOL
from cardhall.bots.process.process_bot import ProcessBot, ProcessLimits, RunPart
from cardhall.bots.sandbox.access import access_for, paths_of
from cardhall.bots.turns import BotFailure, Fault, refusal_fault
from cardhall.core.view import View
from cardhall.support.errors import CardhallError

_ANY_MEGABYTES = 10**7


class Lane(Protocol):
    """A thread that plays beside others."""

    deadline: list[float]

    def waiting(self, method: Callable[..., Any]) -> Callable[..., Any]:
        """The method, during which the other lanes play on."""

    def moving(self, act: Callable[[View], Any], stats: BotStats) -> Callable[[View], Any]:
        """Such an `act`, not asked once the run has halted, nor timed while its lane queues."""

    def sleep(self, seconds: float) -> None: ...


class Roster:
    def __init__(self, plan: Plan, deadline: MutableSequence[float]) -> None:
        self._plan, self._deadline = plan, deadline
        self._remote: dict[tuple[int, int], Any] = {}
        self._limits: dict[int, ProcessLimits] = {}
        self._surveys: dict[int, CodeSurvey] = {}
        self._lane: Lane | None = None
        self._meeting: tuple[int, ...] = ()
        self._paths = paths_of(plan.entries if plan.sandbox else ())

    def for_lane(self, lane: Lane) -> "Roster":
        """One that shares this one's remote bots."""
        twin = copy.copy(self)
        twin._lane, twin._deadline = lane, lane.deadline
        return twin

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
        referee: HandRunner | None = None,
    ) -> Iterator[list[SeatedBot]]:
        """One player for each of `owners`, which are entries' indices.

        With a `referee`, a bot that cannot start for an outage is waited for.
        """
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
        deals = plan.deals_in(block)
        # At the very start of a match, a wrong address is likelier than an outage.
        is_first = plan.kind == "match" and block.number == rotation == 0

        def start(number: int, owner: int) -> Any:
            seed = self.seed(block, rotation, number)
            try:
                if number in here:
                    return self._start_unisolated(owner, seed, each_call, stack)
                place = (owner, owners[:number].count(owner))
                return self._make(place, seed, RunPart(block.entries, deals, rotation))
            except (CardhallError, BotFailure) as error:
                return _start_fault(error, plan.entries[owner])

        with contextlib.ExitStack() as stack:
            if not self._lane:
                stack.callback(_return_to, Path.cwd())
            for number, owner in enumerate(owners):
                entry, record = plan.entries[owner], stats[owner]
                out = owner in block.forfeited or record.restarts_used > plan.restarts
                bot = None if out or record.start_failure else start(number, owner)
                if isinstance(bot, Fault) and referee and not is_first:
                    bot = referee.persist(entry.name, bot, functools.partial(start, number, owner))
                if isinstance(bot, Fault):
                    _note_start_failure(bot, entry, record, deals.start + 1)
                    bot = None
                self._deadline[0] = math.inf
                players.append(self._player(entry, block.entries.index(owner), bot, record))
                if not is_remote(entry):
                    stack.callback(self._dismiss, players[-1], players[-1].bot)
                record.learns |= bool(players[-1].observe) and not is_remote(entry)
            if here:
                seed_globals(self.seed(block, rotation, here[-1]))
            yield players

    def _player(self, entry: Entry, place: int, bot: Any, stats: BotStats) -> SeatedBot:
        plan, lane = self._plan, self._lane
        timed = is_python(entry) and not isinstance(bot, ProcessBot)
        allowance = plan.clock if timed and plan.clock else math.inf
        if not lane or bot is None or is_built_in(entry) or is_compiled(bot):
            return SeatedBot(entry.name, place, bot, plan.game, stats, allowance)
        bot = WrappedBot(bot, lane.waiting)
        player = SeatedBot(entry.name, place, bot, plan.game, stats, allowance)
        player.act = lane.moving(player.act, stats)
        return player

    def _survey(self, owner: int) -> CodeSurvey:
        if owner not in self._surveys:
            self._surveys[owner] = CodeSurvey(self._plan.entries[owner])
        return self._surveys[owner]

    def _start_unisolated(
        self, owner: int, seed: int, each_call: bool, undo: contextlib.ExitStack
    ) -> Any:
        """In this process, unless it is slow to load or cannot share. It plays alike in both."""
        plan = self._plan
        entry = plan.entries[owner]
        if not self._lane:
            moves_out = entry.spec and entry.loader.is_slow and _may_move_out(self._survey(owner))
        elif entry.spec:
            moves_out, entry.loader.is_in_threads = self._survey(owner).needs_own_process, True
        else:
            moves_out = _copies_share_a_generator(entry.given)
        if moves_out:
            limits = ProcessLimits(plan.clock, memory=plan.memory if plan.clock else _ANY_MEGABYTES)
            return process_bot.moved_out(entry, plan.game, seed, limits, each_call=each_call)
        self._deadline[0] = perf_counter() + process_bot.START_SECONDS
        bot = entry.start(seed, undo)
        return WrappedBot(bot, seeding_each_call(seed)) if each_call else bot

    def _make(self, place: tuple[int, int], seed: int, turn: RunPart) -> Any:
        plan, owner = self._plan, place[0]
        entry, game = plan.entries[owner], plan.game
        if is_built_in(entry) or is_model(entry):
            return entry.make(game, seed)
        if is_remote(entry):
            if place not in self._remote:
                self._remote[place] = entry.make(game, seed)
            return self._remote[place]
        if owner not in self._limits:
            access = access_for(entry, self._paths, plan.out_of_reach) if plan.sandbox else None
            self._limits[owner] = ProcessLimits(plan.clock, plan.time_bank, plan.memory, access)
        if not is_python(entry):
            return process_bot.connect(entry, game, seed, self._limits[owner])
        bot = process_bot.isolated(entry, game, seed, self._limits[owner], turn)
        bot.begin(game)
        return bot

    def _dismiss(self, player: SeatedBot, bot: Any) -> None:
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


def _may_move_out(survey: CodeSurvey) -> bool:
    is_debugged = survey.has_breakpoint or sys.gettrace() is not None
    return survey.has_helpers and forker.AVAILABLE and not is_debugged


def _copies_share_a_generator(given: Any) -> bool:
    """As those of a function do, if it draws from one of its own."""
    copies = [fresh(given), fresh(given)]
    return len(sources_in(copies)) < 2 * len(sources_in(copies[:1]))


def _return_to(folder: Path) -> None:
    """A bot may have left it."""
    with contextlib.suppress(OSError):
        os.chdir(folder)


def _start_fault(error: Exception, entry: Entry) -> Fault:
    fault = error.fault if isinstance(error, BotFailure) else refusal_fault(error)
    name = described(entry.name, entry.place if entry.source is not None else None)
    explained = isinstance(error, CardhallError) or fault.reason.startswith("cannot ")
    return (
        fault if explained else dataclasses.replace(fault, reason=f"cannot start {name}: {error}")
    )


def _note_start_failure(fault: Fault, entry: Entry, stats: BotStats, deal: int) -> None:
    stats.start_failure = fault.reason
    stats.faults[fault.kind] += 1
    stats.keep(Incident(deal, 0, entry.name, fault.kind, stats.start_failure, fault.traceback))

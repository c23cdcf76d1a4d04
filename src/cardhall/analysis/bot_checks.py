"""Putting a bot through the spots that bots get wrong."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cardhall.analysis.memory_check import check_memory
from cardhall.analysis.randomness_check import check_randomness
from cardhall.arena import planning
from cardhall.arena.execution.block_runner import BlockRunner
from cardhall.arena.outcome import BotStats
from cardhall.arena.plan import Block, Plan, is_built_in, is_model, is_remote
from cardhall.arena.settings import RunSettings
from cardhall.bots.interface import BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.bots.process.process_bot import CLOCK_SECONDS
from cardhall.bots.sandbox.availability import require_confinable, require_sandbox
from cardhall.core.catalog import as_game, game_and_table_options
from cardhall.core.game import Game
from cardhall.core.options import Number
from cardhall.core.spec import resolve
from cardhall.core.table import Table
from cardhall.support.errors import printable, whole_number
from cardhall.support.words import plural

HANDS = 120
_BLOCK = 100
_MAX_HANDS = 100_000
_INCIDENTS_SHOWN = 2


class Scenario(NamedTuple):
    name: str
    rival: str = "random"
    options: Mapping[str, Any] = {}
    whole_games: bool = False


def seat_counts(game: Game) -> Iterator[Scenario]:
    """Every other size of table that the game allows."""
    if isinstance(seats := game.accepts.get("seats"), Number):
        for count in range(seats.low, seats.high + 1):
            if count != game.seats:
                yield Scenario(f"{count} seats", options={"seats": count})


def scenarios_for(game: Game, fixed: Mapping[str, Any]) -> list[Scenario]:
    """Those that keep to the options that the user fixed."""
    scenarios = [Scenario("ordinary hands"), *resolve(game.spec.scenarios)(game)]
    if game.table_type.winners is not Table.winners:
        scenarios.append(Scenario("whole games", whole_games=True))
    by_seat = any(isinstance(game.options.get(name), tuple) for name in fixed.keys() - {"blinds"})
    fixed_names = fixed.keys() | ({"seats"} if by_seat else set())
    return [scenario for scenario in scenarios if not scenario.options.keys() & fixed_names]


@dataclass
class CheckPart:
    """One part of a bot's check."""

    name: str
    ok: bool
    remark: str
    """How many moves it made, or what was wrong."""
    stats: BotStats = field(default_factory=BotStats)


@dataclass
class BotCheck:
    """What `check_bot` found. Printing it gives the whole report."""

    bot: str
    _steps: list[CheckPart] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Whether it started, made no fault, and kept no draw or deal from an earlier start."""
        return all(step.ok for step in self._steps)

    @property
    def summary(self) -> str:
        """One line: "no faults", or the first thing that went wrong."""
        failed = next((step for step in self._steps if not step.ok), None)
        if failed is None:
            return "no faults"
        if failed.stats.start_failure or not failed.stats.incidents:
            return failed.remark
        return f"{self._fault_count()}, the first: {failed.stats.incidents[0].reason}"

    def _fault_count(self) -> str:
        count = sum(sum(step.stats.faults.values()) or not step.ok for step in self._steps)
        return plural(count, "fault") if count else "no faults"

    @property
    def _slowest(self) -> float:
        return max(step.stats.slowest for step in self._steps)

    def to_dict(self) -> dict[str, Any]:
        """What `cardhall check --json` prints."""
        checks = [
            {"name": step.name, "ok": step.ok, "remark": step.remark}
            | {"moves": step.stats.decisions, "faults": step.stats.faults}
            | {"incidents": [*map(asdict, step.stats.incidents)]}
            for step in self._steps
        ]
        about = {"bot": self.bot, "ok": self.ok, "summary": self.summary, "checks": checks}
        return {**about, "slowest": self._slowest, "notes": self._notes}

    def __str__(self) -> str:
        lines, told = [], set()
        for step in self._steps:
            remark = f": {step.remark}" if step.stats.start_failure else f" ({step.remark})"
            lines.append(f"{'ok  ' if step.ok else 'FAIL'}  {step.name}{remark}")
            for incident in step.stats.incidents[:_INCIDENTS_SHOWN]:
                if incident.reason not in told:
                    told.add(incident.reason)
                    heading = f"    {incident.kind}: {incident.reason}\n"
                    lines.append(
                        f"\n{heading * (not step.stats.start_failure)}{incident.details()}\n"
                    )
        slowest = f" Its slowest move took {1000 * self._slowest:,.1f} ms." if self._slowest else ""
        return "\n".join([*lines, *self._notes, f"\n{self.bot}: {self._fault_count()}.{slowest}"])


def check_bot(
    game: str | Game,
    bot: BotLike | Path | Entry,
    *,
    options: Mapping[str, Any] | None = None,
    hands: int = HANDS,
    seed: int = 0,
    clock: float = CLOCK_SECONDS,
    sandbox: bool = False,
    memory: int | None = None,
    time_bank: float | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> BotCheck:
    """Play a bot in awkward spots, `hands` hands in each, and test whether it starts afresh.

    Each keyword is the flag of the same name of `cardhall check`.

    >>> check_bot("kuhn", "random", hands=10).summary
    'no faults'
    """
    entry, fixed = bot if isinstance(bot, Entry) else Entry(bot), dict(options or {})
    chosen, hands = as_game(game, **fixed), whole_number("hands", hands, 1, _MAX_HANDS)
    if sandbox:
        require_confinable(entry)
        require_sandbox([entry])
    limits = {"clock": clock, "sandbox": sandbox, "memory": memory, "time_bank": time_bank}
    plan_for = functools.partial(_plan, entry, chosen, hands, seed, limits)
    scenarios, tell = scenarios_for(chosen, fixed), progress or (lambda done, total: None)
    check = BotCheck(printable(entry.spec.text if entry.spec else entry.name))
    for number, scenario in enumerate(scenarios):
        tell(number, len(scenarios) + 1)
        stats = _play(plan_for(scenario))
        faults = sum(stats.faults.values())
        moves = (f"{faults:,} of " if faults else "") + f"{stats.decisions:,} moves"
        if stats.start_failure:
            check._steps.append(CheckPart("starting", False, stats.start_failure, stats))
            return check
        check._steps.append(CheckPart(scenario.name, not faults, moves, stats))
        if stats.restarts_used:
            check._notes.append("The other checks were left out, as the bot timed out or died.")
            return check
    if not (is_built_in(entry) or is_remote(entry) or is_model(entry)):
        tell(len(scenarios), len(scenarios) + 1)
        check._steps.append(CheckPart("randomness", *check_randomness(plan_for(Scenario("")))))
        # A rival that always calls shows its cards, which leaves most to remember.
        rival = "call" if "call" in chosen.spec.bots else "random"
        check._steps.append(CheckPart("forgetting", *check_memory(plan_for(Scenario("", rival)))))
    return check


def _plan(
    entry: Entry, game: Game, hands: int, seed: int, limits: Mapping[str, Any], scenario: Scenario
) -> Plan:
    table_game, table = game_and_table_options(game, scenario.options)
    deals = None if scenario.whole_games else max(1, hands // table_game.seats)
    rival = Entry(scenario.rival, f"{entry.name}'s rival")
    settings = RunSettings(
        deals=deals,
        games=None if deals else 2,
        seed=seed,
        block=_BLOCK,
        isolate=True,
        restarts=0,
        clock=limits["clock"],
        sandbox=limits.get("sandbox", False),
    )
    caps = {name: limits.get(name) for name in ("memory", "time_bank")}
    return planning.plan_run("match", table_game, table, [entry, rival], settings, **caps)


def _play(plan: Plan) -> BotStats:
    """How the first entry behaved."""
    total = BotStats()
    with contextlib.closing(BlockRunner(plan)) as runner:
        for number in range(plan.blocks):
            total.add(runner.play(Block(number, (0, 1))).stats[0])
            if total.start_failure or total.restarts_used:
                break
    return total

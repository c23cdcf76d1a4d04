"""The bots that played a run, started again as the run started them."""

import contextlib
import dataclasses
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from cardhall.arena.execution.roster import Roster
from cardhall.arena.outcome import BotStats
from cardhall.arena.plan import Block, Plan
from cardhall.arena.planning import MAX_DEALS, plan_run
from cardhall.arena.settings import RunSettings
from cardhall.arena.storage.description import bot_difference, describe_bot
from cardhall.arena.storage.origin import origin_of
from cardhall.arena.storage.run_folder import read_stamped
from cardhall.bots.interface import Bot
from cardhall.bots.loading.entry import Entry
from cardhall.bots.sandbox.availability import require_confinable, require_sandbox
from cardhall.core.game import Game
from cardhall.records.log import LOG_NAME
from cardhall.support.errors import CardhallError, printable

_SECONDS_TO_ASK = 1e-4


class NoReplay(Exception):
    """Why the real bots cannot be asked. It names no path, as it may go into a shared page."""


class RealBots:
    """Only those that the user has just named, or entered in this run and has not changed since."""

    def __init__(self, log: str, game: Game, named: Mapping[str, Entry]) -> None:
        self.log, self._game = Path(log).absolute(), game
        if self.log.name != LOG_NAME or not self.log.with_name("run.json").is_file():
            raise NoReplay("these hands are not in a run's folder")
        here: dict[str, Any] = {"cwd": Path.cwd(), "bots": {}, "out of reach": []}
        self._origin: Mapping[str, Any] = origin_of(self.log.parent) or here
        if not Path(self._origin["cwd"]).is_dir():
            self._origin = here
        try:
            run = read_stamped(self.log.with_name("run.json"), "run")
            result = read_stamped(self.log.with_name("result.json"), "result")
            self.seconds = {bot["name"]: _pace(bot) for bot in result["bots"]}
            """What each bot took for a decision."""
            self.entries = {
                bot["name"]: named.get(bot["name"]) or self._entered(bot) for bot in run["bots"]
            }
            self._plan = self._plan_like(run)
        except (CardhallError, LookupError, TypeError, ValueError, ArithmeticError):
            raise NoReplay("the run has not ended, or its folder is damaged") from None
        self._roster, self._starts = Roster(self._plan, [math.inf]), itertools.count()

    def _entered(self, described: Mapping[str, Any]) -> Entry:
        name = str(described["name"])
        if name not in self._origin["bots"]:
            raise NoReplay(f"{printable(name)} is not at hand (name each such bot with --bot)")
        spec, folder = self._origin["bots"][name]
        with contextlib.suppress(CardhallError, OSError), contextlib.chdir(self._origin["cwd"]):
            entry = Entry(spec, name, folder=folder and Path(folder))
            if not bot_difference(described, describe_bot(entry, self._game)):
                return entry
        raise NoReplay(f"{printable(name)} has changed or moved since the run")

    def _plan_like(self, run: Mapping[str, Any]) -> Plan:
        """Only a process of its own can hold a bot to a clock."""
        entries, sandbox = list(self.entries.values()), bool(run.get("sandbox"))
        try:
            if sandbox:
                require_sandbox()
                for entry in entries:
                    require_confinable(entry)
        except CardhallError:
            raise NoReplay("the run's sandbox cannot be had here") from None
        isolate = bool(run["isolate"] or run["clock"])
        settings = RunSettings(
            deals=MAX_DEALS, block=1, seed=0, isolate=isolate, sandbox=sandbox, clock=run["clock"]
        )
        kind: Any = "match" if run["kind"] == "match" else "tournament"
        plan = plan_run(kind, self._game, {}, entries, settings, memory=run.get("memory"))
        hidden = (self.log.parent, *map(Path, self._origin["out of reach"]))
        return dataclasses.replace(plan, out_of_reach=hidden)

    @contextlib.contextmanager
    def started(self, names: Sequence[str]) -> Iterator[list[Bot]]:
        """A fresh bot for each name."""
        owners = [list(self.entries).index(name) for name in names]
        block, stats = Block(next(self._starts), tuple(owners)), {n: BotStats() for n in owners}
        with (
            contextlib.chdir(self._origin["cwd"]),
            self._roster.players(block, 0, owners, stats, self._plan.isolate) as players,
        ):
            for player in players:
                if player.bot is None:
                    raise NoReplay(f"{printable(player.name)} does not start")
            yield [player.bot for player in players]


def _pace(bot: Mapping[str, float]) -> float:
    """Its slowest decision is left out, as that may have compiled it."""
    thinking = float(bot["seconds"] - bot["slowest"]) / max(bot["decisions"] - 1, 1)
    return _SECONDS_TO_ASK + (thinking if thinking > 0 else 0.0)

"""The bots that play in a round: the entries' latest versions, and the house's."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardhall.arena import planning
from cardhall.arena.plan import Plan, is_built_in
from cardhall.arena.results.handouts import file_stem
from cardhall.arena.settings import RunSettings
from cardhall.arena.storage.description import describe
from cardhall.bots.lineup import distinct_names
from cardhall.bots.loading.dependencies import digests, files_of
from cardhall.bots.loading.entry import Entry
from cardhall.bots.spec import parse_spec
from cardhall.contest.folder import ContestFolder, Version, digest
from cardhall.contest.settings import ContestSettings
from cardhall.core.game import Game
from cardhall.support.errors import CardhallError, quoted


@dataclass(frozen=True)
class Competitor:
    id: str
    name: str
    code: str
    """A digest that changes when the bot does."""
    bot: Entry | str
    """Or why it cannot even be read."""
    version: Version | None = None
    """None for a bot of the house."""


def entrant(version: Version) -> Competitor:
    bot: Entry | str
    try:
        bot = version.bot()
    except CardhallError as error:
        bot = str(error)
    return Competitor(version.id, version.record.name, version.digest(), bot, version)


def anchored(text: str, folder: Path) -> str:
    """A spec whose file, if it names one, is found from this folder."""
    spec = parse_spec(text)
    file = {"file": spec.target, "built-in": spec.member}.get(spec.kind)
    label, _, _ = text.rpartition(spec.text)
    return label + spec.text.replace(file, str((folder / file).absolute()), 1) if file else text


def house_bots(settings: ContestSettings, game: Game, folder: Path) -> list[Competitor]:
    specs = [parse_spec(text) for text in settings.house]
    # A built-in's name is its whole spec, which may hold a path, and names are public.
    names = [spec.target if re.search(r"[/\\]", spec.name) else spec.name for spec in specs]
    ids, found = distinct_names([f"house.{file_stem(name)}" for name in names]), []
    for spec, name, own_id in zip(specs, names, ids, strict=True):
        if spec.kind not in ("built-in", "file"):
            raise CardhallError(f"a house bot is built in or a .py file, not {quoted(spec.text)}")
        bot = Entry(anchored(spec.text, folder), own_id)
        resolved = bot.resolved(game) if is_built_in(bot) else ""
        files = [*digests(files_of(bot), folder.absolute()).values()]
        code = digest([spec.text, files or resolved])
        found.append(Competitor(own_id, f"{name} (house)", code, bot))
    return found


def plan_for(
    contest: ContestFolder, field: Sequence[Competitor], deals: int, seed: int | None, sandbox: bool
) -> Plan:
    """A bot that cannot be read keeps its place in the plan with a stand-in, which never plays."""
    settings = contest.settings
    entries = [Entry("random", c.id) if isinstance(c.bot, str) else c.bot for c in field]
    asked = RunSettings(
        deals=deals,
        seed=seed,
        duplicate=True,
        block=settings.block_size,
        isolate=True,
        clock=settings.clock,
        restarts=settings.restarts,
        sandbox=sandbox,
    )
    limits: dict[str, Any] = {"memory": settings.memory, "time_bank": settings.time_bank}
    plan = planning.plan_run("tournament", contest.game, {}, entries, asked, **limits)
    return dataclasses.replace(
        plan, log=True, own_deals=True, out_of_reach=(contest.path,), unclear_names={}
    )


def rules_of(plan: Plan) -> Mapping[str, object]:
    """All that a meeting's result depends on, besides its bots and its cards."""
    described = describe(dataclasses.replace(plan, entries=()))
    game = ("game", "rules", "options", "game source")
    limits = ("deals", "block", "clock", "time bank", "memory", "restarts")
    return {key: described.get(key) for key in (*game, *limits)}

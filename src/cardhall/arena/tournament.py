"""Ranking many bots: every pair meets on the same deals."""

import dataclasses
import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardhall.arena import planning, sweeps
from cardhall.arena.execution.running import run
from cardhall.arena.results.standings import TournamentResult
from cardhall.arena.results.tournament_accumulator import TournamentAccumulator
from cardhall.arena.seating import sides_for
from cardhall.arena.settings import TournamentSettings, as_keywords
from cardhall.bots.catalog import built_in_bots
from cardhall.bots.interface import BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.core.catalog import game_and_table_options
from cardhall.core.game import Game
from cardhall.support.errors import CardhallError, printable
from cardhall.support.files import explaining

MAX_ENTRIES = 200


@as_keywords(TournamentSettings)
def tournament(
    game: str | Game, bots: Sequence[BotLike | Path], settings: TournamentSettings
) -> TournamentResult:
    """Rank bots by their mean result against the others. A folder stands for the bots in it.

    With `against`, the bots meet those opponents instead of each other, and the result has their
    paired `differences`. With `field` too, each sits alone among all the opponents at once. Each
    keyword is the flag of the same name of `cardhall tournament`.

    >>> result = tournament("holdem", ["fold", "raise", "tight"], deals=200, seed=1)
    >>> result.pairings["raise", "fold"].mean
    75.0
    """
    skipped: dict[str, str] = {}
    against = settings.against
    entries = _entries(bots, skipped, by_arguments=against is not None)
    opponents = [] if against is None else _entries(against, skipped, by_arguments=True)
    if against is not None and not (entries and opponents):
        raise CardhallError("a gauntlet needs a bot to try, and an opponent to try it against")
    if settings.field and not opponents:
        raise CardhallError("a field is made of a gauntlet's opponents; add --against BOT...")
    if not 2 <= (count := len(entries) + len(opponents)) <= MAX_ENTRIES:
        raise CardhallError(f"a tournament needs 2 to {MAX_ENTRIES} bots, not {count}")
    at_a_table = 1 + len(opponents) if settings.field else 2
    seats = at_a_table if settings.field else None
    chosen, table = game_and_table_options(game, settings.options or {}, seats)
    if at_a_table > chosen.seats:
        raise CardhallError(
            f"this {chosen.name} table has {chosen.seats} seats, "
            f"too few for a bot and a field of {len(opponents)}"
        )
    plan = dataclasses.replace(
        planning.plan_run("tournament", chosen, table, entries + opponents, settings),
        sides=sides_for(chosen, at_a_table),
        opponents=len(opponents),
        field=settings.field,
        confirm=settings.confirm and bool(opponents) and len(entries) > 1,
    )
    return run(plan, functools.partial(TournamentAccumulator, skipped=skipped), settings)


def _entries(bots: Any, skipped: dict[str, str], *, by_arguments: bool) -> list[Entry]:
    entries: list[Entry] = []
    for given in planning.listed(bots):
        if _is_folder(given):
            entries += _folder_entries(Path(given), skipped)
        else:
            specs = sweeps.expand(given, MAX_ENTRIES) if isinstance(given, str) else [given]
            entries += map(Entry, specs)
            by_arguments |= len(specs) > 1
    if by_arguments:
        sweeps.name_by_arguments(entries)
    return entries


def _folder_entries(folder: Path, skipped: dict[str, str]) -> list[Entry]:
    files, folders = [], []
    with explaining("read", folder):
        for path in sorted(folder.iterdir()):
            if path.name == "__pycache__":
                continue
            if why := _why_not(path):
                skipped[printable(str(path))] = why
            elif path.is_dir():
                folders.append(Entry(path / "bot.py", path.name))
            else:
                files.append(Entry(path, path.stem))
    if not files + folders:
        raise CardhallError(f"{printable(str(folder))} holds no NAME.py, and no NAME/bot.py")
    return files + folders


def _why_not(path: Path) -> str | None:
    if path.name[0] in "._":
        return f"its name starts with {path.name[0]}"
    if path.is_dir():
        return None if (path / "bot.py").is_file() else "the folder has no bot.py"
    if path.suffix.lower() == ".zip":
        return "it is a zip; unpack it, or use `cardhall contest`"
    return None if path.suffix.lower() == ".py" and path.is_file() else "it is not a .py file"


def _is_folder(given: Any) -> bool:
    if not isinstance(given, str | Path) or given in built_in_bots() or given == "":
        return False
    try:
        return Path(given).is_dir()
    except (OSError, ValueError):
        return False

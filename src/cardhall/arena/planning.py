"""From a caller's arguments to a checked plan."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from cardhall.arena.execution.compiled_loop import is_compiled
from cardhall.arena.plan import MAX_BLOCK, Plan, is_built_in, is_model, is_python, is_remote
from cardhall.arena.seating import sides_for
from cardhall.arena.settings import RunSettings
from cardhall.arena.stats.sequential import SequentialTest
from cardhall.bots.lineup import distinct_names
from cardhall.bots.loading.entry import Entry
from cardhall.bots.process.process_bot import CLOCK_SECONDS
from cardhall.core.catalog import adapted_to_bridges
from cardhall.core.game import Game
from cardhall.core.table import Table
from cardhall.support.errors import CardhallError, checked_number, printable, quoted, whole_number
from cardhall.support.seeds import checked_seed, fresh_seed

DEALS = 1000
MAX_DEALS = 10**12
USUAL_BLOCK = 100
_STARTS = 25
_DEALS_UNTIL_DECIDED = 1_000_000
_MAX_MEGABYTES = 10**7
_VAGUE_NAMES = {"act", "agent", "bot", "lambda", "main", "player"}


def listed(bots: Any) -> list[Any]:
    if isinstance(bots, str) or not hasattr(bots, "__iter__"):
        raise CardhallError(f"bots is a list, such as ['mybot.py', 'random'], not {quoted(bots)}")
    return list(bots)


def plan_run(
    kind: Literal["match", "tournament"],
    game: Game,
    table: Mapping[str, Any],
    entries: Sequence[Entry],
    settings: RunSettings,
    *,
    test: SequentialTest | None = None,
    memory: int | None = None,
    time_bank: float | None = None,
) -> Plan:
    game = adapted_to_bridges(game, [entry.spec.kind for entry in entries if entry.spec])
    isolate = settings.isolate or settings.sandbox or time_bank is not None
    unclear_names = _name_apart(entries, game)
    deals = _deals(settings, table, _DEALS_UNTIL_DECIDED if test else DEALS)
    # Making the built-in bots here also refuses a wrong name or argument before any work starts.
    bots = [each.make(game, 0) if is_built_in(each) or is_model(each) else None for each in entries]
    may_remember = frozenset(n for n, bot in enumerate(bots) if not _keeps_nothing(bot))
    if settings.block is not None:
        block_size = whole_number("block", settings.block, 1, MAX_BLOCK)
    elif any(map(is_model, entries)) and not may_remember:
        block_size = 1  # so that any number of hands can be in play
    else:
        block_size = _longest_block(bots, settings)
        if may_remember:
            # A sequential test should be able to stop about as soon as a usual match ends.
            block_size = shortened(block_size, min(deals, DEALS) if test else deals, _STARTS)
    duplicate = settings.duplicate
    return Plan(
        kind=kind,
        game=game,
        entries=tuple(entries),
        sides=sides_for(game, len(entries) if kind == "match" else 2),
        seed=fresh_seed() if settings.seed is None else checked_seed(settings.seed),
        seed_is_given=settings.seed is not None,
        deals=deals,
        table=None if settings.games is None else _whole_game_options(game, table),
        duplicate=not any(map(is_remote, entries)) if duplicate is None else duplicate,
        block_size=block_size,
        block_is_given=settings.block is not None,
        may_remember=may_remember,
        adjust=settings.adjust,
        test=test,
        isolate=isolate,
        clock=_clock(settings.clock, entries, isolate),
        restarts=whole_number("restarts", settings.restarts, 0, 10**9),
        # A confined bot has no service, and could only stall the run.
        patience=0 if settings.sandbox else checked_number("patience", settings.patience, 0, 1e6),
        log=settings.log and settings.out is not None,
        sandbox=settings.sandbox,
        memory=None if memory is None else whole_number("memory", memory, 1, _MAX_MEGABYTES),
        time_bank=None if time_bank is None else positive("time_bank", time_bank),
        unclear_names=unclear_names,
    )


def _deals(settings: RunSettings, table: Mapping[str, Any], usual: int) -> int:
    """How many deals, or whole games."""
    if settings.games is None:
        if table:
            raise CardhallError(f"{min(table)} is an option for whole games; add --games N")
        deals = usual if settings.deals is None else settings.deals
        return whole_number("deals", deals, 1, MAX_DEALS)
    if settings.deals is not None:
        raise CardhallError("give a number of deals or a number of whole games, not both")
    if settings.adjust:
        raise CardhallError("luck can be taken out of deals, but not out of whole games")
    return whole_number("games", settings.games, 1, MAX_DEALS)


def _name_apart(entries: Sequence[Entry], game: Game) -> dict[str, str]:
    """Give namesakes a suffix. Returns the spec behind each name that does not tell it."""
    unclear = {}
    for entry, name in zip(entries, distinct_names([e.name for e in entries]), strict=True):
        spec = printable(entry.spec.text if entry.spec else entry.resolved(game))
        if spec != entry.name and (name != entry.name or name.lower() in _VAGUE_NAMES):
            unclear[name] = spec
        entry.name = name
    return unclear


def positive(name: str, value: Any, below: float = sys.float_info.max) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < below:
        bounds = "above 0" if below == sys.float_info.max else f"between 0 and {below:g}"
        raise CardhallError(f"{name} must be a number {bounds}, not {quoted(value)}")
    return float(value)


def _clock(given: float | None, entries: Sequence[Entry], isolate: bool) -> float | None:
    if given is not None:
        return positive("clock", given) if given else None
    # Keeping time for a bot in this process would take it out of a debugger's reach.
    return None if any(map(is_python, entries)) and not isolate else CLOCK_SECONDS


def _keeps_nothing(built_in: object | None) -> bool:
    """Of a user's code nothing is known, be it a bot that comes with the user's game."""
    is_ours = type(built_in).__module__.startswith("cardhall.")
    return is_compiled(built_in) or (is_ours and not hasattr(built_in, "observe"))


def _longest_block(built_in: Sequence[object | None], settings: RunSettings) -> int:
    """Long enough to be worth making fresh bots for, short enough to share among workers."""
    if settings.games is not None:
        return 5
    if settings.adjust or not all(map(_keeps_nothing, built_in)):
        return USUAL_BLOCK
    return 5000 if all(map(is_compiled, built_in)) else 20


def shortened(block_size: int, deals: int, starts: int) -> int:
    """The longest block, up to that size, that gives so many starts."""
    return max(1, min(block_size, deals // starts))


def _whole_game_options(game: Game, given: Mapping[str, Any]) -> dict[str, Any]:
    if game.table_type.winners is Table.winners:
        raise CardhallError(f"each deal of {game.name} is a whole game already; use --deals")
    return game.table_type.whole_game_options(game, given)

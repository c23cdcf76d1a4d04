"""The bot `policy:FILE`, and `best` for the games that are small enough to solve on the spot."""

import functools
from collections.abc import Callable
from pathlib import Path

from cardhall.bots.generic.mixed import MixedBot
from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.core.view import View
from cardhall.search.cfr import exact, sampled
from cardhall.search.cfr.information import PolicyTable, trained_game
from cardhall.support.archive import Archive, read_archive
from cardhall.support.errors import quoted
from cardhall.support.files import explaining

_SOLVED_ITERATIONS = 10_000


class TableBot(MixedBot):
    def __init__(self, table: PolicyTable, resolved: str, seed: int | None) -> None:
        super().__init__(resolved, seed)
        self._table = table

    def probabilities(self, view: View) -> dict[str, float]:
        return self._table.probabilities(view)


def make_policy(*, file: str, game: Game, seed: int | None = None) -> MixedBot:
    path = Path(file).expanduser()
    with explaining("read", path):
        status = path.stat()
    # A match makes fresh bots for every block, so a file is read again only once it has changed.
    stamp = (path.absolute(), status.st_ino, status.st_mtime_ns, status.st_size)
    return _maker(path, game, stamp)(seed)


@functools.lru_cache(16)
def _maker(path: Path, game: Game, stamp: object) -> Callable[[int | None], MixedBot]:
    archive = read_archive(path, "policy")
    make = resolve(game.spec.policy_reader)(archive, game)
    return functools.partial(make, f"policy:{path} {archive.digest()}")


def read_table(archive: Archive, game: Game) -> Callable[[str, int | None], MixedBot]:
    """A policy that lists its information sets, as generic CFR trains one."""
    trained_game(archive, game)
    method = archive.header["method"]
    if method not in (exact.METHOD, sampled.METHOD):
        raise archive.refusal(f"this Cardhall does not know the method {quoted(method)}")
    table = PolicyTable.read(archive, game, complete=method == exact.METHOD)
    return functools.partial(TableBot, table)


def make_solved(*, game: Game, seed: int | None = None) -> MixedBot:
    return TableBot(_solve(game), f"{exact.METHOD}, {_SOLVED_ITERATIONS} iterations", seed)


@functools.cache
def _solve(game: Game) -> PolicyTable:
    trainer = exact.ExactTrainer(game)
    trainer.advance(0, _SOLVED_ITERATIONS)
    return PolicyTable(trainer.policy(), complete=True)

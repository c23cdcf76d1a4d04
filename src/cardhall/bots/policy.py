"""The bot `policy:FILE`, and `best` for the games that are small enough to solve on the spot."""

import functools
from collections.abc import Callable
from pathlib import Path

from cardhall.bots.mixed import MixedBot
from cardhall.bots.training import is_holdem
from cardhall.core.errors import quoted
from cardhall.core.files import explaining
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.search import cfr, sampled_cfr
from cardhall.search.archive import read_archive
from cardhall.search.information import PolicyTable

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
    archive.trained_game(game, same_options=not is_holdem(game))
    method, resolved = archive.header["method"], f"policy:{path} {archive.digest()}"
    if is_holdem(game):
        from cardhall.bots.holdem.blueprint.strategy import Strategy, StrategyBot

        strategy = Strategy(archive, game)
        strategy.check(game)
        return functools.partial(StrategyBot, strategy, resolved)
    if method not in (cfr.METHOD, sampled_cfr.METHOD):
        raise archive.refusal(f"this Cardhall does not know the method {quoted(method)}")
    table = PolicyTable.read(archive, game, complete=method == cfr.METHOD)
    return functools.partial(TableBot, table, resolved)


def make_solved(*, game: Game, seed: int | None = None) -> MixedBot:
    return TableBot(_solve(game), f"{cfr.METHOD}, {_SOLVED_ITERATIONS} iterations", seed)


@functools.cache
def _solve(game: Game) -> PolicyTable:
    trainer = cfr.ExactTrainer(game)
    trainer.advance(0, _SOLVED_ITERATIONS)
    return PolicyTable(trainer.policy(), complete=True)

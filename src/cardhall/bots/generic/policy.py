"""The bot `policy:FILE`, and `best` for the games that are small enough to solve on the spot."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardhall.bots.generic.mixed import MixedBot
from cardhall.bots.generic.network import NetworkBot, SearchingBot
from cardhall.bots.interface import Bot
from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.core.view import View
from cardhall.search.cfr import exact, sampled
from cardhall.search.cfr.information import PolicyTable, trained_game
from cardhall.search.learning.guided import GuidedSearch
from cardhall.search.learning.trained import SELF_PLAY, Network
from cardhall.support.archive import Archive, read_archive
from cardhall.support.errors import CardhallError, quoted
from cardhall.support.files import explaining

_SOLVED_ITERATIONS = 10_000
_WORLDS = 400


class TableBot(MixedBot):
    def __init__(self, table: PolicyTable, resolved: str, seed: int | None) -> None:
        super().__init__(resolved, seed)
        self._table = table

    def probabilities(self, view: View) -> dict[str, float]:
        return self._table.probabilities(view)


def make_policy(
    *,
    file: str,
    game: Game,
    seed: int | None = None,
    search: bool = False,
    worlds: int | None = None,
) -> Bot:
    path = Path(file).expanduser()
    with explaining("read", path):
        status = path.stat()
    # A match makes fresh bots for every block, so a file is read again only once it has changed.
    stamp = (path.absolute(), status.st_ino, status.st_mtime_ns, status.st_size)
    policy, name = _read(path, game, stamp)
    if not isinstance(search, bool):
        raise CardhallError(f"search must be true or false, not {quoted(search)}")
    if worlds is not None and not search:
        raise CardhallError("worlds is for a search; add search=true")
    if not isinstance(policy, Network):
        if search:
            raise CardhallError("search=true needs a network, as `cardhall train --minutes` makes")
        made: Bot = policy(name, seed)
        return made
    if not search:
        return NetworkBot(policy, name, seed)
    guided, worlds = functools.partial(GuidedSearch, policy), _WORLDS if worlds is None else worlds
    return SearchingBot(guided, f"{name}, search=true", seed, worlds)


@functools.lru_cache(16)
def _read(path: Path, game: Game, stamp: object) -> tuple[Any, str]:
    archive = read_archive(path, "policy")
    reader = Network.read if archive.header["method"] == SELF_PLAY else game.spec.policy_reader
    return resolve(reader)(archive, game), f"policy:{path} {archive.digest()}"


@dataclass(frozen=True)
class TrainedBest:
    """For `GameSpec(best=...)`: the network in a policy file, guiding a search."""

    file: str | Path

    def __call__(self, *, game: Game, seed: int | None = None, worlds: int | None = None) -> Any:
        return make_policy(file=str(self.file), game=game, seed=seed, search=True, worlds=worlds)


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

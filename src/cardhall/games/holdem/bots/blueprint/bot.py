"""The heads-up policy that ships with Cardhall."""

import functools
from pathlib import Path

from cardhall.core.game import Game
from cardhall.games.holdem.bots.blueprint.strategy import Strategy, StrategyBot
from cardhall.games.holdem.game import Holdem
from cardhall.support.archive import file_digest, read_archive

SHIPPED = Path(__file__).with_name("blueprint.policy")


@functools.cache
def shipped_blueprint() -> Strategy:
    return Strategy(read_archive(SHIPPED, "policy"), Holdem())


class BlueprintBot(StrategyBot):
    def __init__(self, *, game: Game, seed: int | None = None) -> None:
        shipped_blueprint().check(game)
        super().__init__(shipped_blueprint(), f"blueprint {file_digest(SHIPPED)}", seed)

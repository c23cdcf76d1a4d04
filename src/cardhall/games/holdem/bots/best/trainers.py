"""Training `best`'s own policies: by self-play, but against threshold players in some hands."""

from collections.abc import Callable

from cardhall.core.game import Game
from cardhall.games.holdem.bots import threshold_players as tp
from cardhall.games.holdem.bots.blueprint.bot import SHIPPED
from cardhall.games.holdem.bots.blueprint.matchups import starting_strengths
from cardhall.games.holdem.bots.blueprint.model import Model
from cardhall.games.holdem.bots.blueprint.trainer import DESIGN, HoldemTrainer
from cardhall.games.holdem.bots.blueprint.tree import build_tree
from cardhall.games.holdem.bots.preflop.trainer import PreflopTrainer
from cardhall.poker_table.record import FLOP, RIVER
from cardhall.support.archive import Archive, read_archive

_PLAYERS = 1000


class BestPreflopTrainer(PreflopTrainer):
    threshold_share = tp.SHARE_AT_LARGER_TABLES
    tremble_if_cheap = 0.003  # the threshold players already limp and call loosely


class BestShortTrainer(HoldemTrainer):
    """It has the blueprint's tree and buckets, so that its rows can replace the blueprint's."""

    usual_iterations = 600_000
    depths: tuple[int, ...] = (10, 14, 20, 32, 50)
    threshold_share = tp.SHARE_SHORT

    def __init__(
        self, game: Game, seed: int, saved: Archive | None, report: Callable[[float, float], None]
    ) -> None:
        super().__init__(game, seed, saved, report)
        self._players = tp.players(_PLAYERS)[:, [tp.HEADS_UP, *[tp.AFTER_THE_FLOP] * 3]]
        later = map(self.model.cards.equities, range(FLOP, RIVER + 1))
        self._equities = [starting_strengths()[None], *later]

    def _new_model(self, game: Game, seed: int, report: Callable[[float, float], None]) -> Model:
        cards = Model.read(read_archive(SHIPPED, "policy")).cards
        return Model(build_tree(game, DESIGN.sizes, self.depths), cards)

    def _seat_opponent(self, number: int, textures: tuple[int, ...]) -> None:
        work, seated = self._work, int(number * self.threshold_share)
        work["self_play"] = seated == int((number - 1) * self.threshold_share)
        if not work["self_play"]:
            work["habits"] = self._players[seated % _PLAYERS]
            for street, texture in enumerate(textures):
                equities = self._equities[street][texture]
                work["equities"][street, : len(equities)] = equities


class BestDeepTrainer(BestShortTrainer):
    usual_iterations = 1_200_000
    depths = (100,)
    threshold_share = tp.SHARE_DEEP

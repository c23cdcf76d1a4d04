"""A trained hold'em policy, and the bot that plays it."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.bots.generic.mixed import MixedBot
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.games.holdem.bots.blueprint.buckets import Bucketed
from cardhall.games.holdem.bots.blueprint.hand_features import BLOCKED
from cardhall.games.holdem.bots.blueprint.model import VALUE_STEPS, Model
from cardhall.games.holdem.bots.blueprint.tables import BlueprintTables
from cardhall.games.holdem.bots.blueprint.translation import Translation, Translator
from cardhall.games.holdem.bots.blueprint.tree import BIG_BLIND, BUTTON
from cardhall.games.holdem.bots.spots import BettingSpot, Mix, board_of, spot_of
from cardhall.poker.ranges.combos import COMBO_INDEX, COMBOS
from cardhall.poker.vectors import Vector
from cardhall.search.cfr.information import trained_game
from cardhall.support.archive import Archive
from cardhall.support.errors import CardhallError

_ALL_HANDS = np.arange(COMBOS)
_UNLIKELY = 1e-6  # keeps a reading alive for a hand that the policy would never have played so


class Strategy:
    def __init__(self, archive: Archive, game: Game) -> None:
        self._options = trained_game(archive, game, same_options=False).options
        model = Model.read(archive)
        self._tables = BlueprintTables(archive, model)
        self._translator = Translator(model.tree)
        self._streets = functools.lru_cache(1024)(model.cards.streets)

    def check(self, game: Game) -> None:
        """Other stacks and blinds will do: bets are read and made as shares of the pot."""
        betting = self._options["betting"]
        if game.seats != 2 or game.options["betting"] != betting:
            raise CardhallError(f"this policy plays heads-up {betting} hold'em, not {game!r}")

    def start_values(self, spot: BettingSpot, board: tuple[int, ...], seat: int) -> Vector | None:
        """As the flop or the turn starts: the chips that each hand collects against `seat`."""
        readings = self._translator.readings_at(spot, seat)
        stored = [(self._tables.values(each.node), each.odds) for each, _ in readings]
        known = [(values, odds) for values, odds in stored if values is not None]
        if not known:
            return None
        texture, buckets = self._streets(board)[-1]
        rival = BUTTON if spot.seat == seat else BIG_BLIND
        rows = [values[texture, rival] for values, _ in known]
        steps = np.average(rows, axis=0, weights=[odds for _, odds in known])
        values: Vector = steps.take(buckets, mode="clip") * (spot.pot / 2 / VALUE_STEPS)
        return values

    def mix(
        self, spot: BettingSpot, board: tuple[int, ...], hands: NDArray[Any] = _ALL_HANDS
    ) -> Mix:
        """Each action's probability for each of these hands in the seat to act."""
        streets, readings = self._streets(board), self._translator.readings_at(spot, spot.seat)
        at = functools.cache(lambda index: self._tables.chances(index, streets, hands))
        mixed: dict[str, Any] = {}
        for reading, menu in readings:
            odds: Any = reading.odds
            # Our own earlier actions say which reading this hand was following.
            for node, action in reading.choices if len(readings) > 1 else ():
                odds = odds * (at(node)[action] + _UNLIKELY)
            for real, chances in zip(menu, at(reading.node), strict=True):
                mixed[real] = mixed.get(real, 0) + odds * chances
        cheap = next((reading for reading, _ in readings if reading.spared), None)
        if cheap is None or "fold" not in mixed:
            return _scaled(mixed, 1.0)
        folds = self._folds_at_a_discount(cheap, streets)[hands]
        del mixed["fold"]
        mixed["call"] = mixed.get("call", 0) + _UNLIKELY * (sum(mixed.values()) == 0)
        return {"fold": folds, **_scaled(mixed, 1 - folds)}

    def _folds_at_a_discount(self, reading: Translation, streets: list[Bucketed]) -> NDArray[Any]:
        """Each hand's chance of folding, once the strongest of those that would are spared."""
        buckets = streets[-1].buckets
        folds = self._tables.chances(reading.node, streets, _ALL_HANDS)[0]
        folding = folds * (buckets != BLOCKED)
        for node, action in reading.choices:
            folding *= self._tables.chances(node, streets, _ALL_HANDS)[action] + _UNLIKELY
        by_bucket = np.bincount(buckets, folding)
        beyond = by_bucket.cumsum() - reading.spared * by_bucket.sum()
        still_folding = np.divide(beyond, by_bucket, out=np.sign(beyond), where=by_bucket > 0)
        result: NDArray[Any] = folds * still_folding.clip(0, 1)[buckets]
        return result


def _scaled(weights: dict[str, Any], total: Any) -> dict[str, Any]:
    scale = total / sum(weights.values())
    return {action: np.minimum(weight * scale, 1.0) for action, weight in weights.items()}


class StrategyBot(MixedBot):
    def __init__(self, strategy: Strategy, resolved: str, seed: int | None) -> None:
        super().__init__(resolved, seed)
        self._strategy = strategy

    def probabilities(self, view: View) -> dict[str, float]:
        hand = COMBO_INDEX[view.read("hole")[view.seat or 0]]
        chances = self._strategy.mix(spot_of(view), board_of(view), np.array([hand]))
        return {action: float(chance[0]) for action, chance in chances.items() if chance[0]}

    def range_probabilities(self, view: View) -> Mix:
        """The same for every combination at once, which local best response asks for."""
        return self._strategy.mix(spot_of(view), board_of(view))


def read_strategy(archive: Archive, game: Game) -> Callable[[str, int | None], StrategyBot]:
    strategy = Strategy(archive, game)
    strategy.check(game)
    return functools.partial(StrategyBot, strategy)

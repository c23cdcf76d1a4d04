"""`best`, reviews and the cost of leaks in Omaha and short deck, all from one trained network.

The network is a modest player. So a move is a mistake only if it loses however the others are read.
"""

from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np

from cardhall.analysis.leaks.profile import Ints, Valuer
from cardhall.analysis.review.comparison import Line, Sampler
from cardhall.analysis.review.sampling import SamplingReviewer
from cardhall.bots.generic.network import NetworkBot
from cardhall.core.compiled import engine
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.jit.bits import has_bit
from cardhall.jit.compiler import Record, compiled
from cardhall.poker_parts.leaks.profile import PokerLeaks
from cardhall.poker_parts.leaks.sorting import sorter
from cardhall.poker_parts.variants.bots import holding
from cardhall.poker_parts.variants.outlook import present_strength
from cardhall.poker_table import hands
from cardhall.records.hand import RecordedHand
from cardhall.search.learning.guided import GuidedSearch
from cardhall.search.learning.trained import Network, shipped_network
from cardhall.tricks.race import Floats

_AS_THE_NETWORK, _ANY_CARDS, _STRONG_CARDS = 0, 1, 16  # the deals of which the strongest is kept
_DOUBT = 0.1  # of the pot
_VALUED_WORLDS = 200


def _network(game: Game) -> Network:
    """A game's folder holds its policy, and may hold another for two seats."""
    folder = Path(str(resources.files(f"cardhall.games.{game.name.replace('-', '_')}")))
    heads_up = folder / "heads-up.policy"
    has_own = game.seats == 2 and heads_up.exists()
    return shipped_network(heads_up if has_own else folder / "best.policy", type(game))


def make_best(*, game: Game, seed: int | None = None) -> NetworkBot:
    return NetworkBot(_network(game), "best", seed)


@compiled
def _strongest_worlds(seen: Record, deals: int, worlds: Any, rng: Record) -> None:
    drawn, ranking, board = engine.blank_like(seen), hands.ranking_of(seen), hands.board_mask(seen)
    rivals = seen.in_hand & ~(1 << seen.turn)
    rivals = rivals & seen.raised if rivals & seen.raised else rivals
    for row in range(len(worlds)):
        best = -1
        for _ in range(deals):
            engine.copy_position(seen, drawn)
            engine.resample(drawn, seen.turn, rng)
            strength = 0
            for seat in range(seen.seats):
                if has_bit(rivals, seat):
                    own = present_strength(ranking, hands.hole_mask(drawn, seat), board)
                    strength = max(strength, own)
            if strength > best:
                best = strength
                engine.copy_position(drawn, worlds[row])


def _sampler(view: View, deals: int) -> Sampler:
    """In big blinds."""
    search = GuidedSearch(_network(view.game), view, 0)

    def sample(size: int, lines: Sequence[Line]) -> tuple[Floats, Floats]:
        if deals == _AS_THE_NETWORK:
            worlds, weights = search.worlds(size)
        else:
            worlds, weights = np.empty(size, view.game.layout.dtype), np.ones(size)
            _strongest_worlds(search.position, deals, worlds, search.rng)
        moves = np.array([view.game.read_action(action) for (action,) in lines])
        return weights, search.worth_in(worlds, moves) / view.big_blind

    return sample


class VariantReviewer(SamplingReviewer):
    about = (
        "Every move is played out by the game's best, in the same deals of the unseen cards. A "
        "mistake loses whether the others hold what best reads them for, any cards or strong ones."
    )

    def samplers(self, view: View, worlds: int) -> list[Sampler]:
        self.doubt = _DOUBT * view.pot / view.big_blind
        return [_sampler(view, deals) for deals in (_AS_THE_NETWORK, _ANY_CARDS, _STRONG_CARDS)]

    def shown(self, value: float) -> float:
        return value

    def caveat(self, hand: RecordedHand) -> str | None:
        return (
            f"In {hand.game.name}, best is a small network, far weaker than a good player. Trust "
            "only the mistakes: good means that it found nothing. Chips count, without rake."
        )


@compiled
def _no_model(state: Record, action: int, memo: Any) -> int:
    return 0


class VariantLeaks(PokerLeaks):
    spot_number, sort_hands = sorter(holding, _no_model)
    cost_method = (
        "Costs come from play-outs by best, which in this game is a small network, far weaker than "
        "a good player. A finding says where the two differ, and not that best is right."
    )

    def valuer(self, own: Ints, others: Ints | None) -> Valuer:
        def values(state: State, actions: Sequence[str]) -> list[float]:
            sample = _sampler(state.view(state.turn), _AS_THE_NETWORK)
            weights, worth = sample(_VALUED_WORLDS, [(action,) for action in actions])
            return list(100 * np.average(worth, axis=0, weights=weights))

        return values

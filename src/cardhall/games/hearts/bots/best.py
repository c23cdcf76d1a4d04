"""Hearts' `best`: it looks ahead in worlds that explain the cards that the others have played."""

from pathlib import Path

from cardhall.core.view import View
from cardhall.games.hearts import record as r
from cardhall.games.hearts.bots.features import describe
from cardhall.games.hearts.turns import start_play
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.support.errors import whole_number
from cardhall.support.seeds import checked_seed
from cardhall.tricks.lookahead import Lookahead, Player
from cardhall.tricks.race import MoveValue

WORLDS = 1536
_OPEN_TRICKS = 3  # the solver joins in for so many last tricks


@compiled
def _rewind(state: Record, scratch: Record) -> int:
    """Back to the first lead."""
    for seat in range(r.SEATS):
        state.hand[seat] |= state.played[seat]
        state.hand_sizes[seat] = r.HAND_SIZE
        state.played[seat] = state.taken[seat] = state.voids[seat] = 0
        state.tricks[seat] = state.points[seat] = 0
    state.led = state.trick = state.play_count = state.broken = 0
    start_play(state)
    return widen(scratch.action_count)


PLAYER = Player(
    network=Path(__file__).with_name("network.npz"),
    describe=describe,
    rewind=_rewind,
    score_worth=0.15,
    sharpness=0.5,
    random_share=0.1,
)


def lookahead(view: View, seed: int | None) -> Lookahead:
    plays = view.read("plays")[: view.read("play_count")]
    near_end = len(view.hand) <= _OPEN_TRICKS
    return Lookahead(PLAYER, view, plays, seed=seed, open_cards=near_end)


def move_values(view: View, worlds: int, seed: int | None) -> list[MoveValue]:
    """Each legal move with the payoff that it is expected to bring, the best first."""
    return lookahead(view, seed).values(worlds)


class BestBot:
    """It keeps nothing between moves. With a seed, equal views give equal actions."""

    def __init__(self, worlds: int, seed: int | None) -> None:
        self._worlds = whole_number("worlds", worlds, 1, 1_000_000)
        self._seed = None if seed is None else checked_seed(seed)
        self.resolved = f"best:worlds={self._worlds}"

    def act(self, view: View) -> str:
        if len(view.legal) == 1:
            return view.legal[0]
        return move_values(view, self._worlds, self._seed)[0].action


def make_best(*, worlds: int = WORLDS, seed: int | None = None) -> BestBot:
    return BestBot(worlds, seed)

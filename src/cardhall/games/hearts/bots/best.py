"""Hearts' `best`: it looks ahead in worlds that explain the cards that the others have played."""

from pathlib import Path

from cardhall.bots.generic.network import SearchingBot
from cardhall.core.view import View
from cardhall.games.hearts import record as r
from cardhall.games.hearts.turns import start_play
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.search.learning.lookahead import Lookahead, LookaheadParts

WORLDS = 1536
_OPEN_TRICKS = 3  # the solver joins in for so many last tricks


@compiled
def _rewind(state: Record, past: Record) -> int:
    """Back to the first lead."""
    for seat in range(r.SEATS):
        state.hand[seat] |= state.played[seat]
        state.hand_sizes[seat] = r.HAND_SIZE
        state.played[seat] = state.taken[seat] = state.voids[seat] = 0
        state.tricks[seat] = state.points[seat] = 0
    state.led = state.trick = state.play_count = state.broken = 0
    start_play(state)
    return widen(past.action_count)


PLAYER = LookaheadParts(
    policy=Path(__file__).with_name("best.policy"),
    rewind=_rewind,
    sharpness=0.5,
    random_share=0.1,
)


def lookahead(view: View, seed: int | None) -> Lookahead:
    plays = view.read("plays")[: view.read("play_count")]
    near_end = len(view.hand) <= _OPEN_TRICKS
    return Lookahead(PLAYER, view, plays, seed=seed, open_cards=near_end)


def make_best(*, worlds: int = WORLDS, seed: int | None = None) -> SearchingBot:
    return SearchingBot(lookahead, "best, revision 2", seed, worlds)

"""Euchre's `best`: it looks ahead in worlds that explain the others' bids and cards."""

from pathlib import Path

from cardhall.bots.generic.network import SearchingBot
from cardhall.core.cards import Card
from cardhall.core.view import View
from cardhall.games.euchre import record as r
from cardhall.games.euchre.bidding import start_bidding
from cardhall.games.euchre.bots.score_values import MOST_POINTS, worth_of_points
from cardhall.games.euchre.deck import BEATERS, DECK, POWER, number_of, set_of
from cardhall.games.euchre.words import ACTIONS, action_of
from cardhall.jit.bits import lowest_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.search.learning.lookahead import Lookahead, LookaheadParts
from cardhall.tricks.race import MoveValue

WORLDS = 1536
_OPEN_TRICKS = 3  # the solver joins in for so many last tricks
_MARCH = 2  # the points for five tricks with a partner
_CODES = {action: code for code, action in enumerate(ACTIONS)}
_ANY_DISCARD = ACTIONS[r.DISCARD]


@compiled
def _rewind(state: Record, past: Record) -> int:
    """Back to the first bid, after any farmer's swap."""
    for step in range(past.action_count):
        if past.actions[step] >= r.DISCARD:
            past.actions[step] = r.DISCARD + lowest_bit(widen(state.discarded[state.dealer]))
    for seat in range(r.SEATS):
        held = state.hands[seat] | state.played[seat] | state.discarded[seat]
        state.hands[seat] = held & ~(1 << state.upcard)
        state.played[seat] = state.discarded[seat] = state.voids[seat] = state.tricks[seat] = 0
    state.led = state.play_count = state.trick_size = state.picked_up = state.loners = 0
    start_bidding(state)
    return widen(past.action_count)


PLAYER = LookaheadParts(
    policy=Path(__file__).with_name("best.policy"),
    rewind=_rewind,
    sharpness=0.6,
    random_share=0.04,
)


def _actions_so_far(view: View) -> list[int]:
    """The dealer's discard stands as that of the first card, until a world fills it in."""
    actions = (_ANY_DISCARD if event.kind == "bury" else action_of(event) for event in view.events)
    return [_CODES[action] for action in actions if action]


def _unforgivable(view: View, needed: int) -> list[int]:
    """The moves that a partner would not forgive, however the samples fall."""
    assert view.seat is not None
    partner, trump = view.seat ^ 2, view.read("trump")
    if view.phase == "alone":
        opposed = (view.seat ^ view.dealer) & 1 and view.dealer not in view.sitting_out
        jack = opposed and view.upcard_state == "taken" and view.upcard == view.trumps[0]
        return [r.ALONE] if jack or needed <= _MARCH else []
    if view.winning != partner:
        return []
    seen = set_of(view.hand) | sum(view.read("played"))
    if view.read("to_play") > 1 and BEATERS[trump, view.read("top_card")] & ~seen:
        return []
    # The trick is the partner's for certain, so no trump goes on it but the lowest of a last few.
    cards = [number_of(Card(card)) for card in view.following]
    trumps = sorted((c for c in cards if DECK[c] in view.trumps), key=lambda c: POWER[trump, c])
    return trumps[len(trumps) == len(cards) :]


def lookahead(view: View, seed: int | None) -> Lookahead:
    """It values a move at about the points that it is worth at this score."""
    assert view.seat is not None
    team, needs = view.seat % 2, [view.target - points for points in view.score]
    worth = worth_of_points(needs[team], needs[1 - team], view.dealer % 2 == team)
    return Lookahead(
        PLAYER,
        view,
        _actions_so_far(view),
        seed=seed,
        open_cards=view.phase == "play" and len(view.hand) <= _OPEN_TRICKS,
        worth=lambda payoffs: worth[payoffs.astype(int) + MOST_POINTS],
    )


class BestBot(SearchingBot):
    def move_values(self, view: View) -> list[MoveValue]:
        """Each sensible move with about the points that it is worth at this score."""
        assert view.seat is not None
        worlds = self.worlds
        if view.read("farmer") not in (r.NO_SEAT, view.seat):
            worlds = max(worlds // 4, 1)  # worlds that fit another's swap are slow to draw
        barred = _unforgivable(view, view.target - view.score[view.seat % 2])
        return self.search(view, self.seed).values(worlds, barred)


def make_best(*, worlds: int = WORLDS, seed: int | None = None) -> BestBot:
    return BestBot(lookahead, "best, revision 2", seed, worlds)

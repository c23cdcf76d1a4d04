"""Euchre's hints, insight and review."""

from cardhall.analysis.review.tricks import TrickReviewer, runs
from cardhall.core.view import View
from cardhall.games.euchre.bots.best import PLAYER, lookahead
from cardhall.games.euchre.deck import DECK, SUIT_CARDS, cards_in
from cardhall.search.learning.lookahead import Lookahead


class EuchreReviewer(TrickReviewer):
    about = (
        "Every move is played out as best does it, in the same deals, and those that fit the "
        "others' bids and cards count for more. Points are your team's less the other's, "
        "weighed by what they mean at this score."
    )
    player = PLAYER
    worlds, doubt, suspect, overlooked = (128, 1024), 0.08, 0.1, 0.2

    def lookahead(self, view: View) -> Lookahead:
        return lookahead(view, 0)

    def equal_actions(self, view: View) -> list[list[str]]:
        if view.phase not in ("play", "discard"):
            return []
        gone = {str(DECK[card]) for card in view.read("plays")[: view.read("play_count")]}
        gone -= {str(card) for seat, card in view.trick if seat == view.winning}
        gone |= {str(view.discard)} if view.discard else set()
        if view.upcard_state == "down" or view.dealer in view.sitting_out:
            gone.add(str(view.upcard))
        verb, trump = "discard " if view.phase == "discard" else "", view.read("trump")
        held = {action.removeprefix(verb) for action in view.legal}
        suits = [map(str, cards_in(int(cards), trump)) for cards in SUIT_CARDS[trump]]
        return [[verb + card for card in run] for suit in suits for run in runs(suit, held, gone)]

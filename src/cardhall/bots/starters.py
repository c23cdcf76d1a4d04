"""The small working bots that `cardhall new` writes."""

import textwrap

from cardhall.core.game import Game

_HOLDEM = '''
def act(view):
    """Return "fold", "check", "call", "allin" or "raise N", where N is your total this street."""
    equity = view.equity()  # our share of the pot against random hands
    if equity > 1.3 / len(view.in_hand) and view.min_raise:
        return f"raise {min(view.min_raise + view.pot // 2, view.max_raise)}"
    return "call" if equity >= view.pot_odds else "fold"
'''
_EUCHRE = '''
def act(view):
    """Return one of view.legal: a bid such as "order" or "trump h", or a card such as "Jd"."""
    if view.phase == "play":
        # The hand is sorted: trumps first, each suit from the top.
        cards = [str(card) for card in view.hand if str(card) in view.following]
        partner = (view.seat + 2) % 4
        return cards[-1] if view.winning == partner else cards[0]
    if view.phase == "discard":
        return f"discard {[card for card in view.hand if card != view.upcard][-1]}"
    for suit in "cdhs":
        if sum(card.suit == suit for card in view.hand) >= 3:
            if "order" in view.legal and view.upcard.suit == suit:
                return "order"
            if f"trump {suit}" in view.legal:
                return f"trump {suit}"
    return view.legal[0]  # "pass" or "together", where that is allowed
'''
_KARIBA = '''
def act(view):
    """Return one of view.legal, such as "2 zebra"."""
    return max(view.legal, key=lambda action: int(action.split()[0]))  # as many as we can
'''
_LEDUC = '''
def act(view):
    """Return one of view.legal: "check" or "bet", or else "fold", "call" or "raise"."""
    rank = str(view.hand[0])[0]  # "J", "Q" or "K"
    paired = any(str(card)[0] == rank for card in view.board)
    if paired or rank == "K":
        return view.legal[-1]  # the boldest action
    return "call" if rank == "Q" and view.to_call else view.legal[0]
'''
_ANY = '''
import random


def act(view):
    """Return one of view.legal."""
    return random.choice(view.legal)
'''
_STARTERS = {
    "holdem": (_HOLDEM, "call"),
    "euchre": (_EUCHRE, "random"),
    "kariba": (_KARIBA, "random"),
    "leduc": (_LEDUC, "random"),
}


def starter(game: Game) -> tuple[str, str]:
    """A bot's source, and a built-in bot to try it against."""
    body, rival = _STARTERS.get(game.name, (_ANY, "ismcts"))
    fields = ", ".join(game.view_type(game, None, b"").field_names())
    about = f"The view has hand, legal, events, seat, {fields}. Try print(view) to see one."
    return f'"""A {game.name} bot.\n\n{textwrap.fill(about, 96)}\n"""\n\n{body}', rival

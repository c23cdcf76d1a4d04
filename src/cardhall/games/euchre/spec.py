"""Euchre's parts beyond the rules."""

from pathlib import Path

from cardhall.core.spec import BuiltInBot, GameSpec

_HERE = "cardhall.games.euchre"
_STARTER = '''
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
_STUCK = {"stick_the_dealer": True, "keep_upcard": True}

SPEC = GameSpec(
    bots={"basic": BuiltInBot(f"{_HERE}.bots.basic:make_basic", "Plays by fixed rules.")},
    best=f"{_HERE}.bots.best:make_best",
    starter=_STARTER,
    starter_rival="random",
    features=f"{_HERE}.bots.features:describe",
    declared_features=False,
    trained_options=({}, _STUCK, {}, {"lone_defender": True}, _STUCK),
    horizon=64,
    encoder=f"{_HERE}.encoder:encoder",
    style=f"{_HERE}.style:EuchreStyle",
    leaks=f"{_HERE}.leaks:EuchreLeaks",
    reviewer=f"{_HERE}.advice:EuchreReviewer",
    formats=(f"{_HERE}.formats:EUCHRE_LOG",),
    browser_table=Path(__file__).parent / "web",
)

"""Hearts' parts beyond the rules."""

from pathlib import Path

from cardhall.core.spec import BuiltInBot, GameSpec

_HERE = "cardhall.games.hearts"
_STARTER = '''
from cardhall import Card


def act(view):
    """Return one of view.legal: a pass such as "pass Qs", or a card such as "2c"."""
    if view.phase == "pass":
        return f"pass {max(view.hand)}"  # cards compare by rank
    cards = sorted(map(Card, view.legal))
    if view.led is None:
        return str(cards[0])
    if cards[0].suit != view.led:
        return "Qs" if "Qs" in view.legal else str(cards[-1])
    # Duck with the highest card that loses the trick.
    top = dict(view.trick)[view.winning]
    losers = [card for card in cards if card < top]
    return str(losers[-1] if losers else cards[0])
'''


SPEC = GameSpec(
    bots={"basic": BuiltInBot(f"{_HERE}.bots.basic:make_basic", "Plays by fixed rules.")},
    best=f"{_HERE}.bots.best:make_best",
    starter=_STARTER,
    starter_rival="random",
    features=f"{_HERE}.bots.features:describe",
    declared_features=False,
    trained_options=(*[{}] * 6, {"jack_of_diamonds": True}),
    encoder=f"{_HERE}.encoder:encoder",
    style=f"{_HERE}.style:HeartsStyle",
    leaks=f"{_HERE}.leaks:HeartsLeaks",
    reviewer=f"{_HERE}.advice:HeartsReviewer",
    browser_table=Path(__file__).parent / "web",
)

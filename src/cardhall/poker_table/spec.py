"""The parts that every poker game has. A game adds its own with `dataclasses.replace`."""

from pathlib import Path

from cardhall.core.spec import BuiltInBot, GameSpec

FELT = Path(__file__).parent / "web"
"""The browser's table. A game's own `table.js` finds it at `/static/poker/`."""

_PARTS = "cardhall.poker_parts"
_STARTER = '''
def act(view):
    """Return "fold", "check", "call", "allin" or "raise N", where N is your total this street."""
    equity = view.equity()  # our share of the pot against random hands
    if equity > 1.3 / len(view.in_hand) and view.min_raise:
        return f"raise {min(view.min_raise + view.pot // 2, view.max_raise)}"
    return "call" if equity >= view.pot_odds else "fold"
'''

POKER_SPEC = GameSpec(
    winnings="big blinds",
    bots={
        "call": BuiltInBot(f"{_PARTS}.simple_bots:make_call", "Always checks or calls."),
        "fold": BuiltInBot(
            f"{_PARTS}.simple_bots:make_fold", "Checks when it is free, else folds."
        ),
        "raise": BuiltInBot(f"{_PARTS}.simple_bots:make_raise", "Raises the pot whenever it may."),
    },
    starter=_STARTER,
    starter_rival="call",
    scenarios=f"{_PARTS}.scenarios:scenarios",
    encoder=f"{_PARTS}.encoder:encoder",
    style=f"{_PARTS}.style:PokerStyle",
    formats=("cardhall.poker_histories.catalog:PHH", "cardhall.poker_histories.catalog:SITES"),
    records="cardhall.poker_histories.details:PokerDetails",
    browser_table=FELT,
)

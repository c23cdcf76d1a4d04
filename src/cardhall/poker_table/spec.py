"""The parts that every poker game has. A game adds its own with `dataclasses.replace`."""

from pathlib import Path

from cardhall.core.spec import GameSpec

FELT = Path(__file__).parent / "web"
"""The browser's table. A game's own `table.js` finds it at `/static/poker/`."""

POKER_SPEC = GameSpec(
    winnings="big blinds",
    formats=("cardhall.poker_histories.catalog:PHH", "cardhall.poker_histories.catalog:SITES"),
    records="cardhall.poker_histories.details:PokerDetails",
    browser_table=FELT,
)

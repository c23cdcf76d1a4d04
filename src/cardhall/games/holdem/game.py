"""Texas hold'em: two hole cards, and the best five of seven."""

from cardhall.games.holdem.spec import SPEC
from cardhall.games.holdem.view import HoldemView
from cardhall.jit.compiler import compiled
from cardhall.poker.evaluator.scoring import score_mask
from cardhall.poker.variants.rankings import HOLDEM
from cardhall.poker_table.game import PokerGame
from cardhall.poker_table.record import HOLDEM_FIELDS
from cardhall.poker_table.variant import Variant, table_rules


@compiled(forceinline=True)
def _score(ranking: int, hole: int, board: int, low: bool) -> int:
    return score_mask(hole | board)


class Holdem(PokerGame):
    """Texas hold'em for 2 to 10 seats: no-limit, pot-limit, limit or spread."""

    rules = table_rules("holdem", HOLDEM_FIELDS, _score)
    variants = (
        # PHH has no code for pot-limit, but all its bets are legal without a limit.
        Variant(HOLDEM, {"no-limit": "NT", "limit": "FT", "pot-limit": "NT"}, "hold.{0,3}em"),
    )
    spec = SPEC
    view_type = HoldemView
    how_to_play = (
        "Make the best five cards of your two and the five on the board, or make the others fold. "
        '"raise N" makes your total for this street N.'
    )

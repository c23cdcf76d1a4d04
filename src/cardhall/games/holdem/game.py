"""Texas hold'em: two hole cards, and the best five of seven."""

from cardhall import poker
from cardhall.games.holdem.spec import SPEC
from cardhall.games.holdem.view import HoldemView
from cardhall.jit.compiler import compiled
from cardhall.poker.evaluator.scoring import score_mask
from cardhall.poker_table.game import PokerGame
from cardhall.poker_table.variant import Variant


@compiled(forceinline=True)
def _score(hole: int, board: int) -> int:
    return score_mask(hole | board)


class Holdem(PokerGame):
    """Texas hold'em for 2 to 10 seats: no-limit, pot-limit, limit or spread."""

    variant = Variant(
        name="holdem",
        title="Texas hold'em",
        score=_score,
        made_hand=lambda hole, board: poker.evaluate(hole + board),
        # PHH has no code for pot-limit, but all its bets are legal without a limit.
        phh_codes={"no-limit": "NT", "limit": "FT", "pot-limit": "NT"},
        site_name="hold.{0,3}em",
    )
    spec = SPEC
    view_type = HoldemView
    how_to_play = (
        "Make the best five cards of your two and the five on the board, or make the others fold. "
        '"raise N" makes your total for this street N.'
    )

"""A hold'em view from a short description, to test one decision of a bot."""

from collections.abc import Sequence

from cardhall.core.cards import Cards, parse_cards
from cardhall.games.holdem.game import Holdem
from cardhall.games.holdem.view import HoldemView
from cardhall.poker_table.record import MAX_CHIPS
from cardhall.support.errors import CardhallError, IllegalAction, whole_number

_STREETS_BEFORE = {0: 0, 3: 1, 4: 2, 5: 3}
_USUAL_DEPTH = 100


def holdem_view(
    cards: Cards,
    *,
    board: Cards = "",
    pot: int | None = None,
    bet: int = 0,
    stack: int | None = None,
    button: bool | None = None,
    blinds: Sequence[int] = (1, 2),
) -> HoldemView:
    """The view of a player who is to act in heads-up no-limit hold'em.

    `pot` and `stack`, which both players have, are as they stood when this street began. `bet` is
    the opponent's total on this street. The player has the button, unless it faces a raise before
    the flop. The view has a legal history: a raise and a call make the pot, and checks follow.
    """
    game, hand, shared = Holdem(blinds=blinds), parse_cards(cards), parse_cards(board)
    big_blind, bet = game.blinds[1], whole_number("bet", bet, 0, MAX_CHIPS)
    if len(hand) != 2 or len(shared) not in _STREETS_BEFORE:
        raise CardhallError(
            f"a view needs 2 cards and a board of 0, 3, 4 or 5, not {len(hand)} and {len(shared)}"
        )
    if pot is not None and not shared:
        raise CardhallError("before the flop the blinds and the bet make the pot, so leave it out")
    pot = 2 * big_blind if pot is None else whole_number("pot", pot, 2 * big_blind, MAX_CHIPS)
    paid, odd_chip = divmod(pot, 2) if shared else (0, 0)
    if stack is None:
        stack = max(_USUAL_DEPTH * big_blind - paid, pot, bet)
    stack = whole_number("stack", stack, 1, MAX_CHIPS)
    seat = int(bool(shared) or not bet) if button is None else int(button)
    state = game.deal(
        seed=0,
        hands=[hand] if seat == 0 else [None, hand],
        board=shared,
        stacks=[stack + paid + odd_chip, stack + paid],
        antes=[odd_chip, 0],
    )
    actions = [f"raise {paid}", "call"] if paid > big_blind else ["call", "check"]
    if shared:
        actions += ["check", "check"] * (_STREETS_BEFORE[len(shared)] - 1)
        if seat == (0 if bet else 1):  # the first seat has checked, to a bet or to the player
            actions.append("check")
        if bet:
            actions.append(f"raise {bet}")
    elif bet:  # the button can only face a raise after one of its own, or a limp
        actions = [f"raise {2 * big_blind}" if bet >= 3 * big_blind else "call"] * seat
        actions.append(f"raise {bet}")
    else:
        actions = ["call"] if seat == 0 else []
    try:
        for action in actions:
            state.play(action)
    except IllegalAction as error:
        raise CardhallError(f"no betting leads to this pot and bet: {error}") from None
    view = state.view(seat)
    if not view.legal:
        raise CardhallError(f"with a stack of {stack}, the player has nothing left to decide")
    assert isinstance(view, HoldemView)
    return view

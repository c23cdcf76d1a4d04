"""The JSON of the HTTP dealer protocol, as a dealer writes it and as a player reads it."""

from collections.abc import Iterable
from typing import Any

from cardhall.core.cards import Card, parse_cards, refuse_repeats
from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.games.holdem.approximate import StatedPosition
from cardhall.games.holdem.view import HoldemView
from cardhall.poker_table.record import MAX_CHIPS
from cardhall.support.errors import CardhallError, quoted, whole_number

SHOWDOWN_PATH = "/chellengers_cards"  # so spelled
_BOARD_SIZES = (0, 3, 4, 5)


def _pairs(cards: Iterable[Card]) -> list[list[str]]:
    return [[card.suit.upper(), str(card)[0].replace("T", "10")] for card in cards]


def _player_id(seat: int) -> str:
    return f"player{seat + 1}"


def decision(view: HoldemView) -> dict[str, Any]:
    assert view.seat is not None
    limit = view.game.options["limit"]
    if view.betting != "spread" and view.max_raise:
        limit = view.max_raise - view.bets[view.seat] - view.to_call
    return {
        "hand": _pairs(view.hand),
        "table": _pairs(view.board),
        "min": view.to_call,
        "limit": limit,
        "can_raise": view.max_raise is not None,
        "pot": view.pot,
        "account": view.stacks[view.seat],
        "active_players": [_player_id(seat) for seat in view.in_hand if seat != view.seat],
    }


def showdown(view: HoldemView) -> dict[str, Any]:
    shown = {_player_id(seat): _pairs(cards) for seat, cards in enumerate(view.shown) if cards}
    return {"table": _pairs(view.board), **shown}


def action_for(chips: object, view: HoldemView) -> str:
    """The action that a player's answer stands for."""
    assert view.seat is not None
    cost, bet, stack = view.to_call, view.bets[view.seat], view.stacks[view.seat]
    most = view.max_raise - bet if view.max_raise else cost
    if type(chips) is int:
        if chips == 0:
            return "fold" if cost else "check"
        if chips == cost <= stack:
            return "call"
        if cost < chips <= most:
            # The protocol has no minimum raise, so a player cannot know of one.
            return f"raise {max(bet + chips, view.min_raise or 0)}"
    staying = f", or {cost}" + f" to {most}" * (most > cost) if 0 < most <= stack else ""
    raise CardhallError(f"it answered {quoted(chips)}; the chips to add could be 0{staying}")


def _cards(request: dict[str, Any], key: str, sizes: tuple[int, ...]) -> tuple[Card, ...]:
    pairs = request.get(key)
    if not isinstance(pairs, list) or len(pairs) not in sizes:
        counts = " or ".join(map(str, sizes))
        raise CardhallError(f"{key} must be a list of {counts} cards, not {quoted(pairs)}")
    for pair in pairs:
        if not isinstance(pair, list) or len(pair) != 2:
            raise CardhallError(f'a card in {key} is like ["S", "10"], not {quoted(pair)}')
    return parse_cards([f"{rank}{suit}" for suit, rank in pairs])


def read_decision(request: object) -> StatedPosition:
    if not isinstance(request, dict):
        raise CardhallError(f"a request is a JSON object, not {quoted(request)}")
    hand, board = _cards(request, "hand", (2,)), _cards(request, "table", _BOARD_SIZES)
    refuse_repeats(hand + board)
    cost, limit, pot, stack = (
        whole_number(key, request.get(key), 0, MAX_CHIPS)
        for key in ("min", "limit", "pot", "account")
    )
    can_raise, rivals = request.get("can_raise"), request.get("active_players") or []
    if can_raise not in (True, False):
        raise CardhallError(f"can_raise must be true or false, not {quoted(can_raise)}")
    if not isinstance(rivals, list):
        raise CardhallError(f"active_players must be a list, not {quoted(rivals)}")
    seats = min(max(2, len(rivals) + 1), MAX_SEATS)
    return StatedPosition(
        hand, board, seats, pot, cost, stack, most_raise=limit if can_raise else 0
    )

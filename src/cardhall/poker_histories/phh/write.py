"""Writing poker hands as PHH."""

import json
from collections.abc import Iterator
from typing import Any

from cardhall.core.cards import cards_text
from cardhall.core.events import Event
from cardhall.poker_table import stakes
from cardhall.poker_table.game import PokerGame
from cardhall.poker_table.record import STREETS
from cardhall.records.replay import Replay
from cardhall.support.errors import CardhallError


def write_phh(played: Replay, title: int | None) -> str:
    """One hand, under `[title]` if it is one of many."""
    game = played.state.game
    if not isinstance(game, PokerGame):
        raise CardhallError(f"PHH holds poker hands, not {game.name}")
    betting = game.options["betting"]
    if (code := game.variant.phh_codes.get(betting)) is None:
        raise CardhallError(f"PHH has no code for {betting} betting in {game.ranking.title}")
    # JSON's spelling of these values is TOML's too, but for infinity and the delete character.
    text = "".join(f"{key} = {_toml(value)}\n" for key, value in _fields(played, code).items())
    text = text.encode(errors="replace").decode().replace("\x7f", "\\u007f")
    return text if title is None else f"[{title}]\n{text}\n"


def _toml(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return "inf" if value == float("inf") else json.dumps(value, ensure_ascii=False)


def _fields(played: Replay, code: str) -> dict[str, Any]:
    hand, state, money = played.hand, played.state, played.hand.in_units
    record, view = state.record, state.view(None)
    before = view.payoffs if state.over else [-chips for chips in view.committed]
    starting = [stack - int(change) for stack, change in zip(view.stacks, before, strict=True)]
    posting = stakes.posting_order(starting, view.button)
    order = posting[::-1] if len(posting) == 2 else posting  # PHH puts the button last
    blinds = [money(int(record["blinds"][seat])) for seat in posting]
    if len(posting) > 2:  # a newcomer's post is negative, so that it does not move the opener
        last = posting.index(record["last_blind"])
        blinds[last + 1 :] = [-blind for blind in blinds[last + 1 :]]
    bets = {"small_bet": money(view.big_blind), "big_bet": money(int(record["big_bet"]))}
    is_limit, unlimited = view.betting == "limit", hand.unlimited_stacks
    fields: dict[str, Any] = {
        "variant": code,
        "ante_trimming_status": not record["antes_are_dead"],
        "antes": [money(int(record["antes"][seat])) for seat in posting],
        "blinds_or_straddles": blinds,
        **(bets if is_limit else {"min_bet": money(view.big_blind)}),
        "starting_stacks": [float("inf") if s in unlimited else money(starting[s]) for s in order],
        "actions": list(_actions(played, order)),
        "players": [hand.players[seat] for seat in order],
    }
    codes = state.game.variant.phh_codes  # type: ignore[attr-defined]
    if view.betting != next(betting for betting in codes if codes[betting] == code):
        fields["_betting"] = view.betting  # PHH has no code of its own for pot-limit hold'em
    if (payoffs := played.payoffs) is not None and not unlimited:
        fields["finishing_stacks"] = [money(starting[seat] + payoffs[seat]) for seat in order]
    if "site" in hand.notes:
        name = str(hand.notes.get("id"))
        fields["venue"] = str(hand.notes["site"])
        fields["hand"] = int(name) if name.isascii() and name.isdigit() and len(name) < 19 else name
    if hand.notes.get("bomb_pot"):
        fields["_bomb_pot"] = True
    if hand.adjustments and any(hand.adjustments):
        # PHH has no words for a second board, a cash-out or a stated rake. `_` marks our fields.
        fields["_adjustments"] = [money(hand.adjustments[seat]) for seat in order]
        fields["_rake"] = money(hand.rake)
        if hand.rake_inferred:
            fields["_rake_inferred"] = True
    return fields


def _was_never_turned(event: Event, played: Replay) -> bool:
    """The engine shows down a hand that all others gave up. A record need not give those cards."""
    if event.kind not in ("show", *STREETS) or not played.decided:
        return False
    unknown, view = played.hand.unknown_cards, played.state.view(None)
    if event.kind == "show":
        return not unknown.isdisjoint(map(str, (*event.value, *view.board)))
    dealt_on = STREETS.index(event.kind) > played.state.read("closed_on")
    return dealt_on and unknown.issuperset(map(str, event.value))


def _actions(played: Replay, order: list[int]) -> Iterator[str]:
    hand, state = played.hand, played.state
    events, mucks = state.events, int(state.record["mucks"])
    dealt = {event.seat: event.value for event in events if event.kind == "deal"}
    for place, seat in enumerate(order, 1):
        yield f"d dh p{place} {hand.as_known(cards_text(dealt[seat], ''))}"
    for event in events:
        if _was_never_turned(event, played):
            continue
        player = "d" if event.seat is None else f"p{order.index(event.seat) + 1}"
        match event.kind:
            case "fold":
                yield f"{player} f"
            case "check" | "call":
                yield f"{player} cc"
            case "bet" | "raise":
                yield f"{player} cbr {hand.in_units(event.value)}"
            case "show":
                yield f"{player} sm {hand.as_known(cards_text(event.value, ''))}"
            case "flop" | "turn" | "river":
                yield f"d db {hand.as_known(cards_text(event.value, ''))}"
    in_hand = state.view(None).in_hand
    if state.over and len(in_hand) > 1:
        yield from (f"p{order.index(seat) + 1} sm" for seat in in_hand if mucks >> seat & 1)

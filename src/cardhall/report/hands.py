"""A hand's steps, made ready for `templates/hand.html`."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from cardhall.core.cards import SUIT_SYMBOLS, SUITS
from cardhall.records.hand import RecordedHand
from cardhall.records.replay import Replay
from cardhall.records.steps import stepped

_EVENTS_SHOWN = 6
_CARD = re.compile(r"\b([2-9TJQKA][cdhs])\b")
_AMOUNT = re.compile(r"\b\d[\d,]*\b")
_STAND_INS = 0xE000  # private-use characters hold the names' places, as a name may look like a card


class Piece(NamedTuple):
    """A part of a line: words, or a card with its classes in the style sheet."""

    text: str
    look: str = ""


def frames(hand: RecordedHand, names: Sequence[str]) -> list[dict[str, Any]]:
    """What to draw at each step, with every card that the record gives face up."""
    if len(set(names)) < len(names):
        names = [f"{name} #{seat}" for seat, name in enumerate(names)]
    marks = [chr(_STAND_INS + seat) * len(name) for seat, name in enumerate(names)]
    told = stepped(Replay(hand, hand.replay()), None, face_up=True, names=marks)
    speakers = {seat: f"{mark} " for seat, mark in enumerate(marks)}
    lines = [
        _pieces(speakers.get(each["seat"], "") + each["text"], names) for each in told["events"]
    ]
    drawn, seen_before = [], 0
    for step in told["steps"]:
        view, seen = step["view"], step["seen"]
        decided = view["over"] and hand.decided
        first = min(seen_before, max(0, seen - _EVENTS_SHOWN))
        drawn.append(
            {
                "names": names,
                "turn": view["turn"],
                "hands": [list(map(_card, cards)) for cards in step["hands"]],
                "payoffs": list(map(hand.in_units, view["payoffs"])) if decided else [],
                "position": _pieces(_position(hand, step, told), names),
                "earlier": lines[first:seen_before],
                "latest": lines[seen_before:seen],
            }
        )
        seen_before = seen
    return drawn


def _position(hand: RecordedHand, step: dict[str, Any], told: dict[str, Any]) -> str:
    """The engine's description, wherever the record bears it out."""
    if step["view"]["over"] and (hand.unknown_cards or hand.adjustments):
        return "\n".join(filter(None, [told["note"], *told["remarks"]]))
    if hand.unlimited_stacks:
        return ""

    def in_money(chips: re.Match[str]) -> str:
        places = len(str(hand.chips_per_unit)) - 1
        return f"{int(chips[0].replace(',', '')) / hand.chips_per_unit:,.{places}f}"

    # The seats above show the cards that a spectator's description leaves unknown.
    text: str = step["description"].replace(" ??", "")
    return _AMOUNT.sub(in_money, text) if hand.chips_per_unit > 1 else text


def _pieces(text: str, names: Sequence[str]) -> list[Piece]:
    def named(words: str) -> str:
        return re.sub(r"([\ue000-\ue0ff])\1*", lambda run: names[ord(run[1]) - _STAND_INS], words)

    parts = enumerate(_CARD.split(text))
    return [_card(part) if place % 2 else Piece(named(part)) for place, part in parts]


def _card(card: object) -> Piece:
    """A playing card, one that the record lacks, or whatever else a game deals."""
    if not isinstance(card, str) or not _CARD.fullmatch(card):
        return Piece("?" if card is None else str(card), "card")
    rank, suit = card[0].replace("T", "10"), card[1]
    face = f"{rank}{SUIT_SYMBOLS[SUITS.index(suit)]}\ufe0e"  # as text, and never as an emoji
    return Piece(face, "card red" if suit in "dh" else "card")

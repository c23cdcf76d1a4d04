"""Dealing a hand of which a record gives only some of the cards."""

from collections.abc import Iterable, Iterator, Sequence

from cardhall.core.cards import CARD_NAMES
from cardhall.core.state import State

UNKNOWN = "??"


def stand_ins(
    holes: Sequence[Sequence[str]], board: Sequence[str], seen: Iterable[str] = ()
) -> tuple[list[str], str, frozenset[str]]:
    """The hands and the board, with a spare card for each unknown one, and those spares.

    `seen` are further cards that the record names, which are therefore not spare.
    """
    named = "".join(map("".join, (*holes, board, seen)))
    spares = (card for card in CARD_NAMES if card not in named)
    whole, used = [], list[str]()
    for cards in holes:
        if not cards:
            cards = next(spares), next(spares)
            used += cards
        elif len(cards) < 2 or UNKNOWN in cards:
            cards = _filled(cards, 2, spares, used)
        whole.append(cards[0] + cards[1])
    return whole, "".join(_filled(board, 5, spares, used)), frozenset(used)


def _filled(cards: Sequence[str], size: int, spares: Iterator[str], used: list[str]) -> list[str]:
    filled = [*cards, *[UNKNOWN] * (size - len(cards))]
    for place, card in enumerate(filled):
        if card == UNKNOWN:
            filled[place] = next(spares)
            used.append(filled[place])
    return filled


def is_decided(state: State, unknown: frozenset[str]) -> bool:
    """Whether every pot has one claimant, or several whose cards and board are all known."""
    if not state.over:
        return False
    if state.read("in_hand").bit_count() == 1 or not (unknown or state.record["mucks"]):
        return True
    view = state.view(None)
    shown = view.shown
    for pot in view.pots:
        hands = [shown[seat] for seat in pot["seats"] if shown[seat]]
        if len(hands) == 1 or len(pot["seats"]) == 1:
            continue
        cards = {str(card) for hand in hands for card in hand + view.board}
        if not hands or cards & unknown:
            return False
    return True

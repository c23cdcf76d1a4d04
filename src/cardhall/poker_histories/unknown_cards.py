"""Dealing a hand of which a record gives only some of the cards."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence

from cardhall.core.state import State
from cardhall.poker.variants.rankings import Ranking
from cardhall.poker_table.record import BOARD_SIZE
from cardhall.records.hand import WrongHand

UNKNOWN = "??"


def stand_ins(
    ranking: Ranking, holes: Sequence[Sequence[str]], board: Sequence[str], seen: Iterable[str] = ()
) -> tuple[list[str], str, frozenset[str]]:
    """The hands and the board, with a spare card for each unknown one, and those spares.

    `seen` are further cards that the record names, which are therefore not spare.
    """
    named = set(board).union(seen, *holes)
    spares = itertools.filterfalse(named.__contains__, _card_names(ranking))
    size, whole, used = ranking.hole_cards, [], list[str]()
    if len(holes) > ranking.most_players:
        raise WrongHand(f"{ranking.title} has at most {ranking.most_players} players")
    for cards in holes:
        if not cards:
            cards = [*itertools.islice(spares, size)]
            used += cards
        elif len(cards) < size or UNKNOWN in cards:
            cards = _filled(cards, size, spares, used)
        whole.append("".join(cards))
    return whole, "".join(_filled(board, BOARD_SIZE, spares, used)), frozenset(used)


@functools.cache
def _card_names(ranking: Ranking) -> tuple[str, ...]:
    return tuple(map(str, ranking.deck))


def _filled(cards: Sequence[str], size: int, spares: Iterator[str], used: list[str]) -> list[str]:
    filled = [*cards, *[UNKNOWN] * (size - len(cards))]
    for place, card in enumerate(filled):
        if card == UNKNOWN:
            filled[place] = next(spares, UNKNOWN)  # the deal refuses it, if a short deck runs out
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

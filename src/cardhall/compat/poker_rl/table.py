"""poker_rl's table without a network."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from cardhall.compat.poker_rl.cards import Card, Deck, probabilities, rank_hand, texts, to_native
from cardhall.compat.poker_rl.logic import ROUNDS, game_state
from cardhall.core.catalog import game
from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.core.game import Game
from cardhall.games.holdem.view import HoldemView
from cardhall.support.errors import CardhallError, whole_number

PORT, CHIPS = 5555, 100


def holdem_for(num_players: int, chips: int) -> Game:
    return game("holdem", seats=whole_number("num_players", num_players, 2, MAX_SEATS), stack=chips)


@dataclass
class Player:
    player_number: int
    chips: int
    hand: list[Card] = field(default_factory=list)


class TexasHoldEm:
    """A hand just after the deal and the blinds. Its cards may be dealt on, or set by hand."""

    rank_hand = staticmethod(rank_hand)

    def __init__(self, num_players: int = 2, *, chips: int = CHIPS) -> None:
        self._start = holdem_for(num_players, chips).deal()
        self.num_players = self._start.game.seats
        self.reset_deck()
        self.deal_hole_cards()

    def reset_deck(self) -> None:
        """Take back every card, and shuffle."""
        self.deck = Deck()
        self.deck.shuffle()
        self.community_cards: list[Card] = []
        self.player_hands: dict[int, list[Card]] = {n + 1: [] for n in range(self.num_players)}

    def deal_hole_cards(self) -> None:
        """Bring every hand up to two cards."""
        for hand in self._hands:
            while len(hand) < 2:
                hand.append(self._draw())

    def deal_community_cards(self, num_cards: int) -> None:
        for _ in range(whole_number("num_cards", num_cards, 0, 5 - len(self.community_cards))):
            self.community_cards.append(self._draw())

    def _draw(self) -> Card:
        """The next card that is not in play, as hands may have been set without the deck."""
        while card := self.deck.deal_card():
            if not any(card in cards for cards in (self.community_cards, *self._hands)):
                return card
        raise CardhallError("the deck is empty; call reset_deck()")

    @property
    def _hands(self) -> list[list[Card]]:
        hands = self.player_hands
        return list(hands.values() if isinstance(hands, Mapping) else hands)

    def get_game_state(self, player_num: int) -> dict[str, Any]:
        seat = whole_number("player_num", player_num, 1, self.num_players) - 1
        hand, board = to_native(self._hands[seat]), to_native(self.community_cards)
        if len(board) not in ROUNDS:
            raise CardhallError(f"a board has 0, 3, 4 or 5 cards, not {len(board)}")
        return game_state(cast(HoldemView, self._start.view(seat))) | {
            "round": ROUNDS[len(board)],
            "player_hand": texts(hand),
            "community_cards": texts(board),
            "probabilities": probabilities(board, hand),
        }

    @staticmethod
    def draw_probabilities(community_cards: Iterable[Card | str]) -> dict[str, float]:
        """What one unknown hand has on this board."""
        return probabilities(to_native(community_cards))

    def determine_winner(self) -> int:
        """The index of the best hand, from 0; of hands that tie, the first."""
        ranks = [rank_hand([*hand, *self.community_cards]) for hand in self._hands]
        return ranks.index(max(ranks))


TexasHoldem = TexasHoldEm

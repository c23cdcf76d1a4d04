import pickle
from collections import Counter

import pytest
from scipy.stats import chisquare

import cardhall
from cardhall import Card, CardhallError, Deck
from cardhall.core.cards import parse_cards


@pytest.mark.parametrize("text", ["10h", "Th", "TH", "T♥", " t h ", "10♥\ufe0f"])
def test_spellings_of_one_card(text):
    assert Card(text) is Card("Th") is pickle.loads(pickle.dumps(Card(34)))
    assert (str(Card(text)), Card(text).rank, Card(text).suit) == ("Th", 10, "h")


@pytest.mark.parametrize(("text", "named"), [("As Kx", "kx"), ("As as", "As"), ("1h", "1h")])
def test_a_wrong_card_is_named(text, named):
    with pytest.raises(CardhallError, match=named):
        parse_cards(text)


def test_a_deck_deals_each_card_once():
    deck = Deck(seed=3, without="As")
    cards = deck.deal(50) + deck.deal()
    assert len(set(cards)) == 51 and Card("As") not in cards
    assert cards == Deck(seed=3, without="As").deal(51)
    with pytest.raises(CardhallError, match="from 0 to 0"):
        deck.deal()


def test_seeded_deals_are_uniform_and_unseeded_ones_differ():
    table = cardhall.game("holdem").table(seed=1, stacks="reset")
    counts = Counter()
    for _ in range(5200):
        state = table.deal()
        counts.update(state.view(0).hand)
        state.play("fold")
    assert len(counts) == 52 and chisquare(list(counts.values())).pvalue > 0.001
    assert table.game.deal().setup != table.game.deal().setup

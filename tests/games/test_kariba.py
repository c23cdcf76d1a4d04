import json
import random
from collections import Counter

import pytest
from scipy.stats import chisquare

import cardhall
from cardhall import CardhallError, IllegalAction

ANIMALS = ["mouse", "meerkat", "zebra", "giraffe", "ostrich", "leopard", "rhino", "elephant"]


def deck_starting(text):
    top = text.split()
    return top + list((Counter(ANIMALS * 8) - Counter(top)).elements())


def after(deck, *actions):
    state = cardhall.game("kariba").deal(deck=deck_starting(deck))
    for action in actions:
        state.play(action)
    return state


class PaperKariba:
    """The rules as the box gives them, on lists of names."""

    def __init__(self, deck, seats):
        self.hands = [deck[5 * seat : 5 * seat + 5] for seat in range(seats)]
        self.pile, self.field, self.scores = deck[5 * seats :], [], [0] * seats

    def legal(self, seat):
        held = Counter(self.hands[seat])
        return {f"{n + 1} {name}" for name in held for n in range(held[name])}

    def play(self, seat, action):
        count, name = action.split()
        for _ in range(int(count)):
            self.hands[seat].remove(name)
            self.field.append(name)
        weaker = ["elephant"] if name == "mouse" else ANIMALS[: ANIMALS.index(name)]
        present = [prey for prey in weaker if prey in self.field]
        chase = None
        if self.field.count(name) >= 3 and present:
            chase = {"animal": present[-1], "count": self.field.count(present[-1])}
            self.scores[seat] += chase["count"]
            self.field = [card for card in self.field if card != present[-1]]
        while self.pile and len(self.hands[seat]) < 5:
            self.hands[seat].append(self.pile.pop(0))
        return chase


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_random_games_agree_with_the_rules_on_paper(seats):
    game, rng = cardhall.game("kariba", seats=seats), random.Random(seats)
    for seed in range(60):
        state = game.deal(seed=seed)
        paper, turn = PaperKariba(state.setup["deck"], seats), 0
        while paper.pile or all(paper.hands):
            view = state.view(turn)
            assert set(view.legal) == paper.legal(turn)
            assert view.field == tuple(map(paper.field.count, ANIMALS))
            others = [
                card for hand in paper.hands if hand is not paper.hands[turn] for card in hand
            ]
            assert view.jungle == tuple(map((others + paper.pile).count, ANIMALS))
            action = rng.choice(view.legal)
            state.play(action)
            assert view.chases[action] == paper.play(turn, action)
            turn = (turn + 1) % seats
        best = [score == max(paper.scores) for score in paper.scores]
        assert state.over
        assert state.view(None).scores == tuple(paper.scores)
        assert state.payoffs == tuple(won / sum(best) for won in best)


def test_mice_take_elephants_and_nothing_else():
    deck = "elephant rhino zebra zebra zebra " + "mouse " * 5
    assert after(deck, "1 elephant", "3 mouse").view(0).scores == (0, 1)
    assert after(deck, "1 rhino", "3 mouse").view(0).scores == (0, 0)


def test_others_see_only_how_many_cards_were_drawn():
    state = after("zebra zebra mouse mouse mouse " + "rhino " * 5 + "ostrich giraffe", "2 zebra")
    assert [str(event) for event in state.view(0).events[-3:]] == [
        "seat 0 plays 2 zebras",
        "seat 0 draws 2 cards",
        "seat 0 gets giraffe ostrich",
    ]
    assert str(state.view(1).events[-1]) == "seat 0 draws 2 cards"
    assert json.loads(json.dumps(state.view(None).to_dict()))["hand_sizes"] == [5, 5]


@pytest.mark.parametrize("text", ["2 mouse", "2 MICE", " 2mice ", "2 x mouse"])
def test_actions_forgive_case_spaces_and_plurals(text):
    assert after("mouse mouse", text).actions == ("2 mouse",)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("3 zebra", "you hold only 2 zebras"),
        ("1 rhino", "you hold no rhino"),
        ("0 zebra", "from 1 to 5 cards"),
        ("2 zebar", "did you mean zebra"),
        ("zebra 2", "such as '2 zebra'"),
    ],
)
def test_a_refusal_says_why(text, reason):
    with pytest.raises(IllegalAction, match=reason):
        after("zebra zebra", text)


@pytest.mark.parametrize(
    ("deck", "reason"),
    [
        (ANIMALS, "64 animals, not 8"),
        (["zebra"] * 64, "64 zebras"),
        (["lion"] * 64, "unknown animal 'lion'"),
        (7, "a list of 64"),
    ],
)
def test_a_bad_deck_is_refused(deck, reason):
    with pytest.raises(CardhallError, match=reason):
        cardhall.game("kariba").deal(deck=deck)


@pytest.mark.parametrize("seats", [2, 4])
def test_a_sampled_world_replays_to_the_same_view(seats):
    game, rng = cardhall.game("kariba", seats=seats), random.Random(1)
    state = game.deal(seed=3)
    while not state.over:
        state.play(rng.choice(state.view(state.turn).legal))
        for seat in (None, 0, seats - 1):
            world = game.sample(state.view(seat), seed=rng.randrange(1000))
            assert world.view(seat) == state.view(seat)
            assert world.actions == state.actions


def test_unseen_cards_reach_each_place_at_the_right_rate():
    view = after("zebra zebra mouse mouse mouse " + "rhino " * 5, "2 zebra", "3 rhino").view(0)
    worlds = [view.game.sample(view, seed=seed) for seed in range(1000)]
    hands = [card for world in worlds for card in world.view(1).hand]
    tops, bottoms = ([world.setup["deck"][place] for world in worlds] for place in (15, 63))
    for cards in (hands, tops, bottoms):
        expected = [len(cards) * count / sum(view.jungle) for count in view.jungle]
        assert chisquare([cards.count(name) for name in ANIMALS], expected).pvalue > 0.001

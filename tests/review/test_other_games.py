import itertools

import numpy as np
import pytest

import cardhall
from cardhall.analysis.insight import insight_into
from cardhall.analysis.review import decisions
from cardhall.analysis.review.comparison import compare
from cardhall.analysis.review.reviewer import Case, ReviewSettings, case_of, reviewer_for
from cardhall.records.hand import RecordedHand

HEARTS = [
    "2c Ac Kc 2d 3d 4d As Ks Qs 2h 3h 4h 5h",
    "3c 4c 5c 6c 5d 6d 7d 2s 3s 4s 6h 7h 8h",
    "7c 8c 9c 8d 9d Td 5s 6s 7s 9h Th Jh Qh",
    "Tc Jc Qc Jd Qd Kd Ad 8s 9s Ts Js Kh Ah",
]


def recorded(name, actions, **setup):
    game = cardhall.game(name)
    setup = game.deal(seed=1, **setup).setup
    return RecordedHand(1, game, tuple("abcd"[: game.seats]), setup, tuple(actions), None)


def graded(hand, seat, **settings):
    return list(reviewer_for(hand.game, ReviewSettings(**settings)).grade(case_of(hand, [seat])))


def random_hands(name, count):
    game, rng = cardhall.game(name), np.random.default_rng(1)
    for number in range(count):
        state = game.deal(seed=number)
        while not state.over:
            state.play(str(rng.choice(state.view(state.turn).legal)))
        yield RecordedHand(number, game, tuple("abcd"), state.setup, state.actions, None)


def test_an_interval_holds_the_true_gap_and_equal_moves_are_seldom_told_apart():
    rng, worths = np.random.default_rng(1), {"a": 0.0, "b": 0.0, "c": 0.0, "d": -0.3}

    def sampler(size, lines):
        shared = 5 * rng.normal(size=(size, 1))
        noise = rng.normal(size=(size, len(lines)))
        return rng.uniform(size=size), shared + noise + [worths[move] for (move,) in lines]

    missed = 0
    for _ in range(200):
        found = compare(sampler, [(move,) for move in worths], 64, 512, 0.02).estimates
        ((top,), best), *others = found.items()
        gaps = [(best.value - e.value - worths[top] + worths[m], e.margin) for (m,), e in others]
        missed += sum(abs(error) > margin for error, margin in gaps)
    assert 0 < missed < 0.05 * 600


def test_the_king_of_trumps_equals_the_ace_beside_it():
    hands = ["9c Kh Qh Th As", "Qc Td 9d Jh 9s", "Jc Qd Jd Ks Ts", "Ac Kc Tc Ad Js"]
    start = ["pass", "order", "discard Js", "together", "As", "9s", "Ts"]
    king, ace = (
        graded(recorded("euchre", [*start, card], hands=hands, upcard="Kd", dealer=3), 3)[-1]
        for card in ("Kd", "Ad")
    )
    assert (king.grade, king.loss, king.high) == (ace.grade, ace.loss, ace.high)
    assert king.grade == "good"


@pytest.mark.parametrize(("name", "count"), [("euchre", 25), ("hearts", 3)])
def test_cards_that_are_called_equal_play_alike_and_get_one_grade(name, count):
    """Swapping the two for the rest of the hand leaves it legal, with the same result."""
    pairs = 0
    for hand in random_hands(name, count):
        reviewer = reviewer_for(hand.game, ReviewSettings(study_all=False, effort=0))
        for turn in hand.decisions():
            runs = reviewer.equal_actions(turn.view) if turn.view.phase == "play" else []
            for other in itertools.chain(*(run for run in runs if turn.action in run)):
                if other != turn.action:
                    swap = {other: turn.action, turn.action: other}
                    state = hand.game.replay(hand.setup, [swap.get(a, a) for a in hand.actions])
                    assert state.payoffs == hand.replay().payoffs
                    one, two = reviewer.grade(Case(hand, [turn, turn._replace(action=other)]))
                    assert (one.grade, one.loss, one.high) == (two.grade, two.loss, two.high)
                    pairs += 1
    assert pairs > 20


def test_a_pass_is_one_decision_in_any_order_and_with_either_equal_card():
    def passing(cards):
        actions = [f"pass {card}" for card in cards.split()]
        (found,) = graded(recorded("hearts", actions, hands=HEARTS, passing="left"), 0)
        return found

    poor, reordered, equal = map(passing, ["2h 3h 2d", "2d 3h 2h", "5h 4d 4h"])
    assert poor == reordered and poor.words == "pass 2d 2h 3h"
    assert (poor.grade, poor.loss) == (equal.grade, equal.loss) and poor.grade == "mistake"
    assert "more points" in poor.reason and len(poor.best.split()) == 4
    assert passing(poor.best.removeprefix("pass ")).grade == "good"


def test_at_hearts_the_best_move_takes_the_fewest_points():
    state = cardhall.game("hearts").deal(hands=HEARTS, passing="left")
    found = insight_into(state.view(0))
    points = [move["value"] for move in found["moves"]]
    assert points == sorted(points) and found["action"] in state.view(0).legal


def test_no_figure_rests_on_a_few_deals_and_a_review_shows_the_hints_values():
    hand = next(random_hands("kariba", 1))
    views = {turn.step: turn.view for turn in hand.decisions(0)}
    for each in decisions(hand, 0, hindsight=False):
        moves = each["insight"]["moves"]
        assert each["insight"] == insight_into(views[each["step"]])
        assert {move["action"] for move in moves} == set(views[each["step"]].legal)
        assert all(move["visits"] >= 64 and 0 <= move["value"] <= 1 for move in moves)
        assert 0 <= each["low"] <= each["loss"] <= each["high"]


def test_a_long_review_confirms_each_mistake_as_a_short_one_does():
    found = 0
    for hand in random_hands("euchre", 8):
        for quick, full in zip(graded(hand, 0, study_all=False), graded(hand, 0), strict=True):
            assert quick == full or (quick.method, quick.loss, quick.low) == ("glance", 0, 0)
            found += quick.grade == "mistake"
    assert found > 2


def test_at_kuhn_a_hopeless_call_is_a_mistake_and_a_bluff_is_not():
    cards = {"hands": ["Js", "Ks"]}
    assert graded(recorded("kuhn", ["bet"], **cards), 0)[0].grade != "mistake"
    call = graded(recorded("kuhn", ["check", "bet", "call"], **cards), 0)[-1]
    assert (call.grade, call.loss, call.best) == ("mistake", 1, "fold")

import random
from pathlib import Path

import numpy as np
import pytest

import cardhall
from cardhall import Card, poker
from cardhall.analysis.insight import insight_into
from cardhall.core.spec import resolve
from cardhall.games.holdem.bots.best import tracking
from cardhall.games.holdem.bots.best.advice import ranges_of
from cardhall.games.holdem.bots.best.reading import partly_by_strength
from cardhall.games.holdem.bots.spots import board_of, spot_of
from cardhall.poker.ranges.combos import CELL_NAMES, COMBO_CARDS, COMBO_CELLS, COMBO_INDEX
from cardhall.poker.vectors import live_hands

GAME = cardhall.game("holdem")
TO_THE_TURN = ["raise 6", "call", "check", "check"]
TO_THE_RIVER = [*TO_THE_TURN, "check", "check"]


def best(spec="best", game=GAME):
    return cardhall.bot(spec, game=game, seed=1)


def turn_after(actions, game=GAME, **cards):
    state = game.replay(cards or {"hands": ["QsJd"], "board": "Kh8d3c2sTh"}, actions)
    return state.view(state.turn)


def share(actions, action, **options):
    """Of all hands."""
    game = cardhall.game("holdem", **options)
    return np.mean(best(game=game).range_probabilities(turn_after(actions, game)).get(action, 0))


def wild_action(view, rng):
    if view.min_raise and rng.random() < 0.25:
        extra = int((view.max_raise - view.min_raise) * rng.random() ** 9)
        return f"raise {view.min_raise + extra}"
    return "fold" if view.to_call and len(view.in_hand) > 2 and rng.random() < 0.5 else "call"


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("best", {"stack": (37, 1000)}),
        ("best", {"stack": 3000, "blinds": (50, 100), "ante": 12}),
        ("best", {"betting": "limit", "seats": 3}),
        ("best", {"betting": "pot-limit"}),
        ("best", {"seats": 4, "stack": (1, 30, 200, 90), "blinds": (1, 2, 4)}),
        ("best:effort=0", {"seats": 10, "ante": 1}),
        ("best:effort=0", {"stack": 3, "blinds": (0, 2)}),
        ("best:effort=0", {"betting": "limit"}),
    ],
)
def test_every_action_that_it_may_take_is_legal(spec, options):
    game, rng = cardhall.game("holdem", **options), random.Random(1)
    bot = best(spec, game)
    for deal in range(3 if spec == "best" else 6):
        state = game.deal(seed=deal, button=deal % game.seats)
        while not state.over:
            view = state.view(state.turn)
            chances, by_hand = bot.probabilities(view), bot.range_probabilities(view)
            assert sum(by_hand.values()) == pytest.approx(np.ones(1326))
            held = COMBO_INDEX[view.hand[0].id, view.hand[1].id]
            assert chances == pytest.approx({a: p[held] for a, p in by_hand.items() if p[held]})
            assert view.to_call or "fold" not in chances
            for action in by_hand:
                after = state.copy()
                after.play(action)
                assert after.actions[-1] == action
            state.play(wild_action(view, rng) if rng.random() < 0.8 else bot.act(view))


def test_its_probabilities_depend_on_the_view_alone():
    views = [turn_after([*TO_THE_TURN, "raise 7", "call", *more]) for more in ([], ["raise 31"])]
    in_order = [best().probabilities(view) for view in views]
    tracking._late_step.cache_clear()
    assert [best().probabilities(view) for view in views[::-1]] == in_order[::-1]


@pytest.mark.parametrize(("depth", "ante"), [(2, 0), (4, 0), (6, 0), (6, 0.125)])
def test_short_stacks_call_all_ins_about_as_the_push_or_fold_chart_does(depth, ante):
    calls = share(["allin"], "call", stack=8 * depth, blinds=(4, 8), ante=int(8 * ante))
    assert calls == pytest.approx(poker.push_fold(depth, ante=ante).call.share, abs=0.07)


def test_it_moves_smoothly_between_depths():
    calls = [share(["allin"], "call", stack=stack) for stack in (*range(8, 42, 2), 100, 1000)]
    assert max(np.diff(calls)) < 0.02 and min(np.diff(calls[:-2])) > -0.15
    assert calls[0] > 0.6 and calls[-1] < 0.05


def test_it_plays_more_hands_with_antes_and_in_later_positions():
    assert share([], "fold", stack=40, ante=1) < share([], "fold", stack=40)
    assert share([], "fold", stack=60, ante=1) < 0.8 * share([], "fold", stack=40)  # equally deep
    folds = [share(["fold"] * before, "fold", seats=9) for before in (0, 3, 5, 6)]
    assert folds == sorted(folds, reverse=True)
    assert 0.82 < folds[0] < 0.92 and 0.4 < folds[-1] < 0.65


@pytest.mark.parametrize(
    "actions", [["allin"], ["call"] * 8, ["raise 4", "raise 6", "raise 8", "raise 10", "raise 12"]]
)
def test_at_a_full_table_it_never_folds_aces(actions):
    game = cardhall.game("holdem", seats=9)
    seat = turn_after(actions, game).seat
    view = turn_after(actions, game, hands=[""] * seat + ["AsAd"])
    assert "fold" not in best(game=game).probabilities(view)


@pytest.mark.parametrize("actions", [[], ["call"], ["raise 5"], ["raise 7", "fold", "call"]])
def test_at_a_full_table_it_does_not_go_all_in_for_many_pots(actions):
    game = cardhall.game("holdem", seats=9, stack=300)
    mix = best(game=game).range_probabilities(turn_after(actions, game))
    aces = COMBO_INDEX[Card("As").id, Card("Ad").id]
    assert "allin" not in mix
    assert sum(mix[action][aces] for action in mix if action != "fold") == pytest.approx(1)


def test_it_does_not_attack_a_limp_with_any_two_cards():
    assert share(["call", *["fold"] * 7], "check", seats=9) > 0.25


@pytest.mark.parametrize("limpers", [2, 5, 8])
def test_it_raises_a_crowd_of_limpers_only_with_good_hands(limpers):
    game = cardhall.game("holdem", seats=9)
    mix = best(game=game).range_probabilities(turn_after(["call"] * limpers, game))
    raises = sum(chances.mean() for action, chances in mix.items() if action.startswith("raise"))
    assert 0.02 < raises < 0.15


@pytest.mark.parametrize("size", [200, 300, 350])
def test_an_open_of_another_size_is_read_as_the_charts(size):
    game = cardhall.game("holdem", seats=6, blinds=(50, 100), stack=10_300)
    usual, other = (
        ranges_of(turn_after(["fold", f"raise {total}"], game))[3] for total in (250, size)
    )
    assert other @ poker.Range("top 25%")._weights > 0.8
    assert np.abs(usual - other).sum() < 0.1


@pytest.mark.parametrize("bet", ["raise 2", "raise 12", "raise 70", "allin"])
@pytest.mark.parametrize("before", [TO_THE_TURN, TO_THE_RIVER])
def test_it_never_folds_the_nuts_nor_pays_off_with_nothing(before, bet):
    nuts, nothing = (
        best().probabilities(turn_after([*before, "check", bet], hands=[cards], board="KhQdJc4s7h"))
        for cards in ("AsTs", "3s2s")
    )
    assert "fold" not in nuts
    assert bet == "raise 2" or "call" not in nothing


def test_it_defends_against_a_bet_of_any_size_as_a_full_solve_of_its_ranges_does():
    board, hands = "Kh8d3c2sJh", [f"{Card(a)}{Card(b)}" for a, b in COMBO_CARDS.tolist()]
    tracked = best().advise(turn_after(TO_THE_RIVER, board=board)).ranges
    ranges = [
        poker.Range(dict(zip(hands, (tracked[seat] / tracked[seat].max()).tolist(), strict=True)))
        for seat in range(2)
    ]
    sizes = {"bets": "2c,5c,12c,40c", "raises": "75%", "max_raises": 2}
    solution = poker.solve(*ranges, board=board, pot=12, stack=194, **sizes)
    for chips in (2, 5, 12, 40):
        view = turn_after([*TO_THE_RIVER, "check", f"raise {chips}"], board=board)
        folds = best().advise(view).ranges[0] @ best().range_probabilities(view)["fold"]
        solved = solution.node("check", f"bet {chips}").strategy()["fold"]
        # The full solve never makes the tiny bet, so its answer is only a bound on the folds.
        assert (0.02 if chips == 2 else solved - 0.07) < folds < solved + 0.05


@pytest.mark.parametrize(
    ("seats", "opening"), [(2, ["raise 6"]), (6, [*["fold"] * 3, "raise 6", "fold"])]
)
def test_after_two_checked_streets_a_small_bluff_about_breaks_even(seats, opening):
    folds = []
    for deal in range(12):
        state = cardhall.game("holdem", seats=seats).deal(seed=deal)
        for action in [*opening, *TO_THE_RIVER[1:], "check", "raise 2"]:
            state.play(action)
        view = state.view(state.turn)
        folds.append(
            best().advise(view).ranges[view.seat] @ best().range_probabilities(view)["fold"]
        )
    assert np.mean(folds) == pytest.approx(2 / (12 + 2), abs=0.06)


def test_an_opponent_is_read_partly_by_strength_and_as_often():
    view = turn_after([*TO_THE_RIVER, "check"], board="KhQdJc4s7h")
    spot, board = spot_of(view), board_of(view)
    weights = 1.0 * live_hands(board) / 1081
    mix = {"check": np.full(1326, 0.7), "raise 9": np.full(1326, 0.3)}
    bets, checks = (partly_by_strength(spot, mix, a, weights, board) for a in ("raise 9", "check"))
    nuts, nothing = (COMBO_INDEX[Card(a).id, Card(b).id] for a, b in (("As", "Ts"), ("3s", "2s")))
    assert bets[nuts] > 2 * bets[nothing] > 0
    assert checks[nothing] > 1.5 * checks[nuts] > 0
    assert weights @ bets / (weights @ checks) == pytest.approx(3 / 7, abs=0.01)


def test_hints_give_the_mix_and_values_that_make_sense():
    view = turn_after(TO_THE_RIVER, hands=["AsTs"], board="KhQdJc4s7h")
    rows = insight_into(view)["best"]
    chances = {row["action"]: row["chance"] for row in rows if row["chance"]}
    assert sum(chances.values()) == pytest.approx(1)
    assert all(row["value"] >= 11 for row in rows)  # the nuts win the pot of 12, or rarely half
    assert "chips" in resolve(GAME.spec.hints)(GAME)(view)


@pytest.mark.parametrize("before", [TO_THE_TURN, TO_THE_RIVER])
def test_facing_a_bet_its_values_agree_with_its_mix(before):
    spot = spot_of(view := turn_after([*before, "check", "raise 9"]))
    step = tracking.follow(spot, board_of(view), 1)
    values = {a: np.nan_to_num(v) for a, v in step.weighed.values.items()}
    lost = np.max(list(values.values()), 0) - sum(step.mix[a] * values[a] for a in values)
    assert step.ranges[0] @ lost < 0.04 * view.pot


def test_a_bet_off_the_menu_can_be_valued():
    view = turn_after(TO_THE_TURN, hands=["3s2s"], board="KhQdJc8d")
    values = best().advise(view, also="allin").values
    assert values["allin"] < -1 < values["check"] < 3


@pytest.mark.parametrize("effort", [-1, 4, "high"])
def test_a_wrong_effort_is_refused(effort):
    with pytest.raises(cardhall.CardhallError, match="effort must be"):
        best(f"best:effort={effort}")


def test_a_higher_effort_searches_earlier():
    view = turn_after(["raise 6", "call", "check", "raise 9"], cardhall.game("holdem", stack=40))
    blueprint = best("blueprint", view.game).range_probabilities(view)
    assert best().range_probabilities(view)["fold"] == pytest.approx(blueprint["fold"])
    assert best("best:effort=2").range_probabilities(view)["fold"] != pytest.approx(
        blueprint["fold"]
    )
    assert best("best:effort=2").advise(view).values["fold"] == pytest.approx(0, abs=1e-3)


def test_the_shipped_policies_are_small():
    files = Path(cardhall.__file__).parent.rglob("*")
    shipped = [path for path in files if path.suffix in (".policy", ".chart")]
    assert 10_000_000 < sum(path.stat().st_size for path in shipped) <= 20_000_000


def test_it_plays_the_chart_that_users_see():
    view = turn_after(
        ["fold"] * 3, cardhall.game("holdem", seats=6, blinds=(50, 100), stack=10_000)
    )
    chart = poker.preflop(seats=6, stack=100).node("fold", "fold", "fold")
    folds = best(game=view.game).range_probabilities(view)["fold"]
    by_cell = np.array([chart.strategy(name)["fold"] for name in CELL_NAMES])
    assert folds == pytest.approx(by_cell[COMBO_CELLS], abs=0.04)


def test_the_big_blind_defends_a_suited_ace_against_the_button():
    game = cardhall.game("holdem", seats=6, blinds=(50, 100), stack=10_000)
    view = turn_after([*["fold"] * 3, "raise 300", "fold"], game, hands=["", "As3s"])
    assert view.seat == 1 and "fold" not in best(game=game).probabilities(view)


def test_the_button_opens_wider_with_a_big_blind_ante():
    game, folds = cardhall.game("holdem", seats=9, blinds=(50, 100), stack=4000), []
    for ante in (0, 100):
        state = game.deal(seed=0, antes=[0, ante, *[0] * 7])
        for _ in range(6):
            state.play("fold")
        folds.append(best(game=game).range_probabilities(state.view(state.turn))["fold"].mean())
    assert folds[1] < folds[0] - 0.03


@pytest.mark.parametrize("seats", [6, 9])
def test_no_size_of_an_open_gives_its_hand_away(seats):
    game = cardhall.game("holdem", seats=seats, blinds=(50, 100), stack=10_000)
    mix, premium = best(game=game).range_probabilities(turn_after([], game)), poker.Range("TT+,AQ+")
    opens = [chances for action, chances in mix.items() if action != "fold" and chances.any()]
    assert opens and all(each @ premium._weights < 0.6 * each.sum() for each in opens)


def test_on_a_bubble_a_covered_stack_calls_less():
    game, calls = cardhall.game("holdem", seats=4, blinds=(50, 100)), []
    for prizes in ({}, {"prizes": [50, 30, 20]}):
        state = game.deal(seed=0, stacks=[4000, 1200, 300, 1200], button=3, **prizes)
        for action in ("fold", "fold", "allin"):
            state.play(action)
        calls.append(best(game=game).range_probabilities(state.view(state.turn))["call"].mean())
    assert calls[1] < 0.6 * calls[0]

"""Betting, pots and tables, on small cases with known answers."""

import random

import pytest

import cardhall
from cardhall import CardhallError, IllegalAction


def played(*actions, setup=None, **options):
    state = cardhall.game("holdem", **options).deal(seed=1, **(setup or {}))
    for action in actions:
        state.play(action)
    return state


def to_act(state):
    return state.view(state.turn)


def test_a_short_all_in_does_not_reopen_the_betting():
    state = played("allin", "call", "allin", "call", seats=4, stack=(19, 200, 16, 200))
    assert (state.turn, to_act(state).legal) == (3, ("fold", "call"))
    with pytest.raises(IllegalAction, match="does not reopen"):
        state.play("raise 100")


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_it():
    state = played("raise 10", "allin", "allin", "call", seats=4, stack=(18, 200, 200, 14))
    assert (state.turn, to_act(state).min_raise) == (2, 26)


def test_all_in_for_less_than_a_raise_is_legal():
    state = played("raise 100", stack=(150, 500))
    assert to_act(state).legal == ("fold", "call", "allin")
    state.play("raise 150")
    assert state.actions[-1] == "allin"


def test_minimum_raises():
    assert to_act(played("call", "check", "bet 2")).min_raise == 4
    assert to_act(played(seats=4, blinds=(1, 2, 4))).min_raise == 8
    assert to_act(played("call", "check", "bet 10", stack=(14, 200))).min_raise == 20


def test_the_big_blind_still_acts_when_all_call():
    view = to_act(played("call", "call", seats=3))
    assert (view.seat, view.street, view.legal[0]) == (1, "preflop", "check")


def test_heads_up_order_and_the_end_of_a_street():
    assert played().turn == 1 == to_act(played()).button
    assert played("call", "check").turn == 0
    assert to_act(played("call", "check", "check", "bet 2", "call")).street == "turn"


def test_a_big_blind_that_is_all_in_is_never_asked_and_sets_the_full_price():
    state = played(seats=3, stack=(200, 1, 200))
    assert to_act(state).to_call == 2
    while not state.over:
        assert state.turn != 1
        state.play("call")


def test_against_a_lone_all_in_there_is_only_call_or_fold():
    assert to_act(played("allin", stack=(500, 200))).legal == ("fold", "call")


def test_half_pot_is_left_out_when_it_is_not_legal():
    view = to_act(played("raise 300", "raise 900", stack=1200, blinds=(50, 100)))
    assert view.legal == ("fold", "call", "allin")


def test_side_pots():
    setup = {"hands": ["AsAh", "KsQd", "KhQc"], "board": "2c 7d 9h 3s 4d"}
    state = played("allin", "call", "call", seats=3, stack=(50, 100, 100), setup=setup)
    assert state.view(None).stacks == (150, 50, 50)


def test_the_odd_chip_goes_left_of_the_button():
    setup = {"board": "As Ks Qs Js Ts"}
    state = played("call", "fold", *["check"] * 7, seats=3, setup=setup)
    assert [(e.seat, e.value) for e in state.events if e.kind == "win"] == [(1, 3), (2, 2)]


def test_an_uncalled_bet_comes_back_and_nobody_shows():
    state = played("raise 50", "fold")
    assert state.payoffs == (-2, 2)
    assert state.view(0).shown == ((), ())


def test_limit_is_capped_and_doubles_on_the_turn():
    state = played("raise 4", "raise 6", "raise 8", betting="limit")
    assert to_act(state).legal == ("fold", "call")
    for action in ("call", "check", "check"):
        state.play(action)
    assert to_act(state).legal == ("check", "raise 4")


def test_pot_limit_and_spread():
    assert to_act(played(seats=3, betting="pot-limit")).max_raise == 7
    state = played("raise 22", "raise 23", betting="spread")
    assert to_act(state).legal == ("fold", "call")
    assert to_act(played("raise 22", betting="spread", stack=(10, 200))).legal == ("fold",)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("raise 3", "minimum raise is to 4"),
        ("raise 201", "maximum raise is to 200"),
        ("raise 4.5", "whole chips"),
        ("check", "1 to call"),
        ("shove", "the actions are"),
        (None, "text, not NoneType"),
        (["call"], "text, not list"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(action, reason):
    state = played()
    with pytest.raises(IllegalAction, match=reason):
        state.play(action)
    assert to_act(state) == to_act(played())


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"seats": 11}, "from 2 to 10"),
        ({"stak": 5}, "did you mean stack"),
        ({"stack": (1, 2, 3)}, "one a seat"),
        ({"stack": 10**12 + 1}, "1,000,000,000,000"),
        ({"blinds": (2, 1)}, "must not go down"),
        ({"betting": "omaha"}, "pot-limit"),
    ],
)
def test_wrong_options(options, reason):
    with pytest.raises(CardhallError, match=reason):
        cardhall.game("holdem", **options)


def test_a_card_cannot_be_chosen_twice():
    with pytest.raises(CardhallError, match="As"):
        played(setup={"hands": ["AsKs"], "board": "A♠"})


@pytest.mark.parametrize("betting", ["no-limit", "pot-limit", "limit", "spread"])
def test_freezeouts_keep_their_chips_and_move_the_big_blind(betting):
    for seed in range(25):
        rng = random.Random(seed)
        game = cardhall.game("holdem", seats=rng.randint(2, 10), stack=40, betting=betting)
        table, last = game.table(seed=seed, double_every=8), None
        while not table.over:
            state = table.deal()
            posts = state.record["blinds"].tolist()
            assert posts.index(max(posts)) != last
            last = posts.index(max(posts))
            while not state.over:
                view = to_act(state)
                assert min(view.stacks) >= 0 and not table.is_out(view.seat)
                state.play(rng.choice(view.legal))
            assert sum(table.stacks) == 40 * game.seats


def test_blinds_stay_raised():
    table, blinds = cardhall.game("holdem").table(seed=1, schedule="2:5/10"), []
    for _ in range(3):
        state = table.deal()
        blinds.append(to_act(state).big_blind)
        state.play("fold")
    assert blinds == [2, 10, 10]


def test_changing_only_hidden_cards_changes_no_view_and_no_choice():
    setups = [
        {"hands": ["AsKd", rest], "board": f"2c 7d 9h {later}"}
        for rest, later in (("QhQc", "3s 4s"), ("5c6c", "Th Jh"))
    ]
    first, second = (played("call", "check", setup=setup) for setup in setups)
    assert first.view(None).to_dict() == second.view(None).to_dict()
    assert bytes(first.view(0)) == bytes(second.view(0))
    for spec in ("random", "tight", "equity", "best", "ismcts:sims=200"):
        choices = {cardhall.bot(spec, seed=1).act(state.view(0)) for state in (first, second)}
        assert len(choices) == 1

import pickle
import random

import numpy as np
import pytest
from support import ROOT

import cardhall
from cardhall import CardhallError, IllegalAction, rl

GOOFSPIEL = str(ROOT / "examples" / "goofspiel.py")
GAMES = [
    ("holdem", {}),
    ("holdem", {"betting": "spread", "stack": 30}),
    ("holdem", {"seats": 6, "betting": "pot-limit", "stack": (9, 50, 200, 1, 80, 80), "ante": 1}),
    ("euchre", {"farmers_hand": True, "lone_defender": True}),
    ("hearts", {"jack_of_diamonds": True}),
    ("kariba", {}),
    ("kuhn", {}),
    ("leduc", {}),
    (GOOFSPIEL, {}),
]


def after(game, actions, seat, **setup):
    code = rl.encoding(game)
    state = code.game.deal(seed=1, **setup)
    for action in actions:
        state.play(action)
    return code.split(code.encode(state.view(seat))[0])


def ones(part):
    return [index[0] if part.ndim == 1 else tuple(index) for index in np.argwhere(part).tolist()]


@pytest.mark.parametrize(("name", "options"), GAMES)
def test_observations_follow_the_view_and_nothing_else(name, options):
    code, rng, views = rl.encoding(name, **options), random.Random(1), {}
    for seed in range(15):
        state = code.game.deal(seed=seed)
        while not state.over:
            view = state.view(state.turn)
            observation, mask = code.encode(view)
            twin = code.game.sample(view, seed=seed).view(view.seat)
            assert np.array_equal(code.encode(twin)[0], observation)
            assert code.low <= observation.min() <= observation.max() <= code.high
            # Complete: views that differ have observations that differ.
            assert views.setdefault(observation.tobytes(), view) == view
            actions = [code.action(view, index) for index in np.flatnonzero(mask)]
            assert sorted(actions) == sorted(view.legal)
            assert not code.encode(state.view((view.seat + 1) % view.seats))[1].any()
            state.play(rng.choice(actions))


def test_holdem_s_parts():
    actions = ["raise 6", "call", "check", "bet 10"]
    parts = after("holdem", actions, 0, hands=["2c As"], board="2d 3c 4c")
    assert (ones(parts["hand"]), ones(parts["flop"]), ones(parts["turn"])) == (
        [0, 51],
        [1, 4, 8],
        [],
    )
    assert (ones(parts["street"]), ones(parts["button"]), ones(parts["to_act"])) == ([1], [1], [0])
    assert parts["stacks"] * 200 == pytest.approx([194, 184])
    assert [parts[name][0] * 200 for name in ("pot", "to_call")] == pytest.approx([22, 10])
    assert ones(parts["history"][..., :3]) == [
        (0, 0, 0, 1),
        (0, 1, 0, 2),
        (1, 0, 0, 1),
        (1, 1, 0, 2),
    ]
    assert parts["history"][:2, :, 0, 3].ravel() * 200 == pytest.approx([4, 6, 0, 10])


def test_a_long_raising_war_keeps_its_last_raise():
    history = after("holdem", [f"raise {total}" for total in range(4, 42, 2)], 0)["history"]
    assert history[0, 1, :, 3] * 200 == pytest.approx([4, 8, 12, 40])


def test_euchre_s_parts():
    hands = ["9c Tc Jc Qc Kc", "9d Td Jd Qd Kd", "9h Th Jh Qh Kh", "9s Ts Js Qs Ks"]
    actions = ["pass", "order", "discard 9s", "together", "9c", "9d"]
    parts = after("euchre", actions, 3, hands=hands, upcard="Ad", score=(2, 5))
    assert ones(parts["hand"]) == [11, 19, 20, 21, 22]
    assert [ones(parts[name]) for name in ("discarded", "winning", "trump")] == [[18], [6], [1]]
    assert [ones(parts[name]) for name in ("dealer", "maker", "to_act")] == [[0], [2], [3]]
    assert ones(parts["passes"]) == ones(parts["leaders"]) == [(0, 1)]
    assert ones(parts["plays"]) == [(0, 1, 0), (0, 2, 6)]
    assert parts["score"] == pytest.approx([0.5, 0.2])
    assert not after("euchre", actions, 0, hands=hands, upcard="Ad")["discarded"].any()


def test_kariba_s_parts():
    deck = [name for name in cardhall.game("kariba").view_type.animals for _ in range(8)]
    parts = after("kariba", ["2 mouse", "1 meerkat"], 1, deck=deck)
    assert (parts["hand"] * 8).tolist() == [3, 2, 0, 0, 0, 0, 0, 0]
    assert (parts["jungle"] * 8).tolist() == [3, 5, 8, 8, 8, 8, 8, 8]
    assert (parts["history"][:3, :2] * 8).tolist() == [[0, 1], [2, 0], [0, 0]]


def test_a_user_s_fields_are_read_as_they_are():
    parts = after(GOOFSPIEL, ["bid 5"], 0, pile=[3, 1, 2, 4, 5, 6, 7], scores=[-300, 2])
    assert parts["fields"].tolist() == [3, -300, 2, 0, 0, 1, *[0] * 18, 5]
    assert parts["event_values"][:4].tolist() == [5, 0, 3, 0]
    assert 5 not in np.concatenate(
        list(after(GOOFSPIEL, ["bid 5"], 1, pile=[3] * 7).values()), None
    )


def test_holdem_s_menu_can_be_set():
    code = pickle.loads(pickle.dumps(rl.encoding("holdem", bets=[3, 0.75, 0.8, 0.01])))
    view = code.game.deal().view(1)
    offered = {
        code.actions[at]: code.action(view, at) for at in np.flatnonzero(code.encode(view)[1])
    }
    assert offered == {
        "fold": "fold",
        "call": "call",
        "min raise": "raise 4",
        "raise 75% pot": "raise 5",
        "raise 300% pot": "raise 14",
        "max raise": "allin",
    }


@pytest.mark.parametrize("bets", ["1", [0], [-1], ["pot"], 2, [float("nan")], range(1, 60)])
def test_bad_bets_are_refused(bets):
    with pytest.raises(CardhallError, match="shares of the pot"):
        rl.encoding("holdem", bets=bets)


def test_other_refusals():
    code = rl.encoding("kuhn")
    state = code.game.deal()
    for index in (2, -1, 99, 0.0, "bet", None):
        with pytest.raises(IllegalAction, match=r"the mask allows 0 \(check\), 1 \(bet\)"):
            code.action(state.view(0), index)
    for view in (state, state.view(None), cardhall.game("leduc").deal().view(0)):
        with pytest.raises(CardhallError, match="not a seat's view"):
            code.encode(view)
    with pytest.raises(CardhallError, match="kuhn option 'bets'"):
        rl.encoding("kuhn", bets=[1])
    with pytest.raises(CardhallError, match="versions 1 and 2, not version 3"):
        rl.bot(print, version=3)


def test_a_function_enters_a_tournament():
    def caller(observation, mask):
        return 1

    result = cardhall.tournament(
        "holdem", [rl.bot(caller), "call", "fold"], deals=20, seed=1, jobs=2
    )
    means = {bot.name: bot.mean for bot in result.bots}
    assert means["caller"] == means["call"] > means["fold"]


def test_every_type_of_field_is_read(tmp_path):
    values = {"u1": 200, "i4": -70000, "u8": 2**63, "f4": -0.5, "f8": 1e-3, "bool": True}
    fields = "".join(f'"as_{kind}": public("{kind}"), ' for kind in values)
    source = (ROOT / "examples" / "goofspiel.py").read_text(encoding="utf-8")
    (tmp_path / "wide.py").write_text(source.replace("FIELDS = {", "FIELDS = {" + fields))
    setup = {f"as_{kind}": value for kind, value in values.items()}
    read = after(str(tmp_path / "wide.py"), [], 1, **setup)["fields"][: len(values)]
    assert read.tolist() == pytest.approx([float(value) for value in values.values()])


@pytest.mark.parametrize("name", ["euchre", "leduc"])
def test_version_2_lists_each_moves_features_and_shows_nothing_hidden(name):
    code = rl.encoding(name, version=2)
    state = code.game.deal(seed=3)
    while not state.over:
        view = state.view(state.turn)
        (observation, mask), count = code.encode(view), len(view.legal)
        moves = code.split(observation)["moves"]
        assert [code.action(view, index) for index in np.flatnonzero(mask)] == list(view.legal)
        assert moves[:count, 0].all() and not moves[count:].any()
        assert 0 < observation.max() <= code.high
        other = code.game.sample(view, seed=1).view(view.seat)
        assert np.array_equal(code.encode(other)[0], observation)
        state.play(view.legal[-1])

"""The preflop solver: its values, what its charts should be like, and its refusals."""

import functools
import json
from pathlib import Path

import numpy as np
import pytest

import cardhall
from cardhall import CardhallError, poker
from cardhall.poker.charts.boxed import BOXED
from cardhall.poker.charts.tree import ROOT
from cardhall.poker.ranges.combos import CELL_NAMES, CELL_SIZES
from solver.plain_preflop import PlainTable

boxed = functools.lru_cache(2)(poker.preflop)


def first_in(chart):
    return chart.to_dict()["first_in"][:-1]


@pytest.mark.parametrize(
    ("options", "blinds", "antes"),
    [
        ({"stack": [40, 40], "opens": "2,3"}, [0.5, 1], [0, 0]),
        ({"stack": [60, 8, 35], "ante": 0.1, "bb_ante": 1}, [0, 0.5, 1], [0.1, 0.1, 1.1]),
        (
            {"stack": [30, 30, 12], "straddles": [2], "rake": 0.05, "rake_cap": 1},
            [2, 0.5, 1],
            [0] * 3,
        ),
        ({"stack": [14, 6, 25], "prizes": [65, 35], "limps": True}, [0, 0.5, 1], [0] * 3),
        ({"stack": [3, 9, 0.3, 6]}, [0, 0, 0.5, 1], [0] * 4),
    ],
)
def test_a_plain_best_response_confirms_values_and_gains(options, blinds, antes):
    chart = poker.preflop(**options, max_iterations=4)  # so that there is much to gain
    money = {name: options[name] for name in ("prizes", "rake", "rake_cap") if name in options}
    plain = PlainTable(chart, options["stack"], blinds, antes, **money)
    for seat in plain.seats:
        value = plain.value(seat)
        gain = chart._solver.values(ROOT, seat) @ CELL_SIZES / 1326
        in_model = chart._tree.worth[seat] + gain * (chart._solver.prize_a_chip or 1)
        assert in_model == pytest.approx(value, abs=2e-4)
        assert chart.gains[seat] == pytest.approx(plain.value(seat, best=True) - value, abs=2e-4)
    assert max(chart.gains) > 0.002
    assert max(chart.resume().gains) <= 0.001 * (100 / 45 if "prizes" in options else 1)


@pytest.mark.slow
def test_a_plain_best_response_confirms_a_boxed_chart():
    chart = boxed(seats=4)
    plain = PlainTable(chart, [100] * 4, [0, 0, 0.5, 1], [0] * 4)
    gains = [plain.value(seat, best=True) - plain.value(seat) for seat in plain.seats]
    assert gains == pytest.approx(chart.gains, abs=1e-4)


def played(stacks, prizes, hands):
    """A push-or-fold chart, and by hand and seat what it wins on the engine."""
    chart, rng = poker.push_fold(stacks, prizes=prizes), np.random.default_rng(5)
    chips = [
        2 * stack for stack in (*stacks[1:], stacks[0])
    ]  # the engine starts at the small blind
    game, results = cardhall.game("holdem", seats=3, stack=chips), np.empty((hands, 3))
    node, ranks = functools.cache(lambda path: chart.node(*path)), "23456789TJQKA"

    @functools.cache
    def folds(path, name):
        return node(path).strategy(name)["fold"]

    @functools.cache
    def worth(payoffs):
        gains = np.roll(payoffs, 1) / 2
        specks = np.maximum(stacks + gains, 1e-6 ** (3 - np.argsort(np.argsort(stacks))))
        return poker.icm(specks, prizes=prizes) if prizes else gains

    for hand in range(hands):
        state, path = game.deal(seed=hand), ()
        while not state.over:
            low, high = sorted(card.id for card in state.view(state.turn).hand)
            name = ranks[high // 4] + ranks[low // 4]
            name += "" if name[0] == name[1] else "s" if high % 4 == low % 4 else "o"
            path += (node(path).actions[rng.random() >= folds(path, name)],)
            state.play(path[-1])
        results[hand] = worth(tuple(state.payoffs))
    return chart, results


@pytest.mark.parametrize("hands", [40_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("stacks", "prizes"), [([4, 9, 6], None), ([10, 5, 15], [65, 35])])
def test_push_or_fold_wins_its_values_on_the_engine(stacks, prizes, hands):
    chart, results = played(stacks, prizes, hands)
    errors = results.std(axis=0) / np.sqrt(hands)
    print(chart.values, results.mean(axis=0), 1.96 * errors)
    stated = 0.01 * (sum(prizes) / sum(stacks) if prizes else 1)  # the model's, 0.01 big blinds
    assert (abs(results.mean(axis=0) - chart.values) < stated + 3 * errors).all()


def test_some_seats_win_what_the_others_lose():
    assert sum(poker.preflop(seats=2).values) == pytest.approx(0, abs=1e-4)
    assert sum(poker.push_fold(10, seats=6).values) == pytest.approx(0, abs=0.02)
    assert sum(poker.preflop(seats=2, rake=0.05).values) < -0.05


def test_later_seats_open_wider_and_antes_widen_play():
    for stack in (20, 100):
        plain, antes = (first_in(poker.preflop(seats=7, stack=stack, bb_ante=a)) for a in (0, 1))
        assert (plain, antes) == (sorted(plain), sorted(antes))
        assert (np.array(antes) > plain).all()
    three = functools.partial(poker.preflop, seats=3, stack=40)
    assert (np.array(first_in(three(ante=0.125))) > first_in(three())).all()


def test_six_seats_open_roughly_as_the_usual_charts_do():
    assert first_in(boxed(seats=6))[:4] == pytest.approx([0.17, 0.22, 0.28, 0.43], abs=0.05)


def test_rake_tightens_the_big_blinds_calls():
    free, raked = (poker.preflop(seats=3, rake=rake).node("button opens, BB") for rake in (0, 0.05))
    assert raked.strategy()["call"] < free.strategy()["call"] - 0.03


@pytest.mark.parametrize("solve", [poker.push_fold, poker.preflop])
def test_a_bubble_tightens_the_calls_of_a_covered_stack(solve):
    chips, bubble = (
        solve(stack=[4, 12, 30, 12], prizes=prizes).node("small blind shoves").strategy()["call"]
        for prizes in (None, [50, 30, 20])
    )
    assert bubble < chips / 2


def test_when_the_winner_takes_all_prizes_are_chips():
    stacks = [12, 5, 30]
    chips, prize = poker.push_fold(stacks), poker.push_fold(stacks, prizes=[47])
    assert first_in(prize) == pytest.approx(first_in(chips), abs=0.005)
    assert prize.values == pytest.approx(np.add(stacks, chips.values), abs=0.002)


@pytest.mark.parametrize(
    "options", [{"seats": 6}, {"seats": 6, "stack": 20}, {"seats": 3, "opens": "2,4.75"}]
)
def test_no_size_is_used_only_by_the_best_hands(options):
    chart, best = poker.preflop(**options), np.isin(CELL_NAMES, ["AA", "KK", "QQ", "AKs", "AKo"])
    lines = [[seat] for seat in chart.positions[:-1]]
    lines += [[f"{seat} opens", "BB"] for seat in chart.positions[:-1]]
    for line in lines:
        node = chart.node(*line).to_dict()
        taken = np.array([hand["strategy"] for hand in node["hands"]]).T * CELL_SIZES
        for action, combinations in zip(node["actions"], taken, strict=True):
            if combinations.sum() > 2:
                assert combinations[best].sum() < 0.75 * combinations.sum(), (line, action)


@pytest.mark.parametrize(("stack", "ante"), BOXED)
def test_a_boxed_chart_fits_the_model_as_it_is(stack, ante):
    for seats in (3, 4, 5):  # at larger tables, the first folds make the later gains smaller
        chart = poker.preflop(seats=seats, stack=stack, bb_ante=ante)
        assert chart._solver.iterations == 0
        assert max(chart.gains) < 0.002


def test_a_smaller_table_is_a_larger_one_after_its_folds():
    line = "cutoff opens, button calls, BB"
    assert boxed(seats=9).node(line).strategy() == boxed(seats=4).node(line).strategy()
    assert max(boxed(seats=9).gains) < 0.001


def test_a_node():
    chart = boxed(seats=6)
    node = chart.node("fold", "fold", "fold", "raise 2.5", "fold")
    assert (node.player, node.actions, node.pot) == ("BB", ["fold", "call", "raise 10"], 4)
    assert chart.node("the button opens to 2.5bb, big blind").path == node.path
    assert node.strategy("KsTd") == node.strategy("KTo")
    assert sum(node.strategy().values()) == pytest.approx(1)
    assert node.values("72o")["fold"] == 0 > node.values("72o")["call"]
    assert node.ranges[3].share == pytest.approx(first_in(chart)[3], abs=1e-3)
    assert node.ranges[5].share == 1
    json.dumps(node.to_dict(), allow_nan=False)
    crowded = chart.node("raise", "call", "call", "call")
    assert crowded.forced
    with pytest.raises(CardhallError, match="nobody acts here"):
        chart.node(*node.path, "call").strategy()


def test_sizes_by_position_limps_and_straddles():
    rough = functools.partial(poker.preflop, seats=4, max_iterations=1)
    chart = rough(opens={"button": [2, 3], "SB": 4}, three_bets="3.5; BB: 5", limps=False)
    assert [chart.node(seat).actions[1:] for seat in ("CO", "BTN", "SB")] == [
        ["raise 2.5"],
        ["raise 2", "raise 3"],
        ["raise 4"],
    ]
    assert chart.node("BTN raises to 2").actions[-1] == "raise 7"
    assert chart.node("BTN raises to 2, call").actions[-1] == "raise 12"
    assert rough(limps=True).node("call", "call", "call").actions == ["check", "raise 5.5"]
    straddled = rough(straddles=[2])
    assert (straddled.node().player, straddled.node().actions[-1]) == ("BTN", "raise 5")
    assert straddled.node("BB calls").actions[0] == "check"


def test_every_line_is_one_that_the_engine_plays():
    rng = np.random.default_rng(0)
    for _ in range(12):
        seats = int(rng.integers(2, 6))
        stacks = rng.choice([1.5, 3, 3.5, 8, 11, 40, 100], seats)
        chart = poker.preflop(stack=stacks, limps=True, players=3, max_iterations=1)
        shift = 2 if seats > 2 else 1
        chips = [int(100 * stack) for stack in np.roll(stacks, shift)]
        game = cardhall.game("holdem", seats=seats, stack=chips, blinds="50,100")
        for _ in range(25):
            state, node = game.deal(seed=0), chart.node()
            while node.player:
                assert state.turn == (chart.positions.index(node.player) + shift) % seats
                assert state.view(state.turn).pot == round(100 * node.pot)
                verb, *total = (action := str(rng.choice(node.actions))).split()
                state.play(f"raise {round(100 * float(total[0]))}" if total else verb)
                node = chart.node(*node.path, action)
            assert state.over or state.view(state.turn).street == "flop"


def test_locking_saving_and_going_on(tmp_path):
    chart = poker.preflop(seats=2, stack=30)
    timid = chart.lock({"raise": {"allin": "QQ+", "fold": "rest"}}, max_iterations=20)
    assert timid.node("raise").locked
    assert timid.node("raise").strategy("AKs")["fold"] == 1
    timid.save(tmp_path / "a.chart")
    again = poker.Chart.open(tmp_path / "a.chart")
    assert again.to_dict() == timid.to_dict()
    assert again.resume().node().to_dict() == timid.resume().node().to_dict()
    assert timid.node().strategy("72o")["raise 2.5"] > 0.99
    assert max(timid.gains) < 0.001 < timid.values[0] - chart.values[0]
    (tmp_path / "cut").write_bytes((tmp_path / "a.chart").read_bytes()[:900])
    with pytest.raises(CardhallError, match="damaged"):
        poker.Chart.open(tmp_path / "cut")


def test_a_stored_chart_opens():
    chart = poker.Chart.open(Path(__file__).parents[1] / "samples" / "push-fold-1.chart")
    assert chart.node().strategy()["allin"] == pytest.approx(0.583, abs=0.005)


def test_a_line_leads_to_a_flop():
    spot = poker.spot("six seats, button opens, big blind calls")
    ranges = boxed(seats=6).node("BTN raises, BB calls").ranges
    assert spot == {"oop": str(ranges[5]), "ip": str(ranges[3]), "pot": 55, "stack": 975}
    assert poker.solve(**spot, board="Ks7h2d3c4c", bets="50%", raises="none").iterations
    for line, pot, stack in (
        ("4-max, 40bb, big blind ante, CO opens, SB 3-bets and the cutoff calls.", 220, 300),
        ("heads-up, button opens to 3, BB calls", 60, 970),
        ("3 seats, small blind limps", 20, 990),
    ):
        assert [poker.spot(line)[key] for key in ("pot", "stack")] == [pot, stack]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("button opens", "nobody has called"),
        ("cutoff opens, button calls, big blind calls", "3 players see this flop"),
        ("button opens, cutoff calls", "CO does not get to act"),
        ("button 3-bets", "'button 3-bets' is not in the tree; for BTN, choose from fold, raise"),
        ("button limps", "turn limps on"),
        ("button dances", "cannot read"),
        ("3 seats, hijack opens", "unknown position at 3 seats"),
        ("10bb, button shoves, big blind calls", "no betting is left"),
        ("nine seats, 73bb, button opens, BB calls", "no chart in the box"),
        ("", "a line is"),
    ],
)
def test_a_line_that_leads_to_no_flop(line, reason):
    with pytest.raises(CardhallError, match=reason):
        poker.spot(line, solve=False)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"prizes": [20, 30]}, "must not rise"),
        ({"seats": 2, "prizes": [3, 2, 1]}, "more prizes"),
        ({"seats": 2, "prizes": [1, 1]}, "nothing to play for"),
        ({"seats": 10}, "seats must be"),
        ({"seats": 3, "stack": [10, 10]}, "one stack for each of 3 seats"),
        ({"stack": [10, 0]}, "the stack of BB"),
        ({"stack": 1, "bb_ante": 1}, "leaves nothing"),
        ({"straddles": [1.5]}, "a straddle after 1"),
        ({"rake": 0.05, "prizes": [1]}, "not raked"),
        ({"opens": "big"}, "cannot read the opens"),
        ({"opens": {"middle": 3}}, "unknown position"),
        ({"three_bets": 0.5}, "a size of the three-bets"),
        ({"max_memory": 10**6}, r"tree of [\d,]+ nodes needs [\d.]+ MB.* fewer sizes"),
        ({"seats": 9, "limps": True, "players": 9}, r"over 3,000,000 nodes.* GB.* limps off"),
        ({"seats": 2, "locks": {"root": {"fold": "AsKs"}}}, "all suits alike"),
        ({"seats": 2, "locks": {"fold": {"fold": 1}}}, "nobody acts there"),
    ],
)
def test_bad_input(options, reason):
    with pytest.raises(CardhallError, match=reason):
        poker.preflop(**options)

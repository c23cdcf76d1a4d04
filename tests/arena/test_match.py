import json
import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy import stats

import cardhall
from cardhall import CardhallError
from cardhall.records.reading import read_hands


def dice(view):
    return random.choice(view.legal) if np.random.random() < 0.5 else "call"


def test_known_results():
    result = cardhall.match("holdem", ["raise", "fold"], deals=50, seed=1)
    assert [(b.name, b.mean) for b in result.bots] == [("raise", 75), ("fold", -75)]
    unseen = 1 - 0.05 ** (1 / 50)  # the share of deals that could cost a stack, and not show in 50
    expected = (75 - unseen * 10_075, 75 + unseen * 9_925)
    assert (result.bots[0].low, result.bots[0].high) == pytest.approx(expected)
    mirror = cardhall.match("holdem", ["tight", "tight"], deals=50, seed=1)
    assert [(bot.name, bot.mean) for bot in mirror.bots] == [("tight-1", 0), ("tight-2", 0)]
    assert "did the same on every deal" in str(mirror)


def test_without_bounds_the_interval_is_students_over_the_logged_deals(tmp_path):
    game = cardhall.game("holdem", seats=4, blinds=(5, 10), stack=1000)
    game.payoff_bounds = None
    result = cardhall.match(game, ["tight", "random"], deals=300, seed=2, out=tmp_path)
    by_deal, seats = defaultdict(list), Counter()
    for hand in read_hands(tmp_path):
        seat = hand.players.index("tight")
        by_deal[hand.notes["deal"]].append((hand.payoffs[seat] * 10, hand.setup))
        seats[seat] += 1
    assert all(setup == hands[0][1] for hands in by_deal.values() for _, setup in hands)
    assert seats == dict.fromkeys(range(4), 300)
    scores = [np.mean([won for won, _ in hands]) for hands in by_deal.values()]
    tight, filler = result.bots
    expected = stats.t.interval(0.95, 299, np.mean(scores), stats.sem(scores))
    assert (tight.low, tight.high) == pytest.approx(expected)
    assert filler.mean == pytest.approx(-tight.mean / 3)


def test_neighbours_vary_and_partners_stay_together(tmp_path):
    cardhall.match("holdem", ["call", "fold", "raise"], deals=200, seed=1, out=tmp_path / "a")
    hands = [hand.players for hand in read_hands(tmp_path / "a")]
    lefts = Counter(players[players.index("call") - 1] for players in hands)
    assert 240 < lefts["fold"] < 360
    cardhall.match("euchre", ["basic", "random"], deals=10, seed=1, out=tmp_path / "b")
    assert all(hand.players[:2] == hand.players[2:] for hand in read_hands(tmp_path / "b"))


@pytest.mark.parametrize(
    ("game", "bots"), [("holdem", ["tight", "random", "raise"]), ("euchre", ["basic", "random"])]
)
def test_the_compiled_loop_gives_what_the_python_loop_does(tmp_path, game, bots):
    fast = cardhall.match(game, bots, deals=5050, seed=3)
    logged = cardhall.match(game, bots, deals=5050, seed=3, out=tmp_path)
    assert fast.to_dict() == logged.to_dict()
    assert fast.bots[0]._stats.decisions == 0 < logged.bots[0]._stats.decisions


def test_the_same_seed_gives_the_same_result_however_it_is_run():
    random.seed(5)
    before = random.getstate()
    results = [
        cardhall.match("holdem", [dice, "random"], deals=450, seed=4, **how).to_dict()
        for how in ({}, {"jobs": 2}, {"isolate": True})
    ]
    assert results[0] == results[1] == results[2]
    assert random.getstate() == before
    assert cardhall.match("holdem", [dice, "random"], deals=450, seed=5).to_dict() != results[0]


def test_a_bot_cannot_remember_the_mirrored_cards(tmp_path):
    (tmp_path / "memory.py").write_text(
        "seats = {}\n"
        "def act(view):\n"
        "    if view.street == 'river':\n"
        "        assert seats.setdefault(view.board, view.seat) == view.seat\n"
        "    return 'call'\n"
    )
    for isolate in (False, True):
        bots = [str(tmp_path / "memory.py"), "call"]
        result = cardhall.match("holdem", bots, deals=30, seed=1, isolate=isolate)
        assert result.bots[0].faults["crash"] == 0


def test_a_learner_sees_each_hand_end_and_is_told_how_short_its_life_is():
    ends = []

    class Learner:
        def act(self, view):
            return "call"

        def observe(self, view):
            ends.append(view.over)

    result = cardhall.match("holdem", [Learner(), "random"], deals=300, seed=1)
    assert ends == [True] * 600
    assert "Learner may still be learning when its memory is wiped, after 12 deals" in str(result)


def test_faults_are_counted_and_cost_only_the_turn():
    def illegal(view):
        return "raise 3" if view.street == "preflop" else None

    def crash(view):
        raise SystemExit

    results = [
        cardhall.match("holdem", [b, "call"], deals=20, seed=1) for b in (illegal, crash, "fold")
    ]
    assert len({result.bots[0].mean for result in results}) == 1
    assert results[0].bots[0].faults == {"illegal": 100, "crash": 0, "timeout": 0}
    assert results[1].bots[0].faults == {"illegal": 0, "crash": 100, "timeout": 0}
    assert "the minimum raise is to 4" in str(results[0])
    assert "raise SystemExit" in str(results[1])


def test_strict_stops_at_the_first_fault():
    def hates_aces(view):
        return "no" if view.hand[0].rank == view.hand[1].rank == 14 else "call"

    first = cardhall.match("holdem", [hates_aces, "call"], deals=900, seed=1)._first_fault()
    result = cardhall.match("holdem", [hates_aces, "call"], deals=900, seed=1, strict=True)
    assert (result.stopped, result.deals, result._first_fault()) == ("fault", first.deal, first)


def test_endless_raising_is_cut_short():
    def least(view):
        return f"raise {view.min_raise}"

    game = cardhall.game("holdem", stack=10**12)
    assert cardhall.match(game, [least, least], deals=1, seed=1).deals == 1


def test_one_deal_has_no_interval_and_json_has_no_infinity():
    result = cardhall.match("holdem", ["random", "call"], deals=1, seed=1)
    assert result.bots[0].high == math.inf
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["bots"][0]["high"] is None


@pytest.mark.parametrize(
    ("game", "bots"), [("holdem", ["tight", "fold"]), ("euchre", ["basic", "random"])]
)
def test_whole_games(game, bots):
    result = cardhall.match(game, bots, games=15, seed=1)
    assert result.unit == "win rate" and result.bots[0].mean > 0.7
    assert sum(bot.mean for bot in result.bots) == pytest.approx(1)


def test_names_stay_text():
    result = cardhall.match("holdem", ["<b>x\x1b[2J=call", "fold"], deals=5, seed=1)
    assert "\x1b" not in str(result) and "<b>" not in result._repr_html_()


@pytest.mark.parametrize(
    ("game", "bots", "options", "reason"),
    [
        ("holdem", ["call"], {}, "at least two"),
        ("holdem", "call fold", {}, "is a list"),
        ("kuhn", ["random"] * 3, {}, "too few for 3"),
        ("holdem", ["call", 7], {}, "not a bot"),
        ("holdem", ["call", "fold"], {"deals": 0}, "deals must be"),
        ("holdem", ["call", "fold"], {"jobs": 0}, "jobs must be"),
        ("holdem", ["call", "fold"], {"clock": math.nan}, "clock must be"),
        ("holdem", ["call", "fold"], {"resume": True}, "name the run's folder"),
        ("holdem", ["call", "fold"], {"options": {"double_every": 5}}, "whole games"),
        ("kuhn", ["random"] * 2, {"games": 5}, "whole game already"),
        ("holdem", ["call", "cmd:./no-such-program"], {}, "cannot run"),
    ],
)
def test_refusals(game, bots, options, reason):
    with pytest.raises(CardhallError, match=reason):
        cardhall.match(game, bots, **options)


@pytest.mark.parametrize("play", [cardhall.match, cardhall.tournament])
def test_a_sit_and_go_reports_the_places_and_prizes_that_its_log_shows(tmp_path, play):
    options = {"seats": 4, "stack": 20, "prizes": [70, 30], "schedule": "3:2/4"}
    settings = {"games": 12, "seed": 1, "options": options, "out": tmp_path}
    result = play("holdem", ["tight", "raise"], **settings)
    games = defaultdict(list)
    for hand in read_hands(tmp_path):
        games[hand.notes["deal"], hand.notes["rotation"]].append(hand)
    finishes = []
    for hands in games.values():
        # By seat: its last hand, and its chips after that hand and before it.
        ends = {
            seat: (number, stack + hand.payoffs[seat], stack)
            for number, hand in enumerate(hands)
            for seat, stack in enumerate(hand.setup.get("stacks", [20] * 4))
            if stack
        }
        order = sorted(ends.values(), reverse=True)
        for seat, end in ends.items():
            if hands[0].players[seat] == "tight":
                finishes.append([(end == other) / order.count(end) for other in order])
    tight = next(bot for bot in result.bots if bot.name == "tight")
    shares = np.mean(finishes, axis=0)
    assert [place.mean for place in tight.places] == pytest.approx(shares)
    assert (result.unit, tight.mean) == ("prize share", pytest.approx(shares[:2] @ [0.7, 0.3]))
    assert all(0 <= each.low <= each.mean < each.high <= 1 for each in (tight, *tight.places))
    assert "blinds 2/4 from hand 3 · prizes 70/30" in str(result) and "place (95%" in str(result)
    for name in ("hands.jsonl", "result.json"):
        table = json.loads((tmp_path / name).read_text().splitlines()[0])["table"]
        assert (table["schedule"], table["prizes"]) == ([[3, [2, 4]]], [70, 30])
    assert play("holdem", ["tight", "raise"], resume=True, **settings).to_dict() == result.to_dict()

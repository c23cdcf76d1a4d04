import json
import math
import random
from collections import Counter

import planted
import pytest
from support import real_hands
from typer.testing import CliRunner

import cardhall
from cardhall import CardhallError, poker
from cardhall.cli.main import app
from cardhall.records.log import hand_line, header_line

SIX = ["tight", "random", "call", "raise", "fold", "tight"]


def write_log(path, game, states):
    players = "abcdef"[: game.seats]
    lines = [hand_line(state, list(players), deal=n) for n, state in enumerate(states)]
    path.write_text(header_line(game) + "".join(lines))
    return path


def rows(found, title):
    (table,) = [each for each in found.breakdowns if each.title == title]
    return {row.label: row for row in table.rows}


def command(*args):
    return CliRunner().invoke(app, ["leaks", *map(str, args)], catch_exceptions=False)


@pytest.fixture(scope="module")
def six(tmp_path_factory):
    folder = tmp_path_factory.mktemp("six")
    return folder, planted.play("holdem", SIX, 100, 1, folder)


@pytest.mark.parametrize("fault", planted.FAULTS, ids=lambda fault: fault.__name__)
def test_a_planted_fault_is_the_top_finding(fault, tmp_path):
    game, _, expected = planted.FAULTS[fault]
    base = "blueprint" if game == "holdem" else "basic"
    deals = 600 if fault is planted.never_bluffs else 300
    top = planted.top_finding(fault, base, deals, 1, tmp_path, baseline=base)
    assert (top.habit, top.situation) == expected
    assert top.rate > top.baseline_rate + 0.1 and len(top.examples) == 3
    hands = {hand.number: hand for hand in cardhall.load_hands(tmp_path)}
    assert all(hands[each.hand].actions[each.step] == each.action for each in top.examples)
    if fault is planted.calls_any_all_in:
        assert top.cost.low > 50


def test_a_bot_that_plays_as_the_baseline_seldom_gets_a_finding(tmp_path):
    """Random play is the noisiest there is, and its opponent is nothing like it."""
    game, found = cardhall.game("kuhn"), 0
    for seed in range(20):
        rng, states = random.Random(seed), [game.deal(seed=200 * seed + n) for n in range(200)]
        for state in states:
            while not state.over:
                legal = state.view(state.turn).legal
                state.play(rng.choice(legal) if state.turn else legal[0])
        log = write_log(tmp_path / "log.jsonl", game, states)
        found += bool(cardhall.leaks(log, player="b", baseline="random").findings)
    assert found <= 1
    assert cardhall.leaks(log, player="a", baseline="random").findings


def test_habits_that_like_opponents_share_are_checked_when_asked_for(tmp_path):
    planted.play("holdem", ["a=call", "b=call"], 100, 1, tmp_path)
    quiet, full = (
        cardhall.leaks(tmp_path, player="a", baseline="tight", all_spots=on) for on in (False, True)
    )
    assert not quiet.findings and "--all-spots" in quiet.notes[-1]
    assert full.findings


def test_every_breakdown_adds_up_to_the_matchs_result(six, tmp_path):
    runs = [(*six, "tight")]
    for game, baseline in (("euchre", "basic"), ("kariba", "random"), ("leduc", "random")):
        result = planted.play(game, ["random", f"other={baseline}"], 8, 1, tmp_path / game)
        runs.append((tmp_path / game, result, baseline))
    for folder, result, baseline in runs:
        found = cardhall.leaks(folder, player="random", baseline=baseline)
        means = {bot["name"]: bot["mean"] for bot in result.to_dict()["bots"]}
        assert found.result.mean == pytest.approx(means["random"])
        for table in found.breakdowns:
            assert sum(row.count for row in table.rows) == found.seats
            assert sum(row.adds for row in table.rows) == pytest.approx(found.result.mean)
        json.dumps(found.to_dict(), allow_nan=False)


def test_holdem_rows_and_statistics_by_hand(tmp_path):
    game = cardhall.game("holdem", seats=3)
    setup = {"hands": ["7c2d", "KdKc", "AhKh"], "board": "Qs8s3c9d4h"}
    plays = [
        ["raise 6", "fold", "call", "check", "raise 8", "fold"],
        ["raise 6", "fold", "raise 20", "call", "raise 30", "fold"],
        ["call", "fold", "check", "check", "check", "raise 4", "call", "check", "check"],
        ["fold", "fold"],
    ]
    log = write_log(tmp_path / "log.jsonl", game, [game.replay(setup, each) for each in plays])
    button, blind = (cardhall.leaks(log, player=name, baseline="tight") for name in "cb")

    def won(found, title):
        return {label: row.adds * 8 / 100 for label, row in rows(found, title).items()}

    assert won(button, "By position") == {"button": 7 - 20 - 6}
    assert won(button, "By its last street") == {"preflop": 0, "flop": 7 - 20, "river": -6}
    assert won(button, "By showdown") == {"without a showdown": -13, "with a showdown": -6}
    assert won(button, "By starting hand") == {"AKs": -19}
    before = {"fold": 0, "limp": -6, "open": 7, "open, then call": -20}
    assert won(button, "By line before the flop") == before
    after = {"no move after the flop": 0, "fold": -20, "bet": 7, "check, call, check": -6}
    assert won(button, "By line on flop, turn, river") == after
    before = {"no decision": 1, "check": 7, "call a raise": -6, "re-raise": 21}
    assert won(blind, "By line before the flop") == before
    assert {each.name: (each.times, each.rate) for each in button.statistics} == {
        "VPIP": (4, 0.75),
        "PFR": (4, 0.5),
        "Fold to a 3-bet": (1, 0),
        "Continuation bet": (1, 1),
        "Fold to a continuation bet": (1, 1),
    }
    rates = {each.name: each for each in blind.statistics}
    assert (rates["3-bet"].times, rates["3-bet"].rate) == (2, 0.5)
    assert rates["3-bet"].baseline.mean == 1  # tight always re-raises with kings


def test_positions_at_a_full_table(six):
    found = cardhall.leaks(six[0], player="fold", baseline="fold")
    means = {label: row.result.mean for label, row in rows(found, "By position").items()}
    assert list(means) == ["early", "hijack", "cutoff", "button", "small blind", "big blind"]
    assert list(means.values())[:5] == [0, 0, 0, 0, -50] and not found.findings


def test_an_all_in_counts_at_its_equity(tmp_path):
    game = cardhall.game("holdem")
    state = game.replay({"hands": ["AhAs", "KdKc"], "board": "Ks7c2d3h9h"}, ["allin", "call"])
    log = write_log(tmp_path / "log.jsonl", game, [state])
    found = cardhall.leaks(log, player="a", baseline="tight").all_ins
    due = 10_000 * (2 * poker.equity(["AhAs", "KdKc"]).equities[0] - 1)
    assert (found.count, found.adds) == (1, -10_000)
    assert found.adds_at_equity == pytest.approx(due, abs=200)


def test_wrong_hands_are_named_and_cost_no_others(six, tmp_path):
    lines = (six[0] / "hands.jsonl").read_text().splitlines()
    hands = list(map(json.loads, lines[1:]))
    hands[1]["actions"][0] = "check"
    hands[2]["payoffs"][0] += 1
    hands[3]["setup"]["board"] = hands[3]["setup"]["hands"][0] + hands[3]["setup"]["board"][4:]
    hands[4]["setup"]["hands"] = [cards.upper() for cards in hands[4]["setup"]["hands"]]
    hands[5]["setup"]["hands"] = 7
    log = tmp_path / "log.jsonl"
    log.write_text("\n".join([lines[0], *map(json.dumps, hands)]))
    done = command(log, "--player", "FOLD", "--baseline", "fold", "--json")
    assert done.exit_code == 1 and json.loads(done.stdout)["hands"] == 596
    assert [line.split(": ")[1] for line in done.stderr.splitlines()[:4]] == [
        f"hand {number}" for number in (2, 3, 4, 6)
    ]
    assert "600 hands: 596 read as logged, 4 wrong" in done.stderr


def test_refusals(six, tmp_path):
    with pytest.raises(CardhallError, match="did you mean random"):
        command(six[0], "--player", "randon")
    with pytest.raises(CardhallError, match="did you mean tight"):
        command(six[0], "--player", "random", "--baseline", "tigt")
    planted.play("kuhn", ["fold=random", "random"], 2, 1, tmp_path / "kuhn")
    with pytest.raises(CardhallError, match="one game at a time"):
        cardhall.leaks(six[0], tmp_path / "kuhn", player="fold", baseline="fold")


def test_sites_histories_count_real_money_and_only_known_cards(tmp_path):
    files = sorted(real_hands("online").iterdir())
    hands = [hand for hand in cardhall.load_hands(*files) if hand.payoffs is not None]
    name = hands[0].players[0]
    found = cardhall.leaks(*files, player=name, baseline="tight")
    won = [
        100 * hand.payoffs[hand.players.index(name)] / hand.start().view(None).big_blind
        for hand in hands
        if name in hand.players
    ]
    assert found.result.mean == pytest.approx(math.fsum(won) / len(won))
    assert not found.findings and "biased sample" in found.notes[0]
    assert "cards unknown" in rows(found, "By starting hand")
    assert all(each.baseline is None for each in found.statistics)


def test_a_few_hands_do_not_show_that_shoving_pays(tmp_path):
    planted.play("holdem", ["raise", "fold"], 20, 1, tmp_path)
    found = cardhall.leaks(tmp_path, player="raise", baseline="tight")
    assert found.findings and "it gains" not in str(found)
    assert "cannot be told from fewer than 300 hands" in " ".join(str(found).split())


def test_all_spots_loses_no_finding(tmp_path):
    bots = [planted.changed("faulty", "tight", "holdem", planted.overfolds), "tight"]
    planted.play("holdem", bots, 600, 1, tmp_path)
    usual, full = (
        cardhall.leaks(tmp_path, player="faulty", baseline="call", all_spots=on, bots=bots[:1])
        for on in (False, True)
    )
    assert "play much as" in usual.notes[-1]
    assert usual.findings and all(each in full.findings for each in usual.findings)
    assert len(full.findings) > len(usual.findings)


def test_an_all_in_is_a_raise_and_a_line_keeps_to_big_blinds(tmp_path):
    def shove(view):
        return "allin" if view.min_raise else "call"

    def small(view):
        return f"raise {view.min_raise}" if view.min_raise else "call"

    planted.play("holdem", [shove, "fold"], 40, 1, tmp_path)
    assert not cardhall.leaks(tmp_path, player="shove", baseline=small).findings
    found = cardhall.leaks(tmp_path, player="fold", baseline=small)
    first_in = [each for each in found.findings if "first in" in each.situation]
    assert [each.situation for each in first_in] == ["when first in from the button"]
    assert "pot 1.5 bb, 0.5 bb to call: fold (small: raise to 2 bb)" in str(found)
    assert first_in[0].examples[0].baseline_action == "raise 4" and "cutoff" not in str(found)


def test_sit_and_gos_are_broken_down_by_depth(tmp_path):
    def folds_when_short(view):
        short = "under 10" in cardhall.spot_of(view).place
        return "fold" if short and view.to_call else "call"

    game, states = cardhall.game("holdem"), []
    for seed, stacks in enumerate([[19, 500], [500, 20], [60, 79], [80, 80]] * 60):
        states.append(state := game.deal(seed=seed, stacks=stacks))
        while not state.over:
            state.play(folds_when_short(state.view(state.turn)))
    log = write_log(tmp_path / "log.jsonl", game, states)
    found = cardhall.leaks(log, player="b", baseline="call")
    depths = {label: row.count for label, row in rows(found, "By stack depth").items()}
    assert depths == {"under 10 bb": 60, "10 to 20 bb": 60, "20 to 40 bb": 60, "40 bb or more": 60}
    assert [each.places for each in found.findings] == [("a stack of under 10 bb",)]
    assert rows(found, "By stack depth")["10 to 20 bb"].result.low >= -2000


@pytest.mark.parametrize(
    ("game", "bots"),
    [("holdem", ["random", "call", "tight"]), ("euchre", ["random", "basic"])],
)
def test_a_bot_is_told_the_spot_that_a_finding_counts(game, bots, tmp_path):
    planted.play(game, bots, 60, 1, tmp_path)
    met = Counter(
        cardhall.spot_of(decision.view)
        for hand in cardhall.load_hands(tmp_path)
        for decision in hand.decisions()
        if hand.players[decision.view.seat] == "random"
    )
    findings = cardhall.leaks(tmp_path, player="random", baseline=bots[-1]).findings
    assert len(findings) > 1
    assert all(each.times == sum(met[spot] for spot in each.spots) for each in findings)


def test_a_spot_that_goes_by_the_turn_needs_it():
    state = cardhall.game("kariba").deal(seed=1)
    view = state.view(state.turn)
    assert cardhall.spot_of(view, turn=2).situation == "in its second choices of a hand"
    assert cardhall.spot_of(state.view(None)) is None
    with pytest.raises(CardhallError, match="give turn"):
        cardhall.spot_of(view)

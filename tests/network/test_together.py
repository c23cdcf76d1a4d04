"""Passing all at once, rebuys, and what a table tells of its stakes and scores."""

import json

import pytest
from networking import lobby

import cardhall
from cardhall import CardhallError
from cardhall.core.table import Table

PLANS = {"sends": ["plan", "rebuy"], "updates": True}


def hearts(**settings):
    return lobby(games=["hearts"], bots=["random"], **settings)


def passes(view, count=3):
    return [f"pass {card}" for card in view["hand"][-count:]]


def after_passing(client):
    while (message := client.next()).get("view", {}).get("phase") != "play":
        assert "view" not in message or message["view"]["received"] == []
    return {f"pass {card}" for card in message["view"]["passed"]}


def test_a_later_seat_passes_first_and_its_plan_outlasts_a_restart(tmp_path):
    with hearts(store=tmp_path / "db") as site:
        table = site.create("hearts", bots=[None, "random", None, "random"])
        old, new = site.join(table), site.join(table, **PLANS)
        asked, seen = old.until("act"), new.until("view")
        assert seen["together"]["waiting"] == [0, 1, 2, 3]
        wanted = passes(seen["view"])
        for actions in (wanted[:2], passes(asked["view"]), wanted[:1] * 3):
            new.send("plan", hand=1, actions=actions, ready=True)
            assert new.until("error")["code"] == "illegal"
        new.send("plan", hand=1, actions=wanted, ready=True)
        assert new.until("view")["together"]["waiting"] == [0, 1, 3]
        old.send("action", id=asked["id"], action=asked["view"]["legal"][0])
        assert old.until("act")["together"]["picked"] == []
    with hearts(store=tmp_path / "db") as site:
        old, new = site.join(table, token=old.token), site.join(table, token=new.token, **PLANS)
        for _ in range(2):
            asked = old.until("act")
            old.send("action", id=asked["id"], action=asked["view"]["legal"][0])
        assert after_passing(new) == set(wanted)
        assert not any(action[5:] in text for action in wanted for text in old.heard)


def test_idle_players_share_one_clock_and_keep_their_picks():
    with hearts() as site:
        table = site.create("hearts", clock=1)
        players = [site.join(table, **PLANS) for _ in range(4)]
        picked = passes(players[3].until("view")["view"], 2)
        players[3].send("plan", hand=1, actions=picked)
        assert after_passing(players[3]) > set(picked)
        heard = map(json.loads, players[3].heard)
        clocks = [message["clock"] for message in heard if "together" in message]
        assert clocks[0] > 0.5 and set(clocks[1:]) == {0}


@pytest.fixture
def seat_zero_loses(monkeypatch):
    deal, cards = Table.deal, {"hands": ["7c2d", "AsAh", "KsKh"], "board": "3c 8d 9h Jc 4s"}

    def first(table, **setup):
        chosen = cards | {"hands": cards["hands"][: table.game.seats]}
        return deal(table, **(setup if table.state or setup else chosen))

    monkeypatch.setattr(Table, "deal", first)


def test_a_rate_counts_only_the_hands_that_a_player_was_dealt(seat_zero_loses):
    with lobby() as site:
        options = {"stack": [1, 1000, 1000]}
        site.join(
            site.create("holdem", bots=[None, "call", "call"], options=options, hands=9), name="ada"
        ).play()
        rows = {row["name"]: row for row in site.get("/api/leaderboard")}
        assert (rows["ada"]["hands"], rows["ada"]["mean"], rows["call"]["hands"]) == (1, -50, 18)


def test_a_rebuy_is_awaited_and_outlasts_a_restart(seat_zero_loses, tmp_path):
    with lobby(store=tmp_path / "db") as site:
        table = site.create("holdem", bots=[None, "call"], options={"stacks": "rebuy"})
        ada = site.join(table, **PLANS)
        ada.send("rebuy")
        assert ada.until("error")["code"] == "refused"
        ada.send("action", id=1, action="allin")
        ada.until("observe")
        assert ada.until("table")["table"]["may_rebuy"] == [0]
        ada.send("rebuy")
        view = ada.until("act")["view"]
        assert (view["stacks"], view["committed"]) == ([199, 398], [1, 2])
    with lobby(store=tmp_path / "db") as site:
        ada = site.join(table, token=ada.token, **PLANS)
        ada.send("action", id=ada.until("act")["id"], action="fold")
        assert ada.until("observe")["totals"] == [-201, 201]
        view = ada.until("act")["view"]
        assert view["stacks"][0] + view["committed"][0] == 199


def test_bots_rebuy_unasked_and_no_chip_goes_astray():
    table = cardhall.game("holdem", seats=3, stack=10).table(stacks="rebuy", seed=1)
    for _ in range(30):
        state = table.deal()
        assert len(state.view(None).in_hand) == 3
        while not state.over:
            state.play("allin" if state.view(state.turn).min_raise else "call")
        assert table.stacks == state.view(None).stacks and sum(table.stacks) % 10 == 0
    assert sum(table.stacks) > 30 and sum(table.totals) == 0 and not table.over
    with pytest.raises(CardhallError, match="prizes need stacks=carry"):
        table.game.table(stacks="rebuy", prizes=[1])


def test_the_levels_told_are_those_played():
    table = cardhall.game("holdem", stack=10**6, ante=1).table(schedule="4:5/10", double_every=2)
    assert table.levels_text == "blinds 10/20 from hand 4, double every 2 hands"
    for hand in range(1, 9):
        level = [each for each in table.levels() if each["hand"] <= hand][-1]
        state = table.deal()
        posted = [event.value for event in state.events if event.kind in ("ante", "blind")]
        assert posted == [*level["antes"], *level["blinds"]]
        state.play("fold")

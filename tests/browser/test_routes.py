"""The routes behind the pages. These need no browser."""

import asyncio
import contextlib
import json
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import real_hands
from websockets.sync.client import connect

from browser.driving import new_table
from browser.records import EXAMPLE, PARTLY_KNOWN, random_log
from cardhall import poker
from cardhall.net.server.refusal import Refusal
from cardhall.net.server.site.pages import STATIC
from cardhall.net.server.site.uploads import BATCH, MAX_FILE_BYTES
from cardhall.net.server.site.work_queue import WorkQueue

FUZZ = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)),
    deadline=None,
    derandomize=True,
    database=None,
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=6) | st.sampled_from(["As", 3]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=6,
)


def answer(http, path, **request):
    return http.post(f"/api/{path}", **request).raise_for_status().json()


def first_hand(http, text):
    return answer(http, "hands", content=text)["hands"][0]


@contextlib.contextmanager
def seated(server, table):
    """A player's headers, and a function that waits for a message of a type."""
    with connect(f"ws://{server.address}/ws", proxy=None) as socket:

        def until(kind, send=None):
            if send:
                socket.send(json.dumps(send))
            return next(message for message in map(json.loads, socket) if message["type"] == kind)

        hello = until("hello", {"type": "join", "protocol": 1, "table": table})
        yield {"Authorization": f"Bearer {hello['token']}"}, until


@pytest.mark.parametrize(
    "path", ["/", "/calculator", "/replay", "/table/x", "/static/art/icon.svg"]
)
def test_pages_carry_a_strict_policy(http, path):
    policy = http.get(path).raise_for_status().headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_the_whole_site_is_smaller_than_a_first_load_may_be():
    assert sum(file.stat().st_size for file in STATIC.rglob("*.*")) < 300_000


def test_the_routes_are_described(http):
    paths = http.get("/api/openapi.json").json()["paths"]
    assert {"/api/equity", "/api/spot", "/api/hands", "/api/replay", "/api/review"} < set(paths)


def test_equity_is_exact_when_that_is_quick(http):
    found = answer(http, "equity", json={"players": ["AhKh", "QsQd", "7c6c"]})
    assert found["exact"]
    assert found["equities"] == pytest.approx([0.3779430883, 0.3957208952, 0.2263360165])


def test_a_heavy_spot_gets_capped_work_and_the_same_answer_each_time(http):
    spot = {"players": [f"top {share}%" for share in range(10, 101, 10)]}
    found = answer(http, "equity", json=spot)
    assert not found["exact"]
    assert 1000 < found["trials"] < 20_000_000
    assert answer(http, "equity", json=spot) == found


@pytest.mark.parametrize(
    ("spot", "cause"),
    [
        ({"players": ["AhAs"]}, "2 to 10 players"),
        ({"players": [""] * 11}, "at most 10"),
        ({"players": ["AhAs", "Ah Kd"]}, "Ah"),
        ({"players": ["AA", "KK"], "board": "2c 3c 4c 5c 6c 7c"}, "at most 5"),
        ({"players": ["AA," * 30_000, "KK"]}, "at most 64,000 bytes"),
    ],
)
def test_a_bad_spot_is_refused_with_its_cause(http, spot, cause):
    refused = http.post("/api/equity", json=spot)
    assert refused.is_client_error
    assert cause in refused.json()["error"]


@FUZZ
@given(st.lists(st.text("AKQT92hs♠ ,+-:?%.1o\ud800", max_size=5), min_size=3, max_size=3))
def test_the_form_accepts_just_the_spots_that_the_calculator_does(http, texts):
    spot = json.dumps({"players": texts[:2], "board": "3d 4d 5c 6c 8c", "dead": texts[2][:2]})
    request = {"content": spot, "headers": {"Content-Type": "application/json"}}
    read, counted = (http.post(f"/api/{path}", **request) for path in ("spot", "equity"))
    assert counted.status_code == (200 if read.is_success and read.json()["ok"] else 400)
    assert not read.is_server_error


def test_a_full_queue_refuses_at_once_and_then_recovers():
    work_queue, gate = WorkQueue("counting", queue=2), threading.Event()

    async def crowd():
        waiting = [asyncio.create_task(work_queue.run(gate.wait)) for _ in range(2)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(Refusal, match="busy counting"):
                await work_queue.run(int)
        finally:
            gate.set()
        await asyncio.gather(*waiting)
        return await work_queue.run(int, "7")

    # On a thread of its own, as Playwright may have a loop running on this one.
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(asyncio.run, crowd()).result() == 7


@pytest.mark.parametrize("allowed", [False, True])
def test_insight_between_people_needs_the_tables_leave_and_a_seat(server, http, allowed):
    table = new_table(http, "holdem", [], insight=allowed)
    path = f"/api/tables/{table}/insight"
    with seated(server, table) as (waiting, _), seated(server, table) as (acting, until):
        view = until("act")["view"]
        assert http.get(path).status_code == 403
        found = http.get(path, headers=acting)
        assert found.status_code == (200 if allowed else 403)
        if allowed:
            exact = poker.equity(["".join(view["hand"]), "random"], trials=10**6, seed=1)
            assert found.json()["against_random"] == pytest.approx(exact.equities[0], abs=0.025)
            assert found.json()["pot_odds"] == 0.25
            assert http.get(path, headers=waiting).json() == {"kind": "none"}


def test_a_tables_review_has_no_hindsight_and_needs_a_seat(server, http):
    table = new_table(http, "holdem", ["call", None], hands=1)
    with seated(server, table) as (headers, until):
        until("end", {"type": "action", "id": until("act")["id"], "action": "fold"})
    assert http.get(f"/api/tables/{table}/insight", headers=headers).json() == {"kind": "none"}
    path = f"/api/tables/{table}/hands/1/review"
    assert http.get(path).status_code == 403
    (fold,) = http.get(path, headers=headers).json()
    assert fold["reason"].startswith("1 to win 3 needs 25%")
    assert "real cards" not in fold["reason"]


def test_a_search_review_ignores_the_cards_that_its_seat_could_not_see(http):
    hand = first_hand(http, random_log("euchre", 1)[0]) | {"actions": ["pass"], "payoffs": None}
    own, *others = hand["setup"]["hands"]
    swapped = hand | {"setup": hand["setup"] | {"hands": [own, *others[1:], others[0]]}}
    one, other = (answer(http, "review", json={"hand": h, "seat": 0}) for h in (hand, swapped))
    assert one == other
    assert all(move["visits"] >= 100 for move in one[0]["insight"]["moves"])


def test_passing_up_the_five_best_trumps_is_no_better_than_ordering_them(http):
    setup = {"hands": ["Jh Jd Ah Kh Qh"], "upcard": "9h", "dealer": 3}
    hand = first_hand(http, random_log("euchre", 1)[0]) | {"setup": setup, "payoffs": None}

    def grades(*actions):
        found = answer(http, "review", json={"hand": hand | {"actions": actions}, "seat": 0})
        return [decision["grade"] for decision in found]

    assert (grades("order"), grades("pass")) == (["good"], ["mistake"])


def test_a_long_file_comes_in_batches(http):
    text, states = random_log("kuhn", BATCH + 5)
    assert answer(http, "hands", content=text)["more"]
    later = answer(http, f"hands?around={BATCH + 2}", content=text)
    assert (later["first"], later["more"], len(later["hands"])) == (BATCH + 1, False, 5)
    assert later["hands"][1]["setup"] == states[BATCH + 1].setup
    refused = http.post("/api/hands?around=999", content=text)
    assert refused.json()["error"] == f"the file has only {BATCH + 5} hands"


def test_a_file_past_the_limit_is_refused(http):
    assert http.post("/api/hands", content=b" " * (MAX_FILE_BYTES + 1)).status_code == 413


def test_cards_that_only_stand_in_never_reach_the_page(http):
    hand = first_hand(http, PARTLY_KNOWN)
    assert len(hand["unknown_cards"]) == 2
    setup = hand["setup"] | {"hands": ["9c9d", "AsKs"]}
    other = hand | {"setup": setup, "unknown_cards": ["9c", "9d"]}
    for seat in range(2):
        for path in ("replay", "review"):
            sent = answer(http, path, json={"hand": hand, "seat": seat})
            assert sent == answer(http, path, json={"hand": other, "seat": seat})
            # An assumed range names every sort of card, and the line above shows that it is blind.
            text = re.sub(r'"cardhall solve (\\.|[^"])*"|"[^"]*:0\.\d[^"]*"', "", json.dumps(sent))
            assert not any(card in text for card in hand["unknown_cards"])


def test_real_hands_replay_to_their_recorded_results(http):
    files = [real_hands("euchre.log"), *real_hands("online").iterdir()]
    files += [real_hands("dwan-ivey-2009.phh"), *sorted(real_hands("wsop").iterdir())[:3]]
    hands = [h for file in files for h in answer(http, "hands", content=file.read_bytes())["hands"]]
    assert len(hands) > 10
    for hand in hands:
        last = answer(http, "replay", json={"hand": hand})["steps"][-1]["view"]
        if hand["payoffs"] and hand["decided"]:
            assert last["payoffs"] == pytest.approx(hand["payoffs"], abs=0.51)


@FUZZ
@given(st.sampled_from(["holdem", "euchre", "kariba"]), st.data())
def test_a_damaged_hand_is_replayed_or_refused(http, game, data):
    hand = first_hand(http, EXAMPLE if game == "holdem" else random_log(game, 1)[0])
    setup = hand["setup"]
    part = data.draw(st.sampled_from([hand, setup, hand["options"], setup.get("house", setup)]))
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(JSON)
    seat = data.draw(st.none() | st.integers(-1, 11))
    assert http.post("/api/replay", json={"hand": hand, "seat": seat}).status_code in (200, 400)


@FUZZ
@given(st.sampled_from([EXAMPLE, PARTLY_KNOWN]), st.integers(0, 500), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(http, text, place, junk):
    content = text.encode()[:place] + junk + text.encode()[place + 2 :]
    assert http.post("/api/hands", content=content).status_code in (200, 400)

"""Hearts, and a user's game of tricks on the generic table."""

import re

import httpx
from support import ROOT

import cardhall
from browser.driving import (
    SIDEWAYS,
    UPRIGHT,
    Visitors,
    button,
    cards,
    choices_on_screen,
    expect,
    first_move,
    fits_the_screen,
    my_turn,
    new_table,
    play_out,
    seat_of,
    sit,
)
from cardhall.net.server.game_catalog import GameCatalog
from cardhall.net.server.lobby import Lobby
from cardhall.net.server.transport.running import Background


def test_a_hand_of_hearts_on_a_phone(visitors, http):
    page = visitors.new(viewport=UPRIGHT, has_touch=True)
    sit(page, new_table(http, "hearts", [None, "random", "random", "random"], hands=1))
    assert my_turn(page)
    dealt, picks = cards(seat_of(page, "Ada")), page.locator("#stage .pick")
    assert len(cards(page.locator("#stage"))) == len(dealt) == 13
    for place in (0, 1, 5, 12):
        picks.nth(place).tap()
    expect(button(page, "Pass left")).to_be_disabled()
    picks.nth(1).tap()
    assert choices_on_screen(page)
    button(page, "Pass left").tap()
    expect(page.locator(".south .received")).to_have_count(3)
    assert set(dealt) - set(cards(seat_of(page, "Ada"))) == {dealt[0], dealt[5], dealt[12]}

    def play(page):
        assert choices_on_screen(page)
        assert fits_the_screen(page)
        held, card = picks.count(), page.locator("#stage [data-action]").last
        assert card.bounding_box()["width"] >= 44
        card.tap()
        expect(page.locator(".lifted")).to_have_count(1)
        assert picks.count() == held
        card.tap()
        page.set_viewport_size(UPRIGHT if held % 2 else SIDEWAYS)

    assert play_out(page, play) == 13
    points = [int(re.match(r"\d+", each)[0]) for each in page.locator(".about").all_inner_texts()]
    assert sum(points) in (26, 78)
    west, north, east, south = map(str, points)
    expect(page.locator("#ending tbody strong")).to_have_text([south, west, north, east])


def test_friends_pass_at_once_and_a_reload_keeps_the_picks(visitors, http):
    options = {"passing": "right", "target": 50, "jack_of_diamonds": True}
    table = new_table(http, "hearts", [None, None, "random", "random"], options=options)
    ada, bea = visitors.new(), visitors.new()
    sit(ada, table)
    expect(ada.get_by_role("status")).to_have_text("Waiting")
    sit(bea, table, "Bea")
    expect(ada.locator(".preview")).to_have_text("Pick three cards for Dario.")
    expect(bea.locator("#rules")).to_contain_text(re.compile("hes 50.*cards right.*jack of dia"))
    assert my_turn(bea)
    wanted = cards(seat_of(bea, "Bea"))[:3]
    for _ in wanted:
        bea.keyboard.press("ArrowRight")
        bea.keyboard.press("Space")
    bea.reload()
    expect(bea.locator(".pick[aria-pressed=true]")).to_have_count(3)
    ada.locator(".pick").first.click()
    bea.keyboard.press("p")
    expect(bea.get_by_role("status")).to_contain_text("Waiting for Ada")
    for place in (1, 2):
        ada.locator(".pick").nth(place).click()
    button(ada, "Pass right").click()
    expect(ada.locator(".south .received")).to_have_count(3)
    assert set(wanted) <= set(cards(seat_of(ada, "Ada")))


def test_a_users_game_of_tricks_is_drawn_as_cards(browser):
    seats = 6
    game = cardhall.game(str(ROOT / "examples" / "oh_hell.py"))
    lobby = Lobby(catalog=GameCatalog([game], ["random"]))
    with (
        Background(lobby, host="127.0.0.1", port=0) as server,
        httpx.Client(base_url=server.url, timeout=240, trust_env=False) as http,
    ):
        visitors = Visitors(browser, server.url)
        page, bots = visitors.new(viewport=UPRIGHT), [None] + ["random"] * (seats - 1)
        table = new_table(http, "oh-hell", bots, options={"seats": seats}, hands=1)
        sit(page, table)
        assert my_turn(page)
        assert choices_on_screen(page)
        button(page, "Bid 2").click()
        expect(seat_of(page, "Ada")).to_contain_text("Bids 2")
        played = []

        def play(page):
            assert choices_on_screen(page)
            played.append(cards(page.locator(".pick:enabled"))[0])
            first_move(page)

        assert play_out(page, play) == 7
        last = cards(page.get_by_role("group", name="The last trick"))
        assert (len(last), last[0]) == (seats, played[-1])
        scores = http.get(f"/api/tables/{table}").json()["score_sheet"][0]
        expect(page.locator("#players td:last-child")).to_have_text(list(map(str, scores)))
        assert min(scores) >= 0 and sum(scores) % 10 == 7
        expect(page.locator("#rules li")).to_have_count(2)
        page.goto("/")
        button(page, "Play Oh-hell").click()
        expect(page.locator("#hand")).to_have_text("Hand 1")
        assert visitors.close() == []

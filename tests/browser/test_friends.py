"""Playing with friends: seats, stakes, going broke, leaving, and the leaderboard."""

import re
import shlex

import pytest
from networking import HOST, cardhall_process, lobby, output_of

from browser.driving import button, expect, my_turn, new_table, sit
from cardhall.net.server.store import TableStanding


def seat_row(page, number):
    return page.locator(".seat-list li").nth(number - 1)


def test_friends_choose_to_be_partners_and_a_latecomer_watches(visitors):
    host = visitors.new()
    host.goto("/")
    host.get_by_label("Your name").fill("Ada")
    host.locator("#create-game").select_option("euchre")
    for seat, choice in (("2, partners 4", "You"), ("3,", "Bot: random"), ("4,", "Bot: random")):
        host.get_by_label(f"Seat {seat}").select_option(label=choice)
    host.get_by_text("Options").click()
    host.get_by_label("Stick the dealer").check()
    button(host, "Create the table").click()
    expect(seat_row(host, 2)).to_contain_text("Adayou")

    guest, late = visitors.new(), visitors.new()
    for page in (guest, late):
        page.goto(host.url.partition("?")[0])
        expect(page.locator("#stage .terms")).to_have_text("Stick the dealer · 1 min a turn")
    guest.get_by_label("Your name").fill("Bea")
    button(host, "Sit here: seat 1").click()
    expect(seat_row(guest, 3)).to_contain_text("partners Ada")
    guest.get_by_label("Sit here: seat 3").check()
    button(guest, "Take a seat").click()

    expect(guest.locator(".north .player")).to_contain_text("Ada")
    expect(host.locator(".north .player")).to_contain_text("Bea")
    expect(host.locator("#players th").last).to_have_text("Team’s score")
    expect(late.locator("#banner")).to_have_text("The game has started, so you are watching.")


def test_going_broke_offers_another_game_or_the_end(page, http, first_deal):
    first_deal(hands=["7c2d", "AsAh", "KsKh"], board="3c 8d 9h Jc 4s")
    options = {"stack": [1, 10**6, 10**6], "double_every": 1}
    table = new_table(http, "holdem", [None, "call", "call"], options=options, hands=12, pace=0.3)
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # so that a slow machine does not outlast the showdown
    sit(page, table)
    expect(page.locator("#banner")).to_contain_text("You are out of chips.")
    expect(page.locator("#terms")).to_contain_text("Blinds 1/2 · 2/4 from hand 2")
    # The table has dealt again, and the showdown still shows.
    expect(button(page, "Next hand")).to_be_visible()
    expect(page.locator(".outcome")).to_contain_text("Bruno wins the main pot of 3 with a pair")
    button(page, "Next hand").click()
    expect(page.get_by_role("log")).to_contain_text("The blinds are up: the big blind is now")
    expect(page.locator("#terms")).not_to_contain_text("Blinds 1/2")
    button(page, "Skip to the end").click()
    expect(page.locator("#status.over")).to_contain_text("win")

    button(page, "Play again").click()
    expect(page).not_to_have_url(re.compile(table))
    expect(page.locator("#terms")).to_contain_text("Stacks 1/1,000,000/1,000,000")
    expect(page.locator("#players")).to_contain_text("Adayou")


def test_leave_keeps_the_token_until_the_seat_is_free(visitors, http):
    visitors.allow("ERR_FAILED")
    table = new_table(http, "holdem", [])
    ada, bea = visitors.new(), visitors.new()
    sit(ada, table)
    expect(ada.get_by_role("status")).to_have_text("Waiting")
    sit(bea, table, "Bea")
    assert my_turn(bea)
    bea.context.new_page().goto(f"/table/{table}")
    bea.evaluate("scrollTo(0, 1000)")
    expect(button(bea, "Play here")).to_be_in_viewport()  # so this tab is old, and has no socket

    bea.on("dialog", lambda dialog: dialog.accept())
    bea.route("**/leave", lambda route: route.abort(), times=1)
    button(bea, "Leave the table").click()
    expect(bea.locator("#problem")).to_contain_text("You still hold the seat.")
    assert bea.evaluate(f"localStorage.getItem('cardhall:seat:{table}')")
    button(bea, "Leave the table").click()
    expect(ada.get_by_role("log")).to_contain_text("Bea has left, and a bot takes over the seat.")
    expect(ada.locator("#players")).to_contain_text("left: a bot plays")
    bea.wait_for_url("/")
    assert not bea.evaluate(f"localStorage.getItem('cardhall:seat:{table}')")


def test_the_lobbys_command_gives_a_game_to_watch(visitors, tmp_path):
    (tmp_path / "mybot.py").write_text("def act(view):\n    return view.legal[0]\n")
    with lobby(games=["kuhn", "holdem"], password="sesame") as site:
        page = visitors.new(base_url=f"http://{site.address}")
        other = visitors.new(base_url=f"http://{site.address}")
        for each in (page, other):
            each.goto("/")
        unnamed = [each.locator("code", has_text="--new").inner_text() for each in (page, other)]
        assert unnamed[0] != unnamed[1]
        page.get_by_label("Your name").fill("Zoë O'Hara")
        other.close()
        expect(page.locator("#commands")).to_contain_text("mybot.py --game kuhn --password")
        command = page.locator("code", has_text="--new").inner_text()
        words = shlex.split(command.replace("PASSWORD", "sesame"))[1:]
        assert words[1].startswith(f"http://{HOST}:")
        with cardhall_process(*words, cwd=tmp_path) as joined:
            page.goto(joined.stderr.readline().split()[-1])
            expect(page.locator("#players")).to_contain_text("mybot-Zoë-O-Harauser’s bot")
            expect(page.get_by_role("log")).to_contain_text("mybot")
            (room,) = site.server.lobby.rooms.values()
            assert room.status == "playing"
            site.server.call(lambda: room.finish("abandoned"))
            output_of(joined)
        page.close()


def test_the_leaderboard_goes_past_ten_and_a_stack_may_have_a_comma(visitors):
    with lobby(games=["holdem"]) as site:
        store, game = site.server.lobby.store, site.server.lobby.catalog.offered("holdem")
        players = [TableStanding(f"p{n}", False, n == 11, hands=1, total=-n) for n in range(12)]
        site.server.call(lambda: store.add_standings(game, players))
        page = visitors.new(base_url=f"http://{site.address}")
        page.goto("/")
        button(page, "Show more players").click()
        expect(page.locator("#leaderboard tbody tr").last).to_contain_text("12p11user’s bot")
        expect(button(page, "Show more players")).to_be_hidden()

        page.get_by_text("Options").click()
        page.get_by_label("Stack", exact=True).fill("250,500")
        button(page, "Create the table").click()
        expect(page.locator("#stage .terms")).to_contain_text("Stacks 250,500")
        assert site.get("/api/tables")[0]["options"]["stack"] == 250_500
        page.goto("/")
        expect(page.locator("#tables")).to_contain_text("No-limit · Blinds 1/2 · Stacks 250,500")
        page.close()


@pytest.mark.parametrize("path", ["/api/tables", "/api/tables/nowhere"])
def test_no_answer_may_be_kept_for_the_back_button(http, path):
    assert http.get(path).headers["cache-control"] == "no-store"


def test_the_expired_clock_notice_goes_away(page, http):
    page.clock.install()
    sit(page, new_table(http, "holdem", ["call", None], hands=1, clock=0.05))
    expect(page.locator("#problem")).to_contain_text("your clock ran out")
    page.clock.fast_forward(7000)
    assert page.locator("#problem").text_content() == ""
    expect(page.get_by_role("log")).to_contain_text("Your clock ran out.")

"""Playing each game in the browser."""

import json
import re

import pytest

import cardhall
from browser.driving import (
    PHONE,
    button,
    call,
    cards,
    expect,
    first_move,
    fits_the_screen,
    my_turn,
    new_table,
    play_out,
    seat_of,
    show_position,
    sit,
)
from cardhall import poker


def test_holdem_to_a_showdown_that_marks_the_winning_five(page, http):
    table = new_table(http, "holdem", [None, "call", "call"], hands=2)
    sit(page, table)
    assert my_turn(page)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d+:\d\d"))
    expect(page.locator("#insight")).to_contain_text("Pot odds: calling 1 needs17%")
    assert len(cards(page.locator("#stage"))) == 2

    assert play_out(page, call) == 8

    board = cards(page.get_by_role("group", name="Board"))
    made = [poker.evaluate(board + cards(seat)) for seat in page.locator(".seat").all()]
    best = {str(card) for hand in made if hand == max(made) for card in hand.best}
    marked = page.locator(".card.winning").evaluate_all("all => all.map(c => c.dataset.card)")
    assert set(marked) == best
    expect(page.locator(".outcome")).to_contain_text(max(made).description)
    assert http.get(f"/api/tables/{table}").json()["ending"] == "played"


def test_raising_by_shortcut_slider_and_typing(page, http):
    sit(page, new_table(http, "holdem", ["call", None]))
    raising, log = page.locator("[data-action=raise]"), page.get_by_role("log")
    for shortcut, words in (("Pot", "Raise to 6"), ("¾ pot", "Raise to 5")):
        button(page, shortcut).click()
        expect(raising).to_have_text(words)
    slider = page.get_by_role("slider")
    for key, words in (("End", "All-in 200"), ("Home", "Raise to 4"), ("ArrowRight", "Raise to 5")):
        slider.press(key)
        expect(raising).to_have_text(words)

    box = page.get_by_role("spinbutton")
    box.fill("3")
    box.press("Enter")  # below the minimum, so it is not sent
    box.fill("37")
    box.press("Enter")
    expect(log).to_contain_text("Ada raises to 37")
    expect(page.locator(".pot")).to_have_text("Pot 74")
    button(page, "½ pot").click()
    expect(raising).to_have_text("Bet 37")


def test_a_double_click_plays_one_turn(page, http):
    sit(page, new_table(http, "holdem", [None, "call"]))
    log = page.get_by_role("log")
    call(page)
    expect(log).to_contain_text("Flop")
    page.locator("[data-action=raise]").dispatch_event("click", {"detail": 2})
    call(page)
    expect(log).to_contain_text("Turn")
    expect(log).not_to_contain_text("bets")


def test_a_clock_that_runs_out_says_so(page, http):
    sit(page, new_table(http, "holdem", ["call", None], hands=1, clock=0.05))
    expect(page.get_by_role("status")).to_have_text("Alba wins")
    expect(page.locator("#problem")).to_contain_text("your clock ran out")


def test_short_stacks_make_a_side_pot(page, http):
    options = {"stack": [200, 10, 200]}
    sit(page, new_table(http, "holdem", ["call", "call", None], options=options))
    page.get_by_role("spinbutton").fill("30")
    page.locator("[data-action=raise]").click()
    expect(page.locator(".side-pots")).to_have_text("main 30 · side 40")
    expect(seat_of(page, "Bruno")).to_contain_text("All-in")


def test_euchre_to_its_end_with_only_legal_cards_active(page, http):
    asked = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: asked.append(f)))
    table = new_table(http, "euchre", [None, "random", "random", "random"], options={"target": 5})
    sit(page, table)
    expect(page.locator("#insight").get_by_role("row", name="pass")).to_be_visible()

    def checked_move(page):
        view = next(m for m in map(json.loads, reversed(asked)) if m["type"] == "act")["view"]
        active = page.locator("#stage button:enabled")
        assert sorted(active.evaluate_all("all => all.map(b => b.dataset.action)")) == sorted(
            view["legal"]
        )
        assert cards(seat_of(page, "Ada")) == view["hand"]
        if view["trump"]:
            expect(page.locator(".tag.maker")).to_have_count(1)
            expect(page.locator(".sign.trump")).to_contain_text("made by")
        first_move(page)

    assert play_out(page, checked_move)
    won = 0 in http.get(f"/api/tables/{table}").json()["winners"]
    expect(page.get_by_role("status")).to_have_text(
        "Your team wins!" if won else "Bruno and Dario win"
    )
    ours, theirs = map(int, page.locator(".score strong").all_inner_texts())
    assert (ours >= 5, theirs >= 5) == (won, not won)
    ending = page.locator("#ending")
    expect(ending.get_by_role("heading")).to_have_text(page.get_by_role("status").inner_text())
    hands = http.get(f"/api/tables/{table}").json()["hands"]
    expect(ending.locator("tbody tr")).to_have_count(hands)
    expect(ending.locator("tbody tr").last.locator("strong")).to_have_text([str(ours), str(theirs)])
    button(page, "See the last hand").click()
    expect(ending).to_be_hidden()


def test_a_farmer_swaps_and_a_renege_is_confirmed(page):
    game = cardhall.game("euchre", farmers_hand=True, renege="penalize")
    state = game.deal(seed=1, hands=["9c 9d 9h Tc Td", "Ac Kc As Ks Qs"], upcard="Jh")
    page.goto("/replay")
    show_position(page, state, state.turn)
    for name in ("10 of clubs", "9 of hearts", "9 of clubs"):
        expect(button(page, "Swap")).to_be_disabled()
        button(page, name).click()
    button(page, "Swap").click()
    assert page.title() == "swap 9c 9h Tc"

    for action in ("keep", "order", "discard Jh", "together", "9c"):
        state.play(action)
    page.goto("/replay")
    show_position(page, state, state.turn)
    button(page, "ace of spades").click()  # Playwright dismisses a question that nobody answers
    assert page.title() != "As"
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "ace of spades").click()
    assert page.title() == "As"


def test_kariba_to_its_end_on_a_phone_and_each_preview_comes_true(visitors, http):
    page = visitors.new(viewport=PHONE, has_touch=True)
    sit(page, new_table(http, "kariba", [None, "random", "random"], hands=1))
    expect(page.locator("#insight")).to_contain_text("Win rate")
    promised = []

    def play_all_of_one_animal(page):
        animal = page.locator(".pick svg").last.get_attribute("aria-label")
        for each in button(page, animal).all():
            each.tap()
        points = re.search(r"(\d+) point", page.locator(".preview").inner_text())
        assert page.locator(".prey").count() == bool(points)
        promised.append(int(points[1]) if points else 0)
        assert fits_the_screen(page)
        button(page, re.compile(r"Play \d")).tap()

    assert play_out(page, play_all_of_one_animal) >= 4
    expect(seat_of(page, "Ada").locator(".about")).to_have_text(re.compile(f"^{sum(promised)} "))


def test_another_game_gets_the_plain_table_and_plays_by_keyboard(page, http):
    sit(page, new_table(http, "kuhn", [None, "random"], hands=3))
    assert my_turn(page)
    expect(page.locator(".facts")).to_contain_text("Pot")
    page.locator("#stage").focus()

    def by_keyboard(page):
        page.keyboard.press("Tab")
        expect(page.locator("#stage button").first).to_be_focused()
        page.keyboard.press("Enter")

    assert play_out(page, by_keyboard) >= 3


@pytest.mark.parametrize(("game", "seats"), [("holdem", 10), ("euchre", 4), ("kariba", 4)])
def test_a_full_table_with_a_long_name_fits_a_phone(visitors, http, game, seats):
    page = visitors.new(viewport=PHONE)
    bots = [None] + ["call" if game == "holdem" else "random"] * (seats - 1)
    sit(page, new_table(http, game, bots), "W" * 32)
    assert my_turn(page)
    assert fits_the_screen(page)
    boxes = [plate.bounding_box() for plate in page.locator(".plate").all()]
    assert len(boxes) == seats
    for index, one in enumerate(boxes):
        for other in boxes[:index]:
            beside = abs(one["x"] - other["x"]) >= one["width"]
            assert beside or abs(one["y"] - other["y"]) >= one["height"]

"""The replay page."""

import io
import re
import zipfile

import pytest
from support import real_hands

import cardhall
from browser.driving import (
    PHONE,
    button,
    call,
    cards,
    expect,
    first_move,
    fits_the_screen,
    new_table,
    play_out,
    seat_of,
    sit,
)
from browser.records import EXAMPLE, PARTLY_KNOWN, random_log
from cardhall.records.log import hand_line, header_line


def upload(page, content):
    file = {"name": "hands", "mimeType": "text/plain", "buffer": content}
    page.get_by_label("Open a file").set_input_files(file)


def test_stepping_through_the_example_with_its_review(page):
    page.goto("/replay")
    button(page, "Show an example").click()
    pot = page.locator(".pot")
    expect(pot).to_have_text("Pot 3")
    assert cards(seat_of(page, "South")) == ["Ks", "Kd"]
    button(page, "Next").click()
    expect(pot).to_have_text("Pot 9")
    page.keyboard.press("ArrowRight")
    expect(pot).to_have_text("Pot 15")
    button(page, "Back").click()
    expect(pot).to_have_text("Pot 9")

    page.get_by_role("button", name="Turn: call").click()
    expect(pot).to_have_text("Pot 100")
    expect(page.locator(".decisions .open")).to_contain_text("60 to win 100 needs 38%")
    page.get_by_text("Assumed ranges").click()
    expect(page.locator(".assumed code").last).to_contain_text("cardhall solve")
    page.get_by_label("Review for").select_option(label="South")
    expect(page.get_by_role("button", name="Flop: bet 10")).to_be_visible()
    expect(pot).to_have_text("Pot 100")
    button(page, "Last step").click()
    expect(page.locator(".outcome")).to_have_text("North wins 408 with a flush, ace high.")


def test_a_finished_hand_shows_a_player_no_more_than_the_table_did(visitors, page, http):
    table = new_table(http, "holdem", [None, "call"], hands=1)
    sit(page, table)
    play_out(page, call)
    held = cards(seat_of(page, "Ada"))
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Replay hand 1").click()
    replay = opened.value
    expect(replay.locator(".decisions li")).to_have_count(4)
    assert cards(replay.locator("#stage")) == held

    stranger = visitors.new()
    stranger.goto(replay.url)
    expect(stranger.locator("#review")).to_contain_text("Only a player")
    assert cards(stranger.locator("#stage")) == []


@pytest.mark.parametrize("game", ["euchre", "kariba"])
def test_an_uploaded_log_hand_by_hand_on_a_phone(visitors, game):
    page = visitors.new(viewport=PHONE)
    text, states = random_log(game, 2)
    page.goto("/replay")
    upload(page, text.replace("\n", "\r\n").encode("utf-16"))
    button(page, "Next hand").click()
    expect(page.locator("#hand")).to_have_text("Hand 2")
    expect(button(page, "Next hand")).to_be_disabled()
    for _ in states[1].actions:
        page.keyboard.press("ArrowRight")
        assert fits_the_screen(page)
    expect(button(page, "Next")).to_be_disabled()
    expect(page.locator("#log li")).to_have_count(len(states[1].view(0).events))
    expect(page.locator(".decisions .open")).to_contain_text("The search")


def test_a_record_with_cents_and_unknown_cards(page):
    page.goto("/replay")
    upload(page, PARTLY_KNOWN.encode())
    expect(page.locator(".pot")).to_have_text("Pot 0.75")
    expect(seat_of(page, "<b>x</b>")).to_contain_text("∞")
    button(page, "Last step").click()
    assert sorted(cards(page.locator("#stage"))) == ["2c", "3s", "7d", "9h", "As", "Ks", "Th"]
    expect(seat_of(page, "Bea").locator(".about")).to_have_text("17.50")
    expect(page.locator("#note")).to_contain_text("does not decide")
    expect(page.locator(".winner, .winning, b")).to_have_count(0)


def test_a_bad_upload_shows_its_cause_and_loses_nothing(visitors, page):
    visitors.allow("status of 400")
    page.goto("/replay")
    upload(page, EXAMPLE.encode())
    expect(page.locator(".pot")).to_have_text("Pot 3")
    problem = page.locator("#problem")
    upload(page, b"\x89PNG\0\0")
    expect(problem).to_have_text("this is not a text file")

    page.get_by_text("Or paste its text").click()
    wrong = EXAMPLE.replace("p3 cbr 6", "p3 cbr 3", 1)
    page.get_by_role("textbox").fill(wrong)
    button(page, "Replay this text").click()
    expect(problem).to_contain_text("the minimum raise is to 4")
    expect(page.get_by_role("textbox")).to_have_value(wrong)
    expect(page.locator(".pot")).to_have_text("Pot 3")


def test_the_number_the_player_and_the_address_keep_in_step(visitors, page, http):
    visitors.allow("status of 40[04]")
    table = new_table(http, "kuhn", [None, "random"], hands=2)
    sit(page, table)
    play_out(page, first_move)
    page.goto(f"/replay?table={table}&hand=1")
    number = page.get_by_role("spinbutton")
    button(page, "Next hand").click()
    expect(page).to_have_url(re.compile(f"table={table}&hand=2$"))
    number.fill("9")
    number.press("Enter")
    expect(page.locator("#problem")).to_contain_text("no finished hand")
    expect(number).to_have_value("2")
    back = page.get_by_role("link", name="Back to the table")
    expect(back).to_have_attribute("href", f"/table/{table}")

    moved = EXAMPLE.replace('"North", "East"', '"East", "North"')
    wrong = EXAMPLE.replace("p3 cbr 6", "p3 cbr 3", 1)
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr("night.phhs", f"[1]\n{EXAMPLE}\n[2]\n{wrong}\n[3]\n{moved}")
    upload(page, archive.getvalue())
    expect(page).to_have_url(re.compile("/replay$"))
    expect(back).to_be_hidden()
    expect(page.locator("#assumed")).to_contain_text("not their real cards")
    button(page, "Next hand").click()
    expect(page.locator("#stage")).to_have_text("This hand cannot be replayed.")
    button(page, "Next hand").click()
    expect(page.locator("#hand")).to_have_text("Hand 3")
    expect(page.get_by_role("heading", name="Decision review: North")).to_be_visible()
    expect(page.get_by_label("Review for")).to_have_value("1")


@pytest.mark.parametrize("size", [(360, 640), (1280, 720)])
def test_the_table_and_the_chosen_decision_show_together(visitors, size):
    page = visitors.new(viewport=dict(zip(("width", "height"), size, strict=True)))
    page.goto("/replay")
    button(page, "Show an example").click()
    page.get_by_role("button", name="River: ").click()
    decision = page.locator("#verdict:visible, .decisions .open button").first
    expect(decision).to_contain_text("River: ")
    for part in (decision, page.get_by_role("group", name="Board"), seat_of(page, "North")):
        expect(part).to_be_in_viewport(ratio=0.95)


def test_a_hearts_review_keeps_the_card_and_its_grade_in_view(visitors):
    page = visitors.new(viewport={"width": 1280, "height": 720})
    page.goto("/replay")
    upload(page, random_log("hearts", 1)[0].encode())
    page.locator(".decisions li").first.wait_for()
    for step in (1, 20, 40, 64):
        page.get_by_role("slider").fill(str(step))
        for part in (".decisions .open > button", "#verdict strong", ".south .plate"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
    page.locator(".decisions button").nth(5).click()
    expect(page.locator(".decisions .open > button")).to_be_in_viewport(ratio=0.95)


def test_a_misdeal_whose_cards_are_unknown_is_not_reviewed(page):
    page.goto("/replay")
    upload(page, real_hands("euchre.log").read_bytes())
    expect(page.locator("#review")).to_contain_text("nothing to review")
    button(page, "Next hand").click()
    expect(page.locator(".decisions li").first).to_be_visible()


def test_a_bots_note_shows_as_text_after_its_action(page):
    game = cardhall.game("kuhn")
    state = game.deal(seed=1)
    for answer in (("bet", "<b>a bluff</b>"), "fold"):
        state.play(answer)
    log = header_line(game) + hand_line(state, ["ada", "bo"])
    page.goto("/replay")
    upload(page, log.encode())
    for words in ("ada: <b>a bluff</b>", ""):
        button(page, "Next").click()
        expect(page.locator("#said")).to_have_text(words)

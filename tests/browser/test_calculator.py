"""The equity calculator's page."""

import random
import re

import pytest

from browser.driving import PHONE, button, expect, fits_the_screen, swipe
from cardhall import poker


@pytest.fixture
def page(page):
    page.goto("/calculator")
    return page


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def equities(page):
    return page.locator(".result strong")


def test_typed_cards_give_the_known_answers(page):
    box(page, "Player 1").clear()
    box(page, "Player 1").press_sequentially("ah A♠")
    box(page, "Player 2").fill("KdKc")
    expect(equities(page)).to_have_text(["81.26%", "18.74%"])
    expect(page.locator(".result").first).to_contain_text("win 81.1% · tie 0.4%")
    expect(page.locator("#method")).to_have_text("Exact, over 1,712,304 showdowns")
    box(page, "Player 2").fill("KK")
    box(page, "Board").fill("2c 7d 9h")
    expect(equities(page)).to_have_text(["91.62%", "8.38%"])


def test_picked_cards_and_a_link_that_restores_them(visitors, page):
    button(page, "Clear all").click()
    for name in ("ace of hearts", "king of hearts", "queen of spades", "queen of diamonds"):
        button(page, name).click()
    expect(button(page, "ace of hearts")).to_be_disabled()
    button(page, "Pick cards: Dead cards").click()
    button(page, "queen of clubs").click()
    expect(equities(page)).to_have_text(["50.61%", "49.39%"])

    link = page.locator("#link code").inner_text()
    expect(page).to_have_url(link)
    phone = visitors.new(viewport=PHONE)
    phone.goto(link)
    expect(equities(phone)).to_have_text(["50.61%", "49.39%"])
    expect(box(phone, "Dead cards")).to_have_value("Qc")
    assert fits_the_screen(phone)


def test_painting_sliding_and_the_keyboard_make_ranges(page):
    first = box(page, "Player 1")
    for cell, press in (("AA", page.mouse.down), ("KK", None), ("QQ", page.mouse.up)):
        button(page, cell).hover()
        if press:
            press()
    expect(first).to_have_value("QQ+")
    button(page, "AA").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(first).to_have_value("QQ+, AKs")
    expect(page.locator("#range-size")).to_contain_text("22 combinations")

    page.locator("#chen").fill("9")
    page.locator("#chen").press("ArrowLeft")
    expect(page.locator("#range-size")).to_contain_text("142 combinations")
    box(page, "Player 2").fill("KK")
    expect(equities(page)).to_have_text(["25.90%", "74.10%"])
    page.locator("#top").fill("10")
    expect(box(page, "Player 2")).to_have_value("top 10%")

    first.fill("JJ:0.5")
    expect(button(page, "JJ")).to_have_attribute("aria-pressed", "mixed")
    button(page, "22").click()
    expect(first).to_have_value("JJ:0.5, 22")


def test_any_painted_grid_reads_back_as_the_same_hands(page):
    rng = random.Random(1)
    grids = [rng.sample(poker.STARTING_HANDS, size) for size in range(1, 170, 4)]
    script = """async (grids) => {
        const { rangeText } = await import("/static/js/calculator/notation.js");
        return grids.map((names) => rangeText(new Set(names)));
    }"""
    for names, text in zip(grids, page.evaluate(script, grids), strict=True):
        assert poker.Range(text) == poker.Range(",".join(names))


def test_ten_players_and_no_more(page):
    for _ in range(8):
        button(page, "Add a player").click()
    expect(button(page, "Add a player")).to_be_disabled()
    expect(page.locator("#method")).to_contain_text("Sampled")
    shares = [float(text.rstrip("%")) for text in equities(page).all_inner_texts()]
    assert len(shares) == 10
    assert sum(shares) == pytest.approx(100, abs=0.5)
    button(page, "Remove Player 1").click()
    expect(box(page, "Player 1")).to_have_value("Qs Qd")


def test_bad_input_shows_its_cause_beside_it_and_stays(page):
    typed = {"Player 2": ("<b>x</b>", "cannot read '<b>x</b>'"), "Board": ("2c 3c Ah", "Ah")}
    for name, (text, _) in typed.items():
        box(page, name).fill(text)
    for name, (text, cause) in typed.items():
        line = page.locator(".holding", has=box(page, name))
        expect(line.locator(".problem")).to_contain_text(cause)
        expect(box(page, name)).to_have_value(text)
    expect(equities(page)).to_have_text(["–", "–"])
    assert page.locator("b").count() == 0

    box(page, "Board").fill("As Ad Ac")
    box(page, "Player 2").fill("AA")
    expect(page.locator("#problem")).to_contain_text("leave nothing of the range 'AA'")
    box(page, "Board").clear()
    expect(page.locator("#method")).to_contain_text("Exact")
    expect(page.locator(".problem:visible")).to_have_count(0)


def test_painting_keeps_a_typo_and_any_edit_can_be_undone(page):
    first = box(page, "Player 1")
    first.fill("QQ+, AKz")
    expect(page.locator("#range-size")).to_have_text("Correct or clear the text first")
    button(page, "22").click(force=True)
    expect(first).to_have_value("QQ+, AKz")

    page.locator("#chen").press("Enter")
    expect(first).to_have_value("chen>=8")
    expect(page.locator("#top-value")).to_have_text("not in use")
    button(page, "Clear").click()
    for text in ("chen>=8", "QQ+, AKz"):
        button(page, "Undo").click()
        expect(first).to_have_value(text)
    expect(button(page, "Undo")).to_be_disabled()


def test_a_finger_scrolls_over_the_grid_and_paints_only_by_a_tap_or_sideways(visitors):
    phone = visitors.new(viewport=PHONE, has_touch=True, is_mobile=True)
    phone.goto("/calculator")
    expect(equities(phone).first).to_contain_text("%")
    swipe(phone, button(phone, "AA"), across=48)
    expect(box(phone, "Player 1")).to_have_value("AA, AQs+")
    button(phone, "Undo").tap()
    expect(box(phone, "Player 1")).to_have_value("Ah Kh")
    expect(button(phone, "AA")).to_have_attribute("aria-pressed", "false")
    button(phone, "KK").tap()
    expect(box(phone, "Player 1")).to_have_value("KK")
    button(phone, "99").scroll_into_view_if_needed()
    before = phone.evaluate("scrollY")
    swipe(phone, button(phone, "99"), down=120)
    phone.wait_for_function("(before) => scrollY < before", arg=before)
    expect(box(phone, "Player 1")).to_have_value("KK")

    for slider in (phone.locator("#top"), phone.locator("#chen")):
        before = slider.input_value()
        swipe(phone, slider, down=120, at=0.9)
        expect(slider).to_have_value(before)
        expect(box(phone, "Player 1")).to_have_value("KK")
    swipe(phone, phone.locator("#chen"), at=0.435, steps=0)  # on the knob, which does not move
    expect(box(phone, "Player 1")).to_have_value("chen>=8")
    swipe(phone, phone.locator("#top"), across=200, at=0.2)
    expect(box(phone, "Player 1")).to_have_value("top 100%")
    swipe(phone, button(phone, "AA"), across=300, steps=1)
    expect(button(phone, "A8s")).to_have_attribute("aria-pressed", "false")


def test_a_fast_stroke_skips_no_cell_and_clearing_or_removing_can_be_undone(page):
    button(page, "AKs").hover()
    page.mouse.down()
    button(page, "A2s").hover()
    page.mouse.up()
    expect(box(page, "Player 1")).to_have_value("A2s+")

    button(page, "Add a player").click()
    box(page, "Player 3").fill("77")
    box(page, "Board").fill("2c 7d 9h")
    link = page.locator("#link code").inner_text()
    button(page, "Remove Player 1").click()
    button(page, "Clear all").click()
    button(page, "Undo that").click()
    expect(box(page, "Player 2")).to_have_value("77")
    button(page, "Undo").click()
    expect(page.locator("#link code")).to_have_text(link)
    expect(equities(page)).to_have_text([re.compile("%")] * 3)


def test_the_skip_link_keeps_the_spot(page):
    box(page, "Player 1").fill("7c2d")
    link = page.locator("#link code").inner_text()
    expect(page).to_have_url(link)
    page.get_by_role("link", name="Skip to the content").press("Enter")
    expect(page.locator("main")).to_be_focused()
    expect(page).to_have_url(link)


def test_each_hands_equity_within_a_range(page):
    box(page, "Board").fill("2c 7d 9h")
    box(page, "Player 1").fill("AsAh")
    box(page, "Player 2").fill("KK,99")
    page.get_by_text("Each hand's equity within a range").click()
    expect(page.locator("#by-hand-note")).to_contain_text("Player 2's hands")
    expect(page.locator("#by-hand-grid .held")).to_have_text(["KK8", "9991"])
    expect(page.locator("#by-hand-note")).to_contain_text("Exact")


def test_another_game_on_a_phone(visitors):
    page = visitors.new(viewport=PHONE)
    page.goto("/calculator")
    page.get_by_role("combobox", name="Game").select_option("Omaha hi-lo")
    button(page, "Clear all").click()
    for name in ("ace of spades", "2 of spades", "3 of hearts", "king of hearts"):
        button(page, name).click()
    box(page, "Player 2").fill("Qc Qd Jc Td")
    box(page, "Board").fill("Qs7s4d")
    expect(equities(page)).to_have_text(["55.85%", "44.15%"])
    expect(page.locator(".result").last).to_contain_text("low 0.0%")
    expect(page.locator("#ranging")).to_be_hidden()
    page.goto("about:blank")
    page.goto("/calculator#game=omaha-6&p=AsAhKsKh2c3d&p=QQ**")
    expect(page.locator(".holding .problem").nth(1)).to_contain_text("6 cards, not 4")
    assert fits_the_screen(page)
    page.close()

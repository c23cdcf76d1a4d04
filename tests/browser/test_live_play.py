"""What makes a table feel alive: motion, sounds, keys, choices in advance, and its pacing."""

import re

from browser.driving import (
    UPRIGHT,
    button,
    call,
    cards,
    expect,
    my_turn,
    new_table,
    seat_of,
    sit,
    swipe,
)

COUNTING = """
    window.moved = [];
    window.notes = 0;
    const { animate } = Element.prototype, { start } = OscillatorNode.prototype;
    Element.prototype.animate = function (...given) {
        moved.push(this.getAttribute("class"));
        return animate.apply(this, given);
    };
    OscillatorNode.prototype.start = function (when) { notes++; start.call(this, when); };
"""


def stop_the_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def test_motion_and_sounds_unless_less_is_asked_for_and_play_by_keys(visitors, http):
    page = visitors.new(reduced_motion="no-preference")
    page.add_init_script(COUNTING)
    sit(page, new_table(http, "holdem", ["call", None]))
    log = page.get_by_role("log")
    assert my_turn(page)
    for key in ("r", "1", "2", "Enter"):
        page.keyboard.press(key)
    expect(log).to_contain_text(re.compile("Ada raises to 12.*Flop.*checks"))
    moved = page.evaluate("moved")
    assert sum(each.startswith("card") for each in moved) == 4 + 3
    assert {"bet chip", "bet chip ghost"} <= set(moved) and page.evaluate("notes") > 0

    page.keyboard.press("m")
    page.emulate_media(reduced_motion="reduce")
    before = page.evaluate("[moved, notes]")
    page.keyboard.press("c")
    expect(log).to_contain_text(re.compile("Turn.*checks"))
    assert page.evaluate("[moved, notes]") == before
    page.reload()
    expect(page.get_by_label("Sounds")).not_to_be_checked()


def test_an_all_in_is_run_out_with_equities_and_the_loser_rebuys(page, http, first_deal):
    first_deal(hands=["AsAh", "KdKc"], board="2c 7d 9h 3s 4s")
    stop_the_clock(page)
    sit(page, new_table(http, "holdem", ["call", None], options={"stacks": "rebuy", "ante": 1}))
    expect(page.locator("#terms")).to_contain_text("Blinds 1/2 · Ante 1 · Stacks 200, with rebuys")
    expect(page.locator("#rules")).to_contain_text(re.compile("No-limit.*An ante.*may rebuy"))
    button(page, "All-in").click()
    page.locator("[data-action=raise]").click()
    for dealt, equity in ((0, "19%"), (3, "8%"), (4, "5%")):
        expect(seat_of(page, "Ada").locator(".equity")).to_have_text(f"equity {equity}")
        assert len(cards(page.get_by_role("group", name="Board"))) == dealt
        expect(page.locator("#room")).not_to_contain_text(re.compile("Alba wins|out of chips|−200"))
        page.clock.run_for(1800)
    expect(page.locator(".outcome")).to_contain_text("Alba wins 400")
    button(page, "Rebuy").click()
    assert my_turn(page)
    expect(seat_of(page, "Ada").locator(".about")).to_have_text("197")
    expect(page.locator("#players tr", has_text="Ada")).to_contain_text("−200")


def test_a_choice_in_advance_holds_for_one_street_and_never_calls(visitors, http):
    table = new_table(http, "holdem", [])
    ada, bea = visitors.new(viewport=UPRIGHT, has_touch=True), visitors.new()
    sit(ada, table)
    expect(ada.get_by_role("status")).to_have_text("Waiting")
    sit(bea, table, "Bea")
    log, checking = ada.get_by_role("log"), ada.locator(".advance button").last
    button(ada, "Check / fold").tap()
    call(bea)
    expect(log).to_contain_text(re.compile("Ada checks.*Flop"))

    size = ada.get_by_role("spinbutton")
    swipe(ada, ada.get_by_role("slider"), down=-100, at=0.9)  # a scroll is no bet
    expect(size).to_have_value("2")
    call(ada)
    checking.tap()
    bea.locator("[data-action=raise]").click()
    expect(button(ada, "Call 2")).to_be_visible()
    ada.locator("[data-action=raise]").tap()
    button(ada, "Check / fold").tap()
    expect(bea.locator("[data-action=call]")).to_be_visible()
    bea.locator("[data-action=raise]").click()
    expect(log).to_contain_text("Ada folds")


def test_every_result_stays_up_and_every_hand_can_be_replayed(visitors, http):
    page = visitors.new(viewport=UPRIGHT, has_touch=True)
    stop_the_clock(page)
    table = new_table(http, "holdem", ["fold", "fold"], hands=15)
    page.goto(f"/table/{table}?watch")
    for hand in (1, 2, 3):
        expect(page.locator("#hand")).to_have_text(f"Hand {hand} of 15")
        expect(button(page, "Next hand")).to_be_visible()
        page.clock.run_for(2900)
        assert page.locator("#hand").inner_text() == f"Hand {hand} of 15"
        assert "everyone else folded" in page.locator(".outcome").inner_text()
        page.clock.run_for(100)
    assert not my_turn(page)
    links = page.get_by_role("link", name="Replay hand")
    expect(links).to_have_count(15)
    assert min(links.last.bounding_box()[side] for side in ("width", "height")) >= 44


def test_the_ways_back_to_a_private_table_keep_the_seat(page, http):
    sit(page, new_table(http, "holdem", ["call", None], private=True))
    button(page, "Fold").click()
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Replay hand 1").click()
    replay = opened.value
    expect(seat_of(replay, "Alba")).to_be_visible()
    with replay.expect_event("close"):
        replay.evaluate("setTimeout(() => document.getElementById('table-link').click())")
    assert my_turn(page)
    page.goto("/")
    page.locator("#tables li", has_text="private").get_by_role("link", name="Return").click()
    assert my_turn(page)


def test_a_refused_seat_has_the_number_that_the_page_gives_it(visitors, http):
    table = new_table(http, "holdem", [None] * 3)
    ada, bea = visitors.new(), visitors.new()
    stop_the_clock(bea)  # so that her invitation does not learn that the seat has gone
    bea.goto(f"/table/{table}")
    bea.get_by_label("Sit here: seat 2").check()
    sit(ada, table)
    button(ada, "Sit here: seat 2").click()
    expect(button(ada, "Sit here: seat 1")).to_be_visible()
    button(bea, "Take a seat").click()
    expect(bea.locator("#problem")).to_have_text("Seat 2 is taken. Still free: 1 and 3.")

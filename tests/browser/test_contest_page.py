"""A contest's public page, opened as a file."""

import re

from support import unpacked

from browser.driving import button, cards, expect, fits_the_screen, seat_of
from cardhall import contest


def test_a_hand_is_stepped_through_by_mouse_and_by_keys(visitors, tmp_path):
    house = ["Ah <u>x=call", "raise"]  # a name that looks like a card, and like markup
    home = contest.new(tmp_path / "cup", deals=5, house=house)
    contest.run(home, sandbox=False, seed=1)
    page = visitors.new(viewport={"width": 360, "height": 640})
    page.goto((home / "public" / "index.html").as_uri())
    assert "provisional" in page.locator("header").inner_text()
    page.get_by_role("link", name="raise (house)").click()
    page.get_by_role("link", name="Watch its best hand").click()
    expect(page.locator(".pot")).to_have_text("Pot 3")
    assert len(cards(page.locator("#stage"))) == 4
    assert len(cards(seat_of(page, "Ah <u>x (house)"))) == 2
    button(page, "Next").click()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("slider")).to_have_value("2")
    button(page, "Last step").click()
    expect(page.locator(".outcome")).to_contain_text("with")
    assert fits_the_screen(page)


def test_a_student_finds_their_name_and_each_rival_by_touch(visitors, tmp_path):
    names = [f"Introduction to Card Games, Group {number}" for number in range(30)]
    house = [f"{name.replace(',', '')}=random" for name in [*names, "Zoë Åberg"]]
    home = contest.new(tmp_path / "cup", game="kuhn", deals=16, house=house)
    result = contest.run(home, sandbox=False, seed=1)
    file = home / "public" / "index.html"
    assert len(unpacked(file.read_text("utf-8"))[1]["hands"]) == 2 * len(house)
    page = visitors.new(viewport={"width": 360, "height": 640}, has_touch=True)
    page.goto(file.as_uri())
    cut = "all => all.filter((each) => each.scrollWidth > each.clientWidth).length"
    assert page.locator(".ranking .name").evaluate_all(cut) == 0
    assert all(len(text) < 60 for text in page.locator(".list").all_inner_texts())  # 110 in full
    page.get_by_label("Find a name").fill("aberg, zoe")
    page.locator(".ranking a:visible").tap()

    rows = page.locator(".entry:visible tbody tr")
    expect(rows).to_have_count(len(names))
    for row in rows.all_inner_texts():
        rival, mean, interval, verdict = row.replace("−", "-").split("\t")
        met = result.pairings["Zoë Åberg (house)", rival.partition(". ")[2]]
        assert abs(float(mean) - met.mean) < 0.006 and (verdict != "too close") == met.clear
        assert re.fullmatch(r"\S+ to \S+", interval)
    assert fits_the_screen(page)
    page.get_by_role("link", name="Watch its worst hand").tap()
    expect(page.locator(".plate.own")).to_contain_text("Zoë")
    page.go_back()
    expect(rows.first).to_be_visible()

"""A contest's public page, opened as a file."""

from browser.driving import button, cards, expect, fits_the_screen, seat_of
from cardhall import contest


def test_a_hand_is_stepped_through_by_mouse_and_by_keys(visitors, tmp_path):
    house = ["Ah <u>x=call", "raise"]  # a name that looks like a card, and like markup
    home = contest.new(tmp_path / "cup", deals=5, house=house)
    contest.run(home, sandbox=False, seed=1)
    page = visitors.new(viewport={"width": 360, "height": 640})
    page.goto((home / "public" / "index.html").as_uri())
    assert "provisional" in page.locator("header").inner_text()
    page.locator(".example a").first.click()
    expect(page.locator(".pot")).to_have_text("Pot 3")
    assert len(cards(page.locator("#stage"))) == 4
    assert len(cards(seat_of(page, "Ah <u>x (house)"))) == 2
    button(page, "Next").click()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("slider")).to_have_value("2")
    button(page, "Last step").click()
    expect(page.locator(".outcome")).to_contain_text("with")
    assert fits_the_screen(page)

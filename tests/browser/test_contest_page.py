"""A contest's public page, opened as a file."""

from cardhall import contest


def test_a_hand_is_stepped_through_by_mouse_and_by_keys(browser, tmp_path):
    house = ["Ah <u>x=call", "raise"]  # a name that looks like a card, and like markup
    home = contest.new(tmp_path / "cup", deals=5, house=house)
    contest.run(home, sandbox=False, seed=1)
    with browser.new_context(viewport={"width": 360, "height": 640}) as context:
        page = context.new_page()
        page.goto((home / "public" / "index.html").as_uri())
        assert "provisional" in page.locator("header").inner_text()
        step = page.locator(".step:visible")
        assert "1 of" in step.inner_text() and "no board yet" in step.inner_text()
        assert step.locator(".card").count() == 4 and "Ah <u>x (house)" in step.inner_text()
        step.get_by_text("Next").click()
        page.keyboard.press("ArrowRight")
        assert "3 of" in step.inner_text()
        step.get_by_text("End").click()
        assert step.locator(".seat small").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth") == 360

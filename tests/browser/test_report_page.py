"""A report, opened as a file."""

import pytest
from typer.testing import CliRunner

import cardhall
from browser.driving import PHONE, button, expect, fits_the_screen
from browser.records import random_log
from cardhall.cli.main import app
from cardhall.report.viewer import Viewer
from cardhall.support.templates import render


def timid(view):
    return "fold" if "fold" in view.legal else "check"


def test_each_example_of_a_leak_opens_at_its_decision_and_steps_by_touch(visitors, tmp_path):
    cardhall.match("kuhn", ["random", timid], deals=300, seed=1, jobs=1, out=tmp_path)
    CliRunner().invoke(app, ["report", str(tmp_path)], catch_exceptions=False)
    page = visitors.new(viewport=PHONE, has_touch=True, offline=True)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator(".player").first.inner_text().startswith("timid")
    ranked = page.locator("tr", has_text="timid").first.locator(".soft").inner_text()
    assert f"interval {ranked.replace('−', '-')})" in page.locator(".player").first.inner_text()
    examples = page.locator(".findings").first.locator(".example a").all()
    assert len(examples) > 1
    for example in examples[:3]:
        example.tap()
        expect(page.locator(".plate.turn bdi")).to_have_text("timid")
        button(page, "Next").tap()
        expect(page.locator("#latest")).to_contain_text("timid")
        assert fits_the_screen(page)
        page.get_by_role("link", name="Back to the page").tap()
        expect(example).to_be_in_viewport()
    assert fits_the_screen(page)


@pytest.mark.parametrize(("game", "part"), [("hearts", ".hearts"), ("kariba", "symbol#zebra")])
def test_a_games_own_table_is_packed_with_its_styles_and_art(visitors, tmp_path, game, part):
    (tmp_path / "log.jsonl").write_text(random_log(game, 1)[0])
    (hand,), viewer = cardhall.load_hands(tmp_path / "log.jsonl"), Viewer()
    link = viewer.link(hand, "A hand")
    html = render("report/templates/page.html", title="", verdict=[""], version="", viewer=viewer)
    (tmp_path / "page.html").write_text(html, "utf-8")
    page = visitors.new(offline=True)
    page.goto((tmp_path / "page.html").as_uri() + link)
    expect(page.locator(part)).to_be_attached()
    expect(page.locator(".felt")).to_have_css("display", "grid")
    button(page, "Last step").click()
    expect(page.locator("#log li")).to_have_count(len(hand.replay().view(0).events))

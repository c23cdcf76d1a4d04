"""A report, opened as a file."""

from typer.testing import CliRunner

import cardhall
from browser.driving import PHONE, fits_the_screen
from cardhall.cli.main import app


def timid(view):
    return "fold" if "fold" in view.legal else "check"


def test_each_example_of_a_leak_opens_at_its_decision_and_steps_by_touch(browser, tmp_path):
    cardhall.match("kuhn", ["random", timid], deals=300, seed=1, jobs=1, out=tmp_path)
    CliRunner().invoke(app, ["report", str(tmp_path)], catch_exceptions=False)
    with browser.new_context(viewport=PHONE, has_touch=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        assert page.locator(".player").first.inner_text().startswith("timid")
        ranked = page.locator("tr", has_text="timid").first.locator(".soft").inner_text()
        assert f"interval {ranked.replace('−', '-')})" in page.locator(".player").first.inner_text()
        examples = page.locator(".findings").first.locator(".example").all()
        assert len(examples) > 1
        for example in examples[:3]:
            example.locator("summary").tap()
            step = example.locator(".step:visible")
            assert step.locator(".seat.turn p").inner_text() == "timid"
            step.get_by_text("Next").tap()
            assert "timid" in " ".join(step.locator("li:not(.soft)").all_inner_texts())
        assert page.locator(".step:visible").count() == len(examples[:3])
        assert fits_the_screen(page)

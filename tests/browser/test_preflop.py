"""The preflop page and its routes, and the solver's start from a line."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from browser.driving import PHONE, button, expect, fits_the_screen
from cardhall import poker
from cardhall.cli.main import app

LINE = "six seats, button opens, big blind calls"


def tap(page, place, name):
    page.locator(place).get_by_role("button", name=name).tap()
    expect(page.locator("#node")).to_have_attribute("aria-busy", "false")


def test_a_line_is_walked_by_touch_and_leads_to_the_solver(visitors):
    page = visitors.new(viewport=PHONE, has_touch=True, is_mobile=True)
    page.goto("/preflop")
    expect(page.locator("#situation")).to_contain_text("UTG to act")
    tap(page, "#path", "BTN")
    tap(page, "#choices", "Raise")
    tap(page, "#path", "BB")
    node = poker.preflop(seats=6, stack=100).node("button opens, small blind folds")
    expect(page.locator("#situation")).to_have_text(f"BB to act · pot {node.pot:g}")
    shown = page.locator("#choices strong").all_inner_texts()
    assert shown == [f"{chance:.1%}" for chance in node.to_dict()["strategy"]]
    button(page, "KTo").tap()
    shown = page.locator("#hands td strong").all_inner_texts()
    assert shown == ["KTo", *(f"{node.strategy('KTo')[each]:.0%}" for each in node.actions)]
    for part in ("#choices", "#chart", "#hands"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert fits_the_screen(page) and page.evaluate("scrollY") == 0

    _, *words = shlex.split(page.locator("#command code").inner_text())
    printed = CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False).stdout
    assert json.loads(printed)["node"]["path"] == list(node.path)
    desk = visitors.new()
    desk.goto(page.locator("#link code").inner_text())
    expect(desk.locator("#situation")).to_contain_text("BB to act")

    tap(page, "#choices", "Call")
    expect(page.locator("#situation")).to_contain_text("BTN and BB see the flop")
    page.get_by_role("link", name="Solve this after the flop").tap()
    expect(page.get_by_label("In position", exact=True)).to_have_value(poker.spot(LINE)["ip"])


def test_another_table_starts_afresh_and_a_bad_link_is_explained(visitors, page):
    visitors.allow("status of 4")
    page.goto("/preflop#seats=6&stack=100&node=fold,<b>dance")
    expect(page.locator("#problem")).to_contain_text("<b>dance")
    page.get_by_label("Seats", exact=False).first.select_option("3")
    expect(page.locator("#situation")).to_contain_text("BTN to act")
    expect(page.locator("#problem")).to_be_hidden()


def test_the_solver_takes_a_line(visitors, page):
    visitors.allow("status of 4")
    page.goto("/solver")
    line = page.get_by_label("Start from a line")
    line.fill("six seats, button dances")
    line.press("Enter")
    expect(page.locator("#line-problem")).to_contain_text("dances")
    expect(page.get_by_label("Pot", exact=True)).to_have_value("200")
    line.fill(LINE)
    button(page, "Use this line").click()
    labels = {"oop": "Out of position", "ip": "In position", "pot": "Pot", "stack": "Stack behind"}
    for name, value in poker.spot(LINE).items():
        expect(page.get_by_label(labels[name], exact=True)).to_have_value(str(value))


def test_every_table_on_offer_has_a_chart(http):
    for table in http.get("/api/preflop").json():
        node = http.post("/api/preflop", json={"seats": 3, **table}).json()["node"]
        assert (node["player"], node["pot"]) == ("BTN", 1.5 + table["bb_ante"])


@pytest.mark.parametrize(
    ("route", "asked"),
    [
        ("preflop", {"seats": 9, "stack": 77}),
        ("preflop/spot", {"line": "nine seats, 77 bb, button opens, big blind calls"}),
    ],
)
def test_the_server_solves_no_other_table(http, route, asked):
    refused = http.post(f"/api/{route}", json=asked)
    assert refused.status_code == 400 and "no chart" in refused.json()["error"]

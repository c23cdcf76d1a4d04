"""The solver's page and its route."""

import json
import re
import shlex
import zipfile

import pytest

import cardhall
from browser.driving import PHONE, button, expect, fits_the_screen
from cardhall import poker
from cardhall.games.holdem.analysis.solve_command import solve_command
from cardhall.net.server.limits import Limits
from cardhall.net.server.site import solver, solves

TEXTBOOK = {"oop": "QQ", "ip": "AA,43s", "board": "AhKd9c7s", "pot": 100, "stack": 100}
TEXTBOOK |= {"bets": "river ip: allin", "raises": ""}
LABELS = {"oop": "Out of position", "ip": "In position", "board": "Board", "pot": "Pot"}
LABELS |= {"stack": "Stack behind", "bets": "Bet sizes", "raises": "Raise sizes"}


def fill(page, spot):
    for name, text in spot.items():
        page.get_by_label(LABELS[name], exact=True).fill(str(text))


def choose(page, name):
    page.locator("#choices").get_by_role("button", name=name).click()
    expect(page.locator("#node")).to_have_attribute("aria-busy", "false")


def test_solving_walking_the_tree_and_a_link_to_a_node(visitors, page):
    page.goto("/solver")
    expect(page.locator("#editing")).to_have_text("Board")
    fill(page, TEXTBOOK | {"board": "AhKd9c"})
    button(page, "7 of spades").wait_for()
    button(page, "Pick cards: Board").click()
    expect(button(page, "ace of hearts")).to_have_attribute("aria-pressed", "true")
    button(page, "7 of spades").click()
    button(page, "Solve").click()
    expect(page.locator("#status")).to_contain_text("Solved")
    for step in ("Check", "Check", "2 of diamonds", "Check"):
        choose(page, step)
    expect(page.locator("#situation")).to_contain_text("In position acts")
    button(page, "AA").click()
    row = page.locator("#hands tbody tr")
    expect(row).to_have_count(3)
    expect(row.first).to_contain_text(re.compile(r"100\.0%.*0% 100\.0100% 1[45]\d\.\d"))
    choose(page, "Bet 100")
    calls = page.locator("#choices strong").nth(1).inner_text()
    assert float(calls.rstrip("%")) == pytest.approx(50, abs=8)

    words = shlex.split(page.locator("#command code").inner_text())
    assert words[:6] == ["cardhall", "solve", "QQ", "AA,43s", "--board", "Ah Kd 9c 7s"]
    phone = visitors.new(viewport=PHONE)
    phone.goto(page.locator("#link code").inner_text())
    expect(phone.locator("#choices strong").nth(1)).to_have_text(calls)
    assert fits_the_screen(phone)
    button(phone, "Start").click()
    expect(phone.locator("#path button")).to_have_count(1)


def test_a_refusal_leaves_the_form_as_it_was(visitors, page):
    visitors.allow("status of 4")
    page.goto("/solver")
    for spot, cause in (
        ({"bets": "<b>half"}, "cannot read the size '<b>half'"),
        ({"bets": "50%", "board": "Td9d"}, "3, 4 or 5 cards"),
    ):
        fill(page, spot)
        button(page, "Solve").click()
        expect(page.locator("#problem")).to_contain_text(cause)
        expect(page.get_by_label("Bet sizes")).to_have_value(spot["bets"])
    page.locator("#more summary").click()
    page.get_by_label("Rake, as a share").fill("5")
    page.locator("#more summary").click()
    button(page, "Solve").click()
    expect(page.get_by_label("Rake, as a share")).to_be_visible()


def test_a_real_flop_is_estimated_and_its_turn_solved(page):
    page.goto("/solver")
    wide = {"oop": "22+,A2s+,K9+", "ip": "55+,A9+,65s", "board": "Ks7h2d", "pot": 5.5}
    fill(page, wide | {"stack": 97.5})
    button(page, "Solve").click()
    expect(page.locator("#status")).to_contain_text("An estimate")
    expect(page.locator("#notes")).to_contain_text("% of the pot")
    expect(page.locator("#kinds")).to_contain_text("Top pair")
    button(page, "Equity").click()
    expect(page.locator("#chart button").first).to_contain_text(re.compile(r"AA [89]\d%"))
    choose(page, "Bet 5.5")
    expect(page.locator("#situation")).to_contain_text("97.5 behind")
    expect(page.locator("#situation")).to_contain_text("5.5 to call, which needs 33%")
    expect(page.locator("#choices")).to_contain_text("100% of the pot")
    for step in ("Raise 22", "Call"):
        choose(page, step)
    button(page, "Compare the cards").click()
    expect(page.locator("#by-card tbody tr")).to_have_count(49)
    choose(page, "3 of clubs")
    expect(page.locator("#status")).to_contain_text("Solved from the estimate’s ranges")
    page.go_back()
    expect(page.locator("#situation")).to_contain_text("Choose the next card")
    page.go_back()
    expect(page.locator("#path button")).to_have_count(3)


def test_opening_a_file_locking_and_practising(visitors, page, tmp_path):
    visitors.allow("status of 400")
    spot = TEXTBOOK | {"board": "AhKd9c7s2d"}
    poker.solve(**spot, locks={"check, 100": {"call": 1}}).save(tmp_path / "spot")
    page.goto("/solver")
    page.locator("#file").set_input_files(__file__)
    expect(page.locator("#file-problem")).to_contain_text(re.compile("^this is not a solution"))
    page.locator("#file").set_input_files(tmp_path / "spot")
    choose(page, "Check")
    bets = page.locator("#choices strong").nth(1)
    expect(bets).to_have_text("42.9%")
    button(page, "Unlock").click()
    expect(bets).to_have_text(re.compile(r"6[3-5]\.\d%"))
    page.get_by_text("Lock this node").click()
    page.locator("#lock").get_by_label("Check").fill("rest")
    page.locator("#lock").get_by_label("Bet 100").fill("AA")
    button(page, "Lock and solve again").click()
    expect(page.locator("#situation")).to_contain_text("as locked")
    assert '--lock "check: check = rest; bet 100 = AA"' in page.locator("#command").inner_text()

    choose(page, "Bet 100")
    button(page, "Practise from here").click()
    moves = page.locator("#drill-choices")
    moves.get_by_role("button", name="Call").click()
    expect(page.locator("#drill-verdict")).to_contain_text("A mistake: Call cost 100.00")
    button(page, "Next hand").click()
    moves.get_by_role("button", name="Fold").click()
    expect(page.locator("#drill-score")).to_have_text(
        "1 of 2 choices right in 2 hands · lost 100.00 chips"
    )
    button(page, "Back to the solution").click()
    expect(page.locator("#chart")).to_be_visible()


def test_practising_a_chart(visitors):
    phone = visitors.new(viewport=PHONE)
    phone.goto("/preflop#node=fold,fold,fold")
    expect(phone.locator("#situation")).to_contain_text("BTN to act")
    button(phone, "Practise from here").click()
    expect(phone.locator("#drill-table")).to_contain_text("You are BTN")
    phone.locator("#drill-choices").get_by_role("button", name="Fold").click()
    expect(phone.locator("#drill-score")).to_contain_text("of 1 choice right in 1 hand")
    assert fits_the_screen(phone)


def test_an_edit_does_not_overwrite_an_address_that_was_entered_just_after_it(page):
    page.goto("/calculator")
    script = """async () => {
        (await import('/static/js/calculator/link.js')).showLink('#edited');
        location.hash = 'entered';
        await new Promise((done) => setTimeout(done, 1000));
        return location.hash;
    }"""
    assert page.evaluate(script) == "#entered"


def test_a_reviewed_decision_opens_in_the_solver(page):
    state = cardhall.game("holdem").deal(seed=1)
    for action in ("call", *["check"] * 6, "bet 3"):
        state.play(action)
    view = state.view(state.turn)
    command = solve_command(view, dict.fromkeys((0, 1), poker.Range("top 20%")._weights), 0)
    page.goto("/solver")
    make = "async (line) => (await import('/static/js/solver/spot.js')).linkToCommand(line)"
    page.goto(page.evaluate(make, command))
    expect(page.locator("#situation")).to_contain_text("3 to call")
    expect(page.locator("#locks button")).to_have_count(2)
    expect(page.locator("#hands-title")).to_contain_text(str(max(view.hand))[0])


@pytest.mark.parametrize("route", ["solve", "solve/cards", "solve/drill"])
@pytest.mark.parametrize(
    "change",
    [
        {"spot": TEXTBOOK | {"oop": "\ud800"}},
        {"locks": ["\ud800"]},
        {"file": "\ud800"},
        {"path": ["\ud800"]},
    ],
)
def test_an_odd_character_is_refused(http, route, change):
    body = json.dumps({"spot": TEXTBOOK, "deal": 1} | change)
    answer = http.post(f"/api/{route}", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 400


def test_the_server_solves_only_while_it_is_asked(http):
    spot = TEXTBOOK | {"ip": "AA,JTs,86s", "bets": "50%", "raises": "allin"}
    first = http.post("/api/solve", json={"spot": spot}).json()
    again = http.post("/api/solve", json={"spot": spot, "advance": False, "path": []}).json()
    assert (first["iterations"], first["finished"]) == (again["iterations"], False) == (5, False)
    assert again["node"] == poker.solve(**spot, max_iterations=5).node().to_dict()


def test_work_and_memory_are_bounded(monkeypatch, tmp_path):
    monkeypatch.setattr(solves, "MAX_ITERATIONS", 7)
    kept = solves.Solves(Limits(solve_bytes=1_000_000))

    def ask(**changes):
        spot = TEXTBOOK | {"bets": "50%", "raises": "allin"} | changes
        return kept.answer(solver.SolveRequest(spot=spot))

    assert [ask()["iterations"] for _ in range(3)] == [5, 7, 7]
    assert ask()["finished"]
    for pot in range(101, 110):
        ask(pot=pot)
    assert ask()["iterations"] == 5  # it was dropped to make room
    with pytest.raises(ValueError, match="more than 5,000 nodes"):
        ask(stack=10**6, bets="10%,20%,30%", raises="10%,20%")
    with pytest.raises(ValueError, match="the limit is 1 MB; use fewer sizes"):
        ask(oop="random")
    assert ask(board="AhKd9c")["estimate"]
    with pytest.raises(ValueError, match="first street has more than 300 nodes"):
        ask(
            board="AhKd9c",
            stack=10**4,
            bets="flop: 10%,20%,30%",
            raises="flop: 20%,30%",
            max_raises=4,
        )

    poker.solve(**TEXTBOOK | {"oop": "random", "bets": "50%"}, max_iterations=1).save(
        tmp_path / "a"
    )
    with zipfile.ZipFile(tmp_path / "b", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.json", " " * 10**7)
    for name, message in (("a", "the limit is 1 MB"), ("b", "too many locks")):
        with pytest.raises(ValueError, match=message):
            kept.open((tmp_path / name).read_bytes())
    kept = solves.Solves(Limits(solve_seconds=1e-5))
    with pytest.raises(ValueError, match="too much work"):
        ask()

import json
import re
import shutil
from html.parser import HTMLParser

import pytest
from support import ROOT, missing, needs, real_hands, unpacked
from typer.testing import CliRunner

import cardhall
from cardhall import CardhallError
from cardhall.cli.main import app
from cardhall.records.hand import RecordedHand
from cardhall.records.reading import read_hands
from cardhall.report import page as pages
from cardhall.report.styles import Styles
from cardhall.report.viewer import Viewer

NAME = "my<img src=x onerror=alert(1)>bot"


def report(folder, *flags):
    done = CliRunner().invoke(app, ["report", str(folder), *flags], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return unpacked((folder / "report.html").read_text("utf-8"))[0]


def style_of(hands, name):
    styles = Styles([name])
    styles.count(hands, lambda done: None)
    return {measure.name: styles.ratio(name, measure) for measure in styles.measures()}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def shaky(view):
        if view.street == "river":
            raise ValueError("</pre><script>alert(1)</script>")
        return "call"

    shaky.name = NAME
    folder = tmp_path_factory.mktemp("run")
    bots = ["tight", "raise", shaky]
    cardhall.tournament(
        "holdem", bots, deals=60, seed=1, jobs=1, isolate=False, clock=None, out=folder
    )
    return folder


def test_holdem_style_by_hand():
    game = cardhall.game("holdem")

    def hand(*actions):
        state = game.replay({"hands": ["AhAs", "7c2d"], "board": "KdQs3c8h9d"}, actions)
        return RecordedHand(1, game, ("a", "b"), state.setup, actions, state.payoffs)

    hands = [
        hand("fold"),
        hand("call", "check", "raise 2", "raise 6", "fold"),
        *[hand("raise 6", "allin", "call")] * 2,
    ]
    assert style_of(hands, "a") == {
        "VPIP": (2, 4),
        "PFR": (2, 4),
        "Aggression": (1, 2),
        "Showdowns": (2, 3),
        "Showdowns won": (2, 2),
    }
    assert list(style_of(hands, "b").values()) == [(3, 4), (2, 4), (1, 1), (2, 3), (0, 2)]


def test_euchre_style_of_a_real_log():
    found = style_of(read_hands(real_hands("euchre.log")), "User")
    assert [found[name] for name in ("Loners", "Marches", "Euchred")] == [(0, 1), (1, 1), (0, 1)]


def test_the_page_holds_the_results_and_nothing_that_loads(run):
    page, tags = report(run), set()
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: tags.update([name, *dict(attributes)])
    parser.feed(page)
    assert tags.isdisjoint(["script", "img", "link", "src", "onerror"])
    assert not re.search('href="[^#]', page)
    best = json.loads((run / "result.json").read_text())["bots"][0]
    assert f">{best['mean']:+,.0f}<" in page and "ValueError" in page and "VPIP" in page


def test_the_page_in_a_browser(run):
    report(run)
    with needs("playwright.sync_api").sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Exception as error:
            missing(f"Chromium does not start: {error}")
        page = browser.new_page(viewport={"width": 380, "height": 700})
        page.goto((run / "report.html").as_uri())
        assert page.locator("h2").count() == 5
        assert page.locator("h3").inner_text() == NAME
        assert page.locator(".on-phones polyline").first.is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 380


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("euchre", {"deals": 20}, "Loners"),
        ("euchre", {"games": 10}, "The win rate so far"),
        ("holdem", {"games": 4, "options": {"stack": 8, "prizes": [70, 30]}}, "Place 2"),
        ("kariba", {"deals": 12}, "Captures"),
        ("kuhn", {"deals": 1}, "commonest actions"),
        ("holdem", {"deals": 20, "log": False}, "kept no hand log"),
    ],
)
def test_other_runs(tmp_path, game, options, words):
    cardhall.match(game, ["random", "random"], seed=1, jobs=1, out=tmp_path, **options)
    page = report(tmp_path)
    assert words in page and not re.search(r"\b(nan|inf|None)\b", page)


def test_a_torn_log_and_a_damaged_result(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "copy")
    (copy / "hands.jsonl").write_bytes((run / "hands.jsonl").read_bytes()[:-9])
    assert "359 logged hands. 1 more could not be read" in report(copy)
    result = json.loads((run / "result.json").read_text())
    result["bots"][1]["mean"] = "many"
    (copy / "result.json").write_text(json.dumps(result))
    with pytest.raises(CardhallError, match=r"damaged at bots\.1\.mean"):
        report(copy)
    with pytest.raises(CardhallError, match="not a folder"):
        report(tmp_path / "absent")


def test_the_users_bot_is_studied_first_and_all_spots_is_passed_on(run, monkeypatch):
    asked = []
    study = "cardhall.analysis.leaks.study.study"
    monkeypatch.setattr(study, lambda _, names, **how: asked.append((names, how)) or [])
    page = report(run, "--all-spots")
    monkeypatch.setattr(pages, "_MOST_STUDIED", 2)
    assert "name it with --player" in report(run)
    (everyone, how), (only_own, usual) = asked
    assert (everyone[0], len(everyone), only_own) == (NAME, 3, [NAME])
    assert how["all_spots"] and not usual["all_spots"]
    styles = page.partition("Style and leaks")[2]
    assert styles.index("my&lt;img") < styles.index("tight")


@pytest.mark.parametrize("name", ["rake.txt", "loser-mucks.txt", "run-twice.txt"])
def test_the_steps_of_a_sites_hand_keep_to_its_record(name):
    (hand,) = cardhall.load_hands(ROOT / "tests" / "samples" / "histories" / name)
    viewer = Viewer()
    viewer.link(hand, name)
    steps = viewer.hands[0]["replay"]["steps"]
    assert len(steps) == len(hand.actions) + 1
    assert steps[-1]["view"]["payoffs"] == list(hand.payoffs)
    assert steps[0]["view"]["pot"] == hand.start().view(None).pot
    stand_ins = hand.unknown_cards
    drawn = set(re.findall(r"\b[2-9TJQKA][cdhs]\b", str(viewer.hands)))
    assert drawn and stand_ins and not drawn & stand_ins


def test_the_page_calls_clear_only_what_the_run_did(run, tmp_path):
    result = json.loads((run / "result.json").read_text())
    result["bots"][0]["remembers"] = True

    def too_close(**stored):
        result["pairings"] = [each | {"low": 1, "high": 2} | stored for each in result["pairings"]]
        (tmp_path / "result.json").write_text(json.dumps(result))
        return report(tmp_path).count('class="level"')

    assert [too_close(clear=each) for each in (False, True, None)] == [6, 0, 0]
    assert too_close(low=-1) == 6  # an older result, which has only the interval
    assert report(tmp_path).count("new deals only") == 1

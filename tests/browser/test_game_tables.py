"""A game's own table in the browser, which its GameSpec names."""

import re

import httpx
from support import ROOT

import cardhall
from browser.driving import button, expect, first_move, my_turn, new_table, sit
from cardhall.core.catalog import GAMES
from cardhall.core.spec import GameSpec
from cardhall.games.kuhn.game import Kuhn
from cardhall.net.server.game_catalog import GameCatalog
from cardhall.net.server.lobby import Lobby
from cardhall.net.server.transport.running import Background

OWN_TABLE = """
import { actionButton, controls } from "/static/js/games/parts.js";
import { h } from "/static/js/lib/dom.js";

export const title = "My game";
export const tile = { pitch: "One card each.", art: () => [] };
export const draw = (scene) => [
  h("p", "mine", `You hold ${scene.view.hand}`),
  controls(scene.play && scene.view.legal.map((move) => actionButton(scene, move, move))),
];
"""


def serving(name, spec):
    class Own(Kuhn):
        """Kuhn's rules, so that nothing compiles."""

        def __init__(self):
            super().__init__()
            self.name = name

    Own.spec = spec
    return Background(Lobby(catalog=GameCatalog([Own()], ["random"])), host="127.0.0.1")


def test_a_users_game_brings_its_own_table_and_nothing_else_of_its_folder(visitors, tmp_path):
    (tmp_path / "table.js").write_text(OWN_TABLE)
    (tmp_path / "table.css").write_text(".mine { color: rgb(1, 2, 3); }")
    (tmp_path / "cardhall.db").write_text("every card")
    with serving("mine", GameSpec(browser_table=tmp_path)) as server:
        page = visitors.new(base_url=server.url)
        page.goto("/")
        button(page, "Play My game").click()
        expect(page.locator(".mine")).to_have_css("color", "rgb(1, 2, 3)")
        assert my_turn(page)
        for name in ("cardhall.db", f"..%2F{tmp_path.name}%2Fcardhall.db", "absent.js"):
            assert page.request.get(f"/games/mine/{name}").status == 404
        page.close()


def test_a_users_game_named_holdem_gets_the_generic_table_and_a_search(visitors):
    with serving("holdem", GameSpec()) as server:
        with httpx.Client(base_url=server.url, timeout=None, trust_env=False) as http:
            table = new_table(http, "holdem", [None, "random"])
            built_in = cardhall.game("holdem").spec.browser_table / "table.js"
            assert http.get("/static/games/holdem/table.js").content == built_in.read_bytes()
        page = visitors.new(base_url=server.url)
        sit(page, table)
        expect(page.locator("#stage .plain")).to_be_visible()
        expect(page.locator("#insight").get_by_role("row", name="bet")).to_be_visible()
        first_move(page)
        expect(page.get_by_role("log")).to_contain_text("Ada checks")
        page.close()


def test_no_generic_script_or_style_names_a_game():
    static = ROOT / "src" / "cardhall" / "net" / "server" / "static"
    names = "|".join(name for name in GAMES if name != "hearts")  # which is also a suit
    files = [file for file in static.rglob("*") if file.suffix in (".js", ".css", ".ts")]
    assert len(files) > 20
    assert [file.name for file in files if re.search(names, file.read_text("utf-8"))] == []


def test_another_poker_game_gets_the_felt(visitors):
    catalog = GameCatalog(["omaha"], ["random"])
    with Background(Lobby(catalog=catalog), host="127.0.0.1") as server:
        with httpx.Client(base_url=server.url, timeout=None, trust_env=False) as http:
            table = new_table(http, "omaha", ["random", None])
        page = visitors.new(base_url=server.url)
        sit(page, table)
        expect(page.locator(".poker .seat.bottom .card")).to_have_count(4)
        expect(page.locator(".poker .seat.top .card")).to_have_count(4)
        page.close()

import json
import re
import subprocess
import sys
import threading
import tomllib

import pytest
from networking import HOST, address_from, eventually, free_port, output_of, process
from support import ROOT, cli

import cardhall
from cardhall import CardhallError
from cardhall.compat import euchre
from cardhall.compat.euchre import Card, StandardGame, Team
from cardhall.compat.euchre.players import BasicAIPlayer, WebPlayer
from cardhall.records.reading import read_hands

EXAMPLES = ROOT / "examples"
TYPED = "2\n1\n" * 2000


def command(name, *args):
    """As the installed script would run it."""
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    module, function = scripts[name].split(":")
    return [sys.executable, "-c", f"import {module}; {module}.{function}()", *args]


def game_with(first, log_file=None, seed=1):
    others = [BasicAIPlayer(f"AI{number}") for number in range(3)]
    teams = Team(first, others[0]), Team(*others[1:])
    return StandardGame(*teams, log_file=log_file, seed=seed), teams


def test_cards():
    ten, left = Card("10", "Clubs"), Card.str2card("JD")
    assert (str(ten), ten.rank, ten.suit, ten.name) == ("1C", "10", "C", "10 of Clubs")
    assert ten == Card.str2card("1C") == Card.str2card("10c") == Card("1", "C")
    assert (left.getSuit("H"), left.isLeftBower("H"), left.isRightBower("D")) == ("H", True, True)
    cards = ["JH", "JD", "AH", "QH", "9H", "AC", "JC", "9C", "AS"]
    assert [Card.str2card(c).value("C", "H") for c in cards] == [52, 51, 12, 10, 7, 6, 3, 1, 0]
    with pytest.raises(CardhallError, match="not a euchre card"):
        Card("2", "Clubs")


def test_a_player_that_lacks_decisions_lists_them():
    class Half(euchre.Player):
        orderUp = orderTrump = goAlone = callTrump = None

    with pytest.raises(TypeError, match=r"discardCard.*playCard"):
        Half("half")


def test_basic_players_finish_at_ten_or_more_and_log_every_point(tmp_path):
    finals = set()
    for seed in range(12):
        game, teams = game_with(BasicAIPlayer(), tmp_path / f"{seed}.log", seed)
        assert game.getWinner() is None
        game.play()
        payoffs = [hand.payoffs for hand in read_hands(tmp_path / f"{seed}.log")]
        assert [team.points for team in teams] == [
            sum(max(hand[team], 0) for hand in payoffs) for team in (0, 1)
        ]
        finals.add(game.getWinner().points)
    assert min(finals) == 10 < max(finals)


def test_a_basic_player_answers_outside_a_game():
    player, leader = BasicAIPlayer(), BasicAIPlayer()
    player.updateHand([Card.str2card(card) for card in ["JD", "AH", "9C", "KD", "AS"]])
    assert player.callTrump("D") == "H"
    assert player.discardCard(Card("9", "H")) == "9C"
    assert player.playCard(leader, {leader: [Card("9", "D")]}, "H") == "KD"
    assert sorted(map(str, player.hand)) == ["9H", "AH", "AS", "JD"]


class Listener(BasicAIPlayer):
    def __init__(self, name="Listener"):
        super().__init__(name)
        self.heard = []

    def __getattribute__(self, name):
        if name.endswith("Msg"):
            return lambda *args: self.heard.append((name[:-3], *args))
        return super().__getattribute__(name)


def test_notices_come_in_order_and_skip_the_player_who_acted():
    player = Listener()
    game, teams = game_with(player)
    game.play()
    story = " ".join(notice[0] for notice in player.heard) + " "
    bids = "(deniedUp )*(deniedTrump )*((orderUp |orderedTrump )?newTrump "
    tricks = "leader (trickStart (played ){2,3}taker ){5}roundResults |misdeal )"
    assert re.fullmatch(f"(points dealer topCard {bids}{tricks})+gameResults ", story)
    skipping = ("played", "orderUp", "orderedTrump")
    assert all(notice[1] is not player for notice in player.heard if notice[0] in skipping)
    assert ("deniedUp", player) in player.heard
    results = [notice for notice in player.heard if notice[0] == "roundResults"]
    assert sum(points for _, team, points, _ in results if team is teams[0]) == teams[0].points
    assert player.heard[-1] == ("gameResults", game.getWinner())


def test_a_renege_is_penalized_once(tmp_path):
    class Careless(Listener):
        def playCard(self, leader, cards_played, trump):
            return self.hand.pop()

    player = Careless()
    game_with(player, tmp_path / "log")[0].play()
    hands = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    reneged = [hand for hand in hands if hand != "misdeal" and hand["renegers"] == ["Listener"]]
    penalties = [at for at, notice in enumerate(player.heard) if notice[0] == "penalty"]
    assert len(penalties) == len(reneged) > 0
    for at, hand in zip(penalties, reneged, strict=True):
        _, team, points, _ = player.heard[at + 1]
        assert (team is player.team, points) == (False, 4 if hand["going_alone"] else 2)


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"orderUp": None}, r"orderUp\(\) returned None; it must return True or False"),
        ({"orderUp": True, "goAlone": "no"}, r"goAlone\(\) returned 'no'"),
        ({"orderUp": False, "orderTrump": True, "callTrump": "X"}, r"'X'.*one of \w, \w, \w"),
        (
            {"playCard": Card("A", "S")},
            r"playCard\(\) returned AS; it must return one of the Cards",
        ),
        ({"discardCard": 3}, r"discardCard\(\) returned 3"),
    ],
)
def test_a_bad_answer_names_the_method_the_value_and_what_was_allowed(methods, message):
    kind = type("Bad", (BasicAIPlayer,), {m: lambda *_, v=v: v for m, v in methods.items()})
    with pytest.raises(CardhallError, match=message):
        for seed in range(5):
            game_with(kind("Bad"), seed=seed)[0].play()


def test_a_game_that_cannot_end_says_so(monkeypatch):
    monkeypatch.setattr("cardhall.compat.euchre.game._MAX_MISDEALS", 5)
    teams = [Team(*(euchre.as_player(lambda view: "pass") for _ in "ab")) for _ in "ab"]
    with pytest.raises(CardhallError, match="nobody has bid"):
        StandardGame(*teams).play()


def test_as_a_bot_a_player_sees_no_other_hand_and_recovers_from_a_fault():
    class Nosy(BasicAIPlayer):
        def playCard(self, leader, cards_played, trump):
            assert all(other.hand == [] for other in cards_played if other is not self)
            assert sorted(card.native for card in self.hand) == sorted(self.view.hand)
            assert self.getTeammate().team is self.team
            return None if len(self.hand) == 5 else super().playCard(leader, cards_played, trump)

    options = {"stick_the_dealer": True, "lone_defender": True, "farmers_hand": True}
    result = cardhall.match("euchre", [euchre.as_bot(Nosy), "basic"], deals=20, options=options)
    assert result.bots[0].name == "Nosy"
    assert result.bots[0].faults["crash"] == 0 < result.bots[0].faults["illegal"] <= 80


def test_the_adapter_changes_no_decision():
    result = cardhall.match("euchre", [euchre.as_bot(BasicAIPlayer), "basic"], deals=30, seed=1)
    assert (result.bots[0].mean, sum(result.bots[0].faults.values())) == (0, 0)


def test_the_example_player_plays_a_logged_game_and_a_match(tmp_path):
    example = EXAMPLES / "euchre_player.py"
    with process(sys.executable, example, cwd=tmp_path) as game:
        assert "Won by" in output_of(game)
    hands = list(read_hands(tmp_path / "euchre.log"))
    assert {name for hand in hands for name in hand.players} >= {"Counter", "best", "AI1", "AI2"}
    result = json.loads(cli("match", "euchre", example, "random", "--deals", 50, "--json").stdout)
    assert result["bots"][0]["low"] > 0 == sum(result["bots"][0]["faults"].values())


def console(name, address):
    flags = ["--server-host", HOST, "--server-port", address.split(":")[1], "--port", 0]
    return process(*command("euchre-webconsole", "--name", name, *flags), stdin=subprocess.PIPE)


def test_two_people_on_the_example_server_are_partners_against_two_bots():
    with process(sys.executable, EXAMPLES / "euchre_server.py", 0) as server:
        address = address_from(server.stderr)
        with console("Ann", address) as ann, console("Bo", address) as bo:
            bo.stdin.write(TYPED)
            bo.stdin.flush()
            drain = threading.Thread(target=bo.stdout.read)
            drain.start()
            seen = output_of(ann, TYPED)
            drain.join()
        assert re.search("(Ann & Bo|Bo & Ann): 0, AI0 & AI1: 0", seen)
        assert "Won by" in seen
        assert "Won by" in output_of(server)


def test_a_player_who_leaves_does_not_hang_the_other():
    flags = ["--host", HOST, "--port", 0, "--player-count", 2, "--hb-port", 5999]
    with process(*command("euchre-server", *flags)) as server:
        address = address_from(server.stderr)
        with console("Ann", address) as ann:
            ann.stdin.close()  # she quits at her first turn
            result = cardhall.join(address, euchre.as_bot(BasicAIPlayer))
        assert (result.ending, len(result.winners)) == ("played", 2)
        assert "Won by" in output_of(server)


def test_a_bare_game_server_keeps_its_program_alive():
    program = f"from cardhall.compat import euchre; euchre.GameServer('{HOST}', 0, 5999, 1)"
    with process(sys.executable, "-c", program) as server:
        assert cardhall.join(address_from(server.stderr), "basic").ending == "played"
        output_of(server)


def test_a_web_player_is_a_seat_filled_over_the_network(tmp_path):
    port = free_port()
    web = WebPlayer(host=HOST, port=port)
    game, _ = game_with(web, tmp_path / "log")
    playing = threading.Thread(target=game.play, daemon=True)
    playing.start()

    def join():
        try:
            return cardhall.join(f"{HOST}:{port}", "basic", name="Far")
        except CardhallError:
            return None

    result = eventually(join)
    playing.join()
    assert (web.name, web in game.getWinner().players) == ("Far", 0 in result.winners)
    assert len(list(read_hands(tmp_path / "log"))) == result.hands


def test_euchre_play_takes_the_old_answers_and_explains_a_slip():
    cards = "\n".join(f"{rank}{suit}" for rank in "91JQKA" for suit in "CDHS")
    with process(*command("euchre-play"), stdin=subprocess.PIPE) as game:
        seen = output_of(game, f"oops\nn\nn\n{cards}\n" * 1000)
    assert "cannot play 'oops'" in seen
    assert "Won by" in seen


def test_with_no_server_up_the_console_says_so():
    with console("Ann", f"{HOST}:{free_port()}") as ann:
        _, said = ann.communicate()
    assert (ann.returncode, "Traceback" in said) == (2, False)
    assert "server" in said

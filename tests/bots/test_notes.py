"""What a bot is told beyond the cards, and what it may say beside its action."""

import itertools
import json
import sys

import pytest
from support import cli

import cardhall
from cardhall.core.catalog import built_in_specs
from cardhall.core.state import MAX_NOTE
from cardhall.records.replay import replay
from cardhall.records.steps import stepped

HOSTILE = "<b>I hold {}</b>\x1b[2J\nsecond line"
TALKER = f"def act(view):\n    return 'call', {HOSTILE!r}.format(view.hand)\n"
PROGRAM = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    note = str(asked.get("view", {}).get("hand_id"))
    reply = {"type": "action", "id": asked.get("id"), "action": "call", "note": note}
    print(json.dumps({"type": "ready", "protocol": 1} if "seed" in asked else reply), flush=True)
"""


@pytest.mark.parametrize("name", built_in_specs())
def test_a_prompt_has_the_rules_all_that_was_seen_and_the_choices_but_nothing_hidden(name):
    game, bot = cardhall.game(name), cardhall.bot("random", seed=1)
    state = game.deal(seed=3)
    while not state.over:
        view = state.view(state.turn)
        text = view.describe()
        assert " ".join(game.how_to_play.split()) in text and view.summary() in text
        assert "\n".join(map(str, view.events)) in text and f"You are seat {view.seat}" in text
        choices = text.splitlines()[-1]
        assert all(action in choices or "raise N" in choices for action in view.legal)
        assert game.sample(view, seed=1).view(view.seat).describe() == text
        state.play(bot.act(view))
    assert "The hand is over" in state.view(None).describe()


def test_a_poker_prompt_gives_the_range_of_raises():
    view = cardhall.game("holdem").replay({}, ["raise 6"]).view(0)
    assert view.describe().endswith("fold, call, allin, raise N (any total N from 10 to 200).")


@pytest.mark.parametrize("isolate", [False, True])
def test_a_note_is_logged_and_shown_as_text_and_no_opponent_sees_it(tmp_path, isolate):
    (tmp_path / "talker.py").write_text(TALKER)

    def listener(view):
        assert "I hold" not in view.describe() + str(view.to_dict())
        return "call"

    bots, run = [str(tmp_path / "talker.py"), listener], tmp_path / "run"
    result = cardhall.match("holdem", bots, deals=2, seed=1, out=run, isolate=isolate)
    assert not any(count for bot in result.bots for count in bot.faults.values())
    hand = next(iter(cardhall.load_hands(run)))
    assert hand.header["version"] == 1
    steps = stepped(replay(hand), None)["steps"][1:]
    for (step, view, _), shown in zip(hand.decisions(), steps, strict=True):
        said = HOSTILE.format(view.hand) if hand.players[view.seat] == "talker" else None
        assert hand.note_on(step) == said == shown.get("note")
    story = replay(hand).story()
    noted = [before for before, line in itertools.pairwise(story) if "| <b>" in line]
    assert len(noted) == 4 and all(line.startswith("  talker c") for line in noted)
    assert "\x1b" not in "".join(story) and story.count("    | second line") == 4
    if isolate:
        first = json.loads(cli("replay", run, "--json").stdout.splitlines()[0])
        assert first["action_notes"] == [hand.note_on(step) for step in range(8)]


def test_a_long_note_is_cut_and_an_illegal_action_keeps_its_note(tmp_path):
    def rambler(view):
        return "dance", "\U0001f0a1" * 10**5

    for isolate in (False, True):
        run = tmp_path / str(isolate)
        result = cardhall.match("kuhn", [rambler, "random"], deals=1, out=run, isolate=isolate)
        assert "cannot play 'dance'" in result._first_fault().reason
        notes = [note for hand in cardhall.load_hands(run) for note in hand.notes["action_notes"]]
        assert {len(note) for note in notes if note} == {MAX_NOTE}


def test_a_hands_id_is_its_own_and_does_not_match_up_rotations(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def teller(view):
        return "call", str(view.hand_id)

    program = f'cmd:"{sys.executable}" "{tmp_path / "program.py"}"'
    cardhall.match("holdem", [teller, program], deals=6, block=3, seed=1, out=tmp_path / "run")
    ids = [set(hand.notes["action_notes"]) for hand in cardhall.load_hands(tmp_path / "run")]
    assert all(len(each) == 1 for each in ids) and len(set.union(*ids)) == 12
    ids = [int(each.pop()) for each in ids]
    assert all(abs(a - b) > 10**6 for a, b in zip(ids[::2], ids[1::2], strict=True))
    assert cardhall.game("kuhn").deal().view(0).hand_id is None

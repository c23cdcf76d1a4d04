"""`best` against other players of euchre, Hearts and Kariba, at equal CPU time.

Usage: strength_tricks.py MATCH [DEALS [SEED [WORLDS]]], where MATCH is one of
  euchre, hearts, kariba2, kariba3, kariba4    against Cardhall's `ismcts`
  euchre-openspiel, hearts-openspiel           against OpenSpiel's IS-MCTS
  hearts-program                               against the command in HEARTS_PROGRAM, at its pace
  euchre-release, kariba3-release and so on    against the `best` that OLD_PYTHON has

Such a program reads lines: `deal PASS` and the 52 cards seat by seat, `play CARD` for each card
that is passed or played, and `go`, which it answers with `card SEAT CARD`.
"""

import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
from equal_time import Ours, duel

import cardhall

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
import openspiel_euchre
import openspiel_hearts


class OpenSpiel:
    """It gets the true state. In euchre its sampling keeps the real face-down cards and discard."""

    clock = staticmethod(time.process_time)

    def __init__(self, name):
        import pyspiel

        self._pyspiel, self._game = pyspiel, pyspiel.load_game(name)
        self._bridge = openspiel_euchre if name == "euchre" else openspiel_hearts
        # Its exploration is in units of payoff, so it is scaled to the game's.
        self._exploration = 2.0 if name == "euchre" else 10.0

    def start(self, state, sims, seed):
        evaluator = self._pyspiel.RandomRolloutEvaluator(1, seed)
        self._bot = self._pyspiel.ISMCTSBot(seed, evaluator, self._exploration, sims)
        self._state = self._bridge.peer_deal(self._game, state.setup)
        self._setup = state.setup
        self._upcard = [state.setup["upcard"]] if "upcard" in state.setup else []

    def act(self, view):
        by_code = {self._bridge.peer_code(action, *self._upcard): action for action in view.legal}
        return by_code[self._bot.step(self._as_first_passer(view) or self._state)]

    def _as_first_passer(self, view):
        """Its sampler crashes in the pass if the giver has gone first, so it passes as seat 0."""
        if view.phase != "pass":
            return None
        hands = self._setup["hands"]
        turned = {**self._setup, "hands": hands[view.seat :] + hands[: view.seat]}
        state = self._bridge.peer_deal(self._game, turned)
        for card in view.passed:
            state.apply_action(card.id)
        return state

    def follow(self, action):
        self._state.apply_action(self._bridge.peer_code(action, *self._upcard))


class Program:
    def __init__(self, command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._process = psutil.Popen(shlex.split(command), **pipes)

    def _tell(self, *words):
        print(*words, file=self._process.stdin, flush=True)

    def start(self, state, sims, seed):
        self._tell("deal", state.setup["passing"], *state.setup["hands"])

    def act(self, view):
        self._tell("go")
        _, seat, card = next(line for line in self._process.stdout if line[:5] == "card ").split()
        assert int(seat) == view.seat
        return f"pass {card}" if view.phase == "pass" else card

    def follow(self, action):
        self._tell("play", action[-2:])

    def clock(self):
        return sum(self._process.cpu_times()[:2])


class Release:
    """Its worlds are set to even the time. Kariba's `best` may have no such setting."""

    def __init__(self, python, game):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [python, "-E", Path(__file__).with_name("release_bot.py")]
        self._process, self._game, self._spent = subprocess.Popen(command, **pipes), game, 0.0

    def _tell(self, *message):
        print(json.dumps(message), file=self._process.stdin, flush=True)

    def start(self, state, sims, seed):
        spec = "best" if self._game.name == "kariba" else f"best:worlds={sims}"
        self._tell("deal", self._game.name, dict(self._game.options), state.setup, spec, seed)

    def act(self, view):
        self._tell("go")
        action, self._spent = json.loads(self._process.stdout.readline())
        return action

    def follow(self, action):
        self._tell("play", action)

    def clock(self):
        return self._spent


def main(match, deals=200, seed=1, worlds=None):
    name, _, rival = match.partition("-")
    options = {"seats": int(name[-1])} if name[-1].isdigit() else {}
    if match == "euchre-openspiel":
        options = {"stick_the_dealer": True, "keep_upcard": True}
    game = cardhall.game(name.rstrip("234"), **options)
    if rival == "program":
        other = Program(os.environ["HEARTS_PROGRAM"])
    elif rival == "release":
        other = Release(os.environ["OLD_PYTHON"], game)
    else:
        other = OpenSpiel(name) if rival else Ours(game, "ismcts:sims={sims}")
    own_pace = rival == "program" or (rival == "release" and game.name == "kariba")
    duel(match, game, other, deals, seed, worlds=worlds, own_pace=own_pace)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))

"""Another release's `best`, from its own Python, as a rival in strength_tricks.py.

Each line of input is a JSON list: `["deal", game, options, setup, spec, seed]`, `["play", action]`,
or `["go"]`, which is answered with an action and the CPU seconds spent thinking so far.
"""

import json
import sys
import time

import cardhall

if __name__ == "__main__":
    spent = 0.0
    for kind, *rest in map(json.loads, sys.stdin):
        if kind == "deal":
            name, options, setup, spec, seed = rest
            game = cardhall.game(name, **options)
            state, bot = game.deal(**setup), cardhall.bot(spec, game=game, seed=seed)
        elif kind == "play":
            state.play(*rest)
        else:
            view, start = state.view(state.turn), time.process_time()
            action = bot.act(view)
            spent += time.process_time() - start
            print(json.dumps([action, spent]), flush=True)

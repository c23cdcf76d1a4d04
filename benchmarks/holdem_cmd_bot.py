"""A built-in hold'em bot as a `cmd:` program, so that another release can play from its own Python.

cmd:OLD/bin/python benchmarks/holdem_cmd_bot.py best
"""

import json
import sys

import cardhall

_VERBS = {"fold": "fold", "check": "check", "call": "call", "bet": "raise {}", "raise": "raise {}"}


def replayed(game: cardhall.Game, view: dict) -> cardhall.View:
    hands = [""] * view["seat"] + ["".join(view["hand"])]
    stacks = [left + paid for left, paid in zip(view["stacks"], view["committed"], strict=True)]
    cards = {"hands": hands, "board": "".join(view["board"])}
    state = game.deal(seed=0, button=view["button"], stacks=stacks, **cards)
    for event in view["events"]:
        if event["kind"] in _VERBS:
            state.play(_VERBS[event["kind"]].format(event.get("value")))
    return state.view(state.turn)


if __name__ == "__main__":
    for message in map(json.loads, sys.stdin):
        if message["type"] == "hello":
            game = cardhall.game("holdem", **message["options"])
            bot = cardhall.bot(sys.argv[1], game=game, seed=message["seed"])
            answer = {"type": "ready", "protocol": 1}
        else:
            action = bot.act(replayed(game, message["view"]))
            answer = {"type": "action", "id": message["id"], "action": action}
        print(json.dumps(answer), flush=True)

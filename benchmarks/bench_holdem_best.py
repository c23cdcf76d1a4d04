"""The CPU time of hold'em's `best` for a hand, its slowest move, and its memory.

    python benchmarks/bench_holdem_best.py [PYTHON [HANDS [SEATS]]]

`PYTHON` is the interpreter of an earlier release, whose `best:balanced=true` plays the same deals
in turns with this one. `call` makes it play every street, and the gambler bets odd sizes.
"""

import functools
import itertools
import json
import resource
import subprocess
import sys
import time
from collections.abc import Iterator

from harness import Row, at_most, report
from holdem_panel import LOOSE, acting

import cardhall

RIVALS, ROUND, MOST = ("equity", "call", "gambler"), 20, 1.5


@functools.cache
def table(spec: str, seats: int, rival: str):
    game = cardhall.game("holdem", seats=seats)
    other = acting(LOOSE[-1]) if rival == "gambler" else cardhall.bot(rival, game=game, seed=1).act
    return game, cardhall.bot(spec, game=game, seed=1).act, other


def move_times(spec: str, seats: int, rival: str, first: int) -> list[float]:
    """In ms, over one round of hands."""
    (game, ours, other), times = table(spec, seats, rival), []
    for deal in range(first, first + ROUND):
        state = game.deal(seed=deal)
        while not state.over:
            view, start = state.view(state.turn), time.process_time()
            if state.turn == deal % seats:
                state.play(ours(view))
                times.append(1000 * (time.process_time() - start))
            else:
                state.play(other(view))
    return times


def rows(peer: subprocess.Popen | None, hands: int, tables: list[int]) -> Iterator[Row]:
    slowest, hands = 0.0, hands // ROUND * ROUND
    for seats, rival in itertools.product(tables, RIVALS):
        ours, theirs = [], []
        for first in range(0, ROUND + hands, ROUND):
            if first == ROUND:  # the first round loads the compiled code
                ours, theirs = [], []
            ours += move_times("best", seats, rival, first)
            if peer:
                print(json.dumps([seats, rival, first]), file=peer.stdin, flush=True)
                theirs += json.loads(peer.stdout.readline())
        work, slowest = f"A hand of `best` at {seats} seats of {rival}", max(slowest, *ours)
        if peer:
            ratio, times = sum(ours) / sum(theirs), (sum(each) / hands for each in (ours, theirs))
            shown = (f"{each:.1f} ms" for each in times)
            yield Row(work, *shown, f"{ratio:.2f}×", f"≤ {MOST}×", ratio <= MOST)
        else:
            yield at_most(work, sum(ours) / hands, 50, "ms")
    yield at_most("Its slowest move", slowest, 1000, "ms")
    yield at_most("Memory", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000, 600, "MB")


if __name__ == "__main__":
    python, hands, seats = [*sys.argv[1:], None, None, None][:3]
    if python == "--as-peer":
        for line in sys.stdin:
            print(json.dumps(move_times("best:balanced=true", *json.loads(line))), flush=True)
    else:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        peer = python and subprocess.Popen([python, __file__, "--as-peer"], **pipes)
        report(rows(peer, int(hands or 300), [*map(int, (seats or "2,3,6,9").split(","))]))
        if peer:
            peer.communicate()

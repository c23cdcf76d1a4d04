"""Search: simulations a second, and memory."""

import itertools
import subprocess
import sys
import time

import pyspiel
from harness import at_least, at_most, compare, rate, report

import cardhall

SIMS = 1000
# The peak is asked of the system, since the trees are gone when the search returns.
MILLION = """
import resource, sys, cardhall
state = cardhall.game(sys.argv[1]).deal(seed=1)
cardhall.bot("ismcts:sims=1000000,seed=1").search(state.view(state.turn))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak if sys.platform == "darwin" else peak * 1024)
"""


def openings(name, count):
    states = (cardhall.game(name).deal(seed=seed) for seed in range(count))
    return [state.view(state.turn) for state in states]


def searching(views, spec, passes=1):
    bot = cardhall.bot(f"ismcts:sims={SIMS},{spec}")
    return lambda: sum(bot.search(view).sims for view in views * passes)


def in_openspiel(view):
    """The same first bid. Their cards are dealt one at a time, starting with the dealer."""
    setup = view.game.sample(view, seed=0).setup
    hands = [setup["hands"][(view.dealer + step) % 4].split() for step in range(4)]
    options = {"stick_the_dealer": False, "allow_lone_defender": False}
    state = pyspiel.load_game("euchre", options).new_initial_state()
    state.apply_action(view.dealer)
    for card in [*itertools.chain(*zip(*hands, strict=True)), setup["upcard"]]:
        state.apply_action("9TJQKA".index(card[0]) * 4 + "cdhs".index(card[1]))
    return state


def euchre_row(work, spec):
    views = openings("euchre", 20)
    states = [in_openspiel(view) for view in views]
    peer = pyspiel.ISMCTSBot(1, pyspiel.RandomRolloutEvaluator(1, 1), 2.0, SIMS)
    return compare(
        work,
        searching(views, spec, passes=5),
        lambda: SIMS * len([peer.step(state) for state in states]),
        peer_name="OpenSpiel",
        target=5,
    )


def peak_megabytes(name):
    return int(subprocess.check_output([sys.executable, "-c", MILLION, name])) / 1e6


def moismcts_milliseconds():
    from cardhall.compat.kariba import Kariba, moismcts

    state = Kariba()
    state.apply_event(state.random_card_draw())
    moismcts(state, n=500)
    start = time.process_time()
    for _ in range(100):
        moismcts(state, n=500)
    return (time.process_time() - start) * 10


def rows():
    yield euchre_row("IS-MCTS at euchre's first bid, random rollouts", "rollout=random")
    yield euchre_row("The same, with our rollouts by `basic`'s rules", "rollout=game")
    kariba = searching(openings("kariba", 200), "rollout=game")
    kariba()
    speed = sorted(rate(kariba) for _ in range(5))[2]
    yield at_least("IS-MCTS at Kariba's opening", speed, 220_000, "sims/s")
    for name in ("euchre", "kariba"):
        work = f"Whole process's peak memory, a million simulations of {name}"
        yield at_most(work, peak_megabytes(name), 500, "MB")
    yield at_most("`compat.kariba.moismcts(state, n=500)`", moismcts_milliseconds(), 20, "ms")


if __name__ == "__main__":
    report(rows())

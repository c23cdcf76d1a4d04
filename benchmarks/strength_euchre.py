"""Euchre's `best` against OpenSpiel's IS-MCTS at equal CPU time, on duplicate deals.

Usage: strength_euchre.py [DEALS]. The peer gets the true state, and its sampling keeps the real
face-down cards and discard.
"""

import statistics
import sys
import time
from pathlib import Path

import pyspiel

import cardhall

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from openspiel_euchre import peer_code, peer_deal

GAME = cardhall.game("euchre", stick_the_dealer=True, keep_upcard=True)
PEER = pyspiel.load_game("euchre")
BEST = cardhall.bot("best", game=GAME, seed=1)


def play(seed, our_team, sims, seconds):
    """Our team's payoff. Each side's thinking is added to `seconds`."""
    searcher = pyspiel.ISMCTSBot(seed, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, sims)
    ours = GAME.deal(seed=seed)
    theirs, upcard = peer_deal(PEER, ours.setup), ours.setup["upcard"]
    while not ours.over:
        view = ours.view(ours.turn)
        by_code = {peer_code(action, upcard): action for action in view.legal}
        is_peer, start = ours.turn % 2 != our_team, time.process_time()
        if len(view.legal) == 1:
            action = view.legal[0]
        else:
            action = by_code[searcher.step(theirs)] if is_peer else BEST.act(view)
        seconds[is_peer] += time.process_time() - start
        ours.play(action)
        theirs.apply_action(peer_code(action, upcard))
    return ours.payoffs[our_team]


def main(deals=1000):
    play(0, 0, 10, [0, 0])  # compiles
    seconds, results, sims, budgets = [0.0, 0.0], [], 1000, []
    for seed in range(1, deals + 1):
        budgets.append(sims)
        results.append(sum(play(seed, team, sims, seconds) for team in (0, 1)) / 2)
        # Keep the peer's time level with ours, erring in its favour.
        sims = round(statistics.mean(budgets) * (1.02 * seconds[0] / seconds[1]) ** 2)
    mean, reach = statistics.mean(results), 1.96 * statistics.stdev(results) / deals**0.5
    print(
        f"best against OpenSpiel's IS-MCTS, {deals:,} deals from both sides: {mean:+.2f} points a "
        f"hand (95% interval {mean - reach:.2f} to {mean + reach:.2f})\n"
        f"CPU time: best {seconds[0]:.1f} s, OpenSpiel {seconds[1]:.1f} s "
        f"at {statistics.mean(budgets):,.0f} simulations a move"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Duplicate matches in which a searching opponent is given as much CPU time as `best` uses."""

import statistics
import time

import cardhall
from cardhall.jit.streams import stream_bytes


class Ours:
    """A Cardhall bot as a side. Outside programs offer the same four methods."""

    def __init__(self, game, spec):
        self._game, self._spec = game, spec

    def start(self, state, sims, seed):
        self._bot = cardhall.bot(self._spec.format(sims=sims), game=self._game, seed=seed)

    def act(self, view):
        return self._bot.act(view)

    def follow(self, action):
        pass

    def clock(self):
        return time.process_time()


def lineups(seats):
    """Which seats are the rival's. Each seat is the rival's in half of them."""
    alternate = [seat % 2 == 1 for seat in range(seats)]
    return [alternate, [not theirs for theirs in alternate]]


def play(state, sides, rivals, seconds, slowest):
    while not state.over:
        view, side = state.view(state.turn), rivals[state.turn]
        start = sides[side].clock()
        action = view.legal[0] if len(view.legal) == 1 else sides[side].act(view)
        spent = sides[side].clock() - start
        seconds[side] += spent
        slowest[side] = max(slowest[side], spent)
        state.play(action)
        sides[True].follow(action)
    return [won for won, theirs in zip(state.payoffs, rivals, strict=True) if not theirs]


def duel(title, game, rival, deals, seed, *, worlds=None, own_pace=False):
    """Print the mean payoff of a seat of `best`'s. A rival at its `own_pace` takes no budget."""
    spec = f"best:worlds={worlds}" if worlds else "best"
    sides, cards = [Ours(game, spec), rival], stream_bytes(seed, "deals")
    seconds, slowest, results, budgets = [0.0, 0.0], [0.0, 0.0], [], []
    budget = worlds or 1000
    for number in range(-1, deals):
        won = []
        for rivals in lineups(game.seats):
            state = game.deal_from(cards, number % (deals + 1))
            for side in sides:
                side.start(state, budget, seed + number + 1)
            won += play(state, sides, rivals, seconds, slowest)
        if number < 0:  # that deal was for compiling
            seconds, slowest = [0.0, 0.0], [0.0, 0.0]
            continue
        results.append(statistics.mean(won))
        budgets.append(budget)
        # Keep the rival's time level with ours, erring in its favour.
        catching_up = min((1.02 * seconds[0] / seconds[1]) ** 2, 4)
        budget = min(max(round(statistics.mean(budgets) * catching_up), 10), 1_000_000)
    mean, reach = statistics.mean(results), 1.96 * statistics.stdev(results) / deals**0.5
    pace = "" if own_pace else f", at {statistics.mean(budgets):,.0f} simulations a move"
    print(
        f"{title}, {deals:,} deals from both sides: {mean:+.3f} {game.unit} "
        f"(95% interval {mean - reach:.3f} to {mean + reach:.3f}; even is {game.even_payoff:.3g})\n"
        f"  CPU time: best {seconds[0]:.1f} s, at most {1000 * slowest[0]:.0f} ms a move; "
        f"the rival {seconds[1]:.1f} s{pace}",
        flush=True,
    )

"""How often the costs that `cardhall leaks` states hold the cost in a long replay of other deals.

The replay shares no code with `leaks` but `spot_of`. At each of the player's decisions it plays the
hand out twice, with the player's action and with the baseline's.

Arguments: the runs at each table (4), and the hands of its replay as a share of the usual (1).
"""

import random
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness import Row, report

import cardhall

TAG = str(Path(__file__).resolve().parent.parent / "tests/leaks/tag.py")
FIRST_SEED, REPLAY_SEED = 2000, 10**9
# The game, its options, the player, the others, the baseline, a run's deals and the replay's hands.
TABLES = {
    "heads-up hold'em against tight": ("holdem", {}, TAG, "tight", "blueprint", 2000, 60_000),
    "heads-up hold'em against tag.py": ("holdem", {}, "tight", TAG, TAG, 2000, 200_000),
    "six-seat hold'em": ("holdem", {"seats": 6}, "tight", TAG, TAG, 1000, 100_000),
    "euchre": ("euchre", {}, "random", "basic", "basic", 500, 40_000),
}


def replayed_costs(name, options, player, others, baseline, hands) -> Counter:
    """By spot, in the game's unit."""
    random.seed(REPLAY_SEED)
    game, costs = cardhall.game(name, **options), Counter()
    own, other, model = (
        cardhall.bot(spec, game=game, seed=seed)
        for seed, spec in enumerate([player, others, baseline])
    )

    def played_out(state, action, bots, seat):
        state = state.copy()
        state.play(action)
        while not state.over:
            state.play(bots[state.turn].act(state.view(state.turn)))
        return state.payoffs[seat]

    for number in range(hands):
        state, team = game.deal(seed=REPLAY_SEED + number), game.teams[number % len(game.teams)]
        bots, tried = [own if seat in team else other for seat in range(game.seats)], []
        while not state.over:
            seat, view = state.turn, state.view(state.turn)
            action = bots[seat].act(view)
            if seat in team and (instead := model.act(view)) != action:
                tried.append((cardhall.spot_of(view), played_out(state, instead, bots, seat)))
            state.play(action)
        for spot, won in tried:
            costs[spot] += (won - state.payoffs[team[0]]) * game.unit_scale / hands
    return costs


def stated(table, seed, folder, replay):
    name, options, player, others, baseline, deals, _ = table
    run = folder / f"{seed}"
    if not run.exists():
        bots = [f"player={player}", f"other={others}"]
        cardhall.match(name, bots, options=options, deals=deals, seed=seed, out=run)
    return cardhall.leaks(run, player="player", baseline=baseline, replay=replay).findings


def rows(folder: Path, runs: int, share: float) -> Iterator[Row]:
    for label, table in TABLES.items():
        costs = replayed_costs(*table[:5], int(share * table[-1]))
        for replay, method in ((True, "the real bots"), (False, "a model")):
            seeds = range(FIRST_SEED, FIRST_SEED + runs)
            found = [each for seed in seeds for each in stated(table, seed, folder / label, replay)]
            assert all(each.replayed == replay for each in found)
            held = sum(each.cost.holds(sum(map(costs.__getitem__, each.spots))) for each in found)
            radius = statistics.median(each.cost.high - each.cost.mean for each in found)
            ours = f"{held} of {len(found)}, typically ±{radius:.2g}"
            work = f"Costs from {method} hold the replayed cost in {label}"
            yield Row(work, ours, "", "", "≥ 9 in 10", 10 * held >= 9 * len(found))


if __name__ == "__main__":
    runs, share = [*sys.argv[1:], *("4", "1")[len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as scratch:
        report(rows(Path(scratch), int(runs), float(share)))

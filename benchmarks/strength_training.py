"""How strong `cardhall train` gets on one thread, on deals that it did not learn from.

Usage: strength_training.py MINUTES [CASE ...]
"""

import sys
import tempfile
import time
from pathlib import Path

import cardhall
from cardhall.jit.streams import stream_bytes

EXAMPLES = Path(__file__).parents[1] / "examples"
TRAINING_SEED, SEED = 2, 202
# By name: the game, its options, the rival and the deals.
ALONE = {
    "euchre": ("euchre", {}, "basic", 3000),
    "hearts": ("hearts", {}, "basic", 1500),
    "kariba": ("kariba", {}, "basic", 2000),
    "holdem-2": ("holdem", {}, "tight", 200_000),
    "holdem-6": ("holdem", {"seats": 6}, "tight", 50_000),
}
SEARCHING = {"oh_hell": 600, "crazy_eights": 1000}
FAULTY = {
    "always calls": lambda view: "call" if "call" in view.legal else "check",
    "always raises": lambda view: view.legal[-1],
    "plays only kings": lambda view: view.legal[-1 if view.hand[0].rank == 13 else 0],
}


def train(game, minutes, folder):
    made = cardhall.train(game, minutes=minutes, jobs=1, seed=TRAINING_SEED, out=folder / "policy")
    return f"policy:{made.policy}"


def report(case, game, policy, rival, deals):
    bots = [f"learned={policy}", *[rival] * (len(game.teams) - 1)]
    won = cardhall.match(game, bots, deals=deals, seed=SEED).bots[0]
    print(f"{case}: {won.mean:.3f} {game.unit} ({won.low:.3f} to {won.high:.3f}) against {rival}")


def seconds_a_move(game, spec):
    bot, spent = cardhall.bot(spec, game=game, seed=1), []
    for seed in range(15):
        state = game.deal_from(stream_bytes(1, "deals"), seed)  # hands that turn, as in a match
        while not state.over:
            view, start = state.view(state.turn), time.process_time()
            state.play(bot.act(view))
            if seed and len(view.legal) > 1:  # the first hand compiles
                spent.append(time.process_time() - start)
    return sum(spent) / len(spent)


def run(case, minutes, folder):
    if case in ALONE:
        name, options, rival, deals = ALONE[case]
        game = cardhall.game(name, **options)
        report(case, game, train(game, minutes, folder), rival, deals)
    elif case in SEARCHING:
        game = cardhall.game(str(EXAMPLES / f"{case}.py"))
        policy = f"{train(game, minutes, folder)},search=true,worlds=96"
        ours, sims = seconds_a_move(game, policy), 1000
        for _ in range(2):
            sims = round(sims * ours / seconds_a_move(game, f"ismcts:sims={sims}"))
        report(
            f"{case}, {1000 * ours:.1f} ms", game, policy, f"ismcts:sims={sims}", SEARCHING[case]
        )
    elif case == "leduc":
        found = cardhall.exploit("leduc", train("leduc", minutes, folder)).to_dict()
        print(f"leduc: exploitable by {found['exploitability']:.3f}")
    else:
        for name, bot in FAULTY.items():
            exact = cardhall.exploit("leduc", bot).to_dict()["exploitability"]
            won = cardhall.exploit("leduc", bot, minutes=minutes, deals=6000, jobs=1, seed=SEED).won
            print(f"{name}: {won.mean:.3f} ({won.low:.3f} to {won.high:.3f}) of {exact:.3f}")


if __name__ == "__main__":
    for case in sys.argv[2:] or [*ALONE, *SEARCHING, "leduc", "faulty"]:
        with tempfile.TemporaryDirectory() as folder:
            run(case, float(sys.argv[1]), Path(folder))

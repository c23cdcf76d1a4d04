"""Omaha's and short deck's `best` against `equity`, at two seats and at six."""

import cardhall

# The game, its options, the deals and the seed.
CASES = [
    ("omaha", {"seats": 2}, 36_000, 1618),
    ("omaha", {"seats": 6}, 4_000, 2718),
    ("omaha", {"seats": 2, "hi_lo": True}, 5_000, 1618),
    ("short-deck", {"seats": 2}, 30_000, 1618),
    ("short-deck", {"seats": 6}, 2_000, 2718),
]

if __name__ == "__main__":
    for name, options, deals, seed in CASES:
        game = cardhall.game(name, **options)
        bot = cardhall.match(game, ["best", "equity"], deals=deals, seed=seed).bots[0]
        print(f"| {game!r} | {bot.mean:+.0f} ({bot.low:.0f} to {bot.high:.0f}) |", flush=True)

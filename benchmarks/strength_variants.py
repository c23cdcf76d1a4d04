"""Omaha's and short deck's `best` against `equity` and `tight`, at two seats and at six."""

import cardhall

GAMES = {
    "Omaha": ("omaha", {}),
    "Omaha hi-lo": ("omaha", {"hi_lo": True}),
    "Short deck": ("short-deck", {}),
}
DEALS = {2: 8_000, 6: 3_000}
SEED = 2718


def result(name: str, options: dict, rival: str, seats: int) -> str:
    game = cardhall.game(name, seats=seats, **options)
    bot = cardhall.match(game, ["best", rival], deals=DEALS[seats], seed=SEED).bots[0]
    return f"{bot.mean:+,.0f} ({bot.low:,.0f} to {bot.high:,.0f})"


if __name__ == "__main__":
    print("| Game | Against | Heads-up | Five copies |\n|---|---|--:|--:|")
    for title, game in GAMES.items():
        for rival in ("equity", "tight"):
            cells = " | ".join(result(*game, rival, seats) for seats in DEALS)
            print(f"| {title} | `{rival}` | {cells} |", flush=True)

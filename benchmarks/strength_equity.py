"""The `equity` bot against each simple bot, heads-up and against five copies."""

import cardhall

DEALS = {2: 10_000, 6: 3_000}


def result(rival: str, seats: int) -> str:
    game = cardhall.game("holdem", seats=seats)
    bot = cardhall.match(game, ["equity", rival], deals=DEALS[seats], seed=1).bots[0]
    return f"{bot.mean:+,.0f} ({bot.low:,.0f} to {bot.high:,.0f})"


if __name__ == "__main__":
    print("| Against | Heads-up | Five copies |\n|---|--:|--:|")
    for rival in ("random", "call", "raise", "tight"):
        print(f"| `{rival}` | {' | '.join(result(rival, seats) for seats in DEALS)} |", flush=True)

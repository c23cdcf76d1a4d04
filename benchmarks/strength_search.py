"""The matches behind docs/search.md and docs/kariba.md. Name some groups to play only those."""

import sys

import cardhall

SEARCH = "ismcts:sims=1000"
GROUPS = {
    "hands": [
        ("kariba", f"{SEARCH},branch_on_hands=on", f"{SEARCH},branch_on_hands=off", 150),
        ("euchre", f"{SEARCH},branch_on_hands=on", f"{SEARCH},branch_on_hands=off", 500),
        ("leduc", f"{SEARCH},branch_on_hands=on", f"{SEARCH},branch_on_hands=off", 2000),
        ("holdem", f"{SEARCH},branch_on_hands=on", f"{SEARCH},branch_on_hands=off", 1500),
        ("holdem", f"{SEARCH},branch_on_hands=on", "call", 400),
        ("holdem", f"{SEARCH},branch_on_hands=off", "call", 400),
    ],
    "single": [
        ("kariba", SEARCH, f"{SEARCH},single_tree=on", 60),
        ("euchre", SEARCH, f"{SEARCH},single_tree=on", 500),
    ],
    "budget": [
        ("kariba", SEARCH, "ismcts:sims=100", 50),
        ("kariba", "ismcts:sims=10000", SEARCH, 50),
        ("euchre", SEARCH, "ismcts:sims=100", 500),
        ("euchre", "ismcts:sims=10000", SEARCH, 300),
    ],
    "kariba": [
        ("kariba", "basic", "random", 5000),
        ("kariba", "best", "random", 100),
        ("kariba", "best", "basic", 300),
    ],
}

if __name__ == "__main__":
    for group in sys.argv[1:] or GROUPS:
        for game, first, second, deals in GROUPS[group]:
            result = cardhall.match(game, [first, second], deals=deals, seed=1)
            ours = result.bots[0]
            figures = f"{ours.mean:.3f} ({ours.low:.3f} to {ours.high:.3f}) {result.unit}"
            print(f"| {game} | {first} | {second} | {deals:,} | {figures} |", flush=True)

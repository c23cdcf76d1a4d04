"""Omaha's and short deck's equities beside poker-equity, a Rust library, on one thread."""

from collections.abc import Iterator

import poker_equity as peer
from harness import Row, compare, report

from cardhall import poker

# Our name, the peer's, two hands, and the least ratio.
GAMES = [
    ("omaha", "omaha", ["AsAhKsKh", "JdTd9c8c"], 10),
    ("omaha-hi-lo", "omaha_hi_lo", ["As2s3hKh", "QcQdJcTd"], 10),
    ("omaha-5", "omaha_five", ["AsAhKsKh2c", "JdTd9c8c7h"], 10),
    ("short-deck", "short_deck", ["AsKs", "QhQd"], 5),
]
TRIALS, THEIR_TRIALS = 2_000_000, 100_000


def exact(game: str, theirs: str, hands: list[str], target: float) -> Row:
    found = []

    def ours() -> int:
        found.extend(poker.equity(hands, game=game, threads=1).equities[0] for _ in range(10))
        return 10

    def peers() -> int:
        found.append(peer.exact_from_text(theirs, hands)["players"][0]["equity"])
        return 1

    row = compare(f"Exact {game}", ours, peers, peer_name="poker-equity", target=target, rounds=3)
    assert max(found) - min(found) < 1e-9, found
    return row


def sampled(game: str, theirs: str, hands: list[str], target: float, unknown: int) -> Row:
    """The first hand against the second, or else against so many random ones."""
    players = [hands[0], *["*" * (len(hands[0]) // 2)] * unknown] if unknown else hands
    own = [hand if "*" not in hand else "random" for hand in players]

    def peers() -> int:
        peer.chunk_from_text(theirs, players, samples=THEIR_TRIALS, threads=1)
        return THEIR_TRIALS

    return compare(
        f"Sampled {game}, against {f'{unknown} random' if unknown else 'a known hand'}",
        lambda: poker.equity(own, game=game, trials=TRIALS, threads=1).trials,
        peers,
        peer_name="poker-equity",
        target=target,
        rounds=3,
    )


def rows() -> Iterator[Row]:
    for case in GAMES:
        yield exact(*case)
        yield from (sampled(*case, unknown) for unknown in (0, 5))


if __name__ == "__main__":
    report(rows())

"""What stacks are worth in prizes, by the independent chip model (Malmuth and Harville).

Each place, from the first down, goes to one of the players left, with chances in proportion to
their chips.
"""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.jit.bits import count_bits, highest_bit
from cardhall.jit.compiler import compiled
from cardhall.support.errors import CardhallError, checked_number, quoted, whole_number

MOST_EXACT = 20
MOST_PLAYERS = 10_000

_LARGEST = 1e15
_DRAWS, _DRAWS_AT_ONCE = 30_000_000, 1_000_000


class PrizeShares(list[float]):
    """Each stack's mean prize: a list, which also tells how far off it may be.

    >>> icm([3, 1], prizes=[100]).errors
    [0.0, 0.0]
    """

    errors: list[float]
    """By stack, half the width of a 95% interval. They are 0 where the shares are exact."""
    trials: int
    """The finishing orders that were sampled, or 0."""

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {"values": list(self), "errors": self.errors, "trials": self.trials}


def icm(
    stacks: Iterable[float], *, prizes: Iterable[float], trials: int | None = None, seed: int = 0
) -> PrizeShares:
    """Each stack's share of the prizes, which are listed from the first place down.

    It is exact for up to 20 players with chips. With more, it samples `trials` finishing orders.
    Players without chips share the last places.

    >>> [round(share, 2) for share in icm([5000, 3000, 2000], prizes=[50, 30, 20])]
    [38.39, 32.75, 28.86]
    """
    chips = np.array(read_numbers("stack", stacks, MOST_PLAYERS))
    paid = np.array(read_prizes(prizes, len(chips)))
    if not chips.any():
        raise CardhallError("no stack has any chips")
    seed = whole_number("the seed", seed, 0, 2**64 - 1)
    trials = whole_number("trials", _DRAWS // len(chips) if trials is None else trials, 100, 10**8)
    if np.count_nonzero(chips) <= MOST_EXACT:
        values, errors, trials = icm_values(chips, paid), np.zeros(len(chips)), 0
    else:
        values, errors = _sampled(chips, paid, trials, seed)
    shares = PrizeShares(values.tolist())
    shares.errors, shares.trials = errors.tolist(), trials
    return shares


def read_numbers(what: str, numbers: Any, most: int) -> tuple[float, ...]:
    """A list of amounts that are 0 or more, or a refusal that names the one at fault."""
    if isinstance(numbers, str | bytes | Mapping) or not np.iterable(numbers):
        raise CardhallError(f"the {what}s are a list of numbers, not {quoted(numbers)}")
    listed = list(itertools.islice(numbers, most + 1))
    if not 1 <= len(listed) <= most:
        raise CardhallError(f"give from 1 to {most:,} {what}s")
    return tuple(
        checked_number(f"{what} {at}", number, 0, _LARGEST) for at, number in enumerate(listed, 1)
    )


def read_prizes(prizes: Any, players: int) -> tuple[float, ...]:
    """The prizes from the first place down, or a refusal."""
    paid = read_numbers("prize", prizes, MOST_PLAYERS)
    if len(paid) > players:
        raise CardhallError(
            f"there are more prizes ({len(paid):,}) than players ({players:,}); "
            "leave out those already paid"
        )
    for place, (higher, lower) in enumerate(itertools.pairwise(paid), 1):
        if lower > higher:
            raise CardhallError(
                f"prizes must not rise: place {place + 1} pays {lower:g}, "
                f"and place {place} only {higher:g}"
            )
    if not paid[0]:
        raise CardhallError("the first prize must be above 0")
    return paid


def icm_values(stacks: Any, prizes: Any) -> NDArray[np.float64]:
    """`icm` without its checks: exact, for at most 20 stacks with chips."""
    chips, values = np.array(stacks, float), np.empty(len(stacks))
    scratch = np.empty(scratch_size(np.count_nonzero(chips)))
    icm_after(chips, chips, np.array(prizes, float), scratch, values)
    return values


def scratch_size(players: Any) -> int:
    """The floats that `icm_after` works in, for so many players with chips."""
    return int((2 << players) + players)


@compiled(_nrt=False, error_model="numpy")
def icm_after(before: Any, stacks: Any, prizes: Any, scratch: Any, values: Any) -> None:
    """Fill in each stack's worth after a hand, without allocating.

    Of the players whom the hand left without chips, one who had more `before` places higher.
    """
    left = 0
    for seat in range(len(stacks)):
        values[seat] = 0
        if stacks[seat] > 0:
            scratch[left] = seat
            left += 1
    everyone, places = (1 << left) - 1, min(left, len(prizes))
    # By a set of players: their chips, and the chance that they take the highest places.
    seats, chips, chances = scratch, scratch[left:], scratch[left + everyone + 1 :]
    chips[0], chances[0] = 0, 1
    for players in range(1, everyone + 1):
        last = highest_bit(players)
        chips[players], chances[players] = chips[players ^ 1 << last] + stacks[int(seats[last])], 0
    for placed in range(everyone):
        place, rest = count_bits(placed), everyone ^ placed
        if place < places:
            a_chip = chances[placed] / chips[rest]
            while rest:
                player = highest_bit(rest)
                rest ^= 1 << player
                chance = a_chip * chips[1 << player]
                chances[placed | 1 << player] += chance
                values[int(seats[player])] += chance * prizes[place]
    for seat in range(len(stacks)):
        if stacks[seat] <= 0:
            first, tied = left, 0
            for other in range(len(stacks)):
                if stacks[other] <= 0:
                    first += before[other] > before[seat]
                    tied += before[other] == before[seat]
            for place in range(first, min(first + tied, len(prizes))):
                values[seat] += prizes[place] / tied


def _sampled(chips: Any, prizes: Any, trials: int, seed: int) -> tuple[Any, Any]:
    """The model's order is that of exponential waits whose rates are the stacks."""
    rng, seats = np.random.default_rng(seed), np.flatnonzero(chips)
    paid, sums = prizes[: len(seats)], np.zeros((2, len(seats)))
    batch = _DRAWS_AT_ONCE // len(seats)
    for done in range(0, trials, batch):
        waits = rng.standard_exponential((min(batch, trials - done), len(seats))) / chips[seats]
        winners = waits.argsort()[:, : len(paid)].ravel()
        for power in (1, 2):
            sums[power - 1] += np.bincount(winners, np.tile(paid**power, len(waits)), len(seats))
    # Equal stacks are worth the same, so they pool their trials.
    _, kinds, counts = np.unique(chips[seats], return_inverse=True, return_counts=True)
    pooled = trials * counts[kinds]
    means, squares = (np.bincount(kinds, row)[kinds] / pooled for row in sums)
    values = np.full(len(chips), prizes[len(seats) :].sum() / max(len(chips) - len(seats), 1))
    errors = np.zeros(len(chips))
    # One more first prize keeps the interval of a stack that seldom won from being too narrow.
    variances = np.maximum(squares - means**2, 0) + paid[0] ** 2 / pooled
    values[seats], errors[seats] = means, 1.96 * np.sqrt(variances / pooled)
    return values, errors

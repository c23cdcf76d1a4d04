"""Checking a PHH hand's `finishing_stacks` and `winnings`, which may allow for rake."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cardhall.core.state import State
from cardhall.poker_histories.phh.document import Document
from cardhall.poker_histories.rake import most_rake
from cardhall.records.hand import WrongHand


class Result(NamedTuple):
    """As the fields of a `RecordedHand`. Payoffs that nothing explains have no adjustments."""

    payoffs: tuple[float, ...] | None
    rake: float
    adjustments: tuple[float, ...] | None


def stated_result(document: Document, state: State) -> Result:
    payoffs = document.payoffs
    if document.adjustments:
        return Result(payoffs, document.rake, document.adjustments)
    if document.winnings:
        return _with_winnings(document, document.winnings, state)
    if payoffs is None or payoffs == state.payoffs:
        return Result(payoffs, 0, None)
    return _explained(document, payoffs, state) or Result(payoffs, 0, None)


def _with_winnings(document: Document, winnings: Sequence[float], state: State) -> Result:
    """Some records count an uncalled bet among the winnings, as their sites do."""
    called = state.read("committed")[: len(winnings)]
    paid = list(called)
    for event in state.events:
        if event.kind == "return" and event.seat is not None:
            paid[event.seat] += event.value
    for costs in (called, paid):
        payoffs = tuple(
            won - (cost if won else stake)
            for won, cost, stake in zip(winnings, costs, called, strict=True)
        )
        if document.payoffs in (None, payoffs) and (found := _explained(document, payoffs, state)):
            return found
    stated, due = (
        ", ".join(f"{chips / document.chips_per_unit:.10g}" for chips in amounts)
        for amounts in (winnings, _shares(state))
    )
    if document.payoffs and not _explained(document, document.payoffs, state):
        return Result(document.payoffs, 0, None)
    stacks = " and finishing_stacks" if document.payoffs else ""
    raise WrongHand(f"winnings, [{stated}], do not agree with the play{stacks}; it pays [{due}]")


def _shares(state: State) -> list[float]:
    """What the engine pays each seat from the pots."""
    return [won + paid for won, paid in zip(state.payoffs, state.read("committed"), strict=False)]


def _explained(document: Document, payoffs: tuple[float, ...], state: State) -> Result | None:
    """The result, if rake and the size of the smallest chip account for how it differs."""
    changes = tuple(real - ours for real, ours in zip(payoffs, state.payoffs, strict=True))
    shares, rake = _shares(state), round(-sum(changes), 6)
    if not rake and all(abs(change) < 1 for change in changes):
        whole = all(share or not change for share, change in zip(shares, changes, strict=True))
        return Result(payoffs, 0, None) if whole else None  # an odd chip, split
    if not 0 <= rake <= most_rake(sum(shares), document.small_bet):
        return None
    # Chips of this size can pay every bet and the result, and one that is left over goes whole.
    amounts = (*state.read("committed"), *document.blinds, *document.antes, *payoffs)
    chip = max(1, math.gcd(*map(int, amounts)))
    odd = (sum(map(bool, shares)) - 1) * chip
    for share, change in zip(shares, changes, strict=True):
        if change and not (share and share + change > 0 and -rake - odd <= change <= odd):
            return None
    return Result(payoffs, rake, changes)

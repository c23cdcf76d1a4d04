"""The trained heads-up bot `blueprint`, and hold'em's `best`."""

from cardhall.bots.holdem.equity import EquityBot


class _Equity(EquityBot):
    resolved = "equity"


def make_best(*, seed: int | None = None) -> EquityBot:
    return _Equity(seed=seed)

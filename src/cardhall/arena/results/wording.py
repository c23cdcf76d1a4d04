"""Results in words and tables."""

import math
from collections.abc import Mapping
from typing import Any

from cardhall.arena.plan import MAX_BLOCK, RATES, WIN_RATE, Plan
from cardhall.arena.stats.intervals import LEAST_STARTS, Estimate
from cardhall.core.options import as_typed
from cardhall.core.spec import hands_in
from cardhall.support.words import plural

_LONGER_LIFE = 20


def number(value: float, unit: str, *, signed: bool = False) -> str:
    if not math.isfinite(value):
        return "?"
    if unit in RATES:
        return f"{value:.1%}"
    decimals = 3
    if hands_in(unit) > 1:
        decimals = 0 if abs(value) >= 100 else 1
    return f"{value:{'+' if signed else ''}z,.{decimals}f}"


def amount(value: float, unit: str) -> str:
    """A gain or a lead, with its unit."""
    return f"{number(value, unit)} {f'in {unit}' if unit in RATES else unit}"


def interval(estimate: Estimate, unit: str) -> str:
    if not math.isfinite(estimate.low):
        return "unknown"
    return f"{number(estimate.low, unit)} to {number(estimate.high, unit)}"


def counted(count: int, plan: Plan) -> str:
    return plural(count, "deal" if plan.table is None else "game")


def too_few_starts(plan: Plan, starts: int, needed: int = LEAST_STARTS) -> str:
    told = (
        "Too few starts to name a winner: a bot may play differently each time that it starts "
        f"afresh. That takes {needed} blocks to measure, and this run has {starts}."
    )
    if plan.blocks >= needed:  # it was stopped early
        return told
    longer = f"{_length_flag(plan)} {needed * plan.block_size}"
    return f"{told} Use {longer}, or --block {max(plan.deals // needed, 1)}."


def _length_flag(plan: Plan) -> str:
    return "--deals" if plan.table is None else "--games"


def cut_short(learner: str, plan: Plan) -> str:
    told = f"{learner} when its memory is wiped, after {counted(plan.block_size, plan)}."
    block = min(_LONGER_LIFE * plan.block_size, MAX_BLOCK)
    longer = f"--block {block} {_length_flag(plan)} {max(LEAST_STARTS * block, plan.deals)}"
    return f"{told} To give it longer, try {longer}."


def levelled_off(name: str, plan: Plan) -> str:
    return (
        f"{name} learns as it plays, but shows no further gain in the second half of its lives of "
        f"{counted(plan.block_size, plan)}. A larger --block would show whether it has finished."
    )


def remembers(name: str, gain: float, unit: str) -> str:
    return (
        f"{name} did better by {amount(gain, unit)} when it met a deal again, in a way that "
        "chance does not explain: it may remember the cards."
    )


def usage(name: str, used: Mapping[str, Any]) -> str:
    """Of a language model."""
    return (
        f"{name} gave {plural(used['requests'], 'answer')}, {used['illegal_share']:.1%} of them "
        f"illegal, for {used['input_tokens']:,} tokens in and {used['output_tokens']:,} out. "
        f"The median took {used['median_seconds']:.2f} s, and the slowest "
        f"{used['slowest_seconds']:.2f} s."
    )


def allowance(comparisons: int) -> list[str]:
    if comparisons == 1:
        return []
    return [f"What is called clear allows for all {comparisons:,} comparisons; intervals do not."]


def heading(plan: Plan, deals: int, seconds: float) -> str:
    game = plan.game
    changed = [
        f"{name}={as_typed(value)}"
        for name, value in game.options.items()
        if value != game.accepts[name].default
    ]
    if plan.table is None:
        changed += game.terms()
    elif levels := game.table(**plan.table).levels_text:
        changed.append(levels)
    if plan.prizes:
        changed.append(f"prizes {'/'.join(f'{prize:g}' for prize in plan.prizes)}")
    place = "seat" if len(plan.sides) == game.seats else "side"
    seats = f"from both {place}s" if len(plan.sides) == 2 else f"from every {place}"
    played = f"{counted(deals, plan)} {seats if plan.duplicate else 'played once each'}"
    if plan.kind == "tournament":
        played += " for each bot, alone in the field" if plan.field else " for each pair"
    took = f"{seconds:.1f} s" if seconds < 10 else f"{seconds:,.0f} s"
    return " · ".join([game.name, *changed, f"seed {plan.seed}", played, took])


def score_heading(plan: Plan) -> list[str]:
    adjusted = ["adjusted", "95% interval"] if plan.adjust else []
    return ["bot", plan.unit, "95% interval", *adjusted, "illegal", "crashes", "timeouts"]


def score_cells(estimate: Estimate, unit: str) -> list[str]:
    return [number(estimate.mean, unit, signed=True), interval(estimate, unit)]


def rate_cell(rate: Estimate) -> str:
    return f"{number(rate.mean, WIN_RATE)} ({interval(rate, WIN_RATE)})"


def saving(raw_error: float, adjusted_error: float) -> str:
    """What adjusting for luck was worth."""
    if not 0 < adjusted_error < raw_error < math.inf:
        return "Adjusting for luck saved no hands here."
    times = (raw_error / adjusted_error) ** 2
    return f"Adjusting for luck gave the precision of {times:,.1f} times as many hands."

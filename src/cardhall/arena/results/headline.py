"""A match's verdict, in words."""

import math

from cardhall.arena.results import wording
from cardhall.arena.results.match_scores import MatchScores
from cardhall.arena.stats.intervals import LEAST_STARTS, Estimate, Sample
from cardhall.arena.stats.sequential import LEAST_SAMPLES, Decision

_NOTHING = 1e-12


def headline(scores: MatchScores, decision: Decision | None) -> list[str]:
    plan, bots = scores.plan, len(scores.shares)
    if not scores.deals:
        return ["No block of deals was finished."]
    starts, needed = scores.score(0).count, LEAST_SAMPLES if plan.test else LEAST_STARTS
    if starts < min(needed, scores.deals):
        return [wording.too_few_starts(plan, starts, needed)]
    uneven = scores.shares.min() < scores.shares.max()
    if uneven and bots == 2:
        return _verdict(scores, 0, None, 1, decision)
    compared = (0, 1) if plan.test else range(bots)
    first, second, *_ = sorted(compared, key=lambda bot: -scores.score(bot).mean)
    comparisons = math.comb(len(compared), 2)
    if uneven and not plan.test:
        alone = _verdict(scores, 0, None, comparisons + 1, None)
        return alone + _verdict(scores, first, second, comparisons + 1, None)
    return _verdict(scores, first, second, comparisons, decision)


def _verdict(
    scores: MatchScores, bot: int, rival: int | None, comparisons: int, decision: Decision | None
) -> list[str]:
    """On a bot and its rival, or without one, on a bot and the rest of the table."""
    plan, names = scores.plan, [entry.name for entry in scores.plan.entries]
    if rival is None:
        other, lead = f"a table of {' and '.join(names[1:])}", scores.above_table(bot)
    else:
        other, lead = names[rival], scores.lead(bot, rival)
    if plan.is_rate and (rival is None or len(names) == 2):
        rate = scores.result(bot)
        clear = scores.score(bot).compared(plan.even, comparisons, is_rate=True).clear
        size = f"with a {plan.unit} of {wording.number(rate.mean, plan.unit)}"
        size += f" (95% interval {wording.interval(rate, plan.unit)})"
        if rival is None:
            size += f", where {wording.number(plan.even, plan.unit)} is even"
    else:
        gap, clear = scores.estimate(lead), lead.compared(0, comparisons).clear
        if gap.mean < 0:
            gap = Estimate(-gap.mean, -gap.high, -gap.low)
        size = f"by {wording.number(gap.mean, plan.unit)} {plan.unit}"
        size += f" (95% interval {wording.interval(gap, plan.unit)})"
    name = names[bot]
    beats, leads = ("beats", "leads") if lead.mean >= 0 else ("loses to", "trails")
    if decision == "level" and plan.test:
        within = f"{plan.test.margin:g} {plan.unit}"
        return [f"{name} and {other} are level to within {within}: {name} {leads} {size}"]
    if decision or (clear and not plan.test):
        return [f"{name} {beats} {other} {size}"]
    if lead.error == 0 and abs(lead.mean) < _NOTHING:
        same = "deal" if plan.deals_per_unit() == 1 else "block of deals"
        return [f"Too close to call: {name} and {other} did the same on every {same}."]
    advice = [_advice(scores, lead, comparisons), *wording.allowance(comparisons)]
    return [f"Too close to call: {name} {leads} {other} {size}", " ".join(advice)]


def _advice(scores: MatchScores, lead: Sample, comparisons: int) -> str:
    plan = scores.plan
    if abs(lead.mean) < _NOTHING or not math.isfinite(lead.error):
        return "More deals may settle it."
    growth = lead.growth_to_settle(comparisons)
    deals = wording.counted(int(float(f"{growth * scores.deals:.1e}")), plan)
    if growth > 2 * lead.bounded(None).growth_to_settle(comparisons):
        return f"One rare big loss could undo that lead; ruling it out takes about {deals}."
    advice = f"A lead of that size takes about {deals} to settle"
    if plan.game.spec.advises_adjusting and plan.table is None and not plan.adjust:
        advice += ", or fewer with --adjust"
    return f"{advice}."

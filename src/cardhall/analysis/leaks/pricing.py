"""From habits to findings, each with its cost and some hands to look at."""

import itertools
import math
from collections.abc import Mapping, Sequence
from statistics import fmean

from cardhall.analysis.leaks.baseline import BaselineAnswer
from cardhall.analysis.leaks.costs import Losses, cost, modelled_losses, per_hand
from cardhall.analysis.leaks.findings import Habit
from cardhall.analysis.leaks.real_bots import NoReplay
from cardhall.analysis.leaks.replays import Replays
from cardhall.analysis.leaks.result import Example, Finding
from cardhall.analysis.leaks.tally import KeptDecision, PlayerTally
from cardhall.analysis.leaks.wording import LEAST_HANDS
from cardhall.bots.loading.entry import Entry

_EXAMPLES = 3
_MOST_SECONDS, _SECONDS_A_HAND = 2.5, 0.002
_REPLAYED = "Costs come from playing those decisions again with the bots of the run"
_STEADIED = "and from a model of their play as far as that leaves doubt"


class Pricing:
    """With the real bots where they are at hand, and else with the game's own estimate."""

    def __init__(self, tally: PlayerTally, named: Mapping[str, Entry] | None) -> None:
        """`named` are bots that the user has given. None allows no replay."""
        self._tally, self._profile = tally, tally.profile
        replay = named is not None and tally.hands >= LEAST_HANDS
        self._replays = Replays(tally.profile, named or {}) if replay else None
        self.methods: list[str] = []
        """How the costs so far were found, in sentences."""

    def findings(self, habits: Sequence[Habit]) -> list[Finding]:
        if not habits:
            return []
        modelled = self._modelled(habits) if self._profile.has_quick_valuer else []
        replayed = self._replayed(habits, modelled)
        if not replayed:
            modelled = modelled or self._modelled(habits)
            self.methods.append(self._profile.cost_method)
        else:
            self.methods.append(f"{_REPLAYED}, {_STEADIED}." if modelled else f"{_REPLAYED}.")
        return [self._finding(*each) for each in itertools.zip_longest(habits, modelled, replayed)]

    def _modelled(self, habits: Sequence[Habit]) -> list[Losses]:
        own, others = self._tally.own, self._tally.others
        valuer = self._profile.valuer(own.moves, others.moves if others.cards_are_known else None)
        return [modelled_losses(habit, valuer) for habit in habits]

    def _replayed(self, habits: Sequence[Habit], modelled: Sequence[Losses]) -> list[Losses]:
        """Most of the time goes to the habits where most is at stake."""
        if not self._replays:
            return []
        shares = [math.sqrt(habit.times) for habit in habits]
        if modelled:
            sizes = [
                per_hand(h, self._tally, m).size for h, m in zip(habits, modelled, strict=True)
            ]
            shares = [size + fmean(sizes) / 4 or 1.0 for size in sizes]
        seconds = min(_MOST_SECONDS, _SECONDS_A_HAND * self._tally.hands)
        try:
            return self._replays.losses(habits, shares, seconds)
        except NoReplay as reason:
            self.methods.append(f"The spots were not played again with real bots: {reason}.")
            return []

    def _finding(self, habit: Habit, modelled: Losses | None, replayed: Losses | None) -> Finding:
        profile, kind, parts = self._profile, habit.kind, habit.compared.values()
        spots = tuple(profile.spots[spot] for spot in habit.compared)
        met = [profile.spots[spot] for spot in self._tally.own.spots]
        places = _distinct([spot.place for spot in spots])
        if set(places) == {spot.place for spot in met if spot.situation == spots[0].situation}:
            places = ()
        baseline_times = sum(each.baseline_rate([kind]).mean * each.times for each in parts)
        return Finding(
            habit=profile.habit(spots, kind),
            situation=spots[0].situation,
            holdings=_distinct([spot.holding for spot in spots]),
            places=places,
            spots=spots,
            action=kind,
            times=habit.times,
            rate=sum(each.rate([kind]) * each.times for each in parts) / habit.times,
            baseline_rate=baseline_times / habit.times,
            asked=len(habit.answers),
            cost=cost(habit, self._tally, modelled, replayed),
            replayed=replayed is not None,
            examples=tuple(
                map(self._example, _telling(habit, modelled or replayed or {})[:_EXAMPLES])
            ),
        )

    def _example(self, answer: BaselineAnswer) -> Example:
        source, seat = answer.decision.source, answer.state.turn or 0
        view = answer.state.view(seat)
        preferred = max(answer.actions, key=lambda a: (a != answer.played, answer.actions[a]))
        return Example(
            file=source.file,
            hand=source.hand.number,
            step=answer.decision.step,
            position=self._profile.position(view),
            action=answer.played,
            baseline_action=preferred,
            baseline_chance=answer.actions[preferred],
            words=(self._profile.words(view, answer.played), self._profile.words(view, preferred)),
            seat=seat,
            record=source.hand,
        )


def ranked(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """By about one standard error below the cost, so that a wild guess does not come first."""

    def sure_cost(finding: Finding) -> float:
        mean, low = finding.cost.mean, finding.cost.low
        return mean if math.isinf(low) else (mean + low) / 2

    return tuple(sorted(findings, key=sure_cost, reverse=True))


def _telling(habit: Habit, losses: Mapping[KeptDecision, list[float]]) -> list[BaselineAnswer]:
    """First those where the baseline is surest to differ, and of them those that cost most."""

    def worth(answer: BaselineAnswer) -> tuple[float, float]:
        sureness = round(1 - answer.kinds.get(habit.kind, 0), 1)
        return sureness, fmean(losses.get(answer.decision, [0.0]))

    showing = [
        answer
        for compared in habit.compared.values()
        for answer in compared.answers
        if compared.chose(answer, [habit.kind]) and list(answer.actions) != [answer.played]
    ]
    return sorted(showing, key=worth, reverse=True)


def _distinct(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(words)))

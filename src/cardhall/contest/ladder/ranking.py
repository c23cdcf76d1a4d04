"""Standings from stored meetings. Each has its own deals, so their errors are independent."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardhall.arena.outcome import BotStats, Outcome
from cardhall.arena.plan import Plan
from cardhall.arena.results import wording
from cardhall.arena.results.bot_result import fault_notes
from cardhall.arena.results.score_bounds import ScoreBounds
from cardhall.arena.results.standings import (
    UNKNOWN,
    Standing,
    TournamentResult,
    comparisons_among,
    shared_places,
    verdict,
)
from cardhall.arena.results.watch import MemoryWatch
from cardhall.arena.stats.intervals import Floats, Sample, by_unit, sample_of, weighted_sum
from cardhall.contest.ladder.field import Competitor
from cardhall.contest.ladder.meetings import BestHand, Forfeit, Meeting, merit
from cardhall.support.errors import CardhallError
from cardhall.support.words import plural


@dataclass(frozen=True)
class ContestStanding(Standing):
    """A bot's place in a contest."""

    entry: str
    """Its id, which names its folder and its feedback."""
    version: int | None
    """Which submission played. None for a bot of the house."""

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "entry": self.entry, "version": self.version}


@dataclass(frozen=True, repr=False)
class ContestResult(TournamentResult):
    """The standings after a round."""

    bots: Sequence[ContestStanding]
    round: int = 0
    """The number of the latest round, from 1."""
    final: bool = False
    """Whether the standings are a final's."""
    played: int = 0
    """How many meetings this run played. The others were stored."""
    provisional: bool = True
    """Whether any meeting that counts was played outside a final, where luck can be kept."""
    _title: str = field(default="", compare=False)

    def to_dict(self) -> dict[str, Any]:
        summary = {key: value for key, value in super().to_dict().items() if key != "seed"}
        own = ("round", "final", "provisional", "played")
        return summary | {key: getattr(self, key) for key in own}

    def _stage(self) -> str:
        return "final" if self.final else f"round {self.round}"

    def _opening(self) -> list[str]:
        deals = f"{wording.counted(self.deals, self._plan)} for each pair"
        work = f"{plural(self.played, 'new meeting')} in {self._seconds:,.0f} s"
        facts = [self._title, self.game, self._stage(), deals, work]
        return [" · ".join(facts), "\n".join(self._verdict)]


class LadderRanking:
    def __init__(
        self,
        plan: Plan,
        competitors: Sequence[Competitor],
        meetings: Iterable[Meeting],
        forfeits: Mapping[int, Forfeit],
    ) -> None:
        self._plan, self._competitors = plan, competitors
        self._forfeits = {competitors[entry].id: each for entry, each in forfeits.items()}
        self._entries = {each.id: entry for entry, each in enumerate(competitors)}
        self._bounds, self._watch = ScoreBounds(plan), MemoryWatch(plan.may_remember)
        self._stats = {each.id: BotStats() for each in competitors}
        # By a bot's id and its rival's: from all rotations, and from each deal's first.
        self._samples: dict[str, dict[str, Sample]] = {}
        self._when_new: dict[tuple[str, str], Sample] = {}
        self.hands: dict[str, list[BestHand]] = {}
        """Each bot's best hand and its worst."""
        self.unconfined = 0
        """How many of the meetings were played without the sandbox."""
        try:
            for meeting in meetings:
                self._add(meeting)
            for own_id, forfeit in self._forfeits.items():
                self._stats[own_id].add(BotStats.from_dict(forfeit.conduct))
        except CardhallError:
            raise
        except (KeyError, TypeError, ValueError) as error:
            raise CardhallError(f"a stored meeting is damaged ({error!r})") from None
        self._remembering = {competitors[e].id: gain for e, gain in self._watch.alarms().items()}
        for (own_id, rival), sample in self._when_new.items():
            if own_id in self._remembering or rival in self._remembering:
                self._samples[own_id][rival] = sample
        self._totals = {
            own_id: weighted_sum([*samples.values()], 1 / len(samples))
            for own_id, samples in self._samples.items()
        }
        self._comparisons = comparisons_among(len(self._totals))

    @property
    def too_few_starts(self) -> bool:
        """Whether that leaves any meeting without an interval."""
        return any(each.too_few_starts for own in self._samples.values() for each in own.values())

    def _add(self, meeting: Meeting) -> None:
        outcome = Outcome.from_dict(meeting.outcome)
        entries = [self._entries[own_id] for own_id in meeting.bots]
        size = self._plan.deals_per_unit(entries)
        self._bounds.add(outcome.scores, self._plan.seat_shares)
        self.unconfined += not meeting.sandbox
        if outcome.by_rotation is not None:
            for first in range(0, len(outcome.by_rotation), size):
                block = outcome.by_rotation[first : first + size]
                self._watch.add((meeting.bots, first), entries, block)
        for place, own_id in enumerate(meeting.bots):
            rival, new = meeting.bots[1 - place], outcome.first_rotation()
            self._samples.setdefault(own_id, {})[rival] = _sample(outcome.scores[:, place], size)
            self._when_new[own_id, rival] = _sample(new.scores[:, place], size)
            self._stats[own_id].add(outcome.stats[place])
        for own_id in meeting.best_hands:
            hands = [*self.hands.get(own_id, ()), *meeting.best_hands.values()]
            merits = [merit(vars(hand), own_id) for hand in hands]
            self.hands[own_id] = [hands[merits.index(pick(merits))] for pick in (max, min)]

    def _are_level(self, one: str, other: str) -> bool:
        a, b, rivals = self._totals[one], self._totals[other], len(self._totals) - 1
        # In their own meeting, one's luck is the other's bad luck.
        shared = self._samples[one][other].error * self._samples[other][one].error / rivals**2
        if not math.isfinite(a.error + b.error):
            return True
        error = math.sqrt(a.error**2 + b.error**2 + 2 * shared)
        freedom = min(each.freedom or each.count - 1 for each in (a, b))
        bounds = self._bounds.of_difference(1 / 2, 1)
        gap = Sample(a.mean - b.mean, error, min(a.count, b.count), a.deals, bounds, freedom)
        return gap.estimate(comparisons=self._comparisons).holds(0)

    def _standings(self, names: Mapping[str, str]) -> list[ContestStanding]:
        plan, totals, bounds = self._plan, self._totals, self._bounds.of_bot(1 / 2)
        ranked = sorted(totals, key=lambda own_id: (-round(totals[own_id].mean, 9), names[own_id]))
        places = dict(zip(ranked, shared_places([totals[e].mean for e in ranked]), strict=True))
        versions = {each.id: each.version.number for each in self._competitors if each.version}
        standings = []
        for own_id in ranked + sorted(self._stats.keys() - totals.keys(), key=names.__getitem__):
            score, level = UNKNOWN, []
            if own_id in totals:
                score = totals[own_id].bounded(bounds).estimate(is_rate=plan.is_rate)
                level = [names[r] for r in ranked if r != own_id and self._are_level(own_id, r)]
            standing = ContestStanding(
                **vars(score),
                name=names[own_id],
                faults=self._stats[own_id].faults,
                adjusted=None,
                forfeit=self._forfeits[own_id].reason if own_id in self._forfeits else None,
                remembers=own_id in self._remembering,
                _stats=self._stats[own_id],
                _history=(),
                place=places.get(own_id),
                level_with=tuple(level),
                entry=own_id,
                version=versions.get(own_id),
            )
            standings.append(standing)
        return standings

    def result(self, names: Mapping[str, str], *, final: bool = False) -> ContestResult:
        """With bots under these names. Its notes may be public: they explain no forfeit."""
        plan, bots, bounds = self._plan, self._standings(names), self._bounds.of_bot(1 / 2)
        pairings = {}
        for a, b in itertools.permutations([bot.entry for bot in bots if bot.place], 2):
            sample = self._samples[a][b].bounded(bounds)
            compared = sample.compared(plan.even, self._comparisons, is_rate=plan.is_rate)
            pairings[names[a], names[b]] = compared
        lines = verdict(bots, final=final)
        if any(total.too_few_starts for total in self._totals.values()):
            lines = ["Too few starts to name a winner: a bot may play differently in each block."]
        for own_id, gain in self._remembering.items():
            remedy = "Its meetings are scored only on deals that were new to it."
            lines.append(f"{wording.remembers(names[own_id], gain, plan.unit)} {remedy}")
        notes = fault_notes(bots) + wording.allowance(self._comparisons) + self._bounds.notes()
        if self._forfeits:
            notes.append("Meetings with a bot that forfeits count for nobody.")
        return ContestResult(
            game=plan.game.name,
            unit=plan.unit,
            seed=plan.seed,
            deals=plan.deals,
            bots=tuple(bots),
            stopped=None,
            pairings=pairings,
            final=final,
            _plan=plan,
            _seconds=0,
            _verdict=lines,
            _notes=notes,
        )


def _sample(scores: Floats, deals_per_unit: int) -> Sample:
    return sample_of(*by_unit(scores, deals_per_unit))

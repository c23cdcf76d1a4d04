"""The account of a tournament, in which every pair meets, and of a gauntlet."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cardhall.arena.outcome import Outcome
from cardhall.arena.plan import Block, Plan, is_remote
from cardhall.arena.results import wording
from cardhall.arena.results.accumulator import ResultAccumulator
from cardhall.arena.results.bot_result import fault_notes
from cardhall.arena.results.gauntlet import Confirmation, GauntletResult
from cardhall.arena.results.handouts import handouts
from cardhall.arena.results.rounds import Group, Rounds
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
from cardhall.arena.stats.intervals import Batches, Comparison, Estimate, Floats, Sample
from cardhall.arena.storage.run_folder import result_file


class TournamentAccumulator(ResultAccumulator[TournamentResult]):
    """The main rounds, then a replay for bots that remember, then a gauntlet's confirmation."""

    def __init__(self, plan: Plan, skipped: Mapping[str, str] | None = None) -> None:
        super().__init__(plan)
        self._skipped = skipped or {}
        self._names = [entry.name for entry in plan.entries]
        self._contenders = range(len(plan.entries) - plan.opponents)
        self._main = self._current = Rounds(plan, self._groups(self._contenders))
        self._watch = MemoryWatch(plan.may_remember)
        self._remembering: dict[int, float] = {}
        self._replayed = False
        self._finalists: tuple[int, ...] = ()
        """A gauntlet's winner and its baseline, which play again on fresh deals."""
        self._bounds, self._shares = ScoreBounds(plan), plan.seat_shares

    def _groups(self, contenders: Iterable[int]) -> Iterable[Group]:
        opponents = range(len(self._contenders), len(self.plan.entries))
        if self.plan.field:
            return ((contender, *opponents) for contender in contenders)
        if opponents:
            return itertools.product(contenders, opponents)
        return itertools.combinations(contenders, 2)

    def pending(self) -> Iterator[Block]:
        rounds = self._current
        return (
            self._block(number, group)._replace(number=rounds.block_number(number, group))
            for number, group in rounds.pending(self._horizon(rounds.number))
        )

    def progress(self, under_way: float) -> float:
        # The confirmation has two contenders' work.
        main = len(self._contenders) / (len(self._contenders) + 2 * self.plan.confirm)
        done = self._current.progress(under_way)
        return main * self.plan.deals + (1 - main) * done if self._finalists else main * done

    def add(self, outcome: Outcome) -> None:
        forfeits, block, rounds = len(self.forfeits), outcome.block, self._current
        super().add(outcome)
        if len(self.forfeits) > forfeits:
            for each in {self._main, rounds}:
                each.drop(self.forfeits)
        elif rounds.has_suspect(block.entries):
            new = outcome.first_rotation()
            self._bounds.add(new.scores, self._shares)
            rounds.add(new, new.scores)
        else:
            if rounds is self._main and outcome.by_rotation is not None:
                self._watch.add(block.number, block.entries, outcome.by_rotation)
            self._bounds.add(outcome.scores, self._shares)
            rounds.add(outcome, self._adjusted(outcome))
        if rounds.finished and not self._finalists:
            self._start_next_stage()

    def _start_next_stage(self) -> None:
        if self._current is self._main:
            self._remembering = self._watch.alarms()
            self._current = self._main.replay(self._remembering)
        if self._current.finished:
            self._main.take_over(self._current)
            self._replayed = True
            if self.plan.confirm:
                self._start_confirmation()

    def _start_confirmation(self) -> None:
        ranked = list(self._ranking())
        if len(ranked) > 1:
            baseline = min(ranked) if min(ranked) != ranked[0] else ranked[1]
            self._finalists = ranked[0], baseline
            groups = [each for entry in self._finalists for each in self._main.meetings_of[entry]]
            self._current = Rounds(self.plan, groups, self.plan.blocks, self._remembering)

    def _ranking(self) -> dict[int, Floats]:
        """The contenders that have a result, best first, with their scores by batch."""
        main = self._main
        playing = [e for e in self._contenders if main.meetings_of[e] and main.best.deals]
        sums = {entry: main.sums(main.best, entry) for entry in playing}
        return dict(sorted(sums.items(), key=lambda item: -item[1].sum()))

    def _sample(self, batches: Batches, sums: Floats) -> Sample:
        return batches.sample(sums).bounded(self._bounds.of_bot(self._shares[0]))

    def _estimate(self, batches: Batches, sums: Floats) -> Estimate:
        return self._sample(batches, sums).estimate(is_rate=self.plan.is_rate)

    def _differences(
        self, rounds: Rounds, sums: Mapping[int, Floats], comparisons: int
    ) -> dict[tuple[str, str], Comparison]:
        """Between each two entries, by their names. Their luck cancels, deal by deal."""
        rivals = None if self.plan.opponents else max(len(sums) - 1, 1)
        bounds = self._bounds.of_difference(self._shares[0], rivals)
        found = {}
        for a, b in itertools.combinations(sums, 2):
            gap = rounds.best.sample(sums[a] - sums[b]).bounded(bounds).compared(0, comparisons)
            found[self._names[a], self._names[b]] = gap
            opposite = Comparison(-gap.mean, -gap.high, -gap.low, gap.clear)
            found[self._names[b], self._names[a]] = opposite
        return found

    def _pairings(self, ranked: list[int], comparisons: int) -> dict[tuple[str, str], Comparison]:
        plan, main, found = self.plan, self._main, {}
        place_of = {entry: place for place, entry in enumerate(ranked)}
        for entry in ranked:
            meetings = {
                tuple(other for other in group if other != entry): group
                for group in main.meetings_of[entry]
            }
            for rivals in sorted(meetings, key=lambda each: place_of.get(each[0], each[0])):
                sample = self._sample(main.best, main.sums(main.best, entry, meetings[rivals]))
                names = self._names[entry], " + ".join(self._names[rival] for rival in rivals)
                found[names] = sample.compared(plan.even, comparisons, is_rate=plan.is_rate)
        return found

    def _comparisons(self, ranked: list[int]) -> int:
        """How many differences the result calls clear or not."""
        if not self.plan.opponents:
            return comparisons_among(len(ranked))
        meetings = sum(len(self._main.meetings_of[entry]) for entry in ranked)
        return max(math.comb(len(ranked), 2) + meetings, 1)

    def result(self, seconds: float) -> TournamentResult:
        plan, main = self.plan, self._main
        if not self._replayed:
            self._remembering = self._remembering or self._watch.alarms()
            main.drop(self._remembering)
        sums = self._ranking()
        comparisons = self._comparisons(list(sums))
        gaps = self._differences(main, sums, comparisons)
        standings = self._standings(sums, gaps)
        confirmation, lines = self._confirmation(), verdict(standings)
        if sums and (sample := main.best.sample(next(iter(sums.values())))).too_few_starts:
            lines = [wording.too_few_starts(plan, sample.count)]
        elif confirmation:
            lines.append(confirmation.in_words(plan))
        facts: dict[str, Any] = {
            "game": plan.game.name,
            "unit": plan.unit,
            "seed": plan.seed,
            "deals": main.best.deals,
            "bots": tuple(standings),
            "stopped": self.stopped,
            "pairings": self._pairings(list(sums), comparisons),
            "skipped": self._skipped,
            "_plan": plan,
            "_seconds": seconds,
            "_verdict": lines + self._memory_notes(),
            "_notes": fault_notes(standings) + self._notes(list(sums), comparisons),
        }
        if plan.opponents:
            return GauntletResult(**facts, differences=gaps, confirmation=confirmation)
        return TournamentResult(**facts)

    def _confirmation(self) -> Confirmation | None:
        again, finalists = self._current, self._finalists
        if not (finalists and again.finished and all(again.meetings_of[e] for e in finalists)):
            return None
        sums = {entry: again.sums(again.best, entry) for entry in finalists}
        winner, baseline = (self._names[entry] for entry in finalists)
        result = self._estimate(again.best, sums[finalists[0]])
        gain = self._differences(again, sums, 1)[winner, baseline]
        return Confirmation(winner, baseline, result, gain)

    def _standings(
        self, sums: Mapping[int, Floats], gaps: Mapping[tuple[str, str], Comparison]
    ) -> list[Standing]:
        names = [self._names[entry] for entry in sums]
        places = shared_places([each.sum() / self._main.best.deals for each in sums.values()])
        standings = []
        for entry, name, place in zip(sums, names, places, strict=True):
            level = tuple(each for each in names if each != name and not gaps[name, each].clear)
            standings.append(self._standing(entry, place, level))
        return standings + [self._standing(e, None, ()) for e in self._contenders if e not in sums]

    def _standing(self, entry: int, place: int | None, level: tuple[str, ...]) -> Standing:
        plan, main, raw, adjusted, history = self.plan, self._main, UNKNOWN, UNKNOWN, []
        if place:
            sums, bounds = main.sums(main.raw, entry), self._bounds.of_bot(self._shares[0])
            raw = self._estimate(main.raw, sums)
            history = main.raw.history(sums, bounds, is_rate=plan.is_rate)
            adjusted = self._estimate(main.best, main.sums(main.best, entry))
        # Places are not kept by rotation, so they are unknown once only new deals count.
        counted = main.places if place and not self._remembering else []
        finishes = (each.sample(main.sums(each, entry)) for each in counted)
        return Standing(
            **vars(raw),
            **self._about(entry),
            adjusted=adjusted if plan.adjust else None,
            remembers=entry in self._remembering,
            places=tuple(each.estimate(is_rate=True) for each in finishes),
            _history=history,
            place=place,
            level_with=level,
        )

    def _memory_notes(self) -> list[str]:
        if self._replayed:
            remedy = "Its meetings were played again, and scored only on deals that were new to it."
        else:
            remedy = "Its meetings count for nobody until the run is finished."
        return [
            f"{wording.remembers(self._names[entry], gain, self.plan.unit)} {remedy}"
            for entry, gain in self._remembering.items()
        ]

    def _notes(self, playing: list[int], comparisons: int) -> list[str]:
        plan, main, notes = self.plan, self._main, wording.allowance(comparisons)
        when = f"after {main.raw.deals:,} of {wording.counted(plan.deals, plan)} for each meeting"
        if self._finalists:
            when = "before the winner was confirmed on fresh deals"
        notes += self._stop_and_usage_notes(when)
        if plan.adjust and playing:
            errors = (
                math.hypot(*(each.sample(main.sums(each, entry)).error for entry in playing))
                for each in (main.raw, main.best)
            )
            notes.append(f"{wording.saving(*errors)} The ranking uses the adjusted results.")
        notes += self._learner_notes()
        if any(map(is_remote, plan.entries)):
            notes.append("A remote bot cannot be made to forget the deals of its other meetings.")
        notes += [f"{self._names[entry]} forfeits: {why}" for entry, why in self.forfeits.items()]
        if self.forfeits:
            notes.append("Meetings with a bot that forfeits count for nobody.")
        return notes + self._bounds.notes()

    def files(self, result: TournamentResult) -> dict[str, str]:
        return result_file(result._stored()) | handouts(result)

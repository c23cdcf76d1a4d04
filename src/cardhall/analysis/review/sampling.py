"""The reviewer that suits any game: it plays every move out in the same sampled worlds."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardhall.analysis.review.comparison import Line, MoveComparison, MoveValue, Sampler, compare
from cardhall.analysis.review.reviewer import (
    ABOUT_GLANCE,
    Case,
    Glance,
    Graded,
    Reviewer,
    ReviewSettings,
)
from cardhall.bots.generic.policy import TrainedBest
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.search.ismcts import searcher
from cardhall.support.errors import CardhallError
from cardhall.support.tables import text_table
from cardhall.tricks.race import Floats, Race

_GOOD, _BLUNDER, _BLUNDER_AT_LEAST = 0.5, 6, 2  # losses, as multiples of the doubt
_GLANCE_WORLDS, _HINTED = 24, 6
_ABOUT_NETWORK = (
    "Every move is played out by the game's trained network, in the same deals of the unseen "
    "cards. A deal counts for more if it fits how the others have played."
)


class MoveMade(NamedTuple):
    """A decision that was made."""

    step: int
    view: View
    line: Line


class Worth(NamedTuple):
    """A move's value, and what it loses to the best."""

    value: float
    loss: float
    low: float
    high: float
    worlds: int


class SamplingReviewer(Reviewer):
    """A game with a better way to play moves out overrides `samplers` and these attributes."""

    about = (
        "Every move is played out in the same deals of the unseen cards, by a tree search. "
        "It reads nothing into the others' choices."
    )
    worlds = (128, 1024)
    """How many every move meets, and the most that one does."""
    doubt: float | None = None
    """How far a loss may be wrong besides sampling. By default it follows the payoffs' spread."""

    def __init__(self, game: Game, settings: ReviewSettings | None = None) -> None:
        super().__init__(game, settings)
        given = self.settings
        for flag, value in ("range", given.against), ("prizes", given.prizes), ("rake", given.rake):
            if value is not None:
                lacks = "ranges" if flag == "range" else flag
                raise CardhallError(f"{game.name} has no {lacks}, so leave out --{flag}")
        self.unit = game.unit.partition("/")[0]
        if isinstance(game.spec.best, TrainedBest):
            self.about = _ABOUT_NETWORK
        self.methods = {"search": self.about, "glance": ABOUT_GLANCE}

    def samplers(self, view: View, worlds: int) -> list[Sampler]:
        """One for each way in which the others may play. The first gives the values."""
        if isinstance(best := self.game.spec.best, TrainedBest):
            return [race_sampler(best(game=self.game).search(view, 0))]
        found: list[Sampler] = [searcher.sampler(view, worlds)]
        if self.game.branch_on_hands:  # those trees learn our hand, and so call every bluff
            found.append(searcher.sampler(view, worlds, trees=False))
        return found

    def candidates(self, view: View) -> list[Line]:
        """The moves to compare."""
        return [(action,) for action in view.legal]

    def standing_for(self, view: View, lines: Sequence[Line]) -> list[Line]:
        """For each move, the one that is played out for it and for all its equals."""
        return list(lines)

    def choices(self, case: Case) -> Iterator[MoveMade]:
        return (MoveMade(step, view, (action,)) for step, view, action in case.turns)

    def glance(self, view: View, line: Line) -> Glance:
        sampler, lines = self.samplers(view, _GLANCE_WORLDS)[0], self.candidates(view)
        found = compare(sampler, lines, _GLANCE_WORLDS, _GLANCE_WORLDS, self.doubt)
        worth = _worths([found])[line]
        margin = found.estimates[line].margin
        return Glance(worth.loss - margin / 3 > found.doubt, not worth.loss, worth.high)

    def words(self, line: Line) -> str:
        return " ".join(line)

    def shown(self, value: float) -> float:
        """A move's value as the game's players count it."""
        least, most = self.game.payoff_bounds or (value, value)
        return min(max(value, least), most)

    def amount(self, loss: float) -> str:
        return f"{100 * loss:.0f}" if self.unit == "win rate" else f"{loss:.2f}"

    def cost(self, worth: Worth, best: str) -> str:
        """What a move loses, in a sentence."""
        unit = "points of win rate" if self.unit == "win rate" else self.unit
        loss, low, high = map(self.amount, (worth.loss, worth.low, worth.high))
        return f"{best} is better by about {loss} {unit} ({low} to {high})"

    def opinion(self, view: View, made: Line | None = None) -> tuple[dict[Line, Worth], float]:
        """Each candidate's worth and that of the move made, the best first; and the doubt."""
        first, usual = self.worlds
        most = max(round(usual * self.settings.effort), first)
        lines = self.candidates(view)
        distinct = list(dict.fromkeys(self.standing_for(view, lines)))
        if made and made not in lines:
            lines.append(made)
        stand_ins = dict(zip(lines, self.standing_for(view, lines), strict=True))
        readings = [
            compare(sampler, distinct, first, most, self.doubt)
            for sampler in self.samplers(view, most)
        ]
        if made and stand_ins[made] not in distinct:
            # It meets the best alone, so that the candidates keep the values that a hint gave.
            for reading, sampler in zip(readings, self.samplers(view, most), strict=True):
                top, other = next(iter(reading.estimates)), stand_ins[made]
                duel = compare(sampler, [top, other], first, most, self.doubt).estimates
                value = reading.estimates[top].value + min(duel[other].value - duel[top].value, 0)
                margin = duel[top].margin + duel[other].margin
                reading.estimates[other] = MoveValue(value, margin, duel[other].worlds)
        worths = _worths(readings)
        ranked = sorted(lines, key=lambda line: worths[stand_ins[line]].loss)
        return {line: worths[stand_ins[line]] for line in ranked}, readings[0].doubt

    def grade(self, case: Case) -> Iterator[Graded]:
        for step, view, line in self.choices(case):
            assert view.seat is not None
            glance = None if self.settings.study_all else self.glance(view, line)
            judged: dict[str, Any]
            if glance and not glance.suspect:
                judged = glance.judgement(self.words(line)) | {"details": {"search": None}}
            else:
                judged = self._studied(view, line)
            yield Graded(
                hand=case.hand.number,
                index=step,
                seat=view.seat,
                player=case.hand.players[view.seat],
                cards=" ".join(map(str, view.hand)),
                action=self.words(line),
                words=self.words(line),
                **judged,
            )

    def _studied(self, view: View, line: Line) -> dict[str, Any]:
        worths, doubt = self.opinion(view, line)
        made = worths[line]
        best = self.words(next(iter(worths)) if made.loss else line)
        blunder = made.low > _BLUNDER_AT_LEAST * doubt and made.loss >= _BLUNDER * doubt
        if made.low > 0:
            grade = "mistake"
            reason = f"A {'blunder' if blunder else 'slip'}: {self.cost(made, best)}."
        elif made.loss > _GOOD * doubt:
            grade, reason = "close", f"Too close to call: {self.cost(made, best)}."
        else:
            grade, reason = "good", "The search finds no move that is clearly better."
        return {
            "grade": grade,
            "blunder": blunder,
            "loss": made.loss,
            "low": made.low,
            "high": made.high,
            "best": best,
            "method": "search",
            "reason": reason,
            "details": {"search": self._as_insight(worths)},
        }

    def insight(self, view: View) -> dict[str, Any]:
        return self._as_insight(self.opinion(view)[0])

    def insight_beside(self, view: View, graded: Graded) -> Mapping[str, Any]:
        found: Mapping[str, Any] = graded.details["search"]
        return found

    def _as_insight(self, worths: Mapping[Line, Worth]) -> dict[str, Any]:
        moves = [
            {
                "action": self.words(line),
                "visits": each.worlds,
                "value": self.shown(each.value),
                "loss": each.loss,
                "low": each.low,
                "high": each.high,
            }
            for line, each in worths.items()
        ]
        return {
            "kind": "search",
            "unit": self.unit,
            "method": self.about,
            "action": next(iter(worths))[0],
            "sims": max(each.worlds for each in worths.values()),
            "moves": moves,
        }

    def hint(self, view: View) -> str:
        found = self.insight(view)
        rows = [["move", self.unit, "costs"]]
        for move in found["moves"][:_HINTED]:
            value = f"{move['value']:.0%}" if self.unit == "win rate" else f"{move['value']:z.2f}"
            cost = f"{self.amount(move['low'])} to {self.amount(move['high'])}"
            rows.append([move["action"], value, cost if move["loss"] else ""])
        return f"{found['sims']:,} simulations favour {rows[1][0]}\n{text_table(rows, gap=2)}"


def race_sampler(race: Race) -> Sampler:
    def sample(size: int, lines: Sequence[Line]) -> tuple[Floats, Floats]:
        read = race.game.read_action
        return race.outcomes(size, np.array([list(map(read, line)) for line in lines]))

    return sample


def _worths(readings: Sequence[MoveComparison]) -> dict[Line, Worth]:
    """A loss is the first reading's, and its interval covers them all."""
    usual, doubt = readings[0]
    best = next(iter(usual))

    def gains(estimates: Mapping[Line, MoveValue], line: Line, other: Line) -> tuple[float, float]:
        """The least and the most that `other` gains over `line`."""
        if line == other:
            return 0.0, 0.0
        gap = estimates[other].value - estimates[line].value
        margin = estimates[other].margin + estimates[line].margin + doubt
        return gap - margin, gap + margin

    worths = {}
    for line, own in usual.items():
        rivals = usual if line == best else [best]
        low = min(gains(each.estimates, line, best)[0] for each in readings)
        high = max(gains(each.estimates, line, other)[1] for each in readings for other in rivals)
        loss = usual[best].value - own.value
        worths[line] = Worth(own.value, loss, max(low, 0.0), high, own.worlds)
    return worths

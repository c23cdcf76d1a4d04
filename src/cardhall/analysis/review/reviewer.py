"""What every game's reviewer does. Its hints, its insight and its grades are one opinion."""

import abc
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.core.view import View
from cardhall.records.details import details_of
from cardhall.records.hand import Decision, RecordedHand

GRADES = ("good", "close", "mistake")
MAX_DECISIONS = 60
"""Of one seat in one hand, in the browser."""
ABOUT_GLANCE = (
    "A long review studies only the decisions in which a quick look sees something to lose, so it "
    "misses some mistakes, and its totals are the least that was lost. Review one hand, or give "
    "--effort 2, to have every decision studied."
)


@dataclass(frozen=True)
class Graded:
    """One decision, with its grade."""

    hand: int
    """The hand's number in its file."""
    index: int
    """Its place in the hand's actions, from 0."""
    seat: int
    player: str
    cards: str
    """What the player held."""
    action: str
    """The action as the engine takes it."""
    words: str
    """The action for a person, such as "flop: bet 10"."""
    grade: str
    """`good`, `mistake` if it loses under every plausible reading, or else `close`."""
    blunder: bool
    """Whether it is a large mistake. A small one is a slip."""
    loss: float
    """How much less it is worth than `best`, in the review's unit."""
    low: float
    """The least that it plausibly loses. Only a mistake has more than 0."""
    high: float
    """The most that it plausibly loses."""
    best: str
    """The action that the method prefers, in words."""
    method: str
    """What graded it, such as `search`."""
    reason: str
    """Why it has its grade, in a sentence or three."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """The game's own keys in JSON, such as hold'em's pot odds."""
    file: str | None = None
    """Where the hand is, if several files were read."""

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        own = {key: value for key, value in vars(self).items() if key != "details"}
        return {**own, **self.details}


class Case(NamedTuple):
    """A hand, and those of its decisions that are to be graded."""

    hand: RecordedHand
    turns: Sequence[Decision]


class Glance(NamedTuple):
    """A quick look at a move."""

    suspect: bool
    agrees: bool
    high: float
    """The most that the move plausibly loses, if it is not suspect."""

    def judgement(self, words: str) -> dict[str, Any]:
        """The fields of `Graded` for a move that is not studied."""
        return {
            "grade": "good" if self.agrees else "close",
            "blunder": False,
            "loss": 0.0,
            "low": 0.0,
            "high": self.high,
            "best": words,
            "method": "glance",
            "reason": "Not studied: a quick look saw no clear loss.",
        }


@dataclass(frozen=True, kw_only=True)
class ReviewSettings:
    """`cardhall.review` describes most of these."""

    effort: float = 1
    against: object = None
    prizes: Sequence[float] | None = None
    rake: float | None = None
    ranges: bool = False
    hindsight: bool = True
    """Add what a decision was worth against the others' real cards. It changes no grade."""
    study_all: bool = True
    """Otherwise a quick look may choose which decisions to study."""


class Reviewer(abc.ABC):
    """It is given views, so it cannot know a hidden card. It is pickled for other processes."""

    unit: str
    """Of a loss."""
    methods: Mapping[str, str]
    """What each one does, and what it assumes."""

    def __init__(self, game: Game, settings: ReviewSettings | None = None) -> None:
        self.game, self.settings = game, settings or ReviewSettings()

    def survey(self, hands: Iterable[RecordedHand], players: Collection[str] | None) -> list[str]:
        """Learn how these players, or all, tend to play. Gives a sentence for each finding."""
        return []

    def caveat(self, hand: RecordedHand) -> str | None:
        """What the reader of a review that has this hand should know."""
        return None

    @abc.abstractmethod
    def grade(self, case: Case) -> Iterator[Graded]:
        """A decision's grade does not depend on the other hands that are graded."""

    @abc.abstractmethod
    def insight(self, view: View) -> dict[str, Any]:
        """What the browser shows to the seat to act, as JSON."""

    @abc.abstractmethod
    def insight_beside(self, view: View, graded: Graded) -> Mapping[str, Any]:
        """The same for a decision that was made, with its action among the moves."""

    @abc.abstractmethod
    def hint(self, view: View) -> str:
        """The insight, for a terminal."""


def reviewer_for(game: Game, settings: ReviewSettings | None = None) -> Reviewer:
    reviewer: Reviewer = resolve(game.spec.reviewer)(game, settings)
    return reviewer


def case_of(hand: RecordedHand, seats: Sequence[int]) -> Case:
    """The turns at which these seats had a choice, where the record gives their cards."""
    if details_of(hand.game).why_not_judged(hand):
        return Case(hand, [])
    played = hand.replay().actions
    turns = [
        turn._replace(action=played[turn.step])
        for turn in hand.decisions(seats[0] if len(seats) == 1 else None)
        if turn.view.seat in seats and len(turn.view.legal) > 1
    ]
    return Case(hand, turns)


def decisions(
    hand: RecordedHand, seat: int, *, hindsight: bool, progress: Callable[[], object] = lambda: None
) -> list[dict[str, Any]]:
    """One seat's decisions, as the browser shows them. `progress` may raise to stop the work."""
    case = Case(hand, case_of(hand, [seat]).turns[:MAX_DECISIONS])
    reviewer = reviewer_for(hand.game, ReviewSettings(hindsight=hindsight, ranges=True))
    views, shown = {turn.step: turn.view for turn in case.turns}, []
    keys = ("action", "words", "grade", "blunder", "loss", "low", "high", "reason", "method")
    for each in reviewer.grade(case):
        progress()
        shown.append(
            {
                "step": each.index,
                **{key: getattr(each, key) for key in keys},
                "insight": reviewer.insight_beside(views[each.index], each),
                "assumes": reviewer.methods[each.method],
            }
        )
    return shown

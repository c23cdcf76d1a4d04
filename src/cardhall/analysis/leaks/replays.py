"""Playing decisions again with the real bots: once as the player chose, once as the baseline would.

The work is planned from how long the bots took in the run, so one folder always gives one answer.
"""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cardhall.analysis.leaks.baseline import BaselineAnswer
from cardhall.analysis.leaks.costs import GROUPS, Losses
from cardhall.analysis.leaks.findings import Habit
from cardhall.analysis.leaks.profile import LeakProfile
from cardhall.analysis.leaks.real_bots import NoReplay, RealBots
from cardhall.analysis.leaks.units import HandPlacer, PlacedHand
from cardhall.arena.plan import is_built_in
from cardhall.bots import turns
from cardhall.bots.interface import Bot
from cardhall.bots.loading.entry import Entry
from cardhall.bots.loading.global_generators import restoring_globals
from cardhall.bots.process.pool import POOL
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.records.hand import RecordedHand
from cardhall.records.reading import read_hands
from cardhall.records.replay import replay
from cardhall.support.seeds import derive

_MOST_TRIALS = 12
"""Of one decision. After so many, the cards that the opponents held matter more than the board."""
_FEWEST_TRIALS = 50
"""For each habit. With fewer, a model says more."""
_LEAST_DECISIONS_LEFT = 6
_MOST_LIVES = 3 * GROUPS
_GOLDEN = 0.618034  # steps of this size spread a few draws evenly over the baseline's mix


class _Trial(NamedTuple):
    order: float
    habit: int
    answer: BaselineAnswer
    number: int
    """How many trials of this decision come before."""


class _Start(NamedTuple):
    """One start of the bots. For bots that learn, it is one that the run had."""

    file: str
    unit: int
    rotation: object
    players: tuple[str, ...]


class Replays:
    def __init__(self, profile: LeakProfile, named: Mapping[str, Entry]) -> None:
        self._profile, self._named = profile, named
        self._runs: dict[str, RealBots] = {}
        self._learn: dict[tuple[str, tuple[str, ...]], bool] = {}

    def losses(
        self, habits: Sequence[Habit], shares: Sequence[float], seconds: float
    ) -> list[Losses]:
        """For each habit, in about that time in all. NoReplay says why there are none."""
        starts = defaultdict[_Start, list[_Trial]](list)
        found = [Losses(list) for _ in habits]
        with restoring_globals(), contextlib.redirect_stdout(None), contextlib.ExitStack() as stack:
            stack.callback(POOL.retire_idle)
            for trial in self._plan(habits, shares, seconds):
                starts[self._start_of(trial.answer.decision.source)].append(trial)
            observed = self._observed(starts)
            for start, trials in starts.items():
                for trial, loss in self._play(start, trials, observed[start]):
                    found[trial.habit][trial.answer.decision].append(loss)
        return found

    def _run(self, source: PlacedHand) -> RealBots:
        if source.file not in self._runs:
            self._runs[source.file] = RealBots(source.file, source.hand.game, self._named)
        run = self._runs[source.file]
        if not all(name in run.entries and name in run.seconds for name in source.hand.players):
            raise NoReplay("the log has players that the run does not")
        return run

    def _plan(
        self, habits: Sequence[Habit], shares: Sequence[float], seconds: float
    ) -> list[_Trial]:
        """The habits take turns by their shares, and each one's spots by how often they come."""
        trials = []
        for index, habit in enumerate(habits):
            for compared in habit.compared.values():
                answers = [each for each in compared.answers if self._is_within_reach(each)]
                if not answers:
                    raise NoReplay("the bots learn, and too few decisions can be set up again")
                counts = list(map(self._trials_worth_making, answers))
                rounds = itertools.product(range(max(counts)), zip(answers, counts, strict=True))
                made = [(answer, number) for number, (answer, count) in rounds if number < count]
                step = habit.times / compared.times / shares[index]
                trials += [_Trial(place * step, index, *each) for place, each in enumerate(made)]
        trials.sort(key=lambda trial: trial.order)
        for count, trial in enumerate(trials):
            seconds -= self._seconds_for(trial)
            if seconds < 0:
                if count < _FEWEST_TRIALS * len(habits):
                    raise NoReplay("the bots are too slow")
                return trials[:count]
        return trials

    def _seconds_for(self, trial: _Trial) -> float:
        answer, instead = trial.answer, _instead(trial)
        if instead == answer.played:
            return 0.0
        hand, paces = answer.decision.source.hand, self._run(answer.decision.source).seconds
        decisions = 1
        for action in (answer.played, instead):
            state = answer.state.copy()
            state.play(action)
            if not (state.over or self._profile.is_out(state, answer.state.turn or 0)):
                decisions += max(len(hand.actions) - answer.decision.step, _LEAST_DECISIONS_LEFT)
        return decisions * sum(paces[name] for name in hand.players) / len(hand.players)

    def _trials_worth_making(self, answer: BaselineAnswer) -> int:
        if list(answer.actions) == [answer.played]:
            return 1
        if self._profile.redeal(answer.state.copy(), 0):
            return _MOST_TRIALS
        return min(len(answer.actions), 3)

    def _learns(self, source: PlacedHand) -> bool:
        """Whether a bot at this table looks at finished hands."""
        table = source.file, tuple(sorted(set(source.hand.players)))
        if table not in self._learn:
            with self._run(source).started(table[1]) as bots:
                self._learn[table] = any(hasattr(bot, "observe") for bot in bots)
        return self._learn[table]

    def _is_within_reach(self, answer: BaselineAnswer) -> bool:
        """A bot that learns must be shown its life again, which is done for the first few."""
        source = answer.decision.source
        return source.unit < _MOST_LIVES or not self._learns(source)

    def _start_of(self, source: PlacedHand) -> _Start:
        players = tuple(sorted(source.hand.players))
        if self._learns(source):
            return _Start(source.file, source.unit, str(source.hand.notes.get("rotation")), players)
        return _Start(source.file, source.unit % GROUPS, None, players)

    def _observed(self, starts: Mapping[_Start, object]) -> dict[_Start, list[RecordedHand]]:
        """The hands that each start of bots that learn played in the run, in order."""
        hands: dict[_Start, list[RecordedHand]] = {start: [] for start in starts}
        for file in {start.file for start in starts if start.rotation is not None}:
            sources = HandPlacer()
            for hand in read_hands(self._runs[file].log, self._profile.game):
                if isinstance(hand, RecordedHand):
                    start = self._start_of(sources.of(file, hand))
                    if start in hands and not replay(hand).problem:
                        hands[start].append(hand)
        return hands

    def _play(
        self,
        start: _Start,
        trials: list[_Trial],
        observed: list[RecordedHand],
    ) -> Iterator[tuple[_Trial, float]]:
        run, unseen = self._runs[start.file], observed[::-1]
        with run.started(start.players) as bots:
            table = _Table(start.players, bots, run, self._profile)
            for trial in sorted(trials, key=lambda each: each.answer.decision.source.hand.number):
                while unseen and unseen[-1].number < trial.answer.decision.source.hand.number:
                    table.show(unseen.pop())
                yield trial, table.loss(trial)


def _instead(trial: _Trial) -> str:
    """The baseline's action in this trial."""
    roll = (trial.answer.decision.priority * 1e6 + trial.number * _GOLDEN) % 1
    actions = trial.answer.actions
    chances = zip(actions, itertools.accumulate(actions.values()), strict=True)
    return next((action for action, chance in chances if roll < chance), [*actions][-1])


class _Table:
    """The bots of one start. Each one's id is its place among them."""

    def __init__(
        self, names: Sequence[str], bots: Sequence[Bot], run: RealBots, profile: LeakProfile
    ) -> None:
        self._names, self._bots, self._profile = names, bots, profile
        self._may_remember = [not is_built_in(run.entries[name]) for name in names]
        self._ids: tuple[int, ...] = ()
        self._hand_id = 0
        self._asked_before: dict[tuple[int, int], list[tuple[int, View]]] = {}

    def _seat(self, hand: RecordedHand) -> None:
        players, self._hand_id = hand.players, self._hand_id + 1
        self._ids = tuple(
            self._names.index(name) + players[:seat].count(name)
            for seat, name in enumerate(players)
        )

    def _view(self, state: State, seat: int) -> View:
        view = state.view(seat)
        view._labels = self._ids, self._hand_id
        return view

    def show(self, hand: RecordedHand) -> None:
        self._seat(hand)
        state = hand.replay()
        for seat, player in enumerate(self._ids):
            turns.notify(self._bots[player], "observe", self._view(state, seat))

    def loss(self, trial: _Trial) -> float:
        """Both actions meet the same cards to come."""
        answer, instead = trial.answer, _instead(trial)
        if instead == answer.played:
            return 0.0
        hand, state = answer.decision.source.hand, answer.state.copy()
        self._seat(hand)
        self._profile.redeal(state, derive(0, "board", hand.number, trial.number))
        played, other = (
            self._play_out(hand, state, answer.decision.step, action)
            for action in (answer.played, instead)
        )
        return other - played

    def _play_out(self, hand: RecordedHand, start: State, step: int, action: str) -> float:
        seat, before, state = start.turn or 0, start, start.copy()
        state.play(action)
        if not (state.over or self._profile.is_out(state, seat)):
            for player, view in self._earlier_turns(hand, step):
                turns.ask(self._bots[player].act, view)
        for turn in turns.bot_turns(state):
            if self._profile.is_out(state, seat):
                break
            before = state.copy()
            turns.take_turn(self._bots[self._ids[turn]], state, self._view(state, turn))
        return self._profile.result(before, state, seat)

    def _earlier_turns(self, hand: RecordedHand, step: int) -> list[tuple[int, View]]:
        """A user's bot may keep notes within a hand, so it is asked these again."""
        if (hand.number, step) not in self._asked_before:
            state, asked = hand.start(), []
            for action in hand.actions[: step + 1]:
                seat = state.turn or 0
                if self._may_remember[self._ids[seat]]:
                    asked.append((self._ids[seat], self._view(state, seat)))
                state.play(action)
            self._asked_before[hand.number, step] = asked
        return self._asked_before[hand.number, step]

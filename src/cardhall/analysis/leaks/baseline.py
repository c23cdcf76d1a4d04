"""Putting a sample of the player's decisions to the baseline, a bot that plays well."""

import functools
import itertools
import math
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from cardhall.analysis.leaks.profile import OTHER_MOVE, LeakProfile, Statistic
from cardhall.analysis.leaks.tally import KeptDecision, PlayerTally
from cardhall.arena.stats.intervals import Estimate, Floats, Sample
from cardhall.bots.interface import Bot, BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.search.probabilities import ask

_STAKES = np.array([[0.2], [0.5], [0.95]])


class BaselineAnswer(NamedTuple):
    """What the baseline would have done at a decision."""

    decision: KeptDecision
    state: State
    played: str
    actions: dict[str, float]
    """Its chance of each action."""
    kinds: dict[str, float]
    """Its chance of each kind of action, and of OTHER_MOVE if it were asked again."""


class Baseline:
    def __init__(self, bot: BotLike) -> None:
        self._spec, self._entry = bot, Entry(bot)
        self.name = self._entry.name
        self.on_answer: Callable[[int], object] = lambda asked: None
        self._bots: dict[Game, Bot] = {}
        self._answers: dict[tuple[int, int], BaselineAnswer] = {}
        self._seeds = itertools.count()

    def begin(self, profile: LeakProfile) -> None:
        """Called at the first hand, so that a bad spec is refused before a long read."""
        self._profile = profile
        self._bot(profile.game)

    def is_slow(self, group: int | Statistic) -> bool:
        return self._spec == "best" and self._profile.best_is_slow(group)

    @functools.cached_property
    def quick(self) -> "Baseline":
        """One that plays much the same where this one is slow."""
        quick = Baseline(self._profile.quick_best or self._spec)
        quick.begin(self._profile)
        return quick

    def answer(self, decision: KeptDecision) -> BaselineAnswer:
        hand, step = decision.source.hand, decision.step
        if (id(hand), step) not in self._answers:
            state = hand.game.replay(hand.setup, hand.actions[:step])
            actions, kinds = self._mix(state), dict[str, float]()
            if self._profile.compares_moves:
                again = self._mix(state).items()
                kinds[OTHER_MOVE] = 1 - sum(actions.get(a, 0) * chance for a, chance in again)
            for action, chance in actions.items():
                kind = self._profile.kind(state, action)
                kinds[kind] = kinds.get(kind, 0.0) + chance
            after = state.copy()
            after.play(hand.actions[step])
            answer = BaselineAnswer(decision, state, after.actions[-1], actions, kinds)
            self._answers[id(hand), step] = answer
            self.on_answer(len(self._answers))
        return self._answers[id(hand), step]

    def _mix(self, state: State) -> dict[str, float]:
        bot = self._bot(state.game)
        mix = getattr(bot, "probabilities", None) or (lambda view: {bot.act(view): 1.0})
        return ask(mix, state, state.view(state.turn))

    def _bot(self, game: Game) -> Bot:
        bot, spec = self._bots.get(game), self._entry.spec
        # A seeded search gives equal views equal answers, which must not count as fresh evidence.
        reseed = spec and spec.kind == "built-in" and not hasattr(bot, "probabilities")
        if bot is None or reseed:
            bot = self._bots[game] = self._entry.make(game, next(self._seeds))
        return bot

    def close(self) -> None:
        for bot in self._bots.values():
            if hasattr(bot, "close"):
                bot.close()


class SpotComparison:
    """The player beside the baseline, in one spot or for one statistic."""

    def __init__(self, tally: PlayerTally, group: int | Statistic, baseline: Baseline) -> None:
        self._sample, self._baseline = tally.sample(group), baseline
        self._names = tally.profile.kinds
        self.counts = {self._names[kind]: n for kind, n in tally.own.kinds(group).items()}
        """By kind of action, over all the player's decisions."""
        self.times = sum(self.counts.values())
        self.stake = (
            self.times * sum(each.swing for each in self._sample) / max(len(self._sample), 1)
        )
        """How much was won and lost in these hands."""
        self.answers: list[BaselineAnswer] = []

    def ask(self, count: int) -> None:
        """Go on through the sample until the baseline has answered this many."""
        self.answers += map(self._baseline.answer, self._sample[len(self.answers) : count])

    def chose(self, answer: BaselineAnswer, kinds: Collection[str]) -> float:
        """1 if the player chose one of the kinds, else 0. For OTHER_MOVE, the chance of it."""
        if OTHER_MOVE in kinds:
            return 1 - answer.actions.get(answer.played, 0)
        return float(self._names[answer.decision.kind] in kinds)

    def rate(self, kinds: Collection[str]) -> float:
        if OTHER_MOVE in kinds:
            return float(self._pairs(kinds)[0].mean())
        return sum(self.counts.get(kind, 0) for kind in kinds) / self.times

    def _pairs(self, kinds: Collection[str]) -> tuple[Floats, Floats]:
        """By answer, whether the player chose one of the kinds, and the baseline's chance of it."""
        own = [self.chose(answer, kinds) for answer in self.answers]
        chances = [sum(answer.kinds.get(kind, 0) for kind in kinds) for answer in self.answers]
        return np.array(own, float), np.array(chances, float).clip(0, 1)

    def evidence(self, kind: str) -> float:
        """An e-value for "the player chooses this more often than the baseline would".

        It is the wealth of a gambler who starts with 1 and bets on that at each answer. If the two
        play alike the bets are fair, so it ever reaches x with a chance of at most 1/x.
        """
        own, chances = self._pairs([kind])
        return float(np.prod(1 + _STAKES * (own - chances), axis=1).mean())

    def baseline_rate(self, kinds: Collection[str]) -> Estimate:
        """Stratified by the player's own choice, whose rate is known from every hand."""
        own, chances = self._pairs(kinds)
        if len(own) == self.times:
            return Sample(float(chances.mean()), 0, len(own)).within(0)
        rate, strata = self.rate(kinds), [chances[own == 1], chances[own == 0]]
        weighted = [(rate, strata[0]), (1 - rate, strata[1])]
        if OTHER_MOVE in kinds or not all(map(len, strata)):
            weighted = [(1, chances)]
        mean = sum(weight * each.mean() for weight, each in weighted)
        # Two more answers that disagree keep a short run of equal ones from looking certain.
        variance = sum(w**2 * np.var([*each, 0, 1]) / (len(each) + 2) for w, each in weighted)
        found = Sample(float(mean), math.sqrt(variance), len(own)).estimate()
        return Estimate(found.mean, max(found.low, 0.0), min(found.high, 1.0))

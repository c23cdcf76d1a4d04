"""Reviewing a trick game with the look-ahead of its `best`. Equal cards are played out as one."""

import abc
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from cardhall.analysis.review.comparison import Line, Sampler
from cardhall.analysis.review.reviewer import Glance
from cardhall.analysis.review.sampling import SamplingReviewer, race_sampler
from cardhall.core.view import View
from cardhall.search.learning.lookahead import Lookahead, LookaheadParts
from cardhall.search.learning.trained import shipped_network


def runs(suit: Iterable[str], held: Collection[str], gone: Collection[str]) -> list[list[str]]:
    """The held cards of a suit, given in its order, split wherever a live card lies between.

    >>> runs(["As", "Ks", "Qs", "Js", "Ts"], held={"As", "Qs", "Ts"}, gone={"Ks"})
    [['As', 'Qs'], ['Ts']]
    """
    found: list[list[str]] = [[]]
    for card in suit:
        if card in held:
            found[-1].append(card)
        elif card not in gone:
            found.append([])
    return [run for run in found if run]


class TrickReviewer(SamplingReviewer):
    player: LookaheadParts
    suspect: float
    """The gap in the network's opinion from which a long review studies a move."""
    overlooked: float
    """Nine in ten of the moves that it does not study lose less than this."""

    @abc.abstractmethod
    def lookahead(self, view: View) -> Lookahead:
        """A new one, with a fixed seed."""

    @abc.abstractmethod
    def equal_actions(self, view: View) -> list[list[str]]:
        """The runs of actions that differ only in which of some equal cards they name."""

    def samplers(self, view: View, worlds: int) -> list[Sampler]:
        return [race_sampler(self.lookahead(view))]

    def standing_for(self, view: View, lines: Sequence[Line]) -> list[Line]:
        """A move that takes some cards of a run is played out with its first ones."""
        run_of = {action: run for run in self.equal_actions(view) for action in run}
        found = []
        for line in lines:
            taken: list[str] = []
            for action in line:
                taken.append(next(a for a in run_of.get(action, [action]) if a not in taken))
            found.append(tuple(sorted(taken)))
        return found

    def priors(self, view: View) -> dict[str, float]:
        """The network's opinion of each action on the menu."""
        network = shipped_network(self.player.policy, type(self.game))
        return dict(zip(view.legal, network.priors(view).tolist(), strict=True))

    def network_gap(self, view: View, line: Line) -> float:
        """How far the network puts the best of a move's equals below its own choice."""
        (action,) = line
        priors = self.priors(view)
        best = max(priors.values())
        if priors.get(action) == best:
            return 0.0
        equals = next((run for run in self.equal_actions(view) if action in run), [action])
        return best - max(priors.get(each, -np.inf) for each in equals)

    def glance(self, view: View, line: Line) -> Glance:
        gap = self.network_gap(view, line)
        return Glance(gap >= self.suspect, gap < self.suspect / 4, self.overlooked)

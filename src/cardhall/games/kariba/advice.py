"""Kariba's hints, insight and review: each move is tried as `best` tries it."""

from cardhall.analysis.review.comparison import Line, Sampler
from cardhall.analysis.review.reviewer import Glance
from cardhall.analysis.review.sampling import SamplingReviewer, race_sampler
from cardhall.core.view import View
from cardhall.games.kariba.bots.best import ENDGAME_PILE, POLICY, KaribaSearch
from cardhall.search.learning.trained import shipped_network

_SUSPECT = 0.028  # the network's gap, in win rate, from which a long review studies a move
_OVERLOOKED = 0.05  # nine in ten of the moves that it does not study lose less


class KaribaReviewer(SamplingReviewer):
    about = (
        "Every move is played three rounds on in the same deals, and those that fit the others' "
        "last moves count for more. Near the end a tree search plays them out."
    )
    worlds, doubt = (64, 128), 0.02

    def glance(self, view: View, line: Line) -> Glance:
        if view.pile <= ENDGAME_PILE:
            return super().glance(view, line)
        priors = shipped_network(POLICY, type(self.game)).priors(view)
        gap = -priors[view.legal.index(line[0])]
        return Glance(bool(gap >= _SUSPECT), bool(gap < _SUSPECT / 4), _OVERLOOKED)

    def samplers(self, view: View, worlds: int) -> list[Sampler]:
        if view.pile <= ENDGAME_PILE:
            return super().samplers(view, worlds)
        return [race_sampler(KaribaSearch(view, 0))]

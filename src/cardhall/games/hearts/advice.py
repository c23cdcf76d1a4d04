"""Hearts' hints, insight and review. A pass is one move, and fewer points are better."""

import itertools
from collections.abc import Iterator

from cardhall.analysis.review.comparison import Line
from cardhall.analysis.review.reviewer import Case
from cardhall.analysis.review.sampling import MoveMade, Worth
from cardhall.analysis.review.tricks import TrickReviewer, runs
from cardhall.core.cards import CARD_NAMES, SUITS
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.games.hearts import record as r
from cardhall.games.hearts.bots.best import PLAYER, lookahead
from cardhall.search.learning.lookahead import Lookahead

_SUITS = [[card for card in reversed(CARD_NAMES) if card[1] == suit] for suit in SUITS]
_PASSES = 4  # compared, besides the one that was made


class HeartsReviewer(TrickReviewer):
    about = (
        "Every move is played out as best does it, in the same deals, and those that fit the "
        "others' play count for more. Points are yours over the whole hand, so fewer are better. "
        "A moon counts as it moves the standings: -13 for the shooter, and 13 for the others."
    )
    player = PLAYER
    worlds, doubt, suspect, overlooked = (48, 192), 0.5, 0.7, 0.8

    def lookahead(self, view: View) -> Lookahead:
        return lookahead(view, 0)

    def equal_actions(self, view: View) -> list[list[str]]:
        verb = "pass " if view.phase == "pass" else ""
        held = {action.removeprefix(verb) for action in view.legal}
        gone = {CARD_NAMES[card] for card in view.read("plays")[: view.read("play_count")]}
        gone -= {str(card) for seat, card in view.trick if seat == view.winning}
        # A card that counts has no equal, and it parts its neighbours.
        counting = held & ({"Qs", "Jd"} if self.game.options["jack_of_diamonds"] else {"Qs"})
        found = [run for suit in _SUITS for run in runs(suit, held - counting, gone)]
        return [[verb + card for card in run] for run in found]

    def choices(self, case: Case) -> Iterator[MoveMade]:
        passing = [turn for turn in case.turns if turn.view.phase == "pass"]
        for _, turns in itertools.groupby(passing, lambda turn: turn.view.seat):
            steps, views, actions = zip(*turns, strict=True)
            if len(actions) == r.PASS_SIZE:
                yield MoveMade(steps[0], views[0], tuple(sorted(actions)))
        yield from super().choices(case._replace(turns=case.turns[len(passing) :]))

    def candidates(self, view: View) -> list[Line]:
        """For a pass, the ways to complete it that the network likes best."""
        if view.phase != "pass":
            return super().candidates(view)
        start, gaps = self.game.sample(view, seed=0), dict[Line, float]({(): 0.0})
        for _ in range(r.PASS_SIZE - len(view.passed)):
            longer: dict[Line, float] = {}
            for line, gap in gaps.items():
                priors = self._priors_after(start, line)
                best = max(priors.values())
                for action, prior in priors.items():
                    longer.setdefault(tuple(sorted([*line, action])), gap + best - prior)
            ranked = sorted(longer, key=longer.__getitem__)[: 3 * _PASSES]
            gaps = {}
            for line, stand_in in zip(ranked, self.standing_for(view, ranked), strict=True):
                if len(gaps) < _PASSES:
                    gaps.setdefault(stand_in, longer[line])
        return list(gaps)

    def network_gap(self, view: View, line: Line) -> float:
        """Late in a hand a gap counts for more, as a move is then quick to study.

        A pass is taken in the order that the network likes best, and has the mean of its gaps.
        """
        if view.phase != "pass":
            return super().network_gap(view, line) * r.HAND_SIZE / len(view.hand)
        start, (left,) = self.game.sample(view, seed=0), self.standing_for(view, [line])
        gap, taken = 0.0, list[str]()
        for _ in left:
            priors = self._priors_after(start, tuple(taken))
            taken.append(max((a for a in left if a not in taken), key=priors.__getitem__))
            gap += max(priors.values()) - priors[taken[-1]]
        return gap / r.PASS_SIZE

    def _priors_after(self, start: State, line: Line) -> dict[str, float]:
        state = start.copy()
        for action in line:
            state.play(action)
        return self.priors(state.view(state.turn))

    def words(self, line: Line) -> str:
        return " ".join([line[0], *(action.removeprefix("pass ") for action in line[1:])])

    def shown(self, value: float) -> float:
        points: int = r.MOON_POINTS + r.JACK_POINTS * self.game.options["jack_of_diamonds"]
        return points / r.SEATS - value

    def amount(self, loss: float) -> str:
        return f"{loss:.1f}"

    def cost(self, worth: Worth, best: str) -> str:
        loss, low, high = map(self.amount, (worth.loss, worth.low, worth.high))
        return f"this takes about {loss} more points ({low} to {high}) than {best}"

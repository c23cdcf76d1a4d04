"""Practice: playing a hand of a solved spot or a chart, and seeing what each choice cost."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from cardhall.core.cards import CARD_NAMES
from cardhall.poker.charts.chart import Chart
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import COMBO_MASKS, COMBOS
from cardhall.poker.ranges.range import weights_of
from cardhall.poker.solver.hands import combo_name
from cardhall.poker.solver.sizes import PLAYERS
from cardhall.poker.solver.solution import Solution
from cardhall.poker.solver.spot import split_path
from cardhall.support.errors import CardhallError, quoted, unknown, whole_number

_USUAL = 0.05  # a choice that the solution makes this often is right, whatever rounding says
_TRIFLE, _ESTIMATES_TRIFLE = 0.001, 0.02  # of the pot
_TRIES = 1000


class Drill:
    """Hands to practise on, from a `Solution` or a `Chart`, and the score so far.

    Play starts at `node`, in the `seat` named or else in any. The other seats play the solution.
    A hand ends after so many `streets`, if it has not before.

    >>> from cardhall import poker
    >>> drill = Drill(poker.preflop(seats=6), seat="UTG", seed=1)
    >>> drill.deal()["actions"]
    ['fold', 'raise 2.5']
    >>> drill.play("fold")["cost"] >= 0, drill.score["choices"]
    (True, 1)
    """

    def __init__(
        self,
        solved: Solution | Chart,
        *,
        seat: str | None = None,
        node: str | Sequence[str] = (),
        streets: int = 3,
        seed: int | None = None,
    ) -> None:
        if not isinstance(solved, Solution | Chart):
            raise CardhallError(f"a drill takes a Solution or a Chart, not {quoted(solved)}")
        self._solved, self._rng = solved, random.Random(seed)
        self._start: Any = solved.node(*map(str, split_path(node)))
        self._seats = solved.positions if isinstance(solved, Chart) else PLAYERS
        self._wanted = [name for name in self._seats if str(seat or name).lower() == name.lower()]
        if not self._wanted:
            raise unknown("seat", seat, self._seats)
        board = getattr(self._start, "board", ())
        self._last_board = len(board) + whole_number("the count of streets", streets, 1, 3) - 1
        ranges: Any = self._start.ranges
        if None in ranges:
            raise CardhallError("the solution never comes to that node, so no hand can be dealt")
        live = COMBO_MASKS & mask_of(board) == 0
        self._ranges = [np.cumsum(weights_of(each) * live).tolist() for each in ranges]
        self._node: Any = self._start
        self._seat, self._hands = "", dict[str, str]()
        self._earlier = [
            {"player": solved.node(*self._start.path[:at]).player, "action": step}
            for at, step in enumerate(self._start.path)
        ]
        self._history: list[dict[str, Any]] = []
        self.choices: list[dict[str, Any]] = []
        """What each `play` gave."""
        self._played, self._is_fresh = 0, True

    @property
    def question(self) -> dict[str, Any] | None:
        """The decision to be made: the `seat`, `hand`, `board`, `pot`, `history` and `actions`.

        It is None once the hand is over.
        """
        if self._node.player != self._seat:
            return None
        return self.table | {"actions": self._node.actions}

    @property
    def table(self) -> dict[str, Any]:
        """The same without the actions, at any time. It has no other seat's cards."""
        return {
            "seat": self._seat,
            "hand": self._hands.get(self._seat),
            "board": list(map(str, getattr(self._node, "board", ()))),
            "pot": self._node.pot,
            "history": list(self._history),
        }

    @property
    def score(self) -> dict[str, Any]:
        """The `hands` and `choices` so far, how many of those were `right`, and their `cost`."""
        return {
            "hands": self._played,
            "choices": len(self.choices),
            "right": sum(choice["right"] for choice in self.choices),
            "cost": sum(choice["cost"] for choice in self.choices),
        }

    def deal(self) -> dict[str, Any]:
        """Start a hand, and give its first `question`."""
        for _ in range(_TRIES):
            combos = [
                self._rng.choices(range(COMBOS), cum_weights=each)[0] for each in self._ranges
            ]
            if int(np.bitwise_or.reduce(COMBO_MASKS[combos])).bit_count() < 2 * len(combos):
                continue
            self._hands = dict(zip(self._seats, map(combo_name, combos), strict=True))
            self._seat, self._node, self._history = (
                self._rng.choice(self._wanted),
                self._start,
                list(self._earlier),
            )
            self._is_fresh = True
            self._play_on()
            if question := self.question:
                return question
        raise CardhallError(f"from that node, {' or '.join(self._wanted)} hardly ever has a choice")

    def play(self, action: str) -> dict[str, Any]:
        """Make a choice, and play on to the next `question`.

        It gives the `action`, its `cost` beside the best one against the others' ranges, whether it
        was `right`, and the solution's `strategy` and `values` for the hand, which are rough
        if the line is `rare`.
        """
        if not (question := self.question):
            raise CardhallError("no choice is open; deal a hand")
        node, hand = self._node, self._hands[self._seat]
        after = self._solved.node(*node.path, action)
        if after.path[:-1] != node.path:
            raise unknown("action", action, node.actions)
        action, strategy, values = after.path[-1], node.strategy(hand), node.values(hand)
        cost = max(values.values()) - values[action]
        right = strategy[action] >= _USUAL or cost <= self._trifle()
        self._played += self._is_fresh
        self._is_fresh = False
        choice = question | {"action": action, "cost": cost, "right": right}
        self.choices.append(choice | {"strategy": strategy, "values": values, "rare": node.rare})
        self._step(action)
        self._play_on()
        return self.choices[-1]

    @property
    def unit(self) -> str:
        """Of the costs: "chips", "big blinds" or "prize money"."""
        if isinstance(self._solved, Solution):
            return "chips"
        return "prize money" if self._solved._solver.prize_a_chip else "big blinds"

    def _trifle(self) -> float:
        """A cost so small that it may be the solution's own error."""
        pot: float = self._node.pot
        if isinstance(self._solved, Chart):
            return _TRIFLE * pot * (self._solved._solver.prize_a_chip or 1)
        is_estimate = self._solved.estimate and len(self._node.board) == 3
        return pot * (_ESTIMATES_TRIFLE if is_estimate else _TRIFLE)

    def _step(self, step: str) -> None:
        self._history.append({"player": self._node.player, "action": step})
        self._node = self._solved.node(*self._node.path, step)

    def _play_on(self) -> None:
        """Until the user has a choice, or their part in the hand is over."""
        while {"player": self._seat, "action": "fold"} not in self._history:
            node = self._node
            if cards := getattr(node, "cards", ()):
                if len(node.board) >= self._last_board or not node.stack:
                    return
                held = "".join(self._hands.values())
                self._step(
                    self._rng.choice(
                        [name for card in cards if (name := CARD_NAMES[card.id]) not in held]
                    )
                )
            elif len(node.actions) == 1:
                self._step(node.actions[0])
            elif node.player in (None, self._seat):
                return
            else:
                chances = node.strategy(self._hands[node.player])
                self._step(self._rng.choices(list(chances), list(chances.values()))[0])

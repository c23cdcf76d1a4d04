"""One place in a solved game, and what each hand does and is worth there."""

import csv
import io
import json
import math
import os
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any

import numpy as np

from cardhall.core.cards import CARDS, Card, Cards, cards_text, parse_cards
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import COMBO_MASKS, COMBOS
from cardhall.poker.ranges.range import Range, weights_of
from cardhall.poker.ranges.spelling import range_text
from cardhall.poker.solver.cfr import Floats, Solver, Strategies, opposing
from cardhall.poker.solver.hands import combo_name
from cardhall.poker.solver.kinds import KINDS, hand_kinds
from cardhall.poker.solver.sizes import PLAYERS
from cardhall.poker.solver.spot import SEATS
from cardhall.poker.solver.tree import DEAL, DECISION, TreeNode, amount_of, build_tree
from cardhall.support.errors import CardhallError, quoted, unknown
from cardhall.support.files import write_atomically

RARE = 0.001
"""A line with a lower `frequency` barely counts in the exploitability, so it may be far off."""

_LEAST_SHARE = 1e-5


def _kept_until_solved_further(compute: Callable[["Node"], Floats]) -> Any:
    def read(node: "Node") -> Floats:
        iterations, table = node._tables.get(compute, (-1, None))
        if table is None or iterations != node._solver.iterations:
            table = compute(node)
            node._tables[compute] = node._solver.iterations, table
        return table

    return property(read)


class Node:
    """A decision, the deal of a card, or the end of the hand.

    A `hand` is two cards, or a range such as "AKs" for the mean over its hands; without one, a
    figure is for the whole range. A `player` is "oop" or "ip", and by default the one who acts.
    A value is the chips that a hand goes on to collect, less those that it adds from here on.
    """

    path: tuple[str, ...]
    """The actions and cards that lead here."""
    board: tuple[Card, ...]
    """The board, with the cards that were dealt on the way."""
    pot: float
    """All the chips in the middle, this street's bets included."""
    stack: float
    """What the player who acts has behind; where nobody does, what the shorter stack has."""
    to_call: float
    """The price of a call, or 0."""
    player: str | None
    """Who acts, "oop" or "ip", if anyone does."""
    actions: list[str]
    """What that player can do, as text that the hold'em engine accepts."""
    cards: tuple[Card, ...]
    """The cards that can come, where one is dealt next."""
    locked: bool
    """Whether a lock fixes the strategy here."""
    estimate: bool
    """Whether this is a flop's estimate, or was solved from the ranges of one."""

    def __init__(
        self,
        solver: Strategies,
        node: TreeNode,
        dealt: tuple[int, ...],
        path: tuple[str, ...],
        *,
        locks: Container[tuple[str, ...]],
        estimate: bool,
    ) -> None:
        self._solver, self._node, self._dealt = solver, node, dealt
        self._locks, self._scale, self.estimate = locks, solver.tree.scale, estimate
        self.path, self.locked, self.actions = path, path in locks, node.actions
        self._cards = (*solver.board, *dealt)
        self.board = tuple(CARDS[card] for card in self._cards)
        own = node.bets[node.player] if node.kind == DECISION else max(node.bets)
        self.pot, self.stack, self.to_call = (
            amount_of(chips, self._scale)
            for chips in (node.pot + sum(node.bets), node.stack - own, max(node.bets) - own)
        )
        self.player = PLAYERS[node.player] if node.kind == DECISION else None
        self.cards = tuple(card for card in CARDS if node.kind == DEAL and card not in self.board)
        self._tables: dict[object, tuple[int, Floats]] = {}
        self._held = solver.ranges * solver.top_weights * (COMBO_MASKS & mask_of(dealt) == 0)

    @property
    def ranges(self) -> tuple[Range | None, Range | None]:
        """The hands that get here: starting weights times the chance of playing this way.

        Out of position comes first. It is None for a player who never does.
        """
        texts = map(range_text, self._reach.round(9))
        first, second = (Range(text) if text else None for text in texts)
        return first, second

    @property
    def frequency(self) -> float:
        """How often the betting goes this way, when the cards on this board come."""
        pairs = self._held[0] @ opposing(self._held[1])
        return float(self._weights[0].sum() / pairs) if pairs else 0.0

    @property
    def rare(self) -> bool:
        """Whether play so seldom comes this way that the figures may be far off."""
        return self.frequency < RARE

    def strategy(self, hand: Cards | None = None) -> dict[str, float]:
        """The chance of each action."""
        means = self._mean(self._strategy, hand, self._actor(), "")
        return dict(zip(self.actions, means, strict=True))

    def values(self, hand: Cards | None = None) -> dict[str, float]:
        """The value of each action, in chips. A fold is worth 0."""
        means = self._mean(self._action_values, hand, self._actor(), "values")
        return dict(zip(self.actions, means, strict=True))

    def value(self, hand: Cards | None = None, *, player: str | None = None) -> float:
        """The value of playing on from here as the solution does, in chips."""
        seat = self._seat(player)
        return self._mean(self._values[seat, None], hand, seat, "value")[0]

    def equity(self, hand: Cards | None = None, *, player: str | None = None) -> float:
        """The share of the pot against the opponent's range here, were there no more betting."""
        seat = self._seat(player)
        return self._mean(self._equities[seat, None], hand, seat, "equity")[0]

    def by_kind(self, *, player: str | None = None) -> list[dict[str, Any]]:
        """A row for each kind of hand that gets here, such as "top pair", the strongest first.

        It has the `kind`, its `combinations`, its `share` of the range, its `equity` and `value`,
        and for the player who acts its `strategy`, in the order of `actions`.
        """
        seat, kinds = self._seat(player), hand_kinds(self._cards)
        shares, tables = self._shares(seat), self._figures(seat)
        tables.pop("values", None)
        return [
            {
                "kind": name,
                "combinations": float(self._reach[seat] @ (kinds == kind)),
                "share": float(own.sum()),
            }
            | {figure: _total(table, own) for figure, table in tables.items()}
            for kind, name in enumerate(KINDS)
            if (own := shares * (kinds == kind)).sum() > _LEAST_SHARE
        ]

    def by_card(
        self, *, progress: Callable[[int, int], object] | None = None
    ) -> list[dict[str, Any]]:
        """A row for each turn or river card: of the next decision, where a card comes next, and
        otherwise of this node, with each card in place of the latest.

        It has the `card`, the `player` and `actions` there, their `strategy`, and both ranges'
        `equity` and `value`. `progress` is called with the cards done and their number.
        """
        rows, nodes = [], self._siblings()
        for done, node in enumerate(nodes):
            if progress:
                progress(done, len(nodes))
            rows.append(node._card_row(solved=True))
        return rows

    def to_dict(self) -> dict[str, Any]:
        """All of the above, for each player and hand, as JSON can hold it."""
        return {
            "path": list(self.path),
            "board": list(map(str, self.board)),
            "pot": self.pot,
            "stack": self.stack,
            "to_call": self.to_call,
            "needed": self.to_call / (self.pot + self.to_call),
            "estimate": self.estimate,
            "player": self.player,
            "actions": self.actions,
            "sizes": self._sizes(),
            "cards": list(map(str, self.cards)),
            "locked": self.locked,
            "frequency": self.frequency,
            "rare": self.rare,
            **{name: self._player_dict(seat) for seat, name in enumerate(PLAYERS)},
        }

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write a `.json` file of `to_dict`, or a `.csv` file with a row for each hand."""
        write = self._csv if export_suffix(path) == ".csv" else lambda: json.dumps(self.to_dict())
        write_atomically(Path(path), write())

    def __repr__(self) -> str:
        turn = f"; {self.player} chooses from {', '.join(self.actions)}" if self.player else ""
        turn += "; an estimate" if self.estimate else ""
        return f"<Node {', '.join(self.path) or 'root'} on {cards_text(self.board)}{turn}>"

    @_kept_until_solved_further
    def _reach(self) -> Floats:
        reach: Floats = self._solver.reach(self._node, self._dealt) * self._solver.top_weights
        return reach

    @_kept_until_solved_further
    def _weights(self) -> Floats:
        """How often each hand is here: its reach, times that of the hands that it can meet."""
        reach: Floats = self._reach
        return reach * [opposing(reach[1]), opposing(reach[0])]

    @_kept_until_solved_further
    def _strategy(self) -> Floats:
        return self._solver.strategy(self._node, self._dealt)

    @_kept_until_solved_further
    def _action_values(self) -> Floats:
        values = self._solver.action_values(self._node, self._dealt) / self._scale
        if self.actions[0] == "fold":
            values[0, ~np.isnan(values[0])] = 0  # as it is already, but for rounding
        return values

    @_kept_until_solved_further
    def _values(self) -> Floats:
        values = [self._solver.values(self._node, self._dealt, seat) for seat in (0, 1)]
        return np.array(values) / self._scale

    @_kept_until_solved_further
    def _equities(self) -> Floats:
        """Each hand's value in a pot of 1 with no chips behind."""
        if not self._weights.any():
            return np.full((2, COMBOS), np.nan)
        tree = build_tree(len(self.board) - 3, 1, 0, lambda node: ())
        ranges = self._reach + np.finfo(float).tiny * (self._held > 0)  # so that all have a value
        all_in = Solver(self._cards, list(ranges), tree)
        return np.clip([all_in.values(tree.root, (), seat) for seat in (0, 1)], 0, 1)

    def _sizes(self) -> list[float | None]:
        """By action, a bet's share of the pot, or a raise's share of the pot after a call."""
        node, faced = self._node, max(self._node.bets)
        added = [max(child.bets) - faced for child in node.children if child.action]
        return [chips / (node.pot + 2 * faced) if chips else None for chips in added]

    def _siblings(self) -> list["Node"]:
        """The nodes of `by_card`."""
        node, earlier, before, after = self._node, self._dealt, self.path, tuple[str, ...]()
        if self.cards:
            node = node.children[0]
        elif earlier:
            at = self.path.index(str(self.board[-1]))
            earlier, before, after = earlier[:-1], self.path[:at], self.path[at + 1 :]
        else:
            raise CardhallError("no card has been dealt here, and none comes next")
        nodes = [
            Node(
                self._solver,
                node,
                (*earlier, card.id),
                (*before, str(card), *after),
                locks=self._locks,
                estimate=self.estimate,
            )
            for card in reversed(CARDS)
            if card.id not in (*self._solver.board, *earlier)
        ]
        return [each for each in nodes if each._held.any(axis=1).all()]

    def _card_row(self, *, solved: bool) -> dict[str, Any]:
        """Unless it may be `solved`, with the equities alone."""
        shares = [self._shares(seat) for seat in (0, 1)]
        acts = solved and self.player
        return {
            "card": str(self.board[-1]),
            "player": self.player,
            "actions": self.actions,
            "strategy": _total(self._strategy, shares[self._node.player]) if acts else None,
            "equity": [_total(self._equities[seat], shares[seat]) for seat in (0, 1)],
            "value": [
                _total(self._values[seat], shares[seat]) if solved else None for seat in (0, 1)
            ],
        }

    def _shares(self, seat: int) -> Floats:
        """Each hand's part of the range here, with the opponent's blockers counted."""
        shares: Floats = self._weights[seat] / (self._weights[seat].sum() or 1)
        return shares

    def _figures(self, seat: int) -> dict[str, Floats]:
        tables = {"equity": self._equities[seat], "value": self._values[seat]}
        if PLAYERS[seat] == self.player:
            tables |= {"strategy": self._strategy, "values": self._action_values}
        return tables

    def _actor(self) -> int:
        if self.player is None:
            raise CardhallError("nobody acts here: " + self._what_follows())
        return self._node.player

    def _seat(self, player: str | None) -> int:
        if player is None and self.player is None:
            raise CardhallError(f"say player='oop' or player='ip', as {self._what_follows()}")
        name = str(player or self.player).lower()
        if name not in PLAYERS:
            raise unknown("player", player, PLAYERS)
        return PLAYERS.index(name)

    def _what_follows(self) -> str:
        return "a card comes next" if self.cards else "the hand is over"

    def _mean(self, table: Floats, hand: Cards | None, seat: int, what: str) -> list[float]:
        """Of each row over some hands, by how often they are here; if never, as they started."""
        chosen = self._held[seat] > 0
        if hand is not None:
            chosen &= weights_of(Range(hand if isinstance(hand, str) else _text(hand))) > 0
        if not chosen.any():
            hands = "no hand" if hand is None else f"nothing of {quoted(hand)}"
            board = cards_text(self.board)
            raise CardhallError(f"the range {SEATS[seat]} holds {hands} on {board}")
        chosen &= ~np.isnan(table[0])
        if not chosen.any():
            raise CardhallError(f"no hand of the opponent meets it here, so it has no {what}")
        weights = self._weights[seat, chosen]
        weights = weights if weights.any() else self._held[seat, chosen]
        means: list[float] = np.average(table[:, chosen], axis=1, weights=weights).tolist()
        return means

    def _player_dict(self, seat: int) -> dict[str, Any]:
        tables, kinds = self._figures(seat), hand_kinds(self._cards)
        reach, shares = self._reach[seat], self._shares(seat)
        columns = {name: table.T.tolist() for name, table in tables.items()}
        hands = [
            {
                "hand": combo_name(combo),
                "kind": KINDS[kinds[combo]],
                "weight": float(reach[combo]),
                "share": float(shares[combo]),
            }
            | {name: _known(column[combo]) for name, column in columns.items()}
            for combo in np.flatnonzero(self._held[seat])[::-1].tolist()
        ]
        totals = {name: _total(table, shares) for name, table in tables.items()}
        return {
            "combinations": float(reach.sum()),
            **totals,
            "kinds": self.by_kind(player=PLAYERS[seat]),
            "hands": hands,
        }

    def _csv(self) -> str:
        text = io.StringIO()
        writer, plain = csv.writer(text), ["hand", "weight", "share", "equity", "value"]
        of_actions = [*self.actions, *(f"value of {action}" for action in self.actions)]
        writer.writerow(["player", *plain, *of_actions, "kind", "method"])
        method = "estimate" if self.estimate else "exact"
        blank = [None] * len(self.actions)
        for seat, name in enumerate(PLAYERS):
            for hand in self._player_dict(seat)["hands"]:
                row = [name, *(hand[key] for key in plain)]
                row += [
                    *hand.get("strategy", blank),
                    *hand.get("values", blank),
                    hand["kind"],
                    method,
                ]
                writer.writerow(round(cell, 6) if isinstance(cell, float) else cell for cell in row)
        return text.getvalue()


def export_suffix(path: str | os.PathLike[str]) -> str:
    """ ".csv" or ".json", or a refusal."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".json"):
        raise CardhallError(f"a node is exported as .csv or .json, not as {quoted(str(path))}")
    return suffix


def _text(hand: Any) -> Any:
    return hand if isinstance(hand, Range) else cards_text(parse_cards(hand), "")


def _total(table: Floats, shares: Floats) -> Any:
    shares = shares * ~np.isnan(np.atleast_2d(table)[0])
    return (np.nan_to_num(table) @ shares / shares.sum()).tolist() if shares.any() else None


def _known(figure: Any) -> Any:
    """None in place of NaN, which JSON lacks."""
    if isinstance(figure, list):
        return [_known(each) for each in figure]
    return None if math.isnan(figure) else figure

"""What a seat knows at a hold'em table."""

import functools
import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from numba import types

from cardhall import poker
from cardhall.core.cards import CARD_NAMES, CARDS, Card, cards_text
from cardhall.core.events import jsonable, seat_name
from cardhall.core.view import View
from cardhall.jit.compiler import entry_point
from cardhall.poker.ranges.combos import CELL_NAMES, COMBO_CELLS, combo_index
from cardhall.poker_table import betting, pots
from cardhall.poker_table.record import BETTING, STREETS
from cardhall.poker_table.rules import RULES
from cardhall.support.errors import CardhallError, whole_number

Ranges: TypeAlias = "str | poker.Range | Mapping[int, str | poker.Range]"

_READ = RULES.layout.readers  # several times as quick as `View.read`
_HOLE, _BOARD = RULES.layout.offset("hole"), RULES.layout.offset("board")  # a byte a card


@functools.cache
def rule(function: Callable[..., Any]) -> Callable[..., Any]:
    """A compiled rule that takes `view.buffer()` and an integer."""
    return entry_point(function, RULES.record_type, types.int64)


@functools.cache
def seats_in(bits: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(bits.bit_length()) if bits >> seat & 1)


def view_seed(view: View) -> int:
    """A seed that depends on nothing but what the seat sees."""
    return int.from_bytes(hashlib.blake2b(bytes(view), digest_size=6).digest(), "little")


@functools.lru_cache(64)  # every viewer of a showdown asks for the same hands
def _made_hand(cards: tuple[Card, ...]) -> dict[str, Any]:
    hand = poker.evaluate(cards)
    return {"description": hand.description, "best": hand.best}


def _number(field: str, doc: str) -> Any:
    read = _READ[field]
    return property(lambda view: read(view._data), doc=doc)


def _by_seat(field: str, doc: str) -> Any:
    read = _READ[field]
    return property(lambda view: read(view._data)[: view.game.seats], doc=doc)


class HoldemView(View):
    """What one seat knows of a hold'em hand. Amounts are in chips."""

    __slots__ = ()
    fields = (
        *("board", "street", "pot", "pots", "to_call", "min_raise", "max_raise", "pot_odds"),
        *("stacks", "bets", "committed", "in_hand", "shown", "button", "big_blind", "betting"),
        "showdown",
    )

    pot: int = _number("pot", "All the chips in the middle, this street's bets included.")
    button: int = _number("button", "The seat that has the button.")
    big_blind: int = _number("small_bet", "The big blind, which is also the least bet.")
    stacks: tuple[int, ...] = _by_seat("stacks", "The chips that each seat has left.")
    bets: tuple[int, ...] = _by_seat("bets", "Each seat's total on this street.")
    committed: tuple[int, ...] = _by_seat("committed", "Each seat's total in this hand.")

    @property
    def hand(self) -> tuple[Card, ...]:
        seat, data = self.seat, self._data
        if seat not in seats_in(_READ["dealt_in"](data)):
            return ()
        first = _HOLE + 2 * seat
        return CARDS[data[first]], CARDS[data[first + 1]]

    @property
    def hand_class(self) -> str | None:
        """This seat's cards without their suits, such as `AKs`, `T9o` or `QQ`."""
        if not (hand := self.hand):
            return None
        return CELL_NAMES[int(COMBO_CELLS[combo_index(hand[0].id, hand[1].id)])]

    @property
    def board(self) -> tuple[Card, ...]:
        """The shared cards dealt so far."""
        data = self._data
        return tuple(map(CARDS.__getitem__, data[_BOARD : _BOARD + _READ["board_count"](data)]))

    @property
    def street(self) -> str:
        """`preflop`, `flop`, `turn` or `river`."""
        return STREETS[int(_READ["street"](self._data))]

    @property
    def betting(self) -> str:
        """`no-limit`, `pot-limit`, `limit` or `spread`."""
        return BETTING[int(_READ["betting"](self._data))]

    @property
    def in_hand(self) -> tuple[int, ...]:
        """The seats that have not folded."""
        return seats_in(_READ["in_hand"](self._data))

    @property
    def shown(self) -> tuple[tuple[Card, ...], ...]:
        """Each seat's cards at a showdown; empty for one that did not show."""
        showing = seats_in(_READ["showing"](self._data))
        if not showing:
            return ((),) * self.seats
        return tuple(
            (CARDS[first], CARDS[second]) if seat in showing else ()
            for seat, (first, second) in enumerate(self.read("shown")[: self.seats])
        )

    @property
    def showdown(self) -> tuple[dict[str, Any], ...]:
        """The hand that each seat showed: `{"seat", "description", "best"}`, best being five."""
        if not _READ["showing"](self._data):
            return ()
        board = self.board
        made = [(seat, _made_hand(cards + board)) for seat, cards in enumerate(self.shown) if cards]
        return tuple([{"seat": seat, **hand} for seat, hand in made])

    @property
    def to_call(self) -> int:
        """What it costs this seat to stay in: at most its stack, but in a spread game."""
        seat, data = self.seat, self._data
        if seat is None or seat not in self.in_hand:
            return 0
        owed: int = _READ["price"](data) - _READ["bets"](data)[seat]
        return owed if self.betting == "spread" else min(owed, self.stacks[seat])

    @property
    def min_raise(self) -> int | None:
        """The least total to raise to. None if this seat cannot raise now."""
        return self._raise_range()[0] or None

    @property
    def max_raise(self) -> int | None:
        """The largest total to raise to. None if this seat cannot raise."""
        return self._raise_range()[1] or None

    def _raise_range(self) -> tuple[int, int]:
        return rule(betting.raise_range)(self.buffer(), self.seat) if self.legal else (0, 0)

    @property
    def pot_odds(self) -> float:
        """The equity at which a call breaks even, counting only the chips that it can win."""
        cost = self.to_call
        if self.seat is None or not cost:
            return 0.0
        bets = self.bets
        level = bets[self.seat] + cost
        out_of_reach = sum([bet - level for bet in bets if bet > level])
        return cost / (self.pot - out_of_reach + cost)

    @property
    def pots(self) -> tuple[dict[str, Any], ...]:
        """The main pot and the side pots from finished streets: `{"chips", "seats"}`."""
        record, contenders = self.buffer(), self.read("in_hand")
        found, counted = [], 0
        while contenders:
            chips, deeper = rule(pots.next_pot)(record, contenders)
            if chips > counted:
                found.append({"chips": chips - counted, "seats": seats_in(contenders)})
            contenders, counted = deeper, chips
        return tuple(found)

    def _without_events(self) -> dict[str, Any]:
        """What `View` builds field by field, in half the time: it is much of a server's work."""
        if type(self) is not HoldemView or hasattr(self, "_players"):
            return super()._without_events()
        data, seats, turn = self._data, self.game.seats, self.turn
        least, most = self._raise_range()
        to_call, showing = self.to_call, _READ["showing"](data)
        return {
            "game": self.game.name,
            "seat": self.seat,
            "seats": seats,
            "turn": turn,
            "over": turn is None,
            "legal": list(self.legal),
            "hand": list(map(str, self.hand)),
            "board": [CARD_NAMES[n] for n in data[_BOARD : _BOARD + _READ["board_count"](data)]],
            "street": self.street,
            "pot": self.pot,
            "pots": [{"chips": pot["chips"], "seats": list(pot["seats"])} for pot in self.pots],
            "to_call": to_call,
            "min_raise": least or None,
            "max_raise": most or None,
            "pot_odds": self.pot_odds if to_call else 0.0,
            "stacks": list(self.stacks),
            "bets": list(self.bets),
            "committed": list(self.committed),
            "in_hand": list(self.in_hand),
            "shown": jsonable(self.shown) if showing else [[] for _ in range(seats)],
            "button": self.button,
            "big_blind": self.big_blind,
            "betting": self.betting,
            "showdown": jsonable(self.showdown) if showing else [],
            "payoffs": list(self.payoffs) if turn is None else [0] * seats,
        }

    def equity(self, ranges: Ranges = "random", *, trials: int = 2000) -> float:
        """This hand's share of the pot at a showdown against the seats still in.

        `ranges` is one range for them all, or a range by seat. The sample is seeded by the
        view itself, so the same spot always gives the same answer.
        """
        if not self.hand:
            raise CardhallError("only a seat with cards has equity")
        in_hand, shown = self.in_hand, self.shown
        by_seat = ranges if isinstance(ranges, Mapping) else dict.fromkeys(in_hand, ranges)
        for seat in by_seat:
            whole_number("the seat of a range", seat, 0, self.seats - 1)
        rivals = [
            shown[seat] or by_seat.get(seat, "random") for seat in in_hand if seat != self.seat
        ]
        if self.seat not in in_hand or not rivals:
            return float(self.seat in in_hand)
        players, seed = [self.hand, *rivals], view_seed(self)
        result = poker.equity(players, board=self.board, trials=trials, seed=seed, threads=1)
        return result.equities[0]

    def describe(self, names: Sequence[str] | None = None) -> str:
        board = cards_text(self.board) or "no board yet"
        lines = [f"{self.street} · pot {self.pot:,} · {board}"]
        labels = [seat_name(seat, names) for seat in range(self.seats)]
        width = max(map(len, labels))
        for seat in seats_in(self.read("dealt_in")):
            marker = ">" if seat == self.turn else " "
            button = "(D)" if seat == self.button else "   "
            chips = f"{self.stacks[seat]:>7,}"
            lines.append(f"{marker} {labels[seat]:<{width}} {button} {chips}  {self._status(seat)}")
        if self.legal and self.to_call:
            lines.append(f"{self.to_call:,} to call, which needs {self.pot_odds:.0%} equity")
        return "\n".join(line.rstrip() for line in lines)

    def _status(self, seat: int) -> str:
        if seat not in self.in_hand:
            return "folded"
        cards = self.hand if seat == self.seat else self.shown[seat]
        notes = [cards_text(cards) or "?? ??"]
        if self.bets[seat]:
            notes.append(f"bet {self.bets[seat]:,}")
        if not self.over and seat not in seats_in(self.read("with_chips")):
            notes.append("all-in")
        if cards and self.board:
            notes.append(f"({poker.evaluate(cards + self.board).description})")
        return "  ".join(notes)

"""What a seat knows at a poker table."""

import functools
import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from numba import types

from cardhall import poker
from cardhall.core.cards import CARD_NAMES, CARDS, Card, cards_text
from cardhall.core.compiled.layout import Layout
from cardhall.core.compiled.rules import MAX_SEATS, Rules
from cardhall.core.events import jsonable, seat_name
from cardhall.core.view import View
from cardhall.jit.compiler import entry_point
from cardhall.poker.variants.rankings import HOLDEM, Ranking
from cardhall.poker_table import betting, pots
from cardhall.poker_table.record import BETTING, COMMON_FIELDS, MAX_MOVES, NEXT_BLINDS, STREETS
from cardhall.poker_table.tournament import listed_prizes
from cardhall.support.errors import CardhallError, whole_number

if TYPE_CHECKING:
    from cardhall.poker_table.game import PokerGame

Ranges: TypeAlias = "str | poker.Range | Mapping[int, str | poker.Range]"

_COMMON = Layout("common", COMMON_FIELDS, MAX_SEATS, MAX_MOVES, 1)
_READ = _COMMON.readers  # several times as quick as `View.read`
_dealt_in = _READ["dealt_in"]
_BOARD = _COMMON.offset("board")  # a byte a card
TOLD = slice(_COMMON.offset("prizes"), _COMMON.offset("stacks"))
"""The bytes of a record that tell of the whole game."""
_FIRST_PRIZE = slice(TOLD.start, TOLD.start + 8)


@functools.cache
def _entry(function: Callable[..., Any], rules: Rules) -> Callable[..., Any]:
    return entry_point(function, rules.record_type, types.int64)


def ask_rule(function: Callable[..., Any], view: View, number: int | None) -> Any:
    """Call a compiled `function(position, number)` on what a view shows."""
    return _entry(function, view.game.rules)(view.buffer(), number)


@functools.cache
def seats_in(bits: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(bits.bit_length()) if bits >> seat & 1)


def view_seed(view: View) -> int:
    """A seed that depends on nothing but what the seat sees."""
    return int.from_bytes(hashlib.blake2b(view.spot_bytes(), digest_size=6).digest(), "little")


@functools.lru_cache(64)  # every viewer of a showdown asks for the same hands
def _made_hand(ranking: Ranking, hole: tuple[Card, ...], board: tuple[Card, ...]) -> dict[str, Any]:
    found, low = ranking.made_hand(hole, board)._asdict(), ranking.made_low(hole, board)
    return found | {"low": low._asdict() if low else None} if ranking.hi_lo else found


def _number(field: str, doc: str) -> Any:
    read = _READ[field]
    return property(lambda view: read(view._data), doc=doc)


def _by_seat(field: str, doc: str) -> Any:
    read = _READ[field]
    return property(lambda view: read(view._data)[: view.game.seats], doc=doc)


class PokerView(View):
    """What one seat knows of a poker hand. Amounts are in chips.

    >>> view = cardhall.game("holdem").replay({}, ["raise 6"]).view(0)
    >>> view.street, view.pot, view.to_call, view.min_raise
    ('preflop', 8, 4, 10)
    """

    __slots__ = ()
    game: "PokerGame"
    fields = (
        *("board", "street", "pot", "pots", "to_call", "min_raise", "max_raise", "pot_odds"),
        *("stacks", "bets", "committed", "in_hand", "shown", "button", "big_blind", "betting"),
        *("showdown", "hand_size", "prizes", "hand_number", "next_blinds"),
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
        if seat is None or not _dealt_in(data) >> seat & 1:
            return ()
        ids = data[self.game.holes[seat]]
        if len(ids) == 2:  # bots ask at every turn, and a loop costs twice as much
            return CARDS[ids[0]], CARDS[ids[1]]
        return tuple([CARDS[card] for card in ids])

    @property
    def hand_size(self) -> int:
        """How many hole cards each seat is dealt."""
        return self.game.ranking.hole_cards

    @property
    def prizes(self) -> tuple[float, ...]:
        """What each place pays, from the first, with those already paid. Empty if chips count."""
        return listed_prizes(_READ["prizes"](self._data))

    @property
    def hand_number(self) -> int | None:
        """This hand's number at its table, from 1. None in a lone deal."""
        return _READ["hand_number"](self._data) or None

    @property
    def next_blinds(self) -> dict[str, int] | None:
        """The next level, if any: `{"hand", "small", "big", "ante"}`. It starts in that hand."""
        level = _READ["next_blinds"](self._data)
        return dict(zip(NEXT_BLINDS, level, strict=True)) if level[0] else None

    def spot_bytes(self) -> bytes:
        """Prizes change what is right, so with them all that the table tells counts."""
        data = self._data
        return data if any(data[_FIRST_PRIZE]) else data[: TOLD.start] + data[TOLD.stop :]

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
            return ((),) * self.game.seats
        return tuple(
            tuple([CARDS[card] for card in cards[: self.hand_size]]) if seat in showing else ()
            for seat, cards in enumerate(self.read("shown")[: self.seats])
        )

    @property
    def showdown(self) -> tuple[dict[str, Any], ...]:
        """Each shown hand: its `seat`, `description`, `best` five, and `score`. Highest wins.

        In hi-lo each also has a `low`, with the last three keys, or None.
        """
        if not _READ["showing"](self._data):
            return ()
        ranking, board = self.game.ranking, self.board
        shown = [(seat, cards) for seat, cards in enumerate(self.shown) if cards]
        return tuple([{"seat": seat, **_made_hand(ranking, cards, board)} for seat, cards in shown])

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
        return ask_rule(betting.raise_range, self, self.seat) if self.legal else (0, 0)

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
        contenders = _READ["in_hand"](self._data)
        found, counted = [], 0
        while contenders:
            chips, deeper = ask_rule(pots.next_pot, self, contenders)
            if chips > counted:
                found.append({"chips": chips - counted, "seats": seats_in(contenders)})
            contenders, counted = deeper, chips
        return tuple(found)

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
        players, game, seed = [self.hand, *rivals], self.game.ranking.name, view_seed(self)
        return poker.equity(
            players, game=game, board=self.board, trials=trials, seed=seed, threads=1
        ).equities[0]

    def _without_events(self) -> dict[str, Any]:
        """What `View` builds field by field, in half the time: it is much of a server's work."""
        if self.fields is not PokerView.fields or hasattr(self, "_labels"):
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
            "hand": [CARD_NAMES[card.id] for card in self.hand],
            "board": [CARD_NAMES[n] for n in data[_BOARD : _BOARD + _READ["board_count"](data)]],
            "street": self.street,
            "pot": _READ["pot"](data),
            "pots": [{"chips": pot["chips"], "seats": list(pot["seats"])} for pot in self.pots],
            "to_call": to_call,
            "min_raise": least or None,
            "max_raise": most or None,
            "pot_odds": self.pot_odds if to_call else 0.0,
            "stacks": list(_READ["stacks"](data)[:seats]),
            "bets": list(_READ["bets"](data)[:seats]),
            "committed": list(_READ["committed"](data)[:seats]),
            "in_hand": list(self.in_hand),
            "shown": jsonable(self.shown) if showing else [[] for _ in range(seats)],
            "button": _READ["button"](data),
            "big_blind": _READ["small_bet"](data),
            "betting": self.betting,
            "showdown": jsonable(self.showdown) if showing else [],
            "hand_size": self.game.ranking.hole_cards,
            "prizes": list(self.prizes) if any(data[_FIRST_PRIZE]) else [],
            "hand_number": _READ["hand_number"](data) or None,
            "next_blinds": self.next_blinds,
            "payoffs": list(self.payoffs) if turn is None else [0] * seats,
        }

    def summary(self, names: Sequence[str] | None = None) -> str:
        board = cards_text(self.board) or "no board yet"
        lines = [f"{self.street} · pot {self.pot:,} · {board}"]
        if self.prizes:
            lines.append(f"prizes {', '.join(f'{prize:,}' for prize in self.prizes)}")
        if level := self.next_blinds:
            blinds = f"{level['small']:,}/{level['big']:,}"
            lines.append(f"blinds go to {blinds} in hand {level['hand']:,}")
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
        notes = [cards_text(cards) or " ".join(["??"] * self.hand_size)]
        if self.bets[seat]:
            notes.append(f"bet {self.bets[seat]:,}")
        if not self.over and seat not in seats_in(self.read("with_chips")):
            notes.append("all-in")
        if cards and self.board:
            notes.append(f"({self._in_words(cards)})")
        return "  ".join(notes)

    def _in_words(self, cards: tuple[Card, ...]) -> str:
        ranking, board = self.game.ranking, self.board
        high, low = ranking.made_hand(cards, board), ranking.made_low(cards, board)
        if ranking is HOLDEM:
            return high.description
        made = [f"{each.description}: {cards_text(each.best)}" for each in (high, low) if each]
        return "; ".join([*made, "no low"] if ranking.hi_lo and not low else made)

"""The euchre log of EuchrePy: a JSON line a hand, or the string "misdeal".

A line gives the play, not the deal. The deal follows from it: each seat held what it played, and a
partner who sat out held the cards that are named nowhere.
"""

import functools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cardhall.core.cards import SUIT_NAMES, SUITS, Card, cards_text, refuse_repeats
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.games.euchre.deck import DECK, cards_in
from cardhall.games.euchre.game import Euchre
from cardhall.games.euchre.record import HAND_SIZE, KITTY_SIZE, SEATS
from cardhall.games.euchre.tricks import next_renege, player_of
from cardhall.records.hand import BadHand, RecordedHand, WrongHand
from cardhall.records.replay import Replay
from cardhall.support.errors import CardhallError, quoted

MISDEAL = "misdeal"


def card_text(card: Card) -> str:
    """As the log spells it: `AS`, and `1C` for a ten."""
    return str(card).upper().replace("T", "1")


def read_card(text: object) -> Card:
    try:
        card = Card(re.sub(r"^\s*1(?!0)", "T", text)) if isinstance(text, str) else None
    except CardhallError:
        card = None
    if card not in DECK:
        raise CardhallError(f"{quoted(text)} is not a euchre card, such as AS or 1C")
    return card


def euchre_log_line(state: State, players: Sequence[str]) -> str:
    """A farmer's hand is written as it stood after the swap."""
    if not isinstance(state.game, Euchre):
        raise CardhallError(f"a euchre log cannot hold a hand of {state.game.name}")
    view = state.view(None)
    if not state.over:
        raise CardhallError("a euchre log holds only finished hands")
    if view.maker is None:
        return json.dumps(MISDEAL) + "\n"
    if set(view.alone) - {view.maker}:
        raise CardhallError("a euchre log cannot hold a hand with a lone defender")
    names = _unique(players)
    plays = [event for event in state.events if event.kind == "play"]
    takers = _takers(state)
    orders = [[names[s] for s in _round_from(first)] for first in (view.dealer + 1, *takers[:-1])]
    kitty = (*cards_in(int(state.record["kitty"])), *cards_in(int(sum(state.record["discarded"]))))
    line = {
        "players": names,
        "teams": [names[0::2], names[1::2]],
        "table": names,
        "play_order": orders[-1],
        "kitty": [card_text(card) for card in kitty],
        "maker": names[view.maker],
        "trump": view.trump.upper(),
        "top_card": card_text(view.upcard),
        "going_alone": bool(view.alone),
        "cards_played": {
            name: [card_text(play.value) for play in plays if play.seat == seat]
            for seat, name in enumerate(names)
            if seat not in view.sitting_out
        },
        "renegers": [names[seat] for seat in _renegers(state)[:1]],
        "takers": [names[seat] for seat in takers],
        "trick_play_orders": orders,
    }
    return json.dumps(line) + "\n"


def _unique(players: Sequence[str]) -> list[str]:
    """The log tells seats apart by name alone."""
    if len(set(players)) == len(players):
        return list(players)
    return [f"{name}-{seat + 1}" for seat, name in enumerate(players)]


def _round_from(first: int) -> list[int]:
    return [(first + step) % SEATS for step in range(SEATS)]


def _takers(state: State) -> list[int]:
    return [e.seat for e in state.events if e.kind == "trick" and e.seat is not None]


def _renegers(state: State) -> list[int]:
    """Each seat that reneged, in order."""
    record, seats, index = state.record, [], -1
    while record["reneger"] >= 0 and (index := next_renege(record, index + 1)) >= 0:
        seats.append(player_of(record, int(record["plays"][index])))
    return list(dict.fromkeys(seats))


@functools.cache
def _game() -> Euchre:
    return Euchre(renege="penalize")


def write_euchre_log(played: Replay, title: int | None) -> str:
    return euchre_log_line(played.state, played.hand.players)


def read_euchre_log(
    lines: Iterable[str], game: Game | None = None
) -> Iterator[RecordedHand | BadHand]:
    """The hands, each checked against its own takers, orders of play and renegers."""
    number = 0
    for line_number, text in enumerate(lines, 1):
        if line := text.strip().lstrip("\ufeff"):
            number += 1
            try:
                yield _read_line(line, number)
            except CardhallError as error:
                yield BadHand(number, f"line {line_number}: {error}")


def _read_line(line: str, number: int) -> RecordedHand:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        raise WrongHand("it is not whole JSON; a euchre log has one hand a line") from None
    if isinstance(entry, str) and entry.strip().lower() == MISDEAL:
        return _misdeal(number)
    if not isinstance(entry, dict):
        raise WrongHand(f'it is neither "misdeal" nor a JSON object, but {quoted(entry)}')
    hand = _Line(entry)
    state = hand.play()
    return RecordedHand(number, _game(), hand.names, state.setup, state.actions, state.payoffs)


def _misdeal(number: int) -> RecordedHand:
    """The log says nothing of its players or its cards."""
    return RecordedHand(
        number,
        _game(),
        tuple(f"seat {seat}" for seat in range(SEATS)),
        _game().deal(seed=0).setup,
        ("pass",) * 2 * SEATS,
        (0,) * SEATS,
        unknown_cards=frozenset(map(str, DECK)),
    )


class _Line:
    """One played hand's fields, with names as seats."""

    def __init__(self, entry: dict[str, Any]) -> None:
        self._entry = entry
        self.names = tuple(self._field("table", list))
        if not all(isinstance(name, str) for name in self.names) or not (
            len(set(self.names)) == len(self.names) == SEATS
        ):
            raise WrongHand(f"table must be four different names, not {quoted(entry['table'])}")
        self.maker = self._seat("maker", self._field("maker", str))
        self.alone: bool = self._field("going_alone", bool)
        self.sitter = self.maker ^ 2 if self.alone else None
        self.upcard = read_card(self._field("top_card", str))
        self.trump = self._trump()
        self.ordered = self.trump == self.upcard.suit
        self.kitty = self._kitty()
        self.played = self._played()
        self.orders = [
            self._seats("trick_play_orders", order)
            for order in self._five("trick_play_orders", self._field("trick_play_orders", list))
        ]
        self._check_seating()

    def _field(self, key: str, kind: type) -> Any:
        if key not in self._entry:
            raise WrongHand(f"it has no {key}")
        if not isinstance(value := self._entry[key], kind):
            wanted = {list: "a list", dict: "an object", str: "text", bool: "true or false"}[kind]
            raise WrongHand(f"{key} must be {wanted}, not {quoted(value)}")
        return value

    def _five(self, what: str, value: object) -> list[Any]:
        if not isinstance(value, list) or len(value) != HAND_SIZE:
            raise WrongHand(f"{what} must have an entry for each of five tricks: {quoted(value)}")
        return value

    def _seat(self, key: str, name: object) -> int:
        if name not in self.names:
            raise WrongHand(f"{key} names {quoted(name)}, who is not at the table")
        return self.names.index(name)

    def _seats(self, key: str, names: object) -> list[int]:
        if not isinstance(names, list):
            raise WrongHand(f"{key} must list names, not {quoted(names)}")
        return [self._seat(key, name) for name in names]

    def _trump(self) -> str:
        word = self._field("trump", str).strip().lower()
        if word not in (*SUITS, *SUIT_NAMES):
            raise WrongHand(f"trump must be C, D, H or S, not {quoted(word)}")
        return str(word[0])

    def _kitty(self) -> list[Card]:
        kitty = [read_card(card) for card in self._field("kitty", list)]
        if not self.ordered and len(kitty) > KITTY_SIZE and self.upcard in kitty:
            kitty.remove(self.upcard)
        if len(kitty) != KITTY_SIZE + self.ordered:
            wanted = "three cards and the discard" if self.ordered else "three cards"
            raise WrongHand(f"kitty must be {wanted}, not {len(kitty)} cards")
        return kitty

    def _played(self) -> dict[int, list[Card]]:
        played = {
            self._seat("cards_played", name): [
                read_card(card) for card in self._five(f"the cards of {quoted(name)}", cards)
            ]
            for name, cards in self._field("cards_played", dict).items()
            if cards != []
        }
        for seat, name in enumerate(self.names):
            if seat == self.sitter and seat in played:
                raise WrongHand(f"{quoted(name)} sits out, but has cards_played")
            if seat != self.sitter and seat not in played:
                raise WrongHand(f"{quoted(name)} has no cards_played")
        return played

    def _check_seating(self) -> None:
        if sorted(self._seats("players", self._field("players", list))) != list(range(SEATS)):
            raise WrongHand("players and table must name the same four")
        teams = sorted(sorted(self._seats("teams", team)) for team in self._field("teams", list))
        if teams != [list(team) for team in _game().teams]:
            raise WrongHand("the partners of teams do not sit opposite at the table")
        if not self.orders[0]:
            raise WrongHand("the first trick has no order of play")

    def play(self) -> State:
        """The hand played out, if that agrees with all that the line says."""
        dealer = self._dealer()
        state = _game().deal(hands=self._hands(dealer), upcard=self.upcard, dealer=dealer)
        for action in self._bids(dealer):
            state.play(action)
        takers = self._seats("takers", self._five("takers", self._field("takers", list)))
        for trick, (order, taker) in enumerate(zip(self.orders, takers, strict=True)):
            self._play_trick(state, trick, order, taker)
        last = self._seats("play_order", self._field("play_order", list))
        if self._in_play(last) != self._in_play(self.orders[-1]):
            raise WrongHand("play_order is not the order of the last trick")
        self._check_renegers(state)
        return state

    def _in_play(self, seats: list[int]) -> list[int]:
        return [seat for seat in seats if seat != self.sitter]

    def _dealer(self) -> int:
        """The seat before the first trick's order. Who played the upcard settles a doubt."""
        dealer = (self.orders[0][0] - 1) % SEATS
        earlier = (dealer - 1) % SEATS
        skipped = dealer == self.sitter and self.upcard in self.played[earlier]
        return earlier if skipped else dealer

    def _hands(self, dealer: int) -> list[list[Card]]:
        named = [*self.kitty, *(card for cards in self.played.values() for card in cards)]
        refuse_repeats(named if self.ordered else [*named, self.upcard])
        rest = [
            card for card in DECK if card not in named and (self.ordered or card != self.upcard)
        ]
        hands = [list(self.played.get(seat, rest)) for seat in range(SEATS)]
        if self.ordered:
            hands[dealer].append(self.kitty[-1])
            if self.upcard not in hands[dealer]:
                raise WrongHand(
                    f"the dealer, {quoted(self.names[dealer])}, picked up "
                    f"{card_text(self.upcard)}, but neither played nor discarded it"
                )
            hands[dealer].remove(self.upcard)
        return hands

    def _bids(self, dealer: int) -> list[str]:
        passes = ["pass"] * ((self.maker - dealer - 1) % SEATS + SEATS * (not self.ordered))
        made = ["order", f"discard {self.kitty[-1]}"] if self.ordered else [f"trump {self.trump}"]
        return [*passes, *made, "alone" if self.alone else "together"]

    def _play_trick(self, state: State, trick: int, order: list[int], taker: int) -> None:
        turns = self._in_play(_round_from(state.turn or 0))
        if self._in_play(order) != turns:
            names = ", ".join(quoted(self.names[seat]) for seat in turns)
            raise WrongHand(f"the order of play in trick {trick + 1} should be {names}")
        cards = [self.played[seat][trick] for seat in turns]
        for card in cards:
            state.play(str(card))
        if (true_taker := state.view(None).last_taker) != taker:
            raise WrongHand(
                f"trick {trick + 1} ({cards_text(cards)}) goes to "
                f"{quoted(self.names[true_taker])}, not {quoted(self.names[taker])}"
            )

    def _check_renegers(self, state: State) -> None:
        """A log may list everyone who reneged, or only the first, whose renege counts."""
        listed = set(self._seats("renegers", self._field("renegers", list)))
        found = _renegers(state)
        if listed not in (set(found), set(found[:1])):
            true = quoted([self.names[seat] for seat in found])
            raise WrongHand(f"renegers is {quoted(self._entry['renegers'])}; the play gives {true}")

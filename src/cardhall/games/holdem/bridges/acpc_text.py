"""The lines of the ACPC protocol, version 2.0.0, and their meaning in Cardhall's hold'em.

Positions are the seats of a lone deal: the last has the button, so heads-up 0 is the big blind.
"""

import itertools
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass

from cardhall.core.cards import Card, cards_text, parse_cards
from cardhall.core.catalog import as_game
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.games.holdem.view import HoldemView
from cardhall.poker_table.stakes import LIMIT_BLINDS
from cardhall.support.errors import CardhallError, quoted
from cardhall.support.sockets import wait_readable

VERSION_LINE = "VERSION:2.0.0"
MAX_LINE_BYTES = 16_384
MAX_ROUND_ACTIONS = 64
_STATE = re.compile(r"MATCHSTATE:(\d{1,2}):(\d{1,10}):([fckrb\d/]*):([^:]*)", re.ASCII | re.I)
_TOKEN = re.compile(r"[fck]|[rb](\d{1,15})?", re.ASCII | re.I)
_ACTIONS = ("fold", "check", "call", "bet", "raise")
_BOARD_ENDS = (0, 3, 4, 5)


def check_game(game: Game) -> None:
    if not issubclass(game.view_type, HoldemView):
        raise CardhallError(f"ACPC is for holdem, not {game.name}")
    antes = game.options["ante"]
    if game.options["betting"] not in ("no-limit", "limit") or (
        any(antes) if isinstance(antes, tuple) else antes
    ):
        raise CardhallError("ACPC has only no-limit and limit betting, and no antes")


def with_deep_stacks(game: Game) -> Game:
    """ACPC's limit game has no stacks, so here they must be deep enough never to run out."""
    if not issubclass(game.view_type, HoldemView) or game.options["betting"] != "limit":
        return game
    needed = (LIMIT_BLINDS + 1) * max(game.options["blinds"])
    return (
        game
        if game.template["stacks"][: game.seats].min() >= needed
        else as_game(game, stack=needed)
    )


def _earlier_streets(view: View) -> int:
    """ACPC counts a raise over the whole hand, and Cardhall over the street."""
    return int(view.committed[view.seat] - view.bets[view.seat])


def action_of(token: str, view: View) -> str:
    """What `f`, `c`, `r` or `rN` means for the seat to act, if ACPC allows it."""
    match = _TOKEN.fullmatch(token)
    if not match:
        raise CardhallError(f"{quoted(token)} is not f, c or a raise such as r300")
    if token.lower() == "f":
        if not view.to_call:
            raise CardhallError("f is invalid when a check is free")
        return "fold"
    if token.lower() in "ck":
        return "call"
    low, high = _raise_range(view)
    if not low:
        raise CardhallError(f"{token} is invalid, as no raise is allowed now")
    if view.betting == "limit":
        return f"raise {low}"
    earlier = _earlier_streets(view)
    if not match[1] or not low <= int(match[1]) - earlier <= high:
        limits = f"r{earlier + low} to r{earlier + high}"
        raise CardhallError(f"{token} is invalid, as a no-limit raise here is {limits}")
    return f"raise {int(match[1]) - earlier}"


def round_is_full(view: View) -> bool:
    """Whether a raise, and every other seat's answer, would pass ACPC's limit for one round."""
    street = view.street
    taken = sum(1 for event in view.events if event.street == street and event.kind in _ACTIONS)
    return taken + view.seats > MAX_ROUND_ACTIONS


def _raise_range(view: View) -> tuple[int, int]:
    """The street totals that ACPC lets the seat raise to; zeros if none.

    It is more lenient than Cardhall: a short all-in reopens the betting and lifts the minimum by
    less, and a seat may raise although nobody left can cover the bet as it stands.
    """
    if view.betting == "limit":
        return view.min_raise or 0, view.max_raise or 0
    price, high = max(view.bets), view.bets[view.seat] + view.stacks[view.seat]
    with_chips = sum(view.stacks[seat] > 0 for seat in view.in_hand)
    if high <= price or with_chips < 2 or round_is_full(view):
        return 0, 0
    faced = blind = max(view.read("blinds"))
    least = 2 * blind
    for event in view.events:
        if event.seat is None:  # a new street
            faced, least = 0, blind
        elif event.kind in ("bet", "raise"):
            faced, least = event.value, max(least, 2 * event.value - faced)
    return min(least, high), high


def nearest_legal(action: str, view: View) -> str:
    """What Cardhall's rules make of an action that ACPC allows."""
    if not action.startswith("raise"):
        return action
    return f"raise {max(int(action.split()[1]), view.min_raise)}" if view.min_raise else "call"


def _play_as_dealt(state: State, action: str) -> None:
    """At another dealer's table its word stands, so the record is loosened to admit its raises."""
    if action.startswith("raise"):
        record = state.record
        record["acted"] = 0
        record["last_raise"] = min(record["last_raise"], int(action.split()[1]) - record["price"])
        if not state.view(state.turn).min_raise:
            action = "call"  # nobody can cover it, so the rest would only come back
    state.play(action)


def token_of(action: str, view: View) -> str:
    """The token for an action as `state.actions` spells it. A free fold becomes a check."""
    if action in ("fold", "check", "call"):
        return "f" if action == "fold" and view.to_call else "c"
    if view.betting == "limit":
        return "r"
    total = view.max_raise if action == "allin" else int(action.split()[1])
    return f"r{_earlier_streets(view) + total}"


@dataclass(frozen=True)
class MatchState:
    position: int
    number: int
    betting: str
    holes: Sequence[Sequence[Card]]
    """By position; empty where hidden."""
    board: Sequence[Card]

    @classmethod
    def parse(cls, line: str) -> "MatchState":
        match = _STATE.fullmatch(line)
        if not match:
            raise CardhallError("it is not MATCHSTATE:position:hand:betting:cards")
        hands, _, board = match[4].partition("/")
        holes = [parse_cards(hole) for hole in hands.split("|")]
        position = int(match[1])
        if position >= len(holes) or len(holes[position]) != 2:
            raise CardhallError(f"position {position} does not have two cards")
        return cls(position, int(match[2]), match[3], holes, parse_cards(board.replace("/", "")))

    def __str__(self) -> str:
        ends = _BOARD_ENDS[: self.betting.count("/") + 1]
        streets = [cards_text(self.board[a:b], "") for a, b in itertools.pairwise(ends)]
        cards = "/".join(["|".join(cards_text(hole, "") for hole in self.holes), *streets])
        return f"MATCHSTATE:{self.position}:{self.number}:{self.betting}:{cards}"

    def replay(self, game: Game) -> State:
        """The hand so far. Cards that the line hides are made up, and no view shows them."""
        unseen = sum(1 << position for position, hole in enumerate(self.holes) if not hole)
        state = game.deal(seed=0, hands=self.holes, board=self.board, house={"mucks": unseen})
        for token in re.findall(r"[a-z]\d*|\d+", self.betting, re.I):
            if state.over:
                raise CardhallError(f"{token} comes after the hand's end")
            _play_as_dealt(state, action_of(token, state.view(state.turn)))
        if len(state.view(None).board) != len(self.board):
            raise CardhallError("the board does not fit the betting")
        return state


class Lines:
    """A socket as lines of text, without comments and blank lines."""

    def __init__(self, sock: socket.socket) -> None:
        self._sock = sock
        self._unread = b""

    def read(self, deadline: float | None = None) -> str | None:
        """None once the other side has closed. TimeoutError past a `time.monotonic()` deadline."""
        while True:
            while b"\n" not in self._unread:
                if len(self._unread) > MAX_LINE_BYTES:
                    raise CardhallError(f"an ACPC line is at most {MAX_LINE_BYTES:,} bytes")
                if not (more := self._receive(deadline)):
                    return None
                self._unread += more
            raw, self._unread = self._unread.split(b"\n", 1)
            line = raw.decode("utf-8-sig", "replace").strip()
            if line and line[0] not in "#;":
                return line

    def _receive(self, deadline: float | None) -> bytes:
        wait_readable(self._sock, deadline)
        try:
            return self._sock.recv(4096)
        except ConnectionError:
            return b""

    def write(self, lines: Sequence[str], seconds: float | None = None) -> None:
        self._sock.settimeout(seconds)
        self._sock.sendall("".join(f"{line}\r\n" for line in lines).encode())

    def close(self) -> None:
        self._sock.close()

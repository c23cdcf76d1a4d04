"""The dealer's side of ACPC: `acpc://host:port` as a bot, where an ACPC player connects."""

import contextlib
import socket
import sys
import time
import weakref
from collections.abc import Iterator
from typing import NoReturn

from cardhall.bots.spec import Spec
from cardhall.bots.turns import BotFailure, Fault
from cardhall.core.events import Event
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.games.holdem.bridges.acpc_text import (
    Lines,
    MatchState,
    action_of,
    check_game,
    nearest_legal,
    round_is_full,
    token_of,
    with_deep_stacks,
)
from cardhall.poker_table import game as poker_game
from cardhall.support.errors import CardhallError, quoted
from cardhall.support.sockets import (
    LOOPBACK,
    address_to_share,
    listen,
    split_address,
    wait_readable,
)

ARRIVAL_SECONDS = 300
MOVE_SECONDS = 60
_EXAMPLE = "acpc://127.0.0.1:18791"

# An entry that fills several seats has its players queue at one port.
_LISTENERS: weakref.WeakValueDictionary[tuple[str, int], "_Listener"] = (
    weakref.WeakValueDictionary()
)


def acpc_address(text: str) -> tuple[str, int]:
    """From `acpc://host:port`, or `acpc:port` on this machine."""
    rest = text.strip()[len("acpc:") :].lstrip("/")
    parts = split_address(f"{LOOPBACK}:{rest}" if rest.isdecimal() else rest, _EXAMPLE)
    if parts.port is None:
        raise CardhallError(f"{quoted(text)} has no port; write {_EXAMPLE}")
    return str(parts.hostname), parts.port


def connect(spec: Spec, game: Game | None, seed: int | None) -> "AcpcBot":
    if game is None:
        raise CardhallError("an ACPC seat needs its game: give game=")
    check_game(game)
    if (deep := with_deep_stacks(game)) is not game:
        stack = deep.options["stack"]
        raise CardhallError(f"ACPC's limit game has no all-in; give stacks of {stack:,} or more")
    place = acpc_address(spec.target)
    listener = _LISTENERS.get(place) or _LISTENERS.setdefault(place, _Listener(listen(*place)))
    return AcpcBot(game, listener.welcome(game), listener)


class _Listener:
    """Closes when the last seat that uses it does."""

    def __init__(self, sock: socket.socket) -> None:
        self._sock = sock
        weakref.finalize(self, sock.close)

    def welcome(self, game: Game) -> Lines:
        address = address_to_share(self._sock)
        betting, blinds, stack = (game.options[key] for key in ("betting", "blinds", "stack"))
        stakes = f"{betting}, {game.seats} seats, blinds {blinds}, stack {stack}"
        print(f"Waiting for an ACPC player at {address} ({stakes})", file=sys.stderr, flush=True)
        deadline = time.monotonic() + ARRIVAL_SECONDS
        try:
            while True:  # a port check connects and hangs up
                wait_readable(self._sock, deadline)
                lines = Lines(self._sock.accept()[0])
                with contextlib.ExitStack() as stack:
                    stack.callback(lines.close)
                    if (greeting := lines.read(deadline)) is None:
                        continue
                    if not greeting.startswith("VERSION:2."):
                        raise CardhallError(
                            f"the ACPC player at {address} said {quoted(greeting)}, "
                            "not VERSION:2.0.0"
                        )
                    stack.pop_all()
                    return lines
        except TimeoutError:
            raise CardhallError(
                f"no ACPC player came to {address} within {ARRIVAL_SECONDS} s"
            ) from None


class _Retelling:
    """One hand, played again in ACPC's positions, to give the state after every action.

    Cardhall lets a seat fold when it could check, and ACPC does not. Such a seat is told as one
    that checks for as long as it can.
    """

    def __init__(self, game: Game, view: View, number: int) -> None:
        assert view.seat is not None
        self._seats = [(view.button + 1 + place) % game.seats for place in range(game.seats)]
        self._position, self._number = self._seats.index(view.seat), number
        self._shadow = game.deal(seed=0)
        self._betting = ""
        self._gone: set[int] = set()
        self.told: tuple[Event, ...] = ()
        self.present = ""
        self.cut_off = False
        """Whether an opponent raised in a full round, after which ACPC can say no more."""
        self.has_usual_stakes = self._stakes(self._shadow.view(None)) == self._stakes(view)

    @staticmethod
    def _stakes(view: View) -> list[tuple[int, int]]:
        """Each position's stack at the start, and its blind."""
        paid = [-won for won in view.payoffs] if view.over else view.committed
        seats = [(view.button + 1 + place) % view.seats for place in range(view.seats)]
        return [(view.stacks[seat] + paid[seat], view.read("blinds")[seat]) for seat in seats]

    def states(self, view: View) -> Iterator[str]:
        """Those that the player has not been sent."""
        events, fresh = view.events, view.events[len(self.told) :]
        if not self.told:
            yield from self._state(view)
        self.told = events
        for action in filter(None, map(poker_game.action_of, fresh)):
            yield from self._play(action, view)
            while self._shadow.turn in self._gone and not self.cut_off:
                yield from self._play("fold", view)

    def _play(self, action: str, view: View) -> Iterator[str]:
        shadow = self._shadow
        assert shadow.turn is not None
        before = shadow.view(shadow.turn)
        if self.cut_off or (action.startswith("raise") and round_is_full(before)):
            self.cut_off = True
            return
        token = token_of(action, before)
        if action == "fold":
            self._gone.add(shadow.turn)
        shadow.play("check" if action == "fold" and token == "c" else action)
        self._betting += token + "/" * (shadow.view(None).read("street") - before.read("street"))
        yield from self._state(view)

    def _state(self, view: View) -> Iterator[str]:
        public = self._shadow.view(None)
        uncontested = len(set(range(view.seats)) - self._gone) < 2
        if self._gone & {*public.in_hand} and (uncontested or public.over):
            return  # ACPC cannot say how this hand ended, so the player just gets the next
        if self._position in self._gone and self._shadow.turn == self._position:
            return
        holes = [view.shown[seat] if public.over else () for seat in self._seats]
        holes[self._position] = view.hand
        state = MatchState(self._position, self._number, self._betting, holes, view.board)
        self.present = str(state)
        yield self.present


class AcpcBot:
    def __init__(self, game: Game, lines: Lines, listener: object = None) -> None:
        self._game, self._lines, self._listener = game, lines, listener
        self._hand: _Retelling | None = None
        self._hands = 0
        self._lost: Fault | None = None

    def act(self, view: View) -> str:
        hand = self._catch_up(view)
        if hand.cut_off:
            return "call"
        deadline = time.monotonic() + MOVE_SECONDS
        while True:
            echo, _, token = self._read(deadline).rpartition(":")
            if echo == hand.present:  # anything else answers a turn that has run out
                break
        try:
            return nearest_legal(action_of(token, view), view)
        except CardhallError as error:
            raise BotFailure(Fault("illegal", str(error))) from None

    def observe(self, view: View) -> None:
        with contextlib.suppress(BotFailure):  # its next turn reports it
            self._catch_up(view)
        self._hand = None

    def close(self) -> None:
        self._lines.close()
        self._listener = None

    def _catch_up(self, view: View) -> _Retelling:
        if self._lost:
            raise BotFailure(self._lost)
        hand = self._hand
        if hand is None or view.events[: len(hand.told)] != hand.told:
            hand = self._hand = _Retelling(self._game, view, self._hands)
            self._hands += 1
        if not hand.has_usual_stakes:
            self._lose("ACPC needs the same stacks and blinds in every hand")
        try:
            self._lines.write(list(hand.states(view)), MOVE_SECONDS)
        except OSError:
            self._lose("the ACPC player has gone")
        return hand

    def _read(self, deadline: float) -> str:
        try:
            line = self._lines.read(deadline)
        except TimeoutError:
            raise BotFailure(Fault("timeout", f"no answer within {MOVE_SECONDS:g} s")) from None
        except (OSError, CardhallError) as error:
            self._lose(str(error))
        if line is None:
            self._lose("the ACPC player has gone")
        return line

    def _lose(self, reason: str) -> NoReturn:
        self._lost = Fault("crash", reason, lost=True)
        self._lines.close()
        raise BotFailure(self._lost)

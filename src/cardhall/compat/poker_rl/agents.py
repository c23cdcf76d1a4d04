"""poker_rl's clients: a person, a limper, and an agent with the user's own logic."""

import contextlib
from typing import cast

from cardhall.bots.interface import Bot
from cardhall.compat.poker_rl.cards import Card, texts
from cardhall.compat.poker_rl.logic import RAISE, Logic, action_for, as_bot
from cardhall.compat.poker_rl.table import PORT, Player
from cardhall.core.view import View
from cardhall.games.holdem.view import HoldemView
from cardhall.net.client.remote_seat import RemoteSeat
from cardhall.poker_table.stakes import one_a_seat
from cardhall.support.errors import CardhallError
from cardhall.support.sockets import LOOPBACK, host_and_port
from cardhall.terminal.guest import Guest
from cardhall.terminal.person import Quit


class _Agent:
    def __init__(self, bot: Bot, host: str, port: int) -> None:
        self.host, self.port, self._bot = host, port, bot
        follows = hasattr(bot, "follow")
        self._seat = RemoteSeat(host_and_port(host, port), updates=follows)
        self.player_number = self._seat.seat + 1
        self.player = Player(self.player_number, self._chips_between_hands())
        print(f"You are Player {self.player_number}", flush=True)

    def _chips_between_hands(self) -> int:
        game, seat = self._seat.game, self._seat.seat
        start = one_a_seat("stack", game.options["stack"], game.seats)[seat]
        return int(start + self._seat.table["totals"][seat])

    def play_game(self) -> None:
        """Play until the game ends."""
        with contextlib.suppress(Quit):
            self._seat.play(_Counting(self._bot, self.player), strict=True)
        self.player.chips = self._chips_between_hands()
        print(f"The game is over. You have {self.player.chips:,} chips.", flush=True)

    def close_connection(self) -> None:
        self._seat.leave()


class _Counting:
    """A bot, and the player whose chips and cards are kept up to date for it."""

    def __init__(self, bot: Bot, player: Player) -> None:
        self._bot, self._player = bot, player
        self._held: tuple[object, ...] = ()
        for method in ("follow", "follow_table"):
            setattr(self, method, getattr(bot, method, lambda *_: None))

    def _count(self, view: View) -> None:
        self._player.chips = view.stacks[view.seat]
        if self._held != (hand := view.hand):
            self._held, self._player.hand = hand, list(map(Card.from_str, texts(hand)))

    def act(self, view: View) -> str:
        self._count(view)
        return self._bot.act(view)

    def observe(self, view: View) -> None:
        self._count(view)
        getattr(self._bot, "observe", lambda view: None)(view)


class _Limper:
    def act(self, view: View) -> str:
        return "call"


class _Person(Guest):
    """Asked by poker_rl's numbers, in which 1 stays in the hand."""

    instructions = "Type quit to leave."

    def act(self, view: View) -> str:
        self.follow(view)
        self.screen.show(f"\n{view.summary(self.names)}")
        while True:
            action = _typed(f"1 to {'call' if view.to_call else 'check'}, 2 to raise, 3 to fold> ")
            bet = _typed("Raise by> ") if action == str(RAISE) else 0
            try:
                return action_for((action, bet), cast(HoldemView, view))
            except CardhallError as error:
                self.screen.show(str(error), "yellow")


def _typed(prompt: str) -> str:
    try:
        typed = input(prompt).strip()
    except EOFError:
        raise Quit from None
    if typed.lower() in ("q", "quit", "exit"):
        raise Quit
    return typed


class Client(_Agent):
    """A person at the terminal."""

    def __init__(self, *, host: str = LOOPBACK, port: int = PORT) -> None:
        super().__init__(_Person(), host, port)


class LimpAgent(_Agent):
    """Always checks or calls."""

    def __init__(self, *, host: str = LOOPBACK, port: int = PORT) -> None:
        super().__init__(_Limper(), host, port)


class DummyAgent(_Agent):
    """Plays what `logic(game_state)` returns; without one, it limps."""

    def __init__(
        self, logic: Logic | None = None, *, host: str = LOOPBACK, port: int = PORT
    ) -> None:
        super().__init__(_Limper() if logic is None else as_bot(logic), host, port)

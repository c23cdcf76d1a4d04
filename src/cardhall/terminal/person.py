"""A person at the terminal, who sits at a table as any bot does."""

import inspect
from collections.abc import Callable, Sequence

from cardhall.core.events import Event, seat_name
from cardhall.core.game import Game
from cardhall.core.options import as_typed
from cardhall.core.spec import resolve
from cardhall.core.view import View
from cardhall.support.errors import IllegalAction, printable
from cardhall.terminal.screen import Screen

_TYPING = "Type a move, the start of one, or its number in the list. Also: hint, quit."


class Quit(KeyboardInterrupt):
    """The person typed `quit`, or their input ended. Referees treat it as Ctrl-C."""


class Person:
    """Tells the hand as it unfolds, and asks until the answer is legal."""

    may_ask_for_hints = True

    def __init__(self, names: Sequence[str] | None = None, *, hints: bool = False) -> None:
        """With `hints`, each turn has one unasked."""
        self.names = names
        """The players by seat. Set it again when they change."""
        self.screen = Screen()
        self._hints = hints
        self._adviser: Callable[[View], str] | None = None
        self._told: tuple[Event, ...] = ()

    def follow(self, view: View) -> None:
        """Tell what has happened since the last view."""
        events = view.events
        if events[: len(self._told)] != self._told:
            self._told = ()
        for event in events[len(self._told) :]:
            self.screen.show(f"  {event.say(self.names)}", "" if event.seat is not None else "bold")
        self._told = events

    def act(self, view: View) -> str:
        self.follow(view)
        self.screen.show(f"\n{view.summary(self.names)}")
        if self._hints:
            self._show_hint(view)
        self.screen.show(
            "   ".join(f"[{n}] {move}" for n, move in enumerate(view.legal, 1)), "bold"
        )
        while True:
            action = self._ask(view)
            try:
                # Any world that fits the view has the same legal moves, so a remote seat can check.
                view.game.sample(view, seed=0).play(action)
            except IllegalAction as error:
                self.screen.show(str(error), "yellow")
            else:
                return action

    def _ask(self, view: View) -> str:
        while True:
            try:
                typed = input("Your move> ").strip()
            except EOFError:
                raise Quit from None
            if typed.lower() in ("q", "quit", "exit"):
                raise Quit
            if typed.lower() in ("", "?", "h", "help"):
                self.screen.show(_help(view.game), "dim")
            elif typed.lower() == "hint" and "hint" not in view.legal:
                self._show_hint(view)
            else:
                return _expand(typed, view.legal)

    def _show_hint(self, view: View) -> None:
        if not self.may_ask_for_hints:
            return self.screen.show("This table does not allow hints.", "yellow")
        if self._adviser is None:
            self._adviser = resolve(view.game.spec.hints)(view.game)
        self.screen.show(self._adviser(view), "italic")

    def observe(self, view: View) -> None:
        self.follow(view)
        self._told = ()
        results = (
            f"{printable(seat_name(seat, self.names))} {round(won, 2):+,}"
            for seat, won in enumerate(view.payoffs)
            if won
        )
        self.screen.show(f"\n{view.summary(self.names)}\n")
        self.screen.show(f"Result: {', '.join(results) or 'nobody gains'}", "bold")


def _help(game: Game) -> str:
    options = [
        f"Here {name} is {as_typed(value)}. ({game.accepts[name].help})"
        for name, value in game.options.items()
        if value != game.accepts[name].default
    ]
    parts = (type(game).__doc__ or "", game.how_to_play, *options, _TYPING)
    return "\n".join(inspect.cleandoc(part) for part in parts if part)


def _expand(typed: str, legal: Sequence[str]) -> str:
    """The move that a number, `r 20` or an unambiguous start stands for."""
    by_number = {str(number): move for number, move in enumerate(legal, 1)}
    if typed in by_number and typed not in legal:
        return by_number[typed]
    word, _, rest = typed.lower().partition(" ")
    verbs = {move.split()[0] for move in legal if move.lower().startswith(word)}
    if len(verbs) != 1:
        return typed
    moves = [move for move in legal if move.split()[0] in verbs]
    return moves[0] if len(moves) == 1 and not rest else f"{verbs.pop()} {rest}".strip()

"""A person's sitting at a table of bots."""

import contextlib
from collections.abc import Callable, Sequence
from typing import TextIO

from cardhall.bots.faults import show_result, take_turn
from cardhall.bots.interface import Bot
from cardhall.bots.loading import Entry
from cardhall.core.errors import CardhallError
from cardhall.core.game import Game
from cardhall.core.seeds import derive
from cardhall.core.state import State
from cardhall.core.table import Table
from cardhall.core.view import View
from cardhall.records.log import hand_line, header_line
from cardhall.terminal.person import Person


def play(
    table: Table,
    rivals: Sequence[Entry],
    *,
    name: str,
    seed: int | None,
    hands: int | None,
    hints: bool,
    log: TextIO | None,
) -> None:
    """Seat the person at seat 0. The last rival fills the seats that are left."""
    game = table.game
    if len(rivals) >= game.seats:
        raise CardhallError(f"{game.name} has seats for {game.seats - 1} bots, not {len(rivals)}")
    entries = [*rivals, *[rivals[-1]] * (game.seats - 1 - len(rivals))]
    names = _distinct([name, *(entry.name for entry in entries)])
    person = Person(names, _hinter(game) if hints else None)
    bots: list[Bot] = [person]
    with contextlib.ExitStack() as stack:
        for seat, entry in enumerate(entries, 1):
            bots.append(entry.make(game, None if seed is None else derive(seed, "bot", seat)))
            stack.callback(getattr(bots[-1], "close", lambda: None))
        person.screen.show(f"{game.name}: {', '.join(names)}. Type ? for help, quit to leave.")
        if log:
            log.write(header_line(game))
        with contextlib.suppress(KeyboardInterrupt):
            while not table.over and not table.is_out(0) and table.hands != hands:
                person.screen.heading(f"Hand {table.hands + 1}")
                state = table.deal()
                _play_hand(state, bots, person, names)
                if log:
                    log.write(hand_line(state, names))
    _show_totals(table, person, names)


def _distinct(names: list[str]) -> list[str]:
    return [
        f"{name}-{names[: seat + 1].count(name)}" if names.count(name) > 1 else name
        for seat, name in enumerate(names)
    ]


def _play_hand(state: State, bots: list[Bot], person: Person, names: list[str]) -> None:
    while (seat := state.turn) is not None:
        if fault := take_turn(bots[seat], state, state.view(seat)):
            # The reason may quote the bot's cards, so it is not shown during the hand.
            person.screen.show(f"  ({names[seat]} had a fault: {fault.kind})", "yellow")
        person.follow(state.view(0))
    for seat, bot in enumerate(bots):
        show_result(bot, state, seat)


def _show_totals(table: Table, person: Person, names: list[str]) -> None:
    person.screen.heading(f"After {table.hands} hand{'s' * (table.hands != 1)}")
    width = max(map(len, names))
    for name, total in zip(names, table.totals, strict=True):
        person.screen.show(f"  {name:<{width}}  {round(total, 2):>+7,}")
    if table.is_out(0):
        person.screen.show("You are out.")
    if table.winners:
        person.screen.show(f"Won by {' and '.join(names[seat] for seat in table.winners)}.", "bold")


def _hinter(game: Game) -> Callable[[View], str]:
    searcher = Entry("ismcts:sims=20000").make(game, 0)

    def hint(view: View) -> str:
        lines = [str(searcher.search(view))]  # type: ignore[attr-defined]
        if equity := getattr(view, "equity", None):
            lines.append(f"Equity against random hands: {equity():.0%}")
        return "\n".join(lines)

    return hint

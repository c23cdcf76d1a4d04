"""A person's game against bots, in this process."""

import contextlib
import textwrap
from collections.abc import Sequence
from pathlib import Path

from cardhall.bots.interface import Bot
from cardhall.bots.lineup import distinct_names, fill_seats
from cardhall.bots.loading.entry import Entry
from cardhall.bots.turns import Fault, bot_turns, close, notify, take_turn
from cardhall.core.state import State
from cardhall.core.table import Table
from cardhall.records.log import hand_logger
from cardhall.support.errors import CardhallError
from cardhall.support.seeds import derive
from cardhall.support.tables import text_table
from cardhall.support.words import plural
from cardhall.terminal.person import Person


def play(
    table: Table,
    rivals: Sequence[Entry],
    *,
    name: str,
    seed: int | None,
    hands: int | None,
    hints: bool,
    out: Path | None,
) -> None:
    """Seat the person at seat 0. The last rival fills the seats that are left."""
    game = table.game
    if len(rivals) >= game.seats:
        raise CardhallError(f"{game.name} has seats for {game.seats - 1} bots, not {len(rivals)}")
    entries = fill_seats(rivals, game.seats - 1)
    names = distinct_names([name, *(entry.name for entry in entries)])
    person = Person(names, hints=hints)
    bots: list[Bot] = [person]
    with contextlib.ExitStack() as stack:
        log = stack.enter_context(hand_logger(out, game)) if out else None
        for seat, entry in enumerate(entries, 1):
            bots.append(entry.make(game, None if seed is None else derive(seed, "bot", seat)))
            stack.callback(close, bots[-1])
        person.screen.show(f"{game.name}: {', '.join(names)}. Type ? for help, quit to leave.")
        with contextlib.suppress(KeyboardInterrupt):
            while not table.over and not table.is_out(0) and table.hands != hands:
                person.screen.heading(f"Hand {table.hands + 1}")
                state = table.deal()
                _play_hand(state, bots, person, names)
                if log:
                    log(state, names)
    _show_totals(table, person, names)


def _play_hand(state: State, bots: list[Bot], person: Person, names: list[str]) -> None:
    def report(seat: int, fault: Fault | None) -> None:
        if fault:  # its reason may quote the bot's cards, so that is not shown
            person.screen.show(f"  ({names[seat]} had a fault: {fault.kind})", "yellow")

    for seat in bot_turns(state):
        report(seat, take_turn(bots[seat], state, state.view(seat)))
        person.follow(state.view(0))
    for seat, bot in enumerate(bots):
        report(seat, notify(bot, "observe", state.view(seat)))


def _show_totals(table: Table, person: Person, names: list[str]) -> None:
    person.screen.heading(f"After {plural(table.hands, 'hand')}")
    totals = (f"{round(total, 2):+,}" for total in table.totals)
    person.screen.show(textwrap.indent(text_table(zip(names, totals, strict=True)), "  "))
    if table.is_out(0):
        person.screen.show("You are out.")
    if table.winners:
        person.screen.show(f"Won by {' and '.join(names[seat] for seat in table.winners)}.", "bold")

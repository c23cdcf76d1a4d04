"""The player's side of ACPC: any hold'em bot at an ACPC dealer."""

import contextlib
import functools
from collections.abc import Callable, Mapping
from typing import Any

from cardhall.bots.interface import Bot
from cardhall.bots.turns import Fault, notify, take_turn
from cardhall.core.catalog import game
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.games.holdem.bridges.acpc_dealer import acpc_address
from cardhall.games.holdem.bridges.acpc_text import (
    VERSION_LINE,
    Lines,
    MatchState,
    check_game,
    token_of,
)
from cardhall.net.result import PlayerTotal, TableResult
from cardhall.poker_table.stakes import STACK
from cardhall.support.errors import CardhallError, quoted
from cardhall.support.sockets import connect_to

_STARTING_SECONDS = 10
_STANDARD_BLINDS = {"no-limit": (50, 100), "limit": (5, 10)}
_STANDARD_STACK = 20_000


def _game(options: Mapping[str, Any], seats: int) -> Game:
    """The competition's standard game, but for `options`. The protocol does not name the game."""
    stacks = STACK.read("stack", options.get("stack", _STANDARD_STACK))
    given = {"seats": len(stacks) if isinstance(stacks, tuple) else seats, **options}
    asked = game("holdem", **given)
    check_game(asked)
    standard = {"stack": _STANDARD_STACK, "blinds": _STANDARD_BLINDS[asked.options["betting"]]}
    return game("holdem", **standard | given)


def play_acpc(
    address: str,
    player_of: Callable[[Game], Bot],
    *,
    name: str,
    options: Mapping[str, Any],
    report: Callable[[Fault], None],
) -> TableResult:
    """Play until the dealer hangs up. Opponents are counted from the bot's left."""
    game_for = functools.cache(functools.partial(_game, options))
    place = acpc_address(address)
    game_for(2).deal(seed=0).view(0).to_dict()  # compile now, while no clock runs
    player_of(game_for(2))
    hands, totals = 0, [0.0] * game_for(2).seats
    sock = connect_to(*place, "an ACPC dealer", patience=_STARTING_SECONDS)
    with contextlib.closing(Lines(sock)) as lines, contextlib.suppress(ConnectionError):
        lines.write([VERSION_LINE])
        while line := lines.read():
            seat, state = _understood(line, game_for)
            bot = player_of(state.game)
            if state.over:
                won = state.payoffs[seat:] + state.payoffs[:seat]
                totals = list(map(sum, zip(totals, won, strict=True))) if hands else list(won)
                hands += 1
                fault = notify(bot, "observe", state.view(seat))
            elif state.turn == seat:
                view = state.view(seat)
                fault = take_turn(bot, state, view)
                lines.write([f"{line}:{token_of(state.actions[-1], view)}"])
            else:
                fault = notify(bot, "follow", state.view(seat))
            if fault:
                report(fault)
    if not hands:
        raise CardhallError(f"{address} hung up before a hand was finished")
    names = [name, *(f"opponent-{number}" for number in range(1, len(totals)))]
    winners = tuple(seat for seat, total in enumerate(totals) if total == max(totals))
    return TableResult(hands, tuple(map(PlayerTotal, names, totals)), winners, "played", 0)


def _understood(line: str, game_for: Callable[[int], Game]) -> tuple[int, State]:
    try:
        told = MatchState.parse(line)
        return told.position, told.replay(game_for(len(told.holes)))
    except CardhallError as error:
        raise CardhallError(
            f"cannot follow the dealer's line {quoted(line, 200)}: {error}; "
            "give the dealer's game with -o stack=, blinds= and betting="
        ) from None

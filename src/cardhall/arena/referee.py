"""Playing hands between Python bots: asking each in turn, keeping time and noting faults."""

import math
from collections.abc import Callable, MutableSequence, Sequence
from time import perf_counter
from typing import Any

from cardhall.arena.compiled_loop import MAX_ACTIONS
from cardhall.arena.outcome import Conduct, Incident
from cardhall.bots.faults import Fault, fault_of
from cardhall.core.errors import CardhallError, IllegalAction
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View


class Player:
    """A bot in a seat. Without a bot, the game's safe action is played."""

    __slots__ = ("act", "allowance", "bot", "conduct", "name", "observe", "place")

    def __init__(
        self, name: str, place: int, bot: Any, game: Game, conduct: Conduct, allowance: float
    ) -> None:
        self.place = place
        """Its entry's place among the block's."""
        self.name, self.bot, self.conduct, self.allowance = name, bot, conduct, allowance
        self.act: Callable[[View], str] = game.default_action if bot is None else bot.act
        self.observe: Callable[[View], Any] | None = getattr(bot, "observe", None)


class Referee:
    def __init__(self, restarts: int, deadline: MutableSequence[float] | None = None) -> None:
        self._restarts = restarts
        self.deadline = [math.inf] if deadline is None else deadline
        """Its first number is the time by which the bot must answer. A supervisor may watch it."""
        self.deal = self.rotation = 0
        self.faults: list[dict[str, Any]] = []
        """Those of the last hand, as the log has them."""

    def play(self, state: State, players: Sequence[Player]) -> None:
        self.faults = []
        deadline, look, play = self.deadline, state.view, state.play
        for step in range(MAX_ACTIONS):
            seat = state.turn
            if seat is None:
                break
            player, view = players[seat], look(seat)
            conduct, fault = player.conduct, None
            start = perf_counter()
            deadline[0] = start + player.allowance
            try:
                action = player.act(view)
            except (Exception, SystemExit) as error:
                fault = fault_of(error)
            end = perf_counter()
            conduct.decisions += 1
            conduct.seconds += end - start
            if end - start > conduct.slowest:
                conduct.slowest = end - start
            if end > deadline[0]:
                fault = _late(player)
            if fault is None:
                try:
                    play(action)
                    continue
                except IllegalAction as error:
                    fault = Fault("illegal", str(error))
            self._note(fault, state, players, seat, step)
            play(state.game.default_action(look(seat)))
        else:
            _cut_short(state)
        for seat, player in enumerate(players):
            if player.observe:
                self._show_result(state, players, seat)
        deadline[0] = math.inf

    def _show_result(self, state: State, players: Sequence[Player], seat: int) -> None:
        player, fault = players[seat], None
        assert player.observe
        self.deadline[0] = perf_counter() + player.allowance
        try:
            player.observe(state.view(seat))
        except (Exception, SystemExit) as error:
            fault = fault_of(error)
        if fault := _late(player) if perf_counter() > self.deadline[0] else fault:
            self._note(fault, state, players, seat, len(state.actions))

    def _note(
        self, fault: Fault, state: State, players: Sequence[Player], seat: int, step: int
    ) -> None:
        self.deadline[0] = math.inf
        name, conduct = players[seat].name, players[seat].conduct
        conduct.faults[fault.kind] += 1
        self.faults.append({"seat": seat, "step": step, "kind": fault.kind, "reason": fault.reason})
        if conduct.wants(self.deal, fault.reason):
            story = (fault.kind, fault.reason, fault.traceback, str(state.view(seat)))
            conduct.keep(Incident(self.deal, self.rotation, name, *story))
        conduct.setbacks += fault.lost or fault.kind == "timeout"
        for player in players:
            self.dismiss_if_due(player, state.game)

    def dismiss_if_due(self, player: Player, game: Game) -> None:
        if player.conduct.setbacks > self._restarts:
            player.bot, player.act, player.observe = None, game.default_action, None


def _late(player: Player) -> Fault:
    return Fault("timeout", f"no answer within {player.allowance:g} s")


def _cut_short(state: State) -> None:
    """Two bots with deep stacks can raise each other for ever."""
    for _ in range(MAX_ACTIONS):
        if state.over:
            return
        state.play(state.game.default_action(state.view(state.turn)))
    raise CardhallError(f"a hand of {state.game.name} has not ended after {MAX_ACTIONS:,} actions")

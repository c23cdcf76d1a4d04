"""Playing hands between Python bots: asking each in turn, keeping time and noting faults."""

import math
from collections.abc import Callable, Iterable, MutableSequence, Sequence
from time import perf_counter, sleep
from typing import Any

from cardhall.arena.execution.patience import Patience
from cardhall.arena.outcome import BotStats, Incident
from cardhall.bots.turns import (
    MAX_ACTIONS,
    Fault,
    ask,
    finish_safely,
    play_answer,
    play_safe_action,
)
from cardhall.core.game import Game
from cardhall.core.state import State, split_note
from cardhall.core.view import View


class SeatedBot:
    """A bot in a seat. Without a bot, the game's safe action is played."""

    __slots__ = ("act", "allowance", "bot", "id", "name", "observe", "place", "stats")

    def __init__(
        self, name: str, place: int, bot: Any, game: Game, stats: BotStats, allowance: float
    ) -> None:
        self.place = place
        """Its entry's place among the block's."""
        self.id = 0
        """What the others know it by: the seat in which it played its first hand."""
        self.name, self.bot, self.stats, self.allowance = name, bot, stats, allowance
        self.act: Callable[[View], str] = game.default_action if bot is None else bot.act
        self.observe: Callable[[View], Any] | None = getattr(bot, "observe", None)

    def retire(self, game: Game) -> None:
        """From now on the safe action is played for it."""
        self.bot, self.act, self.observe = None, game.default_action, None


def introduce(players: Sequence[SeatedBot], first_seating: Iterable[int]) -> None:
    """Give each its id, which thus tells nothing about who it is."""
    for seat, player in enumerate(first_seating):
        players[player].id = seat


class HandRunner:
    def __init__(
        self,
        restarts: int,
        deadline: MutableSequence[float] | None = None,
        patience: Patience | None = None,
        sleep: Callable[[float], object] = sleep,
    ) -> None:
        self._restarts, self._patience, self._sleep = restarts, patience or Patience(0), sleep
        self.deadline = [math.inf] if deadline is None else deadline
        """Its first number is the time by which the bot must answer. A supervisor may watch it."""
        self.deal = self.rotation = 0
        self.has_observers = True
        """False spares each hand the looking."""
        self.hand_id = 0
        """That of the last hand. Each start of the bots counts on from a number of its own."""
        self.faults: list[dict[str, Any]] = []
        """Those of the last hand, as the log has them."""

    def play(self, state: State, players: Sequence[SeatedBot]) -> None:
        self.faults = []
        deadline, view_of = self.deadline, state.view
        self.hand_id += 1
        labels = self._labels = [player.id for player in players], self.hand_id
        for step in range(MAX_ACTIONS):
            seat = state.turn
            if seat is None:
                break
            player, view = players[seat], view_of(seat)
            stats, view._labels = player.stats, labels
            start = perf_counter()
            deadline[0] = start + player.allowance
            answer = ask(player.act, view)
            end = perf_counter()
            stats.decisions += 1
            stats.seconds += (took := end - start)
            if took > stats.slowest:
                stats.slowest = took
            if fault := _late(player) if end > deadline[0] else play_answer(state, answer):
                if self._patience.excuses(answer):
                    answer = self._outlast(answer, player, player.act, view)
                    if not (fault := play_answer(state, answer)):
                        continue
                self._note(fault, state, players, seat, step)
                play_safe_action(state)
                state.add_note(split_note(answer)[1])
        else:
            finish_safely(state)
        if self.has_observers:
            for seat, player in enumerate(players):
                if player.observe:
                    self._show_result(state, players, seat)
        deadline[0] = math.inf

    def _show_result(self, state: State, players: Sequence[SeatedBot], seat: int) -> None:
        player, view = players[seat], state.view(seat)
        view._labels = self._labels
        assert player.observe is not None
        answer = self._ask_in_time(player, player.observe, view)
        if isinstance(answer, Fault):
            answer = self._outlast(answer, player, player.observe, view)
        if isinstance(answer, Fault):
            self._note(answer, state, players, seat, len(state.actions))

    def _ask_in_time(self, player: SeatedBot, method: Callable[[View], Any], view: View) -> Any:
        self.deadline[0] = perf_counter() + player.allowance
        answer = ask(method, view)
        is_late = perf_counter() > self.deadline[0] and not self._patience.excuses(answer)
        return _late(player) if is_late else answer

    def _outlast(
        self, fault: Fault, player: SeatedBot, method: Callable[[View], Any], view: View
    ) -> Any:
        return self.persist(player.name, fault, lambda: self._ask_in_time(player, method, view))

    def persist(self, bot: str, answer: Any, ask_again: Callable[[], Any]) -> Any:
        """The answer, or if it tells of an outage, the first one after that."""

        def pause(seconds: float) -> None:
            self.deadline[0] = math.inf
            self._sleep(seconds)

        return self._patience.persist(bot, answer, ask_again, pause)

    def _note(
        self, fault: Fault, state: State, players: Sequence[SeatedBot], seat: int, step: int
    ) -> None:
        self.deadline[0] = math.inf
        name, stats = players[seat].name, players[seat].stats
        stats.faults[fault.kind] += 1
        self.faults.append({"seat": seat, "step": step, "kind": fault.kind, "reason": fault.reason})
        if stats.wants(self.deal, fault.reason):
            story = (fault.kind, fault.reason, fault.traceback, str(state.view(seat)))
            stats.keep(Incident(self.deal, self.rotation, name, *story))
        stats.restarts_used += fault.lost or (fault.kind == "timeout" and not fault.bank_spent)
        for player in players:
            self.dismiss_if_due(player, state.game)

    def dismiss_if_due(self, player: SeatedBot, game: Game) -> None:
        if player.stats.restarts_used > self._restarts:
            player.retire(game)


def _late(player: SeatedBot) -> Fault:
    return Fault("timeout", f"no answer within {player.allowance:g} s")

"""The turns at one table: dealing, asking, the clock, and telling each viewer what it may see."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

from cardhall.bots import turns
from cardhall.bots.protocol import Message, ViewForm
from cardhall.bots.turns import Fault
from cardhall.core.state import State
from cardhall.core.table import Table
from cardhall.net.server.limits import Limits
from cardhall.net.server.refusal import Refusal
from cardhall.net.server.schemas import Ending
from cardhall.net.server.store import StoredHand
from cardhall.net.server.tables.hand_log import HandLog
from cardhall.net.server.tables.house_bot import Hook, HouseBot
from cardhall.net.server.tables.messages import with_view
from cardhall.net.server.tables.seats import Seat, Seating
from cardhall.net.server.tables.settings import TableSettings
from cardhall.net.server.tables.together import SeatPlan, check_plan
from cardhall.net.server.transport.connection import Connection
from cardhall.support.errors import IllegalAction

_PAUSE_BETWEEN_HANDS = 4  # times the pace
_LEAST_CLOCK_WHEN_AWAY = 0.25
_SCORE_SHEET_HANDS = 100
_TIMER_SLACK_SECONDS = 0.002  # the loop rounds its timers to milliseconds
_log = logging.getLogger("cardhall.server")


class Referee:
    """Everything here runs on the event loop and never waits, so a table needs no lock.

    It reads the seating, and reports through `on_hand` and `on_end`.
    """

    def __init__(
        self,
        table: Table,
        seating: Seating,
        settings: TableSettings,
        *,
        limits: Limits,
        log: HandLog,
        on_hand: Callable[[State], None],
        on_end: Callable[[Ending], None],
    ) -> None:
        self.table = table
        self._seating, self._settings, self._limits, self._hand_log = seating, settings, limits, log
        self._on_hand, self._on_end = on_hand, on_end
        self.played = 0
        """Actions so far, which is the id of the pending turn."""
        self.totals = table.totals
        self.score_sheet: deque[tuple[int, ...]] = deque(maxlen=_SCORE_SHEET_HANDS)
        """The running scores after each of the latest hands."""
        table.asks_to_rebuy = self._asks_to_rebuy
        self._number = 0
        self._played_this_hand = 0
        self._timer: asyncio.Handle | None = None
        self._deadline: float | None = None
        self._deadlines: dict[int, float] = {}
        """By seat, while all choose together. Each has one clock for all of those turns."""
        self._awaiting_rebuy = False
        self._faults_told: set[tuple[int, str]] = set()

    def restore(self, hands: Iterable[StoredHand]) -> None:
        for hand in hands:
            state = self.table.deal(**hand.setup)
            for action in hand.actions:
                state.play(action)
            self._number += 1
            self._hand_log.row, self._played_this_hand = hand.row, len(hand.actions)
            self.played += len(hand.actions)
            if state.over:
                self._add_up()

    def _add_up(self) -> None:
        self.totals = self.table.totals
        if scores := self.table.running_scores:
            self.score_sheet.append(scores)

    def _asks_to_rebuy(self, number: int) -> bool:
        seat = self._seating.seats[number]
        return seat is not None and "rebuy" in seat.sends and not seat.left

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()  # which makes a system call each time

    @property
    def _state(self) -> State:
        assert self.table.state is not None
        return self.table.state

    @property
    def turn(self) -> int | None:
        return self.table.state.turn if self.table.state else None

    @property
    def ending(self) -> Ending | None:
        """Between hands, why no other is to be dealt."""
        settings = self._settings
        most = settings.hands or (self._limits.hands if settings.needs_audience else math.inf)
        if self.table.hands >= most or (self.table.over and not self._rebuy_may_come):
            return "played"
        return "left" if self._seating.deserted else None

    @property
    def _rebuy_may_come(self) -> bool:
        seats = enumerate(self._seating.seats)
        return any(seat and not seat.skipping and self.table.may_rebuy(n) for n, seat in seats)

    def resume(self, newcomer: Connection | None = None) -> None:
        """Go on, if play is at rest, and show a newcomer the position."""
        at_rest = self._timer is None
        if at_rest and self.turn is not None:
            self._guarded(self._prompt)  # which shows it to those who asked for updates
            if newcomer is None or newcomer.updates or newcomer.seat == self.turn:
                return
        elif at_rest:
            self._after(0, self._deal)
        if newcomer and self.table.state:
            self._show([newcomer])

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._deadline = None

    def answer(self, seat: int, request: int, action: str | None) -> None:
        """A player's action. None asks for the safe action."""
        if seat != self.turn or request != self.played:
            raise Refusal("stale", f"{request} is not the id of a turn that waits for you")
        try:
            if action is None:
                return self._play_safely()
            self._state.play(action)
            self._go_on()
        except IllegalAction as error:
            raise Refusal("illegal", str(error)) from None
        except Exception:
            self._end_with_error()

    def plan(self, number: int, plan: SeatPlan) -> None:
        """A player's picks for the turns that all choose together."""
        left, seat = self.table.choosing_together, self._seating[number]
        if not (left and left[number]) or plan.hand != self._number or self._plan_of(seat).ready:
            raise Refusal("stale", "there is nothing for you to plan now")
        check_plan(self._state, number, plan, left)
        seat.plan = plan
        if plan.ready and number == self.turn:
            self._guarded(self._prompt)
        elif plan.ready:
            # A second `act` might be answered twice.
            others = (each for each in self._seating.connections if each.seat != self.turn)
            self._show([each for each in others if each.updates])

    def _plan_of(self, seat: Seat) -> SeatPlan:
        if seat.plan is None or seat.plan.hand != self._number:
            seat.plan = SeatPlan(self._number, [], ready=False)
        return seat.plan

    def hurry(self) -> None:
        """A player has rebought, or has declined to."""
        if self._awaiting_rebuy:
            self._after(0, self._deal)

    def hand_over(self, seat: int) -> None:
        """A bot has taken this seat from its player."""
        if seat == self.turn or self._timer is None or self._awaiting_rebuy:
            self.stop()
            self.resume()

    def _after(self, seconds: float, step: Callable[[], None]) -> None:
        self.stop()
        if seconds:
            self._timer = self._loop.call_later(seconds, self._guarded, step)
        else:
            self._timer = self._loop.call_soon(self._guarded, step)

    def _guarded(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception:
            self._end_with_error()

    def _end_with_error(self) -> None:
        """A fault in a game's rules ends this table and no other."""
        _log.exception("a table of %s failed", self.table.game.name)
        self._on_end("error")

    @property
    def _pace(self) -> float:
        pace, browser_pace = self._settings.pace, self._settings.browser_pace
        seated = (each for each in self._seating.connections if each.seat is not None)
        if browser_pace > pace and any(each.in_browser for each in seated):
            pace = browser_pace
        return 0 if not pace or self._seating.hurried else pace

    def _deal(self) -> None:
        self.stop()
        self._awaiting_rebuy = False
        if ending := self.ending:
            return self._on_end(ending)
        if self.table.over:  # unless somebody rebuys within a turn's time
            self._awaiting_rebuy = True
            return self._after(self._settings.clock, partial(self._on_end, "played"))
        if self._settings.needs_audience and not self._seating.connections:
            return
        state = self.table.deal()
        self._number += 1
        self._played_this_hand = 0
        self._hand_log.begin(self._number, state)
        if state.over:  # as when the blinds put everyone all-in
            self._settle()
        else:
            self._prompt()

    def _prompt(self) -> None:
        turn = self._state.turn
        assert turn is not None
        seat, together = self._seating[turn], self.table.choosing_together
        if together:
            self._start_clocks(turn)
        elif self._deadlines:
            self._deadlines = {}
            for each in filter(None, self._seating.seats):
                each.plan = None
        if self._played_this_hand >= self._limits.actions_a_hand:
            self._after(0, self._play_safely)
        elif seat.bot and not together and (pace := self._pace):
            self._after(pace, partial(self._ask, seat.bot))
        elif seat.bot:
            self._ask(seat.bot)
        elif not together:
            self._start_clock(self._clock_of(seat))
        elif self._plan_of(seat).ready:
            return self._after(0, self._play_planned)
        else:
            self._start_clock(max(0, self._deadlines[turn] - self._loop.time()))
        self._show([e for e in self._seating.connections if e.updates or e.seat == turn])
        self._tell_bots("follow")

    def _clock_of(self, seat: Seat) -> float:
        """The others wait half as long each time for a player who stays away."""
        clock = self._settings.clock
        if seat.missed:
            return min(clock, max(clock * 0.5**seat.missed, _LEAST_CLOCK_WHEN_AWAY))
        return clock

    def _start_clocks(self, turn: int) -> None:
        """A client that cannot plan learns of the choice only at its turn, so its clock waits."""
        for number, seat in enumerate(self._seating.seats):
            if seat and (number == turn or "plan" in seat.sends):
                self._deadlines.setdefault(number, self._loop.time() + self._clock_of(seat))

    def _start_clock(self, seconds: float) -> None:
        deadline = self._loop.time() + seconds
        # The last turn's timer serves if it rings first, as a new one for each turn is costly.
        if self._deadline is None or deadline < self._deadline:
            self._after(seconds, self._check_clock)
        self._deadline = deadline

    def _check_clock(self) -> None:
        assert self._deadline is not None
        left = self._deadline - self._loop.time()
        self.stop()
        if left > _TIMER_SLACK_SECONDS:
            self._start_clock(left)
        else:
            self._time_out()

    def _ask(self, bot: HouseBot) -> None:
        seconds = max(self._settings.clock, self._limits.bot_seconds)
        answered = partial(self._bot_answered, self.played)
        self._after(seconds, partial(answered, Fault("timeout", f"no move in {seconds:g} s")))
        view = self._state.view(self._state.turn)
        bot.ask(view, lambda answer: self._guarded(partial(answered, answer)))

    def _bot_answered(self, request: int, answer: Any) -> None:
        seat = self.turn
        if request != self.played or seat is None or self._timer is None:
            return
        if fault := turns.play_answer(self._state, answer):
            self._report(seat, fault)
            turns.play_safe_action(self._state)
        self._go_on()

    def _report(self, seat: int, fault: Fault) -> None:
        if (seat, fault.kind) not in self._faults_told:
            self._faults_told.add((seat, fault.kind))
            self._settings.on_notice(f"{self._seating[seat].name} had a fault: {fault.reason}")

    def _time_out(self) -> None:
        assert self.turn is not None
        seat = self._seating[self.turn]
        if seat.connection:
            picked = seat.plan and seat.plan.actions
            played = "your picks were kept" if picked else "the safe default was played"
            late = Refusal("timeout", f"your clock ran out, and {played}")
            seat.connection.refuse(late, id=self.played)
        else:
            seat.missed += 1
        if self.table.choosing_together:
            self._plan_of(seat).ready = True
            self._play_planned()
        else:
            self._play_safely()

    def _play_planned(self) -> None:
        assert self.turn is not None
        self._plan_of(self._seating[self.turn]).play_next(self._state)
        self._go_on()

    def _play_safely(self) -> None:
        turns.play_safe_action(self._state)
        self._go_on()

    def _go_on(self) -> None:
        self.played += 1
        self._played_this_hand += 1
        self._hand_log.save(self._state)
        if self._state.over:
            self._settle()
        else:
            self._prompt()

    def _settle(self) -> None:
        self.stop()
        self._add_up()
        self._show(self._seating.connections)
        self._tell_bots("observe")
        self._on_hand(self._state)
        if ending := self.ending:
            self._on_end(ending)
        else:
            self._after(_PAUSE_BETWEEN_HANDS * self._pace, self._deal)

    def _tell_bots(self, hook: Hook) -> None:
        for number, seat in enumerate(self._seating.seats):
            if seat and seat.bot and seat.bot.may_have(hook):
                seat.bot.tell(hook, self._state.view(number), partial(self._report, number))

    def _show(self, connections: Iterable[Connection]) -> None:
        texts: dict[tuple[int | None, ViewForm], bytes] = {}  # spectators share one
        for connection in connections:
            seat, form = viewer = connection.seat, connection.form
            if viewer not in texts:
                texts[viewer] = with_view(self._position(seat), self._state.view(seat), form)
            connection.send_encoded(texts[viewer])

    def _position(self, seat: int | None) -> Message:
        message: Message = {"type": "observe", "hand": self._number, "totals": self.totals}
        if (turn := self._state.turn) is not None:
            clock = self._deadline and round(max(0.0, self._deadline - self._loop.time()), 2)
            message.update(type="act" if seat == turn else "view", id=self.played, clock=clock)
            if self._deadlines:
                message["together"] = self._together(seat)
        return message

    def _together(self, number: int | None) -> Message:
        left = self.table.choosing_together
        plans = [self._plan_of(self._seating[each]) for each in range(len(left))]
        waiting = [each for each, plan in enumerate(plans) if left[each] and not plan.ready]
        told: Message = {"waiting": waiting}
        if number is not None:
            deadline = self._deadlines.get(number)
            clock = deadline and round(max(0.0, deadline - self._loop.time()), 2)
            told.update(picked=plans[number].actions, clock=clock)
        return told

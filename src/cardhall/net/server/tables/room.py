"""One live table and the people at it: who comes and goes, and how it starts and ends."""

import secrets
import time
from collections.abc import Callable, Collection
from typing import Any

from pydantic_core import to_json

from cardhall.core.catalog import game_description
from cardhall.core.events import jsonable
from cardhall.core.state import State
from cardhall.core.table import Table
from cardhall.net.server.limits import Limits
from cardhall.net.server.refusal import Refusal
from cardhall.net.server.schemas import Ending, Status
from cardhall.net.server.store import Store, StoredTable
from cardhall.net.server.tables.hand_log import HandLog
from cardhall.net.server.tables.house_bot import HouseBot
from cardhall.net.server.tables.messages import hello
from cardhall.net.server.tables.referee import Referee
from cardhall.net.server.tables.seats import OwnResult, Seat, Seating, digest_of
from cardhall.net.server.tables.settings import TableSettings
from cardhall.net.server.tables.standings import standings
from cardhall.net.server.tables.together import SeatPlan
from cardhall.net.server.transport.connection import Connection


class Room:
    def __init__(
        self,
        table: Table,
        settings: TableSettings,
        *,
        store: Store,
        limits: Limits,
        stand_in: Callable[[], HouseBot],
        table_id: str | None = None,
    ) -> None:
        self.id = table_id or secrets.token_hex(16 if settings.private else 5)
        self.game, self.table, self.settings = table.game, table, settings
        self.seating = Seating(self.game.seats)
        self.referee = Referee(
            table,
            self.seating,
            settings,
            limits=limits,
            log=HandLog(store, self.id),
            on_hand=self._hand_ended,
            on_end=self.finish,
        )
        self.status: Status = "waiting"
        self.created = time.time()
        self.creator: str | None = None
        """The address that asked for the table, if it was another machine."""
        self.rematch_of: str | None = None
        self.on_status: list[Callable[[Room], None]] = []
        self._store, self._limits, self._stand_in = store, limits, stand_in
        self._ending: Ending | None = None
        self._empty_since = time.monotonic()

    @property
    def open_seats(self) -> list[int]:
        return self.seating.open_seats(self.settings.join_order)

    @property
    def allows_insight(self) -> bool:
        return self.settings.insight or self.game.seats - len(self.seating.bots) == 1

    @property
    def _winners(self) -> list[int]:
        if self._ending != "played":
            return []
        totals = self.referee.totals
        leaders = [seat for seat, total in enumerate(totals) if total == max(totals)]
        return list(self.table.winners) or leaders

    def summary(self) -> dict[str, Any]:
        """The protocol's table object. It holds nothing that a spectator may not know."""
        table, settings = self.table, self.settings
        out = [seat for seat in range(self.game.seats) if table.is_out(seat)]
        sheet = [list(scores) for scores in self.referee.score_sheet]
        return {
            "id": self.id,
            **game_description(self.game),
            "table_options": jsonable(table.options),
            "status": self.status,
            "seats": [seat.summary() if seat else None for seat in self.seating.seats],
            "teams": jsonable(self.game.teams),
            "hands": table.hands,
            "max_hands": settings.hands,
            "totals": list(self.referee.totals),
            "out": out,
            "may_rebuy": list(filter(table.may_rebuy, out)) if self.status == "playing" else [],
            "levels": jsonable(table.levels()),
            "score_sheet": sheet if table.running_scores else None,
            "winners": self._winners,
            "ending": self._ending,
            "private": settings.private,
            "clock": settings.clock,
            "pace": settings.pace,
            "insight": self.allows_insight,
            "spectators": self.seating.spectators,
            "created": self.created,
        }

    def _announce(self, connections: Collection[Connection]) -> None:
        if connections:
            text = to_json({"type": "table", "table": self.summary()})
            for connection in connections:
                connection.send_encoded(text)

    def seats_changed(self, mover: Connection | None = None) -> None:
        """Store the seats, tell everyone else, and start if all are taken."""
        starts = self.status == "waiting" and not self.open_seats
        if starts:
            self.status = "playing"
        self._save()
        self._announce([each for each in self.seating.connections if each is not mover])
        if starts:
            self.referee.resume()
            self._report_status()

    def sit(
        self, connection: Connection, name: str, token: str, wanted: int | None, *, user_bot: bool
    ) -> None:
        if not self.open_seats:
            raise Refusal("full", "every seat at this table is taken")
        free = self.open_seats[0]
        number = free if wanted is None else self._available(wanted)
        name = self.seating.distinct_name(name or f"Player {number + 1}")
        self.seating.seats[free] = Seat(
            name, digest_of(token), user_bot=user_bot, connection=connection, sends=connection.sends
        )
        self.seating.swap(free, number)
        self.seating.connections.append(connection)
        self.settings.on_notice(f"{name} took seat {number}")
        self.seats_changed(connection)
        connection.send(hello(self.summary(), number, token))

    def move(self, connection: Connection, token: str, wanted: int) -> None:
        """Change seats before the start."""
        assert connection.seat is not None
        if self.status != "waiting":
            raise Refusal("refused", "this table has started")
        if wanted != connection.seat:
            self.seating.swap(connection.seat, self._available(wanted, "refused"))
            self.settings.on_notice(f"{self.seating[wanted].name} moved to seat {wanted}")
            self.seats_changed(connection)
        connection.send(hello(self.summary(), wanted, token))

    def _available(self, wanted: int, code: str = "full") -> int:
        choices = [
            number
            for number, seat in enumerate(self.seating.seats)
            if seat is None or (seat.bot and not self.settings.fixed_bots)
        ]
        if wanted not in choices:
            listed = ", ".join(map(str, choices))
            words = f"seat {wanted} is not free; the free seats are {listed}"
            raise Refusal(code, words, seat=wanted, free=choices)
        return wanted

    def reseat(self, connection: Connection, number: int, token: str) -> None:
        seat = self.seating[number]
        if seat.left:
            raise Refusal("refused", "you left this seat, and a bot has taken it")
        if old := seat.connection:
            self.seating.connections.remove(old)
            old.refuse(Refusal("replaced", "another connection took this seat"), fatal=True)
        seat.connection, seat.missed, connection.seat = connection, 0, number
        seat.sends = connection.sends
        self.settings.on_notice(f"{seat.name} is back")
        self._admit(connection, token)

    def watch(self, connection: Connection) -> None:
        if self.seating.spectators >= self._limits.spectators:
            raise Refusal("limit", f"a table has at most {self._limits.spectators} spectators")
        self._admit(connection, None)

    def _admit(self, connection: Connection, token: str | None) -> None:
        others = list(self.seating.connections)
        self.seating.connections.append(connection)
        connection.send(hello(self.summary(), connection.seat, token))
        self._announce([each for each in others if token or each.updates])
        if self.status == "playing":
            self.referee.resume(connection)

    def detach(self, connection: Connection) -> None:
        """A connection has closed. Its seat stays held."""
        connections = self.seating.connections
        if connection not in connections:
            return
        connections.remove(connection)
        self._empty_since = time.monotonic()
        if connection.seat is not None:
            seat = self.seating[connection.seat]
            seat.connection, seat.gone_since = None, time.monotonic()
            self.settings.on_notice(f"{seat.name} lost the connection")
        was_player = connection.seat is not None
        self._announce([each for each in connections if was_player or each.updates])

    def skip(self, number: int) -> None:
        """A player who is out of the game no longer holds it to its pace."""
        if not self.table.is_out(number):
            raise Refusal("refused", "only a player who is out of the game may skip to its end")
        self.seating[number].skipping = True
        self.referee.hurry()

    def plan(self, number: int, plan: SeatPlan) -> None:
        self.referee.plan(number, plan)
        self._save()

    def rebuy(self, number: int) -> None:
        if number not in self.summary()["may_rebuy"]:
            raise Refusal("refused", "only a player who is out, at a table with rebuys, may rebuy")
        self.table.rebuy(number)
        self.seating[number].skipping = False
        self._announce(self.seating.connections)
        self.referee.hurry()

    def leave(self, number: int) -> None:
        seat = self.seating[number]
        if seat.connection:
            self.seating.connections.remove(seat.connection)
            self._empty_since = time.monotonic()
            seat.connection = None
        if self.status == "waiting":
            self.settings.on_notice(f"{seat.name} left")
            self.seating.seats[number] = None
            return self.seats_changed()
        in_hand = self.referee.turn is not None and not self.table.is_out(number)
        hands = self.table.hands_of(number)
        seat.own_result = OwnResult(hands, self.referee.totals[number], in_hand)
        seat.bot = self._stand_in()
        if self.settings.ends_on_leave:
            self.settings.on_notice(f"{seat.name} left")
            return self.finish("left")
        self.settings.on_notice(f"{seat.name} left, and the bot {seat.bot.name} takes the seat")
        self.seats_changed()
        self.referee.hand_over(number)

    def tidy(self) -> None:
        """Let go of players who are long gone, and of a table that nobody comes to."""
        now, grace = time.monotonic(), self.settings.grace
        if grace is None and self.status == "waiting":
            grace = self._limits.waiting_seat_seconds
        for number, seat in enumerate(self.seating.seats if grace is not None else ()):
            gone = seat and not seat.bot and not seat.connection and now - seat.gone_since
            if gone and gone > (grace or 0) and self.status != "finished":
                self.leave(number)
        idle = now - self._empty_since > self._limits.idle_seconds
        if idle and self.settings.needs_audience and not self.seating.connections:
            self.finish("abandoned")

    def _hand_ended(self, state: State) -> None:
        for number, seat in enumerate(self.seating.seats):
            if seat and seat.own_result and seat.own_result.in_hand:
                seat.own_result.settle(state.payoffs[number])
                self._save()
        if self.settings.on_hand:
            self.settings.on_hand(state, self.seating.names)
        followers = [each for each in self.seating.connections if each.updates]
        if followers and not self.referee.ending:  # else `end` says it all
            self._announce(followers)

    def finish(self, ending: Ending) -> None:
        """A hand that is still in play counts for nothing."""
        if self.status == "finished":
            return
        self.status, self._ending = "finished", ending
        self.shut()
        ended = {"type": "end", "table": self.summary()}
        self._save()
        if self.table.hands and not self.settings.private:
            played = standings(self.seating, self.table, self.referee.totals, self._winners)
            self._store.add_standings(self.game, played)
        for connection in self.seating.connections:
            connection.send(ended)
            connection.close()
        self.seating.connections = []
        self._report_status()

    def shut(self) -> None:
        """Stop the clock and the bots."""
        self.referee.stop()
        for bot in self.seating.bots:
            bot.close()

    def _save(self) -> None:
        finished = time.time() if self.status == "finished" else None
        self._store.save_table(StoredTable(self.summary(), self.seating.holders), finished)

    def _report_status(self) -> None:
        for listener in self.on_status:
            listener(self)

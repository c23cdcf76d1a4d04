"""Every table of one server: creating, finding, restoring and tidying them."""

import asyncio
import hmac
import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.table import Table
from cardhall.core.view import View
from cardhall.net.server.game_catalog import GameCatalog, warm_up
from cardhall.net.server.limits import Buckets, Limits
from cardhall.net.server.refusal import Refusal
from cardhall.net.server.schemas import NewTable
from cardhall.net.server.store import Store, StoredTable
from cardhall.net.server.tables.house_bot import HouseBot
from cardhall.net.server.tables.room import Room
from cardhall.net.server.tables.seats import OwnResult, Seat, digest_of, seat_held
from cardhall.net.server.tables.settings import TableSettings
from cardhall.net.server.tables.together import SeatPlan
from cardhall.support.errors import CardhallError, quoted

_TIDY_SECONDS = 0.5
_log = logging.getLogger("cardhall.server")


class Lobby:
    """Use it on the event loop only. An `address` is None for the server's own machine."""

    def __init__(
        self,
        *,
        store: Store | None = None,
        catalog: GameCatalog | None = None,
        limits: Limits | None = None,
        password: str | None = None,
        can_create: bool = True,
    ) -> None:
        self.store = store or Store()
        self.catalog = catalog or GameCatalog()
        self.limits = limits or Limits()
        self.password = password or None
        self.can_create = can_create
        self.rooms: dict[str, Room] = {}
        self.connections = 0
        guesses = self.limits.wrong_passwords_a_minute
        self._guesses = Buckets(guesses / 60, guesses)
        self._rematching = asyncio.Lock()
        self._tidying: asyncio.TimerHandle | None = None

    def open(self) -> None:
        """Take up the tables in the store. Each rests until somebody connects to it."""
        for stored in self.store.unfinished_tables():
            try:
                self._restore(stored)
            except (ValueError, LookupError, TypeError) as error:  # it stays in the store
                _log.warning("a table of %s cannot go on: %s", stored.summary["game"], error)
        for game in {room.game.name: room.game for room in self.rooms.values()}.values():
            warm_up(game)
        self._tidy()

    def close(self) -> None:
        if self._tidying:
            self._tidying.cancel()
        for room in self.rooms.values():
            room.shut()
        self.store.commit()

    def _restore(self, stored: StoredTable) -> None:
        summary = stored.summary
        game = self.catalog.game_of(summary)
        settings = TableSettings(**stored.settings)
        room = self._room(game.table(**summary["table_options"]), settings, summary["id"])
        room.status, room.created = summary["status"], summary["created"]
        room.referee.restore(self.store.hands(room.id))
        for number, holder in enumerate(stored.holders):
            if holder:
                shown, bot = summary["seats"][number], holder["bot"]
                seat = room.seating.seats[number] = Seat(shown["name"], holder["digest"])
                seat.bot = bot and self._same_bot(game, bot)
                seat.user_bot = shown.get("user_bot", False)
                seat.sends = holder.get("sends", ())
                seat.plan = SeatPlan(**plan) if (plan := holder.get("plan")) else None
                if seat.left:  # an older store knows only the totals as they stood at its last save
                    saved = {"hands": summary["hands"], "total": summary["totals"][number]}
                    seat.own_result = OwnResult(**holder.get("own_result", saved))
        self.add(room)

    def _same_bot(self, game: Game, name: str) -> HouseBot:
        return self.catalog.bot(game, name if self.catalog.has_bot(game, name) else None)

    def _room(self, table: Table, settings: TableSettings, table_id: str | None = None) -> Room:
        stand_in = partial(self.catalog.bot, table.game)
        return Room(
            table,
            settings,
            store=self.store,
            limits=self.limits,
            stand_in=stand_in,
            table_id=table_id,
        )

    def add(self, room: Room) -> None:
        self.rooms[room.id] = room
        room.on_status.append(self._drop_if_finished)

    def _drop_if_finished(self, room: Room) -> None:
        if room.status == "finished":
            del self.rooms[room.id]
            self.store.keep_finished(self.limits.finished_tables)

    def _tidy(self) -> None:
        self._tidying = asyncio.get_running_loop().call_later(_TIDY_SECONDS, self._tidy)
        for room in list(self.rooms.values()):
            room.tidy()

    def check_password(self, given: str | None, address: str | None) -> None:
        if self.password is None:
            return
        if address and self._guesses[address].empty:
            raise Refusal("limit", "too many wrong passwords; wait a minute")
        if not given:
            raise Refusal("password", "this server needs a password")
        if not hmac.compare_digest(digest_of(given), digest_of(self.password)):
            if address:
                self._guesses[address].take()
            raise Refusal("password", "the password is wrong")

    def _check_space(self, address: str | None) -> None:
        if len(self.rooms) >= self.limits.tables:
            raise Refusal("limit", f"this server has its limit of {self.limits.tables:,} tables")
        most = self.limits.tables_an_address
        if address and sum(room.creator == address for room in self.rooms.values()) >= most:
            raise Refusal("limit", f"one address may have {most} unfinished tables")

    async def create(self, asked: NewTable, address: str | None = None) -> Room:
        self._check_can_create()
        self.check_password(asked.password, address)
        return await self._create(asked, address)

    async def rematch(self, table_id: str, token: str | None, address: str | None) -> Room:
        """A table like this one. All its players who ask get the same, while that one waits."""
        self._check_can_create()
        old = self.described(table_id)
        seat_of(token, old.holders)  # who has a token has given the password
        async with self._rematching:
            for room in self.rooms.values():
                if room.rematch_of == table_id and room.status == "waiting":
                    return room
            asked = NewTable(
                game=old.summary["game"],
                options=old.summary["options"] | old.summary["table_options"],
                bots=[holder["bot"] if holder else None for holder in old.holders],
                **old.settings,
            )
            room = await self._create(asked, address)
            room.rematch_of = table_id
            return room

    def leave(self, table_id: str, token: str | None) -> None:
        """Give up a token's seat, whether or not its player is connected."""
        number = seat_of(token, self.described(table_id).holders)
        if (room := self.rooms.get(table_id)) and not (seat := room.seating[number]).left:
            if seat.connection:
                seat.connection.refuse(Refusal("refused", "you left this table"), fatal=True)
            room.leave(number)
        self._commit()

    def _commit(self) -> None:
        if not self.store.commit():
            raise Refusal("refused", "the server cannot store tables", 503)

    def _check_can_create(self) -> None:
        if not self.can_create:
            raise Refusal("refused", "this server hosts one table, and creates no others")

    async def _create(self, asked: NewTable, address: str | None) -> Room:
        self._check_space(address)
        if (asked.hands or 0) > self.limits.hands:
            raise CardhallError(f"hands: a table plays at most {self.limits.hands:,}")
        seats = len(asked.bots) if len(asked.bots) > 1 else None
        table = await asyncio.to_thread(self.catalog.table, asked.game, asked.options, seats)
        game = table.game
        if len(asked.bots) > game.seats:
            raise CardhallError(f"bots: this table has {game.seats} seats, not {len(asked.bots)}")
        chosen = {seat: name for seat, name in enumerate(asked.bots) if name is not None}
        bots = await self._prepared(game, list(chosen.values()))
        kept = asked.model_dump(include={"clock", "pace", "private", "insight"})
        room = self._room(table, TableSettings(hands=asked.hands, **kept))
        room.creator = address
        for seat, bot in zip(chosen, bots, strict=True):
            room.seating.seat_bot(seat, bot)
        try:
            self._check_space(address)  # again, as others were served meanwhile
        except Refusal:
            room.shut()
            raise
        self.add(room)
        room.seats_changed()
        self._commit()
        return room

    async def fill(self, room: Room, name: str | None) -> None:
        """Give the empty seats to a bot, which starts the table."""
        if not self.can_create:
            raise Refusal("refused", "this table starts when all of its players have joined")
        if room.status != "waiting":
            raise Refusal("refused", "this table has started")
        bots = await self._prepared(room.game, [name] * len(room.open_seats))
        if room.status == "waiting":
            for seat in room.open_seats[: len(bots)]:
                room.seating.seat_bot(seat, bots.pop())
            room.seats_changed()
        for spare in bots:
            spare.close()

    async def _prepared(self, game: Game, names: Sequence[str | None]) -> list[HouseBot]:
        busy = self.catalog.outside_bots
        bots = [self.catalog.bot(game, name) for name in names]
        try:
            if self.catalog.outside_bots > max(busy, self.limits.outside_bots):
                raise Refusal("limit", "this server's own bots are all busy; try again later")
            for bot in bots:
                await _prepare(bot, game)
        except BaseException:
            for bot in bots:
                bot.close()
            raise
        return bots

    def public_rooms(self) -> list[Room]:
        return [room for room in self.rooms.values() if not room.settings.private]

    def default_room(self, token: str | None = None) -> Room:
        """The table that a token sits at; else the oldest public one, a waiting one first."""
        if token:
            digest = digest_of(token)
            for room in self.rooms.values():
                if any(
                    seat and seat.digest == digest and not seat.left for seat in room.seating.seats
                ):
                    return room
        if rooms := self.public_rooms():
            return next((room for room in rooms if room.status == "waiting"), rooms[0])
        raise Refusal("not_found", "no table is waiting for players on this server")

    def described(self, table_id: str) -> StoredTable:
        """A live or finished table."""
        if room := self.rooms.get(table_id):
            return StoredTable(room.summary(), room.seating.holders)
        if table_id.isascii() and (stored := self.store.finished_table(table_id)):
            return stored
        raise Refusal("not_found", f"there is no table {quoted(table_id)}")

    async def finished_hand(
        self, table_id: str, number: int, token: str | None
    ) -> tuple[State, list[str], int | None]:
        """The hand with every card, the players' names, and the seat whose view the token earns."""
        table = self.described(table_id)
        seat = None if token is None else seat_of(token, table.holders)
        hand = self.store.finished_hand(table_id, number) if 0 < number < 2**63 else None
        if hand is None:
            raise Refusal("not_found", f"this table has no finished hand {quoted(number)}")
        game = self.catalog.game_of(table.summary)
        state = await asyncio.to_thread(game.replay, hand.setup, hand.actions)
        return state, [each["name"] for each in table.summary["seats"]], seat

    def insight_view(self, table_id: str, token: str | None) -> View:
        """The present view of a token's seat, if its table allows the AI's opinion of it."""
        room = self.rooms.get(table_id)
        if room is None:
            raise Refusal("not_found", f"no table {quoted(table_id)} is in play")
        seat = seat_of(token, room.seating.holders)
        if room.seating[seat].left:
            raise Refusal("refused", "you left this seat, and a bot has taken it")
        if not room.allows_insight:
            raise Refusal("refused", "this table does not allow insight")
        if room.table.state is None:
            raise Refusal("refused", "this table has not started")
        return room.table.state.view(seat)


def seat_of(token: str | None, holders: Sequence[dict[str, Any] | None]) -> int:
    seat = seat_held(token or "", holders)
    if seat is None:
        raise Refusal("refused", "the token holds no seat at this table")
    return seat


async def _prepare(bot: HouseBot, game: Game) -> None:
    try:
        await asyncio.wrap_future(bot.prepare())
    except Exception as error:
        # The reason may name the operator's files or hosts, so only the operator gets it.
        _log.warning("%s cannot play %r: %s", bot.name, game, error)
        raise CardhallError(f"{bot.name} cannot play {game.name} with these options") from None

"""Who holds each seat of a table, and who is connected to it."""

import hashlib
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from cardhall.bots.lineup import free_name
from cardhall.net.entrants import MAX_NAME_LENGTH
from cardhall.net.server.refusal import Refusal
from cardhall.net.server.tables.house_bot import HouseBot
from cardhall.net.server.tables.together import SeatPlan
from cardhall.net.server.transport.connection import Connection
from cardhall.support.errors import quoted


@dataclass
class OwnResult:
    """What a player who left had played. The stand-in's hands are not theirs."""

    hands: int
    total: float
    in_hand: bool = False
    """Whether the hand in which they left is still in play."""

    def settle(self, payoff: float) -> None:
        """That hand counts if it is lost, so that leaving never escapes a loss."""
        self.hands, self.total, self.in_hand = self.hands + 1, self.total + min(0, payoff), False


@dataclass(eq=False)
class Seat:
    name: str
    digest: str | None = None
    """Of a player's token. None for a seat that was given to a bot."""
    bot: HouseBot | None = None
    """The seat's bot, or the stand-in for a player who left."""
    user_bot: bool = False
    """Whether the player is a program on the client's side."""
    own_result: OwnResult | None = None
    """Set once the player has left."""
    connection: Connection | None = None
    gone_since: float = field(default_factory=time.monotonic)
    missed: int = 0
    """Turns that ran out since the player was last connected."""
    skipping: bool = False
    """Whether the player is out of the game, and has asked to skip to its end."""
    sends: Sequence[str] = ()
    """The optional messages that the player's client can send."""
    plan: SeatPlan | None = None

    @property
    def left(self) -> bool:
        return self.digest is not None and self.bot is not None

    def summary(self) -> dict[str, Any]:
        is_bot = self.digest is None
        return {
            "name": self.name,
            "bot": is_bot,
            "connected": is_bot or self.connection is not None,
            "left": self.left,
            "user_bot": self.user_bot,
        }

    def holder(self) -> dict[str, Any]:
        """What the store keeps, and no client sees."""
        return {
            "digest": self.digest,
            "bot": self.bot and self.bot.name,
            "own_result": self.own_result and asdict(self.own_result),
            "sends": self.sends,
            "plan": self.plan and asdict(self.plan),
        }


class Seating:
    """A table's seats, with None for an open one, and its players' and spectators' connections."""

    def __init__(self, count: int) -> None:
        self.seats: list[Seat | None] = [None] * count
        self.connections: list[Connection] = []

    def __getitem__(self, number: int) -> Seat:
        """A seat that is taken."""
        seat = self.seats[number]
        assert seat is not None
        return seat

    @property
    def names(self) -> list[str]:
        return [seat.name if seat else "" for seat in self.seats]

    @property
    def players(self) -> list[Seat]:
        """The seats that were taken over the network."""
        return [seat for seat in self.seats if seat and seat.digest]

    @property
    def bots(self) -> list[HouseBot]:
        return [seat.bot for seat in self.seats if seat and seat.bot]

    @property
    def spectators(self) -> int:
        return sum(each.seat is None for each in self.connections)

    @property
    def deserted(self) -> bool:
        """Whether there were players, and all of them have left."""
        players = self.players
        return bool(players) and all(seat.left for seat in players)

    @property
    def hurried(self) -> bool:
        """Whether there were players, and none of them cares to follow the rest."""
        players = self.players
        return bool(players) and all(seat.left or seat.skipping for seat in players)

    @property
    def holders(self) -> list[dict[str, Any] | None]:
        return [seat.holder() if seat else None for seat in self.seats]

    def open_seats(self, first: Sequence[int] = ()) -> list[int]:
        order = dict.fromkeys([*first, *range(len(self.seats))])
        return [number for number in order if self.seats[number] is None]

    def seat_bot(self, number: int, bot: HouseBot) -> None:
        self.seats[number] = Seat(self.distinct_name(bot.name), bot=bot)

    def swap(self, one: int, other: int) -> None:
        self.seats[one], self.seats[other] = self.seats[other], self.seats[one]
        for number, seat in enumerate(self.seats):
            if seat and seat.connection:
                seat.connection.seat = number

    def distinct_name(self, name: str) -> str:
        """The name, with a suffix if somebody here has it in any letter case."""
        folded, taken = name.casefold(), {each.casefold() for each in self.names}
        return name + free_name(folded, taken).removeprefix(folded) if folded in taken else name


def digest_of(token: str) -> str:
    """Only this is kept, so neither the store nor a comparison's timing gives a token away."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def seat_held(token: str, holders: Sequence[dict[str, Any] | None]) -> int | None:
    digest = digest_of(token)
    return next((n for n, held in enumerate(holders) if held and held["digest"] == digest), None)


def checked_name(given: str | None) -> str:
    """The name tidied; empty if none was given."""
    name = " ".join(unicodedata.normalize("NFC", given or "").split())
    if len(name) > MAX_NAME_LENGTH:
        raise Refusal("malformed", f"a name has at most {MAX_NAME_LENGTH} characters")
    # Persian and emoji need the two joiners.
    if not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise Refusal("malformed", f"the name {quoted(name)} has a character that cannot be shown")
    return name

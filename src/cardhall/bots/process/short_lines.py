"""A short form of `act` and `action`, between Cardhall and its own host.

They are nearly all of the traffic, and JSON would take longer than a simple bot's move.

    @ID SEAT HAND PLAYERS DATA      the last two in hexadecimal
    =ID ACTION
"""

from binascii import hexlify, unhexlify

from cardhall.bots.protocol import Message
from cardhall.core.game import Game
from cardhall.core.view import View

REQUEST = b"@"


def request(number: int, view: View) -> bytes:
    players, hand = getattr(view, "_labels", ((), 0))
    fields = (number, view.seat or 0, hand, hexlify(bytes(players)), hexlify(view._data))
    return b"@%d %d %d %b %b\n" % fields


def read_request(line: bytes, game: Game) -> tuple[int, View]:
    number, seat, hand, players, data = line[1:-1].split(b" ")
    view = game.view_type(game, int(seat), unhexlify(data))
    if players:
        view._labels = unhexlify(players), int(hand)
    return int(number), view


def answer(number: int, action: str) -> bytes | None:
    """None for text that only JSON can carry."""
    is_plain = action.isascii() and action.isprintable()
    return b"=%d %b\n" % (number, action.encode()) if is_plain else None


def read_answer(line: bytes, number: int) -> Message | None:
    """The `action` message, if this line, without its end, answers that request."""
    start, _, action = line.partition(b" ")
    if start != b"=%d" % number:
        return None
    return {"type": "action", "id": number, "action": action.decode(errors="replace")}

"""The bot protocol: JSON objects, one a line on a pipe or one a frame on a WebSocket.

    dealer                                   bot
    hello    the game and the bot's seed     ready    what it wants to be sent
    act      id, clock, view                 action   the same id, and the action's text
    observe  id, its last view of a hand     done     the same id

In place of any answer a bot may send `error`. Both sides ignore keys that they do not know, so
adding a key or a type of message leaves the version as it is.
"""

import json
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, get_args

from pydantic_core import PydanticSerializationError, from_json, to_json

from cardhall.bots.turns import FAULT_KINDS, Fault
from cardhall.core.catalog import game_description
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.support.errors import CardhallError, printable, quoted, unknown

VERSION = 1
MAX_REPLY_BYTES = 65_536
"""The longest message from a bot. A dealer's may be longer, as a view holds a hand's history."""
_MAX_REASON, _MAX_TRACEBACK = 500, 8000

Message: TypeAlias = dict[str, Any]
ViewForm = Literal["json", "packed", "both"]
"""`view.to_dict()` under the key `view`, `view.pack()` under the key `packed`, or both."""


class ProtocolError(CardhallError):
    """The other side sent something that the protocol does not allow."""


def _json(message: Mapping[str, Any]) -> bytes:
    try:
        if (data := to_json(message)).isascii():  # several times as fast as json
            return data
    except PydanticSerializationError:  # as for half of a surrogate pair, which json escapes
        pass
    return json.dumps(message, separators=(",", ":")).encode()


def encode(message: Mapping[str, Any]) -> str:
    """ASCII, with no line break."""
    return _json(message).decode()


def line(message: Mapping[str, Any]) -> bytes:
    """A message for a pipe: ASCII, then a line break."""
    return _json(message) + b"\n"


def _parse(text: str | bytes) -> Any:
    try:
        return from_json(text)
    except (ValueError, TypeError):  # the quick parser is stricter than the protocol
        return json.loads((text if isinstance(text, str) else text.decode()).removeprefix("\ufeff"))


def decode(text: str | bytes, *, limit: int | None = MAX_REPLY_BYTES) -> Message:
    """A message, which is sure to have a `type` that is text."""
    if limit is not None and len(text) > limit:
        raise ProtocolError(f"a message is at most {limit:,} bytes")
    try:
        message = _parse(text)
    except (ValueError, RecursionError):
        raise ProtocolError(f"a message is JSON in UTF-8, not {quoted(text[:100])}") from None
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise ProtocolError(f'a message is a JSON object with a "type", not {quoted(message)}')
    return message


def check_version(message: Mapping[str, Any]) -> None:
    version = message.get("protocol")
    if type(version) is not int or version != VERSION:
        raise ProtocolError(
            f"the other side speaks protocol {quoted(version)}, and this Cardhall speaks "
            f"{VERSION}; upgrade the older side"
        )


def hello(game: Game, **more: Any) -> Message:
    """`described_game` reads it back."""
    return {"type": "hello", "protocol": VERSION, **game_description(game), **more}


def ready(form: ViewForm = "json", **more: Any) -> Message:
    return {"type": "ready", "protocol": VERSION, "views": form, **more}


def act(request: int, view: View, clock: float | None, form: ViewForm = "json") -> Message:
    """`clock` is the seconds left for this move, or None for no limit."""
    return {"type": "act", "id": request, "clock": clock, **_view_fields(view, form)}


def action(request: int, text: str, note: str = "") -> Message:
    return {"type": "action", "id": request, "action": text, **({"note": note} if note else {})}


def observe(view: View, form: ViewForm = "json", request: int | None = None) -> Message:
    """Only one with an id is answered."""
    numbered = {} if request is None else {"id": request}
    return {"type": "observe", **numbered, **_view_fields(view, form)}


def done(request: int) -> Message:
    return {"type": "done", "id": request}


def error(request: int | None, fault: Fault) -> Message:
    told = {"reason": fault.reason[:_MAX_REASON], "traceback": fault.traceback[-_MAX_TRACEBACK:]}
    halt = {"halt": fault.halt} if fault.halt else {}
    return {"type": "error", "id": request, "kind": fault.kind, **told, **halt}


def _view_fields(view: View, form: ViewForm) -> Message:
    if form == "json":
        return {"view": view.to_dict()}
    fields: Message = {"view": view.to_dict()} if form == "both" else {}
    fields["packed"] = view.pack()
    if labels := getattr(view, "_labels", None):
        fields["players"], fields["hand_id"] = labels
    return fields


def read_form(message: Mapping[str, Any]) -> ViewForm:
    """The form of view that a `ready` asks for."""
    form: ViewForm = message.get("views", "json")
    if form not in get_args(ViewForm):
        raise ProtocolError(str(unknown("form of views", form, get_args(ViewForm))))
    return form


def read_view(message: Mapping[str, Any], game: Game) -> View:
    if "packed" not in message:
        raise ProtocolError('the message has no "packed" view')
    view = game.unpack(message["packed"])
    if isinstance(players := message.get("players"), list):
        view._labels = players, message.get("hand_id", 0)
    return view


def read_id(message: Mapping[str, Any]) -> int:
    request = message.get("id")
    if type(request) is not int:
        raise ProtocolError(f'an answer repeats the request\'s "id", not {quoted(request)}')
    return request


def read_action(message: Mapping[str, Any]) -> str:
    text = message.get("action")
    if not isinstance(text, str):
        raise ProtocolError(f'the "action" is text, such as one of "legal", not {quoted(text)}')
    return text


def read_fault(message: Mapping[str, Any]) -> Fault:
    """What an `error` reports, made safe to print."""
    kind = message.get("kind")
    reason = str(message.get("reason") or "it reported an error")[:_MAX_REASON]
    lines = str(message.get("traceback") or "")[-_MAX_TRACEBACK:].split("\n")
    return Fault(
        kind if kind in FAULT_KINDS else "crash",
        printable(reason),
        "\n".join(map(printable, lines)),
        halt=message["halt"] if message.get("halt") in ("outage", "refused") else None,
    )

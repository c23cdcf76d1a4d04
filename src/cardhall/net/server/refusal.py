"""How the server says no, over HTTP and over a WebSocket alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardhall.support.errors import CardhallError, printable

_STATUS = {
    "malformed": 400,
    "password": 403,
    "refused": 403,
    "not_found": 404,
    "full": 409,
    "limit": 429,
}


class Refusal(CardhallError):
    def __init__(self, code: str, words: str, status: int | None = None, **facts: Any) -> None:
        """`facts` let a client word it in its own way."""
        super().__init__(words)
        self.facts = facts
        self.code = code
        self.status = status or _STATUS.get(code, 400)

    def to_dict(self) -> dict[str, Any]:
        return {"code": self.code, "error": printable(str(self)), **self.facts}


def as_refusal(error: CardhallError) -> Refusal:
    return error if isinstance(error, Refusal) else Refusal("malformed", str(error))


def invalid(problems: Sequence[Mapping[str, Any]]) -> Refusal:
    """Pydantic's first complaint, in one line and without the value, which may be secret."""
    place = ".".join(str(part)[:40] for part in problems[0]["loc"] if part != "body")
    if problems[0]["type"] == "json_invalid" or not place:
        return Refusal("malformed", "the body must be a JSON object, sent as application/json")
    return Refusal("malformed", f"{place}: {problems[0]['msg']}")

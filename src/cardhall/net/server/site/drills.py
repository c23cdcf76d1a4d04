"""A hand for practice. The page sends the choices so far, and the server keeps nothing."""

import hashlib
import secrets
from typing import Any

from pydantic import BaseModel, Field

from cardhall.net.server.site.work_queue import checkpoint
from cardhall.support.errors import CardhallError

_SECRET = secrets.token_bytes(16)  # so that a deal's number tells nothing of the others' cards


class DrillHand(BaseModel):
    deal: int = Field(ge=0, le=2**53, description="The same number gives the same cards.")
    any_seat: bool = Field(False, description="Or else the seat that acts at the node.")
    choices: list[str] = Field([], max_length=50)

    def played(self, solved: Any, node: Any, *, streets: int = 3) -> dict[str, Any]:
        """The table after the choices, what each of them cost, and any `actions` now open."""
        from cardhall.poker import Drill

        if len(node.actions) < 2:
            raise CardhallError("practice starts where a player has a choice")
        seed = int.from_bytes(hashlib.blake2b(str(self.deal).encode(), key=_SECRET).digest())
        seat = None if self.any_seat else node.player
        drill = Drill(solved, seat=seat, node=node.path, streets=streets, seed=seed)
        drill.deal()
        for action in self.choices:
            checkpoint()
            drill.play(action)
        return (
            {"actions": []}
            | (drill.question or drill.table)
            | {"choices": drill.choices, "unit": drill.unit}
        )

"""A euchre table: the deal moves left, and the first team to reach the target wins."""

from typing import Any

from cardhall.core.table import Table
from cardhall.games.euchre.record import SEATS
from cardhall.games.euchre.view import TEAMS


class EuchreTable(Table):
    @property
    def score(self) -> tuple[int, ...]:
        """Each team's points: seats 0 and 2, then 1 and 3."""
        return self.state.view(None).score if self.state else (0, 0)

    @property
    def running_scores(self) -> tuple[int, ...]:
        return self.score * 2

    @property
    def winners(self) -> tuple[int, ...]:
        score = self.score
        return TEAMS[score[1] > score[0]] if max(score) >= self.game.options["target"] else ()

    def next_setup(self) -> dict[str, Any]:
        if self.state is None:
            return {}
        return {"dealer": (self.state.view(None).dealer + 1) % SEATS, "score": self.score}

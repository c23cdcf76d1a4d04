"""Hand after hand among the same seats."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from cardhall.core.compiled.layout import Seen
from cardhall.core.options import Option, read_options
from cardhall.core.state import State
from cardhall.jit.streams import stream_bytes
from cardhall.support.errors import CardhallError
from cardhall.support.seeds import checked_seed

if TYPE_CHECKING:
    from cardhall.core.game import Game


class Table:
    """`while not table.over: state = table.deal(); ...`. Finished hands count by themselves.

    This base plays on for ever and adds up payoffs. A game's own table overrides `next_setup`,
    and `winners` if its play has an end.

    >>> table = cardhall.game("holdem").table(seed=1)
    >>> table.deal().play("fold")
    >>> table.hands, table.totals, table.places
    (1, (1, -1), (1, 2))
    """

    accepts: ClassVar[Mapping[str, Option]] = {}
    """The table's options, by name."""

    def __init__(self, game: "Game", *, seed: int | None = None, **options: Any) -> None:
        self.game = game
        self.options = read_options(f"{game.name} table", self.accepts, options)
        self._seed = None if seed is None else checked_seed(seed)
        self._totals: tuple[float, ...] = (0,) * game.seats
        self._hands = 0
        self.state: State | None = None
        """The hand in play, or the last one."""
        self.asks_to_rebuy: Callable[[int], bool] = lambda seat: False
        """Whether a seat waits for `rebuy`. Where there are rebuys, the others get them unasked."""

    @classmethod
    def whole_game_options(cls, game: "Game", given: Mapping[str, Any]) -> dict[str, Any]:
        """The checked options of a table whose play must end, as in a match of whole games."""
        return cls(game, **given).options

    def deal(self, **setup: Any) -> State:
        """The next hand. To restore a table, deal each stored hand's `setup` and replay it."""
        if self.state and not self.state.over:
            raise CardhallError("finish this hand before dealing the next")
        if self.over:
            raise CardhallError("play at this table is over")
        deals = stream_bytes(self._seed, "deals")
        state = self.game.deal_from(deals, self.hands, {**self.next_setup(), **setup})
        self._totals, self._hands, self.state = self.totals, self.hands, state
        return state

    @property
    def hands(self) -> int:
        """How many hands have finished."""
        return self._hands + bool(self.state and self.state.over)

    @property
    def totals(self) -> tuple[float, ...]:
        """Each seat's payoffs, added up."""
        if not self.state:
            return self._totals
        return tuple(map(sum, zip(self._totals, self.state.payoffs, strict=True)))

    @property
    def over(self) -> bool:
        """Whether the whole game has ended."""
        return bool(self.winners)

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won the whole game. Empty while play goes on."""
        return ()

    @property
    def places(self) -> tuple[int, ...]:
        """By seat, its place as things stand, from 1. Seats that tie share the better place."""
        standing = self._standing()
        return tuple(1 + sum(other > own for other in standing) for own in standing)

    def _standing(self) -> Sequence[Any]:
        """By seat, something that compares higher for a better place."""
        winners = self.winners
        return [(seat in winners, total) for seat, total in enumerate(self.totals)]

    @property
    def prize_shares(self) -> tuple[float, ...] | None:
        """By seat, the share of the prize pool that its place pays. None without prizes."""
        return None

    @property
    def levels_text(self) -> str:
        """How the stakes rise, in words. Empty if they do not."""
        return ""

    def levels(self) -> list[dict[str, Any]]:
        """As JSON, the stakes of the latest hand and those to come, each with its first `hand`."""
        return []

    @property
    def running_scores(self) -> tuple[int, ...]:
        """By seat, the score that decides the game. Empty where the payoffs do."""
        return ()

    @property
    def has_end(self) -> bool:
        """Whether play can end by itself."""
        return type(self).winners is not Table.winners

    @property
    def choosing_together(self) -> tuple[int, ...]:
        """While no seat's choice bears on another's, how many actions each has yet to take."""
        return ()

    def is_out(self, seat: int) -> bool:
        """Whether a seat has left the game."""
        return False

    def hands_of(self, seat: int) -> int:
        """How many of the finished hands a seat was dealt."""
        return self.hands

    def may_rebuy(self, seat: int) -> bool:
        """Whether a seat is out, and may buy in again."""
        return False

    def rebuy(self, seat: int) -> None:
        """Bring such a seat back for the next hand."""
        raise CardhallError("only a player who is out of chips at a table with rebuys may rebuy")

    def next_setup(self) -> dict[str, Any]:
        """What the next hand inherits, as keywords of `game.deal`."""
        return {}


class ScoreTable(Table):
    """For a game whose rules add each hand's points to a public field `scores`, one a seat.

    The scores carry over from hand to hand, and the best one wins when play is `finished`.
    """

    lowest_wins: ClassVar[bool] = False
    """Whether points count against a seat."""

    def __init__(self, game: "Game", *, seed: int | None = None, **options: Any) -> None:
        field = game.layout.declared.get("scores")
        if not field or field.seen is not Seen.PUBLIC or field.shape != (game.rules.max_seats,):
            declaration = f'"scores": public(np.int16, {game.rules.max_seats})'
            raise CardhallError(f"a ScoreTable needs the field {declaration}")
        super().__init__(game, seed=seed, **options)

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's running score."""
        seats = self.game.seats
        return tuple(self.state.read("scores")[:seats]) if self.state else (0,) * seats

    @property
    def running_scores(self) -> tuple[int, ...]:
        return self.scores

    @property
    def has_end(self) -> bool:
        kind = type(self)
        own_end = kind.finished is not ScoreTable.finished or kind.winners is not ScoreTable.winners
        return own_end or "target" in self.game.options

    def finished(self) -> bool:
        """Asked between hands. By default, whether a score has reached the option `target`."""
        return bool(max(self.scores) >= self.game.options.get("target", math.inf))

    @property
    def winners(self) -> tuple[int, ...]:
        if not (self.state and self.state.over and self.finished()):
            return ()
        best = min(self.scores) if self.lowest_wins else max(self.scores)
        return tuple(seat for seat, score in enumerate(self.scores) if score == best)

    def _standing(self) -> Sequence[Any]:
        return [-score if self.lowest_wins else score for score in self.scores]

    def next_setup(self) -> dict[str, Any]:
        return {"scores": list(self.state.read("scores"))} if self.state else {}

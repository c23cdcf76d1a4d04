"""A hold'em table: the button moves, blinds may rise, and broke seats leave."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.core.game import Game
from cardhall.core.options import Choice, Number, Option
from cardhall.core.table import Table
from cardhall.poker_table import stakes
from cardhall.poker_table.record import MAX_CHIPS
from cardhall.support.errors import CardhallError, quoted

_HAND = Number(0, "Double the blinds and antes after this many hands; 0 for never.", 0, 10**9)
_FREEZEOUT_DOUBLING = 20


@dataclass(frozen=True)
class Schedule(Option):
    """Blinds by the hand, counted from 1, in which they start: `{11: (2, 4)}` or `11:2/4`."""

    def read(self, name: str, value: Any) -> Any:
        try:
            if isinstance(value, str):
                value = dict(level.split(":") for level in value.replace(",", " ").split())
            levels = dict(value).items()
        except (TypeError, ValueError):
            raise CardhallError(
                f"{name} must be like 11:2/4,21:5/10, not {quoted(value)}"
            ) from None
        return tuple(
            sorted(
                (_HAND.read(f"a hand in {name}", hand), stakes.checked_blinds(blinds, MAX_SEATS))
                for hand, blinds in levels
            )
        )


class HoldemTable(Table):
    accepts: ClassVar[Mapping[str, Option]] = {
        "stacks": Choice("carry", "Whether chips carry over between hands.", ("carry", "reset")),
        "double_every": _HAND,
        "schedule": Schedule((), "Blinds by the hand in which they start: 11:2/4,21:5/10."),
    }

    @classmethod
    def whole_game_options(cls, game: Game, given: Mapping[str, Any]) -> dict[str, Any]:
        """A freezeout, whose blinds double unless they are told how to rise."""
        usual = {} if "schedule" in given else {"double_every": _FREEZEOUT_DOUBLING}
        options = cls(game, **{**usual, **given}).options
        if options["stacks"] == "reset":
            raise CardhallError("with stacks=reset a game never ends; use --deals")
        return options

    @property
    def stacks(self) -> tuple[int, ...]:
        """Each seat's chips after the hands that have finished."""
        start = stakes.one_a_seat("stack", self.game.options["stack"], self.game.seats)
        if self.options["stacks"] == "reset":
            return start
        return tuple(chips + int(won) for chips, won in zip(start, self.totals, strict=True))

    @property
    def blinds(self) -> tuple[int, ...]:
        """The blinds of the hand in play, or else of the next."""
        blinds = self.game.options["blinds"]
        for first_hand, level in self.options["schedule"]:
            if self.hands + 1 >= first_hand:
                blinds = level
        return self._doubled(blinds)

    def _doubled(self, amounts: tuple[int, ...]) -> tuple[int, ...]:
        every = self.options["double_every"]
        times = min(self.hands // every, MAX_CHIPS.bit_length()) if every else 0
        return tuple(min(chips << times, MAX_CHIPS) for chips in amounts)

    def _antes(self) -> tuple[int, ...]:
        return self._doubled(stakes.one_a_seat("ante", self.game.options["ante"], self.game.seats))

    def _playing(self) -> list[int]:
        """The stacks, with 0 for a seat that is out. Spread needs enough to post in full."""
        spread = self.game.options["betting"] == "spread"
        least = max(self.blinds) + max(self._antes()) if spread else 1
        return [chips if chips >= least else 0 for chips in self.stacks]

    def is_out(self, seat: int) -> bool:
        return not self._playing()[seat]

    @property
    def winners(self) -> tuple[int, ...]:
        if sum(map(bool, self._playing())) > 1:
            return ()
        stacks = self.stacks
        return tuple(seat for seat, chips in enumerate(stacks) if chips == max(stacks))

    def next_setup(self) -> dict[str, Any]:
        stacks, blinds = self._playing(), self.blinds
        button = self._next_button(stacks)
        posts, antes = stakes.forced_bets(stacks, button, blinds, self._antes())
        return {
            "button": button,
            "stacks": stacks,
            "posts": posts,
            "antes": antes,
            "big_blind": blinds[1],
        }

    def _next_button(self, stacks: list[int]) -> int:
        playing = [seat for seat, chips in enumerate(stacks) if chips]
        if self.state is None:
            return playing[-1]

        def after(seat: int) -> int:
            return next((later for later in playing if later > seat), playing[0])

        last = self.state.record
        if len(playing) > 2:
            return after(last["button"])
        # Heads-up it is the big blind that moves on, so that nobody posts it twice running.
        dealt_in = [last["dealt_in"] >> seat & 1 for seat in range(len(stacks))]
        return after(after(stakes.posting_order(dealt_in, int(last["button"]))[1]))

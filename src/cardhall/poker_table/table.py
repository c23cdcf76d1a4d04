"""A poker table: the button moves, blinds may rise, and broke seats leave."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.core.game import Game
from cardhall.core.options import Choice, Number, Option
from cardhall.core.state import State
from cardhall.core.table import Table
from cardhall.poker_table import stakes
from cardhall.poker_table.record import MAX_CHIPS, NEXT_BLINDS
from cardhall.poker_table.tournament import Prizes, checked_prizes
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


class PokerTable(Table):
    """Hand after hand of a poker game.

    >>> table = cardhall.game("holdem", seats=3).table(prizes=[65, 35], double_every=10)
    >>> view = table.deal().view(0)
    >>> view.prizes, view.hand_number, view.next_blinds
    ((65, 35), 1, {'hand': 11, 'small': 2, 'big': 4, 'ante': 0})
    """

    accepts: ClassVar[Mapping[str, Option]] = {
        "stacks": Choice("carry", "Whether chips carry over between hands.", ("carry", "reset")),
        "double_every": _HAND,
        "schedule": Schedule((), "Blinds by the hand in which they start: 11:2/4,21:5/10."),
        "prizes": Prizes(None, "What each place pays, from the first: 50,30,20."),
    }

    def __init__(self, game: Game, *, seed: int | None = None, **options: Any) -> None:
        super().__init__(game, seed=seed, **options)
        self._prizes = checked_prizes(self.options["prizes"], game.seats)
        if self._prizes and self.options["stacks"] == "reset":
            raise CardhallError("with stacks=reset nobody goes out, so there can be no prizes")
        self._start = stakes.one_a_seat("stack", game.options["stack"], game.seats)
        self._ante = stakes.one_a_seat("ante", game.options["ante"], game.seats)
        self._coming: dict[str, int] | None = None
        self._last_dealt = [(0, 0)] * game.seats
        """By seat, the last hand that it was dealt, and the chips with which it began that."""

    @classmethod
    def whole_game_options(cls, game: Game, given: Mapping[str, Any]) -> dict[str, Any]:
        """A freezeout, whose blinds double unless they are told how to rise."""
        usual = {} if "schedule" in given else {"double_every": _FREEZEOUT_DOUBLING}
        options = cls(game, **{**usual, **given}).options
        if options["stacks"] == "reset":
            raise CardhallError("with stacks=reset a game never ends; use --deals")
        return options

    def deal(self, **setup: Any) -> State:
        state = super().deal(**setup)
        for seat, won in enumerate(self._totals):  # which leave out the new hand
            if chips := self._start[seat] + int(won):
                self._last_dealt[seat] = self._hands, chips
        return state

    @property
    def stacks(self) -> tuple[int, ...]:
        """Each seat's chips after the hands that have finished."""
        if self.options["stacks"] == "reset":
            return self._start
        pairs = zip(self._start, self.totals, strict=True)
        return tuple([chips + int(won) for chips, won in pairs])

    @property
    def blinds(self) -> tuple[int, ...]:
        """The blinds of the hand in play, or else of the next."""
        return self._blinds(self.hands + 1)

    def _blinds(self, hand: int) -> tuple[int, ...]:
        blinds = self.game.options["blinds"]
        for first_hand, level in self.options["schedule"]:
            if hand >= first_hand:
                blinds = level
        return self._doubled(blinds, hand)

    def _antes(self, hand: int) -> tuple[int, ...]:
        return self._doubled(self._ante, hand)

    def _doubled(self, amounts: tuple[int, ...], hand: int) -> tuple[int, ...]:
        every = self.options["double_every"]
        times = min((hand - 1) // every, MAX_CHIPS.bit_length()) if every else 0
        return tuple([min(chips << times, MAX_CHIPS) for chips in amounts]) if times else amounts

    def _next_blinds(self, hand: int) -> dict[str, int] | None:
        """The first level after this hand's that differs from it."""
        starts = [first for first, _ in self.options["schedule"] if first > hand]
        if every := self.options["double_every"]:
            starts.append(hand + every - (hand - 1) % every)
        for start in sorted(starts):
            blinds, antes = self._blinds(start), self._antes(start)
            if blinds != self._blinds(hand) or antes != self._antes(hand):
                return dict(zip(NEXT_BLINDS, (start, *blinds[:2], max(antes)), strict=True))
        return None

    def _playing(self) -> list[int]:
        """The stacks, with 0 for a seat that is out. Spread needs enough to post in full."""
        spread = self.game.options["betting"] == "spread"
        least = max(self.blinds) + max(self._antes(self.hands + 1)) if spread else 1
        return [chips if chips >= least else 0 for chips in self.stacks]

    def is_out(self, seat: int) -> bool:
        return not self._playing()[seat]

    @property
    def winners(self) -> tuple[int, ...]:
        if sum(map(bool, self._playing())) > 1:
            return ()
        stacks = self.stacks
        return tuple(seat for seat, chips in enumerate(stacks) if chips == max(stacks))

    def _standing(self) -> Sequence[Any]:
        """By chips. Of those with none, the later out; and of those, who began with more."""
        return [
            (chips, 0, 0) if chips else (0, *last)
            for chips, last in zip(self.stacks, self._last_dealt, strict=True)
        ]

    @property
    def prize_shares(self) -> tuple[float, ...] | None:
        if not self._prizes:
            return None
        places, pool, shares = self.places, sum(self._prizes), []
        for place in places:
            tied = places.count(place)
            shares.append(sum(self._prizes[place - 1 : place - 1 + tied]) / tied / pool)
        return tuple(shares)

    @property
    def levels_text(self) -> str:
        words = [
            f"{'/'.join(map(str, blinds))} from hand {hand}"
            for hand, blinds in self.options["schedule"]
        ]
        if every := self.options["double_every"]:
            words.append(f"double every {every:,} hands" if every > 1 else "double every hand")
        return f"blinds {', '.join(words)}" if words else ""

    def next_setup(self) -> dict[str, Any]:
        hand = self.hands + 1
        stacks, blinds = self._playing(), self._blinds(hand)
        if self._coming is None or self._coming["hand"] <= hand:
            self._coming = self._next_blinds(hand)
        button = self._next_button(stacks)
        posts, antes = stakes.forced_bets(stacks, button, blinds, self._antes(hand))
        return {
            "button": button,
            "stacks": stacks,
            "posts": posts,
            "antes": antes,
            "big_blind": blinds[1],
            "prizes": self._prizes or None,
            "hand_number": hand,
            "next_blinds": self._coming,
        }

    def _next_button(self, stacks: list[int]) -> int:
        playing = [seat for seat, chips in enumerate(stacks) if chips]
        if self.state is None:
            return playing[-1]

        def after(seat: int) -> int:
            return next((later for later in playing if later > seat), playing[0])

        last = self.state.read("button")
        if len(playing) > 2:
            return after(last)
        # Heads-up it is the big blind that moves on, so that nobody posts it twice running.
        dealt_in = [self.state.read("dealt_in") >> seat & 1 for seat in range(len(stacks))]
        return after(after(stakes.posting_order(dealt_in, last)[1]))

"""A poker table: the button moves, blinds may rise, and broke seats leave."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.core.game import Game
from cardhall.core.options import Choice, Number, Option
from cardhall.core.state import State
from cardhall.core.table import Table
from cardhall.poker_table import stakes
from cardhall.poker_table.record import MAX_CHIPS, NEXT_BLINDS
from cardhall.poker_table.tournament import Prizes, checked_prizes
from cardhall.support.errors import CardhallError, quoted

if TYPE_CHECKING:
    from cardhall.poker_table.game import PokerGame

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

    game: "PokerGame"
    accepts: ClassVar[Mapping[str, Option]] = {
        "stacks": Choice(
            "carry",
            "Whether chips carry over between hands; with rebuy, the broke also buy in again.",
            ("carry", "reset", "rebuy"),
        ),
        "double_every": _HAND,
        "schedule": Schedule((), "Blinds by the hand in which they start: 11:2/4,21:5/10."),
        "prizes": Prizes(None, "What each place pays, from the first: 50,30,20."),
    }

    def __init__(self, game: Game, *, seed: int | None = None, **options: Any) -> None:
        super().__init__(game, seed=seed, **options)
        self._prizes = checked_prizes(self.options["prizes"], game.seats)
        if self._prizes and (kind := self.options["stacks"]) != "carry":
            raise CardhallError(f"with stacks={kind} nobody goes out, so prizes need stacks=carry")
        self._start = stakes.one_a_seat("stack", game.options["stack"], game.seats)
        self._ante = stakes.one_a_seat("ante", game.options["ante"], game.seats)
        self._rebuys = self.options["stacks"] == "rebuy"
        self._bought = list(self._start)
        """By seat, the chips that it has brought to the table."""
        self._missed = [0] * game.seats
        """By seat, the hands that were dealt without it."""
        self._coming: dict[str, int] | None = None
        self._last_dealt = [(0, 0)] * game.seats
        """By seat, the last hand that it was dealt, and the chips with which it began that."""

    @classmethod
    def whole_game_options(cls, game: Game, given: Mapping[str, Any]) -> dict[str, Any]:
        """A freezeout, whose blinds double unless they are told how to rise."""
        usual = {} if "schedule" in given else {"double_every": _FREEZEOUT_DOUBLING}
        options = cls(game, **{**usual, **given}).options
        if options["stacks"] != "carry":
            raise CardhallError(f"with stacks={options['stacks']} a game never ends; use --deals")
        return options

    def deal(self, **setup: Any) -> State:
        state = super().deal(**setup)
        dealt_in = state.read("dealt_in")
        for seat, won in enumerate(self._totals):  # which leave out the new hand
            if not dealt_in >> seat & 1:
                self._missed[seat] += 1
            elif self._rebuys:  # the deal tells who has bought in, even at a restored table
                spent = -state.payoffs[seat] if state.over else state.read("committed")[seat]
                self._bought[seat] = int(state.read("stacks")[seat] + spent - won)
            if chips := self._bought[seat] + int(won):
                self._last_dealt[seat] = self._hands, chips
        return state

    def hands_of(self, seat: int) -> int:
        state = self.state
        missing = state is not None and not state.over and not state.read("dealt_in") >> seat & 1
        return self.hands - self._missed[seat] + missing

    def may_rebuy(self, seat: int) -> bool:
        return self._rebuys and self.is_out(seat) and self._start[seat] >= self._least_stack()

    def rebuy(self, seat: int) -> None:
        if not self.may_rebuy(seat):
            super().rebuy(seat)
        self._bought[seat] += self._start[seat] - self.stacks[seat]

    @property
    def stacks(self) -> tuple[int, ...]:
        """Each seat's chips after the hands that have finished."""
        if self.options["stacks"] == "reset":
            return self._start
        pairs = zip(self._bought, self.totals, strict=True)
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

    def levels(self) -> list[dict[str, Any]]:
        latest = max(self.hands, 1)
        starts = {latest, *(first for first, _ in self.options["schedule"] if first > latest)}
        for hand in (latest, latest + 1):
            if coming := self._next_blinds(hand):
                starts.add(coming["hand"])
        levels = {hand: (self._blinds(hand), self._antes(hand)) for hand in sorted(starts)}
        firsts = (next(run) for _, run in itertools.groupby(levels, levels.__getitem__))
        return [{"hand": n, "blinds": levels[n][0], "antes": levels[n][1]} for n in firsts]

    def _least_stack(self) -> int:
        """Spread needs enough to post in full."""
        spread = self.game.options["betting"] == "spread"
        return max(self.blinds) + max(self._antes(self.hands + 1)) if spread else 1

    def _playing(self) -> list[int]:
        """The stacks for the next deal, with 0 for a seat that is out."""
        least, stacks = self._least_stack(), self.stacks
        if self._rebuys:
            stacks = tuple(
                chips if chips >= least or self.asks_to_rebuy(seat) else self._start[seat]
                for seat, chips in enumerate(stacks)
            )
        return [chips if chips >= least else 0 for chips in stacks]

    def is_out(self, seat: int) -> bool:
        return not self._playing()[seat]

    @property
    def winners(self) -> tuple[int, ...]:
        if sum(map(bool, self._playing())) > 1:
            return ()
        worth = self.totals if self._rebuys else self.stacks
        return tuple(seat for seat, chips in enumerate(worth) if chips == max(worth))

    def _standing(self) -> Sequence[Any]:
        """By chips. Of those with none, the later out; and of those, who began with more."""
        if self._rebuys:
            return self.totals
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
            f"{'/'.join(map(str, self._blinds(max(hand, 1))))} from hand {hand}"
            for hand, _ in self.options["schedule"]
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
        posts, antes = self.game.forced_bets(stacks, button, blinds, self._antes(hand))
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

"""What a seat sees of a hand of euchre."""

from collections.abc import Sequence
from typing import Any

from cardhall.core.cards import SUIT_NAMES, SUITS, Card, Cards, cards_text, parse_cards
from cardhall.core.events import seat_name
from cardhall.games.euchre import record as r
from cardhall.games.euchre.deck import DECK, NO_TRUMP, SUIT_CARDS, SUIT_OF, cards_in, number_of
from cardhall.games.euchre.rules import RULES
from cardhall.tricks.view import PlaysView

TEAMS = ((0, 2), (1, 3))
_READ = RULES.layout.readers


def _seat_field(field: str, doc: str) -> Any:
    def seat(view: "EuchreView") -> int | None:
        found: int = view.read(field)
        return None if found == r.NO_SEAT else found

    return property(seat, doc=doc)


class EuchreView(PlaysView):
    """What one seat knows of a euchre hand."""

    __slots__ = ()
    fields = (
        *("phase", "dealer", "upcard", "upcard_state", "trump", "trumps", "maker", "alone"),
        *("sitting_out", "trick", "led", "winning", "following", "last_trick", "last_taker"),
        *("tricks", "hand_sizes", "discard", "teams", "score", "target", "result"),
    )
    _deck = DECK
    teams = TEAMS
    """The seats of each team."""

    dealer: int = _seat_field("dealer", "The seat that dealt.")
    maker: int | None = _seat_field("maker", "The seat that chose trump.")

    @property
    def hand(self) -> tuple[Card, ...]:
        """Trumps first, each suit from the top."""
        if self.seat is None:
            return ()
        return cards_in(_READ["hands"](self._data)[self.seat], _READ["trump"](self._data))

    @property
    def phase(self) -> str:
        """`swap`, `order`, `trump`, `discard`, `alone`, `play` or `over`."""
        return r.PHASES[int(self.read("phase"))]

    @property
    def upcard(self) -> Card:
        """The card that was turned up at the deal."""
        return DECK[int(self.read("upcard"))]

    @property
    def upcard_state(self) -> str:
        """`up` while it may be ordered, then `taken` or `down`."""
        if self.read("picked_up"):
            return "taken"
        return "up" if self.read("phase") <= r.ORDERING else "down"

    @property
    def trump(self) -> str | None:
        """`c`, `d`, `h` or `s`, or None until it is chosen."""
        trump: int = self.read("trump")
        return None if trump == NO_TRUMP else SUITS[trump]

    @property
    def trumps(self) -> tuple[Card, ...]:
        """All seven, from the top."""
        trump = self.read("trump")
        return () if trump == NO_TRUMP else cards_in(int(SUIT_CARDS[trump, trump]), trump)

    def suit_of(self, card: Cards) -> str:
        """The suit that a card follows: trump for the left bower."""
        return SUITS[int(SUIT_OF[self.read("trump"), number_of(*parse_cards(card))])]

    @property
    def alone(self) -> tuple[int, ...]:
        """The seats that play without their partners."""
        loners = self.read("loners")
        return tuple(seat for seat in range(r.SEATS) if loners >> seat & 1)

    @property
    def sitting_out(self) -> tuple[int, ...]:
        """The seats whose partners play alone."""
        return tuple(sorted(seat ^ 2 for seat in self.alone))

    @property
    def _trick_size(self) -> int:
        return int(self.read("trick_size"))

    @property
    def led(self) -> str | None:
        """The suit to follow."""
        return self.suit_of(self.trick[0].card) if self.read("led") else None

    @property
    def following(self) -> tuple[str, ...]:
        """On this seat's turn to play, the cards that are no renege."""
        return self.game.menu(self._data) if self.phase == "play" else ()

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """By seat, how many cards it holds."""
        sixth = self.dealer if self.phase == "discard" else None
        played = enumerate(self.read("played"))
        return tuple(r.HAND_SIZE - cards.bit_count() + (seat == sixth) for seat, cards in played)

    @property
    def discard(self) -> Card | None:
        """For the dealer alone, what it discarded."""
        cards = () if self.seat is None else cards_in(self.read("discarded")[self.seat])
        return cards[0] if cards else None

    @property
    def score(self) -> tuple[int, ...]:
        """By team: seats 0 and 2, then 1 and 3. It includes this hand once that is over."""
        before = self.read("score")
        return tuple(before[team] + max(int(self.payoffs[team]), 0) for team in range(2))

    @property
    def target(self) -> int:
        """The points that win the game."""
        return int(self.read("target"))

    @property
    def result(self) -> dict[str, Any] | None:
        """Once the hand is over: the `team` that scored, its `points`, and the `reason`."""
        if not self.over:
            return None
        if self.maker is None:
            return {"team": None, "points": 0, "reason": "misdeal"}
        team, points = int(self.payoffs[1] > 0), abs(self.payoffs[0])
        if self.read("reneger") != r.NO_SEAT:
            reason = "renege"
        else:
            reason = "euchre" if team != self.maker % 2 else "made" if points == 1 else "march"
        return {"team": team, "points": points, "reason": reason}

    def rows(self, names: Sequence[str] | None) -> dict[str, str]:
        def by_team(counts: Sequence[int]) -> str:
            teams = (" & ".join(seat_name(seat, names) for seat in team) for team in TEAMS)
            return ", ".join(f"{team}: {count}" for team, count in zip(teams, counts, strict=True))

        rows = {"Score": f"{by_team(self.score)} (to {self.target})"}
        fate = {"up": "", "taken": ", picked up", "down": ", turned down"}[self.upcard_state]
        rows["Dealer"] = f"{seat_name(self.dealer, names)}; upcard {self.upcard}{fate}"
        if self.trump and self.maker is not None:
            made = f"{SUIT_NAMES[SUITS.index(self.trump)]}, made by {seat_name(self.maker, names)}"
            loners = (f"{seat_name(seat, names)} alone" for seat in self.alone)
            rows["Trump"] = "; ".join([made, *loners])
        if self.read("trick_size"):
            rows["Tricks"] = by_team([sum(self.tricks[team::2]) for team in range(2)])
        return rows

    def _hand_text(self) -> str:
        return cards_text(self.hand) + (" (sitting out)" if self.seat in self.sitting_out else "")


class PenalizingView(EuchreView):
    __slots__ = ()

    @property
    def legal(self) -> tuple[str, ...]:
        """Any held card may be played. Those that are reneges come last."""
        if safe := self.following:
            return (*safe, *(str(card) for card in self.hand if str(card) not in safe))
        return super().legal

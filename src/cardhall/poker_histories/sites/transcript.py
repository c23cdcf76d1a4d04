"""What a site's history states about one hand, in terms that are the same for every site."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from cardhall.poker_histories.sites.notation import read_fees, read_shares, read_winnings
from cardhall.poker_histories.unknown_cards import UNKNOWN
from cardhall.records.hand import Cause, WrongHand
from cardhall.support.errors import quoted

if TYPE_CHECKING:  # telling a file's format loads no game
    from cardhall.poker_histories.dealing import PokerKind

_STREETS = {"flop": (0, 3), "turn": (3, 4), "river": (4, 5)}
_RUNS = {"first": 0, "second": 1, "third": 2, "1": 0, "2": 1, "3": 2}


class Conventions(NamedTuple):
    """What a site's histories mean, but do not say."""

    collects_uncalled: bool = False
    """A bet that nobody called is among its owner's winnings."""
    extra_small_blind_is_live: bool = False
    """A small blind that a returning player posts counts towards a call."""
    hides_jackpot_fee: bool = False
    """The stated rake may leave out a jackpot fee."""
    raises_are_totals: tuple[bool, ...] = (True,)
    """Whether a `raise` gives the total or the chips added: each reading to try, in order."""
    calls_are_totals: bool = False
    """A `call` gives the player's whole bet on the street."""
    raises_count_dead_blinds: bool = False
    """A raise's total before the flop includes the raiser's dead blind."""
    hides_cash_outs: bool = False
    """A winner who was all-in before the river may have taken less than the pot, in silence."""
    summary_gives_one_pot: bool = False
    """The summary may give only the first pot that a player won."""
    names_are_positions: bool = False
    """Players are `Dealer`, `Big Blind` and so on. They are listed clockwise, by any numbers."""


# Plain tuples, as a hand has dozens and a named one takes five times as long to make.
Post: TypeAlias = tuple[str, str, int]
"""A kind, a player and an amount. The kinds are `ante`, `dead`, `small`, `big`, `straddle`, and
`entry` for a newcomer's blind."""
Move: TypeAlias = tuple[str, str, int, int]
"""A kind, a player, an amount, and how many board cards had been dealt. The kinds are `fold`,
`check`, `call`, `bet` (which adds the amount) and `raise`."""


@dataclass(slots=True)
class Transcript:
    """Amounts are in hundredths. Each method takes down one statement, and checks no poker."""

    site: str
    hand_id: str
    conventions: Conventions
    kind: "PokerKind"
    betting: str
    header: str = ""
    """The text that gives the stakes, which matters only if the big blind was posted short."""
    tournament: bool = False
    whole: bool = True
    """False until the line is read without which this site's hand is cut short."""
    button: int | None = None
    level: tuple[int, int] | None = None
    """A tournament's small and big blind, which some histories give in place of the posts."""
    hero: str | None = None
    stacks: dict[str, int] = field(default_factory=dict)
    seats: dict[int, str] = field(default_factory=dict)
    """Names, by the site's numbers."""
    nicknames: dict[str, str] = field(default_factory=dict)
    """What to call players whose names in the text carry an id."""
    absent: set[str] = field(default_factory=set)
    """Players said to sit out or to have left."""
    newcomers: set[str] = field(default_factory=set)
    """Players said to have joined, who may be dealt in without a seat line."""
    posts: list[Post] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    capped: str | None = None
    """A player who reached the table's cap on a hand's bets."""
    holes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    mucked: set[str] = field(default_factory=set)
    boards: list[tuple[str, ...]] = field(default_factory=lambda: [()])
    returned: dict[str, int] = field(default_factory=dict)
    collected: dict[str, int] = field(default_factory=dict)
    first_pots: dict[str, int] = field(default_factory=dict)
    summary_winnings: dict[str, int] = field(default_factory=dict)
    side_payments: dict[str, int] = field(default_factory=dict)
    """Cash-outs and insurance: money between a player and the site, outside the pot."""
    sold: set[str] = field(default_factory=set)
    """Players who cashed out, and whose share of the pot therefore goes to the site."""
    stated_bets: dict[str, int] = field(default_factory=dict)
    stated_nets: dict[str, int] = field(default_factory=dict)
    bonus: int = 0
    """What the site added to the pot."""
    splash: int = 0
    """The same, where the winner gets it on top of what they are said to collect."""
    pot: int | None = None
    rake: int | None = None
    """With jackpot and other fees."""
    tax: int = 0
    """The part of the fees that the site may collect outside the pot."""
    in_summary: bool = False

    # The table

    def seat(self, number: int, name: str, amount: int, out: bool = False) -> None:
        if self.conventions.names_are_positions:
            number = len(self.seats) + 1
            self.button = number if name == "Dealer" else self.button
        if name in self.stacks or number in self.seats:
            raise WrongHand(f"{quoted(name)} or seat {number} is listed twice")
        self.seats[number], self.stacks[name] = name, amount
        if out:
            self.absent.add(name)

    def button_at(self, number: int) -> None:
        self.button = number

    def blinds_are(self, small: int, amount: int) -> None:
        self.level = small, amount

    def stakes_are(self, small: int, amount: int) -> None:
        """A limit game's two bets, of which the first is the big blind."""
        if self.betting == "limit" and not self.level:
            self.level = small // 2, small

    def joins(self, name: str) -> None:
        self.newcomers.add(name)

    def leaves(self, name: str) -> None:
        self.absent.add(name)

    def cancelled(self) -> None:
        raise WrongHand("the site cancelled it", Cause.CANCELLED)

    # Forced bets

    def ante(self, name: str, amount: int) -> None:
        self.posts.append(("ante", name, amount))

    def small_blind(self, name: str, amount: int) -> None:
        self.posts.append(("small", name, amount))

    def big_blind(self, name: str, amount: int) -> None:
        self.posts.append(("big", name, amount))

    def straddle(self, name: str, amount: int) -> None:
        self.posts.append(("straddle", name, amount))

    def entry_blind(self, name: str, amount: int, dead: int = 0) -> None:
        """Up to a big blind of it is live, and any more is dead."""
        self.posts += ("entry", name, amount), ("dead", name, dead)

    def dead_blind(self, name: str, amount: int) -> None:
        self.posts.append(("dead", name, amount))

    def adds_to_pot(self, amount: int) -> None:
        self.bonus += amount

    def splashes(self, amount: int) -> None:
        self.splash += amount

    def all_in(self, name: str, amount: int) -> None:
        """Ahead of the deal it is the forced bet that the player's position owes."""
        antes = [payer for kind, payer, _ in self.posts if kind == "ante"]
        if self.holes:
            self.bets(name, amount)
        elif antes and name not in antes:
            self.ante(name, amount)
        elif name == "Big Blind":
            self.big_blind(name, amount)
        elif name == "Small Blind" or (name == "Dealer" and len(self.seats) == 2):
            self.small_blind(name, amount)
        else:
            self.ante(name, amount)

    # Betting

    def folds(self, name: str, cards: tuple[str, ...] = ()) -> None:
        self.moves.append(("fold", name, 0, len(self.boards[0])))
        if cards:
            self.shows(name, cards)

    def folds_or_declines(self, name: str) -> None:
        """Ahead of the big blind, a fold is a refusal to post, and so to be dealt in."""
        if any(kind == "big" for kind, _, _ in self.posts):
            self.folds(name)
        else:
            self.leaves(name)

    def checks(self, name: str) -> None:
        self.moves.append(("check", name, 0, len(self.boards[0])))

    def calls(self, name: str, amount: int, cap: str = "") -> None:
        self._pays("call", name, amount, cap)

    def bets(self, name: str, amount: int, cap: str = "") -> None:
        """Any move that the site gives as the chips added: a bet, a raise or an all-in."""
        self._pays("bet", name, amount, cap)

    def raises_to(self, name: str, amount: int, cap: str = "") -> None:
        if self.conventions.raises_count_dead_blinds and not self.boards[0]:
            amount -= sum(
                paid for kind, payer, paid in self.posts if (kind, payer) == ("dead", name)
            )
        self._pays("raise", name, amount, cap)

    def _pays(self, kind: str, name: str, amount: int, cap: str) -> None:
        self.moves.append((kind, name, amount, len(self.boards[0])))
        if cap:
            self.capped = name

    # Cards

    def dealt(self, name: str, cards: tuple[str, ...] = ()) -> None:
        self.shows(name, cards)
        if self.holes[name] and not self.hero:
            self.hero = name

    def shows(self, name: str, cards: tuple[str, ...] = ()) -> None:
        if len(cards) > self.kind.variant.ranking.hole_cards:
            self._has_more_cards(name, len(cards))
        before = self.holes.get(name, ())
        known = (*before, *[card for card in cards if card != UNKNOWN and card not in before])
        if len(known) > self.kind.variant.ranking.hole_cards:
            raise WrongHand(f"{quoted(name)} shows {' '.join(cards)}, but had {' '.join(before)}")
        self.holes[name] = known

    def _has_more_cards(self, name: str, count: int) -> None:
        """Some sites say only Omaha, whether of four cards, five or six."""
        options = {**self.kind.variant.options, "cards": count}
        if not (kinds := [k for k in self.kind.siblings() if k.variant.options == options]):
            title = self.kind.variant.ranking.title
            problem = f"{quoted(name)} holds {count} cards, so this is not {title}"
            raise WrongHand(problem, Cause.OTHER_GAME)
        self.kind = kinds[0]

    def mucks(self, name: str, cards: tuple[str, ...] = ()) -> None:
        self.mucked.add(name)
        if cards:
            self.shows(name, cards)

    def street(self, street: str, cards: tuple[str, ...], run: str = "1") -> None:
        """`cards` are the street's own, or the whole board so far."""
        (start, end), index = _STREETS[street.lower()], _RUNS[run.lower()]
        while len(self.boards) <= index:
            self.boards.append(self.boards[0][:start])
        before = self.boards[index]
        if len(before) == end and before[-len(cards) :] == cards:
            return  # Ongame repeats a street before it deals on to the showdown
        board = before + (cards[start:] if len(cards) == end else cards)
        follows = len(before) == start and (len(cards) < end or {*cards[:start]} == {*before})
        if not follows or len(board) != end or UNKNOWN in board:
            raise WrongHand(
                f"the {street.lower()}, {' '.join(cards)}, cannot follow [{' '.join(before)}]"
            )
        self.boards[index] = board

    def final_board(self, cards: tuple[str, ...]) -> None:
        dealt = self.boards[0]
        if len(self.boards) == 1 and sorted(cards[: len(dealt)]) != sorted(dealt):
            raise WrongHand(f"the board was {' '.join(dealt)}, but the summary gives another")

    # Payouts

    def takes_back(self, name: str, amount: int) -> None:
        self.returned[name] = self.returned.get(name, 0) + amount

    def collects(self, name: str, amount: int) -> None:
        self.first_pots.setdefault(name, amount)
        self.collected[name] = self.collected.get(name, 0) + amount

    def mucks_and_pays(self, name: str, winner: str, amount: int) -> None:
        """Two lines that the site ran together."""
        self.mucks(name)
        self.collects(winner, amount)

    def cashes_out(self, name: str, amount: int) -> None:
        self.sold.add(name)
        self.receives(name, amount)

    def receives(self, name: str, amount: int) -> None:
        self.side_payments[name] = self.side_payments.get(name, 0) + amount

    def pays_site(self, name: str, amount: int) -> None:
        self.receives(name, -amount)

    # The summary

    def summary(self) -> None:
        self.in_summary = True

    def end(self) -> None:
        self.whole = True

    def closing_pot(self, amount: int, fees: str = "") -> None:
        """The pot, at a site that states no money after it that it has not stated before."""
        self.total_pot(amount, fees)
        self.end()

    def rounded_pot(self, fees: str = "") -> None:
        """The same, where the pot is given as `1.65k`, and so is no check."""
        self.total_pot(None, fees)
        self.end()

    def total_pot(self, amount: int | None, fees: str = "") -> None:
        self.pot = amount
        if fees:
            self.fee(read_fees(fees))
            self.tax = read_fees(fees[fees.index("| Tax") :]) if "| Tax" in fees else 0

    def fee(self, amount: int) -> None:
        self.rake = (self.rake or 0) + amount

    def pot_won(self, amount: int, shares: str) -> None:
        """One of the pots, with its winners."""
        self.pot = (self.pot or 0) + amount
        for name, share in read_shares(shares):
            self.collects(name, share)

    def seat_folded(self, number: int) -> None:
        """The summary may be alone in saying so."""
        if number in self.seats:
            self.leaves(self.seats[number])

    def seat_result(self, number: int, result: str, cards: tuple[str, ...] = ()) -> None:
        """A line of the summary, which may repeat the winnings and give mucked cards."""
        name = self.seats.get(number)
        if name is None:
            return
        if cards:
            self.shows(name, cards)
        if won := read_winnings(result.removeprefix(name)):
            self.summary_winnings[name] = self.summary_winnings.get(name, 0) + won

    def totals(
        self, name: str, bets: int | None = None, amount: int = 0, cards: tuple[str, ...] = ()
    ) -> None:
        """All that a player bet, and all that they collected."""
        if bets is not None:
            self.stated_bets[name] = bets
        if amount:
            self.summary_winnings[name] = amount
        if cards:
            self.shows(name, cards)

    def net(self, name: str, sign: str, amount: int, cards: tuple[str, ...] = ()) -> None:
        self.stated_nets[name] = -amount if sign == "-" else amount
        if cards:
            self.shows(name, cards)

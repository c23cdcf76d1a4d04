"""Random hands played in step on our engine and on PokerKit.

python tests/games/pokerkit_oracle.py 100000 [GAME, as poker.equity names it]
"""

import functools
import itertools
import random
import sys
import warnings
from collections import Counter
from typing import NamedTuple

import pokerkit as pk
import pytest

import cardhall
from cardhall.poker.variants.rankings import HOLDEM, RANKINGS

_MANUAL = (pk.Automation.HOLE_DEALING, pk.Automation.BOARD_DEALING, pk.Automation.CARD_BURNING)
_AUTOMATIC = tuple(step for step in pk.Automation if step not in _MANUAL)


_BETTING = {
    "no-limit": (pk.NoLimitPokerMixin, pk.UnfixedLimitHoldem),
    "pot-limit": (pk.PotLimitPokerMixin, pk.UnfixedLimitHoldem),
    "limit": (pk.FixedLimitPokerMixin, pk.Holdem),
}


_CODES = {
    card: 8 ** "23456789TJQKA".index(card.rank) << 20 | 8 ** "cdhs".index(card.suit)
    for card in pk.Deck.STANDARD
}
_FLUSHES = {5 * 8**suit for suit in range(4)}


class Ranked(NamedTuple):
    """One of PokerKit's hands, behind its place in PokerKit's order."""

    place: int
    tie_break: int
    hand: pk.Hand


class TripsHigh(pk.ShortDeckHoldemHand):
    """PokerKit's own ranking, with two categories in each other's places."""

    def _key(self):
        place, label = self.entry.index, self.entry.label
        if label == pk.Label.THREE_OF_A_KIND:
            return pk.ShortDeckHoldemHand("AsKsQsJsTh").entry.index, place
        return place, 0

    def __eq__(self, other):
        return isinstance(other, TripsHigh) and self._key() == other._key()

    def __lt__(self, other):
        return self._key() < other._key()

    __hash__ = pk.ShortDeckHoldemHand.__hash__


def remembering(kind):
    """PokerKit ranks the same five cards many times over, so its answers are kept.

    Its own search for a player's best five still checks one hand in 100.
    """
    fives, asked = {}, itertools.count()
    from_hole = getattr(kind, "hole_card_count", None)

    def five(cards, code):
        """Cards with the same ranks make the same hand, unless they are of one suit."""
        key = code >> 20, code & 0xFFFFF in _FLUSHES
        if key not in fives:
            hand = kind(cards) if kind.lookup.has_entry(cards) else None
            order = hand and (hand._key() if kind is TripsHigh else (hand.entry.index, 0))
            fives[key] = hand and Ranked(-order[0] if kind.low else order[0], order[1], hand)
        return fives[key]

    def parts(cards, count):
        codes = itertools.combinations([_CODES[card] for card in cards], count)
        return list(zip(itertools.combinations(cards, count), map(sum, codes), strict=True))

    @functools.lru_cache(64)
    def best(hole, board):
        held, shared = (
            (parts(hole, 2), parts(board, 3)) if from_hole else (parts(hole + board, 5), [((), 0)])
        )
        hands = [five(own + more, code + rest) for own, code in held for more, rest in shared]
        found = max(filter(None, hands), default=None)
        if next(asked) % 100 == 0:
            assert (found and found.hand) == kind.from_game_or_none(hole, board)
        return found

    def from_game(hole, board=()):
        if (hand := best(tuple(hole), tuple(board))) is None:
            raise ValueError("no hand")
        return hand

    return type("Remembered", (kind,), {"from_game": staticmethod(from_game)})


@functools.cache
def their_game(ranking, betting):
    deck, kinds = pk.Deck.STANDARD, [pk.StandardHighHand]
    if ranking.short_deck:
        deck = pk.Deck.SHORT_DECK_HOLDEM
        kinds = [TripsHigh if ranking.trips_beat_straight else pk.ShortDeckHoldemHand]
    elif ranking is not HOLDEM:
        kinds = [pk.OmahaHoldemHand, pk.OmahaEightOrBetterLowHand][: 1 + ranking.hi_lo]
    rules = {"deck": deck, "hole_dealing_count": ranking.hole_cards}
    return type("Game", _BETTING[betting], rules | {"hand_types": tuple(map(remembering, kinds))})


def random_game(rng, ranking):
    seats, big = rng.randint(2, min(9, ranking.most_players)), rng.choice([2, 2, 10])
    depth = rng.choice([4, 15, 100])
    antes = [0, 0, 1] + [(0, big, *[0] * (seats - 2))] * (seats > 2)
    name, options, small = "holdem", {}, big // 2
    if ranking.short_deck:
        name, options = "short-deck", {"trips_beat_straight": ranking.trips_beat_straight}
        small, antes = rng.choice([(0, [big, 1]), (0, [big]), (small, antes)])
    elif ranking is not HOLDEM:
        name, options = "omaha", {"cards": ranking.hole_cards, "hi_lo": ranking.hi_lo}
    return cardhall.game(
        name,
        **options,
        seats=seats,
        stack=[rng.randint(1, depth * big) for _ in range(seats)],
        blinds=(small, big, 2 * big)[: 3 if seats > 3 and rng.random() < 0.1 else 2],
        ante=rng.choice(antes),
        betting=rng.choice(["no-limit", "pot-limit", "limit"]),
    )


def their_state(game):
    options, big = game.options, game.options["blinds"][1]
    kind, blinds = their_game(game.ranking, options["betting"]), options["blinds"]
    bets = [big, 2 * big] if options["betting"] == "limit" else [big]
    if blinds == (0, big):  # the button's, which heads-up is listed first
        blinds = {-1: big} if game.seats > 2 else (big, 0)
    trims = isinstance(options["ante"], int)
    table = kind(_AUTOMATIC, trims, options["ante"], blinds, *bets)
    return table(options["stack"], game.seats)


def deal_board(theirs, board):
    while theirs.can_burn_card("??"):
        theirs.burn_card("??")
        dealt = 2 * len(theirs.board_cards)
        theirs.deal_board(board[dealt : dealt + 2 * theirs.board_dealing_count])


def excuse_for_raise(view, low, their_low):
    """Which known difference explains two ranges of raises, if one does."""
    price = max(view.bets)
    before_flop = view.street == "preflop"
    short_all_in = any(not view.stacks[seat] and view.bets[seat] == price for seat in view.in_hand)
    if low is None and their_low is not None:
        raises = sum(event.kind == "raise" for event in view.events)
        if view.betting == "limit" and before_flop and raises == 3:
            return "a fourth raise before the flop"
        if has_acted(view) and short_all_in:
            return "raising over a short all-in after limping or checking"
    elif low is not None and their_low is None:
        # PokerKit restarts its tally of short all-ins when it reaches a full raise.
        if price - view.bets[view.seat] >= last_full_raise(view) and short_all_in:
            return "short all-ins that add up to more than a full raise"
    elif low is not None and their_low is not None and their_low < low:
        if their_low == longest_rival(view):
            return "a minimum raise lowered to a short stack"
        if before_flop and len(view.game.options["blinds"]) > 2:
            return "raising a straddle by one big blind"
    return None


def last_full_raise(view):
    price, size = 0, view.big_blind
    for event in view.events:
        if event.kind in ("flop", "turn", "river"):
            price, size = 0, view.big_blind
        elif event.kind in ("blind", "bet", "raise"):
            price, size = max(price, event.value), max(size, event.value - price)
    return size


def longest_rival(view):
    return max(view.bets[seat] + view.stacks[seat] for seat in view.in_hand if seat != view.seat)


def has_acted(view):
    """Whether the seat's last action on this street was to check, or to call a blind or less."""
    for event in reversed(view.events):
        if event.kind in ("flop", "turn", "river"):
            return False
        if event.seat == view.seat and event.kind in ("check", "call", "bet", "raise"):
            return event.kind in ("check", "call")
    return False


def compare_hand(seed, ranking):
    """The names of the differences that this hand met. Any other difference fails."""
    rng = random.Random(seed)
    game = random_game(rng, ranking)
    ours = game.deal(seed=seed)
    theirs, setup, excused = their_state(game), ours.setup, set()
    for hand in setup["hands"]:
        theirs.deal_hole(hand)
    posted = [event.value for event in ours.events if event.kind == "blind"]
    short_blind = max(posted, default=0) < game.options["blinds"][-1]
    if short_blind:  # the whole hand then differs, so it is played under the PHH reader's rules
        excused.add("a big blind that is all-in for less")
        # PokerKit opens after the largest blind that was paid, and with none at the first seat.
        opening = {} if posted else {"last_blind": game.seats - 1}
        ours = game.deal(seed=seed, house={"lenient": 1, **opening})
    while not ours.over:
        deal_board(theirs, setup["board"])
        view = ours.view(ours.turn)
        assert (ours.turn, view.to_call) == (theirs.actor_index, theirs.checking_or_calling_amount)
        low, high = view.min_raise, view.max_raise
        their_low = theirs.min_completion_betting_or_raising_to_amount
        if short_blind and low and their_low and low == longest_rival(view) < their_low:
            low = their_low  # the reader takes a lowered minimum whenever PokerKit might
        if short_blind and low and not their_low and has_acted(view):
            low = None  # and a raise over a short all-in likewise
        if low != their_low:
            excused.add(excuse_for_raise(view, low, their_low))
        if low and their_low:
            assert high == theirs.max_completion_betting_or_raising_to_amount or low != their_low
        assert None not in excused, (view, low, their_low)
        roll = rng.random()
        if low and roll < 0.35 and theirs.can_complete_bet_or_raise_to(low):
            top = min(high, theirs.max_completion_betting_or_raising_to_amount)
            total = rng.choice([low, top, rng.randint(low, top)])
            ours.play(f"raise {total}")
            theirs.complete_bet_or_raise_to(total)
        elif view.to_call and roll > 0.8:
            ours.play("fold")
            theirs.fold()
        else:
            ours.play("call")
            theirs.check_or_call()
    deal_board(theirs, setup["board"])
    assert not theirs.status
    end, stacks = ours.view(None), without_false_lows(theirs, setup)
    if stacks != theirs.stacks:
        excused.add("half of a side pot with no low goes to all who are in it")
    if list(end.stacks) != pytest.approx(stacks):
        gaps = [round(abs(mine - other)) for mine, other in zip(end.stacks, stacks, strict=True)]
        assert {seat for seat, gap in enumerate(gaps) if gap} <= sharing_seats(end)
        odd = sum(len(side) - 1 for pot in end.pots for side in winners(end, pot) if side)
        assert sum(end.stacks) == sum(theirs.stacks) and max(gaps) <= max(odd, game.seats - 1)
        excused.add("odd chips")
    return excused | {f"({kind})" for kind in kinds_of_pot(end) if ranking is not HOLDEM}


def without_false_lows(theirs, setup):
    """PokerKit's stacks, had it not halved every pot for a low that is in only some of them."""
    stacks, high = list(theirs.stacks), None
    for push in theirs.operations:
        if not isinstance(push, pk.ChipsPushing):
            continue
        paid = [seat for seat, chips in enumerate(push.amounts) if chips]
        if not push.hand_type_index:
            high = paid
            continue
        cards = (tuple(pk.Card.parse(text)) for text in (setup["hands"][paid[0]], setup["board"]))
        if theirs.hand_types[1].from_game_or_none(*cards) is None:
            for seat, chips in enumerate(push.amounts):
                stacks[seat] += sum(push.amounts) / len(high) * (seat in high) - chips
    return stacks


def winners(view, pot):
    """The seats with the best high, and those with the best low."""
    shown = [each for each in view.showdown if each["seat"] in pot["seats"]]
    lows = [{**each, **each["low"]} for each in shown if each.get("low")]
    for hands in (shown, lows):
        best = max((each["score"] for each in hands), default=0)
        yield [each["seat"] for each in hands if each["score"] == best]


def sharing_seats(view):
    takers = [{*high, *low} for high, low in (winners(view, pot) for pot in view.pots)]
    return {seat for seats in takers if len(seats) > 1 for seat in seats}


def kinds_of_pot(view):
    """The rare cases that a comparison must have met."""
    lows = [tuple(list(winners(view, pot))[1]) for pot in view.pots if len(pot["seats"]) > 1]
    if any(len(seats) > 1 for seats in lows):
        yield "a quartered pot"
    if len(set(lows)) > 1:
        yield "side pots with different lows"
    if any(max(Counter(card.suit for card in hand).values()) >= 4 for hand in view.shown if hand):
        yield "four of a suit shown"


def compare(seeds, game="holdem"):
    counts = Counter()
    with warnings.catch_warnings(action="ignore"):
        for seed in seeds:
            try:
                met = compare_hand(seed, RANKINGS[game])
                counts.update(met | {"no difference"} if all("(" in m for m in met) else met)
            except Exception as error:
                error.add_note(f"in hand {seed}")
                raise
    return counts


if __name__ == "__main__":
    print(dict(compare(range(int(sys.argv[1])), *sys.argv[2:])))

"""Random hands played in step on our engine and on PokerKit.

python tests/games/pokerkit_oracle.py 100000
"""

import random
import sys
import warnings
from collections import Counter

import pokerkit as pk

import cardhall

_MANUAL = (pk.Automation.HOLE_DEALING, pk.Automation.BOARD_DEALING, pk.Automation.CARD_BURNING)
_AUTOMATIC = tuple(step for step in pk.Automation if step not in _MANUAL)


class PotLimit(pk.PotLimitPokerMixin, pk.TexasHoldemMixin, pk.UnfixedLimitHoldem):
    pass


def random_game(rng):
    seats, big = rng.randint(2, 9), rng.choice([2, 2, 10])
    depth = rng.choice([4, 15, 100])
    antes = [0, 0, 1] + [(0, big, *[0] * (seats - 2))] * (seats > 2)
    return cardhall.game(
        "holdem",
        seats=seats,
        stack=[rng.randint(1, depth * big) for _ in range(seats)],
        blinds=(big // 2, big, 2 * big)[: 3 if seats > 3 and rng.random() < 0.1 else 2],
        ante=rng.choice(antes),
        betting=rng.choice(["no-limit", "pot-limit", "limit"]),
    )


def their_state(game):
    options, big = game.options, game.options["blinds"][1]
    kind, bets = {
        "no-limit": (pk.NoLimitTexasHoldem, [big]),
        "pot-limit": (PotLimit, [big]),
        "limit": (pk.FixedLimitTexasHoldem, [big, 2 * big]),
    }[options["betting"]]
    trims = isinstance(options["ante"], int)
    table = kind(_AUTOMATIC, trims, options["ante"], options["blinds"], *bets)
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


def compare_hand(seed):
    """The names of the differences that this hand met. Any other difference fails."""
    rng = random.Random(seed)
    game = random_game(rng)
    ours = game.deal(seed=seed)
    theirs, setup, excused = their_state(game), ours.setup, set()
    for hand in setup["hands"]:
        theirs.deal_hole(hand)
    posted = [event.value for event in ours.events if event.kind == "blind"]
    short_blind = max(posted, default=0) < game.options["blinds"][-1]
    if short_blind:  # the whole hand then differs, so it is played under the PHH reader's rules
        excused.add("a big blind that is all-in for less")
        ours = game.deal(seed=seed, house={"lenient": 1})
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
    end = ours.view(None)
    if list(end.stacks) != theirs.stacks:
        gaps = [abs(mine - other) for mine, other in zip(end.stacks, theirs.stacks, strict=True)]
        scores = [
            cardhall.poker.evaluate(hand + end.board).score if hand else 0 for hand in end.shown
        ]
        assert all(scores.count(scores[seat]) > 1 for seat, gap in enumerate(gaps) if gap)
        assert sum(end.stacks) == sum(theirs.stacks) and max(gaps) < game.seats
        excused.add("odd chips")
    return excused


def compare(seeds):
    counts = Counter()
    with warnings.catch_warnings(action="ignore"):
        for seed in seeds:
            try:
                counts.update(compare_hand(seed) or ["no difference"])
            except Exception as error:
                error.add_note(f"in hand {seed}")
                raise
    return counts


if __name__ == "__main__":
    print(dict(compare(range(int(sys.argv[1])))))

"""The bots `tight` and `equity` of Omaha and short deck. One spot always gets one action."""

import numpy as np

from cardhall.core.compiled.policy import CompiledBot, DeterministicBot
from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.jit.bits import count_bits, has_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.jit.intrinsics import blank_like
from cardhall.jit.streams import below
from cardhall.poker.evaluator.scoring import card_bit
from cardhall.poker.variants.scoring import HI_LO, SHORT_DECK, SIX
from cardhall.poker_parts.leaks.labels import DRAWING, MEDIUM, STRONG, WEAK
from cardhall.poker_parts.simple_bots import check_or_call, check_or_fold, raise_or_call
from cardhall.poker_parts.variants.outlook import (
    outlook,
    present_strength,
    seed_from,
    starting_place,
)
from cardhall.poker_table import betting, hands
from cardhall.poker_table.record import BOARD_SIZE, PREFLOP, RIVER

_TRIALS = 200
_RAISING_EDGE = 0.2  # of the way from a fair share to the whole pot
_LATER_BETTING = 0.04  # what each street still to be bet adds to the equity that a call needs


@compiled
def holding(position: Record) -> int:
    """Whether the seat to act has a weak, a drawing, a medium or a strong hand."""
    ranking, hole = hands.ranking_of(position), hands.hole_mask(position, position.turn)
    if position.street == PREFLOP:
        place = starting_place(ranking, hole)
        return STRONG if place < 15 else MEDIUM if place < 50 else WEAK
    ahead, _, share, _ = outlook(ranking, hole, hands.board_mask(position), 4)
    if share >= 0.5:
        return STRONG
    if ahead >= 0.6 or (position.street == RIVER and share >= 0.25):
        return MEDIUM
    return DRAWING if share >= 0.25 else WEAK


@compiled
def _tight(position: Record, rng: Record) -> int:
    held, cost = holding(position), betting.to_call(position, position.turn)
    if position.street == PREFLOP:
        heads_up = count_bits(position.dealt_in) == 2
        opens = position.bet_count <= 1 and (held == STRONG or (held == MEDIUM and heads_up))
        stays = held == STRONG or (held == MEDIUM and cost <= position.small_bet * (1 + heads_up))
    else:
        opens = held == STRONG and not cost
        stays = held == STRONG or (held != WEAK and 3 * cost <= position.pot)
    if opens:
        return raise_or_call(position, 75)
    return check_or_call(position, rng) if stays else check_or_fold(position, rng)


@compiled
def _draw(position: Record, count: int, used: int, rng: Record) -> int:
    lowest, cards = 4 * SIX if hands.ranking_of(position) & SHORT_DECK else 0, 0
    while count_bits(cards) < count:
        cards |= card_bit(lowest + below(rng, 52 - lowest)) & ~used
    return cards


@compiled
def _candidates(position: Record, rival: int) -> int:
    """A rival is taken to hold the best of so many random hands, by what it has put in."""
    forced = position.antes[rival] + max(position.blinds[rival], position.small_bet)
    earlier = position.committed[rival] - position.bets[rival]
    count = 1 + (earlier > forced) + (earlier > 8 * forced)
    if has_bit(position.raised, rival):
        return widen(count + 2 * min(position.bet_count - (position.street == PREFLOP), 3))
    return widen(count + (has_bit(position.acted, rival) and position.bets[rival] > 0))


@compiled
def _equity(position: Record, rivals: int, rng: Record) -> float:
    ranking, size, own = hands.ranking_of(position), hands.hole_count(position), position.turn
    hole, board = hands.hole_mask(position, own), hands.board_mask(position)
    held, total = np.zeros(MAX_SEATS, np.int64), 0.0
    for _ in range(_TRIALS):
        used = hole | board
        for seat in range(position.seats):
            if has_bit(rivals, seat):
                count, best = _candidates(position, seat), -1
                for _ in range(count):
                    cards = _draw(position, size, used, rng)
                    strength = present_strength(ranking, cards, board) if count > 1 else 0
                    if strength > best:
                        held[seat], best = cards, strength
                used |= held[seat]
        whole = board | _draw(position, BOARD_SIZE - position.board_count, used, rng)
        won, halves = 0.0, 0
        for half in range(2 if ranking & HI_LO else 1):
            ours = best = hands.score(position, hole, whole, half == 1)
            ways = 1
            for seat in range(position.seats):
                if has_bit(rivals, seat):
                    theirs = hands.score(position, held[seat], whole, half == 1)
                    best, ways = max(best, theirs), ways + (theirs == ours)
            won, halves = won + (0 < ours == best) / ways, halves + (best > 0)
        total += won / halves
    return total / _TRIALS


@compiled
def _by_equity(position: Record, rng: Record) -> int:
    seat, own = widen(position.turn), blank_like(rng)
    cost, rivals = betting.to_call(position, seat), position.in_hand & ~(1 << seat)
    if position.raised:
        rivals &= position.acted & ~position.pending | position.raised  # the rest mostly fold
    seed_from(own, hands.hole_mask(position, seat), hands.board_mask(position), position.pot)
    equity, fair = _equity(position, rivals, own), 1 / (1 + count_bits(rivals))
    if equity > fair + (1 - fair) * _RAISING_EDGE * (0.5 if position.street == PREFLOP else 1):
        return raise_or_call(position, 100 if position.street == PREFLOP else 75)
    level, pot = position.bets[seat] + cost, cost + position.pot
    for other in range(position.seats):  # as it will be once those rivals have matched the call
        owed = min(level - position.bets[other], position.stacks[other])
        pot += owed if has_bit(rivals, other) else min(owed, 0) * (other != seat)
    streets = (RIVER - position.street) * (cost < position.stacks[seat])
    if equity * pot >= cost * (1 + _LATER_BETTING * streets):
        return check_or_call(position, rng)
    return check_or_fold(position, rng)


def make_tight(*, seed: int | None = None) -> CompiledBot:
    return DeterministicBot(_tight, seed=seed)


def make_equity(*, seed: int | None = None) -> CompiledBot:
    return DeterministicBot(_by_equity, seed=seed)

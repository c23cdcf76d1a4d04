"""The bot `tight`: it plays few hands, bets those that hit, and never bluffs."""

from cardhall.core.compiled.policy import CompiledBot, DeterministicBot
from cardhall.jit.bits import count_bits, highest_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker.evaluator import scoring
from cardhall.poker.evaluator.scoring import card_bit, score_mask
from cardhall.poker_parts.simple_bots import check_or_call, check_or_fold, raise_or_call
from cardhall.poker_table.betting import to_call
from cardhall.poker_table.record import PREFLOP, RIVER

JUNK, PLAYABLE, STRONG, PREMIUM = range(4)
SEVEN, TEN, JACK, QUEEN, KING, ACE = 5, 8, 9, 10, 11, 12


@compiled
def _starting_class(first: int, second: int, heads_up: bool) -> int:
    high, low = max(first, second) // 4, min(first, second) // 4
    suited = first % 4 == second % 4
    if high == low:
        return PREMIUM if high >= JACK else STRONG if high >= SEVEN or heads_up else PLAYABLE
    if high == ACE and low >= TEN:
        return PREMIUM if low == KING else STRONG
    if low >= TEN or (suited and (high == ACE or (high - low == 1 and low >= SEVEN - 2))):
        return STRONG if heads_up else PLAYABLE
    return PLAYABLE if heads_up and (high >= KING or low >= SEVEN) else JUNK


@compiled
def _made_class(position: Record, first: int, second: int) -> int:
    """How much the hole cards add to the board."""
    hole, board, board_ranks = card_bit(first) | card_bit(second), 0, 0
    for place in range(position.board_count):
        board |= card_bit(position.board[place])
        board_ranks |= 1 << position.board[place] // 4
    score = score_mask(hole | board)
    plays_the_board = position.street == RIVER and score == score_mask(board)
    if score >> scoring.CATEGORY_SHIFT >= scoring.STRAIGHT and not plays_the_board:
        return PREMIUM
    ranks = 1 << first // 4 | 1 << second // 4
    hits, pocket_pair = ranks & board_ranks, count_bits(ranks) == 1
    if hits == ranks:  # two pair, or a set
        return PREMIUM
    paired = ranks if pocket_pair else hits
    if paired:
        return STRONG if highest_bit(paired) >= highest_bit(board_ranks) else PLAYABLE
    for card in (first, second):
        suited = count_bits((hole | board) >> 16 * (card % 4) & scoring.ALL_RANKS)
        if suited == 4 and position.street < RIVER:
            return PLAYABLE
    return JUNK


@compiled
def _choose(position: Record, rng: Record) -> int:
    seat = position.turn
    first, second = widen(position.hole[seat, 0]), widen(position.hole[seat, 1])
    cost = to_call(position, seat)
    if position.street == PREFLOP:
        strength = _starting_class(first, second, count_bits(position.dealt_in) == 2)
        unraised = position.bet_count <= 1
        affordable = cost <= position.small_bet * (12 if strength == STRONG else 3)
    else:
        strength = _made_class(position, first, second)
        unraised = cost == 0
        affordable = strength == STRONG or 3 * cost <= position.pot
    if strength == PREMIUM or (strength == STRONG and unraised):
        return raise_or_call(position, 75)
    if strength != JUNK and affordable:
        return check_or_call(position, rng)
    return check_or_fold(position, rng)


def make_tight(*, seed: int | None = None) -> CompiledBot:
    return DeterministicBot(_choose, seed=seed)

"""Who gets the chips."""

from cardhall.core.compiled.rules import OVER, announce
from cardhall.jit.bits import count_bits, has_bit, lowest_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.poker.evaluator.scoring import card_bit
from cardhall.poker.variants.scoring import HI_LO
from cardhall.poker_table.hands import hole_mask, ranking_of, score
from cardhall.poker_table.record import BOARD_SIZE, TAKES_BACK, WINS


@compiled(forceinline=True)
def next_seat(seats: int, after: int) -> int:
    """The first of a set of seats clockwise from `after`, which itself comes last."""
    later = seats >> (after + 1) << (after + 1)
    seat: int = lowest_bit(later if later else seats)
    return seat


@compiled
def return_uncalled(state: Record) -> None:
    leader, first, second = 0, 0, 0
    for seat in range(state.seats):
        bet = state.bets[seat]
        second = max(second, min(first, bet))
        if bet > first:
            leader, first = seat, bet
        state.bets[seat] = 0
    if first > second:
        state.stacks[leader] += first - second
        state.committed[leader] -= first - second
        state.pot -= first - second
        state.with_chips |= state.in_hand & 1 << leader
        announce(state, TAKES_BACK, leader, first - second)


@compiled(forceinline=True)
def _stake(state: Record, seat: int) -> int:
    """What the seat has put in that the others must match to win from it."""
    stake: int = state.committed[seat] - state.bets[seat]
    return max(0, stake - state.antes[seat]) if state.antes_are_dead else stake


@compiled
def next_pot(state: Record, contenders: int) -> tuple[int, int]:
    """The chips that all these seats can win, lower pots included, and who can win more."""
    level, rest = 1 << 62, contenders
    while rest:
        level = min(level, _stake(state, lowest_bit(rest)))
        rest &= rest - 1
    chips, deeper = 0, 0
    for seat in range(state.seats):
        stake = _stake(state, seat)
        chips += state.committed[seat] - state.bets[seat] - max(0, stake - level)
        deeper |= (stake > level) << seat
    return chips, contenders & deeper


@compiled
def _best_hands(state: Record, contenders: int, low: bool) -> int:
    """The seats that share the high, or the low, which none may have."""
    if count_bits(contenders) == 1:
        return contenders
    board = 0
    for place in range(BOARD_SIZE):
        board |= card_bit(state.runout[place])
    best, winners = 0, 0
    while contenders:
        seat = lowest_bit(contenders)
        contenders &= contenders - 1
        own = 0 if has_bit(state.mucks, seat) else score(state, hole_mask(state, seat), board, low)
        winners = (winners if own <= best else 0) | (own >= best) << seat
        best = max(best, own)
    return 0 if low and not best else winners


@compiled
def _split(state: Record, chips: int, winners: int) -> None:
    share, odd = divmod(chips, count_bits(winners))
    seat = state.button
    while winners:
        seat = next_seat(winners, seat)
        winners &= ~(1 << seat)
        extra = odd if state.lenient else min(odd, 1)
        state.payoffs[seat] += share + extra
        odd -= extra


@compiled
def settle(state: Record) -> None:
    """Pay the main pot and each side pot, and end the hand."""
    contenders, paid = widen(state.in_hand), 0
    while contenders:
        chips, deeper = next_pot(state, contenders)
        lows = _best_hands(state, contenders, True) if ranking_of(state) & HI_LO else 0
        if lows:
            half = (chips - paid) // 2  # the odd chip goes to the high
            _split(state, half, lows)
            paid += half
        _split(state, chips - paid, _best_hands(state, contenders, False))
        contenders, paid = deeper, chips
    # If all who could win a side pot folded, the last of them had already won it.
    state.payoffs[state.last_to_fold] += state.pot - paid
    for seat in range(state.seats):
        won = int(state.payoffs[seat])
        if won:
            announce(state, WINS, seat, won)
        state.stacks[seat] += won
        state.payoffs[seat] = won - state.committed[seat]
    state.turn = OVER

"""A record's cards and what they are worth, compiled, in whichever game the record is of."""

from typing import Any

from numba import types

from cardhall.core.compiled.rules import rules_of
from cardhall.jit import intrinsics
from cardhall.jit.compiler import Record, compiled, intrinsic, widen
from cardhall.poker.evaluator.scoring import card_bit
from cardhall.poker.variants.scoring import HOLE_CARDS, SHORT_DECK, SIX

_HOLDEM = 2


@compiled(forceinline=True)
def _stored_ranking(state: Record) -> int:
    return widen(state.ranking)


@intrinsic
def ranking_of(typing_context: Any, state: Any) -> Any:
    """The ranking's code. Hold'em's is a constant, so that it pays nothing for the other games."""
    if "ranking" in state.fields:
        return intrinsics.call(typing_context, _stored_ranking, state)
    return intrinsics.constant(state, _HOLDEM)


@compiled(forceinline=True)
def hole_count(state: Record) -> int:
    count: int = ranking_of(state) & HOLE_CARDS
    return count


@compiled(forceinline=True)
def cards_left_out(state: Record) -> int:
    """Those that the deck lacks, as a bit for each id."""
    return (1 << 4 * SIX) - 1 if ranking_of(state) & SHORT_DECK else 0


@compiled(forceinline=True)
def hole_mask(state: Record, seat: int) -> int:
    hole = 0
    for place in range(hole_count(state)):
        hole |= card_bit(state.hole[seat, place])
    return hole


@compiled(forceinline=True)
def board_mask(state: Record) -> int:
    """Of the cards that have been turned."""
    board = 0
    for place in range(state.board_count):
        board |= card_bit(state.board[place])
    return board


@intrinsic
def _supplied(
    typing_context: Any, state: Any, ranking: Any, hole: Any, board: Any, low: Any
) -> Any:
    takes = types.int64, types.int64, types.int64, types.boolean
    signature, call = intrinsics.call(typing_context, rules_of(state).supplied["score"], *takes)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return call(context, builder, signature, args[1:])

    return signature.return_type(state, *takes), generate


@compiled(forceinline=True)
def score(state: Record, hole: int, board: int, low: bool) -> int:
    """The game's score of a high or a low, from two masks."""
    found: int = _supplied(state, ranking_of(state), hole, board, low)
    return found

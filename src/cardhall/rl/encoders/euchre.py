"""Euchre as numbers. A card is suit * 6 + rank, over `cdhs` and `9TJQKA`."""

from cardhall.core.bits import has_bit
from cardhall.core.game import Game
from cardhall.core.heard import event_at
from cardhall.core.jit import Record, compiled
from cardhall.games.euchre import record as r
from cardhall.games.euchre.deck import DECK_SIZE, NO_TRUMP
from cardhall.rl.encoders.design import Design, Ints, mark_bits, mark_seat, place


def design(game: Game) -> Design:
    parts = {
        **dict.fromkeys(("hand", "upcard", "discarded", "swapped", "winning"), (DECK_SIZE,)),
        "phase": (len(r.PHASES),),
        "trump": (4,),
        **dict.fromkeys(("dealer", "to_act", "maker", "alone", "farmer", "tricks"), (r.SEATS,)),
        "score": (2,),
        "passes": (2, r.SEATS),
        "leaders": (r.HAND_SIZE, r.SEATS),
        "plays": (r.HAND_SIZE, r.SEATS, DECK_SIZE),
    }
    return Design(parts, _encode, game.actions)


@compiled(forceinline=True)
def _encode(position: Record, seat: int, heard: Ints, settings: Ints, out: Record) -> None:
    mark_bits(out.hand, position.hands[seat] + 0)
    mark_bits(out.discarded, position.discarded[seat] + 0)
    mark_bits(out.swapped, position.swapped[seat] + 0)
    out.upcard[position.upcard] = out.phase[position.phase] = 1
    if position.led:
        out.winning[position.top_card] = 1
    if position.trump != NO_TRUMP:
        out.trump[position.trump] = 1
    mark_seat(out.dealer, position.dealer + 0, seat)
    mark_seat(out.to_act, position.turn + 0, seat)
    mark_seat(out.maker, position.maker + 0, seat)
    mark_seat(out.farmer, position.farmer + 0, seat)
    for other in range(r.SEATS):
        at = place(other, seat, r.SEATS)
        out.alone[at] = has_bit(position.loners + 0, other)
        out.tricks[at] = position.tricks[other] / r.HAND_SIZE
        out.score[at & 1] = position.score[other & 1] / position.target
    passes = plays = 0
    for index in range(len(heard)):
        kind, actor, card = event_at(heard, index)
        at = place(actor, seat, r.SEATS)
        if kind == r.PASSES:
            out.passes[passes // r.SEATS, at] = 1
            passes += 1
        elif kind == r.PLAYS:
            trick = plays // position.trick_size
            out.plays[trick, at, card] = 1
            out.leaders[trick, at] = plays == trick * position.trick_size
            plays += 1

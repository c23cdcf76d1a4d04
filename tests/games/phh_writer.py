"""A hand of which every card is known, as PHH."""

from cardhall.poker_histories.phh.write import write_phh
from cardhall.records.hand import RecordedHand
from cardhall.records.replay import Replay


def phh_text(state, players):
    hand = RecordedHand(1, state.game, tuple(players), {}, state.actions, None)
    return write_phh(Replay(hand, state), None)

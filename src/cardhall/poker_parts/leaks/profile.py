"""Poker's part in `cardhall leaks`."""

import re
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from cardhall.analysis.leaks.profile import (
    DECISION,
    Facts,
    Ints,
    LeakProfile,
    SpotKind,
    action_codes,
    known_seats,
    record_without_cards,
)
from cardhall.arena.stats.intervals import Floats
from cardhall.core.cards import CARD_NAMES, cards_text
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.jit.streams import stream
from cardhall.poker_parts.leaks import labels
from cardhall.poker_parts.leaks.boards import all_in_payoffs, redraw_board
from cardhall.poker_parts.leaks.sorting import kind_of
from cardhall.poker_table import record as r
from cardhall.records.hand import RecordedHand
from cardhall.support.errors import CardhallError

_WHOLE_DEAL = re.compile("(?:(?:[2-9TJQKA][cdhs])+,)+(?:[2-9TJQKA][cdhs]){5}")
_CARD_IDS = np.zeros((128, 128), np.uint8)
"""By the characters of a card's name."""
for _id, _name in enumerate(CARD_NAMES):
    _CARD_IDS[ord(_name[0]), ord(_name[1])] = _id
# Boards are dealt for a batch's all-ins, shared among them. So a long log stays quick, and the
# sampling error of its total stays far below its luck.
_BOARDS_A_BATCH, _FEWEST_BOARDS, _MOST_BOARDS = 10_000, 32, 10_000
_BOARDS_IN_A_REPLAY = 200


class PokerLeaks(LeakProfile):
    """A game's subclass takes its two compiled calls from `sorting.sorter`."""

    spot_number: ClassVar[Callable[..., int]]
    sort_hands: ClassVar[Callable[..., bool]]
    statistics = labels.STATISTICS

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.breakdowns, self.spots = labels.BREAKDOWNS, labels.SPOTS
        self.kinds, self.compares_moves = list(labels.KINDS), False
        self._rng = stream(0, "all-ins")
        self.memo: Any = 0
        """Handed to the game's `model_move`."""

    def spot(self, view: View, turn: int) -> SpotKind:
        return self.spots[type(self).spot_number(view.position())]

    def kind(self, state: State, action: str) -> str:
        return self.kinds[kind_of(state.record, state.game.read_action(action))]

    def habit(self, spots: Sequence[SpotKind], kind: str) -> str:
        holdings = {labels.HOLDINGS.index(spot.holding) for spot in spots}
        weak = min(holdings) < labels.MEDIUM and labels.STRONG not in holdings
        if weak and "nobody has bet" in spots[0].situation:
            return "bluffs less often" if kind == "checks" else "bluffs more often"
        return super().habit(spots, kind)

    def position(self, view: View) -> str:
        board = f" on {cards_text(view.board)}" if view.board else ""
        price = f", {_in_blinds(view.to_call, view)} to call" if view.to_call else ""
        return f"{cards_text(view.hand)}{board}, pot {_in_blinds(view.pot, view)}{price}"

    def words(self, view: View, action: str) -> str:
        if not action.startswith("raise "):
            return action
        verb = "raise to" if any(view.bets) else "bet"
        return f"{verb} {_in_blinds(int(action.split()[1]), view)}"

    def redeal(self, state: State, seed: int) -> bool:
        redraw_board(state.record, state.read("dealt_in"), stream(seed, "board"))
        return bool(state.read("street") < r.RIVER)

    def is_out(self, state: State, seat: int) -> bool:
        return not state.read("in_hand") >> seat & 1

    def result(self, before: State, after: State, seat: int) -> float:
        """An all-in counts at its equity."""
        if self.is_out(after, seat):
            chips = -after.read("committed")[seat]
        elif after.read("board_count") > before.read("board_count"):
            last = np.array([after.game.read_action(after.actions[-1])])
            means = np.zeros((1, after.game.seats))
            all_in_payoffs(np.array([before.record]), last, _BOARDS_IN_A_REPLAY, self._rng, means)
            chips = means[0, seat]
        else:
            chips = after.payoffs[seat]
        return float(100 * chips / after.read("small_bet"))

    def read(self, hands: Sequence[RecordedHand]) -> Facts:
        seats, states = hands[0].game.seats, _laid_out(hands)
        (actions, starts), before_last = action_codes(hands), np.zeros_like(states)
        rows = np.zeros((len(hands), seats, len(self.breakdowns)), np.int64)
        decisions = np.zeros(len(actions), DECISION)
        if not type(self).sort_hands(
            states, actions, starts, self.memo, rows, decisions, before_last
        ):
            raise CardhallError("a hand breaks the rules")
        known = np.ones((len(hands), seats), bool)
        for index, hand in enumerate(hands):
            if hand.unknown_cards:
                known[index] = known_seats(hand)
        self.add_rows(states, known, rows)
        scale = _by_seat(states["dealt_in"], seats) * 100 / states["small_bet"][:, None]
        at_equity = self._at_equity(states, before_last, actions, starts, known)
        return Facts(states["payoffs"][:, :seats], scale, known, rows, decisions, at_equity)

    def add_rows(self, states: NDArray[Any], known: NDArray[np.bool_], rows: Ints) -> None:
        """A hook, to fill in a game's further breakdowns."""

    def _at_equity(
        self,
        states: NDArray[Any],
        before_last: NDArray[Any],
        actions: Ints,
        starts: Ints,
        known: NDArray[np.bool_],
    ) -> Floats:
        still_in = _by_seat(states["in_hand"], known.shape[1])
        shown = (known | ~still_in).all(axis=1) & (still_in.sum(axis=1) > 1)
        found = np.flatnonzero(shown & (states["closed_on"] < r.RIVER) & (np.diff(starts) > 0))
        trials = min(max(_BOARDS_A_BATCH // max(len(found), 1), _FEWEST_BOARDS), _MOST_BOARDS)
        means, chosen = np.zeros((len(found), known.shape[1])), before_last[found]
        chosen["mucks"] = 0
        all_in_payoffs(chosen, actions[starts[found + 1] - 1], trials, self._rng, means)
        at_equity = np.full(known.shape, np.nan)
        at_equity[found] = np.where(still_in[found], means, np.nan)
        return at_equity


def _in_blinds(chips: int, view: View) -> str:
    return f"{round(chips / view.big_blind, 2):,.10g} bb"


def _by_seat(sets: NDArray[np.int16], seats: int) -> NDArray[np.bool_]:
    members: NDArray[np.bool_] = sets[:, None] >> np.arange(seats) & 1 > 0
    return members


def _laid_out(hands: Sequence[RecordedHand]) -> NDArray[Any]:
    """The hands' records before they begin."""
    seats, records, deals = hands[0].game.seats, [], []
    for hand in hands:
        setup = hand.setup
        try:
            deal, record = _deal_and_stakes(hand.game, setup)
        except (KeyError, TypeError):  # not as a run writes it: let the game read it, or refuse it
            deal, record = _deal_and_stakes(hand.game, hand.start().setup)
        records.append(record)
        deals.append(deal)
    states = np.frombuffer(bytearray().join(records), hands[0].game.layout.dtype)
    text = np.frombuffer("".join(deals).replace(",", "").encode(), np.uint8)
    cards = _CARD_IDS[text[0::2], text[1::2]].reshape(len(hands), -1)
    states["hole"][:, :seats] = cards[:, :-5].reshape(len(hands), seats, -1)
    states["runout"] = cards[:, -5:]
    return states


def _deal_and_stakes(game: Any, setup: Any) -> tuple[str, bytes]:
    # Any cards will do for a seat that sits out, and for the places that a hand leaves empty.
    size, holes = game.ranking.hole_cards, setup["hands"]
    spare = "2c" * (game.holes[1].start - game.holes[0].stop)
    deal = ",".join([*[(cards or "2c" * size) + spare for cards in holes], setup["board"]])
    are_whole = len(holes) == game.seats and {0, 2 * size}.issuperset(map(len, holes))
    if not (are_whole and _WHOLE_DEAL.fullmatch(deal)):
        raise KeyError(deal)
    return deal, record_without_cards(game, setup, ("hands", "board"))

"""Hold'em's part in `cardhall leaks`."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.analysis.leaks.profile import (
    DECISION,
    Facts,
    Ints,
    LeakProfile,
    Spot,
    Statistic,
    Valuer,
    action_codes,
    known_seats,
    record_without_cards,
)
from cardhall.arena.stats.intervals import Floats
from cardhall.core.cards import CARD_NAMES, cards_text
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.games.holdem.aivat.hand_grade import new_memo
from cardhall.games.holdem.aivat.spots import MOVES, SHAPE
from cardhall.games.holdem.leaks import labels
from cardhall.games.holdem.leaks.play_outs import ModelValuer, all_in_payoffs, redraw_board
from cardhall.games.holdem.leaks.sorting import kind_of, sort_hands, spot_number
from cardhall.jit.streams import stream
from cardhall.poker_table import record as r
from cardhall.records.hand import RecordedHand
from cardhall.support.errors import CardhallError

_WHOLE_DEAL = re.compile("(?:(?:[2-9TJQKA][cdhs]){2},)+(?:[2-9TJQKA][cdhs]){5}")
_CARD_IDS = np.zeros((128, 128), np.uint8)
"""By the characters of a card's name."""
for _id, _name in enumerate(CARD_NAMES):
    _CARD_IDS[ord(_name[0]), ord(_name[1])] = _id
# Boards are dealt for a batch's all-ins, shared among them. So a long log stays quick, and the
# sampling error of its total stays far below its luck.
_BOARDS_A_BATCH, _FEWEST_BOARDS, _MOST_BOARDS = 10_000, 32, 10_000
_BOARDS_IN_A_REPLAY = 200


class HoldemLeaks(LeakProfile):
    statistics = labels.STATISTICS
    model_size = math.prod(SHAPE) * MOVES
    quick_best = "best:effort=0"
    cost_method = (
        "Costs come from playing each choice out many times, with everyone going on as a model "
        "of their recorded play. The intervals are widened for that model's errors."
    )
    doubt, has_quick_valuer, most_valued = 0.5, True, 200

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.breakdowns, self.spots = labels.BREAKDOWNS, labels.SPOTS
        self.kinds, self.compares_moves = list(labels.KINDS), False
        self._memo, self._rng = new_memo(), stream(0, "all-ins")
        if game.seats > 2:  # where even the quickest `best` searches
            self.most_screened = 8

    def spot(self, view: View, turn: int) -> Spot:
        return self.spots[spot_number(view.position())]

    def kind(self, state: State, action: str) -> str:
        return self.kinds[kind_of(state.record, state.game.read_action(action))]

    def habit(self, spots: Sequence[Spot], kind: str) -> str:
        holdings = {labels.HOLDINGS.index(spot.holding) for spot in spots}
        weak = min(holdings) < labels.MEDIUM and labels.STRONG not in holdings
        if weak and "nobody has bet" in spots[0].situation:
            return "bluffs less often" if kind == "checks" else "bluffs more often"
        return super().habit(spots, kind)

    def best_is_slow(self, group: int | Statistic) -> bool:
        """It searches from the turn heads-up, and from the flop at a larger table."""
        if isinstance(group, Statistic):
            return self.game.seats > 2 and 1 << self.statistics.index(group) >= labels.C_BET
        situation = labels.SITUATIONS.index(self.spots[group].situation)
        if situation in (labels.UNOPENED_FLOP, labels.FACING_FLOP_BET):
            return self.game.seats > 2
        return situation > labels.UNOPENED_FLOP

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

    def valuer(self, own: Ints, others: Ints | None) -> Valuer:
        return ModelValuer(own, others, self._memo)

    def read(self, hands: Sequence[RecordedHand]) -> Facts:
        seats, states = hands[0].game.seats, _laid_out(hands)
        (actions, starts), before_last = action_codes(hands), np.zeros_like(states)
        rows = np.zeros((len(hands), seats, len(self.breakdowns)), np.int64)
        decisions = np.zeros(len(actions), DECISION)
        if not sort_hands(states, actions, starts, self._memo, rows, decisions, before_last):
            raise CardhallError("a hand breaks the rules")
        known = np.ones((len(hands), seats), bool)
        for index, hand in enumerate(hands):
            if hand.unknown_cards:
                known[index] = known_seats(hand)
        rows[~known, labels.BY_CELL] = labels.UNKNOWN_CELL
        scale = _by_seat(states["dealt_in"], seats) * 100 / states["small_bet"][:, None]
        at_equity = self._at_equity(states, before_last, actions, starts, known)
        return Facts(states["payoffs"][:, :seats], scale, known, rows, decisions, at_equity)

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
    states["hole"][:, :seats] = cards[:, :-5].reshape(-1, seats, 2)
    states["runout"] = cards[:, -5:]
    return states


def _deal_and_stakes(game: Game, setup: Any) -> tuple[str, bytes]:
    # A seat that sits out has no cards, and any will do.
    deal = ",".join([*[cards or "2c2c" for cards in setup["hands"]], setup["board"]])
    if len(deal) != 5 * game.seats + 10 or not _WHOLE_DEAL.fullmatch(deal):
        raise KeyError(deal)
    return deal, record_without_cards(game, setup, ("hands", "board"))

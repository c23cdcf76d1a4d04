"""How one opponent plays, learnt from a file, for when that is far from how `best` does.

Their frequencies are public, and are read as those of a player who mostly goes by strength.
Hands that give every card then show what they really do with each strength. Cards that are seen
only at showdowns are no fair sample, and are not used.
"""

import functools
import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cardhall.games.holdem.bots.best.bot import BestBot
from cardhall.games.holdem.bots.spots import board_of
from cardhall.games.holdem.view import HoldemView
from cardhall.poker.evaluator.scoring import CATEGORY_SHIFT, STRAIGHT
from cardhall.poker.ranges.board_strength import places_of_levels, scores_and_outs, strength_levels
from cardhall.poker.ranges.combos import COMBOS, HIGH_CARDS, LOW_CARDS, combo_index
from cardhall.poker.vectors import Vector, above, board_mask, live_hands
from cardhall.records.hand import RecordedHand

LEAST_HANDS, MOST_HANDS = 100, 2000
_FOLD, _PASSIVE, _RAISE, _LARGE_RAISE = range(4)
_BANDS = (0.15, 0.3, 0.4, 0.5, 0.6, 0.68, 0.76, 0.82, 0.87, 0.91, 0.94, 0.97, 0.99)  # of strength
_HOLDINGS = 15  # see `_cells`
_SITUATIONS = (4, 4, 2, 6)  # see `_situation`
_LARGE_PRICE, _LARGE_RAISE_FROM = 0.28, 0.9  # pot odds; a share of the pot
_AT_RANDOM, _BLUR = 0.2, 0.2  # how a player is read until their cards say otherwise
_WEAK_BANDS = 4
_PRIOR = 3.0  # a broader reading counts as so many decisions
_BORROWED = 9.0  # and the cells of the same band, or holding, as at most so many
_TRIAL_HANDS, _HELD_OUT = 400, 4  # one hand in so many tests what the others taught
# In nats: what habits must gain over `best` on each decision without cards, where frequencies gain
# much and say little of ranges; the sum that settles it; and the sum that ends the trial.
_HANDICAP, _EVIDENCE, _HOPELESS = 0.1, 14.0, -6.0
# By street, the share of a sound player's actions that `best` is not expected to foretell.
_UNFORESEEN = (0.1, 0.4, 0.4, 0.4)


class _Turn(NamedTuple):
    step: int
    view: HoldemView
    situation: tuple[int, int, int, int]
    kind: int


class Habits:
    """From some hands, each with the player's seat."""

    def __init__(self, hands: Iterable[tuple[RecordedHand, int]]) -> None:
        self._taken = np.zeros((*_SITUATIONS, 4))
        self._by_cell = np.zeros((*_SITUATIONS, len(_BANDS) + 1, _HOLDINGS, 4), np.float32)
        self._seen_cards: set[int] = set()
        self.add(hands)

    def add(self, hands: Iterable[tuple[RecordedHand, int]]) -> None:
        for hand, seat in hands:
            turns = list(_turns(hand, seat))
            for turn in turns:
                self._taken[turn.situation][turn.kind] += 1
            if _gives_every_card(hand):
                self._seen_cards.add(_key(hand, seat))
                _count(turns, self._by_cell, 1)

    def ranges(self, hand: RecordedHand, seat: int) -> dict[int, Vector]:
        """The seat's range after each of its steps but a fold. Its cards play no part."""
        weights, found, turns = np.ones(COMBOS), {}, list(_turns(hand, seat))
        if not (staying := [turn for turn in turns if turn.kind != _FOLD]):
            return {}
        by_cell = self._by_cell.copy()
        if _key(hand, seat) in self._seen_cards:
            _count(turns, by_cell, -1)
        at_random = _share_at_random(by_cell)
        for turn in staying:
            weights = weights * live_hands(board_of(turn.view))
            weights = weights * self._chances(turn, weights, by_cell, at_random)[:, turn.kind]
            found[turn.step] = weights = weights / weights.sum()
        return found

    def _chances(self, turn: _Turn, weights: Vector, by_cell: Vector, at_random: float) -> Vector:
        """By hand, how readily it takes each kind of action."""
        street, faced, *_ = turn.situation
        board, alike = board_of(turn.view), (slice(1, None) if street else slice(1), faced)
        # A situation borrows from those like it: on other streets and tables, and after other play.
        broadly = self._taken[alike].sum(axis=(0, 1, 2)) + 0.1
        usual = self._taken[turn.situation] + _PRIOR * broadly / broadly.sum()
        usual /= usual.sum()
        levels = strength_levels(board_mask(board))
        place = places_of_levels(weights / weights.sum(), levels)
        stays, raises = (
            above(place, share, max(min(_BLUR, 2 * share, 2 - 2 * share), 1e-6))
            for share in usual.cumsum()[:2]
        )
        sizes = usual[_RAISE:] / usual[_RAISE:].sum()
        plain = np.column_stack([1 - stays, np.maximum(stays - raises, 0), np.outer(raises, sizes)])
        # Each step is a cell's own counts, leaning on the step before: `own + lean * prior`.
        own, like = by_cell[turn.situation], by_cell[alike].sum(axis=(0, 1, 2))
        nearly = by_cell[turn.situation[:3]].sum(axis=0)
        learnt, lean = np.zeros_like(like), np.ones((*like.shape[:2], 1))
        # Some go by strength and some by the name of their hand, so a cell borrows from both.
        beside = [like.sum(axis=axis, keepdims=True) - like for axis in (0, 1)]
        holding, band = (_BORROWED * n / (n.sum(axis=2, keepdims=True) + _PRIOR) for n in beside)
        for counts in band + holding, like - nearly, nearly - own, own:
            total = counts.sum(axis=2, keepdims=True) + _PRIOR
            learnt, lean = (counts + _PRIOR * learnt) / total, _PRIOR * lean / total
        cells, prior = _cells(board), (plain + at_random * (usual - plain)).take(levels, axis=0)
        chances = learnt.reshape(-1, 4).take(cells, axis=0) + lean.take(cells)[:, None] * prior
        return np.asarray(np.maximum(chances, 1e-4))

    def gain_over_best(self, hand: RecordedHand, seat: int) -> float:
        """How much better it foretells the seat's actions in a hand, in nats, less a handicap."""
        weights, by_best, gain, bot = np.ones(COMBOS), np.ones(COMBOS), 0.0, BestBot(effort=0)
        by_habit, held, at_random = np.ones(COMBOS), slice(None), _share_at_random(self._by_cell)
        for turn in _turns(hand, seat):
            live = live_hands(board_of(turn.view))
            chances = self._chances(turn, weights * live, self._by_cell, at_random)
            mix = bot.range_probabilities(turn.view)
            weights = weights * live * chances[:, turn.kind]
            # Sizes are left out, as `best` has only a few.
            kind = min(turn.kind, _RAISE)
            kind_of = {action: min(_kind(turn.view, action), _RAISE) for action in mix}
            like_it = [each for action, each in mix.items() if kind_of[action] == kind]
            kinds = {kind, *kind_of.values()}
            unforeseen = _UNFORESEEN[turn.situation[0]]
            by_best *= live * ((1 - unforeseen) * sum(like_it) + unforeseen / len(kinds))
            by_habit *= live * (
                chances[:, _RAISE:].sum(axis=1) if kind == _RAISE else chances[:, kind]
            )
            if _gives_every_card(hand):
                held = slice(_combo(turn.view), _combo(turn.view) + 1)
            else:
                gain -= _HANDICAP
        return gain + math.log(by_habit[held].sum() / by_best[held].sum())


def habits_of(hands: Sequence[tuple[RecordedHand, int]]) -> Habits | None:
    """None unless these hands show that the player is far from `best`."""
    if len(hands) < LEAST_HANDS:
        return None
    trial = hands[:_TRIAL_HANDS]
    habits, evidence = Habits(each for at, each in enumerate(trial) if at % _HELD_OUT), 0.0
    for hand, seat in trial[::_HELD_OUT]:
        evidence += habits.gain_over_best(hand, seat)
        if not _HOPELESS <= evidence <= _EVIDENCE:
            break
    if evidence <= _EVIDENCE:
        return None
    habits.add([*trial[::_HELD_OUT], *hands[_TRIAL_HANDS:]])
    return habits


def _share_at_random(by_cell: Vector) -> float:
    """How often weak hands raise after the flop, beside all hands. It carries to rare spots."""
    counts = by_cell[1:].sum(axis=0).sum(axis=(1, 2)).sum(axis=2)  # by what is faced, band and kind
    raises, decisions = counts[..., _RAISE:].sum(axis=-1), counts.sum(axis=-1)
    usual = raises.sum(axis=1) / np.maximum(decisions.sum(axis=1), 1)
    expected = usual @ decisions[:, :_WEAK_BANDS].sum(axis=1)
    return float(min((raises[:, :_WEAK_BANDS].sum() + _AT_RANDOM) / (expected + 1), 1))


def _key(hand: RecordedHand, seat: int) -> int:
    """The same in every process."""
    return zlib.crc32(repr((hand.number, seat, hand.actions)).encode())


def _count(turns: Iterable[_Turn], by_cell: Vector, times: int) -> None:
    for turn in turns:
        cell = _cells(board_of(turn.view))[_combo(turn.view)]
        by_cell[turn.situation].reshape(-1, 4)[cell, turn.kind] += times


def _turns(hand: RecordedHand, seat: int) -> Iterator[_Turn]:
    state, paid = hand.start(), 0
    for step, action in enumerate(hand.actions):
        if state.turn == seat:
            view = state.view(seat)
            assert isinstance(view, HoldemView)
            if not hand.unknown_cards.isdisjoint(map(str, view.board)):
                return
            yield _Turn(step, view, _situation(view, paid), _kind(view, action))
            if action == "fold":
                return
        else:
            paid += action not in ("fold", "check")
        state.play(action)


def _situation(view: HoldemView, paid: int) -> tuple[int, int, int, int]:
    """The street, what is faced, whether more than two are in, and the play so far.

    What is faced is nothing, a blind or a small bet, a raise or a large bet, or more. The play is
    how often others have `paid` before that, and whether a check would end the street.
    """
    street, bets = view.read("street"), view.read("bet_count")
    if not view.to_call:
        faced = 0
    elif street:
        faced = 3 if bets > 1 else 2 if view.pot_odds > _LARGE_PRICE else 1
    else:
        faced = min(max(bets, 1), 3)
    closes = not faced and view.read("pending").bit_count() == 1
    earlier = min(max(paid - bool(faced), 0), 2)
    return street, faced, int(len(view.in_hand) > 2), earlier + 3 * closes


def _kind(view: HoldemView, action: str) -> int:
    if action in ("fold", "check", "call"):
        return _FOLD if action == "fold" else _PASSIVE
    total = (view.max_raise or 0) if action == "allin" else int(action.split()[1])
    large = total - max(view.bets) >= _LARGE_RAISE_FROM * (view.pot + view.to_call)
    return _LARGE_RAISE if large else _RAISE


def _gives_every_card(hand: RecordedHand) -> bool:
    return all(map(hand.knows_cards, range(hand.game.seats)))


def _combo(view: HoldemView) -> int:
    return int(combo_index(*(card.id for card in view.hand)))


@functools.lru_cache(4096)
def _cells(board: tuple[int, ...]) -> Vector:
    """By combination, one number for its band of strength and its holding.

    A holding is no pair of its own, a lower pair, top pair or an overpair, two pair or a set, or
    better; with no draw, a weak one or a strong one. Many players go by that, on any board.
    """
    live, levels = live_hands(board), strength_levels(board_mask(board))
    bands = np.searchsorted(_BANDS, places_of_levels(live / live.sum(), levels))[levels]
    high, low, shown = HIGH_CARDS // 4, LOW_CARDS // 4, np.zeros(13, bool)
    shown[[card // 4 for card in board]] = True
    pair = np.where(shown[high] | (high == low), high, np.where(shown[low], low, -1))
    made = (pair >= 0) * (1 + (pair >= max(board, default=0) // 4))
    made[shown[high] & shown[low]] = 3
    if board:
        scores, outs = scores_and_outs(board_mask(board))
        made[(scores >> CATEGORY_SHIFT >= STRAIGHT) & (scores > scores[scores > 0].min())] = 4
        draws = np.digitize(outs, (4, 8)) * (len(board) < 5)
    else:  # a suit and an ace stand for them
        draws = (HIGH_CARDS % 4 == LOW_CARDS % 4) * 1 + (high == 12)
    return np.asarray(bands * _HOLDINGS + 3 * made + draws, np.uint8)

"""What `best` must never do, with any of the 1,326 hands, at random tables and on random lines."""

import collections
import random

import numpy as np
import pytest

import cardhall
from cardhall.games.holdem.bots.best.tracking import follow
from cardhall.games.holdem.bots.spots import board_of, spot_of
from cardhall.poker.ranges.board_strength import beaten_by
from cardhall.poker.ranges.combos import COMBO_CARDS, COMBO_MASKS
from cardhall.poker.vectors import CARD_MASKS, board_mask, live_hands, scores_on

APART = COMBO_MASKS[:, None] & COMBO_MASKS == 0
BOARDS = ["AsKsQsJsTs", "9c9d9h9sAd", "5c6d7h8s9c", "2h7hJhQhKh", "AcAdKhKs2c"]


def drawn_spots(seed):
    rng = random.Random(seed)
    while True:
        seats, depth = rng.choice([2, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 10]), 2 * 500 ** rng.random()
        game = cardhall.game("holdem", seats=seats, blinds=(5, 10), ante=rng.choice([0, 0, 1]))
        stacks = [
            round(10 * min(max(depth * 2 ** rng.uniform(-1, 1), 2), 1000)) for _ in range(seats)
        ]
        cards = {"board": rng.choice(BOARDS)} if rng.random() < 0.15 else {}
        state = game.deal(seed=rng.randrange(10**9), stacks=stacks, **cards)
        while not state.over:
            view = state.view(state.turn)
            if rng.random() < {"preflop": 0.15, "flop": 0.3, "turn": 0.4, "river": 1}[view.street]:
                yield view
            state.play(odd_action(view, rng))


def odd_action(view, rng):
    if "allin" in view.legal and rng.random() < 0.03:
        return "allin"
    if view.min_raise and rng.random() < (0.4 if view.street == "river" else 0.15):
        total = max(view.bets) + view.pot * rng.lognormvariate(-0.5, 1.5)
        return f"raise {min(max(round(total), view.min_raise), view.max_raise)}"
    return "fold" if view.to_call and len(view.in_hand) > 2 and rng.random() < 0.45 else "call"


def blunders(view, effort):
    """For each rule that applies here: the hands that it covers, and those that break it."""
    spot, board = spot_of(view), board_of(view)
    live, never = live_hands(board), np.zeros(1326)
    mix = cardhall.bot(f"best:effort={effort}", game=view.game).range_probabilities(view)
    folds, calls, checks = (mix.get(action, never) > 0 for action in ("fold", "call", "check"))
    if len(board) == 4 and view.to_call:
        rivers = [board_mask(board) + CARD_MASKS[card] for card in range(52) if card not in board]
        scores = scores_on(rivers)
        safe = ((scores == scores.max(1, keepdims=True)) | (scores == 0)).all(0)
        yield "folds a hand that cannot lose", live & safe, folds
    if len(board) == 5:
        scores, met = scores_on([board_mask(board)])[0], APART & live
        losses, ties = (
            (met & each).sum(1) for each in (scores > scores[:, None], scores == scores[:, None])
        )
        if view.to_call:
            yield "folds a hand that cannot lose", live & (losses == 0), folds
            if view.pot_odds > 0.05:  # the worst hand still ties with its few twins
                hopeless = (losses + ties == met.sum(1)) & (ties < 10)
                yield "calls when it cannot win", live & hopeless, calls
        elif view.min_raise and view.read("pending").bit_count() == 1:
            yield "checks the sole nuts last", live & (losses + ties == 0), checks
    before = max(view.pot - sum(view.bets), 3 * view.big_blind)
    if view.to_call == view.stacks[view.seat] > 15 * before and view.pot_odds > 0.2:
        weak = beaten_by(board_mask(board)) > 0.6
        if not board:  # the least pair is ahead of ace-king
            weak &= COMBO_CARDS[:, 0] // 4 != COMBO_CARDS[:, 1] // 4
        yield "calls off many pots with a weak hand", live & weak, calls
    weighed = follow(spot, board, effort).weighed
    chances, values = (np.array(list(each.values())) for each in weighed)
    usual = np.take_along_axis(values, chances.argmax(0)[None], 0)[0]
    worst = (usual == values.min(0)) & (usual < values.max(0) - 0.15 * (view.pot + view.to_call))
    yield "plays most what its values call clearly the worst", live, worst


@pytest.mark.parametrize(
    ("effort", "spots", "seed"),
    [
        (1, 300, 1),
        pytest.param(1, 2000, 2, marks=pytest.mark.slow),
    ],
)
def test_it_never_blunders(effort, spots, seed):
    covered, found = collections.Counter(), []
    for _, view in zip(range(spots), drawn_spots(seed), strict=False):
        for rule, hands, breaking in blunders(view, effort):
            covered[rule] += hands.any()
            if (hands & breaking).any():
                actions = [each.action for each in spot_of(view).path()[1:]]
                found.append(
                    (rule, int((hands & breaking).sum()), view.stacks, view.board, actions)
                )
    assert not found, "\n".join(map(str, found))
    assert len(covered) == 5 and min(covered.values()) > spots // 400

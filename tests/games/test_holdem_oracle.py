"""Hold'em against PokerKit."""

import random
import warnings

import pytest
from phh_writer import phh_text
from support import needs

import cardhall
from cardhall.records.reading import read_text


def test_random_hands_agree_but_for_the_known_differences():
    needs("pokerkit")
    from pokerkit_oracle import compare

    counts = compare([*range(1200), 6866, 7545])
    assert counts.pop("no difference") > 800
    assert len(counts) == 7, counts


@pytest.mark.parametrize("betting", ["no-limit", "pot-limit", "limit"])
def test_pokerkit_and_our_reader_both_read_the_phh_that_we_write(betting):
    pokerkit, rng = needs("pokerkit"), random.Random(1)
    for seed in range(60):
        seats = rng.randint(2, 9)
        stacks = [rng.randint(20, 300) for _ in range(seats)]
        game = cardhall.game("holdem", seats=seats, stack=stacks, ante=seed % 2, betting=betting)
        state = game.deal(seed=seed)
        while not state.over:
            state.play(rng.choice(state.view(state.turn).legal))
        text = phh_text(state, [f'p"{seat}é' for seat in range(seats)])
        with warnings.catch_warnings(action="ignore"):
            *_, last = pokerkit.HandHistory.loads(text)
        assert not last.status
        assert list(last.stacks) == pytest.approx(state.view(None).stacks, abs=2)  # odd chips
        (hand,) = read_text(text)
        assert hand.replay().payoffs == state.payoffs

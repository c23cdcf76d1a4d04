"""Hold'em hands a second, beside OpenSpiel, and replaying real hands, beside PokerKit."""

import random
import warnings
from pathlib import Path

import pokerkit
import pyspiel
from harness import compare, report

import cardhall
from cardhall.records.reading import read_hands
from cardhall.records.replay import replay

PLURIBUS = Path(__file__).resolve().parents[2] / "shared" / "hands" / "pluribus.phhs"
OURS = cardhall.game("holdem", seats=6)
THEIRS = pyspiel.load_game(
    "universal_poker",
    {
        "betting": "nolimit",
        "numPlayers": 6,
        "numRounds": 4,
        "numSuits": 4,
        "numRanks": 13,
        "numHoleCards": 2,
        "numBoardCards": "0 3 1 1",
        "stack": "200 200 200 200 200 200",
        "blind": "1 2 0 0 0 0",
        "firstPlayer": "3 1 1 1",
        "bettingAbstraction": "fcpa",
    },
)


def python_bot(view):
    """Fold, call, pot or all-in, as the peer's menu has them: ours less its smaller raises."""
    legal = view.legal
    passive = 1 + (legal[0] == "fold")
    return random.choice(legal[:passive] + legal[max(passive, len(legal) - 2) :])


def python_bots():
    return cardhall.match(OURS, [python_bot] * 2, deals=12_000, duplicate=False, seed=1).deals


def their_python_loop(hands=6000):
    for _ in range(hands):
        state = THEIRS.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        state.returns()
    return hands


def compiled_bots():
    """`random` also makes the smaller raises, so its hands are longer than the peer's."""
    return cardhall.match(OURS, ["random"] * 2, deals=500_000, duplicate=False, seed=1).deals


def their_native_loop(hands=15_000):
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(6)]
    for seed in range(hands):
        pyspiel.evaluate_bots(THEIRS.new_initial_state(), bots, seed)
    return hands


def our_replay():
    return sum(replay(hand).problem is None for hand in read_hands(PLURIBUS))


def their_replay(hands=1000):
    """The file's first hands, read and played to their end."""
    text = PLURIBUS.read_text(encoding="utf-8").partition(f"[{hands + 1}]\n")[0]
    with warnings.catch_warnings(action="ignore"):
        for history in pokerkit.HandHistory.loads_all(text):
            for _ in history:
                pass
    return hands


def rows():
    yield compare(
        "Six-seat hands in a match, Python bots with full views",
        python_bots,
        their_python_loop,
        peer_name="OpenSpiel's Python loop",
        target=1,
    )
    yield compare(
        "Six-seat hands in a match, compiled bots",
        compiled_bots,
        their_native_loop,
        peer_name="OpenSpiel's `evaluate_bots`",
        target=20,
    )
    if PLURIBUS.exists():
        work = "Replaying the Pluribus hands"
        yield compare(work, our_replay, their_replay, peer_name="PokerKit", target=5, rounds=3)


if __name__ == "__main__":
    report(rows())

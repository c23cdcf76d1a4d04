"""Whether reviews are true: claimed equity beside the real cards', planted errors, equal cards.

    python benchmarks/strength_review.py pluribus|planted|bots|equal [HANDS] [--odd]

Pluribus's even-numbered hands are for reporting, and its odd ones (`--odd`) for fitting.
"""

import dataclasses
import itertools
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

import cardhall
from cardhall import poker
from cardhall.analysis.review.reviewer import Case, Graded, ReviewSettings, case_of, reviewer_for
from cardhall.games.holdem.analysis.pot_odds import Odds
from cardhall.records.hand import Decision, RecordedHand

PLURIBUS = Path(__file__).resolve().parents[2] / "shared" / "hands" / "pluribus.phhs"
PREMIUM, PLAYABLE = poker.Range("QQ+, AKs"), poker.Range("top 60%")
HUGE_OPENS = ("raise 1500", "raise 3000", "allin")
LONG_REVIEW = ReviewSettings(study_all=False)
TABLES = {
    "tight": ["hero=equity", "tight"],
    "equity": ["hero=tight", "equity"],
    "call": ["hero=equity", "call"],
    "all three, at six seats": ["hero=equity", "tight", "equity", "call", "tight", "equity"],
}


def pluribus_hands(count: int) -> Iterator[tuple[RecordedHand, int]]:
    odd = "--odd" in sys.argv
    hands = (hand for hand in cardhall.load_hands(PLURIBUS) if hand.number % 2 == odd)
    return ((hand, hand.players.index("Pluribus")) for hand in itertools.islice(hands, count))


def real_equity(hand: RecordedHand, decision: Graded) -> float:
    if decision.details["hindsight_equity"] is not None:
        return decision.details["hindsight_equity"]
    state = hand.game.replay(hand.setup, hand.actions[: decision.index])
    cards = {seat: state.view(seat).hand for seat in range(hand.game.seats)}
    return Odds(state.view(decision.seat)).share(cards)


def calibration(graded: Iterable[tuple[RecordedHand, Graded]]) -> None:
    groups = defaultdict(list)
    for hand, each in graded:
        pair = each.details["equity"], real_equity(hand, each)
        verb = each.action.replace("allin", "raise").split()[0]
        groups[f"{each.details['street']} {verb}"].append(pair)
        if each.grade == "mistake":
            groups["mistakes"].append(pair)
            groups[f"mistakes: {verb}"].append(pair)
    print(
        "| Decisions | Count | Claimed | Real | Two standard errors | |\n|---|--:|--:|--:|--:|---|"
    )
    for name, pairs in sorted(groups.items()):
        claimed, real = 100 * np.array(pairs).T
        errors = 2 * (claimed - real).std(ddof=1) / len(pairs) ** 0.5 if pairs[1:] else np.inf
        met = "met" if abs(claimed.mean() - real.mean()) <= max(5, errors) else "MISSED"
        means = f"{claimed.mean():.1f} | {real.mean():.1f} | {errors:.1f}"
        print(f"| {name} | {len(pairs):,} | {means} | {met} |")


def pluribus(count: int) -> None:
    hands = list(pluribus_hands(count))
    reviewer = reviewer_for(hands[0][0].game, LONG_REVIEW)
    print(*reviewer.survey((hand for hand, _ in hands), None), sep="\n")
    graded = [
        (hand, each) for hand, seat in hands for each in reviewer.grade(case_of(hand, [seat]))
    ]
    calibration(graded)
    charges = dict.fromkeys((hand.number for hand, _ in hands), 0.0)
    for _, each in graded:
        charges[each.hand] += 100 * each.loss * (each.grade == "mistake")
    costs = np.array(list(charges.values()))
    margin = 1.96 * costs.std() / len(costs) ** 0.5
    print(f"Charged {costs.mean():.2f} ± {margin:.2f} bb/100 over {len(costs):,} hands")


def errors_in(hand: RecordedHand, seat: int) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each kind of clear error that could be made in a hand, with the actions up to it."""
    for step, view, action in hand.decisions(seat):
        before, cards, board = hand.actions[:step], view.hand, view.board
        if not view.to_call:
            continue
        faces_a_bet = bool(before) and before[-1].startswith("raise")
        if board:
            strong = view.equity(dict.fromkeys(view.in_hand, "random")) > 0.93
            ranks = [card.rank for card in cards + board]
            unpaired = all(ranks.count(card.rank) == 1 for card in cards)
            low = not {"A", "K", "Q"} & {str(card)[0] for card in cards}
            nothing = unpaired and low and view.equity() < 0.3 * 2 / len(view.in_hand)
        else:
            strong = cards in PREMIUM and view.read("bet_count") <= 3
            nothing = cards not in PLAYABLE
        if strong and action != "fold":
            yield "folding a very strong hand", (*before, "fold")
        if nothing and action == "fold" and faces_a_bet:
            yield "calling off with nothing", (*before[:-1], "allin", "call")
        if nothing and not board and set(before) <= {"fold"}:
            yield "a huge open with junk", (*before, HUGE_OPENS[hand.number // 2 % 3])


def planted(count: int, each_kind: int = 100) -> None:
    marks = defaultdict(list)
    for hand, seat in pluribus_hands(count):
        for kind, actions in errors_in(hand, seat):
            kind += " after the flop" * bool(
                hand.game.replay(hand.setup, actions[:-1]).view(0).board
            )
            if len(marks[kind]) < each_kind:
                wrong = dataclasses.replace(hand, actions=actions, checked=None, payoffs=None)
                case = Case(wrong, case_of(wrong, [seat]).turns[-1:])
                (graded,) = reviewer_for(hand.game, LONG_REVIEW).grade(case)
                marks[kind].append(graded.grade == "mistake")
    for kind, found in sorted(marks.items()):
        print(f"{kind}: {sum(found)} of {len(found)} marked")


def bots(count: int) -> None:
    for label, names in TABLES.items():
        with tempfile.TemporaryDirectory() as run:
            game = cardhall.game("holdem", seats=len(names))
            names = [name if "=" in name else f"{name}{at}={name}" for at, name in enumerate(names)]
            cardhall.match(game, names, deals=count // len(names), seed=23, out=run)
            hands = {hand.number: hand for hand in cardhall.load_hands(run)}
            found = cardhall.review(run, player="hero")
        print(f"\nAgainst {label}", *found.notes, sep="\n")
        calibration((hands[each.hand], each) for each in found.decisions)


def equals_of(turn: Decision, gone: set[str]) -> Iterator[str]:
    """The cards that touch the one played, by the rules alone. `gone` are earlier tricks'."""
    view, card = turn.view, cardhall.Card(turn.action)
    if view.game.name == "hearts":
        order = [rank + card.suit for rank in "AKQJT98765432"]
    elif card in view.trumps:
        order = list(map(str, view.trumps))
    else:
        order = [r + card.suit for r in "AKQJT9" if cardhall.Card(r + card.suit) not in view.trumps]
    live = [each for each in order if each not in gone]
    at = live.index(turn.action)
    for other in live[max(at - 1, 0) : at] + live[at + 1 : at + 2]:
        counts = view.game.name == "hearts" and "Qs" in (other, turn.action)
        if other in view.legal and not counts:
            yield other


def equal(count: int) -> None:
    for name in ("euchre", "hearts"):
        with tempfile.TemporaryDirectory() as run:
            lineup = ["basic", "random"] if name == "euchre" else ["basic", "random"] * 2
            cardhall.match(name, lineup, deals=count // len(lineup), seed=2, out=run)
            hands = list(cardhall.load_hands(run))
        reviewer = reviewer_for(hands[0].game, LONG_REVIEW)
        pairs = differing = mistakes = 0
        for hand in hands:
            for turn in hand.decisions():
                if turn.view.phase != "play":
                    continue
                gone = set(hand.actions[: turn.step]) - {str(c) for _, c in turn.view.trick}
                for other in equals_of(turn, gone):
                    case = Case(hand, [turn, turn._replace(action=other)])
                    played, instead = reviewer.grade(case)
                    pairs, mistakes = pairs + 1, mistakes + (played.grade == "mistake")
                    differing += (played.grade, played.loss) != (instead.grade, instead.loss)
        print(f"{name}: {differing} of {pairs:,} pairs differ in {len(hands):,} hands;", end=" ")
        print(f"{mistakes} pairs were mistakes")


if __name__ == "__main__":
    work = {"pluribus": pluribus, "planted": planted, "bots": bots, "equal": equal}[sys.argv[1]]
    usual = {bots: 6000, equal: 1000}.get(work, 5000)
    work(next((int(word) for word in sys.argv[2:] if word.isdecimal()), usual))

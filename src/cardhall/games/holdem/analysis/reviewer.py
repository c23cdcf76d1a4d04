"""Grading hold'em decisions: by the solver in heads-up pots, and against `best` elsewhere."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cardhall import poker
from cardhall.analysis.review.reviewer import Case, Graded, Reviewer
from cardhall.core.cards import cards_text
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.games.holdem.analysis.action_values import opinion
from cardhall.games.holdem.analysis.grading import (
    METHODS,
    USUAL,
    Assessment,
    by_best,
    by_pot_odds,
    by_solver,
)
from cardhall.games.holdem.analysis.insight import odds_insight
from cardhall.games.holdem.analysis.pot_odds import Odds
from cardhall.poker.equities.spots import Player
from cardhall.poker.ranges.range import range_of
from cardhall.poker_table.record import FLOP
from cardhall.poker_table.view import HoldemView
from cardhall.records.hand import RecordedHand

# Work is counted, not timed, so that a review repeats. A unit is about a millisecond.
_WORK_A_HAND, _WORK_A_DECISION, _SHORT_REVIEW = 36, 2, 100
# By the effort of `best`, then by street. A pot of a larger table is searched from the flop.
_SEARCH_WORK = {1: (0, 2, 35, 20), 2: (0, 600, 330, 120)}
_FLOP_WORK_AT_A_TABLE = 100
_SHARE_FOR_DEEP_SEARCH, _BIG_POT = 0.25, 30  # the pot in big blinds


def money(amount: float) -> str:
    places = 2 if abs(amount) < 100 else 0
    return f"{amount:z,.{places}f}".removesuffix(".00")


class HoldemReviewer(Reviewer):
    def __init__(self, game: Game, *, hindsight: bool = True, against: Any = None) -> None:
        self.unit, self.methods, self._hindsight = "big blinds", METHODS, hindsight
        self._against = None if against is None else poker.Range(against)

    def efforts(self, cases: Sequence[Case], scale: float) -> list[int]:
        """The effort of `best`: 2 for the biggest pots, then 1 while the work lasts, else 0."""
        left, efforts = scale * _WORK_A_HAND * max(len(cases), _SHORT_REVIEW), [0] * len(cases)
        left -= _WORK_A_DECISION * sum(len(case.turns) for case in cases)
        deep = max(_SHARE_FOR_DEEP_SEARCH * left, scale * _WORK_A_HAND * _SHORT_REVIEW / 2)
        for index in sorted(range(len(cases)), key=lambda index: -_stakes(cases[index])):
            case = cases[index]
            if _stakes(case) >= _BIG_POT and 0 < _work(case, 2) <= min(deep, left):
                efforts[index], deep = 2, deep - _work(case, 2)
            elif 0 < _work(case, 1) <= left:
                efforts[index] = 1
            left -= _work(case, efforts[index]) if efforts[index] else 0
        return efforts

    def grade(self, case: Case, effort: int) -> Iterator[Graded]:
        hand = case.hand
        dealt = map(hand.start().view, range(hand.game.seats))
        known = {v.seat or 0: v.hand for v in dealt if _are_known(v.hand, hand) and self._hindsight}
        for step, view, action in case.turns:
            assert isinstance(view, HoldemView)
            if _are_known(view.board, hand):
                yield self._graded(hand, step, view, action, known, effort)

    def _graded(
        self,
        hand: RecordedHand,
        step: int,
        view: HoldemView,
        action: str,
        known: Mapping[int, Player],
        effort: int,
    ) -> Graded:
        found, odds, unit = opinion(view, action, effort), Odds.of(view), hand.chips_per_unit
        held = {s: self._against or range_of(found.ranges[s], "tracked") for s in odds.rivals}
        share, by_odds = odds.share(held), action in ("call", "fold")
        if by_odds and self._against:
            judged = by_pot_odds(odds, share, action)
        else:
            judged = by_solver(odds, share, found, action) or by_best(odds, share, found, action)
        loss = 0.0 if judged.grade == "good" else max(-judged.gain, 0.0)
        best = _words(view, action if judged.grade == "good" else judged.best, unit)
        details = {
            "street": view.street,
            "board": cards_text(view.board),
            "big_blind": view.big_blind / unit,
            "pot": (odds.whole - view.to_call) / unit,
            "to_call": view.to_call / unit,
            "needed": odds.needed,
            "equity": share,
            "value": (-loss or max(judged.gain, 0.0)) / unit,
            "hindsight_equity": None,
            "hindsight_value": None,
        }
        if by_odds:
            details |= _call_or_fold(odds, share, action, known, unit)
        assert view.seat is not None
        return Graded(
            hand=hand.number,
            index=step,
            seat=view.seat,
            player=hand.players[view.seat],
            cards=cards_text(view.hand),
            action=action,
            words=f"{view.street}: {_words(view, action, unit)}",
            grade=judged.grade,
            loss=loss / view.big_blind,
            best=best,
            method=judged.method,
            reason=_reason(details, judged, found.chances.get(action, 0), best, loss / unit),
            details=details,
        )

    def insight(self, view: View, graded: Graded) -> dict[str, Any]:
        assert isinstance(view, HoldemView)
        details = graded.details
        own = {"to_call": details["to_call"], "equity": details["equity"]}
        return odds_insight(view) | own | {"pot_odds": details["needed"]}


def _work(case: Case, effort: int) -> int:
    by_street = list(_SEARCH_WORK[effort])
    if case.hand.game.seats > 2:
        by_street[FLOP] = max(by_street[FLOP], _FLOP_WORK_AT_A_TABLE)
    views = [turn.view for turn in case.turns]
    return sum(by_street[view.read("street")] for view in views if len(view.in_hand) == 2)


def _stakes(case: Case) -> float:
    """The largest pot that a decision was about, in big blinds."""
    views = [turn.view for turn in case.turns]
    return max(((view.pot + view.to_call) / view.big_blind for view in views), default=0)


def _are_known(cards: Sequence[object], hand: RecordedHand) -> bool:
    return hand.unknown_cards.isdisjoint(map(str, cards))


def _call_or_fold(
    odds: Odds, share: float, action: str, known: Mapping[int, Player], unit: int
) -> dict[str, Any]:
    """The keys that weigh only these two actions against each other, by pot odds."""

    def gain(share: float) -> float:
        return odds.call_value(share) / unit * (1 if action == "call" else -1)

    def worth(share: float) -> str:
        return f"the {action} {'loses' if gain(share) < 0 else 'gains'} {money(abs(gain(share)))}"

    cost = odds.view.to_call
    price = (
        f"{money(cost / unit)} to win {money((odds.whole - cost) / unit)} needs {odds.needed:.0%}"
    )
    keys: dict[str, Any] = {"value": gain(share), "verdict": odds.verdict(action, share)}
    keys["text"] = f"{price}, and the hand has about {share:.0%}: {worth(share)}"
    if all(seat in known for seat in odds.rivals):
        real = odds.share(known, exact=True)
        keys |= {"hindsight_equity": real, "hindsight_value": gain(real)}
        keys["text"] += f". Against the real cards it had {real:.0%}: {worth(real)}"
    return keys


def _reason(
    details: Mapping[str, Any], judged: Assessment, chance: float, best: str, loss: float
) -> str:
    sentences = [details["text"].partition(":")[0]] if "text" in details else []
    if judged.method == "pot odds":
        sentences.append(f"By pot odds, {best} gains {money(loss)}" if loss else "The odds agree")
    elif judged.method == "solver":
        often = f"The solver does this {chance:.0%} of the time"
        usual = often if chance >= USUAL else "The solver finds this about as good as any action"
        sentences.append(f"The solver finds {best} better by {money(loss)}" if loss else usual)
    elif judged.grade == "good":
        sentences.append("The bot best plays this way too")
    else:
        gap = f"which is better by an estimated {money(loss)}" if loss else "for no clear gain"
        sentences.append(f"The bot best prefers {best}, {gap}")
    if details["hindsight_equity"] is not None:
        sentences.append(f"Against the real cards it had {details['hindsight_equity']:.0%}")
    return " ".join(f"{sentence}." for sentence in sentences)


def _words(view: HoldemView, action: str, unit: int) -> str:
    verb, _, chips = action.replace("allin", "all-in").partition(" ")
    if not chips:
        return verb
    total = f"{int(chips) / unit:,.2f}".removesuffix(".00")
    return f"{'raise to' if any(view.bets) else 'bet'} {total}"

"""Hold'em's hints, insight and review: three ways to show one `Opinion`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from cardhall import poker
from cardhall.analysis.review.reviewer import ABOUT_GLANCE, Case, Graded, Reviewer, ReviewSettings
from cardhall.core.cards import cards_text
from cardhall.core.events import seat_name
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.games.holdem.analysis.habits import MOST_HANDS, Habits, habits_of
from cardhall.games.holdem.analysis.opinion import Opinion
from cardhall.games.holdem.analysis.pot_odds import Odds
from cardhall.games.holdem.analysis.solve_command import rounded_text, solve_command
from cardhall.games.holdem.bots.spots import board_of
from cardhall.games.holdem.view import HoldemView
from cardhall.poker.equities.spots import Player
from cardhall.poker.prizes import read_numbers, read_prizes
from cardhall.poker.ranges.range import weights_of
from cardhall.poker.vectors import Vector, live_hands
from cardhall.records.hand import RecordedHand
from cardhall.support.errors import CardhallError, quoted, unknown
from cardhall.support.tables import text_table

_ABOUT = (
    "Each action is valued by the search of the bot best, against the ranges that the betting "
    "suggests, with everyone playing well from there on, or in a crowd perhaps loosely. A mistake "
    "also loses if the opponents hold stronger hands than that, and if they hold weaker ones. "
    "Against a weak opponent, a losing play may still be right."
)
_CHIPS_COUNTED = "Chips were counted, not prizes"
_ADVISED = 0.1  # an action that is advised so often is good
_GOOD = 0.02  # and so is one that loses this share of the pot
_BLUNDER = 5  # big blinds
_SURVEYED, _MOST_PRIZES = 10_000, 10_000


class HoldemReviewer(Reviewer):
    unit = "big blinds"

    def __init__(self, game: Game, settings: ReviewSettings | None = None) -> None:
        super().__init__(game, settings)
        self.methods = {"solver": _ABOUT, "glance": ABOUT_GLANCE}
        against, prizes, rake = self.settings.against, self.settings.prizes, self.settings.rake
        self._given = {} if against is None else _by_name(against)
        self._prizes: Sequence[float] = ()
        if prizes is not None:
            self._prizes = read_prizes(read_numbers("prize", prizes, _MOST_PRIZES), _MOST_PRIZES)
        if rake is not None and not (isinstance(rake, int | float) and 0 <= rake <= 0.5):
            raise CardhallError(f"the rake is a share of the pot, such as 0.05, not {quoted(rake)}")
        self._habits: dict[str, Habits] = {}

    def survey(self, hands: Iterable[RecordedHand], players: Collection[str] | None) -> list[str]:
        played = defaultdict[str, list[tuple[RecordedHand, int]]](list)
        for hand in islice(hands, _SURVEYED):
            for seat, name in enumerate(hand.players):
                if (players is None or name in players) and len(played[name]) < MOST_HANDS:
                    played[name].append((hand, seat))
        for stranger in self._given.keys() - {None, *(players or played)}:
            raise unknown("player", stranger, islice(players or played, 30))
        self._habits = {name: found for name in played if (found := habits_of(played[name]))}
        return [
            f"{name} plays unlike best, so their ranges come from {len(played[name]):,} of their "
            "hands."
            for name in self._habits
        ]

    def caveat(self, hand: RecordedHand) -> str | None:
        if self._prizes:
            return (
                "The prizes are shared among the players at the table, as if no others were left."
            )
        if hand.notes.get("tournament"):
            return f"{_CHIPS_COUNTED}, in tournament hands. Give the prizes with --prizes."
        return None

    def grade(self, case: Case) -> Iterator[Graded]:
        hand = case.hand
        dealt = map(hand.start().view, range(hand.game.seats))
        known = {v.seat or 0: v.hand for v in dealt if _are_known(v.hand, hand)}
        habits = {
            seat: self._habits[name].ranges(hand, seat)
            for seat, name in enumerate(hand.players)
            if name in self._habits and any(turn.view.seat != seat for turn in case.turns)
        }
        rake = _rake_in(hand) if self.settings.rake is None else self.settings.rake
        for step, view, action in case.turns:
            assert isinstance(view, HoldemView)
            if _are_known(view.board, hand):
                opinion = Opinion(
                    view,
                    also=action,
                    learnt=_latest(habits, view, step),
                    given=self._given_ranges(view, hand.players),
                    rake=rake,
                    prizes=self._prizes or view.prizes,
                )
                yield self._graded(hand, step, action, opinion, known)

    def _given_ranges(self, view: HoldemView, players: Sequence[str]) -> dict[int, Vector]:
        """A range without a name is for those who have matched the bet."""
        if not self._given:
            return {}
        live, rivals, found = live_hands(board_of(view)), Odds(view).rivals, {}
        for seat in set(view.in_hand) - {view.seat}:
            weights = self._given.get(
                players[seat], self._given.get(None) if seat in rivals else None
            )
            if weights is not None:
                if not (weights * live_hands([card.id for card in view.hand]) * live).any():
                    raise CardhallError(
                        f"the cards leave {quoted(players[seat])} none of the range"
                    )
                found[seat] = weights * live / (weights @ live)
        return found

    def _graded(
        self,
        hand: RecordedHand,
        step: int,
        action: str,
        opinion: Opinion,
        known: Mapping[int, Player],
    ) -> Graded:
        view, unit = opinion.view, hand.chips_per_unit
        details = _facts(opinion, action, unit, known if self.settings.hindsight else {})
        glance = None if self.settings.study_all else opinion.glance(action)
        if glance and not glance.suspect:
            judged = glance.judgement(_words(view, action, unit))
            judged["high"] /= view.big_blind
        else:
            judged = _judgement(opinion, action, unit)
            details |= _moves(opinion, action, unit)
        if self.settings.ranges:
            details |= _assumed(opinion, hand.players)
        sentences = [judged["reason"]]
        if action in ("call", "fold") and view.to_call:
            price = f"{_money(details['to_call'])} to win {_money(details['pot'])}"
            after = " for the prizes" if opinion.prizes else " after rake" if opinion.rake else ""
            has = f"and the hand has about {opinion.equity:.0%}"
            sentences.insert(0, f"{price} needs {opinion.odds.needed:.0%}{after}, {has}.")
        if details["hindsight_equity"] is not None:
            sentences.append(f"Against the real cards it had {details['hindsight_equity']:.0%}.")
        if hand.notes.get("tournament") and not opinion.prizes:
            sentences.append(f"{_CHIPS_COUNTED}.")
        judged["reason"] = " ".join(sentences)
        assert view.seat is not None
        return Graded(
            hand=hand.number,
            index=step,
            seat=view.seat,
            player=hand.players[view.seat],
            cards=cards_text(view.hand),
            action=action,
            words=f"{view.street}: {_words(view, action, unit)}",
            details=details,
            **judged,
        )

    def insight(self, view: View) -> dict[str, Any]:
        assert isinstance(view, HoldemView)
        opinion = Opinion(view, prizes=view.prizes)
        names = [seat_name(seat, None) for seat in range(view.seats)]
        facts = _facts(opinion, "", 1, {}) | _moves(opinion, "", 1) | _assumed(opinion, names)
        return _as_insight(view, facts)

    def insight_beside(self, view: View, graded: Graded) -> dict[str, Any]:
        assert isinstance(view, HoldemView)
        return _as_insight(view, graded.details)

    def hint(self, view: View) -> str:
        assert isinstance(view, HoldemView)
        opinion, rows = (
            Opinion(view, prizes=view.prizes),
            [["action", "play it", "chips over folding"]],
        )
        for action, value in opinion.values.items():
            rows.append([action, f"{opinion.chances.get(action, 0):.0%}", f"{value:+z,.1f}"])
        needs = f"; a call needs {opinion.odds.needed:.0%}" if view.to_call else ""
        equity = f"Equity against the hands that the betting suggests: {opinion.equity:.0%}{needs}"
        return f"{text_table(rows, gap=2)}\n{equity}"


def _by_name(against: Any) -> dict[str | None, Vector]:
    """None stands for any opponent. A mapping to numbers is one range, by its weights."""
    named = isinstance(against, Mapping) and all(
        isinstance(hands, str | poker.Range) for hands in against.values()
    )
    ranges = against if named else {None: against}
    return {name: weights_of(poker.Range(hands)) for name, hands in ranges.items()}


def _are_known(cards: Sequence[object], hand: RecordedHand) -> bool:
    return hand.unknown_cards.isdisjoint(map(str, cards))


def _rake_in(hand: RecordedHand) -> float:
    """The share of the pot that the house took from this hand."""
    if not hand.rake:
        return 0.0
    state = hand.start()
    for action in hand.actions:
        before = state.view(state.turn)
        state.play(action)
    put = list(before.committed)
    put[before.seat or 0] += before.to_call if action == "call" else 0
    *others, _ = sorted(put)
    return float(min(hand.rake / max(sum(others) + others[-1], 1), 0.5))


def _latest(habits: Mapping[int, Mapping[int, Vector]], view: View, step: int) -> dict[int, Vector]:
    """The ranges at a step, of the opponents with habits who have acted."""
    live, found = live_hands(board_of(view)), {}
    for seat in habits.keys() & set(view.in_hand) - {view.seat}:
        if earlier := [weights for at, weights in habits[seat].items() if at < step]:
            found[seat] = earlier[-1] * live / (earlier[-1] @ live)
    return found


def _facts(opinion: Opinion, action: str, unit: int, known: Mapping[int, Player]) -> dict[str, Any]:
    """The pot odds, in the record's money. `value` weighs a call against a fold."""
    view, odds, sign = opinion.view, opinion.odds, {"call": 1, "fold": -1}.get(action, 0)
    real = None
    if sign and all(seat in known for seat in odds.rivals):
        real = odds.share(known, exact=True)
    return {
        "street": view.street,
        "board": cards_text(view.board),
        "big_blind": view.big_blind / unit,
        "pot": (odds.whole - view.to_call) / unit,
        "to_call": view.to_call / unit,
        "needed": odds.needed,
        "equity": opinion.equity,
        "value": sign * odds.call_value(opinion.equity) / unit or 0.0,
        "hindsight_equity": real,
        "hindsight_value": None if real is None else sign * odds.call_value(real) / unit,
        "moves": None,
    }


def _moves(opinion: Opinion, action: str, unit: int) -> dict[str, Any]:
    """What studying a decision adds to its facts."""
    view, values = opinion.view, opinion.values
    moves = [
        {
            "action": each if unit == 1 else _words(view, each, unit),
            "chance": opinion.chances.get(each, 0.0),
            "value": value / unit,
        }
        for each, value in values.items()
    ]
    if action in ("", "call", "fold"):
        return {"moves": moves}
    others = [value for other, value in values.items() if other != action]
    return {"moves": moves, "value": (values[action] - max(others, default=0)) / unit}


def _assumed(opinion: Opinion, names: Sequence[str]) -> dict[str, Any]:
    view, ranges = opinion.view, opinion.ranges
    texts = {names[s]: rounded_text(ranges[s], view) for s in view.in_hand if s != view.seat}
    return {"ranges": texts, "solve": solve_command(view, ranges, opinion.rake)}


def _as_insight(view: HoldemView, facts: Mapping[str, Any]) -> dict[str, Any]:
    hand, board = view.hand, view.board
    return {
        "kind": "odds",
        "equity": facts["equity"],
        "against_random": view.equity(trials=20_000),
        "opponents": len(view.in_hand) - 1,
        "to_call": facts["to_call"],
        "pot_odds": facts["needed"],
        "made": poker.evaluate(hand + board).description if board else None,
        "outs": list(map(str, poker.outs(hand, board=board))) if len(board) in (3, 4) else [],
        "best": facts["moves"],
        "ranges": facts["ranges"],
        "solve": facts["solve"],
    }


def _judgement(opinion: Opinion, action: str, unit: int) -> dict[str, Any]:
    """The fields of `Graded` for a decision that is studied."""
    view, advised = opinion.view, opinion.chances.get(action, 0)
    loss, low, high = (chips / view.big_blind for chips in opinion.loss(action))
    best, blunder = _words(view, opinion.best, unit), False
    gap = f"better by about {_money(loss)} big blinds ({_money(low)} to {_money(high)})"
    if advised >= _ADVISED or loss * view.big_blind <= _GOOD * opinion.odds.whole:
        grade, best, loss, low = "good", _words(view, action, unit), 0.0, 0.0
        reason = "The solver finds this about as good as any action."
        if advised >= _ADVISED:
            reason = f"The solver does this {advised:.0%} of the time."
    elif low:
        grade, blunder = "mistake", loss >= _BLUNDER
        reason = f"A {'blunder' if blunder else 'slip'}: {best} is {gap}."
    else:
        grade, reason = "close", f"Cardhall cannot tell: {best} may be {gap}."
    figures = {"loss": loss, "low": low, "high": high, "blunder": blunder}
    return {"grade": grade, "best": best, "method": "solver", "reason": reason, **figures}


def _money(amount: float) -> str:
    places = 2 if abs(amount) < 100 else 0
    return f"{amount:z,.{places}f}".removesuffix(".00")


def _words(view: HoldemView, action: str, unit: int) -> str:
    verb, _, chips = action.replace("allin", "all-in").partition(" ")
    if not chips:
        return verb
    total = f"{int(chips) / unit:,.2f}".removesuffix(".00")
    return f"{'raise to' if any(view.bets) else 'bet'} {total}"

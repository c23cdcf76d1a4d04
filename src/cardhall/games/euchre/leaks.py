"""Euchre's part in `cardhall leaks`: bids by seat and strength, loners, and the play of cards."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.analysis.leaks.profile import (
    DECISION,
    NO_SPOT,
    Breakdown,
    Facts,
    Ints,
    LeakProfile,
    SpotKind,
    Statistic,
    Valuer,
    action_codes,
    known_seats,
    record_without_cards,
)
from cardhall.core.cards import cards_text
from cardhall.core.compiled import engine
from cardhall.core.compiled.rules import OVER, REFUSED
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.core.view import View
from cardhall.games.euchre import record as r
from cardhall.games.euchre import tactics
from cardhall.games.euchre.bots.basic import make_basic
from cardhall.games.euchre.deck import ACE, ALL_CARDS, BEATERS, DECK, LOWEST_TRUMP, POWER
from cardhall.jit.bits import has_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.records.hand import RecordedHand
from cardhall.support.errors import CardhallError

_NUMBERS = {str(card): number for number, card in enumerate(DECK)}

_KINDS = (
    *("passes", "orders up", "names trump", "goes alone", "stays with its partner"),
    *("leads trump", "leads an ace", "leads another card"),
    *("overtakes", "trumps in", "plays under", "discards"),
)
_PASSES, _ORDERS, _NAMES, _ALONE, _TOGETHER, _LEADS_TRUMP, _LEADS_ACE, _LEADS_LOW = range(8)
_OVERTAKES, _TRUMPS_IN, _PLAYS_UNDER, _DISCARDS = range(8, len(_KINDS))

_SEATS = ("first seat", "second seat", "third seat", "the dealer's seat")
_STRENGTHS = ("weak", "borderline", "strong")
_BORDERLINE = 40  # either side of the strength at which the rules of thumb bid
_SPOTS = [
    *(
        SpotKind(f"in the {which} round of bidding", f"{strength} hands", seat)
        for which, seat, strength in itertools.product(("first", "second"), _SEATS, _STRENGTHS)
    ),
    *(SpotKind("after making trump", f"{strength} hands for a loner") for strength in _STRENGTHS),
    SpotKind("as a defender asked to go alone"),
    *(
        SpotKind(f"when {doing} {side}")
        for side in ("for the makers", "on defence")
        for doing in (
            "leading",
            "its partner is winning a trick",
            "behind in a trick",
        )
    ),
]
_SECOND_ROUND, _LONERS, _LONE_DEFENCE, _MAKING, _DEFENDING = 12, 24, 27, 28, 31

_STATISTICS = (
    *(Statistic(f"Orders up in {seat}", "of its chances to", ("orders up",)) for seat in _SEATS),
    Statistic("Names trump", "of its turns in the second round", ("names trump",)),
    Statistic("Goes alone", "of the times that it made trump", ("goes alone",)),
    Statistic("Leads trump on defence", "of the leads where it had a choice", ("leads trump",)),
)
_NAMING_BIT, _ALONE_BIT, _DEFENCE_BIT = 4, 5, 6

_ROLES = (
    *("misdeal", "made trump", "made trump, alone", "partner made trump", "partner went alone"),
    *("defended", "defended against a loner"),
)
_MAKER, _PARTNER, _DEFENDER = 1, 3, 5
_BIDS = [f"{seat}, {strength} hand" for seat in _SEATS for strength in _STRENGTHS]
_POINTS = [(0, 0), (-2, 2), (-2, 4), (-2, 2), (-2, 4), (-2, 2), (-4, 2)]
_MAKERS = dict.fromkeys(_BIDS, (-2, 4))
_BREAKDOWNS = [
    Breakdown("By seat", list(_SEATS)),
    Breakdown("By role", list(_ROLES), limits=dict(zip(_ROLES, _POINTS, strict=True))),
    Breakdown("When it ordered up", ["did not order up", *_BIDS], needs_cards=True, limits=_MAKERS),
    Breakdown(
        "When it named trump", ["did not name trump", *_BIDS], needs_cards=True, limits=_MAKERS
    ),
]
_BY_SEAT, _BY_ROLE, _BY_ORDER, _BY_NAMING = range(len(_BREAKDOWNS))


@compiled
def _kind_of(state: Record, action: int) -> int:
    if state.phase in (r.ORDERING, r.NAMING):
        return _PASSES if action == r.PASS else _ORDERS if action == r.ORDER else _NAMES
    if state.phase == r.DECLARING:
        return _ALONE if action == r.ALONE else _TOGETHER
    if state.phase != r.PLAYING:
        return _DISCARDS
    power = POWER[state.trump, action]
    if not state.led:
        return _LEADS_TRUMP if power >= LOWEST_TRUMP else _LEADS_ACE if power == ACE else _LEADS_LOW
    if not has_bit(BEATERS[state.trump, state.top_card], action):
        return _PLAYS_UNDER
    return _OVERTAKES if has_bit(state.led, action) else _TRUMPS_IN


@compiled
def _grade(strength: int, usual: int) -> int:
    return widen(strength >= usual - _BORDERLINE) + widen(strength >= usual + _BORDERLINE)


@compiled
def _spot_and_statistics(state: Record) -> tuple[int, int]:
    seat = widen(state.turn)
    hand, place = widen(state.hands[seat]), (seat - state.dealer - 1) % r.SEATS
    if state.phase == r.ORDERING:
        strength = tactics.order_strength(state, seat, hand)
        return 3 * place + _grade(strength, tactics.ORDER_STRENGTH), 1 << place
    if state.phase == r.NAMING:
        grade = _grade(tactics.best_suit(state, hand)[0], tactics.NAME_STRENGTH)
        return _SECOND_ROUND + 3 * place + grade, 1 << _NAMING_BIT
    if state.phase == r.DECLARING and seat == state.maker:
        strength = tactics.strength(hand, widen(state.trump))
        return _LONERS + _grade(strength, tactics.LONE_STRENGTH), 1 << _ALONE_BIT
    if state.phase == r.DECLARING:
        return _LONE_DEFENCE, 0
    if state.phase != r.PLAYING or engine.list_moves(state) < 2:
        return NO_SPOT, 0
    defends = (seat ^ state.maker) & 1
    doing = 0 if not state.led else 1 if state.top_seat == seat ^ 2 else 2
    return (_DEFENDING if defends else _MAKING) + doing, (defends and doing == 0) << _DEFENCE_BIT


@compiled
def _sort_hands(
    states: NDArray[Any], actions: Ints, starts: Ints, rows: Ints, decisions: NDArray[Any]
) -> bool:
    """Play hands from their start, with a decision for each action. False if one is wrong."""
    for hand in range(len(states)):
        state = states[hand]
        engine.begin(state)
        for index in range(starts[hand], starts[hand + 1]):
            action = REFUSED if state.turn == OVER else engine.accept(state, actions[index])
            if action == REFUSED:
                return False
            made = decisions[index]
            made.hand, made.step, made.seat = hand, index - starts[hand], state.turn
            made.spot, made.statistics = _spot_and_statistics(state)
            made.kind = _kind_of(state, action)
            if made.kind in (_ORDERS, _NAMES):
                breakdown = _BY_ORDER if made.kind == _ORDERS else _BY_NAMING
                rows[hand, state.turn, breakdown] = 1 + made.spot % _SECOND_ROUND
            engine.apply(state, action)
        if state.turn != OVER:
            return False
        for seat in range(r.SEATS):
            rows[hand, seat, _BY_SEAT] = (seat - state.dealer - 1) % r.SEATS
            maker = widen(state.maker)
            if maker != r.NO_SEAT:
                role = _MAKER if seat == maker else _PARTNER if seat == maker ^ 2 else _DEFENDER
                rows[hand, seat, _BY_ROLE] = role + has_bit(state.loners, maker)
    return True


class EuchreLeaks(LeakProfile):
    statistics = _STATISTICS
    doubt, has_quick_valuer, most_valued = 0.5, True, 100
    cost_method = (
        "Costs come from playing each choice out on the real deal, with everyone going on by the "
        "rules of thumb of the bot basic."
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.breakdowns, self.spots, self.kinds = _BREAKDOWNS, _SPOTS, list(_KINDS)
        self.compares_moves = False
        if game.options["lone_defender"]:
            self.breakdowns = [replace(each, limits={}) for each in _BREAKDOWNS]

    def spot(self, view: View, turn: int) -> SpotKind | None:
        spot = _spot_and_statistics(view.position())[0]
        return None if spot == NO_SPOT else _SPOTS[spot]

    def kind(self, state: State, action: str) -> str:
        return _KINDS[_kind_of(state.record, state.game.read_action(action))]

    def position(self, view: View) -> str:
        suit = f"upcard {view.upcard}" if view.trump is None else f"trump {view.trump}"
        trick = f", after {cards_text(play.card for play in view.trick)}" if view.trick else ""
        return f"{cards_text(view.hand)}, {suit}{trick}"

    def valuer(self, own: Ints, others: Ints | None) -> Valuer:
        basic = make_basic()

        def points(state: State, action: str) -> float:
            seat, state = state.turn or 0, state.copy()
            state.play(action)
            while not state.over:
                state.play(basic.act(state.view(state.turn)))
            return state.payoffs[seat]

        return lambda state, actions: [points(state, action) for action in actions]

    def read(self, hands: Sequence[RecordedHand]) -> Facts:
        states, (actions, starts) = _laid_out(hands), action_codes(hands)
        rows = np.zeros((len(hands), r.SEATS, len(_BREAKDOWNS)), np.int64)
        decisions = np.zeros(len(actions), DECISION)
        if not _sort_hands(states, actions, starts, rows, decisions):
            raise CardhallError("a hand breaks the rules")
        known = np.array([known_seats(hand) for hand in hands])
        return Facts(states["payoffs"], np.ones(known.shape), known, rows, decisions)


def _laid_out(hands: Sequence[RecordedHand]) -> NDArray[Any]:
    """The hands' records before they begin."""
    records, deals = [], []
    for hand in hands:
        setup = hand.setup
        try:
            deals.append(_deal(setup))
        except (
            KeyError,
            TypeError,
            AttributeError,
        ):  # not as a run writes it
            deals.append(_deal(setup := hand.start().setup))
        records.append(record_without_cards(hand.game, setup, ("hands", "upcard")))
    states, cards = (
        np.frombuffer(bytearray().join(records), hands[0].game.layout.dtype),
        np.array(deals),
    )
    states["hands"], states["upcard"], states["kitty"] = cards[:, :-2], cards[:, -2], cards[:, -1]
    return states


def _deal(setup: Mapping[str, Any]) -> list[int]:
    """Each seat's cards, the upcard and the kitty."""
    held, upcard = list(map(_five_cards, setup["hands"])), _NUMBERS[setup["upcard"]]
    dealt = sum(held) + (1 << upcard)
    if len(held) != r.SEATS or dealt.bit_count() != r.SEATS * r.HAND_SIZE + 1:
        raise KeyError(setup)
    return [*held, upcard, ALL_CARDS ^ dealt]


@functools.lru_cache(1 << 16)  # there are 42,504
def _five_cards(text: str) -> int:
    cards = sum([1 << _NUMBERS[name] for name in text.split()])
    if cards.bit_count() != r.HAND_SIZE or len(text) != 3 * r.HAND_SIZE - 1:
        raise KeyError(text)
    return cards

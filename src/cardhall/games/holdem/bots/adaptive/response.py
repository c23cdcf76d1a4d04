"""A rough way to play against the models, learnt by playing them.

In each imagined hand, every option at each of our turns is played out with the same cards and the
same luck in the opponents' choices. What it wins beyond a check or call goes into a tally, at three
levels of detail, and a rare spot leans on the level above it. Play follows the tally.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from cardhall.core.compiled import engine
from cardhall.core.compiled.layout import SPECTATOR
from cardhall.core.compiled.rules import MAX_SEATS, OVER
from cardhall.games.holdem.bots.adaptive import situations as s
from cardhall.games.holdem.bots.adaptive.model import (
    GOING_LARGE,
    RAISING,
    SIZES_KEPT,
    STAYING,
    chance_of,
)
from cardhall.jit.bits import has_bit
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.jit.streams import below, mix, random_bits, uniform
from cardhall.poker.evaluator.scoring import card_bit
from cardhall.poker_parts.simple_bots import raise_or_call
from cardhall.poker_table import record as r
from cardhall.poker_table.betting import all_in_total, largest_all_in, passive_action, to_call

PASSIVE, _FOLD, _FIRST_RAISE = range(3)
_PERCENTS = (0, 45, 90, 200, s.ALL_IN_PERCENT)  # of the pot
OPTIONS = _FIRST_RAISE + len(_PERCENTS)
# A row of the tally has its count, then each option's sum, then those of their squares.
_COUNT, _SQUARES = 0, OPTIONS
_FACINGS, _DEPTHS, _STORIES, KINDS = 8, 4, 6, 4
_BROAD = len(r.STREETS) * s.BANDS * _FACINGS * s.CROWDS
_FINE = _BROAD * _DEPTHS * _STORIES
_LEANING = 50.0  # the level above counts as so many trials
_CAUTION = 0.5  # standard errors off each option: the best of several looks better than it is
# A share of any stake past the safe one is charged for errors of the models. It falls with the root
# of the bets of that price that the rival has met. The next cheaper ones count in part.
_SAFE_BLINDS, _WARINESS, _NEXT_PRICE = 4, 0.2, 0.1
_EXPLORING = 0.12
_MOST_ACTIONS = 60  # then everybody calls
_STORY_BITS = 4

_SCRATCH = np.dtype(
    [
        ("bands", np.int8, (MAX_SEATS, len(r.STREETS))),  # -1 until they are needed
        ("models", np.int64, (MAX_SEATS,)),
        ("kinds", np.int64, (MAX_SEATS,)),  # this and the next are by model
        ("wariness", np.float64, (MAX_SEATS, 2, s.PRICES + 1)),
        ("luck", np.uint64),
        ("actions", np.int64, (OPTIONS,)),
        ("scales", np.float64, (OPTIONS,)),  # the chips in whose terms an option is tallied
        ("risks", np.float64, (OPTIONS,)),  # what it must win to be worth its stake
        ("rows", np.int64, (3,)),
        ("trials", np.float64),  # this and the next two are what the tally says, in chips
        ("means", np.float64, (OPTIONS,)),
        ("squares", np.float64, (OPTIONS,)),
        ("gains", np.float64, (OPTIONS,)),  # in one deal, beyond a check or call
    ],
    align=True,
)


def new_tally() -> Any:
    return np.zeros((_BROAD + _FINE * (1 + KINDS), 2 * OPTIONS), np.float32)


def fade(tally: Any, kept: float) -> None:
    tally[np.flatnonzero(tally[:, _COUNT])] *= kept


def new_scratch(kinds: Sequence[int], prices_met: Sequence[Any]) -> Record:
    """For opponents of these kinds, who have faced so many bets of each price."""
    scratch = np.zeros(1, _SCRATCH)[0]
    for model, (kind, met) in enumerate(zip(kinds, prices_met, strict=True)):
        like_it = met + _NEXT_PRICE * np.pad(met, ((0, 0), (1, 0)))[:, :-1]
        seen = np.column_stack([like_it, met.sum(axis=1)])  # the last is for calling its bets
        scratch["kinds"][model], scratch["wariness"][model] = kind, _WARINESS / np.sqrt(1 + seen)
    return scratch


@compiled
def shown_by(state: Record, action: int) -> int:
    """How much strength an action shows: 1 for a call, 2 for a first raise, and then 3."""
    if action <= r.CALL:
        return int(action == r.CALL)
    return 2 + int(state.bet_count > (state.street == r.PREFLOP))


@compiled
def told(stories: int, seat: int, shown: int) -> int:
    """A few bits a seat add up the strength that it has shown in this hand."""
    shift = _STORY_BITS * seat
    return stories + (min(shown, 15 - (stories >> shift & 15)) << shift)


@compiled
def _story_after(state: Record, action: int, stories: int) -> int:
    return told(stories, state.turn, shown_by(state, action))


@compiled
def _band(state: Record, scratch: Record, memo: Any) -> int:
    seat, street = state.turn, state.street
    if scratch.bands[seat, street] < 0:
        board = 0
        for place in range(state.board_count):
            board |= card_bit(state.board[place])
        first, second = widen(state.hole[seat, 0]), widen(state.hole[seat, 1])
        scratch.bands[seat, street] = s.band_of(first, second, board, street, memo)
    return widen(scratch.bands[seat, street])


@compiled
def lay_out(state: Record, stories: int, scratch: Record, memo: Any) -> None:
    """Our options, and the rows of the tally for this spot."""
    seat, story, model = widen(state.turn), -1, 0
    for rival in range(state.seats):
        shown = stories >> _STORY_BITS * rival & 15
        if rival != seat and has_bit(state.in_hand, rival) and shown > story:
            story, model = shown, scratch.models[rival]
    reach = min(all_in_total(state, seat), largest_all_in(state, state.in_hand & ~(1 << seat)))
    cost, facing = to_call(state, seat), s.pressure_of(state)
    pot = state.pot + cost
    if state.street == r.PREFLOP and cost:
        facing = 2 + min(s.price_of(state), 5) if state.bet_count > 1 else s.OPENS
    elif cost:
        facing = 2 + min(max(s.price_of(state) - 1, 0), 5)
    behind = reach - state.price
    depth = (behind > pot) + (behind > 3 * pot) + (behind > 10 * pot)
    broad = (state.street * s.BANDS + _band(state, scratch, memo)) * _FACINGS + facing
    broad = broad * s.CROWDS + s.crowd_of(state)
    fine = (broad * _DEPTHS + depth) * _STORIES + min(story, 4) + (story > 5)
    scratch.rows[0], scratch.rows[1] = broad, _BROAD + fine
    scratch.rows[2] = _BROAD + _FINE + fine * KINDS + scratch.kinds[model]
    passive = scratch.actions[PASSIVE] = passive_action(state, seat)
    scratch.actions[_FOLD], scratch.scales[_FOLD] = r.FOLD if cost else passive, pot
    safe, late = _SAFE_BLINDS * state.small_bet, int(state.street > r.PREFLOP)
    calling = scratch.wariness[model, late, s.PRICES] * max(cost - safe, 0)
    scratch.risks[_FOLD] = -calling
    for option in range(_FIRST_RAISE, OPTIONS):
        action = scratch.actions[option] = raise_or_call(state, _PERCENTS[option - _FIRST_RAISE])
        total = reach if action <= r.ALL_IN else min(action - r.RAISE, reach)
        added = max(total - state.price, 0)
        wariness = scratch.wariness[model, late, s.price_level(state, added, pot)]
        scratch.scales[option] = pot + added
        scratch.risks[option] = wariness * min(max(cost + added - safe, 0), added)


@compiled
def best_option(scratch: Record, tally: Any) -> int:
    """It also leaves the tally's figures in `scratch`."""
    broad, fine, finest = scratch.rows[0], scratch.rows[1], scratch.rows[2]
    of_finest = 1 / (tally[finest, _COUNT] + _LEANING)
    of_fine = of_finest * _LEANING / (tally[fine, _COUNT] + _LEANING)
    of_broad = of_fine * _LEANING / (tally[broad, _COUNT] + 1)
    scratch.trials = tally[fine, _COUNT] + min(tally[broad, _COUNT], 2 * _LEANING) + 1
    chosen, most = PASSIVE, 0.0
    for option in range(_FOLD, OPTIONS):
        gain = of_finest * tally[finest, option] + of_fine * tally[fine, option]
        gain, scale = gain + of_broad * tally[broad, option], scratch.scales[option]
        square = (tally[broad, _SQUARES + option] + 1) / (tally[broad, _COUNT] + 1)
        scratch.means[option], scratch.squares[option] = gain * scale, square * scale**2
        if option != _FOLD:
            gain -= _CAUTION * math.sqrt(square / scratch.trials)
        chips = gain * scale - scratch.risks[option]
        if chips > most:
            chosen, most = option, chips
    return chosen


@compiled
def _respond(state: Record, stories: int, scratch: Record, tally: Any, memo: Any) -> int:
    lay_out(state, stories, scratch, memo)
    action: int = scratch.actions[best_option(scratch, tally)]
    return action


@compiled
def _imagined(state: Record, scratch: Record, curves: Any, sizes: Any, memo: Any) -> int:
    """An opponent's action. Its luck depends on the seat, the street and the bets so far."""
    seat, model = widen(state.turn), scratch.models[state.turn]
    luck = mix(scratch.luck + np.uint64((state.bet_count * 4 + state.street) * MAX_SEATS + seat))
    rolls, band = np.int64(luck >> np.uint64(1)), _band(state, scratch, memo)
    situation, own, is_facing = s.situation_of(state), curves[model], to_call(state, seat) > 0
    if is_facing and (rolls & 0xFFFF) >= 0x10000 * chance_of(own, situation, STAYING, band):
        return r.FOLD
    if (rolls >> 16 & 0xFFFF) >= 0x10000 * chance_of(own, situation, RAISING, band):
        return passive_action(state, seat)
    is_large = (rolls >> 32 & 0xFFFF) < 0x10000 * chance_of(own, situation, GOING_LARGE, band)
    late, place = int(state.street > r.PREFLOP), (rolls >> 48) % SIZES_KEPT
    return raise_or_call(state, sizes[model, late, int(is_facing), int(is_large), place])


@compiled
def _play_on(
    state: Record, seat: int, stories: int, scratch: Record, tables: Any, to_the_end: bool
) -> int:
    """Until the seat's result is known, or else until its next turn. Returns the stories then."""
    curves, sizes, tally, memo = tables
    actions = 0
    while state.turn != OVER and has_bit(state.in_hand, seat):
        actions += 1
        if state.turn == seat and not to_the_end:
            break
        if actions > _MOST_ACTIONS:
            action = passive_action(state, state.turn)
        elif state.turn == seat:
            action = _respond(state, stories, scratch, tally, memo)
        else:
            action = _imagined(state, scratch, curves, sizes, memo)
        stories = _story_after(state, action, stories)
        engine.apply(state, action)
    return stories


@compiled
def try_options(
    state: Record, branch: Record, stories: int, scratches: Any, tables: Any, wanted: int
) -> None:
    """Find the gains of the `wanted` options, a bit for each, in the deal that `state` holds.

    The first scratch has the options and takes the gains, as playing on overwrites the second.
    """
    here, scratch = scratches
    seat, last, won, usual = widen(state.turn), -1, 0.0, 0.0
    for option in range(OPTIONS):
        action = here.actions[option]
        if option != PASSIVE and (action == here.actions[PASSIVE] or not has_bit(wanted, option)):
            here.gains[option] = 0
            continue
        if action != last:
            engine.copy_position(state, branch)
            engine.apply(branch, action)
            _play_on(branch, seat, _story_after(state, action, stories), scratch, tables, True)
            won = branch.payoffs[seat] if branch.turn == OVER else -branch.committed[seat]
        usual = won if option == PASSIVE else usual
        here.gains[option], last = won - usual, action


@compiled
def _record(here: Record, tally: Any) -> None:
    for option in range(OPTIONS):
        gain = 1.0 if option == PASSIVE else here.gains[option] / here.scales[option]
        for level in range(3):
            tally[here.rows[level], option] += gain  # the first column is the count
        tally[here.rows[0], _SQUARES + option] += gain * gain


@compiled
def start_deal(scratch: Record, seats: int, rng: Record) -> None:
    scratch.luck = random_bits(rng)
    for seat in range(seats):
        for street in range(len(r.STREETS)):
            scratch.bands[seat, street] = -1


@compiled
def practise(
    starts: Any, models: Any, tables: Any, scratches: Any, hands: int, rng: Record
) -> None:
    """Imagine hands from these starts. `models` has each seat's, by start, and -1 for ours."""
    here, scratch = scratches
    state, branch = engine.blank_like(starts[0]), engine.blank_like(starts[0])
    for _ in range(hands):
        start, seat, stories = below(rng, len(starts)), 0, 0
        engine.copy_position(starts[start], state)
        engine.resample(state, SPECTATOR, rng)
        for each in range(state.seats):
            scratch.models[each] = here.models[each] = models[start, each]
            seat = each if models[start, each] < 0 else seat
        start_deal(scratch, state.seats, rng)
        for _ in range(_MOST_ACTIONS):
            stories = _play_on(state, seat, stories, scratch, tables, False)
            if state.turn != seat:
                break
            here.bands[seat, state.street] = _band(state, scratch, tables[3])
            action = _respond(state, stories, here, tables[2], tables[3])
            try_options(state, branch, stories, scratches, tables, (1 << OPTIONS) - 1)
            _record(here, tables[2])
            if uniform(rng) < _EXPLORING:
                action = here.actions[below(rng, OPTIONS - 1)]
            stories = _story_after(state, action, stories)
            engine.apply(state, action)

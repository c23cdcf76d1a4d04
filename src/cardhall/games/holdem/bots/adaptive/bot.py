"""The bot `adaptive`, which is `best` until it has evidence that an opponent is not."""

import functools
import itertools
import math
import random
import statistics
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from cardhall.bots.generic.mixed import MixedBot
from cardhall.core.events import seat_name
from cardhall.core.game import Game
from cardhall.core.view import View
from cardhall.games.holdem.aivat.hand_grade import new_memo
from cardhall.games.holdem.bots.adaptive import response
from cardhall.games.holdem.bots.adaptive import situations as s
from cardhall.games.holdem.bots.adaptive.opponent import Opponent, Turn
from cardhall.games.holdem.bots.adaptive.search import search
from cardhall.games.holdem.bots.best.advice import USUAL_EFFORT
from cardhall.games.holdem.bots.best.bot import BestBot, make_best
from cardhall.games.holdem.bots.spots import board_of, spot_of
from cardhall.jit.streams import stream
from cardhall.poker.equities.range_draws import draws_of
from cardhall.poker.ranges.combos import COMBOS, combo_index
from cardhall.poker.vectors import Vector, live_hands
from cardhall.poker_table.record import STREETS
from cardhall.poker_table.view import ask_rule, view_seed
from cardhall.support.seeds import derive, fresh_seed

_REVISION = 2  # raise it when the play changes, so that no run or ladder mixes two bots
_STARTS_KEPT = 40
_FEWEST_HANDS, _MOST_HANDS, _GROWTH = 5, 100, 0.15  # between one fit and the next
_LEAST_STUDY = 14  # hands for each opponent, and two more, before a response is worth having
_LIKENESS = 0.8  # how far an opponent is first taken to be like the others
_FIRST_ROUNDS = 5
# Imagined hands at effort 0: for a round of practice, more for each real hand, and for a decision.
_PRACTICE, _PRACTICE_A_HAND, _SEARCH = 3000, 40, 300
_FADING = 0.7  # of the tally, for each round
# Its own results may show that the models mislead. It then rests, twice as long each time.
_RESULTS_FADING, _LOSING, _FIRST_REST = 0.997, 1.7, 100
_memo = functools.cache(new_memo)


@functools.lru_cache(16)
def _best(game: Game, effort: int) -> Any:
    return make_best(game=game, effort=effort)


@functools.lru_cache(8)
def _bands_on(board: tuple[int, ...]) -> Vector:
    bands = np.zeros((COMBOS, len(STREETS)), np.uint8)
    s.fill_bands(np.array(board, np.int64), _memo(), bands)
    return bands


def _unseen_hands(view: View) -> Vector:
    return live_hands([*board_of(view), *(card.id for card in view.hand)])


class AdaptiveBot(MixedBot):
    """`effort` is as `best`'s. With `notes`, each move of its own comes with what it knows."""

    def __init__(
        self, *, effort: int = USUAL_EFFORT, notes: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(f"adaptive {_REVISION}, {BestBot(effort=effort).resolved}", seed)
        self._effort, self._notes = effort, notes
        own_seed = derive(fresh_seed() if seed is None else seed, "adaptive")
        self._dice, self._stream = random.Random(own_seed), stream(own_seed, "practice")
        self._roll = 1.0
        """For this hand: it responds where every opponent still in is trusted more than this."""
        self._opponents: dict[int, Opponent] = {}
        self._starts: deque[tuple[Any, list[int]]] = deque(maxlen=_STARTS_KEPT)
        self._stayers: deque[int] = deque(maxlen=_STARTS_KEPT)
        """How many opponents were still in at the end of each of the latest hands."""
        self._tally: Any = None
        self._places: dict[int, int] = {}
        """Each player's model, in the last practice."""
        self._since_fit = self._rest = self._rests = 0
        self._has_responded, self._won, self._swings = False, 0.0, 0.0
        self.names: Sequence[str] | None = None
        """The players by seat, where a table tells them."""

    def probabilities(self, view: View) -> dict[str, float]:
        if not self._responds(view):
            return dict(_best(view.game, self._effort).probabilities(view))
        stories, ranges = self._read_hand(view)
        for scratch, seat in itertools.product(self._scratches, view.in_hand):
            scratch["models"][seat] = self._places.get(view.players[seat], -1)
        deals, rng = self._affordable(_SEARCH), stream(view_seed(view), "search")
        action = search(view.position(), stories, ranges, self._scratches, self._tables, deals, rng)
        return {view.game.action_text(action): 1.0}

    def _affordable(self, hands: int) -> int:
        """So many imagined hands at effort 0. A crowd that stays to the end makes each slower."""
        crowding = max(statistics.fmean(self._stayers) - 2, 1)
        return round(hands * (1 + 2 * self._effort) / crowding)

    def _read_hand(self, view: View) -> tuple[int, Any]:
        """The strength that each seat has shown, and the ranges of the others still in."""
        stories, turns = 0, defaultdict[int, list[tuple[int, int]]](list)
        for earlier, later in itertools.pairwise(spot_of(view).path()):
            code = view.game.read_action(later.action)
            shown = ask_rule(response.shown_by, earlier.view, code)
            stories = response.told(stories, earlier.seat, shown)
            turns[earlier.seat].append(ask_rule(s.turn_of, earlier.view, code)[:2])
        bands, unseen = _bands_on(board_of(view)), _unseen_hands(view)
        ranges = [
            self._opponents[view.players[seat]].model.range_after(turns[seat], bands, unseen)
            for seat in view.in_hand
            if seat != view.seat
        ]
        return stories, draws_of(ranges)

    def act(self, view: View) -> Any:
        responds, action = self._responds(view), super().act(view)
        self._has_responded |= responds
        return (action, self.learned(view)) if self._notes and responds else action

    def _responds(self, view: View) -> bool:
        if self._tally is None or self._rest or not view.legal:
            return False
        players = [view.players[seat] for seat in view.in_hand if seat != view.seat]
        return all(
            each in self._places and self._opponents[each].trust > self._roll for each in players
        )

    def explain(self, view: View) -> str:
        if not self._responds(view):
            return f"{self.learned(view)}\n{_best(view.game, self._effort).explain(view)}"
        (action,) = self.probabilities(view)
        return f"{self.learned(view)}\nAgainst them, {action} wins most in imagined hands."

    def learned(self, view: View | None = None) -> str:
        """A line about each opponent; with a view, about each that is still in the hand."""
        named = {player: f"player {player}" for player in sorted(self._opponents)}
        if view is not None:
            seats = (seat for seat in view.in_hand if seat != view.seat)
            named = {view.players[seat]: seat_name(seat, self.names) for seat in seats}
        known = [(name, self._opponents.get(player)) for player, name in named.items()]
        lines = [f"{name}: {each.in_words()}" for name, each in known if each and each.model.hands]
        if self._rest:
            lines.append(f"Its response was losing, so it plays as best for {self._rest} hands.")
        return "\n".join(lines) or "It has seen nothing of its opponents yet."

    def observe(self, view: View) -> None:
        """With prizes, or in a spread game, it learns nothing: its response counts on neither."""
        if view.seat is None or not view.hand or view.prizes or view.betting == "spread":
            return
        self._heed_result(view.payoffs[view.seat] / view.big_blind)
        self._stayers.append(len({*view.in_hand} - {view.seat}))
        has_changed = self._study(view)
        self._since_fit += 1
        players = sorted({*self._starts[-1][1]} - {-1})
        present = [self._opponents[player] for player in players]
        youngest = min((len(each.model.hands) for each in present if each.model.hands), default=0)
        due = min(max(_GROWTH * youngest, _FEWEST_HANDS), _MOST_HANDS)
        if has_changed or self._since_fit >= due:
            self._fit([each for each in present if each.model.hands])
            if youngest >= _LEAST_STUDY * (2 + len(present)) and any(o.trust for o in present):
                self._practise(players)
            else:
                self._tally = None
            self._since_fit = 0
        self._roll = self._dice.random()

    def _heed_result(self, blinds: float) -> None:
        self._rest = max(self._rest - 1, 0)
        if self._has_responded:
            self._won = self._won * _RESULTS_FADING + blinds
            self._swings = self._swings * _RESULTS_FADING**2 + blinds**2
            if self._won < -_LOSING * math.sqrt(self._swings + 100):
                self._rest, self._rests = _FIRST_REST << self._rests, self._rests + 1
                self._won = self._swings = 0.0
        self._has_responded = False

    def _study(self, view: View) -> bool:
        """Returns whether an opponent has changed its ways."""
        game, board = view.game, board_of(view)
        world = game.sample(view, seed=0)  # the same betting, with made-up cards where we saw none
        state, turns = game.replay(world.setup, ()), dict[int, list[Turn]]()
        players = [-1 if seat == view.seat else each for seat, each in enumerate(view.players)]
        self._starts.append((state.record.copy(), players))
        for player in {*players} - {-1} - self._opponents.keys():
            self._opponents[player] = Opponent()
        for action in world.actions:
            if (seat := state.turn) is not None and seat != view.seat:
                theirs = state.view(seat)
                turn = Turn(theirs, *ask_rule(s.turn_of, theirs, game.read_action(action)))
                turns.setdefault(seat, []).append(turn)
            state.play(action)
        reached = max((own[-1].view.read("board_count") for own in turns.values()), default=0)
        bands = _bands_on(board[:reached])
        unseen, has_changed = _unseen_hands(view), False
        for seat, own in turns.items():
            shown = [card.id for card in view.shown[seat]]
            held = np.array([combo_index(*shown)]) if shown else np.flatnonzero(unseen)
            has_changed |= self._opponents[players[seat]].watch(own, held, bands)
        return has_changed

    def _fit(self, opponents: list[Opponent]) -> None:
        total = sum(each.model.effects for each in opponents)
        others = [(total - each.model.effects) / max(len(opponents) - 1, 1) for each in opponents]
        for each, usual in zip(opponents, others, strict=True):
            each.fit(_LIKENESS * usual)

    def _practise(self, players: list[int]) -> None:
        """Against these opponents, at tables like the latest."""
        rounds, opponents = 1, [self._opponents[player] for player in players]
        if self._tally is None:
            self._tally, rounds = response.new_tally(), _FIRST_ROUNDS
        self._places = places = {player: place for place, player in enumerate(players)} | {-1: -1}
        alike = [each for each in self._starts if {*each[1]} == places.keys()]
        starts = np.array([record for record, _ in alike], alike[0][0].dtype)
        models = np.array([[places[player] for player in seated] for _, seated in alike])
        known = [each.kind for each in opponents], [each.model.prices_met() for each in opponents]
        self._scratches = response.new_scratch(*known), response.new_scratch(*known)
        curves = np.array([each.model.curves for each in opponents])
        sizes = np.array([each.model.sizes for each in opponents])
        self._tables = curves, sizes, self._tally, _memo()
        hands = self._affordable(_PRACTICE + _PRACTICE_A_HAND * self._since_fit)
        for _ in range(rounds):
            response.fade(self._tally, _FADING)
            response.practise(starts, models, self._tables, self._scratches, hands, self._stream)

"""An Omaha or short-deck spot, read and checked, and the two ways to work it out."""

import contextlib
import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cardhall.core.cards import Card, cards_text, refuse_repeats
from cardhall.jit.streams import stream
from cardhall.poker.equities.plans import JOB_SECONDS, Job, Sampler, Totals
from cardhall.poker.equities.results import Equity
from cardhall.poker.equities.showdown import OUTCOMES
from cardhall.poker.equities.spots import FROM_RANGE, ImpossibleDeal, Matchup, Player
from cardhall.poker.evaluator.hands import mask_of
from cardhall.poker.ranges.combos import COMBO_MASKS, COMBOS, FULL_DECK
from cardhall.poker.variants import deals, holdings
from cardhall.poker.variants import showdown as column
from cardhall.poker.variants.holdings import HandMasks, Holding
from cardhall.poker.variants.rankings import OMAHAS, Ranking
from cardhall.poker.variants.starting_hands import Masks, all_hands
from cardhall.support.errors import CardhallError, quoted

MAX_SIFTED = 45_000_000
"""Hands that a spot's ranges are picked from: two ranges of six cards, or a table of five."""

# Prices, as in `equities.plans`. A hand's runouts go by the number of cards to come.
_OMAHA_RUNOUTS = (0.8e-6, 1.6e-6, 4e-6, 30e-6, 200e-6, 1200e-6)
_SHORT_DECK_RUNOUTS = (0.7e-6, 0.8e-6, 1.5e-6, 8e-6, 30e-6, 70e-6)
_TRIAL_CARD, _DRAW = 2e-9, 6e-9
_LISTED_AT_ONCE = 1 << 18
_FEW_DEALS = 100


@contextlib.contextmanager
def _naming(number: int) -> Iterator[None]:
    try:
        yield
    except CardhallError as error:
        raise type(error)(f"player {number}: {error}") from None


def sized(ranking: Ranking, held: Sequence[Holding]) -> Ranking:
    """Plain `omaha` has as many cards as the longest hand."""
    if ranking.hole_cards != 4:
        return ranking
    longest = max([term.places for terms in held for term in terms], default=0)  # type: ignore[union-attr]
    wanted = min(max(longest, 4), 6), ranking.hi_lo
    return next(each for each in OMAHAS if (each.hole_cards, each.hi_lo) == wanted)


class VariantSpot:
    def __init__(
        self,
        ranking: Ranking,
        players: Sequence[Player],
        board: tuple[Card, ...],
        dead: tuple[Card, ...],
    ) -> None:
        self._held, self._cards = [], (board, dead)
        for number, player in enumerate(players, 1):
            with _naming(number):
                self._held.append(holdings.read_holding(player, ranking))
        self.ranking = ranking = sized(ranking, self._held)
        for number, holding in enumerate(self._held, 1):
            with _naming(number):
                holdings.check_size(holding, ranking)
        known = list(map(holdings.known_cards, self._held))
        self._check_cards([card for cards in known for card in cards or ()])
        self.labels = tuple(map(self._label, players, known))
        self.hands = [FROM_RANGE if cards is None else mask_of(cards) for cards in known]
        self.board, self.dead = mask_of(board), FULL_DECK & ~mask_of(ranking.deck) | mask_of(dead)
        held = sum(max(hand, 0) for hand in self.hands)
        self.deck = FULL_DECK & ~(self.board | self.dead | held)

    def _check_cards(self, held: list[Card]) -> None:
        (board, dead), ranking, players = self._cards, self.ranking, len(self._held)
        if len(board) > 5:
            raise CardhallError(f"a board has at most 5 cards, not {len(board)}")
        refuse_repeats([*held, *board, *dead])
        if strangers := {*board, *dead}.difference(ranking.deck):
            raise CardhallError(f"the card {min(strangers)} is not in a short deck")
        room = (len(ranking.deck) - len(dead) - 5) // ranking.hole_cards
        if players > room:
            without = f", without the {len(dead)} dead ones" * bool(dead)
            raise CardhallError(
                f"{ranking.title} has cards for {max(room, 0)} hands{without}, not {players}"
            )

    def _label(self, player: Player, known: tuple[Card, ...] | None) -> str:
        if known is None:
            return " ".join(str(player).split())
        unknown = ("??" if self.ranking.short_deck else "*") * (
            self.ranking.hole_cards - len(known)
        )
        return cards_text(known, "") + unknown if known else "random"

    def _distinct_ranges(self) -> dict[str, Holding]:
        rows = zip(self.labels, self._held, self.hands, strict=True)
        return {label: held for label, held, hand in rows if hand == FROM_RANGE}

    @property
    def sifted(self) -> int:
        """How many hands its ranges are picked from."""
        size, ranges = self.ranking.hole_cards, self._distinct_ranges().values()
        return sum(holdings.hands_to_sift(each, self.deck, size) for each in ranges)

    @functools.cached_property
    def ranges(self) -> dict[int, HandMasks]:
        """By player, without the hands that hold a known card. Equal ranges are one list."""
        if self.sifted > MAX_SIFTED:
            raise CardhallError(
                f"these ranges are picked from {self.sifted:,} hands, and the limit is "
                f"{MAX_SIFTED:,}; give fewer different terms, or name some cards"
            )
        players = [player for player, hand in enumerate(self.hands) if hand == FROM_RANGE]
        distinct = self._distinct_ranges()
        lists = {
            at: holdings.listed(each, self.ranking, self.deck) for at, each in distinct.items()
        }
        for player in players:
            if not len(lists[self.labels[player]].masks):
                raise ImpossibleDeal(
                    f"player {player + 1}: the deck, the board and the other hands "
                    f"leave nothing of the range {quoted(self.labels[player])}"
                )
        return {player: lists[self.labels[player]] for player in players}

    @functools.cached_property
    def draws(self) -> tuple[Masks, Any]:
        """The ranges as `deals` takes them."""
        lists = {id(each): each for each in self.ranges.values()}
        ends = np.cumsum([len(each.masks) for each in lists.values()], dtype=np.int64)
        end_of = dict(zip(lists, ends, strict=True))
        spans = [(end_of[id(e)] - len(e.masks), end_of[id(e)]) for e in self.ranges.values()]
        masks = np.concatenate([np.empty(0, np.int64), *(each.masks for each in lists.values())])
        return masks, np.array(spans, np.int64).reshape(-1, 2)

    @functools.cached_property
    def clashes(self) -> tuple[float, float]:
        """As `deals.survey` gives them."""
        if len(self.ranges) < 2:
            return 1.0, math.inf
        found = deals.survey(*self.draws, stream(0, "survey"))
        if not found[0]:
            raise ImpossibleDeal(
                "these ranges cannot all be dealt together, or hardly ever: "
                "too many of them need the same cards"
            )
        return found

    def enumeration(self) -> "_Matchups":
        return _Matchups(self)

    def sampler(self) -> Sampler:
        return _Sampler(self)

    def errors(self, totals: Totals, trials: int) -> tuple[float, ...]:
        if trials < 2:
            return (0.5,) * len(totals)
        weight = totals[0, :OUTCOMES].sum()
        mean = totals[:, column.SHARE] / weight
        squared, by_share, by_square = totals[:, column.SQUARED : column.SHARE].T
        spread = np.maximum(by_square - 2 * mean * by_share + mean**2 * squared, 0)
        errors = np.sqrt(spread * trials / (trials - 1)) / weight / column.POT
        effective = weight**2 / squared[0]
        if effective < min(_FEW_DEALS, trials / 2):  # a few heavy deals say little of the spread
            errors = np.maximum(errors, 0.5 / math.sqrt(effective))
        return tuple(errors.tolist())

    def result(self, totals: Totals, trials: int, seed: int | None) -> Equity:
        shares, ranking = totals / totals[0, :OUTCOMES].sum(), self.ranking

        def of_each(place: int) -> tuple[float, ...]:
            return tuple(shares[:, place].tolist())

        return Equity(
            self.labels,
            *self._cards,
            equities=tuple(share / column.POT for share in of_each(column.SHARE)),
            wins=of_each(column.WHOLE),
            ties=of_each(column.PART),
            stderr=(0.0,) * len(totals) if seed is None else self.errors(totals, trials),
            categories=tuple(
                dict(zip(ranking.categories, row, strict=False)) for row in shares.tolist()
            ),
            exact=seed is None,
            trials=trials,
            seed=seed,
            game=ranking.name,
            highs=of_each(column.HIGHS) if ranking.hi_lo else None,
            lows=of_each(column.LOWS) if ranking.hi_lo else None,
        )


def _by_combo(hands: HandMasks) -> Any:
    weights = np.zeros(COMBOS)
    weights[np.isin(COMBO_MASKS, hands.masks)] = hands.weights
    return weights


class _Sampler(Sampler):
    def __init__(self, spot: VariantSpot) -> None:
        weighted = list(map(_by_combo, spot.ranges.values())) if spot.ranking.short_deck else []
        super().__init__(Matchup(spot.hands, weighted, spot.board, spot.dead))
        self._variant = spot
        if spot.ranking.short_deck:
            return
        no_clash, in_turn = spot.clashes
        freely = min(len(spot.ranges), 3) / no_clash
        self._rarity = 1 / no_clash if freely > 3 * in_turn else 0.0  # a weighted trial says less
        self.trial_seconds = _TRIAL_CARD * spot.ranking.hole_cards * len(spot.hands)
        self.trial_seconds += _DRAW * (in_turn if self._rarity else freely)

    def _run(self, trials: int, seed: int, first: int) -> Totals:
        spot, rng = self._variant, stream(seed, "equity", first)
        totals = np.zeros((len(spot.hands), column.COLUMNS))
        known = spot.ranking.code, self._hands, spot.board, spot.dead
        deals.sample(*known, self._draws, spot.draws, self._rarity, trials, rng, totals)
        return totals


class _Matchups:
    """Every runout of every way to give each player a hand."""

    def __init__(self, spot: VariantSpot) -> None:
        self._spot, size, players = spot, spot.ranking.hole_cards, len(spot.hands)
        to_come = 5 - spot.board.bit_count()
        prices = _SHORT_DECK_RUNOUTS if spot.ranking.short_deck else _OMAHA_RUNOUTS
        self._row_seconds = prices[to_come] * players
        self.size = math.prod(float(len(each.masks)) for each in spot.ranges.values())
        self.size *= spot.clashes[0]
        left = spot.deck.bit_count() - size * len(spot.ranges)
        for hand in spot.hands:
            unknown = 0 if hand == FROM_RANGE else size - hand.bit_count()
            self.size, left = self.size * math.comb(left, unknown), left - unknown
        self._runouts, self.seconds = math.comb(left, to_come), self.size * self._row_seconds

    def jobs(self) -> Iterator[Job]:
        spot, batch = self._spot, math.ceil(JOB_SECONDS / self._row_seconds)
        lists = [
            spot.ranges[player] if hand == FROM_RANGE else self._completed(hand)
            for player, hand in enumerate(spot.hands)
        ]
        for rows, weights in _joined(np.empty((1, 0), np.int64), np.ones(1), lists):
            for at in range(0, len(rows), batch):
                some = rows[at : at + batch]
                yield Job(functools.partial(self._run, some, weights[at : at + batch]), len(some))

    def showdowns(self, covered: int) -> int:
        return covered * self._runouts

    def _completed(self, hand: int) -> HandMasks:
        unknown = self._spot.ranking.hole_cards - hand.bit_count()
        return HandMasks(all_hands(self._spot.deck, unknown) | hand, np.empty(0))

    def _run(self, hands: Any, weights: Any) -> Totals:
        spot = self._spot
        totals = np.zeros((len(spot.hands), column.COLUMNS))
        deals.play_matchups(spot.ranking.code, hands, weights, spot.board, spot.dead, totals)
        totals[:, column.SQUARED : column.SHARE] = 0  # they mean nothing here, and are huge
        return totals


def _joined(rows: Masks, weights: Any, lists: Sequence[HandMasks]) -> Iterator[tuple[Masks, Any]]:
    """Each row with a hand from each list, where no card repeats, a batch at a time."""
    if not lists:
        yield rows, weights
        return
    (masks, own), used = lists[0], rows.sum(axis=1)
    step = max(_LISTED_AT_ONCE // len(masks), 1)
    for at in range(0, len(rows), step):
        row, hand = np.nonzero(used[at : at + step, None] & masks == 0)
        longer = np.column_stack([rows[at + row], masks[hand]])
        yield from _joined(longer, weights[at + row] * (own[hand] if len(own) else 1), lists[1:])

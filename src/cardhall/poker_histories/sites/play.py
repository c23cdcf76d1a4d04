"""Playing a transcript on the engine, which is what verifies it."""

import itertools
import math
import operator
from collections.abc import Sequence
from typing import Any

from cardhall.core.state import State
from cardhall.poker_histories.dealing import game_for, start_hand
from cardhall.poker_histories.sites.betting import Bets, add_up, play_turns
from cardhall.poker_histories.sites.notation import CENTS
from cardhall.poker_histories.sites.payouts import check_payouts, winnings_of
from cardhall.poker_histories.sites.seating import SiteSeating, seat_players
from cardhall.poker_histories.sites.transcript import Transcript
from cardhall.poker_histories.unknown_cards import is_decided, stand_ins
from cardhall.records.hand import RecordedHand, WrongHand
from cardhall.support.errors import quoted


def play_transcript(hand: Transcript, number: int) -> RecordedHand:
    """The hand, if its moves are legal and its money agrees with them. Otherwise WrongHand."""
    seating, refusals = seat_players(hand), []
    # A short deck's history does not say whether trips beat a straight. Its payouts may.
    kinds = hand.kind.siblings()[::-1] if hand.kind.variant.ranking.short_deck else (hand.kind,)
    for kind, totals in itertools.product(kinds, hand.conventions.raises_are_totals):
        hand.kind = kind
        try:
            return _verified(hand, number, seating, add_up(hand, seating, raises_are_totals=totals))
        except WrongHand as error:
            refusals.append(error)
    raise refusals[0]


def _verified(hand: Transcript, number: int, seating: SiteSeating, bets: Bets) -> RecordedHand:
    chip = _chip(hand, seating, bets)
    holes = [hand.holes.get(name, ()) for name in seating.names]
    seen = [card for board in hand.boards[1:] for card in board]
    hands, board, unknown = stand_ins(hand.kind.variant.ranking, holes, hand.boards[0], seen)
    setup = {"hands": hands, "board": board, **_stakes(hand, seating, bets, chip)}
    state = _play(hand, seating, bets, setup, chip)
    if hand.in_summary and _is_paid(hand) and not state.over:
        raise WrongHand(f"the pot is paid, but {quoted(seating.names[state.turn or 0])} is to act")
    _name_the_only_winner(hand, seating, state)
    whole = state.over and hand.whole and _is_paid(hand)
    decided = whole and (_all_show(hand, holes, bets) or is_decided(state, unknown))
    payoffs, adjustments, rake = None, None, 0
    if whole:
        if len(hand.boards[0]) > state.read("board_count"):
            raise WrongHand("the board is dealt on after the hand is over")
        played = state.payoffs
        due = _shares(hand, bets, state, played, chip) if decided else None
        results, rake = check_payouts(hand, seating, bets, due, _odd_chips(hand, due) * chip)
        if decided:
            payoffs = tuple(_in_chips(results, chip))
            adjustments = tuple(map(operator.sub, payoffs, played))
    return RecordedHand(
        number,
        state.game,
        tuple(map(hand.nicknames.get, seating.names, seating.names)),
        setup,
        state.actions,
        payoffs,
        _notes(hand),
        unknown,
        decided,
        chips_per_unit=CENTS // chip,
        checked=state,
        rake=rake // chip,
        adjustments=adjustments,
        cut_short=not whole,
        unlimited_stacks=seating.unknown_stacks,
        rake_inferred=rake > (hand.rake or 0),
        # A copy that is cut short must not stand for the whole hand.
        identity=hash((hand.hand_id, whole, *seating.names, *seating.stacks, *bets.paid)),
    )


def _all_show(hand: Transcript, holes: list[tuple[str, ...]], bets: Bets) -> bool:
    """Whether this is the usual showdown, which is decided, and quick to tell."""
    if len(hand.boards[0]) < 5 or hand.mucked:
        return False
    size = hand.kind.variant.ranking.hole_cards
    return all(len(cards) == size or seat in bets.folded for seat, cards in enumerate(holes))


def _odd_chips(hand: Transcript, due: list[float] | None) -> int:
    """The most that rounding a split pot can move."""
    winners = len(due) - due.count(0) if due else 0
    halves = 1 + hand.kind.variant.ranking.hi_lo
    return winners * halves * len(hand.boards) if winners > 1 else 0


def _in_chips(amounts: list[int], chip: int) -> list[int]:
    return amounts if chip == 1 else [amount // chip for amount in amounts]


def _chip(hand: Transcript, seating: SiteSeating, bets: Bets) -> int:
    """Hundredths in one of the engine's chips: 1 if any amount has cents, and 100 if none has."""
    if math.gcd(*seating.stacks, *seating.blinds) % CENTS:
        return 1
    common = math.gcd(
        *seating.antes,
        *[total for _, _, total, _ in bets.turns],
        *winnings_of(hand).values(),
        *hand.returned.values(),
        *hand.side_payments.values(),
        hand.rake or 0,
        hand.bonus,
        hand.splash,
    )
    return 1 if common % CENTS else CENTS


def _stakes(hand: Transcript, seating: SiteSeating, bets: Bets, chip: int) -> dict[str, Any]:
    stacks = seating.stacks
    if hand.capped:
        stacks = [min(stack, bets.paid[seating.names.index(hand.capped)]) for stack in stacks]
    return {
        "stacks": _in_chips(stacks, chip),
        "posts": _in_chips(seating.blinds, chip),
        "antes": _in_chips(seating.antes, chip),
        "big_blind": seating.big_blind // chip,
        "house": {
            "last_blind": seating.last_blind,
            "antes_are_dead": int(seating.antes_are_dead),
            "mucks": _mucks(hand, seating, bets),
        },
    }


def _mucks(hand: Transcript, seating: SiteSeating, bets: Bets) -> int:
    """The seats that claim nothing at a showdown. Sites also fold a player who is all-in."""
    winnings, mucks, size = winnings_of(hand), 0, hand.kind.variant.ranking.hole_cards
    for seat, name in enumerate(seating.names):
        if seat in bets.folded:
            mucks |= 1 << seat
        elif _is_paid(hand) and (name in hand.mucked or len(hand.holes.get(name, ())) < size):
            wins = winnings.get(name, 0) > (0 if hand.returned else bets.uncalled[seat])
            mucks |= (not wins and name not in hand.sold) << seat
    return mucks


def _is_paid(hand: Transcript) -> bool:
    return bool(hand.collected or hand.summary_winnings or hand.sold) or (
        hand.pot == 0 and bool(hand.returned)  # a lone big blind was handed back
    )


def _is_bomb_pot(hand: Transcript) -> bool:
    """Whether the players ante, and then first bet on the flop."""
    starts_on_the_flop = bool(hand.moves and hand.moves[0][3]) and not hand.level
    return starts_on_the_flop and all(kind == "ante" for kind, _, _ in hand.posts)


def _play(
    hand: Transcript, seating: SiteSeating, bets: Bets, setup: dict[str, Any], chip: int
) -> State:
    """Under our rules, or else the `lenient` ones, which are then noted in `setup`."""
    game = game_for(hand.kind, len(seating.names), hand.betting)

    def attempt() -> State:
        state = start_hand(game, setup)
        if _is_bomb_pot(hand):  # the engine has a round before the flop, so all check
            while not (state.over or state.read("board_count")):
                state.play("check")
        play_turns(state, bets, seating.names, hand.absent, chip)
        return state

    try:
        return attempt()
    except WrongHand as error:
        setup["house"]["lenient"] = 1
        try:
            return attempt()
        except WrongHand:
            raise error from None


def _name_the_only_winner(hand: Transcript, seating: SiteSeating, state: State) -> None:
    """A summary that gives the pot and the rake need not say who took an uncontested pot."""
    if hand.whole and not _is_paid(hand) and hand.pot is not None and hand.rake is not None:
        in_hand = state.read("in_hand")
        if in_hand.bit_count() == 1:
            hand.collects(seating.names[in_hand.bit_length() - 1], hand.pot - hand.rake)


def _shares(
    hand: Transcript, bets: Bets, state: State, played: Sequence[float], chip: int
) -> list[float]:
    """What each seat wins from the pots before rake, in hundredths, as a mean over the boards."""
    contested = len(bets.paid) - len(bets.folded) > 1
    boards = hand.boards if contested else hand.boards[:1]
    for board in boards[1:]:
        if len(board) < 5:
            raise WrongHand(f"the further board {' '.join(board)} is not dealt to the end")
        again = state.game.replay({**state.setup, "board": board}, state.actions)
        played = list(map(operator.add, played, again.payoffs))
    runs = len(boards)
    return [
        payoff * chip / runs + paid - uncalled
        for payoff, paid, uncalled in zip(played, bets.paid, bets.uncalled, strict=True)
    ]


def _notes(hand: Transcript) -> dict[str, Any]:
    notes: dict[str, Any] = {"site": hand.site, "id": hand.hand_id}
    if hand.hero:
        notes["hero"] = hand.nicknames.get(hand.hero, hand.hero)
    if hand.tournament:
        notes["tournament"] = True
    if hand.side_payments or hand.bonus or hand.splash:
        notes["side_payments"] = True
    if _is_bomb_pot(hand):
        notes["bomb_pot"] = True
    if len(hand.boards) > 1:
        notes["further_boards"] = [" ".join(board) for board in hand.boards[1:]]
    return notes

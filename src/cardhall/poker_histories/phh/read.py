"""Reading PHH: each hand is played on our engine, which is what checks it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.poker_histories.dealing import PokerGames, game_for, poker_games, start_hand
from cardhall.poker_histories.phh.document import Document, OtherVariant, read_document
from cardhall.poker_histories.phh.notation import PhhAction, Story, read_story, refusal
from cardhall.poker_histories.phh.results import stated_result
from cardhall.poker_histories.phh.tables import hand_tables
from cardhall.poker_histories.unknown_cards import is_decided, stand_ins
from cardhall.records.hand import BadHand, Cause, RecordedHand, WrongHand
from cardhall.support.errors import CardhallError, IllegalAction


def read_phh(lines: Iterable[str], game: Game | None) -> Iterator[RecordedHand | BadHand]:
    """A file of one hand, or of many under `[1]`, `[2]`, …, read one hand at a time."""
    games = poker_games(game)
    for count, (title, fields) in enumerate(hand_tables(lines), 1):
        number = int(title) if title and title.isascii() and title.isdigit() else count
        try:
            if isinstance(fields, CardhallError):
                raise fields
            yield read_phh_hand(fields, number, games)
        except WrongHand as error:
            yield BadHand.of(number, error)
        except CardhallError as error:
            if title is None:
                raise  # the whole file is unusable, which is bad input and not a failed check
            cause = Cause.OTHER_GAME if isinstance(error, OtherVariant) else Cause.UNREADABLE
            yield BadHand(number, str(error), cause)


def read_phh_hand(fields: Mapping[str, Any], number: int, games: PokerGames) -> RecordedHand:
    """Try our rules, then PokerKit's readings if those fail or give another result."""
    document = read_document(fields, games)
    story = read_story(document)
    ours = None
    try:
        ours, state = _play(document, story, number, lenient=False)
        if ours.agrees_with(state):
            return ours
    except WrongHand as error:
        our_refusal = error
    try:
        theirs, state = _play(document, story, number, lenient=True)
    except WrongHand as error:
        if ours is None:
            raise max(our_refusal, error, key=_how_far) from None
        return ours
    return theirs if ours is None or theirs.agrees_with(state) else ours


def _how_far(error: WrongHand) -> int:
    match = re.match(r"action (\d+)", str(error))
    return int(match[1]) if match else 0


def _play(
    document: Document, story: Story, number: int, *, lenient: bool
) -> tuple[RecordedHand, State]:
    hands, board, unknown = stand_ins(document.kind.variant.ranking, story.holes, story.board)
    setup = {"hands": hands, "board": board, **_stakes(document, story, lenient)}
    game = game_for(document.kind, len(hands), document.betting)
    try:
        state = start_hand(game, setup)
    except CardhallError as error:
        raise WrongHand(str(error)) from None
    for move in story.moves:
        try:
            _play_move(state, move, state.read("board_count"))
        except IllegalAction as error:
            scale = document.chips_per_unit
            units = f" [in 1/{scale} of the record's unit]" if scale > 1 else ""
            raise refusal(document, move.place, f"{error}{units}") from None
    decided = is_decided(state, unknown)
    payoffs, rake, adjustments = (
        stated_result(document, state) if decided else (document.payoffs, 0, None)
    )
    hand = RecordedHand(
        number,
        game,
        document.players,
        setup,
        state.actions,
        payoffs,
        {"bomb_pot": True} if document.is_bomb_pot else {},
        unknown_cards=unknown,
        decided=decided,
        rake=rake,
        rake_inferred=bool(rake) and (document.rake_inferred or not document.adjustments),
        adjustments=adjustments,
        identity=document.identity,
        checked=state,
        chips_per_unit=document.chips_per_unit,
        unlimited_stacks=document.unlimited_stacks,
    )
    return hand, state


def _stakes(document: Document, story: Story, lenient: bool) -> dict[str, Any]:
    seats, blinds = range(len(document.stacks)), document.blinds
    house = {
        "big_bet": document.big_bet,
        "antes_are_dead": int(not document.trims_antes),
        "lenient": int(lenient),
        "mucks": sum({1 << move.seat for move in story.moves if move.verb == "muck"}),
    }
    if lenient or min(blinds) < 0:  # a newcomer's post does not move the opener
        house["last_blind"] = max(seats, key=lambda seat: (max(blinds[seat], 0), seat))
    return {
        "stacks": document.stacks,
        "posts": [abs(blind) for blind in blinds],
        "antes": document.antes,
        "big_blind": document.small_bet,
        "house": house,
    }


def _play_move(state: State, move: PhhAction, board_count: int) -> None:
    if move.verb == "board":
        if move.board_count > board_count:
            raise IllegalAction("the hand is over" if state.over else f"p{_next(state)} is to act")
    elif move.verb == "muck":
        if not state.over:
            raise IllegalAction("the betting has not ended")
    elif state.over:
        raise IllegalAction("the betting is over")
    elif move.board_count != board_count:
        raise IllegalAction("the next board cards must be dealt first")
    elif move.seat != state.turn:
        raise IllegalAction(f"it is p{_next(state)}'s turn")
    else:
        state.play(move.verb)


def _next(state: State) -> int:
    return (state.turn or 0) + 1

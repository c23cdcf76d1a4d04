"""Reading PokerNow's log: a CSV file of sentences, with the newest first."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardhall.poker_histories.dealing import PokerGames
from cardhall.poker_histories.sites.notation import read_amount, read_cards, read_game
from cardhall.poker_histories.sites.text import MAX_HAND_LINES
from cardhall.poker_histories.sites.text_format import matcher
from cardhall.poker_histories.sites.transcript import Conventions, Transcript
from cardhall.records.hand import Cause, WrongHand
from cardhall.support.errors import quoted

MAX_ROW_CHARACTERS = 1500
HANDS_TO_FIND_THE_HERO = 500

_CONVENTIONS = Conventions(calls_are_totals=True)
_HEADING = re.compile(r"(?:^|[,;\t])\W{0,3}entry\W{0,3}(?:[,;\t]|$)", re.IGNORECASE)
_START = re.compile(r'-- starting hand #(\d+)(?: +\(id: (\w+)\))?(.*?)(?:\(dealer: "(.+)"\))? --')
_END = re.compile(r"-- ending hand #(\d+) --")
_SEAT = re.compile(r'#(\d\d?) "(.+ @ [\w-]+)" \(([\d.,]+)\)')
_NEXT_SEAT = re.compile(r'(?<=\)) \| (?=#\d\d? ")')
_BY_PLAYER = re.compile(r'"(.+? @ [\w-]+)"( .*)')
_ALL_IN = "(?: and go all in)?"
_match_player = matcher(
    {
        r" folds": Transcript.folds,
        r" checks": Transcript.checks,
        r" calls {amount}" + _ALL_IN: Transcript.calls,
        r" (?:bets|raises to) {amount}" + _ALL_IN: Transcript.raises_to,
        r" posts a small blind of {amount}" + _ALL_IN: Transcript.small_blind,
        r" posts a big blind of {amount}" + _ALL_IN: Transcript.big_blind,
        r" posts a straddle of {amount}" + _ALL_IN: Transcript.straddle,
        r" posts a missing small blind of {amount}" + _ALL_IN: Transcript.dead_blind,
        r" posts a missed big blind of {amount}" + _ALL_IN: Transcript.entry_blind,
        r" posts an ante of {amount}" + _ALL_IN: Transcript.ante,
        r" (?:posts a bet of|calls) {amount} \(bomb pot bet\)" + _ALL_IN: Transcript.ante,
        r" collected {amount} from pot(?: with .*| on the .*)?": Transcript.collects,
        r" shows a (?P<cards>[^.]*)\.?": Transcript.shows,
        r" \D*": None,
    }
)
_match_table = matcher(
    {
        r"{street}(?: \((?P<run>(?a:second)) (?:run|board)\))?:(?P<cards>.*)": Transcript.street,
        r'Uncalled bet of {amount} returned to "{name}"': Transcript.takes_back,
        r"(?:The (?:player|admin|game|room)|WARNING|Undealt cards|Your hand is)\b.*|\D*": None,
    }
)


class _Hand(NamedTuple):
    """Players still have their full names, `nickname @ id`."""

    line_number: int
    found: Transcript | WrongHand
    own_cards: tuple[str, ...] = ()


def read_pokernow_hands(
    lines: Iterable[str], games: PokerGames
) -> Iterator[tuple[int, Transcript | WrongHand]]:
    """Each hand, with the number of the line at which it starts."""
    hands = (_read_hand(number, entries, games) for number, entries in _passages(lines))
    hero = None
    # The log says "Your hand is", but not who you are. Only cards that you show can tell that.
    while batch := list(itertools.islice(hands, HANDS_TO_FIND_THE_HERO)):
        hero = hero or next(filter(None, map(_shown_hero, batch)), None)
        for hand in batch:
            hero = _shown_hero(hand) or hero
            yield hand.line_number, _finished(hand, hero)


def _passages(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each hand's entries, oldest first. A row is parsed alone, so that damage does not spread."""
    entries: list[str] = []
    delimiter, column, number = ",", 0, 0
    for number, line in enumerate(lines, 1):
        row = line[:MAX_ROW_CHARACTERS].replace("\xa0", " ").replace("\r", "").strip("\ufeff\n ")
        if heading := len(row) < 100 and _HEADING.search(row):
            delimiter = max(",;\t", key=row.count)
            column = row.count(delimiter, 0, heading.start() + 1)
            continue
        cells = next(csv.reader([row.replace("\n", " ")], delimiter=delimiter), [])
        entry = cells[column].strip() if column < len(cells) else ""
        if entry and len(entries) <= MAX_HAND_LINES:
            entries.append(entry)
        if entry.startswith("-- starting hand"):
            yield number, entries[::-1]
            entries = []
    if any(map(_END.fullmatch, entries)):
        yield number, entries[::-1]


def _read_hand(line_number: int, entries: list[str], games: PokerGames) -> _Hand:
    try:
        own = next((each for each in entries if each.startswith("Your hand is ")), "")
        cards = read_cards(own.removeprefix("Your hand is "))
        return _Hand(line_number, _transcribe(entries, games), cards)
    except WrongHand as error:
        return _Hand(line_number, error)


def _transcribe(entries: list[str], games: PokerGames) -> Transcript:
    if len(entries) > MAX_HAND_LINES:
        raise WrongHand(f"a hand has at most {MAX_HAND_LINES:,} lines", Cause.UNREADABLE)
    if not (start := _START.fullmatch(entries[0])):
        raise WrongHand("the line that starts it is missing or damaged", Cause.CUT_SHORT)
    number, hand_id, title, dealer = start.groups()
    hand = Transcript("PokerNow", hand_id or number, _CONVENTIONS, *read_game(title, games))
    hand.whole, hand.rake = False, 0
    for entry in entries[1:]:
        if end := _END.fullmatch(entry):
            if end[1] != number:
                problem = f"hand #{number} ends as #{end[1]}; the newest line must come first"
                raise WrongHand(problem, Cause.UNREADABLE)
            hand.whole = hand.in_summary = True
        elif entry.startswith("Player stacks: "):
            _seat_players(hand, entry.removeprefix("Player stacks: "), dealer)
        elif not hand.whole or _BY_PLAYER.match(entry):  # cards may be shown after the end
            _take_down(hand, entry)
    if not hand.seats:
        raise WrongHand("it lists no stacks", Cause.CUT_SHORT)
    return hand


def _seat_players(hand: Transcript, text: str, dealer: str | None) -> None:
    for part in _NEXT_SEAT.split(text):
        if not (seat := _SEAT.fullmatch(part)):
            raise WrongHand(f"the seat {quoted(part)} is not understood", Cause.UNREADABLE)
        hand.seat(int(seat[1]), seat[2], read_amount(seat[3]))
        if seat[2] == dealer:
            hand.button_at(int(seat[1]))


def _take_down(hand: Transcript, entry: str) -> None:
    said = _BY_PLAYER.fullmatch(entry)
    statement = _match_player(said[2]) if said else _match_table(entry)
    if not statement:
        raise WrongHand(f"the line {quoted(entry, 120)} is not understood", Cause.UNREADABLE)
    action, fields = statement
    if action:
        action(hand, said[1], **fields) if said else action(hand, **fields)


def _shown_hero(hand: _Hand) -> str | None:
    """The id of the player who shows a card of the log's owner."""
    holes = hand.found.holes if isinstance(hand.found, Transcript) else {}
    own = set(hand.own_cards)
    return next((_id(name) for name in holes if holes[name] and own.issuperset(holes[name])), None)


def _id(name: str) -> str:
    return name.rpartition(" @ ")[2]


def _finished(hand: _Hand, hero: str | None) -> Transcript | WrongHand:
    """With the hero's cards, and with ids only where two players share a nickname."""
    found = hand.found
    if isinstance(found, WrongHand):
        return found
    nicknames = {name: name.rpartition(" @ ")[0] for name in found.stacks}
    uses = Counter([*nicknames.values(), *nicknames])
    found.nicknames = {name: short for name, short in nicknames.items() if uses[short] == 1}
    try:
        for name in found.stacks:
            if _id(name) == hero:
                found.dealt(name, hand.own_cards)
    except WrongHand as error:
        return error
    return found

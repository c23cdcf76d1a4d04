"""Reading the sites that write a hand as lines of text."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from cardhall.poker_histories.sites.formats import TEXT_FORMATS
from cardhall.poker_histories.sites.notation import read_amount, read_game
from cardhall.poker_histories.sites.text_format import Statement, TextFormat
from cardhall.poker_histories.sites.transcript import Transcript
from cardhall.records.hand import Cause, WrongHand
from cardhall.support.errors import quoted

if TYPE_CHECKING:  # telling a file's format loads no game
    from cardhall.poker_histories.dealing import PokerGames, PokerKind

MAX_LINE_CHARACTERS = 400
MAX_HAND_LINES = 1000

_STARTS = "|".join(f"({form.start})" for form in TEXT_FORMATS)
# What every site's first line has spares most other lines a trial of each site's pattern.
HAND_START = re.compile(rf"(?=[^#]*+#|\*{{5}}|Winamax|Game st)(?:{_STARTS})", re.IGNORECASE)
_BUTTON = re.compile(
    r"Seat #?(\d\d?) is the (?:button|(?:dead )?dealer)|Button: seat (\d\d?)", re.IGNORECASE
)
_TOURNAMENT = re.compile(r"tournament ?[#:\"]|trny:|tourney|buy-?in", re.IGNORECASE)
_OPENINGS = (Transcript.ante, Transcript.small_blind, Transcript.big_blind)
_INNER_MARK = re.compile("(?<=.)\ufeff")
_SERIAL = re.compile(r"[0-9][0-9:/-]{4,}")
_CUT = "\x000"
"""Ends a line that was too long. The digit keeps it from being passed over as harmless."""
_MAX_PASSAGE_LINES = 2 * MAX_HAND_LINES  # with a blank line after each
_DIGIT = re.compile(r"\d")
_TOO_LONG = f"a hand has at most {MAX_HAND_LINES:,} lines of {MAX_LINE_CHARACTERS} characters"


class Passage(NamedTuple):
    """The lines from one hand's first to the next hand's."""

    form: TextFormat
    line_number: int
    lines: list[str]


def read_text_hands(
    lines: Iterable[str], games: "PokerGames"
) -> Iterator[tuple[int, Transcript | WrongHand]]:
    """Each hand, with the number of its first line."""
    for passage in _passages(lines):
        try:
            transcript, headless = _transcribe(passage.form, passage.lines, games)
        except WrongHand as error:
            yield passage.line_number, error
            continue
        yield passage.line_number, transcript
        if headless:
            problem = "another hand follows this one, but its first line is missing or damaged"
            yield passage.line_number, WrongHand(problem, Cause.UNREADABLE)


def _passages(lines: Iterable[str]) -> Iterator[Passage]:
    passage, passed = None, 0
    for batch in _batches(iter(lines)):
        starts = list(itertools.compress(range(len(batch)), map(HAND_START.match, batch)))
        for begin, end in itertools.pairwise([None, *starts, None]):
            if begin is not None:
                if passage:
                    yield passage
                site = HAND_START.match(batch[begin]).lastindex  # type: ignore[union-attr]
                passage = Passage(TEXT_FORMATS[(site or 1) - 1], passed + begin + 1, [])
            if passage and len(passage.lines) <= _MAX_PASSAGE_LINES:
                passage.lines.extend(batch[begin:end])
        passed += len(batch)
    if passage:
        yield passage


def _batches(lines: Iterator[str]) -> Iterator[list[str]]:
    """Handling a batch of lines at a time keeps the loops in C."""
    while batch := list(itertools.islice(lines, 256)):
        yield tidy_lines("".join(batch))


def tidy_lines(text: str) -> list[str]:
    """Without the space around them, and as they were before a web page or an editor had them."""
    if not text.isascii():
        text = text.replace("Â\xa0", " ").replace("\xa0", " ").replace(" – ", " - ")
        # Files joined end to end keep their byte-order marks, even in the middle of a line.
        text = _INNER_MARK.sub("\n", text).replace("\ufeff", "")
    if "\0" in text:  # partypoker ends each write with one
        text = "\n".join(line.strip("\0") for line in text.split("\n"))
    lines = list(map(str.strip, text.removesuffix("\n").split("\n")))
    if max(map(len, lines)) <= MAX_LINE_CHARACTERS:
        return lines
    return [line[:MAX_LINE_CHARACTERS] + _CUT * (len(line) > MAX_LINE_CHARACTERS) for line in lines]


def _transcribe(form: TextFormat, lines: list[str], games: "PokerGames") -> tuple[Transcript, bool]:
    """The hand, and whether the remains of another follow it."""
    hand, first = _read_table(form, lines, games)
    stacks, after_name, match_player = hand.stacks, form.after_name, form.match_player
    match_idle = form.match_idle
    names = tuple(stacks)
    strange = None  # a line with a number that is not understood, unless the hand ended above it
    for at, line in enumerate(lines[first:], first):
        if not line:
            continue
        name = line.partition(after_name)[0]
        if not (name in stacks and (statement := match_player(line[len(name) :]))):
            if match_idle(line):
                continue
            name, statement = _statement(form, hand, names, line)
        if statement:
            action, fields = statement
            if action is None:
                continue
            if hand.in_summary and action in _OPENINGS:
                return hand, True
            if strange:
                raise _not_understood(strange)
            if not name:
                action(hand, **fields)
            elif fields:
                action(hand, name, **fields)
            else:  # a plain call is much the quicker
                action(hand, name)
        elif seat := form.match_seat(line):
            if hand.in_summary or hand.collected:
                return hand, True
            _seat(hand, seat)
            names = tuple(stacks)
        elif _DIGIT.search(line, len(name)):
            if name and lines[at - 1]:
                raise _not_understood(line)
            strange = strange or line
    if not (hand.whole and (hand.collected or hand.summary_winnings or hand.pot)):
        if len(lines) > _MAX_PASSAGE_LINES:
            raise WrongHand(_TOO_LONG, Cause.UNREADABLE)
        if strange:
            raise _not_understood(strange)
    return hand, False


def _statement(
    form: TextFormat, hand: Transcript, seated: tuple[str, ...], line: str
) -> tuple[str, Statement | None]:
    """The seated player with whose name a line starts, if any, and what the line says."""
    longest = ""
    if line.startswith(seated):
        names = sorted(filter(line.startswith, seated), key=len, reverse=True)
        for name in names:
            if statement := form.match_player(line[len(name) :]):
                return name, statement
        if form.has_chat and any(line.startswith(": ", len(name)) for name in names):
            return "", (None, {})
        longest = names[0]
    match_table = form.match_summary if hand.in_summary else form.match_table
    statement = match_table(line) or form.match_stranger(line)
    return "" if statement else longest, statement


def _not_understood(line: str) -> WrongHand:
    if line.endswith(_CUT):
        return WrongHand(_TOO_LONG, Cause.UNREADABLE)
    return WrongHand(f"the line {quoted(line, 120)} is not understood", Cause.UNREADABLE)


def _read_table(form: TextFormat, lines: list[str], games: "PokerGames") -> tuple[Transcript, int]:
    """The hand as far as its seats, and the place of the next line."""
    hand, match_seat = None, form.match_seat
    for at, line in enumerate(lines):
        if seat := match_seat(line):
            hand = hand or _read_header(form, "\n".join(lines[:at]), games)
            _seat(hand, seat)
        elif hand:
            return hand, at
    if hand:
        return hand, len(lines)
    _read_header(form, "\n".join(lines[:20]), games)  # another game is named, even without seats
    raise WrongHand("it lists no seats", Cause.CUT_SHORT)


def _seat(hand: Transcript, found: re.Match[str]) -> None:
    number, name, stack = found.group(1, 2, 3)
    if stack:
        hand.seat(int(number), name, read_amount(stack), found.lastindex != 3)


def _read_header(form: TextFormat, header: str, games: "PokerGames") -> Transcript:
    hand_id = form.find_id(header)
    settings = _settings(form, _SERIAL.sub("0", header), games)
    site, kind, betting, tournament, button = settings
    return Transcript(
        site,
        hand_id[1] if hand_id else "",
        form.conventions,
        kind,
        betting,
        stakes[0] if form.stakes and (stakes := form.find_stakes(header)) else header,
        tournament,
        not form.has_end,
        button,
    )


@functools.lru_cache(1024)
def _settings(
    form: TextFormat, header: str, games: "PokerGames"
) -> tuple[str, "PokerKind", str, bool, int | None]:
    """Without its numbers and times, a header is that of many hands."""
    if _CUT in header:
        raise WrongHand(_TOO_LONG, Cause.UNREADABLE)
    lines = filter(None, header.split("\n"))
    title = next((line for line in lines if re.match(form.title, line, re.IGNORECASE)), "")
    for short, name in form.game_names.items():
        title = title.replace(short, name)
    button = _BUTTON.search(header)
    return (
        "GGPoker" if title.lower().startswith("poker hand") else form.site,
        *read_game(title, games, form.usual_betting),
        bool(_TOURNAMENT.search(header)),
        int(button[1] or button[2]) if button else None,
    )

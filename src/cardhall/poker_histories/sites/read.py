"""Reading a site's history, and verifying each of its hands."""

import itertools
from collections.abc import Iterable, Iterator

from cardhall.core.game import Game
from cardhall.core.spec import resolve
from cardhall.poker_histories.dealing import poker_games
from cardhall.poker_histories.sites.detect import reader_for, site_of
from cardhall.poker_histories.sites.play import play_transcript
from cardhall.poker_histories.sites.transcript import Transcript
from cardhall.records.hand import BadHand, RecordedHand, WrongHand
from cardhall.records.reading import HEAD_CHARACTERS
from cardhall.support.errors import CardhallError

_BATCH = 8
"""So many hands are read and then played, as each stage runs faster while it is in the cache."""


def read_site_history(lines: Iterable[str], game: Game | None) -> Iterator[RecordedHand | BadHand]:
    """Hands are numbered from 1, in the order of the file."""
    lines, head, size = iter(lines), [], 0
    while size < HEAD_CHARACTERS and (line := next(lines, "")):
        head.append(line)
        size += len(line)
    start = "".join(head)[:HEAD_CHARACTERS]
    if (reader := reader_for(start)) is None:
        if site := site_of(start):
            raise CardhallError(
                f"this is a history from {site}, a site that Cardhall does not read"
            )
        raise CardhallError("this holds no hand in the format of a site that Cardhall knows")
    hands = enumerate(resolve(reader)(itertools.chain(head, lines), poker_games(game)), 1)
    while batch := list(itertools.islice(hands, _BATCH)):
        yield from [_played(number, line_number, found) for number, (line_number, found) in batch]


def _played(number: int, line_number: int, found: Transcript | WrongHand) -> RecordedHand | BadHand:
    try:
        if isinstance(found, WrongHand):
            raise found
        return play_transcript(found, number)
    except CardhallError as error:
        return BadHand.of(number, error, f"at line {line_number}: ")

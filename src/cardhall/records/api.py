"""Recorded hands from Python."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path

from cardhall.bots.interface import BotLike
from cardhall.core.game import Game
from cardhall.records.asking import Answer, Questioner
from cardhall.records.hand import RecordedHand
from cardhall.records.selection import Selection
from cardhall.records.tally import Tally

_log = logging.getLogger("cardhall.records")


class Hands:
    """Recorded hands, read afresh and one at a time by each loop over them."""

    def __init__(self, chosen: Selection) -> None:
        self._chosen = chosen

    def __iter__(self) -> Iterator[RecordedHand]:
        return (hand for hand, _ in self._chosen)

    @property
    def tally(self) -> Tally:
        """How many hands the last loop read, and why it did not read the others."""
        return self._chosen.tally

    def ask(self, bot: BotLike, *, seed: int = 0) -> Iterator[Answer]:
        """A bot's answer at each decision of the chosen player, or of all whose cards are known."""
        with contextlib.closing(Questioner(bot, seed)) as questioner:
            for hand, seats in self._chosen:
                yield from questioner.ask(hand, seats)


def load_hands(
    *paths: str | Path,
    player: str | None = None,
    hand: int | None = None,
    game: str | Game | None = None,
    encoding: str | None = None,
) -> Hands:
    """The hands in runs' folders, logs, PHH, sites' histories, and folders and zips of those.

    Each is verified, and given once. One that cannot be used is logged as a warning. `player` and
    `hand` keep one player's hands, or the hand with that number. `game` is a game of your own.
    `encoding` is that of files in an older code page, such as `cp1250`.

    >>> _ = cardhall.match("kuhn", ["random", "random"], deals=2, seed=1, jobs=1, out="run")
    >>> hands = load_hands("run")
    >>> [hand.number for hand in hands], hands.tally.verified
    ([1, 2, 3, 4], 4)
    >>> {answer.illegal for answer in hands.ask("random")}
    {None}
    """
    return Hands(
        Selection(paths, _log.warning, player=player, number=hand, game=game, encoding=encoding)
    )

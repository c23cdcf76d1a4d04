"""The hands of some files that replay correctly, narrowed to one player or one hand."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cardhall.core.errors import CardhallError, printable, unknown
from cardhall.core.game import Game
from cardhall.records.hand import BadHand
from cardhall.records.reading import read_hands
from cardhall.records.replay import Replay, replay

_NAMES_OFFERED = 30


class Selection:
    """Yields each hand with the chosen seats. A hand that is wrong is skipped with a warning."""

    def __init__(
        self,
        files: Sequence[Path],
        warn: Callable[[str], object],
        *,
        player: str | None = None,
        number: int | None = None,
        game: Game | None = None,
    ) -> None:
        self._files, self._warn, self._game = files, warn, game
        self._player, self._number = player, number
        self.file = files[0]
        """The one being read."""
        self.skipped = 0

    def skip(self, number: int, problem: str) -> None:
        self.skipped += 1
        self._warn(printable(f"{self.file}: hand {number}: {problem}"))

    def __iter__(self) -> Iterator[tuple[Replay, Sequence[int]]]:
        found, others = False, dict[str, None]()
        for self.file in self._files:  # noqa: B020
            for hand in read_hands(self.file, self._game):
                if self._number not in (None, hand.number):
                    continue
                if isinstance(hand, BadHand):
                    self.skip(hand.number, hand.problem)
                elif seats := self._seats(hand.players):
                    found, played = True, replay(hand)
                    if isinstance(played, Replay) and not played.problem:
                        yield played, seats
                    else:
                        self.skip(hand.number, str(played.problem))
                elif len(others) < _NAMES_OFFERED:
                    others |= dict.fromkeys(map(printable, hand.players))
        if others and not found:
            raise unknown("player", self._player, others)
        if not found and not self.skipped:
            raise CardhallError(f"there {'is no such hand' if self._number else 'are no hands'}")

    def _seats(self, players: Sequence[str]) -> Sequence[int]:
        """Letter case counts only where it tells two players apart."""
        if self._player is None:
            return range(len(players))
        fold = str if self._player in players else str.casefold
        return [seat for seat, name in enumerate(players) if fold(name) == fold(self._player)]

"""The hands of some files that replay correctly, narrowed to one player or one hand."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cardhall.core.catalog import as_game
from cardhall.core.game import Game
from cardhall.records.hand import BadHand, Cause, RecordedHand
from cardhall.records.many_files import HandReader
from cardhall.records.replay import Replay, replay
from cardhall.records.sources import sources_in
from cardhall.support.errors import CardhallError, printable, unknown
from cardhall.support.files import explaining

_NAMES_OFFERED = 30


class Selection(HandReader):
    """Yields each hand of some files, folders and zips once, with the chosen seats.

    A hand that is wrong is skipped with a warning. Payoffs are the real ones, after rake, or None
    where the record does not decide them. `trusting` takes a run's hands at their word, which is
    several times faster.
    """

    def __init__(
        self,
        files: Sequence[str | Path],
        warn: Callable[[str], object],
        *,
        player: str | None = None,
        number: int | None = None,
        deal: int | None = None,
        game: str | Game | None = None,
        trusting: bool = False,
        encoding: str | None = None,
    ) -> None:
        paths = [Path(file) for file in files]
        for path in paths:
            with explaining("read", path):
                path.stat()  # refuses a wrong name before any work
        own = None if game is None else as_game(game)
        super().__init__(lambda: sources_in(paths), warn, own, encoding)
        self._player, self._number, self._deal, self._trusting = player, number, deal, trusting
        self._one_game, self._kept = False, self.game

    def keep_to_one_game(self) -> None:
        """A site's files mix games. Leave out all but the given one, or else the first met."""
        self._one_game = True

    @property
    def skipped(self) -> int:
        """The hands and the damaged files that were left out. Any makes the exit status 1."""
        return self.tally.refused.total() + self.damaged_files

    def skip(self, number: int, problem: str, file: str | None = None) -> None:
        """Leave out, after all, a hand that was yielded from `file` or else the present one."""
        tally = self.tally
        counts = ("unchecked", "verified", "rake_inferred", "undecided")
        if count := next((name for name in counts if getattr(tally, name)), None):
            setattr(tally, count, getattr(tally, count) - 1)
        self.refuse(number, problem, file=file)

    def __iter__(self) -> Iterator[tuple[RecordedHand, Sequence[int]]]:
        for hand, seats in self._chosen():
            if self._trusting and isinstance(hand, RecordedHand) and _is_from_a_run(hand):
                self.tally.unchecked += 1
                yield hand, seats
            elif self._counts(played := replay(hand)) and isinstance(played, Replay):
                yield _as_played(played), seats

    def replays(self) -> Iterator[tuple[Replay | BadHand, Sequence[int]]]:
        """The same hands played again, with the wrong ones among them."""
        for hand, seats in self._chosen():
            self._counts(played := replay(hand))
            yield played, seats

    def _chosen(self) -> Iterator[tuple[RecordedHand | BadHand, Sequence[int]]]:
        found, others = False, dict[str, None]()
        for hand in self.read():
            if self._number not in (None, hand.number) or not self._is_the_deal(hand):
                continue
            if isinstance(hand, BadHand):
                yield hand, ()
            elif seats := self._seats(hand):
                found = True
                yield (self._of_the_game(hand) if self._one_game else hand), seats
            elif len(others) < _NAMES_OFFERED:
                others |= dict.fromkeys(map(printable, hand.players))
        if others and not found:
            if self._player == "hero":
                raise CardhallError(f"these hands have no hero; give --player: {', '.join(others)}")
            raise unknown("player", self._player, others)
        if not found and not self.tally.hands:
            asked = "deal" if self._deal is not None else "hand" if self._number is not None else ""
            raise CardhallError(f"there is no such {asked}" if asked else "there are no hands")

    def _of_the_game(self, hand: RecordedHand) -> RecordedHand | BadHand:
        kept = self._kept = self._kept or hand.game
        if hand.game.name == kept.name or _is_from_a_run(hand):
            return hand
        problem = f"it is {hand.game.name}, not {kept.name}; choose the game with --game"
        return BadHand(hand.number, problem, Cause.OTHER_GAME)

    def _is_the_deal(self, hand: RecordedHand | BadHand) -> bool:
        notes = hand.notes if isinstance(hand, RecordedHand) else {}
        return self._deal in (None, notes.get("deal", hand.number))

    def _counts(self, played: Replay | BadHand) -> bool:
        """Tally the hand, and say whether it can be used."""
        if problem := played.problem:
            self.refuse(played.number, problem, played.cause)
        elif isinstance(played, Replay) and played.decided:
            self.tally.verified += not played.hand.rake_inferred
            self.tally.rake_inferred += played.hand.rake_inferred
        else:
            self.tally.undecided += 1
        return not problem

    def _seats(self, hand: RecordedHand) -> Sequence[int]:
        """Letter case counts only where it tells two players apart.

        `hero` is the player whose history it is, unless someone has that name.
        """
        players = hand.players
        if self._player is None:
            return range(len(players))
        fold = str if self._player in players else str.casefold
        seats = [seat for seat, name in enumerate(players) if fold(name) == fold(self._player)]
        if not seats and self._player.casefold() == "hero" and hand.notes.get("hero") in players:
            return [players.index(hand.notes["hero"])]
        return seats


def _as_played(played: Replay) -> RecordedHand:
    """The hand with the engine's spelling of its actions, and with its payoffs filled in."""
    hand, state = played.hand, played.state
    if hand.checked and hand.adjustments and hand.payoffs:
        return hand  # its reader has done that
    return dataclasses.replace(hand, actions=state.actions, payoffs=played.payoffs, checked=state)


def _is_from_a_run(hand: RecordedHand) -> bool:
    plain = all(type(action) is str for action in hand.actions)
    return plain and "deal" in hand.notes and all(abs(won) < 2**53 for won in hand.payoffs or ())

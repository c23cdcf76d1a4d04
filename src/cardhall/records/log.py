"""The hand log: JSON Lines. A header names the game, and each later line is one hand.

A hand is stored as its cards and actions, not as a seed, so it does not depend on the shuffler.
Logs may be joined end to end: each header holds for the hands below it.
"""

import contextlib
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cardhall
from cardhall.core.catalog import described_game, game_description
from cardhall.core.game import Game
from cardhall.core.state import State
from cardhall.records.hand import BadHand, RecordedHand, WrongHand
from cardhall.support.errors import CardhallError, other_version, quoted
from cardhall.support.files import explaining

LOG_NAME = "hands.jsonl"
"""The hand log in a run's folder."""
FORMAT = "cardhall-log"
VERSION = 1
_HAND_KEYS = {"players": list, "setup": dict, "actions": list, "payoffs": list}

_encode = json.JSONEncoder(separators=(",", ":")).encode


def header_line(game: Game, **about: Any) -> str:
    """`about` is more JSON to keep, such as the bots and the seed."""
    stamp = {"format": FORMAT, "version": VERSION, "cardhall": cardhall.__version__}
    return _encode({**stamp, **game_description(game), **about}) + "\n"


def hand_line(state: State, players: Sequence[str], **more: Any) -> str:
    """`more` is other JSON to keep, such as the deal's number."""
    play = {"setup": state.setup, "actions": state.actions, "payoffs": state.payoffs}
    if notes := state.notes:
        play["action_notes"] = [notes.get(step) for step in range(len(play["actions"]))]
    return _encode({**more, "players": players, **play}) + "\n"


def read_log(lines: Iterable[str], game: Game | None = None) -> Iterator[RecordedHand | BadHand]:
    """The hands, one at a time. They are not replayed here.

    A log never makes us run a file: for a user's own game, the caller supplies `game`.
    """
    current, header, number = None, None, 0
    for line_number, text in enumerate(lines, 1):
        line = text.strip().lstrip("\ufeff")
        if not line:
            continue
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            entry = None
        if isinstance(entry, dict) and "format" in entry:
            current, header = _read_header(entry, game), entry
            continue
        if current is None:
            raise CardhallError(f"line {line_number} should be the header of a Cardhall log")
        number += 1
        try:
            yield _read_hand(entry, current, number, header)
        except WrongHand as error:
            torn = entry is None and not text.endswith("\n")
            problem = "is cut short, so this one hand is lost" if torn else str(error)
            yield BadHand(number, f"line {line_number} {problem}")


def _read_header(header: dict[str, Any], game: Game | None) -> Game:
    if header["format"] != FORMAT:
        raise CardhallError(f"the format is {quoted(header['format'])}, not a Cardhall log")
    if not isinstance(header.get("version"), int | float):
        raise CardhallError(
            f"the header's version is {quoted(header.get('version'))}, not a number"
        )
    if header["version"] != VERSION:
        raise other_version("this log", header["version"], VERSION)
    return described_game(header, game)


def _read_hand(entry: Any, game: Game, number: int, header: Any) -> RecordedHand:
    if not isinstance(entry, dict):
        raise WrongHand("is not a JSON object")
    for key, kind in _HAND_KEYS.items():
        if not isinstance(entry.get(key), kind):
            raise WrongHand(f"has no {key}")
    players, setup, actions, payoffs = (entry.pop(key) for key in _HAND_KEYS)
    if not len(players) == len(payoffs) == game.seats:
        raise WrongHand(f"needs {game.seats} players and payoffs")
    if not all(type(won) is int or (type(won) is float and math.isfinite(won)) for won in payoffs):
        raise WrongHand("has a payoff that is not a number")
    names = tuple(map(str, players))
    hand = RecordedHand(number, game, names, setup, tuple(actions), tuple(payoffs), entry)
    hand.header = header
    return hand


@contextlib.contextmanager
def hand_logger(folder: Path, game: Game) -> Iterator[Callable[[State, Sequence[str]], object]]:
    """Yields `write(state, players)`, which adds a hand to the end of the folder's log."""
    with explaining("write", folder / LOG_NAME):
        folder.mkdir(parents=True, exist_ok=True)
        log = (folder / LOG_NAME).open("a", 1, encoding="utf-8")
        log.write(header_line(game))
    with log:
        yield lambda state, players: log.write(hand_line(state, players))

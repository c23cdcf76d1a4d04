"""contest.toml: the one file that an organiser edits."""

import contextlib
import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import rtoml

from cardhall.arena import planning
from cardhall.arena.settings import RESTARTS
from cardhall.arena.stats.intervals import LEAST_STARTS
from cardhall.bots.process.process_bot import CLOCK_SECONDS
from cardhall.core import catalog
from cardhall.core.game import Game
from cardhall.core.options import Flag
from cardhall.support.errors import (
    CardhallError,
    other_version,
    printable,
    quoted,
    unknown,
    whole_number,
)
from cardhall.support.files import open_text

FILE_NAME = "contest.toml"
FORMAT, VERSION = "cardhall-contest", 2
_MAX_CHARACTERS = 100_000
_MAX_DEALS = 100_000
_MEASURES = ("house_beaten", "percentile", "mean", "low")


def _setting(default: Any, meaning: str, example: Any = None) -> Any:
    return field(default=default, metadata={"meaning": meaning, "example": example})


@dataclass(frozen=True, kw_only=True)
class ContestSettings:
    """How a contest is played. The meanings are the comments of the file."""

    title: str = _setting("Contest", "The heading of the public page.")
    game: str = _setting("holdem", "A name from `cardhall list`, or a game's .py file in here.")
    deals: int = _setting(200, "For each pair of bots. Each deal is played from every seat.")
    final_deals: int | None = _setting(None, "For each pair in a final, if not the same.", 1000)
    block: int | None = _setting(
        None, "Deals before bots start afresh, if not a tenth of the deals, up to 100.", 20
    )
    clock: float = _setting(CLOCK_SECONDS, "Seconds for each move.")
    time_bank: float | None = _setting(None, "Seconds for all of a bot's moves in a block.", 30)
    memory: int = _setting(2048, "Megabytes for each bot.")
    restarts: int = _setting(
        RESTARTS, "A bot forfeits if it times out or dies more often in one meeting."
    )
    house: tuple[str, ...] = _setting(
        (), 'Bots of your own that play too, such as ["random", "Teacher=house/good.py"].'
    )
    pseudonyms: bool = _setting(False, "Whether invented names stand for entrants in public.")
    grade_by: str | None = _setting(
        None, f"The column of grades.csv that earns points: {', '.join(_MEASURES)}.", "percentile"
    )
    grade_bands: Sequence[Sequence[float]] | None = _setting(
        None, "Each is [from, points]. Below them all is 0.", [[0, 70], [50, 85], [80, 100]]
    )
    grade_late: float | None = _setting(None, "Points off for an entry that is marked late.", 10)
    grade_forfeit: float | None = _setting(None, "Points for a bot that forfeits, if any grade.", 0)
    grade_column: str | None = _setting(
        None, "The assignment's name on Canvas, if not the title.", "Poker bot"
    )
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def block_size(self) -> int:
        """The same in a final, so that a bot that learns is graded on the life it was built for."""
        fewest = min(self.deals, self.final_deals or self.deals)
        return self.block or planning.shortened(planning.USUAL_BLOCK, fewest, LEAST_STARTS)

    def make_game(self, folder: Path) -> Game:
        own = self.game.lower().endswith(".py")
        return catalog.game(str(folder / self.game) if own else self.game, **self.options)


def checked(given: Mapping[str, Any]) -> ContestSettings:
    """Settings from keywords, where None stands for the default."""
    names, values = [each.name for each in dataclasses.fields(ContestSettings)], {}
    for key, value in given.items():
        if key not in names:
            raise unknown("setting", key, names)
        if value is not None:
            values[key] = _checked_value(key, value)
    if any(key.startswith("grade_") for key in values):
        if not values.keys() >= {"grade_by", "grade_bands"}:
            raise CardhallError("a rule for grades needs both grade_by and grade_bands")
        if values["grade_by"] == "house_beaten" and not values.get("house"):
            raise CardhallError("grading by house_beaten needs some house bots")
    return ContestSettings(**values)


def _checked_value(key: str, value: Any) -> Any:
    if isinstance(value, str) and key not in (
        "title",
        "game",
        "house",
        "pseudonyms",
        "grade_column",
    ):
        with contextlib.suppress(ValueError):  # a number in quotes
            value = float(value)
    ranges = {"memory": (64, 10**7), "restarts": (0, 10**9)}
    if key in ("deals", "final_deals", "block", *ranges):
        return whole_number(key, value, *ranges.get(key, (1, _MAX_DEALS)))
    if key in ("clock", "time_bank"):
        return planning.positive(key, value)
    if key.startswith("grade_") and key != "grade_column":
        return _checked_rule(key, value)
    if key == "pseudonyms":
        return Flag(False, "").read(key, value)
    if key == "house":
        specs = [value] if isinstance(value, str) else value
        if isinstance(specs, list | tuple) and all(isinstance(spec, str) for spec in specs):
            return tuple(specs)
        raise CardhallError(f'house is a list such as ["random", "best"], not {quoted(value)}')
    if key == "options":
        if isinstance(value, Mapping):
            return dict(value)
        raise CardhallError("write each option on a line of its own, as options.NAME = VALUE")
    if not isinstance(value, str):
        raise CardhallError(f"{key} is text in double quotes, not {quoted(value)}")
    return printable(" ".join(value.split()) if key == "title" else value.strip())


def _checked_rule(key: str, value: Any) -> Any:
    def is_number(each: Any, least: float = -math.inf) -> bool:
        return type(each) in (int, float) and math.isfinite(each) and each >= least

    def is_band(each: Any) -> bool:
        is_pair = isinstance(each, list) and len(each) == 2
        return is_pair and is_number(each[0]) and is_number(each[1], 0)

    if key == "grade_by":
        if value not in _MEASURES:
            raise unknown("grade_by", str(value), _MEASURES)
    elif key == "grade_bands":
        if not (value and isinstance(value, list) and all(map(is_band, value))):
            raise CardhallError(f"{key} is a list of [from, points], such as [[0, 70], [50, 100]]")
        if len(dict(value)) < len(value):
            raise CardhallError(f"two of {key} start at the same value")
    elif not is_number(value, 0):
        raise CardhallError(f"{key} is a number of points, from 0 up, not {quoted(value)}")
    return value


def read_settings(folder: Path) -> tuple[ContestSettings, Game]:
    path = folder / FILE_NAME
    if not path.is_file():
        raise CardhallError(
            f"{printable(str(folder))} holds no {FILE_NAME}; start with `cardhall contest new`"
        )
    with open_text(path) as file:
        text = file.read(_MAX_CHARACTERS + 1)
    try:
        if len(text) > _MAX_CHARACTERS:
            raise CardhallError(f"it is longer than {_MAX_CHARACTERS:,} characters")
        table = rtoml.loads(text)
        given = {key.lower().replace("-", "_"): value for key, value in table.items()}
        if given.pop("format", FORMAT) != FORMAT:
            raise CardhallError("these are not the settings of a Cardhall contest")
        if (version := given.pop("version", VERSION)) == 1:
            given.setdefault("block", planning.USUAL_BLOCK)
        elif version != VERSION:
            raise other_version("it", version, VERSION)
        settings = checked(given)
        game = settings.make_game(folder)
        if "game" not in given:
            raise CardhallError('it names no game; add a line such as: game = "holdem"')
        return settings, game
    except (CardhallError, rtoml.TomlParsingError) as error:
        raise CardhallError(printable(f"{path}: {' '.join(str(error).split())}")) from None


def settings_text(settings: ContestSettings, game: Game, heading: str) -> str:
    """The file, with every option of the game spelt out."""

    def lines() -> Iterator[str]:
        yield from (f"# {line}" for line in heading.splitlines())
        yield f'format = "{FORMAT}"\nversion = {VERSION}'
        for each in dataclasses.fields(settings):
            if each.metadata:
                yield f"\n# {each.metadata['meaning']}"
                yield _line(each.name, getattr(settings, each.name), each.metadata["example"])
        for name, value in game.options.items():
            yield f"\n# {game.accepts[name].help}\n{_line(f'options.{name}', value, '')}"

    return "\n".join(lines()) + "\n"


def _line(key: str, value: Any, example: Any) -> str:
    """A setting that has no value is shown by an example, as a comment."""
    written = rtoml.dumps({"value": example if value is None else value}).strip()
    line = written.replace("value", key, 1)
    return f"# {line}" if value is None else line

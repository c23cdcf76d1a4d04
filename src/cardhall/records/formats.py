"""Other programs' formats for recorded hands, which games name in `GameSpec.formats`."""

from typing import NamedTuple

from cardhall.core.catalog import built_in_specs
from cardhall.core.game import Game
from cardhall.core.spec import Part, resolve


class Format(NamedTuple):
    """How to tell, read and perhaps write one format."""

    name: str
    """As `cardhall replay --to` takes it."""
    description: str
    """What a file of it is, for messages: "a euchre log"."""
    recognise: Part
    """`recognise(head)` says whether a file that starts with this text is in the format."""
    read: Part
    """`read(lines, game)` yields each `RecordedHand` or `BadHand`. `game` is a user's, or None."""
    write: Part | None = None
    """`write(replay, title)` gives a hand's text. `title` counts from 1, or is None if alone."""
    suffix: str | None = None
    """The ending of a file's name that asks for this format."""
    single_suffix: str | None = None
    """The same, for a file that holds only one hand."""


def known_formats(game: Game | None = None) -> list[Format]:
    """A user's game's formats, and then the built-in games'."""
    specs = [*([game.spec] if game else []), *built_in_specs().values()]
    return list(dict.fromkeys(resolve(part) for spec in specs for part in spec.formats))

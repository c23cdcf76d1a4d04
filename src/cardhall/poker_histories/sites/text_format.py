"""How a site's lines are described, and matched."""

import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from cardhall.poker_histories.sites.notation import MONEY, read_amount, read_cards
from cardhall.poker_histories.sites.transcript import Conventions

Action: TypeAlias = Callable[..., None] | None
"""The method of `Transcript` that takes a line down, or None for a line that changes nothing."""
Lines: TypeAlias = Mapping[str, Action]
"""Patterns, in the order in which they are tried. A pattern's fields are the method's arguments."""
Statement: TypeAlias = tuple[Action, dict[str, Any]]

_AMOUNTS = ("amount", "dead", "small", "bets")
_FIELDS = {
    "{name}": r"(?P<name>.+?)",
    "{number}": r"(?P<number>[0-9]{1,2})",
    "{cards}": r"\[(?P<cards>[^\[\]]*)\]",
    "{board}": r"(?P<cards>(?: *\[[^\[\]]*\]){1,3})",
    "{street}": r"(?P<street>(?a:flop|turn|river))",
    "{money}": MONEY,  # an amount that is not needed
    **{f"{{{name}}}": rf"(?P<{name}>{MONEY})" for name in _AMOUNTS},
}
_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(_AMOUNTS, read_amount),
    "cards": read_cards,
    "number": int,
}


def compile_line(pattern: str) -> re.Pattern[str]:
    for placeholder, meaning in _FIELDS.items():
        pattern = pattern.replace(placeholder, meaning)
    return re.compile(pattern, re.IGNORECASE)


def matcher(lines: Lines, before: str = "") -> Callable[[str], Statement | None]:
    patterns = [(compile_line(f"{before}(?:{line})").fullmatch, do) for line, do in lines.items()]

    def match(text: str) -> Statement | None:
        for fullmatch, action in patterns:
            if found := fullmatch(text):
                fields = {}
                for key, value in found.groupdict().items():
                    if value is not None:
                        fields[key] = _READERS[key](value) if key in _READERS else value
                return action, fields
        return None

    return functools.lru_cache(256)(match)  # "folds" and "calls $2" come again and again


@dataclass(eq=False)
class TextFormat:
    """The text format of one site, or of several that share it."""

    site: str
    start: str
    """A pattern for the beginning of a hand's first line."""
    hand_id: str
    """A pattern that finds the hand's number in the lines above the seats."""
    seat: str
    """A pattern for a line that seats a player: number, name, stack and perhaps `out`."""
    player_lines: Lines
    """What may follow a player's name."""
    table_lines: Lines
    summary_lines: Lines = field(default_factory=dict)
    """These are tried first, once the summary has begun."""
    idle_line: str = "(?!)"
    """A pattern for the commonest lines that change nothing, which are passed over first."""
    after_name: str = " "
    """What usually follows a name. It only makes reading quicker."""
    title: str = ""
    """A pattern for the start of the line that names the game, if that is not the first."""
    game_names: Mapping[str, str] = field(default_factory=dict)
    """The site's own short names of games, and what they stand for."""
    stakes: str = ""
    """A pattern that finds `small/big` in a header where other amounts would be taken for it."""
    usual_betting: str = ""
    """The betting when the title does not give it, if that is not the game's usual one."""
    has_chat: bool = False
    """Whether a seated player's name and a colon start a line of chat."""
    has_end: bool = True
    """Whether a hand is cut short until one of its lines says `end` or `closing_pot`."""
    conventions: Conventions = field(default_factory=Conventions)

    @functools.cached_property
    def find_id(self) -> Callable[[str], re.Match[str] | None]:
        return compile_line(self.hand_id).search

    @functools.cached_property
    def find_stakes(self) -> Callable[[str], re.Match[str] | None]:
        return compile_line(self.stakes).search

    @functools.cached_property
    def match_idle(self) -> Callable[[str], re.Match[str] | None]:
        return re.compile(self.idle_line).fullmatch

    @functools.cached_property
    def match_seat(self) -> Callable[[str], re.Match[str] | None]:
        return compile_line(self.seat).fullmatch

    @functools.cached_property
    def match_player(self) -> Callable[[str], Statement | None]:
        return matcher(self.player_lines)

    @functools.cached_property
    def match_stranger(self) -> Callable[[str], Statement | None]:
        """Matches a whole line about someone who has no seat."""
        return matcher(self.player_lines, "{name}")

    @functools.cached_property
    def match_table(self) -> Callable[[str], Statement | None]:
        return matcher(self.table_lines)

    @functools.cached_property
    def match_summary(self) -> Callable[[str], Statement | None]:
        return matcher({**self.summary_lines, **self.table_lines})

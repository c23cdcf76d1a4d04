"""What a game brings beyond its rules. Every part has a default that suits any game."""

import functools
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

Part: TypeAlias = str | Callable[..., Any]
"""A function or class, or `"module:name"` to import it only when it is needed."""

_import = functools.cache(pkgutil.resolve_name)


def resolve(part: Part) -> Any:
    """The thing that a part stands for."""
    return _import(part) if isinstance(part, str) else part


def hands_in(unit: str) -> int:
    """How many hands a game's `unit` is for.

    >>> hands_in("bb/100"), hands_in("points/hand")
    (100, 1)
    """
    count = unit.partition("/")[2]
    return int(count) if count.isdecimal() else 1


class BuiltInBot(NamedTuple):
    """A bot that comes with a game."""

    make: Part
    """Takes keywords: `game` and `seed` if it wants them, and the arguments of the spec."""
    summary: str
    """Its line in `cardhall list`."""


class Bridge(NamedTuple):
    """Another program's protocol for playing a game."""

    connect: Part
    """`connect(spec, game, seed)` gives a bot that asks the other program for its moves."""
    join: Part | None = None
    """Plays a bot at the other program's table, for `cardhall join`."""
    table_options: Mapping[str, Any] = {}
    """What a table must do for the protocol to describe it."""
    adapt: Part | None = None
    """`adapt(game)` gives the nearest game that the protocol can describe."""


_STARTER = '''
import random


def act(view):
    """Return one of view.legal."""
    return random.choice(view.legal)
'''


@dataclass(frozen=True, kw_only=True)
class GameSpec:
    """Set `spec = GameSpec(...)` on a game's class to replace any of these parts.

    >>> GameSpec(bots={"bold": BuiltInBot("mybots:Bold", "Always bets.")}).starter_rival
    'ismcts'
    """

    winnings: str = ""
    """What the game's `unit` counts, in words, if its first part does not say: `big blinds`."""
    advises_adjusting: bool = False
    """Whether `--adjust` saves so many deals that an open verdict should suggest it."""
    bots: Mapping[str, BuiltInBot] = field(default_factory=dict)
    """By name, beside `random`, `ismcts`, `policy` and `best`, which every game has."""
    best: Part = "cardhall.bots.generic.ismcts:SearchBot"
    """Makes the bot `best`."""
    warm_ups: Sequence[str] = ()
    """A built-in game's functions that each compile a part of `best`, for other cores to call."""
    starter: str = _STARTER
    """The source of the bot that `cardhall new` writes."""
    starter_rival: str = "ismcts"
    """The bot that `cardhall new` suggests playing first."""
    scenarios: Part = "cardhall.analysis.bot_checks:seat_counts"
    """`scenarios(game)` gives the awkward tables at which `cardhall check` tries a bot."""
    encoder: Part = "cardhall.rl.field_encoder:encoder"
    """`encoder(game)` gives the `Encoder` that turns views into RL observations."""
    trainer: Part = "cardhall.bots.training:cfr_trainer"
    """`trainer(game)` gives the class of `Trainer` that `cardhall train` runs."""
    features: Part | None = None
    """`features(state, notes)`, compiled, tells a network more than the fields do, with `note`."""
    declared_features: bool = True
    """Whether a network is told of the fields too. If not, `features` must tell it everything."""
    trained_options: Sequence[Mapping[str, Any]] = ()
    """Options that self-play takes in turn, so that one network plays the game under any."""
    horizon: int | None = None
    """The moves that a network plays out before it trusts its value. The default suits the game."""
    policy_reader: Part = "cardhall.bots.generic.policy:read_table"
    """`policy_reader(archive, game)` gives what makes a bot from a name and a seed."""
    exploiter: Part = "cardhall.analysis.exploit:exact_best_response"
    """`exploiter(game, *, seed, report, ...)` prepares `cardhall exploit`, with its own options."""
    luck_meter: Part = "cardhall.arena.aivat.meter:LuckMeter"
    """The class that measures a hand's luck, for `--adjust`."""
    style: Part = "cardhall.report.styles:ActionCounter"
    """The class that counts how a seat played, for a report's measures."""
    leaks: Part = "cardhall.analysis.leaks.profile:LeakProfile"
    """The class that sorts hands and decisions for `cardhall leaks`."""
    insight: Part = "cardhall.analysis.insight:reviewers_insight"
    """`insight(view)` gives the advice that the browser shows on a player's turn, as JSON."""
    hints: Part = "cardhall.analysis.insight:reviewers_hints"
    """`hints(game)` gives the function that words advice for `cardhall play --hints`."""
    reviewer: Part = "cardhall.analysis.review.sampling:SamplingReviewer"
    """The `Reviewer` that grades recorded decisions. By default it gives those two as well."""
    formats: Sequence[Part] = ()
    """Other programs' formats for recorded hands: each names a `records.formats.Format`."""
    records: Part = "cardhall.records.details:RecordDetails"
    """The class that adds the game's own columns to an export, and keys to a replay."""
    bridges: Mapping[str, Bridge] = field(default_factory=dict)
    """Other programs' protocols, by the scheme of their addresses."""
    browser_table: Path | None = None
    """A folder with the game's `table.js`. Without one, the browser draws a generic table."""

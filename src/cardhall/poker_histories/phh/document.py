"""A PHH hand's TOML fields, checked, with money turned into whole chips."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from cardhall.core.compiled.rules import MAX_SEATS
from cardhall.poker_histories.dealing import PokerGames, PokerKind
from cardhall.poker_table.record import MAX_CHIPS
from cardhall.support.errors import CardhallError, quoted

MAX_DECIMALS = 8
_UNLIMITED = Decimal("inf")
_OTHER_VARIANTS = {
    "F7S": "seven-card stud",
    "F7S/8": "seven-card stud high-low",
    "FR": "razz",
    "N2L1D": "deuce-to-seven single draw",
    "F2L3D": "deuce-to-seven triple draw",
    "FB": "badugi",
}
_RESULTS = ("finishing_stacks", "winnings", "_adjustments", "_rake")
_LONG_DECIMAL = re.compile(r"(?<![\d.])\d{1,15}\.\d{9,20}(?!\d)")
_DECIMALS_IN_A_BET = re.compile(r"cbr\s+\d*\.(\d*)", re.IGNORECASE)


class OtherVariant(CardhallError):
    """The refusal of a game that Cardhall does not have."""


@dataclass(frozen=True)
class Document:
    """Lists are by seat, p1 first."""

    kind: PokerKind
    betting: str
    players: tuple[str, ...]
    chips_per_unit: int
    stacks: list[int]
    unlimited_stacks: tuple[int, ...]
    blinds: list[int]
    """Negative for a newcomer's posted blind."""
    antes: list[int]
    trims_antes: bool
    small_bet: int
    big_bet: int
    actions: list[str]
    """Without commentary."""
    payoffs: tuple[float, ...] | None
    """From `finishing_stacks`."""
    winnings: tuple[float, ...] | None
    """What each seat collected, after rake."""
    adjustments: tuple[float, ...] | None
    """From our `_adjustments`: what the actions cannot explain, such as a second board."""
    rake: float
    """From our `_rake`, which goes with `_adjustments`."""
    rake_inferred: bool
    is_bomb_pot: bool
    """From our `_rake_inferred`."""
    identity: int | None


def read_document(raw: Mapping[str, Any], games: PokerGames) -> Document:
    fields = {key.lower(): value for key, value in raw.items()}
    kind, betting = _game(fields, games)
    stacks = _amounts(fields, "starting_stacks")
    seats = len(stacks)
    if not 2 <= seats <= MAX_SEATS:
        raise CardhallError(f"a hand has 2 to {MAX_SEATS} players, not {seats}")
    blinds, antes = (_amounts(fields, name, seats) for name in ("blinds_or_straddles", "antes"))
    if seats == 2:  # heads-up, PHH lists the button's first
        blinds, antes = blinds[::-1], antes[::-1]
    names = ("small_bet", "big_bet") if betting == "limit" else ("min_bet", "min_bet")
    bets = [_amount(name, _required(fields, name)) for name in names]
    actions = _actions(fields)
    results = {name: _results(fields, name, seats) for name in _RESULTS if name in fields}
    scale = _scale([*stacks, *blinds, *antes, *bets], actions, results)
    in_chips = {name: [_as_chips(each, scale) for each in results[name]] for name in results}
    players = _players(fields, seats)
    unlimited = tuple([seat for seat, stack in enumerate(stacks) if stack == _UNLIMITED])
    chips = [
        MAX_CHIPS if seat in unlimited else to_chips("starting_stacks", stack, scale, 1)
        for seat, stack in enumerate(stacks)
    ]
    return Document(
        kind,
        betting,
        players,
        scale,
        chips,
        unlimited,
        [to_chips("blinds_or_straddles", blind, scale, -MAX_CHIPS) for blind in blinds],
        [to_chips("antes", ante, scale, 0) for ante in antes],
        fields.get("ante_trimming_status") is True,
        to_chips(names[0], bets[0], scale, 1),
        to_chips(names[1], bets[1], scale, 1),
        actions,
        None if unlimited else _payoffs(in_chips.get("finishing_stacks"), chips),
        tuple(in_chips["winnings"]) if any(in_chips.get("winnings", ())) else None,
        tuple(in_chips["_adjustments"]) if "_adjustments" in in_chips else None,
        sum(in_chips.get("_rake", ())),
        fields.get("_rake_inferred") is True,
        fields.get("_bomb_pot") is True,
        hash((str(fields["hand"]), *players, *chips, *actions)) if "hand" in fields else None,
    )


def to_chips(name: str, amount: int | Decimal, scale: int, least: int) -> int:
    if -MAX_CHIPS <= amount <= MAX_CHIPS and least <= amount * scale <= MAX_CHIPS:
        return int(amount * scale)
    raise CardhallError(f"{name} cannot be {str(amount)[:30]}")


def _required(fields: Mapping[str, Any], name: str) -> Any:
    if name not in fields:
        raise CardhallError(f"the field {name} is missing")
    return fields[name]


def _game(fields: Mapping[str, Any], games: PokerGames) -> tuple[PokerKind, str]:
    """The game and the betting that the variant's code stands for, or that our `_betting` names."""
    given = str(_required(fields, "variant")).strip().upper()
    for kind in games:
        for betting, code in kind.variant.phh_codes.items():
            if code == given and fields.get("_betting", betting) == betting:
                return kind, betting
    if "_betting" in fields:
        raise OtherVariant(
            f"the variant {quoted(given)} has no {quoted(fields['_betting'])} betting"
        )
    known = f" ({_OTHER_VARIANTS[given]})" if given in _OTHER_VARIANTS else ""
    raise OtherVariant(
        f"the variant {quoted(given)}{known} is not supported; "
        "Cardhall reads hold'em, Omaha and short deck"
    )


def _without_noise(value: float) -> float:
    """A program that adds floats writes 100.30000000000001 for 100.3."""
    near = round(value, MAX_DECIMALS - 2)
    return near if math.isclose(value, near, rel_tol=1e-13, abs_tol=1e-11) else value


def _amount(name: str, value: Any) -> int | Decimal:
    if type(value) is float:
        value = Decimal(
            repr(_without_noise(value))
        )  # as it was written: amounts have far fewer than 16 digits
    if type(value) is int or (type(value) is Decimal and not value.is_nan()):
        return value
    raise CardhallError(f"{name} must be numeric, not {quoted(value)}")


def _amounts(fields: Mapping[str, Any], name: str, count: int = 0) -> list[int | Decimal]:
    values = _required(fields, name)
    if not isinstance(values, list) or (count and len(values) != count):
        raise CardhallError(f"{name} must list one number for each player, not {quoted(values)}")
    return [value if type(value) is int else _amount(name, value) for value in values]


def _actions(fields: Mapping[str, Any]) -> list[str]:
    actions = _required(fields, "actions")
    if not isinstance(actions, list) or set(map(type, actions)) - {str}:
        raise CardhallError("actions must be a list of text")
    plain = [action.partition("#")[0].strip() for action in actions]
    return [_LONG_DECIMAL.sub(_shortened, each) if "." in each else each for each in plain]


def _shortened(number: re.Match[str]) -> str:
    return repr(_without_noise(float(number[0])))


def _scale(
    amounts: list[int | Decimal], actions: list[str], results: dict[str, list[int | Decimal]]
) -> int:
    """1 for whole chips, 100 for money with cents, and more if it has finer parts."""
    text = "\n".join(actions)
    places = [len(digits) for digits in _DECIMALS_IN_A_BET.findall(text)] if "." in text else []
    for amount in amounts:
        if type(amount) is Decimal and amount.is_finite():
            places.append(-int(amount.as_tuple().exponent))
    # A result in half chips, or rounded from thirds, is a split pot. One in cents is raked.
    if any(amount * 2 % 1 and not amount * 100 % 1 for each in results.values() for amount in each):
        places.append(2)
    if places and max(places) > MAX_DECIMALS:
        raise CardhallError(f"an amount has more than {MAX_DECIMALS} decimal places")
    return int(10 ** max(2, *places)) if places else 1


def _players(fields: Mapping[str, Any], seats: int) -> tuple[str, ...]:
    names = fields.get("players", [""] * seats)
    if not isinstance(names, list) or len(names) != seats:
        raise CardhallError(f"players must list {seats} names")
    return tuple([str(name) or f"p{seat + 1}" for seat, name in enumerate(names)])


def _results(fields: Mapping[str, Any], name: str, seats: int) -> list[int | Decimal]:
    amounts = [_amount(name, fields[name])] if name == "_rake" else _amounts(fields, name, seats)
    if name == "finishing_stacks" and _UNLIMITED in amounts:
        return [0] * seats  # they go with infinite starting stacks, which leave them unused
    least = -MAX_SEATS * MAX_CHIPS if name == "_adjustments" else 0
    if min(amounts) < least or max(amounts) > MAX_SEATS * MAX_CHIPS:
        raise CardhallError(f"{name} are out of range")
    return amounts


def _as_chips(amount: int | Decimal, scale: int) -> float:
    chips = amount * scale
    return float(chips) if chips % 1 else int(chips)


def _payoffs(finish: list[float] | None, stacks: list[int]) -> tuple[float, ...] | None:
    if finish is None:
        return None
    return tuple([end - start for end, start in zip(finish, stacks, strict=True)])

"""Reading a range as players type it, and as other tools export it."""

import functools
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardhall.core.cards import RANKS, parse_cards, plain_suits
from cardhall.poker.ranges.combos import (
    CELL_NAMES,
    CELL_SIZES,
    CELLS,
    COMBO_CELLS,
    COMBOS,
    HIGH_CARDS,
    LOW_CARDS,
    combo_index,
    hand_name,
)
from cardhall.poker.ranges.starting_hands import STARTING_HANDS, chen_score
from cardhall.support.errors import CardhallError, quoted

LEAST_WEIGHT = 1e-9
MAX_LENGTH = 50_000  # every combination with a weight of its own takes about 20,000

_RANK = r"(?:10|[2-9tjqka])"
_CARD = rf"{_RANK}[cdhs]"
_NUMBER = r"(?:[0-9]{1,9}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})(?:e-[0-9]{1,2})?"
_GAP = re.compile(r"[\s,;]*")
_TAG = re.compile(r"\[(?P<closing>/?) *(?P<percent>[0-9]{1,3}(?:[.,][0-9]{1,20})?) *\]")
_DECIMAL_COMMA = re.compile(r"(?:(?<=:)\s*0,[0-9]+|(?<![\w.])[0-9]+,[0-9]+\s*%)(?=[\s,;\]}]|$)")
_FOUR_CARDS = re.compile(
    rf"(?<!\w){_CARD}(?:(?: +{_CARD}){{3,}}|(?:{_CARD}){{3,}})(?!\w)", re.IGNORECASE
)
_TOKEN = re.compile(
    rf"""(?P<hands>
        (?P<everything> random | any | \?\?\?\? | \?\?(?:\s\?\?)? )
      | (?P<says_top> top\s* )? (?P<top> {_NUMBER} ) \s*%
      | chen\s* (?P<relation> [<>]=? | ==? | [≥≤] ) \s* (?P<points> -?{_NUMBER} )
      | (?P<combo> {_CARD}\s*{_CARD} )
      | (?P<card> {_CARD} ) \s*\?\??
      | (?P<first> {_RANK}\s*(?:{_RANK}|x)(?:\s*[so])? )
        (?: \s*(?P<plus> \+ ) | \s*[-–]\s* (?P<last> {_RANK}\s*{_RANK}[so]? ) )?
    )
    (?: \s*:\s* (?P<weight> {_NUMBER} ) (?P<percent> \s*% )? )?
    (?= [\s,;\[\]{{}}] | $ )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    **dict.fromkeys((">=", "≥"), operator.ge),
    **dict.fromkeys(("<=", "≤"), operator.le),
    **dict.fromkeys(("=", "=="), operator.eq),
    ">": operator.gt,
    "<": operator.lt,
}
_EXAMPLES = "write hands such as QQ+, A2s+, 77-TT, AK, AhKh, QQ:0.5, top 15% or chen>=8"


def read_range(given: str) -> NDArray[np.float64]:
    """A weight for each combination. Where two parts name one combination, the later counts."""
    if len(given) > MAX_LENGTH:
        raise CardhallError(f"a range has at most {MAX_LENGTH:,} characters, not {len(given):,}")
    text, weights = re.sub(r"\s", " ", plain_suits(given).lstrip("\ufeff")), np.zeros(COMBOS)
    if comma := _DECIMAL_COMMA.search(text):
        number = comma[0].strip()
        raise CardhallError(
            f"{quoted(number)} in {quoted(given)} may have a decimal comma, or be two terms; "
            f"write {number.replace(',', '.')}, or put a space after the comma"
        )
    if cards := _FOUR_CARDS.search(text):
        raise CardhallError(
            f"{quoted(cards[0])} looks like an Omaha hand, which needs --game omaha; "
            "for several two-card hands, put commas between them"
        )
    for token, share in _terms(text, given):
        try:
            weights[_combos(token["hands"].lower())] = _weight(token, share)
        except CardhallError as error:
            raise _refusal(token[0], token.start(), given, error) from None
    return weights


def _terms(text: str, given: str) -> Iterator[tuple[re.Match[str], float]]:
    """Each term, with the weight of the tags around it: `[50.0]JJ,AQs[/50.0]` gives a half."""
    at, previous = 0, None
    has_tags = not _TAG.fullmatch(text.strip())  # `[22]` alone is a pair in brackets
    opened: list[tuple[str, int, float]] = []  # what closes each, its place, and its weight
    while (at := _GAP.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        share = opened[-1][2] if opened else 1.0
        tag = _TAG.match(text, at) if has_tags else None
        if tag or text[at] in "[]{}":
            part = tag[0] if tag else text[at]
            percent = float(tag["percent"].replace(",", ".")) if tag else 100.0
            mark = f"[/{percent:g}]" if tag else "]" if part in "[]" else "}"
            if percent > 100:
                raise _refusal(part, at, given, "a weight in brackets is from 0 to 100")
            if part[0] in "[{" and not (tag and tag["closing"]):
                opened.append((mark, at, share * percent / 100))
            elif not opened or opened.pop()[0] != mark:
                raise _refusal(part, at, given, "it closes nothing that is open")
            at += len(part)
        elif token := _TOKEN.match(text, at):
            if previous and text[previous.end() : at].isspace():
                _refuse_loose_percent(previous, token, given)
            yield token, share
            at, previous = token.end(), token
        else:
            raise _refusal(re.split("[,;]", text[at:])[0].strip(), at, given, _EXAMPLES)
    if opened:
        mark, at, _ = opened[-1]
        raise _refusal(text[at:], at, given, f"{mark} is missing")


def _refuse_loose_percent(first: re.Match[str], second: re.Match[str], given: str) -> None:
    """`AKs 50%` is a weight to some people, and a share of all hands to others."""
    for share, hands in ((first, second), (second, first)):
        if share["top"] and not share["says_top"] and not hands["top"]:
            raise _refusal(
                f"{first[0]} {second[0]}",
                first.start(),
                given,
                f"write {hands['hands']}:{share['hands']} for a weight, or "
                f"{hands['hands']}, top {share['hands']} to add the best hands",
            )


def _refusal(part: str, at: int, given: str, reason: object) -> CardhallError:
    place = "" if part == " ".join(given.split()) else f" at character {at + 1} of {quoted(given)}"
    return CardhallError(f"cannot read {quoted(part, 30)}{place}: {reason}")


def _weight(token: re.Match[str], share: float) -> float:
    weight = float(token["weight"] or 1) / (100 if token["percent"] else 1)
    if weight > 1:
        raise CardhallError("a weight is from 0 to 1, or from 0% to 100%")
    return weight * share if weight * share >= LEAST_WEIGHT else 0.0


@functools.lru_cache(2048)
def _combos(hands: str) -> Any:
    """An index into the weights, for a term without its weight."""
    token = _TOKEN.match(hands)
    assert token
    if token["everything"]:
        return slice(None)
    if token["combo"]:
        first, second = parse_cards(token["combo"])
        return combo_index(first.id, second.id)
    if token["card"]:
        card = parse_cards(token["card"])[0].id
        return (card == HIGH_CARDS) | (card == LOW_CARDS)
    cells = np.zeros(len(CELLS), bool)
    cells[[CELLS[name] for name in _starting_hands(token)]] = True
    return cells[COMBO_CELLS]


def _starting_hands(token: re.Match[str]) -> list[str]:
    if token["top"]:
        return _top(float(token["top"]))
    if token["relation"]:
        holds, points = _RELATIONS[token["relation"]], float(token["points"])
        return [name for name, score in _chen_scores().items() if holds(score, points)]
    high, low, kinds = _shape(token["first"])
    if low < 0:
        pairs = [(max(high, rank), min(high, rank)) for rank in range(13) if rank != high]
        if token["plus"] or token["last"]:
            raise CardhallError("x already stands for every other rank")
    elif token["last"]:
        pairs = _span((high, low, kinds), _shape(token["last"]))
    elif token["plus"] and high == low:
        pairs = [(rank, rank) for rank in range(low, 13)]
    elif token["plus"] and high == low + 1 != RANKS.index("A"):
        kind = kinds if len(kinds) == 1 else ""
        name = RANKS[high] + RANKS[low] + kind
        raise CardhallError(
            f"some tools read it as {name} alone, and others climb to AK{kind}; "
            f"write {name}, or AK{kind}-{name}"
        )
    else:
        pairs = [(high, rank) for rank in range(low, high if token["plus"] else low + 1)]
    return [hand_name(*pair, kind) for pair in pairs for kind in kinds]


@functools.cache
def _chen_scores() -> dict[str, int]:
    return {name: chen_score(name) for name in CELL_NAMES}


def _shape(text: str) -> tuple[int, int, str]:
    """The higher rank, the lower (-1 for x), and "s", "o" or both."""
    letters = "".join(text.upper().split()).replace("10", "T")
    high, low = sorted((RANKS.find(letters[0]), RANKS.find(letters[1])), reverse=True)
    if high == low and letters[2:]:
        raise CardhallError("a pair is neither suited nor offsuit")
    return high, low, letters[2:].lower() or "so"


def _span(first: tuple[int, int, str], last: tuple[int, int, str]) -> list[tuple[int, int]]:
    (high, low, kinds), (top_high, top_low, top_kinds) = sorted((first, last))
    if kinds == top_kinds and high - low == top_high - top_low:
        return [(high + step, low + step) for step in range(top_high - high + 1)]
    if kinds == top_kinds and high == top_high != top_low:
        return [(high, rank) for rank in range(low, top_low + 1)]
    raise CardhallError("the two ends must be alike, as in 77-TT, A5s-A2s or T9s-65s")


def _top(percent: float) -> list[str]:
    """The best starting hands, whole, that come nearest to this share of all combinations."""
    if not 0 < percent <= 100:
        raise CardhallError("the share must be above 0% and at most 100%")
    sizes = CELL_SIZES[[CELLS[name] for name in STARTING_HANDS]]
    misses = np.abs(np.cumsum(sizes) - percent / 100 * COMBOS)
    return list(STARTING_HANDS[: misses.argmin() + 1])

"""Amounts, cards and the names of games, as sites write them."""

import functools
import re
from typing import TYPE_CHECKING

from cardhall.core.cards import CARD_NAMES, plain_suits
from cardhall.poker_histories.unknown_cards import UNKNOWN
from cardhall.records.hand import Cause, WrongHand
from cardhall.support.errors import quoted

if TYPE_CHECKING:  # telling a file's format loads no game
    from cardhall.poker_histories.dealing import PokerGames, PokerKind

CENTS = 100
"""A transcript counts hundredths, of money and of tournament chips alike."""

_SYMBOL = r"(?:\$|[^\x00-\x7f\ufffd]{1,3})"
_NUMBER = r"[0-9]{1,15}(?:,[0-9]{2}(?=,)|[.,'\s][0-9]{3}){0,6}(?:[.,][0-9]{1,2})?"
_UNIT = rf"(?: ?{_SYMBOL})?(?: +(?-i:[A-Z]{{3}})| chips)?"
MONEY = rf"(?:(?-i:[A-Z]{{0,2}}){_SYMBOL} ?)?{_NUMBER}{_UNIT}"
"""A pattern for `$1,250.50`, `1 250,50 €`, `$3 USD` or `135 chips`."""

_AMOUNT = re.compile(rf"[^0-9-]{{0,8}}({_NUMBER})[^0-9]{{0,12}}")
_PLAIN_AMOUNT = re.compile(r"[$€£]?([0-9]{1,15})(?:\.([0-9]{2}))?").fullmatch
_FRACTION = re.compile(r"[.,]([0-9]{1,2})$")
_STAKES = re.compile(rf"(?<![\d/])({MONEY})/({MONEY})(?![\d/]|\.\d)")
_WINNINGS = re.compile(rf"\b(?:won|collected)(?: Total)? \(?({MONEY})", re.IGNORECASE)
_SHARE = re.compile(rf"(.+?) \(({MONEY})\)(?:, |$)")
_FEE = re.compile(rf" *[.|] *(?:no rake|[a-z ]+?:? \(?({MONEY})\)?) *", re.IGNORECASE)

_CARDS = {
    spelling: card
    for card in CARD_NAMES
    for rank in {card[0].lower(), card[0].replace("T", "10").lower()}
    for spelling in (rank + card[1], card[1] + rank)
} | dict.fromkeys(("x", "xx", "??"), UNKNOWN)

_GAMES = "hold'em, Omaha or short deck"
_OTHER_GAMES = (
    r"(?:double(?: board)?|split|swap|showtime|deep water) (?:(?:texas )?hold.{0,3}em|omaha)"
    r"|courchevel|irish|fusion|pineapple"
    r"|(?:[57][ -]card )?stud(?![a-z])|razz|badugi|(?:single |triple |5[ -]card )?draw\b"
)
_BETTING = re.compile(
    r"\b(?:(?P<no>no[ _-]?limit|NL)|(?P<pot>pot[ _-]?limit|PL)|limit|FL|L(?= )|normal(?= \W?\d))\b",
    re.IGNORECASE,
)


def read_amount(text: str) -> int:
    """In hundredths. Three digits after a point or a comma are thousands, and fewer are cents."""
    if plain := _PLAIN_AMOUNT(text):
        return int(plain[1] + (plain[2] or "00"))
    found = _AMOUNT.fullmatch(text)
    if not found or re.match(r"0\D\d{3}", found[1]):
        raise WrongHand(f"{quoted(text)} is not an amount in whole cents", Cause.UNREADABLE)
    whole, *fraction = _FRACTION.split(found[1])
    return int(re.sub(r"\D", "", whole) + "".join(fraction).ljust(2, "0"))


@functools.lru_cache(1024)
def read_fees(text: str) -> int:
    """The sum of a list such as `| Rake $1.50 | Jackpot $0.50`."""
    if _FEE.sub("", text):
        raise WrongHand(f"the fees {quoted(text)} are not understood", Cause.UNREADABLE)
    return sum(read_amount(fee or "0") for fee in _FEE.findall(text))


def read_shares(text: str) -> list[tuple[str, int]]:
    """Each winner and amount in `Ann ($5), Bo ($5)`."""
    if _SHARE.sub("", text):
        raise WrongHand(f"the winners {quoted(text)} are not understood", Cause.UNREADABLE)
    return [(name, read_amount(share)) for name, share in _SHARE.findall(text)]


@functools.lru_cache(256)
def read_winnings(text: str) -> int:
    """All that a summary's line says was won, as in `and won ($5) with a pair, and won ($5)`."""
    return sum(map(read_amount, _WINNINGS.findall(text)))


def money_text(hundredths: float) -> str:
    """An amount for a message, in the site's units."""
    return f"{hundredths / CENTS:,.2f}".removesuffix(".00")


def read_cards(text: str) -> tuple[str, ...]:
    """Reads `Ah 10d`, `[Ah, Td] [2c]` and iPoker's `HA D10`. `X` is a card that was not seen."""
    text = (text if text.isascii() else plain_suits(text)).lower()
    words = text.replace(",", " ").replace("[", " ").replace("]", " ").split()
    try:
        return tuple(map(_CARDS.__getitem__, words))
    except KeyError as error:
        problem = f"{quoted(error.args[0])} is not a card; the history must be in English"
        raise WrongHand(problem, Cause.UNREADABLE) from None


def read_game(title: str, games: "PokerGames", usual_betting: str = "") -> tuple["PokerKind", str]:
    """The game that a title names, and its betting. Any other game is refused by its name.

    The last name counts, since a table's or a tournament's own name comes before the game's.
    """
    names = list(_game_names(games).finditer(title))
    if not names:
        raise WrongHand(f"{quoted(title, 120)} does not name {_GAMES}", Cause.OTHER_GAME)
    if not (place := names[-1].lastgroup):
        raise WrongHand(f"the game is {names[-1][0]}, not {_GAMES}", Cause.OTHER_GAME)
    kind = games[int(place.removeprefix("game"))]
    limits = [found.lastgroup for found in _BETTING.finditer(title.replace(names[-1][0], " "))]
    if not limits:
        return kind, usual_betting or kind.game_type.accepts["betting"].default
    return kind, f"{limits[-1]}-limit" if limits[-1] else "limit"


@functools.cache
def _game_names(games: "PokerGames") -> re.Pattern[str]:
    ours = [f"(?P<game{place}>{kind.variant.site_name})" for place, kind in enumerate(games)]
    return re.compile("|".join([*ours, _OTHER_GAMES]), re.IGNORECASE)


def stated_big_blind(header: str, betting: str) -> int:
    """The big blind in a header's `$0.50/$1`, or 0. A limit game is named after its bets."""
    found = _STAKES.search(header)
    return read_amount(found[1 if betting == "limit" else 2]) if found else 0

"""Reading the iPoker network's XML."""

import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

from cardhall.poker_histories.dealing import PokerGames
from cardhall.poker_histories.sites.notation import read_amount, read_cards, read_game
from cardhall.poker_histories.sites.transcript import Conventions, Transcript
from cardhall.records.hand import Cause, WrongHand
from cardhall.support.errors import quoted

MAX_HAND_CHARACTERS = 200_000

# A file may hold many documents, or stop in the middle of one. So each <game> is cut out and parsed
# alone, which also keeps a DTD, and any entity that it declares, from the parser.
_LANDMARK = re.compile(r"(<game[\s>]|</game>|<session[\s>])")
_SETTING = re.compile(
    r"<(gametype|tournamentcode|tournamentname|uncalled_bet_enabled)>([^<]{1,200})<"
)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_PAYMENTS = {
    "1": Transcript.small_blind,
    "2": Transcript.big_blind,
    "3": Transcript.calls,
    "5": Transcript.bets,
    "6": Transcript.bets,
    "7": Transcript.bets,
    "15": Transcript.ante,
    "23": Transcript.raises_to,
}
_FREE_MOVES = {"0": Transcript.folds, "4": Transcript.checks, "8": Transcript.leaves, "9": None}


def read_ipoker_hands(
    lines: Iterable[str], games: PokerGames
) -> Iterator[tuple[int, Transcript | WrongHand]]:
    """Each hand, with the number of its first line."""
    for line_number, text, settings in _games(lines):
        try:
            yield line_number, _transcribe(_parse(text), settings, games)
        except WrongHand as error:
            yield line_number, error


def _games(lines: Iterable[str]) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Each game's text, with the settings of the session that it is in."""
    settings: dict[str, str] = {}
    parts: list[str] = []
    first_line = size = 0
    for line_number, line in enumerate(lines, 1):
        for place, part in enumerate(_LANDMARK.split(line)):
            if place % 2:
                if parts:
                    yield first_line, "".join(parts) + part * (part == "</game>"), settings
                parts, first_line, size = [part] * part.startswith("<game"), line_number, 0
                settings = {} if part.startswith("<session") else settings
            elif not parts:
                settings.update(_SETTING.findall(part))
            elif size <= MAX_HAND_CHARACTERS:
                parts.append(part)
                size += len(part)
    if parts:
        yield first_line, "".join(parts), settings


def _parse(text: str) -> ElementTree.Element:
    if len(text) > MAX_HAND_CHARACTERS:
        raise WrongHand(f"a hand has at most {MAX_HAND_CHARACTERS:,} characters", Cause.UNREADABLE)
    if not text.endswith("</game>"):
        raise WrongHand("it stops before </game>", Cause.CUT_SHORT)
    try:
        return ElementTree.fromstring(_BARE_AMPERSAND.sub("&amp;", text))
    except (ElementTree.ParseError, UnicodeError) as error:
        raise WrongHand(f"it is not well-formed XML: {error}", Cause.UNREADABLE) from None


def _transcribe(
    game: ElementTree.Element, settings: dict[str, str], games: PokerGames
) -> Transcript:
    title = settings.get("gametype", "Holdem NL")  # a <game> alone has only its cards to go by
    conventions = Conventions(
        collects_uncalled=settings.get("uncalled_bet_enabled") != "true",
        raises_are_totals=(True, False),  # versions differ, and each player's `bet` tells which
    )
    kind, betting = read_game(title + " ", games)
    hand = Transcript("iPoker", game.get("gamecode", ""), conventions, kind, betting)
    blinds = [game.findtext(f"general/{size}blind") for size in ("small", "big")]
    hand.header = "/".join(map(str, blinds)) if all(blinds) and hand.betting != "limit" else title
    hand.tournament = "tournamentcode" in settings or "tournamentname" in settings
    hand.in_summary = True
    for player in game.iterfind("general/players/player"):
        name, number = player.get("name", ""), _whole(player, "seat")
        hand.seat(number, name, _amount(player, "chips"))
        bets = _amount(player, "bet") if player.get("bet") else None
        hand.totals(name, bets, _amount(player, "win"))
        if player.get("dealer") == "1":
            hand.button_at(number)
    for betting_round in sorted(game.iterfind("round"), key=lambda each: _whole(each, "no")):
        for cards in betting_round.iterfind("cards"):
            _read_cards(hand, cards)
        for action in sorted(betting_round.iterfind("action"), key=lambda a: _whole(a, "no")):
            _read_action(hand, action, forced=_whole(betting_round, "no") == 0)
    return hand


def _read_cards(hand: Transcript, element: ElementTree.Element) -> None:
    kind, cards = element.get("type", "").lower(), read_cards(element.text or "")
    if kind == "pocket":
        hand.shows(element.get("player", ""), cards)
    elif kind in ("flop", "turn", "river"):
        hand.street(kind, cards, "2" if element.get("board") == "2" else "1")
    else:
        raise WrongHand(f"cards of the type {quoted(kind)} are not understood", Cause.UNREADABLE)


def _read_action(hand: Transcript, action: ElementTree.Element, *, forced: bool) -> None:
    kind, name, amount = action.get("type", ""), action.get("player", ""), _amount(action, "sum")
    if kind in _PAYMENTS and not (forced and kind == "7"):
        _PAYMENTS[kind](hand, name, amount)
    elif kind in _FREE_MOVES and not amount:
        if move := _FREE_MOVES[kind]:
            move(hand, name)
    else:
        problem = f"{quoted(name)} has an action of type {quoted(kind)}, which is not understood"
        raise WrongHand(problem, Cause.UNREADABLE)


def _amount(element: ElementTree.Element, attribute: str) -> int:
    return read_amount(element.get(attribute) or "0")


def _whole(element: ElementTree.Element, attribute: str) -> int:
    text = element.get(attribute, "")
    if not re.fullmatch("[0-9]{1,9}", text):
        problem = f"the {attribute} of a <{element.tag}> is {quoted(text)}, not a number"
        raise WrongHand(problem, Cause.UNREADABLE)
    return int(text)

"""Reading the Open Hand History standard: JSON objects, one after another."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from cardhall.poker_histories.dealing import PokerGames
from cardhall.poker_histories.sites.notation import CENTS, read_cards, read_game
from cardhall.poker_histories.sites.transcript import Conventions, Transcript
from cardhall.records.hand import Cause, WrongHand
from cardhall.support.errors import printable, quoted

MAX_HAND_CHARACTERS = 200_000

# Some programs write a raise as the chips that it adds, and some as the total. The pots tell which.
_CONVENTIONS = Conventions(raises_are_totals=(False, True))
_KEY = re.compile(r'"ohh"\s*:')
_PAYMENTS = {
    "post ante": Transcript.ante,
    "post sb": Transcript.small_blind,
    "post bb": Transcript.big_blind,
    "straddle": Transcript.straddle,
    "post dead": Transcript.dead_blind,
    "post extra blind": Transcript.entry_blind,
    "call": Transcript.calls,
    "bet": Transcript.bets,
    "raise": Transcript.raises_to,
}
_WITH_CARDS = {
    "dealt cards": Transcript.shows,
    "shows cards": Transcript.shows,
    "mucks cards": Transcript.mucks,
    "fold": Transcript.folds,
}


def _hundredths(amount: float) -> int:
    if abs(amount * CENTS - round(amount * CENTS)) > 1e-3:
        raise ValueError("it is not in whole cents")
    return round(amount * CENTS)


_Money = Annotated[
    float,
    Field(ge=0, le=1e12),
    BeforeValidator(lambda given: given or 0),
    AfterValidator(_hundredths),
]
_Cards = Annotated[list[str], BeforeValidator(lambda given: given or [])]


class _Player(BaseModel):
    id: int
    seat: int
    name: str
    starting_stack: _Money


class _Action(BaseModel):
    action: str
    player_id: int | None = None
    amount: _Money = 0
    cards: _Cards = []


class _Round(BaseModel):
    street: str
    cards: _Cards = []
    actions: list[_Action] = []


class _Win(BaseModel):
    player_id: int
    win_amount: _Money = 0
    cashout_amount: _Money = 0


class _Pot(BaseModel):
    amount: _Money
    rake: _Money | None = None
    jackpot: _Money = 0
    player_wins: list[_Win] = []


class _Limit(BaseModel):
    bet_type: str = "NL"
    bet_cap: _Money = 0


class _Hand(BaseModel):
    """The fields that bear on the play. The standard has many more."""

    site_name: str | None = None
    game_number: str | int | None = ""
    game_type: str
    bet_limit: _Limit = _Limit()
    tournament: bool | None = False
    dealer_seat: int
    big_blind_amount: _Money = 0
    hero_player_id: int | None = None
    players: list[_Player]
    rounds: list[_Round]
    pots: list[_Pot] = []


def read_ohh_hands(
    lines: Iterable[str], games: PokerGames
) -> Iterator[tuple[int, Transcript | WrongHand]]:
    """Each hand, with the number of its first line."""
    for line_number, text in _objects(lines):
        try:
            yield line_number, _transcribe(_parse(text), games)
        except WrongHand as error:
            yield line_number, error


def _objects(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The text from each "ohh" key to the next, so that damage costs one hand only."""
    parts: list[str] = []
    first_line = size = 0
    for line_number, line in enumerate(lines, 1):
        for place, part in enumerate(_KEY.split(line)):
            if place:
                if first_line:
                    yield first_line, "".join(parts)
                parts, first_line, size = [], line_number, 0
            if size <= MAX_HAND_CHARACTERS:
                parts.append(part)
                size += len(part)
    if first_line:
        yield first_line, "".join(parts)


def _parse(text: str) -> _Hand:
    try:
        fields: Any = json.JSONDecoder().raw_decode(text.lstrip()[:MAX_HAND_CHARACTERS])[0]
        return _Hand.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc'])) or 'ohh'}: {first['msg']}"
    except (ValueError, RecursionError) as error:
        problem = f"it is not whole JSON of at most {MAX_HAND_CHARACTERS:,} characters: {error}"
    raise WrongHand(printable(problem[:200]), Cause.UNREADABLE)


def _transcribe(given: _Hand, games: PokerGames) -> Transcript:
    game = read_game(f"{given.game_type} {given.bet_limit.bet_type}", games)
    hand = Transcript(given.site_name or "OHH", str(given.game_number), _CONVENTIONS, *game)
    hand.header = "{0:.2f}/{0:.2f}".format(given.big_blind_amount / CENTS)
    hand.tournament, hand.button, hand.in_summary = bool(given.tournament), given.dealer_seat, True
    names = {player.id: player.name for player in given.players}
    hand.hero = names.get(given.hero_player_id) if given.hero_player_id is not None else None
    cap = int(given.bet_limit.bet_cap)
    for player in given.players:
        stack = int(player.starting_stack)
        hand.seat(player.seat, player.name, min(stack, cap or stack))
    streets: list[str] = []
    for each in given.rounds:
        if (street := each.street.lower()) in ("flop", "turn", "river"):
            streets.append(street)
            run = min(3, max(streets.count(street), len(hand.boards)))
            hand.street(street, read_cards(" ".join(each.cards)), str(run))
        for action in each.actions:
            _read_action(hand, action, names)
    for pot in given.pots:
        _read_pot(hand, pot, names)
    return hand


def _read_action(hand: Transcript, action: _Action, names: dict[int, str]) -> None:
    kind, amount = action.action.strip().lower(), int(action.amount)
    if kind == "add to pot":
        return hand.adds_to_pot(amount)
    name = _name(names, action.player_id)
    if kind in _PAYMENTS:
        _PAYMENTS[kind](hand, name, amount)
    elif kind in _WITH_CARDS:
        _WITH_CARDS[kind](hand, name, read_cards(" ".join(action.cards)))
    elif kind == "check":
        hand.checks(name)
    elif kind == "stands up":
        hand.leaves(name)
    elif kind not in ("sits down", "added chips"):
        raise WrongHand(f"the action {quoted(action.action)} is not understood", Cause.UNREADABLE)


def _read_pot(hand: Transcript, pot: _Pot, names: dict[int, str]) -> None:
    hand.pot = (hand.pot or 0) + int(pot.amount)
    if pot.rake is not None:
        hand.fee(int(pot.rake + pot.jackpot))
    for win in pot.player_wins:
        name = _name(names, win.player_id)
        if win.cashout_amount:
            hand.cashes_out(name, int(win.cashout_amount))
        else:
            hand.collects(name, int(win.win_amount))


def _name(names: dict[int, str], player_id: int | None) -> str:
    if player_id is None or player_id not in names:
        raise WrongHand(f"no player has the id {player_id}")
    return names[player_id]

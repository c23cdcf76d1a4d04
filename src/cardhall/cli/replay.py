"""`cardhall replay`."""

import contextlib
import enum
import heapq
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, TextIO

import typer

from cardhall.cli.common import Encoding, Json, OwnGame, Seed
from cardhall.support.errors import CardhallError, printable
from cardhall.support.files import replacing
from cardhall.support.words import plural, say

if TYPE_CHECKING:
    from cardhall.records.asking import Answer
    from cardhall.records.converting import Converter
    from cardhall.records.hand import BadHand
    from cardhall.records.replay import Replay

_SHOWN_UNASKED = 10


class Order(enum.StrEnum):
    file = "file"
    loss = "loss"
    win = "win"


class _Found(NamedTuple):
    file: str
    played: "Replay | BadHand"
    seats: Sequence[int]


def command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            help="Runs, hand logs, PHH, sites' histories or euchre logs; folders and zips too.",
        ),
    ],
    deal: Annotated[int | None, typer.Option(help="Only this deal of a match.")] = None,
    hand: Annotated[int | None, typer.Option(help="Only the hand with this number.")] = None,
    player: Annotated[str | None, typer.Option(help="Only this player's hands.")] = None,
    sort: Annotated[
        Order,
        typer.Option(case_sensitive=False, help="Put --player's biggest losses, or wins, first."),
    ] = Order.file,
    ask: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="Show where this bot would play differently."),
    ] = None,
    seed: Seed = None,
    show_all: Annotated[
        bool, typer.Option("--all", help=f"Show every hand, not the first {_SHOWN_UNASKED}.")
    ] = False,
    to: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="Convert the hands to phh or euchre.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The file to convert into, such as hands.phhs.")
    ] = None,
    game: OwnGame = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Show, verify or convert hands, or put them to a bot."""
    from cardhall.records.converting import Converter
    from cardhall.records.selection import Selection

    if out and any(out.resolve() == file.resolve() for file in files):
        raise CardhallError("--out names a file that is being read; choose another")
    if sort is not Order.file and player is None:
        raise CardhallError(f"--sort {sort} needs --player, to say whose {sort}")
    if ask and (to or out):
        raise CardhallError("--ask does not go with --to or --out")
    chosen = Selection(
        files, say, player=player, number=hand, deal=deal, game=game, encoding=encoding
    )
    converter = Converter(to, out, chosen.game) if to or out else None
    found: Iterable[_Found] = (_Found(chosen.file, *each) for each in chosen.replays())
    in_words = not (as_json or converter)
    limit = _SHOWN_UNASKED if in_words and not show_all else None
    if sort is not Order.file:
        found = _sorted(found, sort, None if ask else limit)
    if converter:
        _convert(found, converter, out)
    elif ask:
        _ask(found, ask, seed or 0, as_json, limit)
    elif as_json:
        for file, played, _ in found:
            print(json.dumps({"file": file, **played.to_dict()}))
    else:
        for count, (file, played, _) in enumerate(_legal(found)):
            if limit is None or count < limit:
                _show(file if chosen.several else "", played)
    more = limit and not ask and chosen.tally.hands > limit
    hint = " Show others with --hand N or --all." if more else ""
    print(f"{chosen.tally}{hint}", file=None if in_words else sys.stderr)
    if chosen.skipped:
        raise typer.Exit(1)


def _legal(found: Iterable[_Found]) -> Iterator[tuple[str, "Replay", Sequence[int]]]:
    from cardhall.records.replay import Replay

    return ((file, played, seats) for file, played, seats in found if isinstance(played, Replay))


def _sorted(found: Iterable[_Found], order: Order, limit: int | None) -> list[_Found]:
    """By the chosen player's result in the record's money. Hands without a result come last."""
    from cardhall.records.replay import Replay

    def key(each: _Found) -> float:
        played = each.played
        if not isinstance(played, Replay) or played.payoffs is None:
            return float("inf")
        won = played.hand.in_units(sum(played.payoffs[seat] for seat in each.seats))
        return won if order is Order.loss else -won

    return sorted(found, key=key) if limit is None else heapq.nsmallest(limit, found, key=key)


def _show(file: str, played: "Replay", *more: str) -> None:
    heading, *story = played.story()
    heading += f" · {printable(file)}" if file else ""
    print(heading, *story, *more, sep="\n", end="\n\n")


def _convert(found: Iterable[_Found], converter: "Converter", out: Path | None) -> None:
    target: contextlib.AbstractContextManager[TextIO]
    target = replacing(out) if out else contextlib.nullcontext(sys.stdout)
    with target as file:
        for _, played, _ in _legal(found):
            if not played.problem:  # written out, a wrong hand would look right
                file.write(converter.text(played))


def _ask(found: Iterable[_Found], bot: str, seed: int, as_json: bool, limit: int | None) -> None:
    from cardhall.records.asking import Questioner

    asked = changed = hands = 0
    with contextlib.closing(Questioner(bot, seed)) as questioner:
        for file, played, seats in _legal(found):
            # What the bot prints must not break the JSON.
            with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
                answers = list(questioner.ask(played.hand, seats))
            differences = [answer for answer in answers if answer.differs]
            asked, changed = asked + len(answers), changed + len(differences)
            hands += bool(differences)
            if as_json:
                listed = [answer.to_dict() for answer in answers]
                print(json.dumps({"file": file, **played.to_dict(), "answers": listed}))
            elif differences and (limit is None or hands <= limit):
                _show(
                    "",
                    played,
                    *(_difference(questioner.name, played, each) for each in differences),
                )
    summary = f"{questioner.name} differs at {changed:,} of {asked:,} decisions"
    summary += f", in {plural(hands, 'hand')}."
    if not asked:
        summary = "There is no decision by a player whose cards the record gives."
    elif limit and hands > limit:
        summary += " Show them all with --all."
    print(printable(summary), file=sys.stderr if as_json else None)


def _difference(bot: str, played: "Replay", answer: "Answer") -> str:
    hand, events = played.hand, answer.view.events
    after = f", after “{played.as_recorded(events[-1]).say(hand.players)}”" if events else ""
    recorded, action = (
        re.sub(r"\b\d{1,15}$", lambda chips: str(hand.in_units(int(chips[0]))), text)
        for text in (answer.recorded, answer.action)
    )
    who = hand.players[answer.view.seat or 0]
    line = f"  Action {answer.step + 1}{after}: {who} chose {recorded}; {bot} now says {action}"
    return printable(line + (f" ({answer.illegal})" if answer.illegal else ""))

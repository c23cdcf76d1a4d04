"""`cardhall equity`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardhall import poker
from cardhall.cli.common import INTERRUPTED, Json, Seed
from cardhall.support.errors import CardhallError, Interrupted
from cardhall.support.words import plural

if TYPE_CHECKING:
    from cardhall.poker import Equity, PotOdds


def command(
    hands: Annotated[
        list[str],
        typer.Argument(
            metavar="HAND", help="For each player: AhKh, Ah, random, or a range such as QQ+,AKs."
        ),
    ],
    game: Annotated[
        str, typer.Option(help="Or omaha, omaha-hi-lo or short-deck. Omaha takes AA** and top 10%.")
    ] = "holdem",
    board: Annotated[str, typer.Option(metavar="CARDS", help="Up to five cards.")] = "",
    dead: Annotated[str, typer.Option(metavar="CARDS", help="Cards out of the deck.")] = "",
    exact: Annotated[bool, typer.Option("--exact", help="Count every deal, however long.")] = False,
    trials: Annotated[int | None, typer.Option(help="Sample this many deals.")] = None,
    precision: Annotated[
        float | None, typer.Option(help="Sample down to this standard error, such as 0.001.")
    ] = None,
    pot: Annotated[float | None, typer.Option(help="The pot, with the bet to call in it.")] = None,
    to_call: Annotated[
        float | None, typer.Option(help="What a call costs the first player.")
    ] = None,
    grid: Annotated[bool, typer.Option("--grid", help="Show each range as a grid.")] = False,
    by_hand: Annotated[
        bool, typer.Option("--by-hand", help="Add the equity of each hand of the first range.")
    ] = False,
    seed: Seed = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "--threads", help="Cores to use; all by default.")
    ] = None,
    as_json: Json = False,
) -> None:
    """How often each poker hand or range wins."""
    from cardhall.poker.variants.rankings import HOLDEM, ranking_named
    from cardhall.terminal.progress import progress_bar
    from cardhall.terminal.screen import Screen

    if (grid or by_hand) and (ranking := ranking_named(game)) is not HOLDEM:
        raise CardhallError(f"--grid and --by-hand are for hold'em, not {ranking.title}")
    if grid and len(hands) == 1:
        alone = poker.Range(hands[0])
        print(json.dumps(alone.to_dict()) if as_json else alone.chart())
        return
    odds, status, each = _odds(pot, to_call), 0, None
    options: dict[str, Any] = {"board": board, "dead": dead, "seed": seed, "threads": jobs}
    options["exact"] = exact or None
    try:
        with progress_bar("equity") as update:
            result = poker.equity(
                hands,
                **options,
                game=game,
                trials=trials,
                precision=precision,
                progress=lambda fraction: update(fraction, 1),
            )
    except Interrupted as stop:
        result, status = stop.result, INTERRUPTED
    if by_hand and not status:
        with progress_bar("each hand") as update:
            each = poker.equity_grid(hands, **options, progress=lambda part: update(part, 1))
    if as_json:
        fields = result.to_dict() | _call_fields(result, odds)
        print(json.dumps(fields | ({"by_hand": each.to_dict()} if each else {})))
    else:
        parts = _charts(result) if grid else []
        parts += [str(result), *_outs(result), *_call(result, odds)]
        if each:
            parts.append(str(each))
        Screen().show("\n\n".join(parts))
    raise typer.Exit(status)


def _odds(pot: float | None, to_call: float | None) -> "PotOdds | None":
    if pot is None and to_call is None:
        return None
    if pot is None or to_call is None:
        raise CardhallError("--pot and --to-call go together")
    return poker.PotOdds(pot=pot, to_call=to_call)


def _charts(result: "Equity") -> list[str]:
    ranges = [poker.Range(player) for player in dict.fromkeys(result.players)]
    return [hands.chart() for hands in ranges if len(hands) > 1 and hands.share < 1]


def _outs(result: "Equity") -> list[str]:
    """Of each hand that is behind, where all are known."""
    from cardhall.core.cards import cards_text
    from cardhall.poker.ranges.range import known_cards

    hands = [known_cards(player) for player in result.players]
    if (
        result.game != "holdem"
        or len(result.board) not in (3, 4)
        or any(len(hand) != 2 for hand in hands)
    ):
        return []
    lines = []
    for hand in hands:
        others = [other for other in hands if other != hand]
        if outs := poker.outs(hand, board=result.board, against=others, dead=result.dead):
            lines.append(
                f"{cards_text(hand, '')} has {plural(len(outs), 'out')}: {cards_text(outs)}"
            )
    return ["\n".join(lines)] if lines else []


def _call_fields(result: "Equity", odds: "PotOdds | None") -> dict[str, Any]:
    if odds is None:
        return {}
    return {"break_even": odds.break_even, "call_value": odds.call_value(result.equities[0])}


def _call(result: "Equity", odds: "PotOdds | None") -> list[str]:
    if odds is None:
        return []
    value, needed = odds.call_value(result.equities[0]), odds.implied_needed(result.equities[0])
    text = f"{odds}\nthe first player's call {'gains' if value >= 0 else 'loses'} {abs(value):,.2f}"
    if value < 0 < result.equities[0] and len(result.board) < 5:
        text += f", unless a win brings {needed:,.2f} more later"
    return [text]

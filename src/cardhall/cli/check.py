"""`cardhall check`."""

import json
from typing import Annotated, Any

import typer

from cardhall.cli import runs
from cardhall.cli.common import GameArgument, GameOptions, Json, Seed, option_values


def command(
    game: GameArgument,
    bot: Annotated[
        str | None, typer.Argument(metavar="BOT", help="Without a bot, the game is checked.")
    ] = None,
    hands: Annotated[
        int | None, typer.Option(help="How many hands. Default: 120 a spot, or 100 for a game.")
    ] = None,
    seed: Seed = 0,
    clock: runs.Clock = runs.CLOCK_SECONDS,
    sandbox: runs.Sandbox = False,
    memory: Annotated[
        int | None, typer.Option(metavar="MB", help="The bot's memory. Default: 2048.")
    ] = None,
    time_bank: Annotated[
        float | None, typer.Option(help="Seconds that the bot may think in a whole block.")
    ] = None,
    options: GameOptions = None,
    as_json: Json = False,
) -> None:
    """Put a bot through awkward spots, or test a game's rules."""
    from cardhall.analysis.bot_checks import check_bot
    from cardhall.terminal.progress import progress_bar

    fixed = option_values(options)
    with progress_bar(game) as update:
        settings: dict[str, Any] = {"seed": seed or 0, "progress": update}
        settings |= {} if hands is None else {"hands": hands}
        if bot:
            settings |= {"clock": clock, "sandbox": sandbox, "memory": memory, "options": fixed}
            check = check_bot(game, bot, time_bank=time_bank, **settings)
            result, text = check.to_dict(), str(check)
        else:
            result = _check_game(game, fixed, settings)
            text = result["summary"]
    print(json.dumps(result) if as_json else text)
    if not result["ok"]:
        raise typer.Exit(1)


def _check_game(name: str, options: dict[str, str], settings: dict[str, Any]) -> dict[str, Any]:
    from cardhall.analysis.conformance import check_game
    from cardhall.core.catalog import game as make_game

    game = make_game(name, **options)
    try:
        check_game(game, **settings)
    except AssertionError as failure:
        return {"game": game.name, "ok": False, "summary": str(failure)}
    return {"game": game.name, "ok": True, "summary": f"{game.name} passes every check."}

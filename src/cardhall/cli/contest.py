"""`cardhall contest`."""

import functools
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cardhall.cli import runs
from cardhall.cli.common import INTERRUPTED, GameOptions, Json, Seed, option_values

app = typer.Typer(
    help="Run a contest over weeks, from submissions to grades.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The contest's folder.")]
Sandbox = Annotated[
    bool, typer.Option("--sandbox/--no-sandbox", help="Without it, entries run as you, unconfined.")
]


@app.command()
def new(
    folder: Folder,
    game: Annotated[
        str, typer.Option(help="A name from `cardhall list`, or a .py file.")
    ] = "holdem",
    options: GameOptions = None,
    title: Annotated[str | None, typer.Option(help="Default: the folder's name.")] = None,
    deals: Annotated[int | None, typer.Option(help="For each pair. Default: 200.")] = None,
    clock: Annotated[float | None, typer.Option(help="Seconds for each move. Default: 5.")] = None,
    time_bank: Annotated[float | None, typer.Option(help="Seconds for a whole block.")] = None,
    memory: Annotated[int | None, typer.Option(help="MB for each bot. Default: 2048.")] = None,
    house: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="A bot of your own; repeatable.")
    ] = None,
    pseudonyms: Annotated[
        bool, typer.Option("--pseudonyms", help="Show invented names in public.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Make a contest's folder, with its settings and a starter kit."""
    from cardhall import contest
    from cardhall.contest.settings import FILE_NAME
    from cardhall.contest.starting import KIT

    contest.new(
        folder,
        game=game,
        options=option_values(options),
        title=title,
        deals=deals,
        clock=clock,
        time_bank=time_bank,
        memory=memory,
        house=house or (),
        pseudonyms=pseudonyms,
    )
    if as_json:
        print(json.dumps({"settings": str(folder / FILE_NAME), "starter_kit": str(folder / KIT)}))
        return
    print(f"The settings are in {folder / FILE_NAME}. Hand out {folder / KIT}. Then:\n")
    for words in (["add", folder, "submissions.zip"], ["check", folder], ["run", folder]):
        print(f"  {runs.command_line('contest', *words)}")


@app.command()
def add(
    folder: Folder,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Files, folders, zips, or a platform's download."),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="Make one entry of this name from it all.")
    ] = None,
    each: Annotated[
        bool, typer.Option("--each", help="The zip or folder is a class's, not one entrant's.")
    ] = False,
    roster: Annotated[Path | None, typer.Option(help="A class list, as CSV.")] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The roster's, if not Unicode: cp1250, say.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Take in submissions, and list every file that is not used."""
    from cardhall import contest

    intake = contest.add(
        folder, paths or (), name=name, each=each, roster=roster, encoding=encoding
    )
    print(json.dumps(intake.to_dict()) if as_json else intake)
    if paths and not intake.added:
        raise typer.Exit(1)


@app.command()
def check(
    folder: Folder,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Try these submissions instead of the entries."),
    ] = None,
    sandbox: Sandbox = True,
    jobs: runs.Jobs = 1,
    as_json: Json = False,
) -> None:
    """Try every entry under the contest's limits."""
    from cardhall import contest

    work = functools.partial(contest.check, folder, paths or (), sandbox=sandbox, jobs=jobs)
    if not runs.carry_out("checking", work, as_json).ok:
        raise typer.Exit(1)


@app.command()
def run(
    folder: Folder,
    final: Annotated[bool, typer.Option("--final", help="Play everyone again.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Let bots that forfeited play.")] = False,
    sandbox: Sandbox = True,
    seed: Seed = None,
    jobs: runs.Jobs = 1,
    concurrency: runs.Concurrency = 1,
    cluster: runs.Cluster = None,
    as_json: Json = False,
) -> None:
    """Play the missing meetings, and write the page, feedback and grades."""
    from cardhall import contest
    from cardhall.contest.running import GRADES, PAGE

    work = functools.partial(
        contest.run,
        folder,
        final=final,
        retry=retry,
        sandbox=sandbox,
        seed=seed,
        jobs=jobs,
        concurrency=concurrency,
        cluster=cluster,
    )
    try:
        runs.carry_out("playing", work, as_json)
    except KeyboardInterrupt:
        print("Interrupted. Finished meetings are kept; repeat the command.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    places = {"Public page": PAGE, "Private feedback": "feedback", "Grades": GRADES}
    print(*(f"\n{what}: {folder / name}" for what, name in places.items()), sep="", file=sys.stderr)

"""`cardhall flops`."""

import itertools
import json
from pathlib import Path
from typing import Annotated

import typer

from cardhall.cli import solve
from cardhall.cli.common import INTERRUPTED, Json
from cardhall.cli.runs import Cluster
from cardhall.cli.solve import full_spot, given, option
from cardhall.support.errors import CardhallError, Interrupted, quoted
from cardhall.support.tables import text_table
from cardhall.support.words import say


def command(
    oop: solve.Oop = None,
    ip: solve.Ip = None,
    pot: solve.Pot = None,
    stack: solve.Stack = None,
    bets: solve.Bets = None,
    raises: solve.Raises = None,
    leads: solve.Leads = None,
    max_raises: solve.MaxRaises = None,
    allin_threshold: solve.AllinThreshold = None,
    rake: solve.RakeShare = None,
    rake_cap: solve.RakeCap = None,
    count: Annotated[str, option("N", "How many flops, or all.")] = "49",
    exact: Annotated[
        bool, typer.Option("--exact", help="Solve each flop, and not estimate it.")
    ] = False,
    target: Annotated[float, option("SHARE", "With --exact, the exploitability to reach.")] = 0.005,
    node: Annotated[
        list[str] | None, option("PATH", "Also this node of the flop: 'check, bet 28'; repeatable.")
    ] = None,
    jobs: Annotated[
        int | None, option("N", "Flops at once: one a core, or with --exact one.", "--jobs", "-j")
    ] = None,
    cluster: Cluster = None,
    out: Annotated[
        Path | None, option("FOLDER", "For the sheets and the page; flops-1 by default.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --out.")] = False,
    as_json: Json = False,
) -> None:
    """Solve one heads-up spot on many flops, and compare them."""
    from cardhall import poker
    from cardhall.poker.surveys.subsets import FLOPS
    from cardhall.terminal.progress import progress_bar

    typed = given(oop=oop, ip=ip, pot=pot, stack=stack, bets=bets, raises=raises, leads=leads)
    typed |= given(max_raises=max_raises, allin_threshold=allin_threshold)
    typed |= given(rake=rake, rake_cap=rake_cap)
    try:
        flops = FLOPS if count.lower() == "all" else int(count.replace(",", ""))
    except ValueError:
        raise CardhallError(
            f"the count is a number of flops, or all, not {quoted(count)}"
        ) from None
    if not out and not resume:
        out = next(path for n in itertools.count(1) if not (path := Path(f"flops-{n}")).exists())
    run = given(jobs=jobs, cluster=cluster, out=out, resume=resume, exact=exact, target=target)
    status = 0
    try:
        with progress_bar("flops") as progress:
            survey = poker.flops(
                **full_spot(typed), **run, count=flops, nodes=node or (), progress=progress
            )
    except Interrupted as stop:
        status, survey = INTERRUPTED, stop.result
        say(f"Stopped. To go on, repeat the command with --out {out} --resume")
    if survey.rows:
        if as_json:
            print(json.dumps(survey.to_dict()))
        else:
            print(_narrow(survey.cells(by_flop=False)))
        for note in survey.notes:
            say(note)
        say(f"Each flop is in {Path(out or '', 'flops.csv')} and {Path(out or '', 'flops.html')}")
    raise typer.Exit(status)


def _narrow(table: list[list[str]]) -> str:
    """With each long heading on two lines."""
    who, _, what = zip(*(name.rpartition(": ") for name in table[0]), strict=True)
    above = ["" if name in who[:at] else name for at, name in enumerate(who)]
    return text_table([above, what, *table[1:]], gap=2)

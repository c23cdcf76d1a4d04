"""From recorded hands to `Leaks`."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeAlias

from cardhall.analysis.leaks.baseline import Baseline, SpotComparison
from cardhall.analysis.leaks.findings import MOST_ASKED, RISK, find
from cardhall.analysis.leaks.opponents import play_alike
from cardhall.analysis.leaks.pricing import Pricing, ranked
from cardhall.analysis.leaks.reading import Reading
from cardhall.analysis.leaks.result import AllIns, BreakdownTable, Finding, Leaks, Rate, Row
from cardhall.analysis.leaks.tally import PlayerTally
from cardhall.analysis.leaks.wording import worded
from cardhall.arena.planning import listed
from cardhall.bots.interface import BotLike
from cardhall.bots.loading.entry import Entry
from cardhall.core.game import Game
from cardhall.records.selection import Selection
from cardhall.support.errors import CardhallError, printable, quoted, unknown

Progress: TypeAlias = Callable[[float, float], object]
_log = logging.getLogger("cardhall.records")
_ASKED_FOR_A_STATISTIC = 100


def leaks(
    *paths: str | Path,
    player: str = "hero",
    baseline: BotLike = "best",
    all_spots: bool = False,
    bots: Sequence[BotLike] = (),
    replay: bool = True,
    game: str | Game | None = None,
) -> Leaks:
    """Where a player wins and loses in recorded hands, and which of its habits cost most.

    `paths` are runs' folders, logs, PHH or sites' histories. `baseline` is the bot to compare the
    player with. `all_spots` also reports habits that opponents who play alike share. `game` is
    needed for a game of your own. A hand that cannot be used is left out, with a warning.

    Findings are priced by playing their spots again with the run's own bots, unless `replay` is
    false. Those of a run that you started are found by themselves; give any other in `bots`.

    >>> import cardhall, tempfile
    >>> with tempfile.TemporaryDirectory() as run:
    ...     _ = cardhall.match("holdem", ["fold", "tight"], deals=100, seed=1, out=run)
    ...     leaks(run, player="fold", baseline="call").findings[0].habit
    'folds more often'
    """
    if not isinstance(player, str):
        raise CardhallError(f"player is a name in the records, not {quoted(player)}")
    selection = Selection(paths, _log.warning, player=player, game=game, trusting=True)
    return study(selection, baseline=baseline, all_spots=all_spots, bots=bots, replay=replay)[0]


def study(
    selection: Selection,
    names: Sequence[str] = (),
    *,
    baseline: BotLike = "best",
    all_spots: bool = False,
    bots: Sequence[BotLike] = (),
    replay: bool = True,
    least_hands: int = 0,
    progress: Progress = lambda done, total: None,
) -> list[Leaks]:
    """For each of `names` that played, or else for the selection's own player.

    A player with fewer than `least_hands` gets its tables, but is not compared with the baseline.
    """
    selection.keep_to_one_game()
    named = {entry.name: entry for entry in map(Entry, listed(bots))}
    with closing(Baseline(baseline)) as bot:
        reading = Reading(selection, names, bot.begin)
        reading.read(lambda hands: progress(hands, 2 * hands))
        tallies = {name: tally for name, tally in reading.tallies.items() if tally.hands}
        if not tallies:
            why = "".join(f"; {n:,} left out, as {why}" for why, n in reading.left_out.items())
            raise CardhallError(f"there is no hand whose result the records give{why}")
        for name in named.keys() - reading.players:
            raise unknown("player", name, sorted(reading.players))
        most = MOST_ASKED * len(tallies)
        bot.on_answer = lambda asked: progress(most + min(asked, most), 2 * most)
        found = []
        for name, tally in tallies.items():
            name, pricing = printable(name), Pricing(tally, named if replay else None)
            compared = tally.own.cards_are_known and tally.hands >= least_hands
            findings, notes = (
                _findings(name, tally, bot, pricing, all_spots) if compared else ([], [])
            )
            notes += _caveats(name, tally, least_hands, reading.left_out)
            rates = _rates(tally, bot, _ASKED_FOR_A_STATISTIC if compared else 0)
            found.append(_leaks(name, tally, bot.name, findings, tuple(rates), notes))
        return found


def _findings(
    name: str, tally: PlayerTally, baseline: Baseline, pricing: Pricing, all_spots: bool
) -> tuple[list[Finding], list[str]]:
    """With notes on the method. `all_spots` only adds a second search, so it loses nothing."""
    alike = play_alike(tally)
    risk = RISK / 2 if alike else RISK
    habits = find(tally, baseline, unshared_only=alike, risk=risk, told=())
    findings = pricing.findings(habits)
    if alike and all_spots:
        told = [spot for habit in habits for spot in habit.compared]
        shared = find(tally, baseline, unshared_only=False, risk=risk, told=told)
        findings += pricing.findings(shared)
    other = printable(baseline.name)
    notes = [
        f"A sample of {name}'s decisions was put to {other}. A player that plays as {other} does "
        f"gets a finding in at most 1 run of {1 / RISK:.0f}. "
        + " ".join(dict.fromkeys(pricing.methods))
        if findings
        else f"In a sample of {name}'s decisions, no habit differs from {other}'s by more than "
        "chance explains. More hands can show smaller ones."
    ]
    if alike and not all_spots:
        notes.append(
            f"The other players play much as {name} does, so only the spots where it differs from "
            "them were checked. --all-spots checks the habits that they share too."
        )
    return findings, notes


def _caveats(
    name: str, tally: PlayerTally, least_hands: int, left_out: Mapping[str, int]
) -> list[str]:
    notes = []
    if tally.hands < least_hands:
        notes.append("These are few hands to find habits in. The command leaks looks all the same.")
    elif not tally.own.cards_are_known:
        notes.append(
            f"The records lack {name}'s cards in {tally.own.unknown:,} hands. Cards that only a "
            "showdown gives away are a biased sample, so there are no findings."
        )
    if tally.faults:
        notes.append(
            f"{name} crashed, ran out of time or moved illegally {tally.faults:,} times. The "
            "referee's safe moves count as its own here, so mend that first."
        )
    notes += [f"{count:,} hands are left out, as {why}." for why, count in left_out.items()]
    return notes


def _leaks(
    name: str,
    tally: PlayerTally,
    baseline: str,
    findings: Sequence[Finding],
    statistics: tuple[Rate, ...],
    notes: Sequence[str],
) -> Leaks:
    game = tally.profile.game
    found = Leaks(
        player=name,
        game=game.name,
        unit=game.unit,
        baseline=printable(baseline),
        hands=tally.hands,
        seats=tally.own.seats,
        result=tally.winnings.whole(),
        findings=ranked(findings),
        breakdowns=tuple(_tables(tally)),
        statistics=statistics,
        all_ins=_all_ins(tally),
        notes=tuple(notes),
    )
    return worded(found)


def _tables(tally: PlayerTally) -> Iterator[BreakdownTable]:
    game = tally.profile.game
    grid_unit = f"{game.spec.winnings or game.unit.partition('/')[0]} a hand"
    for index, breakdown in enumerate(tally.profile.breakdowns):
        own, others = tally.own.rows(index), tally.others.rows(index)
        if breakdown.optional and len(own) == 1:
            continue
        if breakdown.needs_cards and not tally.others.cards_are_known:
            others = {}
        rows = tuple(
            Row(
                label=breakdown.rows[row],
                count=count,
                adds=won / tally.own.seats,
                result=tally.winnings.row(index, row),
                others=others[row][1] / others[row][0] if row in others else None,
            )
            for row, (count, won) in own.items()
        )
        side = breakdown.grid
        grid = tuple(tuple(breakdown.rows[side * n : side * (n + 1)]) for n in range(side))
        yield BreakdownTable(breakdown.title, rows, grid, grid_unit)


def _rates(tally: PlayerTally, baseline: Baseline, asked: int) -> Iterator[Rate]:
    for statistic in tally.profile.statistics:
        name, meaning, kinds = statistic
        compared, theirs = SpotComparison(tally, statistic, baseline), tally.others.kinds(statistic)
        if not compared.times:
            continue
        compared.ask(asked // 4 if baseline.is_slow(statistic) else asked)
        chosen = sum(count for kind, count in theirs.items() if tally.profile.kinds[kind] in kinds)
        yield Rate(
            name=name,
            meaning=meaning,
            times=compared.times,
            rate=compared.rate(kinds),
            baseline=compared.baseline_rate(kinds) if compared.answers else None,
            others=chosen / theirs.total() if theirs else None,
        )


def _all_ins(tally: PlayerTally) -> AllIns | None:
    count, won, expected = tally.winnings.all_ins.tolist()
    if not count:
        return None
    seats, whole = tally.own.seats, tally.winnings.whole(at_equity=True)
    return AllIns(int(count), won / seats, expected / seats, whole)

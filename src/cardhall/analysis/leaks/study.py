"""From recorded hands to `Leaks`."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeAlias

from cardhall.analysis.leaks.baseline import Baseline, Comparison
from cardhall.analysis.leaks.findings import MOST_ASKED, RISK, find
from cardhall.analysis.leaks.opponents import play_alike
from cardhall.analysis.leaks.reading import Reading
from cardhall.analysis.leaks.result import AllIns, Leaks, Rate, Row, Table
from cardhall.analysis.leaks.tally import Tally
from cardhall.analysis.leaks.wording import worded
from cardhall.bots.interface import BotLike
from cardhall.core.catalog import as_game
from cardhall.core.game import Game
from cardhall.records.selection import Selection
from cardhall.support.errors import CardhallError, printable, quoted

Progress: TypeAlias = Callable[[float, float], object]
_log = logging.getLogger("cardhall.records")
_ASKED_FOR_A_STATISTIC = 100


def leaks(
    *paths: str | Path,
    player: str,
    baseline: BotLike = "best",
    all_spots: bool = False,
    game: str | Game | None = None,
) -> Leaks:
    """Where a player wins and loses in recorded hands, and which of its habits cost most.

    `paths` are runs' folders, logs, PHH or sites' histories. `baseline` is the bot to compare the
    player with. `all_spots` also reports habits that opponents who play alike share. `game` is
    needed for a game of your own. A hand that cannot be used is left out, with a warning.
    """
    if not isinstance(player, str):
        raise CardhallError(f"player is a name in the records, not {quoted(player)}")
    own = None if game is None else as_game(game)
    selection = Selection(paths, _log.warning, player=player, game=own, trusting=True)
    return study(selection, baseline=baseline, all_spots=all_spots)[0]


def study(
    selection: Selection,
    names: Sequence[str] = (),
    *,
    baseline: BotLike = "best",
    all_spots: bool = False,
    least_hands: int = 0,
    progress: Progress = lambda done, total: None,
) -> list[Leaks]:
    """For each of `names` that played, or else for the selection's own player.

    A player with fewer than `least_hands` gets its tables, but is not compared with the baseline.
    """
    with closing(Baseline(baseline)) as bot:
        reading = Reading(selection, names, bot.begin)
        reading.read(lambda hands: progress(hands, 2 * hands))
        tallies = {name: tally for name, tally in reading.tallies.items() if tally.hands}
        if not tallies:
            raise CardhallError("there is no hand whose result the records give")
        most = MOST_ASKED * len(tallies)
        bot.on_answer = lambda asked: progress(most + min(asked, most), 2 * most)
        return [
            _leaks(printable(name), tally, bot, all_spots, least_hands, reading.undecided)
            for name, tally in tallies.items()
        ]


def _leaks(
    name: str, tally: Tally, baseline: Baseline, all_spots: bool, least_hands: int, undecided: int
) -> Leaks:
    game, compared = tally.profile.game, tally.own.cards_are_known and tally.hands >= least_hands
    alike = not all_spots and play_alike(tally)
    findings = find(tally, baseline, unshared_only=alike) if compared else []
    notes = _method(name, tally, baseline.name, alike, bool(findings)) if compared else []
    if tally.hands < least_hands:
        notes.append("These are few hands to find habits in. The command leaks looks all the same.")
    elif not compared:
        notes.append(
            f"The records lack {name}'s cards in {tally.own.unknown:,} hands. Cards that only a "
            "showdown gives away are a biased sample, so there are no findings."
        )
    if tally.faults:
        notes.append(
            f"{name} crashed, ran out of time or moved illegally {tally.faults:,} times. The "
            "referee's safe moves count as its own here, so mend that first."
        )
    if undecided:
        notes.append(f"{undecided:,} hands are left out, as the records do not decide them.")
    found = Leaks(
        player=name,
        game=game.name,
        unit=game.unit,
        baseline=printable(baseline.name),
        hands=tally.hands,
        seats=tally.own.seats,
        result=tally.winnings.whole(),
        findings=tuple(findings),
        breakdowns=tuple(_tables(tally)),
        statistics=tuple(_rates(tally, baseline, _ASKED_FOR_A_STATISTIC * compared)),
        all_ins=_all_ins(tally),
        notes=tuple(notes),
    )
    return worded(found)


def _method(name: str, tally: Tally, baseline: str, alike: bool, found: bool) -> list[str]:
    notes = [
        f"A sample of {name}'s decisions was put to {baseline}. A player that plays as {baseline} "
        f"does gets a finding in at most 1 run of {1 / RISK:.0f}. {tally.profile.cost_method}"
        if found
        else f"In a sample of {name}'s decisions, no habit differs from {baseline}'s by more than "
        "chance explains. More hands can show smaller ones."
    ]
    if alike:
        notes.append(
            f"The other players play much as {name} does, so only the spots where it differs from "
            "them were checked. --all-spots checks the habits that they share too."
        )
    return notes


def _tables(tally: Tally) -> Iterator[Table]:
    game = tally.profile.game
    grid_unit = f"{game.spec.winnings or game.unit.partition('/')[0]} a hand"
    for index, breakdown in enumerate(tally.profile.breakdowns):
        own, others = tally.own.rows(index), tally.others.rows(index)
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
        yield Table(breakdown.title, rows, grid, grid_unit)


def _rates(tally: Tally, baseline: Baseline, asked: int) -> Iterator[Rate]:
    for statistic in tally.profile.statistics:
        name, meaning, kinds = statistic
        compared, theirs = Comparison(tally, statistic, baseline), tally.others.kinds(statistic)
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


def _all_ins(tally: Tally) -> AllIns | None:
    count, won, expected = tally.winnings.all_ins.tolist()
    if not count:
        return None
    seats, whole = tally.own.seats, tally.winnings.whole(at_equity=True)
    return AllIns(int(count), won / seats, expected / seats, whole)

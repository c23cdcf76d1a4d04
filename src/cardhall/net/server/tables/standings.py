"""What a finished table adds to the leaderboard."""

from collections.abc import Sequence

from cardhall.core.table import Table
from cardhall.net.server.store import TableStanding
from cardhall.net.server.tables.seats import OwnResult, Seating


def standings(
    seating: Seating, table: Table, totals: Sequence[float], winners: Sequence[int]
) -> list[TableStanding]:
    """One for each player. A server's bot in several seats has still played one table."""
    found: dict[tuple[str, bool], TableStanding] = {}
    for number, total in enumerate(totals):
        seat = seating[number]
        own = seat.own_result or OwnResult(table.hands_of(number), total)
        if not own.hands:
            continue
        player = seat.bot.name if seat.bot and not seat.left else seat.name, seat.digest is None
        standing = found.setdefault(player, TableStanding(*player, seat.user_bot))
        standing.won |= number in winners and not seat.left and len(winners) < len(totals)
        standing.hands += own.hands
        standing.total += own.total
    return list(found.values())

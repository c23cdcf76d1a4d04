"""Tables of text, for a terminal."""

from collections.abc import Iterable, Sequence

from cardhall.support.errors import printable

_NEVER_WRAPS = 10**6


def text_table(rows: Iterable[Sequence[str]], *, left: int = 1, gap: int = 3) -> str:
    """Cells in columns, `gap` spaces apart: the first `left` to the left, the rest to the right.

    >>> print(text_table([["bot", "hands"], ["tight", "1,000"], ["call", "20"]]))
    bot     hands
    tight   1,000
    call       20
    """
    # Imported here, so that a command which prints no table does not wait for it.
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    # A whole column to a cell: Rich takes its time over each cell, and a listing may be long.
    cells = [Text("\n".join(map(printable, column))) for column in zip(*rows, strict=True)]
    columns = [Column(justify="left" if at < left else "right") for at in range(len(cells))]
    table = Table.grid(*columns, padding=(0, gap, 0, 0))
    table.add_row(*cells)
    lines = Console(width=_NEVER_WRAPS).render_lines(table, pad=False)
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)

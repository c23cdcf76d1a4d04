"""The one text table, and the templates' escaping."""

import random

from cardhall.support.tables import text_table
from cardhall.support.templates import notebook_html


def test_a_table_is_aligned_as_by_plain_padding():
    rng = random.Random(1)
    words = ["", "", "a", "  A", "two words", "[bold]x[/]", ":smile:", "-1,000.5", "x" * 300]
    for _ in range(200):
        columns, left, gap = rng.randint(1, 5), rng.randint(0, 5), rng.randint(1, 3)
        rows = [rng.choices(words, k=columns) for _ in range(rng.randint(0, 4))]
        rows.insert(rng.randint(0, len(rows)), ["h"] * columns)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        pads = [str.ljust if at < left else str.rjust for at in range(columns)]
        lines = [
            (" " * gap).join(pads[at](cell, widths[at]) for at, cell in enumerate(row)).rstrip()
            for row in rows
        ]
        assert text_table(rows, left=left, gap=gap) == "\n".join(lines)


def test_wide_characters_line_up_and_control_characters_are_shown():
    assert text_table([["名前", "1"], ["a\n\x1b", "22"]]).split("\n") == [
        "名前       1",
        "a\\n\\x1b   22",
    ]


def test_a_template_keeps_text_as_text():
    page = notebook_html(["<b>\x1b\n", [["<i>"], ["\u202e&"]]])
    assert "&lt;b&gt;\\x1b\n" in page and "<th>&lt;i&gt;</th>" in page and "\\u202e&amp;" in page

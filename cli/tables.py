"""Tables: drawn for a terminal, and aligned plain text for a pipe."""

from collections.abc import Sequence
from typing import TextIO

from moorline.base.text import one_line
from moorline.cli.terminal import wants_colour

_STYLES = {"ok": "green", "fixed": "green", "warning": "yellow", "error": "red", "revoked": "dim"}


def plain_table(rows: Sequence[Sequence[str]]) -> str:
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def print_table(out: TextIO, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(name, overflow="fold") for name in header), box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(one_line(cell), _STYLES.get(cell, "")) for cell in row))
    Console(file=out, color_system="auto" if wants_colour(out) else None).print(table)

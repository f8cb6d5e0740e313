"""Printing for the owner. File names and excerpts go through here, so that they stay text."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from pipeline.folders.quarantine_notes import printable

if TYPE_CHECKING:
    from rich.console import Console

STYLES = {"green": "green", "partial": "yellow", "quarantined": "red"}


def console(*, stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(value: object) -> None:
    sys.stdout.write(json.dumps(value, ensure_ascii=False) + "\n")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """A rich table on a terminal; otherwise tab-separated lines, never wrapped. With no rows, nothing."""
    if not (rows := list(rows)):
        return
    cells = [["" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        print(*([title] if title else []), *map("\t".join, [headers, *cells]), "", sep="\n")
        return
    from rich import box
    from rich.table import Table
    from rich.text import Text

    if title:
        console().print(Text(title, "bold"))
    table = Table(box=box.SIMPLE_HEAD)
    for header, sample in zip(headers, rows[0], strict=True):
        table.add_column(header, justify="right" if isinstance(sample, int) else "left", overflow="fold")
    for row in cells:
        table.add_row(*(Text(cell, STYLES.get(cell, "")) for cell in row))
    console().print(table)

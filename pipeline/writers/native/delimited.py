"""CSV and TSV, with the source's separator, rows, columns and line ends."""

from __future__ import annotations

import codecs
import csv
import io
import re

from extractors import decode
from extractors.text.delimited import KEPT_AS_TEXT, find_dialect, split_rows
from pipeline.writers.native.script import Script

_RUNS_AS_FORMULA = re.compile(r"=|[+@-].*(?:[A-Za-zА-я]\(|\|.*!)", re.DOTALL)


def write_csv(text: str, data: bytes, script: Script) -> bytes:
    """`text` is the source as the reader cleaned it, and `data` as it came."""
    dialect, as_it_came = find_dialect(text), decode(data)
    line_end = "\r\n" if "\r\n" in as_it_came else "\n"
    output = io.StringIO(newline="")
    if dialect.preamble:
        output.write(f"sep={dialect.separator}{line_end}")
    writer = csv.writer(output, delimiter=dialect.separator, lineterminator=line_end)
    for number, row in enumerate(split_rows(text, dialect), 1):
        writer.writerow([_write_cell(cell, script, number, column) for column, cell in enumerate(row, 1)])
    # Without the mark Excel would read a table that was in another encoding as that encoding still.
    return codecs.BOM_UTF8 * (as_it_came.encode() != data) + output.getvalue().encode()


def _write_cell(cell: str, script: Script, row: int, column: int) -> str:
    if not cell or (text := script.text("table", row, column)) is None:
        return ""
    if cell.startswith("=") and KEPT_AS_TEXT.fullmatch(cell.strip()) and not text.changed:
        return f'="{text.masked}"'
    return f"'{text.masked}" if _RUNS_AS_FORMULA.match(text.masked) else text.masked

"""CSV and TSV with any usual separator."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

from extractors.clean import clean_text
from extractors.document import Document
from extractors.limits import MAX_FILE_BYTES
from extractors.text.tables import read_rows

# On a tie the earlier one wins: a comma is also the decimal sign, and stands in addresses.
_SEPARATORS = "\t;|,^~"
_DECLARATION = re.compile(r'"?sep=([^"\n])"?\n', re.IGNORECASE)
KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
_SAMPLE = 65536


@dataclass(frozen=True, slots=True)
class Dialect:
    separator: str
    quote: str = '"'
    preamble: str = ""
    """Excel's "sep=;" line, if the file starts with one."""


def read_csv(text: str) -> Document:
    source = clean_text(text)
    rows = [[_unwrap(cell.strip()) for cell in row] for row in split_rows(source, find_dialect(source))]
    return Document("csv", read_rows(rows, "table"), source)


def find_dialect(source: str) -> Dialect:
    """The dialect that cuts the most rows into the same number of cells."""
    if declared := _DECLARATION.match(source):
        return Dialect(declared[1], preamble=declared[0])
    sample = source[:_SAMPLE]
    separator = max(_SEPARATORS, key=lambda separator: _count_even_rows(sample, separator))
    if not _count_even_rows(sample, separator):
        separator = "\t"
    apostrophes = f"'{separator}'" in sample and f'"{separator}"' not in sample
    return Dialect(separator, "'" if apostrophes else '"')


def split_rows(source: str, dialect: Dialect) -> list[list[str]]:
    """Every row, empty ones too, with its cells as they were written."""
    csv.field_size_limit(MAX_FILE_BYTES)
    body = source.removeprefix(dialect.preamble)
    try:
        return _parse(body, dialect, strict=True)
    except csv.Error:
        # Quotes that a person typed. One left open must not swallow the rows after it.
        return [row for line in body.split("\n") for row in _parse_line(line, dialect)]


def _parse_line(line: str, dialect: Dialect) -> list[list[str]]:
    try:
        return _parse(line, dialect, strict=True) or [[]]
    except csv.Error:
        return [line.split(dialect.separator)] if line.count(dialect.quote) % 2 else _parse(line, dialect, strict=False)


def _parse(text: str, dialect: Dialect, strict: bool) -> list[list[str]]:
    lines = io.StringIO(text)
    return list(
        csv.reader(lines, delimiter=dialect.separator, quotechar=dialect.quote, skipinitialspace=True, strict=strict)
    )


def _count_even_rows(sample: str, separator: str) -> int:
    if separator not in sample:
        return 0
    rows = [row for row in split_rows(sample, Dialect(separator)) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # A separator that the first row lacks is more often punctuation in the cells of a one-column list.
    is_punctuation = separator == "," and rows and len(rows[0]) == 1 and sample.count(",") == sample.count(", ")
    return 0 if is_punctuation else max(widths.values(), default=0)


def _unwrap(cell: str) -> str:
    """Exports write ="0123" so that Excel keeps the zero."""
    found = cell.startswith("=") and KEPT_AS_TEXT.fullmatch(cell)
    return found[1] if found else cell

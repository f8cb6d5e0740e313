"""CSV answers. A cell with no label keeps its exact spelling."""

from __future__ import annotations

import re

from extractors.text.delimited import find_dialect
from pipeline.mask.restore.restorer import Restorer

_FORMULA_SIGNS = ("=", "+", "-", "@")
_PHONE_OR_HANDLE = re.compile(r"\+[\d ().-]+(?:,? ?доб\.? ?\d+)?|@\w+")


def restore_csv(text: str, restorer: Restorer) -> str:
    dialect = find_dialect(text.replace("\r\n", "\n").replace("\r", "\n"))
    separator, quote = re.escape(dialect.separator), dialect.quote
    cells = re.compile(
        rf"(?P<indent> *+){quote}(?P<quoted>(?:[^{quote}]++|{quote}{quote})*+){quote}(?= *+(?:[{separator}\r\n]|\Z))"
        rf"|[^{separator}\r\n]++"
    )
    # A table of one column shows no separator, so its reader may take any for one.
    special = {quote, "\r", "\n", *(dialect.separator if dialect.separator in text else ",;\t")}

    def restore_cell(cell: re.Match[str]) -> str:
        quoted = cell["quoted"] is not None
        value = cell["quoted"].replace(quote * 2, quote) if quoted else cell[0]
        restored = _restore_value(value, restorer)
        if restored == value:
            return cell[0]
        if not quoted and special.isdisjoint(restored):
            return restored
        return (cell["indent"] or "") + quote + restored.replace(quote, quote * 2) + quote

    return cells.sub(restore_cell, text)


def _restore_value(value: str, restorer: Restorer) -> str:
    if value.startswith("=") and '"' in value:
        return restorer.restore(value, lambda text: text.replace('"', '""'))
    restored = restorer.restore(value)
    runs = restored.lstrip().startswith(_FORMULA_SIGNS) and not _PHONE_OR_HANDLE.fullmatch(restored.strip())
    return f"'{restored}" if runs and restored != value else restored

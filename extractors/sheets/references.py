"""Cell references such as B7, as rows and columns from 1."""

import re
from functools import lru_cache

from extractors.ooxml import Element

_CELL = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d{1,7})")


@lru_cache(maxsize=2**14)
def number_column(letters: str) -> int:
    number = 0
    for letter in letters.upper().strip("$"):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def locate(reference: str | None) -> tuple[int, int]:
    """The row and column of a cell, or of a range's first cell. What is no reference gives A1."""
    found = _CELL.match(reference or "")
    return (int(found[2]), number_column(found[1])) if found else (1, 1)


def number_row(row: Element, previous: int) -> int:
    """Some exporters number the cells only, or nothing."""
    stated = row.get("r") or ("".join(filter(str.isdigit, row[0].get("r", ""))) if len(row) else "")
    return int(stated or previous + 1)

"""What the header of a rendered Markdown table says of the column that a position falls in."""

import re
from bisect import bisect_right
from functools import cached_property

from pipeline.detect.headers import is_bare_name, kind_of

RULER = re.compile(r"\n\|?(?: ?:?-{3,}:? ?\|)+[ :-]*(?=\n|$)")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_LONGEST_ROW = 20_000


def header_kinds(row: str) -> list[str | None]:
    return ["ITEM" if is_bare_name(cell) else kind_of(cell.strip()) for cell in _CELL_EDGE.split(row)]


class Columns:
    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _tables(self) -> list[tuple[int, int, list[str | None]]]:
        """Each body's start and end, and its columns' kinds."""
        text, tables, done = self._text, [], 0
        for ruler in RULER.finditer(text):
            if ruler.start() >= done:
                done = text.find("\n\n", ruler.end()) + 1 or len(text)
                header = text[text.rfind("\n", 0, ruler.start()) + 1 : ruler.start()]
                tables.append((ruler.end(), done, header_kinds(header)))
        return tables

    def kind_at(self, position: int) -> str | None:
        at = bisect_right(self._tables, position, key=lambda table: table[0]) - 1
        if at < 0 or position >= self._tables[at][1]:
            return None
        kinds = self._tables[at][2]
        row = self._text.rfind("\n", max(0, position - _LONGEST_ROW), position)
        column = self._text.count("|", row, position) - self._text.count("\\|", row, position)
        return kinds[column] if row >= 0 and column < len(kinds) else None

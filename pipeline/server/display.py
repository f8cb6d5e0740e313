"""A text cut into what the page draws: highlighted stretches, and the cells of its Markdown tables."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pipeline.api import Masked
from pipeline.detect.doubts import DOUBT
from pipeline.labels import PLACEHOLDER, parse_label
from pipeline.outcome import Hold, MaskedDoubt

CHARACTERS_SHOWN = 100_000
DOUBTS_SHOWN = 20
_TABLE = re.compile(r"^(?P<header>\|.*\|)\n\|[ :|-]+\|$(?P<body>(?:\n\|.*\|$)*)\n{0,2}", re.MULTILINE)
_ROW = re.compile(r".+")
_CELL = re.compile(r"\|(?!$)((?:\\.?|[^\\|])*)")

Mark = tuple[int, int, str]
"""The start, end and kind of a highlight."""
WordScan = list[tuple[str, str]]
"""Stretches of text, each with the kind of its highlight, which is empty for none."""


class Block(NamedTuple):
    """Prose, and the table that follows it, if one does."""

    prose: WordScan
    header: Sequence[WordScan] = ()
    rows: Sequence[Sequence[WordScan]] = ()


def with_findings(masked: Masked) -> Iterator[Block]:
    """The original, with what was found and what the gate doubted."""
    text = masked.original[:CHARACTERS_SHOWN]
    doubted = _occurrences((word for hold in masked.holds[:DOUBTS_SHOWN] for word in hold.words), text)
    found = ((span.start, span.end, "doubt" if span.rule == DOUBT else span.type) for span in masked.spans)
    return _blocks(text, sorted([*found, *doubted]))


def with_labels(text: str) -> Iterator[Block]:
    text = text[:CHARACTERS_SHOWN]
    found = PLACEHOLDER.finditer(text)
    return _blocks(text, [(*each.span(), parse_label(each)[0] if each.lastgroup else "marker") for each in found])


def with_doubt(place: Hold | MaskedDoubt) -> WordScan:
    words = place.words if isinstance(place, Hold) else [place.words]
    text = place.excerpt or ", ".join(words)
    return _pieces(text, _occurrences(words, text), 0, len(text))


def _occurrences(words: Iterable[str], text: str) -> list[Mark]:
    pattern = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
    return [(*match.span(), "doubt") for match in re.finditer(pattern, text)] if pattern else []


def _blocks(text: str, marks: Sequence[Mark]) -> Iterator[Block]:
    def cells(start: int, end: int) -> list[WordScan]:
        found = (_pieces(text, marks, *cell.span(1)) for cell in _CELL.finditer(text, start, end))
        return [[(part.replace("<br>", "\n").replace("\\|", "|"), kind) for part, kind in cell] for cell in found]

    done = 0
    for table in _TABLE.finditer(text):
        header = cells(*table.span("header")) if table["header"].strip("| ") else []
        rows = [cells(*row.span()) for row in _ROW.finditer(text, *table.span("body"))]
        yield Block(_pieces(text, marks, done, table.start()), header, rows)
        done = table.end()
    yield Block(_pieces(text, marks, done, len(text)))


def _pieces(text: str, marks: Sequence[Mark], start: int, end: int) -> WordScan:
    """`marks` are in order. Where two overlap the first wins, and no character is lost or repeated."""
    pieces = []
    for at in range(max(0, bisect_right(marks, start, key=lambda mark: mark[0]) - 1), len(marks)):
        first, last = max(marks[at][0], start), min(marks[at][1], end)
        if first >= end:
            break
        if first < last:
            pieces += [(text[start:first], ""), (text[first:last], marks[at][2])]
            start = last
    return [*pieces, (text[start:end], "")]

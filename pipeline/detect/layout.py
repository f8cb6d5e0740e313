"""Lay a document out for the detectors: each distinct string once, with what its place says it holds."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain

from extractors.document import Document, Field, Paragraph, Table
from pipeline.detect.headers import kind_of
from pipeline.detect.people.cells import looks_like_name
from pipeline.detect.tables import LABEL, cell_kinds
from pipeline.detect.view import BARRIER, View

PROSE, PATH = "PROSE", "PATH"


@dataclass(slots=True)
class Layout:
    texts: list[str] = field(default_factory=list, repr=False)
    kinds: list[str | None] = field(default_factory=list)
    slots: list[int] = field(default_factory=list)
    """For each of `Document.texts`, its index in `texts`."""
    published: list[int] = field(default_factory=list)
    """The slots of blocks that are not hidden."""
    path: list[int] = field(default_factory=list)


class _Indexes(dict[tuple[str, str | None], int]):
    """Gives a string of one kind the same index each time, so that a repeated cell is judged once."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def add(self, text: str, kind: str | None) -> int:
        self.layout.texts.append(text)
        self.layout.kinds.append(kind)
        return len(self.layout.texts) - 1

    def __missing__(self, key: tuple[str, str | None]) -> int:
        index = self[key] = self.add(*key)
        return index


def lay_out(document: Document, path: Sequence[str]) -> Layout:
    layout = Layout()
    indexes = _Indexes(layout)
    for block in document.blocks:
        match block:
            case Paragraph():
                slots = [indexes[block.marker, LABEL], indexes.add(block.text, PROSE)]
            case Field():
                slots = [indexes[block.name, LABEL], indexes[block.value, kind_of(block.name, block.parents)]]
            case Table():
                kinds = chain.from_iterable(cell_kinds(block, looks_like_name))
                slots = list(map(indexes.__getitem__, zip(chain.from_iterable(block.rows), kinds, strict=True)))
            case _:
                continue
        layout.slots += slots
        if not block.hidden:
            layout.published += slots
    layout.path = [indexes.add(part, PATH) for part in path]
    return layout


class Joined:
    """Some of a layout's strings as one text, so that each rule runs once. Paragraphs lend each other context."""

    def __init__(self, layout: Layout, indexes: Sequence[int]) -> None:
        self.indexes = indexes
        self._layout = layout
        parts = []
        for index, following in zip(indexes, [*indexes[1:], None], strict=False):
            text, kind = layout.texts[index], layout.kinds[index]
            goes_on = kind == PROSE and following is not None and layout.kinds[following] == PROSE
            parts.append((text.replace("_", " ") if kind == PATH else text) + ("\n\n" if goes_on else BARRIER))
        self._starts = [0, *accumulate(map(len, parts))]
        self._original = "".join(parts)
        self._view = View(self._original)
        self.text = self._view.text

    def locate(self, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """A stretch of `text` as (string's index, start, end), once for each string that it touches."""
        start, end = self._view.span(start, end)
        for position in range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)):
            index, offset = self.indexes[position], self._starts[position]
            inner_start, inner_end = max(start - offset, 0), min(end - offset, len(self._layout.texts[index]))
            if inner_start < inner_end:
                yield index, inner_start, inner_end

    def spelling(self, start: int, end: int) -> str:
        """A stretch as the source spells it, but without the damage that the view repairs."""
        seen, original = self.text[start:end], self._original[slice(*self._view.span(start, end))]
        if seen == original:
            return seen
        if len(seen) != len(original):
            return seen
        return "".join(was if was in "ёЁİ" else now for now, was in zip(seen, original, strict=True))

    def stretches(self, *kinds: str) -> Iterator[tuple[int, int]]:
        """Where in `text` the strings of these kinds stand."""
        for position, index in enumerate(self.indexes):
            if self._layout.kinds[index] in kinds:
                start = self._starts[position]
                yield self._view.position(start), self._view.position(start + len(self._layout.texts[index]))

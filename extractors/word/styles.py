"""What a paragraph inherits from its style: a heading's rank, a list, invisibility."""

from __future__ import annotations

import re
from collections.abc import Iterator

from extractors.limits import MAX_NESTING
from extractors.ooxml import Element
from extractors.word.text import W, read_switch, read_value

_HEADING = re.compile(r"(?:heading|заголовок) ?([1-9])|title", re.IGNORECASE)
_NO_OUTLINE = 9


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = () if root is None else root.iterchildren(f"{W}style")
        self._styles = {style.get(f"{W}styleId", ""): style for style in styles}
        self._values: dict[tuple[str, ...], str | None] = {}
        self._ranks = {name: self._rank_style(name) for name in self._styles}
        self.hidden = frozenset(filter(self._is_hidden, self._styles))
        """The ids of the styles that make text invisible."""

    def look_up(self, style: str, *path: str) -> str | None:
        """A value that a style sets or inherits."""
        key = (style, *path)
        if key not in self._values:
            values = (read_value(ancestor, *path) for ancestor in self._trace(style))
            self._values[key] = next((value for value in values if value is not None), None)
        return self._values[key]

    def rank(self, paragraph: Element, style: str) -> int:
        """A heading's rank from 1, and 0 for other text."""
        own = read_value(paragraph, "pPr", "outlineLvl")
        return _rank_outline(own) if own else self._ranks.get(style, 0)

    def _trace(self, name: str) -> Iterator[Element]:
        for _ in range(MAX_NESTING):
            if (style := self._styles.get(name)) is None:
                return
            yield style
            if not (name := read_value(style, "basedOn") or ""):
                return

    def _rank_style(self, name: str) -> int:
        for style in self._trace(name):
            if heading := _HEADING.fullmatch(read_value(style, "name") or ""):
                return int(heading[1] or 1)
            if outline := read_value(style, "pPr", "outlineLvl"):
                return _rank_outline(outline)
        return 0

    def _is_hidden(self, name: str) -> bool:
        switches = (read_switch(style, "rPr", "vanish") for style in self._trace(name))
        return next((switch for switch in switches if switch is not None), False)


def _rank_outline(level: str) -> int:
    return int(level) + 1 if level.isdecimal() and int(level) < _NO_OUTLINE else 0

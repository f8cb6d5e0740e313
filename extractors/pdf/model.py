"""What lies on a page, before and after layout. Units are points, from the top left corner of the upright page."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from extractors.causes import Cause
from extractors.document import Block, Unread

ASCENT = 0.8
"""The share of a font's size that stands above the baseline."""


class Box(NamedTuple):
    x0: float
    top: float
    x1: float
    bottom: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def holds(self, x: float, y: float) -> bool:
        return self.x0 <= x <= self.x1 and self.top <= y <= self.bottom


# Words and lines are not frozen: a file has very many, and frozen ones take three times as long to make.
@dataclass(slots=True)
class Word:
    text: str = field(repr=False)
    x0: float
    x1: float
    baseline: float
    size: float
    order: int
    """Its place in the order of drawing."""
    lead: float = 0
    """The width of its first character."""
    spaced: bool = True
    """The file itself has a space after it, so the word is complete."""
    bold: bool = False
    font: str = field(default="", repr=False)
    angle: int = 0
    """Degrees from the page's main direction of writing."""
    confidence: float | None = None
    """From 0 to 100, for a word that OCR read."""

    @property
    def box(self) -> Box:
        return Box(self.x0, self.baseline - ASCENT * self.size, self.x1, self.baseline + (1 - ASCENT) * self.size)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, self.baseline - 0.3 * self.size


@dataclass(slots=True)
class Line:
    """Words side by side. A ruled table takes part in layout as one tall line."""

    words: list[Word]
    text: str = field(repr=False)
    x0: float
    x1: float
    baseline: float
    size: float
    bold: bool = False
    grid: Grid | None = None


@dataclass(slots=True)
class Cell:
    lines: list[Line] = field(default_factory=list)
    room: float | None = None
    """The width that a ruled cell leaves for text."""
    columns: int = 1
    rows: int = 1


@dataclass(slots=True)
class Grid:
    rows: list[list[Cell]]
    edges: list[float]
    """Where the columns begin."""
    box: Box
    ruled: bool


@dataclass(slots=True)
class Passage:
    """The lines of one paragraph."""

    lines: list[Line]
    right: float
    """Where its column ends."""


@dataclass(frozen=True, slots=True)
class Inset:
    """A finished block, such as a form value or a picture, and how far down the page it stands."""

    block: Block
    top: float


Piece = Passage | Grid | Inset


@dataclass(slots=True)
class Sheet:
    """One page, from a text layer or from OCR."""

    place: str
    width: float
    height: float
    words: list[Word] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    insets: list[Inset] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    """What follows the page's text without being part of it."""


def withheld(cause: Cause, place: str) -> Sheet:
    return Sheet(place, 1, 1, insets=[Inset(Unread(cause, place), 0)])

"""What the model learns from, and what is kept back from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from extractors.document import Document, Paragraph
from training import examples
from training.examples import Example
from training.generator import Variation
from training.stock import Stock

HERE = Path(__file__).parent
CALIBRATION = HERE / "calibration"
_TRADES = ("first", "second", "third", "fourth", "fifth")
_PLAIN = ("law", "city-code", "specification-2", "order-1")
"""The other plain texts are left for measuring."""
_PLAIN_SHARE = 0.15
_CUT_UP = 0.05
_TIMES_A_LINE = 2
_NEWS_KEPT_BACK = 4
"""One news text in so many."""


class Corpus:
    """`public` holds the sources that are not in the repository: see docs/model.md."""

    def __init__(self, public: Path) -> None:
        folders = [HERE / "documents", *(HERE.parent / "bench" / "trades" / name for name in _TRADES)]
        written = [example for folder in folders for example in examples.written(folder)]
        news = examples.news(public / "names" / "factru-dev.jsonl")
        self.kept_back = examples.written(CALIBRATION) + news[::_NEWS_KEPT_BACK]
        self._marked = written + [example for at, example in enumerate(news) if at % _NEWS_KEPT_BACK]
        self._plain = [page for name in _PLAIN for page in examples.unpeopled(public / "plain" / f"{name}.txt")]
        self._lines = examples.lines(HERE / "lines")
        self._stock = Stock(written + self._lines, public / "lists")

    def round(self, number: int) -> list[Example]:
        """A new copy of each document. The same number gives the same copies."""
        chance = Random(number)
        pages = chance.sample(self._plain, int(_PLAIN_SHARE * len(self._plain)))
        mixed = [example for _ in range(_TIMES_A_LINE) for example in _mix(self._lines, chance)]
        copies = [Variation(self._stock, chance).of(example) for example in (*self._marked, *pages, *mixed)]
        return [part for copy in copies for part in (_paragraphs(copy) if chance.random() < _CUT_UP else [copy])]


def _mix(lines: Sequence[Example], chance: Random) -> Iterator[Example]:
    """With other neighbours each time, so that none is learned by them."""
    shuffled = iter(chance.sample(lines, len(lines)))
    while group := list(islice(shuffled, chance.choice((1, 2, 4, 8, 8)))):
        yield Example((), Document("txt", [block for line in group for block in line.document.blocks]))


def _paragraphs(example: Example) -> list[Example]:
    """A message or a question comes with nothing round it."""
    blocks = example.document.blocks
    if not all(isinstance(block, Paragraph) for block in blocks):
        return [example]
    return [Example((), Document("txt", [block])) for block in blocks]

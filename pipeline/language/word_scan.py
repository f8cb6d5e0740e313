"""Walk a text's words at the regex engine's speed, stopping only at the few that matter."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, compress, count
from typing import TypeVar

Verdict = TypeVar("Verdict")
_STRETCH = 100_000


class WordScan:
    """The matches of a pattern that is one capturing group."""

    def __init__(self, pattern: re.Pattern[str], text: str) -> None:
        self._parts = pattern.split(text)
        self.words: list[str] = self._parts[1::2]

    @cached_property
    def bounds(self) -> list[int]:
        """Each word's start and end in turn, and last the text's length."""
        return list(accumulate(map(len, self._parts)))

    def span(self, first: int, last: int | None = None) -> tuple[int, int]:
        return self.bounds[2 * first], self.bounds[2 * (first if last is None else last) + 1]

    def gap(self, index: int) -> str:
        """What stands between a word and the next."""
        return self._parts[2 * index + 2]

    def judged(self, judge: Callable[[str], Verdict]) -> Iterator[tuple[int, Verdict]]:
        """The index of each word of which `judge` says something, and what it says."""
        verdicts = list(map(judge, self.words))
        return zip(compress(count(), verdicts), filter(None, verdicts), strict=False)


def stretches(text: str) -> Iterator[tuple[int, str]]:
    """The text in runs of whole lines, each with its offset, so that a huge text's words are never held all at once."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _STRETCH) + 1 or len(text)
        yield start, text[start:end]
        start = end

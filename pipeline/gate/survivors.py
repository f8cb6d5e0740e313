"""The gate's first half: is anything that the detector found still there?

It works from the findings and the unmasked texts, never from what the masker says it did.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pipeline.detect.finding import Finding
from pipeline.detect.spread import terms_in
from pipeline.detect.view import BARRIER, View

_PIECE = re.compile(r"[^\W\d_]+|\d+")


@dataclass(frozen=True)
class Secrets:
    texts: Sequence[str] = field(repr=False)
    """The distinct strings of the document, unmasked."""
    findings: Mapping[int, Sequence[Finding]] = field(repr=False)
    published: Sequence[int] = field(repr=False)
    """Which of `texts` the output is made of, as often as each stands there."""
    terms: Collection[str] = field(repr=False)
    """What spreads: these may stand nowhere at all."""

    @cached_property
    def pieces(self) -> set[str]:
        """Every word and group of digits of every value."""
        values = (self.texts[index][each.start : each.end] for index, found in self.findings.items() for each in found)
        return set(_PIECE.findall(View(BARRIER.join(values)).text.lower()))

    @cached_property
    def innocent(self) -> Counter[str]:
        """How often each piece stands outside all findings: «мороз» the weather beside «Мороз» the person."""
        rests = {index: " ".join(_outside(self.texts[index], found)) for index, found in self.findings.items()}
        rest = BARRIER.join(rests.get(index, self.texts[index]) for index in self.published)
        counts = Counter(_PIECE.findall(View(rest).text.lower()))
        if "-\n" in rest:  # A table's row has no line breaks, so a word hyphenated in a cell stays in two pieces.
            counts |= Counter(_PIECE.findall(View(rest.replace("\n", " ")).text.lower()))
        return counts


def surviving_pieces(view: str, secrets: Secrets) -> set[str]:
    """The pieces of values that stand in the output more often than the source explains."""
    counts = Counter(filter(secrets.pieces.__contains__, _PIECE.findall(view.lower())))
    return {piece for piece, count in counts.items() if count > secrets.innocent[piece]}


def surviving_terms(view: str, secrets: Secrets) -> set[str]:
    return {term for term in terms_in(view) if term in secrets.terms} if secrets.terms else set()


def _outside(text: str, findings: Sequence[Finding]) -> Iterator[str]:
    done = 0
    for start, end in sorted((each.start, each.end) for each in findings):
        yield text[done:start]
        done = max(done, end)
    yield text[done:]

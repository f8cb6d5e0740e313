"""Documents as arrays: windows of tokens, each token a row of one table of distinct ones."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np

from extractors.document import Field, Paragraph, Table
from pipeline.model.inputs import WINDOW, Encoded, Encoder, windows
from pipeline.model.transcript import Transcript
from training.examples import UNKNOWN, Example

Array = np.ndarray[Any, Any]
_PADDING = " "


@dataclass(frozen=True)
class Windows:
    tokens: Array
    """Rows of the three tables below. Row 0 pads."""
    glued: Array
    labels: Array
    pieces: Array
    features: Array
    vectors: Array


def gather(make: Callable[[int], Sequence[Example]], rounds: int, encoder: Encoder) -> Windows:
    """The examples of each round, made on all cores."""
    global _job
    _job = make, encoder  # A forked process inherits it, so the stock is not pickled.
    rows = {_PADDING: 0}
    table = [encoder.encode(_PADDING)]
    parts = []
    with multiprocessing.get_context("fork").Pool() as pool:
        for distinct, tokens, glued, labels in pool.imap(_round, range(rounds)):
            for token, encoded in distinct.items():
                if rows.setdefault(token, len(rows)) == len(table):
                    table.append(encoded)
            parts.append((np.array([rows[token] for token in distinct], np.int32)[tokens], glued, labels))
    tokens, glued, labels = map(np.concatenate, zip(*parts, strict=True))
    pieces, features, vectors = zip(*table, strict=True)
    flat = np.frombuffer(b"".join(features), np.uint8).reshape(len(table), -1).copy()
    return Windows(tokens, glued, labels, np.array(pieces), flat, np.array(vectors))


_job: tuple[Callable[[int], Sequence[Example]], Encoder]


def _round(number: int) -> tuple[dict[str, Encoded], Array, Array, Array]:
    make, encoder = _job
    rows = {_PADDING: 0}
    shown = [window for example in make(number) for window in _windows_of(example)]
    tokens, glued = np.zeros((len(shown), WINDOW), np.int32), np.zeros((len(shown), WINDOW), bool)
    labels = np.full((len(shown), WINDOW), UNKNOWN, np.uint8)
    for at, (texts, touching, classes) in enumerate(shown):
        tokens[at, : len(texts)] = [rows.setdefault(text, len(rows)) for text in texts]
        glued[at, : len(texts)], labels[at, : len(texts)] = touching, classes
    return {token: encoder.encode(token) for token in rows}, tokens, glued, labels


def _windows_of(example: Example) -> Iterator[tuple[list[str], list[bool], list[int]]]:
    labels, plain, numbers = example.labels(), example.plain, count()
    transcript = Transcript()
    transcript.add_path(plain.path, list(islice(numbers, len(example.path))))
    for block in plain.document.blocks:
        if isinstance(block, Paragraph | Field):
            transcript.add_text(block, list(islice(numbers, 2)))
        elif isinstance(block, Table):
            for row, cells in enumerate(block.rows):
                transcript.add_row(block, row, list(islice(numbers, len(cells))), range(len(cells)))
    texts, _, glued = transcript.tokens
    places = map(transcript.locate, range(len(texts)))
    classes = [labels[place[0]][place[1]] if place else UNKNOWN for place in places]
    for start, _, _, end in windows(len(texts)):
        yield texts[start:end], glued[start:end], classes[start:end]

"""The masked text, cut into pieces that a small model can read whole."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from extractors.document import Block, Document
from pipeline import gate
from pipeline.detect.detection import Detection
from pipeline.detect.finding import Finding
from pipeline.gate.survivors import Secrets
from pipeline.labels import LABEL, format_label, parse_label
from pipeline.language.view import BLANK, View
from pipeline.mask.replace import replace_findings
from pipeline.writers.markdown import Rendered, fragments_of
from presets.policy import Policy

CHUNK_CHARACTERS = 2000
OVERLAP = 200
BREAK = "\n\n"


def masked_fragments(document: Document, detection: Detection) -> list[str]:
    """Each paragraph, field and row that would be published, and the path, with labels that belong to no vault."""
    numbers = {key: n for n, key in enumerate(detection.entities, 1)}

    def label(finding: Finding) -> str:
        return format_label(finding.type, numbers[finding.type, finding.key])

    texts = list(detection.texts)
    for index, found in detection.findings.items():
        texts[index] = replace_findings(texts[index], found, label)
    shown = (each for each in fragments_of(document) if _may_be_published(each.block))
    rows = [*(detection.slots[each.first : each.last] for each in shown), detection.path]
    fragments = dict.fromkeys(" | ".join(texts[index] for index in row if texts[index]) for row in rows)
    return [piece for fragment in fragments for piece in _split(fragment) if piece.strip()]


def _may_be_published(block: Block) -> bool:
    """Native output keeps a hidden text that has an anchor, such as a string in a formula."""
    return not getattr(block, "hidden", False) or getattr(block, "anchor", None) is not None


def only_doubted(fragments: Sequence[str], policy: Policy) -> list[str]:
    text = BREAK.join(fragments)
    places = Rendered(text, [0, *accumulate(len(each) + len(BREAK) for each in fragments)], ())
    doubts = gate.check(text, Secrets((), {}, (), ()), policy).doubts
    return [fragments[at] for at in sorted({at for start, end, _ in doubts for at in places.between(start, end)})]


def chunks_of(fragments: Iterable[str]) -> Iterator[str]:
    """An edit changes few chunks: where one ends depends on the text there, and each numbers its own labels."""
    chunk = ""
    for fragment in fragments:
        if chunk and len(chunk) + len(BREAK) + len(fragment) > CHUNK_CHARACTERS:
            yield _renumber(chunk)
            chunk = ""
        chunk += BREAK + fragment if chunk else fragment
        if zlib.crc32(View(fragment).text.replace(BLANK, "").encode()) % CHUNK_CHARACTERS < len(fragment) // 2:
            yield _renumber(chunk)
            chunk = ""
    if chunk:
        yield _renumber(chunk)


def _split(text: str) -> Iterator[str]:
    """The pieces of a long fragment overlap, so that a phrase which one of them cuts is whole in the next."""
    start = 0
    while len(text) - start > CHUNK_CHARACTERS:
        end = _after_space(text, start + CHUNK_CHARACTERS)
        yield text[start:end]
        start = _after_space(text, end - OVERLAP)
    yield text[start:]


def _after_space(text: str, limit: int) -> int:
    return max(text.rfind(space, limit - OVERLAP, limit) for space in " \n") + 1 or limit


def _renumber(chunk: str) -> str:
    labels: dict[tuple[str, int], str] = {}
    counts: Counter[str] = Counter()

    def relabel(match: re.Match[str]) -> str:
        type, _ = label = parse_label(match)
        if label not in labels:
            counts[type] += 1
            labels[label] = format_label(type, counts[type])
        return labels[label]

    return LABEL.sub(relabel, chunk)

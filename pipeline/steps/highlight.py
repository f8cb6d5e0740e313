"""A document unmasked, with the places of its findings, for showing it to its owner."""

from __future__ import annotations

import re
from typing import NamedTuple

from pipeline.mask.replace import outermost, stand_ins
from pipeline.settings import Settings
from pipeline.steps.analysis import Analysis
from pipeline.steps.learning import Known
from pipeline.writers.markdown import render

# Readers take control characters out, so these can mark a place and come through the renderer.
_OPEN, _CLOSE = "\x02", "\x03"
_MARKED = re.compile(f"{_OPEN}(\\d+){_OPEN}(.*?){_CLOSE}", re.DOTALL)


class Span(NamedTuple):
    start: int
    end: int
    type: str
    label: str
    """What stands in for it in the masked text."""
    rule: str


def highlight(analysis: Analysis, known: Known, settings: Settings) -> tuple[str, list[Span]]:
    detection = analysis.detection
    entities = detection.entities | {(entity.type, entity.key): entity for entity in known.spread.values()}
    stand_in = stand_ins(settings.policy(analysis.preset), known.numbers, entities)
    marked = list(detection.texts)
    described: list[tuple[str, str, str]] = []
    for index, found in detection.with_spread(known.spread).items():
        text, parts, done = marked[index], [], 0
        for finding in outermost(found):
            start = max(done, finding.start)
            parts.append(f"{text[done:start]}{_OPEN}{len(described)}{_OPEN}{text[start : finding.end]}{_CLOSE}")
            described.append((finding.type, stand_in(finding), finding.rule))
            done = finding.end
        marked[index] = "".join(parts) + text[done:]

    rendered = render(analysis.document, [marked[index] for index in detection.slots]).text
    spans, removed = [], 0
    for match in _MARKED.finditer(rendered):
        start = match.start() - removed
        spans.append(Span(start, start + len(match[2]), *described[int(match[1])]))
        removed += len(match[0]) - len(match[2])
    return _MARKED.sub(r"\2", rendered), spans

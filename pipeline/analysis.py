"""The steps before the vault: read a file and find what it holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from extractors import extract
from extractors.causes import Unreadable
from extractors.document import Document, Field
from pipeline.auditor import AuditorError
from pipeline.detect.choose import choose_preset
from pipeline.detect.detection import Detection, detect
from pipeline.detect.packed import EntityList
from pipeline.labels import LABEL
from pipeline.mask.learn import Lesson
from pipeline.outcome import A_MAPPING, Hold, Outcome, quarantined
from pipeline.settings import Settings
from presets.policy import AUTO


@dataclass(frozen=True, slots=True)
class Analysis:
    document: Document = field(repr=False)
    preset: str
    detection: Detection = field(repr=False)
    source: bytes | None = field(default=None, repr=False)
    """The file as it came, kept only where the output is to have its format."""


def analyse(data: bytes, path: Sequence[str], settings: Settings) -> Analysis | Outcome:
    """What the file holds, or its quarantine if it cannot be read or audited."""
    try:
        return analyse_or_raise(data, path, settings)
    except AuditorError as error:
        return quarantined(error.hold)


def analyse_or_raise(data: bytes, path: Sequence[str], settings: Settings) -> Analysis | Outcome:
    """The same, but an auditor's failure, which says nothing about the file, is an `AuditorError`."""
    try:
        document = extract(data, path[-1])
    except Unreadable as error:
        return quarantined(Hold.unread(error.cause))
    if _is_a_mapping(document):
        return quarantined(A_MAPPING)
    analysis = analyse_document(document, path, settings)
    return replace(analysis, source=data) if settings.format == "native" else analysis


def _is_a_mapping(document: Document) -> bool:
    """Its values stand without their cues, and as stems, so masking it would leave many of them."""
    originals = (block for block in document.blocks if isinstance(block, Field) and block.name == "original")
    return any(each.parents[-2:-1] == ("labels",) and LABEL.fullmatch(each.parents[-1]) for each in originals)


def analyse_document(document: Document, path: Sequence[str], settings: Settings) -> Analysis:
    preset = choose_preset(document, "".join(path[-1:])) if settings.preset == AUTO else settings.preset
    policy = settings.policy(preset)
    detection = detect(document, policy, path)
    if settings.auditor:
        from pipeline.auditor.review import audit

        detection = audit(document, detection, policy, settings.auditor)
    return Analysis(document, preset, detection)


def lesson_of(analysis: Analysis, settings: Settings) -> Lesson:
    policy, detection = settings.policy(analysis.preset), analysis.detection
    removed = frozenset(type for type in policy.hidden if policy.mode_of(type) == "remove")
    entities = EntityList(entity for entity in detection.entities.values() if entity.type not in removed)
    return Lesson(entities, detection.candidates, detection.labels_seen, policy.hidden, removed)

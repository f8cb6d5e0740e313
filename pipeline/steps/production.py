"""The steps after the vault: mask, render and check."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from extractors.causes import Unreadable
from extractors.document import Document, Omitted, Unread
from pipeline import gate
from pipeline.detect.detection import Detection
from pipeline.detect.finding import Finding
from pipeline.gate.archive import Opaque
from pipeline.gate.survivors import Secrets
from pipeline.labels import WITHHELD
from pipeline.mask.edits import Edit
from pipeline.mask.modes import partial_form
from pipeline.mask.replace import StandIn, edits_for, outermost, replace_findings, replace_in_name, stand_ins
from pipeline.mask.withhold import withhold, working_parts
from pipeline.outcome import (
    NOT_NATIVE,
    TOO_MANY_DOUBTS,
    Hold,
    Outcome,
    Status,
    blocked,
    doubted,
    quarantined,
    survived,
    unchecked,
)
from pipeline.settings import Settings
from pipeline.steps.analysis import Analysis
from pipeline.steps.learning import Known
from pipeline.writers import native
from pipeline.writers.markdown import Rendered, fragments_of, render
from pipeline.writers.native.script import Script, align_literals, reveal
from presets.policy import Policy

Findings = Mapping[int, Sequence[Finding]]

_EXCERPT_MARGIN = 120
_WITHHOLDING_ROUNDS = 3


def produce(analysis: Analysis, known: Known, settings: Settings, *, released: bool = False) -> Outcome:
    """Mask, render and check. `released` is the owner's word that the doubts are harmless; survivors still hold."""
    try:
        return _produce(analysis, known, settings.policy(analysis.preset), released)
    except _Held as held:
        return quarantined(*held.args, preset=analysis.preset)


class _Held(Exception):
    """The whole file is held. The arguments are the holds, the cause first."""


def _produce(analysis: Analysis, known: Known, policy: Policy, released: bool) -> Outcome:
    document, detection = analysis.document, analysis.detection
    findings = detection.with_spread(known.spread)
    entities = detection.entities | {(entity.type, entity.key): entity for entity in known.spread.values()}
    if types := sorted({type for type, _ in entities if policy.types[type] == "block"}):
        raise _Held(blocked(types))
    holds = [Hold.unread(block.cause, block.place) for block in document.blocks if isinstance(block, Unread)]
    if holds and not any(detection.texts[index].strip() for index in detection.published):
        raise _Held(*holds)

    stand_in = stand_ins(policy, known.numbers, entities)
    masked = list(detection.texts)
    for index, found in findings.items():
        masked[index] = replace_findings(masked[index], found, stand_in)
    texts = [masked[index] for index in detection.slots]
    source = analysis.source if native.has_writer(document.format) else None
    if source is not None:
        document = reveal(document)
        detection = replace(detection, published=_published(document, detection))
        align_literals(document, list(document.texts()), texts)

    terms = {*known.spread, *(term for entity in detection.entities.values() for term in entity.terms)}
    residues = {partial_form(entity) for entity in entities.values() if policy.mode_of(entity.type) == "partial"}
    checker = _Checker(Secrets(detection.texts, findings, detection.published, terms), policy, residues)
    checked = checker.settle(document, texts, holds, released, is_data=source is not None and document.format != "docx")
    left_out: set[str] = {block.what for block in document.blocks if isinstance(block, Omitted)}
    if source is None:
        content = checked.encode()
    else:
        content, dropped = _write(document, source, texts, _edits_by_slot(detection, findings, stand_in))
        checker.inspect(content, document.format, checked)
        left_out |= dropped

    path = list(
        _mask_path(detection, findings, stand_ins(policy, known.numbers, entities, in_path=True), terms, policy)
    )
    suffix = ".md"
    if source is not None or (analysis.source is not None and document.format in native.TEXT_FORMATS):
        suffix = native.suffix_for(document.format, (path[-1] or detection.texts[detection.path[-1]]) if path else "")
    status: Status = "partial" if holds else "green"
    return Outcome(status, analysis.preset, content, path, suffix, _count(findings, detection), holds, sorted(left_out))


@dataclass(frozen=True, slots=True, repr=False)
class _Checker:
    secrets: Secrets
    policy: Policy
    residues: Collection[str]

    def settle(self, document: Document, texts: list[str], holds: list[Hold], released: bool, is_data: bool) -> str:
        """The document's text once it passes the gate. What is withheld on the way changes `texts` and `holds`."""
        rendered = render(document, texts)
        whole = len(rendered.text)
        for _ in range(_WITHHOLDING_ROUNDS):
            verdict = gate.check(rendered.text, self.secrets, self.policy, self.residues)
            if verdict.survivors:
                raise _Held(survived(sorted(verdict.survivors)))
            if released or not verdict.doubts:
                return rendered.text
            holds += _withhold_doubts(texts, rendered, verdict.doubts, is_data)
            rendered = render(document, texts)
            if _too_much_withheld(rendered.text, whole, holds, self.policy):
                break
        raise _Held(TOO_MANY_DOUBTS, *holds)

    def inspect(self, content: bytes, format: str, checked: str) -> None:
        try:
            strays = gate.check_native(content, format, checked, self.secrets, self.policy, self.residues)
        except Opaque:
            raise _Held(unchecked(())) from None
        if strays:
            raise _Held(unchecked(sorted(strays)))


def _published(document: Document, detection: Detection) -> list[int]:
    shown = (each for each in fragments_of(document) if not getattr(each.block, "hidden", False))
    return [index for fragment in shown for index in detection.slots[fragment.first : fragment.last]]


def _edits_by_slot(detection: Detection, findings: Findings, stand_in: StandIn) -> Callable[[int], list[Edit]]:
    @cache
    def edits_of(index: int) -> list[Edit]:
        return list(edits_for(detection.texts[index], findings.get(index, ()), stand_in))

    return lambda slot: edits_of(detection.slots[slot])


def _write(
    document: Document, source: bytes, texts: Sequence[str], edits: Callable[[int], list[Edit]]
) -> tuple[bytes, set[str]]:
    # Whatever went wrong, its message may quote the file.
    with suppress(Unreadable, ValueError, LookupError, RecursionError):
        return native.write_native(document, source, Script(document, list(document.texts()), texts, edits))
    raise _Held(NOT_NATIVE)


def _mask_path(
    detection: Detection, findings: Findings, stand_in: StandIn, terms: Collection[str], policy: Policy
) -> Iterator[str | None]:
    for index in detection.path:
        found = findings.get(index, ())
        name = replace_in_name(detection.texts[index], found, stand_in)
        passes = gate.passes_as_name(name, Secrets([detection.texts[index]], {0: found}, [0], terms), policy)
        yield name if passes else None


def _withhold_doubts(texts: list[str], rendered: Rendered, doubts: Sequence[gate.Doubt], is_data: bool) -> list[Hold]:
    by_fragment: dict[int, list[gate.Doubt]] = defaultdict(list)
    for doubt in doubts:
        for index in rendered.between(doubt.start, doubt.end):
            by_fragment[index].append(doubt)
    holds = []
    for index, found in by_fragment.items():
        fragment, offset = rendered.fragments[index], rendered.starts[index]
        spared = (
            working_parts(texts, fragment, [rendered.text[start:end] for start, end, _ in found]) if is_data else ()
        )
        withhold(texts, fragment, [(doubt.start - offset, doubt.end - offset) for doubt in found], spared)
        for start, end, rule in found:
            excerpt = rendered.text[max(offset, start - _EXCERPT_MARGIN) : end + _EXCERPT_MARGIN].strip()
            holds.append(doubted(rule, fragment.place, excerpt, [rendered.text[start:end]]))
    return holds


def _too_much_withheld(text: str, whole: int, holds: Sequence[Hold], policy: Policy) -> bool:
    """One or two doubts in a short note take much of it, yet say nothing about the rest."""
    left = text.replace(WITHHELD, "")
    lost_percent = 100 - 100 * len(left) / whole
    return not left.strip() or (len(holds) > 2 and lost_percent > policy.max_withheld_percent)


def _count(findings: Findings, detection: Detection) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for index, times in Counter(filter(findings.__contains__, [*detection.published, *detection.path])).items():
        for finding in outermost(findings[index]):
            counts[finding.type] += times
    return dict(sorted(counts.items()))

"""The steps after the vault: mask, render and check."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from extractors.document import Omitted, Unread
from pipeline import gate
from pipeline.analysis import Analysis
from pipeline.detect.detection import Detection
from pipeline.detect.finding import Finding
from pipeline.gate.survivors import Secrets
from pipeline.labels import WITHHELD
from pipeline.mask.learn import Known
from pipeline.mask.modes import partial_form
from pipeline.mask.render import Rendered, render
from pipeline.mask.replace import outermost, replace_findings, stand_ins
from pipeline.mask.withhold import withhold
from pipeline.outcome import TOO_MANY_DOUBTS, Hold, Outcome, blocked, doubted, quarantined, survived
from pipeline.settings import Settings
from presets.policy import Policy

_EXCERPT_MARGIN = 120
_WITHHOLDING_ROUNDS = 3


def produce(analysis: Analysis, known: Known, settings: Settings, *, released: bool = False) -> Outcome:
    """Mask, render and check. `released` is the owner's word that the doubts are harmless; survivors still hold."""
    document, detection, preset = analysis.document, analysis.detection, analysis.preset
    policy = settings.policy(preset)
    findings = detection.with_spread(known.spread)
    entities = detection.entities | {(entity.type, entity.key): entity for entity in known.spread.values()}
    if types := sorted({type for type, _ in entities if policy.types[type] == "block"}):
        return quarantined(blocked(types), preset=preset)

    holds = [Hold.unread(block.cause, block.place) for block in document.blocks if isinstance(block, Unread)]
    if holds and not any(detection.texts[index].strip() for index in detection.published):
        return quarantined(*holds, preset=preset)

    stand_in = stand_ins(policy, known, entities)
    masked = list(detection.texts)
    for index, found in findings.items():
        masked[index] = replace_findings(masked[index], found, stand_in)
    texts = [masked[index] for index in detection.slots]

    terms = {*known.spread, *(term for entity in detection.entities.values() for term in entity.terms)}
    secrets = Secrets(detection.texts, findings, detection.published, terms)
    residues = {partial_form(entity) for entity in entities.values() if policy.mode_of(entity.type) == "partial"}
    rendered = render(document, texts)
    whole = len(rendered.text)
    for _ in range(_WITHHOLDING_ROUNDS):
        verdict = gate.check(rendered.text, secrets, policy, residues)
        if verdict.survivors:
            return quarantined(survived(sorted(verdict.survivors)), preset=preset)
        if released or not verdict.doubts:
            break
        holds += _withhold_doubts(texts, rendered, verdict.doubts)
        rendered = render(document, texts)
        if _too_much_withheld(rendered.text, whole, holds, policy):
            return quarantined(TOO_MANY_DOUBTS, *holds, preset=preset)
    else:
        return quarantined(TOO_MANY_DOUBTS, *holds, preset=preset)

    in_path = stand_ins(policy, known, entities, in_path=True)
    path: list[str | None] = []
    for index in detection.path:
        found = findings.get(index, ())
        name = replace_findings(detection.texts[index], found, in_path)
        passes = gate.passes_as_name(name, Secrets([detection.texts[index]], {0: found}, [0], terms), policy)
        path.append(name if passes else None)
    return Outcome(
        "partial" if holds else "green",
        preset,
        rendered.text.encode(),
        path,
        counts=_count(findings, detection),
        holds=holds,
        left_out=sorted({block.what for block in document.blocks if isinstance(block, Omitted)}),
    )


def _withhold_doubts(texts: list[str], rendered: Rendered, doubts: Sequence[gate.Doubt]) -> list[Hold]:
    by_fragment: dict[int, list[gate.Doubt]] = defaultdict(list)
    for doubt in doubts:
        for index in rendered.between(doubt.start, doubt.end):
            by_fragment[index].append(doubt)
    holds = []
    for index, found in by_fragment.items():
        fragment, offset = rendered.fragments[index], rendered.starts[index]
        withhold(texts, fragment, [(doubt.start - offset, doubt.end - offset) for doubt in found])
        for start, end, rule in found:
            excerpt = rendered.text[max(offset, start - _EXCERPT_MARGIN) : end + _EXCERPT_MARGIN].strip()
            holds.append(doubted(rule, fragment.place, excerpt, [rendered.text[start:end]]))
    return holds


def _too_much_withheld(text: str, whole: int, holds: Sequence[Hold], policy: Policy) -> bool:
    """One or two doubts in a short note take much of it, yet say nothing about the rest."""
    left = text.replace(WITHHELD, "")
    lost_percent = 100 - 100 * len(left) / whole
    return not left.strip() or (len(holds) > 2 and lost_percent > policy.max_withheld_percent)


def _count(findings: Mapping[int, Sequence[Finding]], detection: Detection) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for index, times in Counter(filter(findings.__contains__, [*detection.published, *detection.path])).items():
        for finding in outermost(findings[index]):
            counts[finding.type] += times
    return dict(sorted(counts.items()))

"""Turn a model's proposals into ordinary findings. It only points: all that is replaced is the document's own text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from extractors.document import Document
from pipeline.auditor import cache, ollama
from pipeline.auditor.chunks import BREAK, chunks_of, masked_fragments, only_doubted
from pipeline.auditor.config import Auditor
from pipeline.detect.describe import describe
from pipeline.detect.detection import Detection
from pipeline.detect.finding import Entity, Finding
from pipeline.detect.people.keys import make_key
from pipeline.detect.phrases import Phrases, phrases_of
from pipeline.detect.view import View, blank_out
from presets.policy import Policy

RULE = "auditor"
# Words and what may stand between them: no label, no cell's border and no paragraph's end.
_PHRASE = re.compile(r"[^\W_]+(?:(?:[^\w\0\ufffc|]{1,4}|_)[^\W_]+)*")
_NAME = re.compile(r"[A-ZА-ЯЁ][^\W\d_]+(?: [A-ZА-ЯЁ][^\W\d_]+){0,2}")
_SHORTEST = 3


def audit(document: Document, detection: Detection, policy: Policy, auditor: Auditor) -> Detection:
    """The detection with what the auditor adds. Raises `AuditorError` unless every chunk was judged."""
    fragments = masked_fragments(document, detection)
    if auditor.only_doubts:
        fragments = only_doubted(fragments, policy)
    types: dict[str, str] = {}
    for chunk in chunks_of(fragments):
        view = View(chunk.replace(BREAK, "\0\0")).text
        if (verdict := cache.recall(auditor, chunk)) is None:
            verdict = _locate(ollama.propose(auditor, chunk), view)
            cache.keep(auditor, chunk, verdict)
        for start, end, type in _merge(each for each in verdict if each[2] in policy.hidden):
            types.setdefault(view[start:end], type)
    return _with_phrases(detection, types, policy) if types else detection


def _locate(proposals: Iterable[ollama.Proposal], view: str) -> cache.Verdict:
    """What the model invented is nowhere, and a view shows no label, so neither gets a place."""
    return sorted(
        (start, end, type)
        for text, type in set(proposals)
        for phrase in _PHRASE.findall(View(text.replace(BREAK, "\0")).text)
        if len(phrase) >= _SHORTEST
        for start, end in Phrases([phrase]).spans(view)
    )


def _merge(verdict: Iterable[tuple[int, int, str]]) -> cache.Verdict:
    merged: cache.Verdict = []
    for start, end, type in verdict:
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, type))
    return merged


def _with_phrases(detection: Detection, types: Mapping[str, str], policy: Policy) -> Detection:
    """A phrase that was named once is hidden all over the document, in any case form."""
    phrases, never_hide = Phrases(types), phrases_of(policy.never_hide)
    findings, entities = dict(detection.findings), dict(detection.entities)
    named: dict[str, Entity] = {}
    for index, text in enumerate(detection.texts):
        found = findings.get(index, ())
        view = View(blank_out(text, ((each.start, each.end) for each in found)))
        added = []
        for start, end, phrase in phrases.find(blank_out(view.text, never_hide.spans(view.text))):
            start, end = view.span(start - (view.text[start - 1 : start] in ("@", "+")), end)
            entity = _describe(types[phrase], text[start:end])
            if entity.roles:  # A name is declined when it is restored, so its case forms share a label.
                entity = named.setdefault(phrase, entity)
            entities.setdefault((entity.type, entity.key), entity)
            added.append(Finding(start, end, entity.type, RULE, entity.key))
        if added:
            findings[index] = sorted([*found, *added], key=lambda each: each.start)
    findings = dict(sorted(findings.items()))
    mentioned = dict.fromkeys((each.type, each.key) for found in findings.values() for each in found)
    return replace(detection, findings=findings, entities={key: entities[key] for key in mentioned})


def _describe(type: str, text: str) -> Entity:
    """With no terms, so that a model's mistake does not spread to other documents."""
    text = " ".join(text.split())
    if type == "PERSON" and not _NAME.fullmatch(text):
        return Entity(type, make_key(text.lower(), "", ""), text)
    return describe(type, text)._replace(terms=())

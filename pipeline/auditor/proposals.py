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
from pipeline.detect.headers import kind_of
from pipeline.detect.people.keys import make_key
from pipeline.language.lexicon import look_up
from pipeline.language.phrases import Phrases, phrases_of
from pipeline.language.view import BLANK, View, blank_out
from presets.policy import Policy

RULE = "auditor"
# Words and what may stand between them: no label, no cell's border and no paragraph's end.
_PHRASE = re.compile(r"[^\W_]+(?:(?:[^\w\0\ufffc|]{1,4}|_)[^\W_]+)*")
_NAME = re.compile(r"[A-ZА-ЯЁ][^\W\d_]+(?: [A-ZА-ЯЁ][^\W\d_]+){0,2}")
_SHORTEST = 3
_SHORTEST_IN_A_WORD = 5
_LONGEST_CAPTION = 2
_CLOSING = {"»": "«", ")": "(", "”": "“"}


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
        for phrase in _phrases_in(View(text.replace(BREAK, "\0")).text)
        for start, end in Phrases([phrase]).spans(view) or _inside_words(phrase, view)
    )


def _phrases_in(proposal: str) -> list[str]:
    phrases = [phrase for phrase in _PHRASE.findall(proposal) if len(phrase) >= _SHORTEST]
    return [phrase for phrase in phrases if not _is_caption(phrase)] if BLANK in proposal else phrases


def _is_caption(phrase: str) -> bool:
    """A small model often reports a label with the words that introduce it: «ИНН [INN_1]», «директор [PERSON_1]»."""
    words = phrase.split()
    return len(words) <= _LONGEST_CAPTION and all(map(_is_plain, words))


def _is_plain(written: str) -> bool:
    word = look_up(written.lower())
    if word.stop or word.function or (written.isalpha() and kind_of(written)):
        return True
    return word.common if written.islower() else written.isupper() and written.isalpha() and len(written) <= _SHORTEST


def _inside_words(phrase: str, view: str) -> list[tuple[int, int]]:
    """«Димон» in «Димончику»: the whole word goes. A shorter piece would be in too many words."""
    if len(phrase) < _SHORTEST_IN_A_WORD:
        return []
    whole = rf"(?<![^\W_])[^\W_]*{re.escape(phrase)}[^\W_]*"
    return [match.span() for match in re.finditer(whole, view, re.IGNORECASE)]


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
            start, end = view.span(*_with_signs(view.text, start, end))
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


def _with_signs(text: str, start: int, end: int) -> tuple[int, int]:
    """A phrase starts and ends with a word, but «@», «+» and a closing quote belong to the value."""
    opening = _CLOSING.get(text[end : end + 1])
    closes = opening and text.count(opening, start, end) > text.count(text[end], start, end)
    return start - (text[start - 1 : start] in ("@", "+")), end + bool(closes)


def _describe(type: str, text: str) -> Entity:
    """With no terms, so that a model's mistake does not spread to other documents."""
    text = " ".join(text.split())
    if type == "PERSON" and not _NAME.fullmatch(text):
        return Entity(type, make_key(text.lower(), "", ""), text)
    return describe(type, text)._replace(terms=())

"""The `auto` preset: which preset suits a document."""

import re
from itertools import islice

from extractors.document import Document, Field, Table
from pipeline.detect.organisations.employers import PERIOD
from presets.policy import PRESETS, preset
from presets.words import words

_OPENING_TEXTS, _OPENING_CHARACTERS = 600, 12_000
_ENOUGH_CUES = 3
_TIMECODE = re.compile(r"^[^\n\d]{0,40}\d?\d:\d\d\b", re.MULTILINE)
_TURN = re.compile(r"^[\W\d]{0,25}([^\W\d][^\n:|]{1,40}):\**[ \n]", re.MULTILINE)


def choose_preset(document: Document, name: str) -> str:
    """The preset with the most of its cue words in the file's name and opening, or the default."""
    opening = "\n".join(text[:_OPENING_CHARACTERS] for text in islice(document.texts(), _OPENING_TEXTS))
    opening = f"{name}\n{opening[:_OPENING_CHARACTERS]}".lower().replace("ё", "е")
    scores = {each: sum(_has_word(opening, cue) for cue in preset(each).cues) for each in PRESETS}
    if _is_conversation(document, opening):
        scores["transcript"] += _ENOUGH_CUES + 1
    if len(PERIOD.findall(opening)) >= 2:
        scores["resume"] += 1 + len(
            _headings(opening)
            & (words("organisations", "experience_headings") | words("organisations", "other_headings"))
        )
    if any(isinstance(block, Table) for block in document.blocks) and scores["accounting"]:
        scores["accounting"] += 1
    best = max(PRESETS, key=scores.__getitem__)
    return best if scores[best] >= _ENOUGH_CUES else "default"


def _headings(opening: str) -> set[str]:
    return {line.strip("#*_: ") for line in opening.split("\n") if len(line) < 40}


def _has_word(text: str, cue: str) -> bool:
    at = text.find(cue)
    while at > 0 and text[at - 1].isalpha():
        at = text.find(cue, at + 1)
    return at >= 0


def _is_conversation(document: Document, opening: str) -> bool:
    turns = _TURN.findall(opening)
    turns_return = len(turns) >= 4 and len(set(turns)) <= len(turns) * 0.6
    has_speakers = any(isinstance(block, Field) and block.name == "speaker" for block in document.blocks)
    return turns_return or has_speakers or (document.format != "json" and len(_TIMECODE.findall(opening)) >= 4)

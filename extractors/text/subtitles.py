"""SRT and WebVTT: each cue gives its timecode, its speaker and its words."""

import html
import re
from collections.abc import Iterator

from extractors.clean import clean_controls
from extractors.document import Block, Document, Field, Paragraph

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d(?:[,.]\d{1,3})?"
_TIMING = re.compile(rf"\s*({_TIME}\s*-->\s*{_TIME})(?>\s+[A-Za-z]+\d?:\S+)*+(.*)")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s([^<>]*)>")
_TAG = re.compile(rf"</?(?:[biucv]|font|lang|ruby|rt)(?:[. ][^<>]*)?>|<{_TIME}>|\{{\\an\d\}}", re.IGNORECASE)
_NAMED = re.compile(r"(?:- )?([^\W\d][^:,!?\n]{0,59}):\s+(.*)", re.DOTALL)
_NOT_A_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)\b")


def read_subtitles(text: str, format: str) -> Document | None:
    """None if the text has no cue."""
    cues = list(_split_cues(clean_controls(text)))
    spoken = [words for timing, words in cues if timing]
    if not spoken:
        return None
    # Meeting recorders start every cue with "Name:". In other files a colon is only a colon.
    named = sum(bool(_NAMED.match(words)) for words in spoken) * 2 > len(spoken)
    blocks: list[Block] = []
    number = 0
    for timing, words in cues:
        number += bool(timing)
        place = f"cue {max(number, 1)}"
        if timing:
            blocks.append(Paragraph(timing, place))
        if timing or not _NOT_A_CUE.match(words):
            blocks += _read_words(words, place, named)
        elif not words.startswith(("STYLE", "REGION")):
            blocks.append(Paragraph(words, place, hidden=True))
    return Document(format, blocks)


def _split_cues(text: str) -> Iterator[tuple[str, str]]:
    """Each cue's timing and words. A stretch that is no cue has no timing, and a cue's identifier is a note."""
    timing, words = "", list[str]()
    for line in [*text.split("\n"), ""]:
        found = _TIMING.match(line)
        if line.strip() and not found:
            words.append(line.strip())
            continue
        if found and words and words[-1].isdecimal():
            words.pop()
        elif found and len(words) == 1 and not timing:
            words.insert(0, "NOTE")
        if timing or words:
            yield timing, "\n".join(words).strip()
        timing, words = (found[1], [found[2]]) if found else ("", [])


def _read_words(words: str, place: str, named: bool) -> Iterator[Block]:
    parts = ["", *_VOICE.split(words)]
    for voice, marked in zip(parts[::2], parts[1::2], strict=True):
        speaker, speech = html.unescape(voice).strip(), html.unescape(_TAG.sub("", marked)).strip()
        if named and not speaker and (found := _NAMED.match(speech)):
            speaker, speech = found.groups()
        if speaker:
            yield Field("speaker", speaker, place)
        if speech:
            yield Paragraph(speech, place)

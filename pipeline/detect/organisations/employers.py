"""Employers in a resume, by their place: beside the dates of each job."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pipeline.detect.headers import kind_of
from pipeline.detect.organisations.legal_forms import Span, quoted_name
from pipeline.detect.organisations.named import stays
from pipeline.language.tokens import Tokens
from presets.words import words

_MONTHS = "янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = rf"(?:(?:{_MONTHS})\w{{0,6}}\.? )"
_DATE = rf"{_MONTH}?(?:\d\d?[./])?(?:19|20)\d\d(?: ?г(?:ода|г?\.)?)?"
_NOW = r"(?:(?:по )?(?:наст\w*\.? ?вр\w*\.?|н\. ?в\.?|н/в|сей день)|сейчас|present|now|current)"
PERIOD = re.compile(
    rf"(?:\bс )?{_DATE}[\s\0#]{{0,6}}(?:[—–-]|по|to)[\s\0#]{{0,6}}(?:{_DATE}|{_NOW})|\bс {_DATE}|{_DATE} ?[—–-] ?$"
    rf"|\({_DATE}\)$",
    re.IGNORECASE | re.MULTILINE,
)
_SITE = re.compile(r"(?:(?<=[а-я], )|^)(?:www\.)?[a-z0-9-]{3,40}(?:\.[a-z]{2,12}){1,2}/?(?= *$)(?<!\.js)", re.MULTILINE)
_SEPARATORS = frozenset(",|·•—–-/():;*#@")
_LONGEST_LINE, _LONGEST_NAME = 24, 6


def by_position(tokens: Tokens) -> Iterator[Span]:
    dated = {index for period in PERIOD.finditer(tokens.source) for index in tokens.between(*period.span())}
    lines = list(tokens.lines())
    in_experience = True
    for number, line in enumerate(lines):
        if (heading := _heading(tokens, line)) is not None:
            in_experience = heading
        elif in_experience and not dated.isdisjoint(line):
            yield from filter(None, [_near_dates(tokens, lines, number, dated)])
        elif ":" in tokens.text[line[0] : line[0] + 4]:
            colon = tokens.text.index(":", line[0])
            if kind_of(tokens.source[tokens.start[line[0]] : tokens.start[colon]]) == "ORG":
                yield from filter(None, [_employer(tokens, list(range(colon, line.stop)))])


def by_preposition(tokens: Tokens) -> Iterator[Span]:
    """In a resume's prose: «вакансия в „Пионе“», "a trader at Rift Valley Exports"."""
    for index in tokens.spelt(words("organisations", "workplace_prepositions")):
        name = tokens.run(index + 1, lambda at: tokens.word[at].latin and tokens.text[at].istitle(), _LONGEST_NAME)
        if (span := quoted_name(tokens, index + 1)) and tokens.text[index + 2][0].isupper():
            name = list(tokens.between(*span))
        elif len(name) < 2 or tokens.lower[index] != "at":
            continue
        if not stays(tokens, name) and not any(tokens.word[at].is_in("organisations", "not_employers") for at in name):
            yield tokens.start[name[0]], tokens.end[name[-1]]


def sites(tokens: Tokens) -> Iterator[re.Match[str]]:
    """Job boards print the employer's site after its town, at the end of a short line."""
    for site in _SITE.finditer(tokens.source):
        if site[0].rstrip("/").rpartition(".")[2] in words("links", "file_types"):
            continue  # A file's name: «cv1.pdf».
        if not any(tokens.word[index].is_in("organisations", "technologies") for index in tokens.between(*site.span())):
            yield site


def _near_dates(tokens: Tokens, lines: list[range], number: int, dated: set[int]) -> Span | None:
    """Layouts put the employer in the line of the dates, under it or above it."""
    for offset in (0, 1, 2, -1, -2, 3, 4):
        if 0 <= number + offset < len(lines):
            line = [index for index in lines[number + offset] if index not in dated]
            line = line if offset else line[:_LONGEST_LINE]
            if _is_caption(tokens, line) and (span := _employer(tokens, line)):
                return span
    return None


def _heading(tokens: Tokens, line: range) -> bool | None:
    """True for the heading of the jobs, False for any other."""
    found = [tokens.word[index].text for index in line if tokens.is_word(index)]
    if " ".join(found) in words("organisations", "other_headings"):
        return False
    is_jobs = any(
        " ".join(found[:length]) in words("organisations", "experience_headings") for length in (2, len(found))
    )
    return True if is_jobs and len(found) < 7 else None


def _is_caption(tokens: Tokens, line: list[int]) -> bool:
    return (
        0 < len(line) <= _LONGEST_LINE
        and _heading(tokens, range(line[0], line[-1] + 1)) is None
        and tokens.text[line[0]] not in "•-–—"
    )


def _employer(tokens: Tokens, line: list[int]) -> Span | None:
    """The first part of a line that is not a job title, a place or a duration."""
    for index in line:
        if span := quoted_name(tokens, index):
            return span
    parts: list[list[int]] = [[]]
    for index in line:
        joins = tokens.text[index] == "-" and not tokens.gap(index)
        if (tokens.text[index] in _SEPARATORS and not joins) or tokens.word[index].text in ("в", "at"):
            parts.append([])
        elif tokens.text[index][0].isalnum():
            parts[-1].append(index)
    for part in parts:
        named = [index for index in part if not _is_generic(tokens, index)]
        if named and len(part) <= _LONGEST_NAME and _is_name(tokens, named):
            return tokens.start[named[0]], tokens.end[named[-1]]
    return None


def _is_generic(tokens: Tokens, index: int) -> bool:
    word = tokens.word[index]
    return word.is_in("organisations", "legal_forms") or word.text in ("компания", "компании", "г")


def _is_name(tokens: Tokens, part: list[int]) -> bool:
    found = [tokens.word[index] for index in part]
    if not any(character.isupper() for character in tokens.text[part[0]]) or found[-1].text in ("ru", "com"):
        return False
    if any(
        word.is_in("people", "roles") or word.is_in("organisations", "not_employers") or word.patronymic
        for word in found
    ):
        return False
    if len(found) > 1 and any(word.first and word.only_a_name for word in found):
        return False
    if all(word.place or word.place_usage > 0.6 for word in found[-1:]) and len(found) <= 2 and not found[0].latin:
        return False
    if all(word.is_in("organisations", "technologies") for word in found):
        return False
    # «Разработала дизайн-систему» is what the person did there.
    return (
        not (found[0].common and not found[0].nominal)
        and sum(tokens.text[index].islower() for index in part) <= 2
        and not found[0].text.endswith(("ние", "тие", "ция", "тка"))
    )

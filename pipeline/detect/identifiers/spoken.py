"""Numbers dictated in words: «восемь девятьсот два ноля...». They are turned into digits and judged as digits are."""

import re
from collections.abc import Iterator
from functools import cache

from pipeline.detect.finding import Finding
from pipeline.detect.identifiers import numbers
from pipeline.language.cue_table import alternatives
from presets.words import word_file, words

_WORD = re.compile("[a-zа-я]+|[0-9]+")
_TIMECODE = re.compile(r"\n{1,2}[\[(]?[0-9]{1,2}:[0-9:.,]{2,9}[\])]? {1,3}")
_LEAD = re.compile(r"(?<![\w:.,])(?:плюс |plus |\+)?(?:[0-9]{1,4}[ -]){0,4}$")
_INNER_ZERO = re.compile(r"(сот|сто|ста|сти) н[оу]ль(?= (?!н[оу]ль))")
_REST_OF_DATE = r"[./][01]?[0-9][./][0-9]{2}|(?<=20..)-[01][0-9]-[0-3][0-9]"
_MOBILE = re.compile("[78]?9[0-9]{9}")
_COUNTING = "0123456789101112 109876543210"
_CONTEXT = 130


@cache
def values(section: str) -> dict[str, int]:
    return {word: int(value) for value, forms in word_file("numbers")[section].items() for word in forms.split()}


def any_of(section: str) -> str:
    return alternatives(values(section))


@cache
def _run() -> re.Pattern[str]:
    number, pause = any_of("digits"), "|".join(sorted(words("numbers", "pauses")))
    item = rf"(?:{number}|{any_of('repeated_digits')}|double|triple|[0-9]{{1,4}}(?!:[0-9]|{_REST_OF_DATE}))\b"
    joint = rf"(?:[ ,.…]{{0,3}}{_TIMECODE.pattern}|[ ,.\n…–—-]{{1,4}})(?:(?:{pause})[ ,.…]{{1,4}}){{0,2}}"
    return re.compile(rf"(?<![а-яa-z]){number}(?:{joint}{item}){{2,40}}")


def find(text: str, low: str) -> Iterator[Finding]:
    for match in _run().finditer(low):
        start, end = match.span()
        lead = _LEAD.search(low, max(0, start - 25), start)
        start = lead.start() if lead else start
        digits = _likeliest_digits(_TIMECODE.sub(" ", low[start:end]))
        is_abbreviation = text[start:end].startswith("СТО ") and low[start + 4].isdigit()
        if len(digits) < 5 or digits in _COUNTING or is_abbreviation:
            continue
        before = low[max(0, start - _CONTEXT) : start] + ("+" if low.startswith(("плюс", "plus", "+"), start) else "")
        written = before + digits + low[end : end + 30]
        found = numbers.read_number(written, written, len(before))
        if not isinstance(found, Finding) and len(digits) <= 30:
            continue
        kind, key = (found.type, found.key) if isinstance(found, Finding) else ("DOC", digits)
        for timecode in _TIMECODE.finditer(low, start, end):
            yield Finding(start, timecode.start(), kind, "dictated", key)
            start = timecode.end()
        yield Finding(start, end, kind, "dictated", key)


def _likeliest_digits(spoken: str) -> str:
    """«Девятьсот ноль три» is 900 03 or 903. The reading that makes a whole phone number wins."""
    readings = [to_digits(_WORD.findall(spoken))]
    readings += (to_digits(_WORD.findall(_INNER_ZERO.sub(r"\1", spoken, count=count))) for count in (1, 2))
    return next((digits for digits in readings if _MOBILE.fullmatch(digits)), readings[0])


def to_digits(spoken: list[str]) -> str:
    """«девятьсот двадцать пять» is 925, «двадцать ноль пять» 2005, «две семерки» 77."""
    groups: list[str] = []
    room = 0  # The next word joins the last group if it is below this.
    for previous, word in zip(["", *spoken], spoken, strict=False):
        value = values("digits").get(word)
        if value is None:
            if word in values("repeated_digits") and groups:
                last = int(groups.pop())
                groups += [str(last - last % 10)] * (last > 9) + [str(values("repeated_digits")[word]) * (last % 10)]
            elif word.isdigit():
                groups.append(word)
            room = 0
            continue
        if 0 < value < room:
            groups[-1] = str(int(groups[-1]) + value)
        else:
            groups.append(str(value) * {"double": 2, "triple": 3}.get(previous, 1))
        room = 100 if value >= 100 else 10 if value >= 20 else 0
    return "".join(groups)

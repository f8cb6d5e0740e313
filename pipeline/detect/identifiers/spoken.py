"""Numbers dictated in words: «восемь девятьсот два ноля...». They are turned into digits and judged as digits are."""

import re
from collections.abc import Iterator
from functools import cache

from pipeline.detect.finding import Finding
from pipeline.detect.identifiers import numbers
from presets.words import word_file, words

_WORD = re.compile("[a-zа-я]+|[0-9]+")
_CONTEXT = 130


@cache
def values(section: str) -> dict[str, int]:
    return {word: int(value) for value, forms in word_file("numbers")[section].items() for word in forms.split()}


def any_of(section: str) -> str:
    """A pattern for the words of one section, grouped by first letter so that it fails fast."""
    tails: dict[str, list[str]] = {}
    for word in sorted(values(section), key=len, reverse=True):
        tails.setdefault(word[0], []).append(word[1:])
    return "(?:" + "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in tails.items()) + ")"


@cache
def _run() -> re.Pattern[str]:
    number, pause = any_of("digits"), "|".join(sorted(words("numbers", "pauses")))
    item = rf"(?:{number}|{any_of('repeated_digits')}|double|triple|[0-9]{{1,4}})\b"
    return re.compile(rf"(?<![а-яa-z]){number}(?:[ ,.\n…–—-]{{1,4}}(?:(?:{pause})[ ,.…]{{1,4}}){{0,2}}{item}){{2,40}}")


def find(text: str, low: str) -> Iterator[Finding]:
    for match in _run().finditer(low):
        start, end = match.span()
        lead = re.search(r"(?:плюс |plus |\+)?(?:[0-9]{1,4}[ -]){0,4}$", low[max(0, start - 25) : start])
        start -= len(lead[0]) if lead else 0
        digits = to_digits(_WORD.findall(low, start, end))
        if len(digits) < 5 or digits in "0123456789101112" or digits in "109876543210":
            continue
        before = low[max(0, start - _CONTEXT) : start] + ("+" if low.startswith(("плюс", "plus", "+"), start) else "")
        written = before + digits + low[end : end + 30]
        found = numbers.read_number(written, written, len(before))
        if isinstance(found, Finding):
            yield Finding(start, end, found.type, "dictated", found.key)
        elif len(digits) > 30:
            yield Finding(start, end, "DOC", "dictated", digits)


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

"""A cell or a field that is known to hold an address: whatever is not a city, a region or a country goes."""

import re
from collections.abc import Iterator

from pipeline.detect.addresses import bounds, scan
from pipeline.detect.addresses.grammar import grammar
from pipeline.detect.finding import Finding
from presets.words import words

_PART = re.compile(r"[^,;\s\ufffc\0][^,;\n\ufffc\0]*")
_WORD = re.compile(r"[a-zа-яà-ÿ-]+")
_LEADING_PLACE = re.compile(
    r"(?:(?P<postcode>[0-9]{6}) )?(?:(?P<marked>г\. ?|г |город |гор\. ?)[а-я-]+|(?P<name>[а-я-]+))"
    r"(?: (?:новгород|челны|тагил|оскол))?(?: |$)"
)
_NOT_POSTAL = re.compile(
    r"@|://|www\.|[0-9]\.[0-9]{1,3}\.[0-9]|[a-z]\.[a-z]{2}|[0-9]{7}|-[0-9]{2}-[0-9]{2}|тел\b|совпадает|самовывоз"
)
_LABELLED = re.compile(
    r"(?:адр(?:ес|(?=[.:]))|место жительства|прописка)[^:\n\0]{0,50}:[* _]{0,12}"
    r"(?P<value>(?:[\w.«»-]{1,30}(?: [\w.«»-]{1,30}){0,3}, ?){0,6}?(?:[\w.«»-]{1,30} ){0,3}[а-я»]{3,30}),"
    r"(?= ?[0-9]{1,3}(?![0-9]|[ -]лет|-[яй]| ма[ря]))"
)
_REMARK = re.compile(r"(?:по|через|как|см\.|уточн[а-я]+|без|тот|та|весь) [а-я ]{2,40}")  # «по месту прописки»
_TOWN = re.compile(r"(?:г\.|г |гор\.|город )|.* г\.?$")


def find_labelled(text: str, low: str) -> Iterator[Finding]:
    """After «Адрес…:», a list of short parts that ends in a house number is read as a cell is."""
    for match in _LABELLED.finditer(low):
        start, end = match.start("value"), bounds.house_end(low, match.end("value"), needs_marker=False)
        if end and not _NOT_POSTAL.search(low, start, end):
            for found in find_in_cell(text[start:end], low[start:end]):
                yield Finding(start + found.start, start + found.end, found.type, "address-label", found.key)


def find_in_cell(text: str, low: str) -> list[Finding]:
    if _NOT_POSTAL.search(low) or _REMARK.fullmatch(text):
        return list(scan.find(text, low))
    parts = [(part.start(), part.start() + len(part[0].rstrip())) for part in _PART.finditer(low)]
    spans: list[tuple[int, int]] = []
    follows_hidden = False
    for index, (start, end) in enumerate(parts):
        part = low[start:end]
        is_place = _is_place(part) or (
            not follows_hidden and _is_unlisted_city(part, low, parts[index + 1 : index + 2])
        )
        if is_place:
            follows_hidden = False
            continue
        place = _LEADING_PLACE.match(low, start, end)
        if place and (place["marked"] or place["name"] in words("addresses", "cities")):
            if place["postcode"]:
                spans.append(place.span("postcode"))
            start, follows_hidden = place.end(), False
        if start == end:
            continue
        if follows_hidden and not low[spans[-1][1] : start].strip(",; \n"):
            spans[-1] = spans[-1][0], end
        else:
            spans.append((start, end))
        follows_hidden = not (len(part) == 6 and part.isdigit())
    return [scan.address(low, start, end, "header") for start, end in spans]


def _is_place(part: str) -> bool:
    if any(map(str.isdigit, part)):
        return False
    names = _WORD.findall(part)
    if words("addresses", "cities").issuperset(names):
        return True
    is_marked = _TOWN.match(part) or not words("addresses", "regions").isdisjoint(names)
    return bool(is_marked) and len(names) <= 4 and not grammar().street.search(part)


def _is_unlisted_city(part: str, low: str, following: list[tuple[int, int]]) -> bool:
    """A lone word before the street."""
    return bool(following and _WORD.fullmatch(part) and grammar().street.search(low, *following[0]))

"""Joins the stretches that the grammars find, and adds the village and the postcode around them."""

import re
from collections.abc import Iterator

from pipeline.detect.addresses import foreign, russian
from pipeline.detect.addresses.grammar import grammar
from pipeline.detect.finding import Finding
from presets.words import words

_POSTCODE_BEFORE = re.compile(r"(?<![\w№/.-])(?<!№ )([1-6][0-9]{5})(?:,|[ \n](?=[а-я]))[^\0\d;:]{0,120}$")
_POSTCODE_AFTER = re.compile(r"(?:,[^\0\d\n;:,]{2,30}){0,4}[, (]{1,3}([1-6][0-9]{5})(?![0-9]|[.,][0-9]| ?руб)")
_POSTCODE_ALONE = re.compile(
    r"(?=[иаpz])(?:(?:индекс(?: наш| мой)?|postcode|zip|postal code)[ :*—-]{1,5}([0-9]{5,6})(?![0-9]|[.,][0-9])"
    r"|(а/я ?№? ?[0-9]{1,5}))"
)
_POSTCODE_OF_CITY = re.compile(
    r"[1-6](?<![\w№].)(?<!№ .)[0-9]{5}(?=, ?(?:г\. ?[а-я]|россия|рф|москва|санкт|[а-я]+ (?:обл|край)|респ"
    r"|(?P<name>[а-я-]{3,30}),))"
)
_TELLING = re.compile(r"[0-9]+|[^\W\d_]+")
_KIND = re.compile(
    r"ул|улиц.|д|дом.?|кв|квартир.|к|корп|корпус.?|пр|кт|т|просп|проспект.?|пер|переул..|стр|строени.|оф|офис.?"
)


def find(text: str, low: str) -> Iterator[Finding]:
    for start, end in _joined(sorted([*russian.find_spans(text, low), *foreign.find_spans(text, low)]), low):
        start = _village_start(low, start)
        yield address(low, start, end)
        postcode = _POSTCODE_BEFORE.search(low, max(0, start - 130), start) or _POSTCODE_AFTER.match(low, end)
        if postcode:
            yield address(low, *postcode.span(1), "postcode")
    for match in _POSTCODE_ALONE.finditer(low):
        yield address(low, *match.span(match.lastindex or 0), "postcode")
    for match in _POSTCODE_OF_CITY.finditer(low):
        if match["name"] is None or match["name"] in words("addresses", "cities"):
            yield address(low, *match.span(), "postcode")


def address(low: str, start: int, end: int, rule: str = "address") -> Finding:
    """The key leaves out «ул.», «дом» and the like, which are abbreviated in many ways."""
    key = " ".join(word for word in _TELLING.findall(low, start, end) if not _KIND.fullmatch(word))
    return Finding(start, end, "ADDRESS", rule, key or low[start:end])


def _joined(spans: list[tuple[int, int]], low: str) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and start - joined[-1][1] < 5 and low[joined[-1][1] : start].strip(" ,") in ("", "по", "на"):
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _village_start(low: str, start: int) -> int:
    for _ in range(2):
        window = max(0, start - 60)
        village = grammar().village.search(low, window, start) or _kind_before_name(low, window, start)
        if not village or (village[0].startswith("с ") and not low.endswith(", ", 0, village.start())):
            break
        start = village.start()
    return start


def _kind_before_name(low: str, window: int, start: int) -> re.Match[str] | None:
    return re.compile(r"(?<![а-я.])(?:[сдпх]\. ?|(?:дер|пос|пгт|снт|село|деревн.|посел..|хутор.?)\.? )$").search(
        low, window, start
    )

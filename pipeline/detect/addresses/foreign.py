"""Addresses in Latin letters: English, German and Romance word order, and transliterated Russian."""

import re
from collections.abc import Iterator
from functools import cache

_NAME = r"[A-ZÀ-ÞŞŁŚŻČŠŽ][a-zA-Zß-ž'.-]{1,25}"
_NAMES = rf"(?:(?:des|de|du|la|le|della|del|dei|di|da|do) |[ld]'){{0,2}}{_NAME}"
_NUMBER = r"[0-9]{1,5}[A-Za-z]?(?:[/-][0-9]{1,4})?(?![0-9A-Za-z]|[.:][0-9])"
_UNIT = (
    r"(?:(?i:apt|apartment|suite|ste|unit|flat|floor|room|office|of\.|bldg|bld|building|kv|korp|str)\.? ?#?"
    r"|#)[0-9]{1,5}[A-Za-z]?"
)
_AFTER_NAME = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|boulevard|blvd|court|ct|place|square|sq|terrace|way|close|crescent"
    "|gardens|highway|hwy|parkway|circle|mews|grove|prospekt|prospect"
)
_BEFORE_NAME = (
    r"(?:(?i:ul|ulitsa|ulica|prospekt|pr-t|pereulok|rue|viale|piazza|corso|calle|avenida|carrer|rua)\.? ?|Via |per\. ?)"
)
_SUFFIX = r"stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|damm|ufer|straat|laan|gracht|gat[ae]n|vägen|katu|iela"
_LAYOUTS = (
    rf"{_NUMBER},? (?:(?:{_NAME}|[0-9]{{1,3}}(?:st|nd|rd|th)) ){{1,3}}(?i:{_AFTER_NAME})\b(?: [NS][EW]\b)?",
    rf"{_NUMBER},? (?i:rue|avenue|boulevard|bd|allée|chemin|quai|place) {_NAMES}(?: {_NAMES}){{0,2}}",
    rf"{_BEFORE_NAME}{_NAMES}(?: {_NAMES}){{0,2}},? (?:d(?:om|\.)? ?)?{_NUMBER}",
    rf"{_NAME}(?: ?(?i:{_SUFFIX})| (?i:street|st\.|ulitsa|ul\.|prospekt|pereulok|avenue|shosse)),? (?:d\. ?)?{_NUMBER}",
    rf"(?:{_NAME} ){{1,2}}(?i:soka[kğ]ı?|sok?\.|sk\.|caddesi|cad\.|cd\.|bulvarı|mahallesi|mah\.),? "
    rf"(?:No[.:]? ?)?{_NUMBER}",
    r"(?i:p\.?o\.? box) [0-9]{1,6}",
)
_POSTCODE = re.compile(
    r"[^\0\d]{0,45}?\b([A-Z]{1,2}[0-9][0-9A-Z]? ?[0-9][A-Z]{2}|[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]|[0-9]{4} ?[A-Z]{2}"
    r"|[0-9]{2}-[0-9]{3}|[0-9]{5,6}(?:-[0-9]{4})?)\b"
)
_SHORT_NUMBER = re.compile(
    r"[0-9](?:(?<=[a-zß-ž.:] .)|(?<=no:.)|(?<=[a-zß-ž.], .)|(?<![0-9].)[0-9]{0,4}[a-z]?,? [a-z])"
)
_KIND = re.compile(
    rf"(?:{_SUFFIX}|\b(?:{_AFTER_NAME}|ul\w*|p[er]\w*|rue|rua|via\w*|piazza|corso|ca[lr]\w+|avenida|bd|allée|chemin|quai|shosse|box|so\w*|sk|cad\w*|cd|bulvarı|mah\w*))\W"
)
_AROUND = 70


@cache
def _address() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.:/-])(?:{_UNIT},? )?(?:{'|'.join(_LAYOUTS)})(?:\.?,? {_UNIT}){{0,3}}")


def find_spans(text: str, low: str) -> Iterator[tuple[int, int]]:
    position = 0
    while number := _SHORT_NUMBER.search(low, position):
        start, position = max(0, number.start() - _AROUND), number.start() + _AROUND // 2
        if not _KIND.search(low, start, position + _AROUND):
            continue
        for match in _address().finditer(text, start, position + 2 * _AROUND):
            yield match.span()
            if postcode := _POSTCODE.match(text, match.end()):
                yield postcode.span(1)

"""Addresses in Latin letters: English, German and Romance word order, and transliterated Russian."""

import re
from collections.abc import Iterator

_NAME = r"[A-ZÀ-Ý][A-Za-zÀ-ÿß'.-]{1,25}"
_NUMBER = r"[0-9]{1,5}[A-Za-z]?(?:[/-][0-9]{1,4})?(?![0-9A-Za-z]|[.:][0-9])"
_UNIT = r"(?i:apt|apartment|suite|ste|unit|flat|floor|fl|room|office|of|bldg|bld|building|kv|korp|str|app?|whg)\.? ?#?[0-9]{1,5}[A-Za-z]?"
_ENGLISH = (
    "street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|court|ct|place|pl|square|sq|terrace|way|close|crescent"
    "|gardens|highway|hwy|parkway|circle|row|mews|grove|walk|prospekt|prospect"
)
_LEADING = (
    r"ul|ulitsa|ulica|prospekt|pr-t|per|pereulok|rue|avenue|av|boulevard|bd|allée|place|chemin|quai|via|viale|piazza|corso"
    r"|calle|avenida|carrer|plaza|rua"
)
_GERMAN = "stra(?:ß|ss)e|str\\.|weg|platz|allee|gasse|damm|ufer|straat|laan|gracht|gatan|vägen|katu|iela"
_PARTICLES = r"(?:(?:de|du|des|la|le|del|della|dei|di|da|do|l'|d') ?){0,2}"
_HINT = re.compile(r"[A-Za-zß.,] [0-9]|[0-9][A-Za-z]?,? [A-Za-z]")
_ADDRESS = re.compile(
    rf"""(?<![\w.:/-])(?:{_UNIT.replace(" ?#", "[ ]?[#]")},?[ ])?(?:
      {_NUMBER},?[ ](?:(?:{_NAME}|[0-9]{{1,3}}(?:st|nd|rd|th))[ ]){{1,3}}(?i:{_ENGLISH})\b(?:[ ][NS][EW]\b)?
    | {_NUMBER},?[ ](?i:rue|avenue|boulevard|bd|allée|chemin|quai|place)[ ]{_PARTICLES}{_NAME}(?:[ ]{_NAME}){{0,2}}
    | (?i:{_LEADING})(?:\.[ ]?|(?<!via)(?<!per)[ ]){_PARTICLES}{_NAME}(?:[ ]{_PARTICLES}{_NAME}){{0,2}},?[ ](?:d(?:om|\.)?[ ]?)?{_NUMBER}
    | (?:{_NAME}[ ](?i:{_GERMAN}|street|st\.|ulitsa|ul\.|prospekt|pereulok|avenue|shosse)|{_NAME}(?i:{_GERMAN})),?[ ](?:d\.[ ]?)?{_NUMBER}
    | (?i:p\.?o\.?[ ]box)[ ][0-9]{{1,6}}
    )(?:\.?,?[ ](?:{_UNIT.replace(" ?#", "[ ]?[#]")}|[#][0-9]{{1,4}})){{0,3}}""",
    re.VERBOSE,
)
_POSTCODE = re.compile(
    r"[^\0\d]{0,45}?\b([A-Z]{1,2}[0-9][0-9A-Z]? ?[0-9][A-Z]{2}|[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]|[0-9]{4} ?[A-Z]{2}|[0-9]{2}-[0-9]{3}|[0-9]{5,6}(?:-[0-9]{4})?)\b"
)
_LATIN = re.compile(r"[a-z][a-zà-ÿß0-9 ,.'#/-]{8,}")


def find_spans(text: str, low: str) -> Iterator[tuple[int, int]]:
    done = 0
    for stretch in _LATIN.finditer(low):
        start = max(done, stretch.start() - 9)
        if not _HINT.search(low, start, stretch.end()):
            continue
        for match in _ADDRESS.finditer(text, start, stretch.end()):
            yield match.span()
            done = match.end()
            if postcode := _POSTCODE.match(text, match.end()):
                yield postcode.span(1)

"""IBAN: a country, two check digits modulo 97, and a length that the country fixes (ISO 13616, SWIFT's registry)."""

import re
from collections.abc import Iterator

from pipeline.detect.finding import Finding

_COUNTRIES = {
    15: "no",
    16: "be",
    18: "dk fi fk fo gl nl sd",
    19: "mk si",
    20: "at ba ee kz lt lu mn xk",
    21: "ch hr li lv",
    22: "bg bh cr de gb ge ie me rs va",
    23: "ae gi il iq om so tl",
    24: "ad cz es md pk ro sa se sk tn vg",
    25: "ly pt st",
    26: "is tr",
    27: "bi dj fr gr it mc mr sm",
    28: "al az by cy do gt hn hu lb ni pl sv",
    29: "br eg ps qa ua",
    30: "jo kw mu ye",
    31: "mt sc",
    32: "lc",
    33: "ru",
}
_LENGTHS = {country: length for length, countries in _COUNTRIES.items() for country in countries.split()}
_CHECK_DIGITS = re.compile(r"[0-9](?<=\b[a-z]{2}.)[0-9](?=(?:[ \n-]?[0-9a-z]){11})")
_MISTYPED = re.compile(r"[a-z]{2}[0-9]{2}(?:[ -]?[a-z]{4})?(?:[ -]?[a-z]{0,3}[0-9][0-9a-z]{0,29}){1,8}")


def is_valid(code: str) -> bool:
    if _LENGTHS.get(code[:2]) != len(code) or not (code.isascii() and code.isalnum()):
        return False
    return int("".join(str(int(character, 36)) for character in code[4:] + code[:4])) % 97 == 1


def find(text: str, low: str) -> Iterator[Finding]:
    for check_digits in _CHECK_DIGITS.finditer(low):
        start = check_digits.start() - 2
        length = _LENGTHS.get(low[start : start + 2])
        match = re.compile(rf"\w(?:[ \n-]?[0-9a-z]){{{length - 1}}}(?!\w)").match(low, start) if length else None
        if match and (is_valid(code := re.sub("[ \n-]", "", match[0])) or code[8:].isdigit()):
            yield Finding(*match.span(), "IBAN", "iban", code)
        elif "iban" in low[max(0, start - 20) : start].rpartition("\0")[2] and (match := _MISTYPED.match(low, start)):
            yield Finding(*match.span(), "IBAN", "iban-cue", re.sub("[ -]", "", match[0]))

"""Payment cards: an issuer's prefix and Luhn's check digit (ISO/IEC 7812-1)."""

import re
from collections.abc import Iterator

from pipeline.detect import number_context
from pipeline.detect.finding import Finding
from pipeline.detect.identifiers.digits import DASH, passes_luhn, spaced

SHAPE = spaced(16, 19, 18, 15)
FOUR_GROUPS = re.compile(rf"[0-9]{{4}}(?:(?:[ \n–-]{{1,2}}|{DASH}|\.)[0-9]{{4}}){{3}}(?![0-9]|-[0-9]{{4}})")
PRINTED = re.compile(rf"(?=[2-9]){FOUR_GROUPS.pattern}")
_FIFTH_GROUP = re.compile(r"(?: | ?[-–] ?)[0-9]{2,3}(?![0-9]|[-./,:][0-9]| [0-9]{3})")
_MONTH_AFTER = re.compile(" (?:янв|фев|мар|апр|мая|июн|июл|авг|сен|окт|ноя|дек|числ)")
_ISSUER = re.compile("(?:2[2-7]|4|5|6|35|8600|9)[0-9]*|3[47][0-9]{13}")
_STARRED = re.compile(r"[2-6](?<![0-9].)[0-9]{3}[ -]?(?:[0-9]{2})?(?:[ -]?[*xх•#.]){4,12}[ -]?[0-9]{4}(?![0-9])")


def is_valid(digits: str) -> bool:
    return len(digits) in (15, 16, 18, 19) and _ISSUER.fullmatch(digits) is not None and passes_luhn(digits)


def whole_end(low: str, start: int, end: int) -> int:
    """The end with the short fifth group of a card of 18 or 19 digits, unless that is a date or a sum."""
    group = _FIFTH_GROUP.match(low, end) if FOUR_GROUPS.fullmatch(low, start, end) else None
    if not group or number_context.has_unit(low, group.end()) or _MONTH_AFTER.match(low, group.end()):
        return end
    return group.end()


def find(text: str, low: str) -> Iterator[Finding]:
    """Cards as statements print them, with the middle starred out."""
    for match in _STARRED.finditer(low):
        yield Finding(*match.span(), "CARD", "card-starred", re.sub("[^0-9]+", "", match[0]))

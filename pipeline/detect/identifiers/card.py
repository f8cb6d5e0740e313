"""Payment cards: an issuer's prefix and Luhn's check digit (ISO/IEC 7812-1)."""

import re
from collections.abc import Iterator

from pipeline.detect.finding import Finding
from pipeline.detect.identifiers.digits import spaced

SHAPE = spaced(16, 19, 18, 15)
PRINTED = re.compile(r"[2-689][0-9]{3}(?:[ \n–-]{1,2}[0-9]{4}){3}(?![0-9]|-[0-9])")
_ISSUER = re.compile("(?:2[2-7]|4|5|6|35|8600|9)[0-9]*|3[47][0-9]{13}")
_STARRED = re.compile(r"[2-6](?<![0-9].)[0-9]{3}[ -]?(?:[0-9]{2})?(?:[ -]?[*xх•#.]){4,12}[ -]?[0-9]{4}(?![0-9])")


def is_valid(digits: str) -> bool:
    if len(digits) not in (15, 16, 18, 19) or not _ISSUER.fullmatch(digits):
        return False
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0


def find(text: str, low: str) -> Iterator[Finding]:
    """Cards as statements print them, with the middle starred out."""
    for match in _STARRED.finditer(low):
        yield Finding(*match.span(), "CARD", "card-starred", re.sub("[^0-9]+", "", match[0]))

"""ISIN, the public code of a security: a country, nine characters and a check digit (ISO 6166). It is nobody's."""

import re

from pipeline.detect.identifiers.digits import passes_luhn

_SHAPE = re.compile(r"(?<![0-9a-z])[a-z]{2}[0-9a-z]{9}[0-9](?![0-9a-z])")
_COUNTRIES = frozenset("ru us xs de gb fr nl ie lu ch ca jp cn hk kz by cy je ky bm vg".split())  # noqa: SIM905
_LENGTH = 12


def end_around(low: str, position: int) -> int | None:
    """Where an ISIN ends that this position falls in."""
    match = _SHAPE.search(low, max(0, position - _LENGTH + 1), position + _LENGTH + 1)
    if not match or not match.start() <= position < match.end() or match[0][:2] not in _COUNTRIES:
        return None
    return match.end() if passes_luhn("".join(str(int(character, 36)) for character in match[0])) else None

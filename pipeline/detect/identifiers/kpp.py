"""KPP: tax office (4), reason (2, may be letters) and serial (3), with no check digit (FNS order ММВ-7-6/435@)."""

import re

SHAPE = re.compile(r"[0-9]{4} ?[0-9a-zавекмнорстх]{2} ?[0-9]{3}(?![0-9])")
_USUAL = re.compile(r"(?!04|00)[0-9]{4}(?:01|02|43|45|50)0[0-9][1-9]")


def is_valid(digits: str) -> bool:
    """Whether the reason and the serial are those that nearly all organisations have."""
    return _USUAL.fullmatch(digits) is not None

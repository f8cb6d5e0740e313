"""SNILS: nine digits, and their weighted sum modulo 101 (the Pension Fund's rules of personal accounting)."""

import re

from pipeline.detect.identifiers.digits import DASH, is_digits, spaced, weighted_sum

SHAPE = spaced(11)
PRINTED = re.compile(rf"[0-9]{{3}}(?:{DASH}[0-9]{{3}}){{2}}(?:[ \n–-]{{0,2}}|{DASH})[0-9]{{2}}(?![0-9]|-[0-9])")


def is_valid(digits: str) -> bool:
    if len(digits) != 11 or not is_digits(digits):
        return False
    return weighted_sum(digits, (9, 8, 7, 6, 5, 4, 3, 2, 1)) % 101 % 100 == int(digits[9:])

"""OGRN (13 digits) and OGRNIP (15). The last digit is the rest modulo 11 or 13, modulo 10 (Minfin order 165н)."""

from pipeline.detect.identifiers.digits import is_digits, spaced

SHAPE = spaced(15, 13)


def is_valid(digits: str) -> bool:
    if not is_digits(digits):
        return False
    if len(digits) == 13 and digits[0] in "15" and digits[1] in "0123":
        return int(digits[:-1]) % 11 % 10 == int(digits[-1])
    return len(digits) == 15 and digits[0] == "3" and int(digits[:-1]) % 13 % 10 == int(digits[-1])

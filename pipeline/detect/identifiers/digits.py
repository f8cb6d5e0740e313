"""Small tools that the formats share."""

import re
from operator import mul

DASH = " ?[-–—/_·] ?"
"""What people put between the groups of a number, besides spaces."""
_NOT_DIGITS = re.compile("[^0-9]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_TWINS = str.maketrans("авекмнорстух", "abekmhopctyx")


def digits_of(value: str) -> str:
    return value if is_digits(value) else _NOT_DIGITS.sub("", value)


def is_digits(value: str) -> bool:
    return value.isascii() and value.isdigit()


def code_of(value: str) -> str:
    """The normal form of letters and digits, which people type in either alphabet."""
    return _NOT_ALPHANUMERIC.sub("", value.lower()).translate(_TWINS)


def weighted_sum(digits: str, weights: tuple[int, ...]) -> int:
    return sum(map(mul, map(int, digits), weights))


def passes_luhn(digits: str) -> bool:
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0


def spaced(*counts: int, joint: str = DASH) -> re.Pattern[str]:
    """A pattern for so many digits, in one piece or else in any groups. Narrow cells break a number over lines."""
    whole = [f"[0-9]{{{count}}}" for count in counts]
    grouped = [f"[0-9](?:(?:[ .\\n–-]{{0,2}}|{joint})[0-9]){{{count - 1}}}" for count in counts]
    return re.compile(f"(?:{'|'.join(whole + grouped)})(?![0-9])")

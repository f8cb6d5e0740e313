"""What a sheet may be called, and how a formula refers to it."""

import re
from collections.abc import Callable, Container
from itertools import count

SHEET = r"'(?P<quoted>(?:[^']++|'')++)'!|(?<![\w.\]])(?P<bare>[\w.]++(?::[\w.]++)?)!"
SHEET_REFERENCE = re.compile(SHEET)

_LIMIT = 31
_FORBIDDEN = re.compile(r"[\[\]:*?/\\\0-\x1f]")


def fit_sheet_name(name: str, taken: Container[str]) -> str:
    """`taken` holds names in lower case: Excel does not tell letter cases apart."""
    name = " ".join(_FORBIDDEN.sub(" ", name).split()).strip("' ") or "Лист"
    tails = (f" ({n})" if n > 1 else "" for n in count(1))
    options = (_shorten(name, _LIMIT - len(tail)).rstrip("' ") + tail for tail in tails)
    return next(option for option in options if option.lower() not in taken)


def _shorten(name: str, limit: int) -> str:
    """At a word's end where there is one: PERSON_12 must not become PERSON_1."""
    return name if len(name) <= limit else re.sub(r"\w*$", "", name[: limit + 1])[:limit] or name[:limit]


def sheets_in(reference: re.Match[str]) -> list[str]:
    """The sheet, or the first and last sheet, of a `SHEET` match."""
    return (reference["quoted"] or reference["bare"]).replace("''", "'").split(":")


def follow_sheets(reference: re.Match[str], rename: Callable[[str], str]) -> str:
    old = sheets_in(reference)
    new = list(map(rename, old))
    return reference[0] if new == old else "'" + ":".join(new).replace("'", "''") + "'!"

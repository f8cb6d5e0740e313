"""A document's number that is found once by its cue, and stands again with none: «№ 41-25», then «договор 41-25».

Such numbers are too short to spread over the vault, or even to be looked for among all the digits of their own text.
"""

import re
from collections.abc import Iterable, Iterator

from pipeline.detect import number_context
from pipeline.detect.finding import Finding
from pipeline.detect.identifiers.digits import code_of, digits_of

_CODE = re.compile(r"(?<![\w/.,-])(?=[\w/-]{0,12}[0-9])\w{1,20}(?:[/-]\w{1,20}){0,5}(?![\w/-]|[.,:][0-9])")
_NAMED = re.compile(r"(?i)(?:договор|дог\.|контракт|соглашени|клиент|дел[оауе]|полис|удостоверени)[^\n\0\d,;]{0,25}$")
_NOT_CODES = frozenset(["secret", "token", "bare-number"])
_LONGEST_KEY = 24
_MOST_SEARCHES = 20


def find(text: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    known = {
        found.key: max(re.findall("[0-9]+", text[found.start : found.end]), key=len, default="")
        for found in findings
        if found.type == "DOC" and found.rule not in _NOT_CODES and 3 <= len(found.key) <= _LONGEST_KEY
    }
    if len(known) <= _MOST_SEARCHES and not any(text.count(digits) > 1 for digits in known.values() if digits):
        return
    for code in _CODE.finditer(text):
        key = code_of(code[0])
        if key in known and _is_unmistakable(text, code):
            yield Finding(*code.span(), "DOC", "repeat", key)


def _is_unmistakable(text: str, code: re.Match[str]) -> bool:
    """«41-25» may also be a range, and «4125» a sum."""
    if number_context.has_unit(text[code.end() : code.end() + 20].lower(), 0):
        return False
    digits = digits_of(code[0])
    if len(digits) >= 5 or (len(digits) >= 3 and any(map(str.isalpha, code[0]))):
        return not digits.endswith("000")
    return _NAMED.search(text, max(0, code.start() - 40), code.start()) is not None

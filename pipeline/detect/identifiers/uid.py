"""The identifier of a credit contract: a UUID, a hyphen and a check digit (Bank of Russia regulation 758-П).

Layout often cuts it at a hyphen, and its head alone still identifies the contract.
"""

import re
from collections.abc import Iterator

from pipeline.detect.finding import Finding

_HEX = "[0-9a-fасе]"
_DASH = r"[ \n]{0,2}[-–][ \n]{0,2}"
_UID = re.compile(
    rf"-(?<=(?<![0-9a-zа-я]){_HEX}{{8}}-)[ \n]{{0,2}}{_HEX}{{4}}(?:{_DASH}{_HEX}{{4}}(?:{_DASH}{_HEX}{{4}}"
    rf"(?P<body>{_DASH}{_HEX}{{12}}(?P<check>-{_HEX})?)?)?)?(?![0-9a-zа-я])"
)
_CUED = re.compile(rf"(?:уид|uid)(?<![a-zа-я]...)[^\0\n0-9a-f]{{0,30}}\b({_HEX}{{8}}(?:-?{_HEX}){{4,26}})(?!\w)")
_CONTRACT = re.compile(r"уид|\buid|договор|кредит|займ|сделк|уникальн|contract|loan")
_TECHNICAL = re.compile(r"(?:request|req|trace|span|correlation|message|event|job|task|build|запрос|сообщени)\D{0,14}$")
_TWINS = str.maketrans("асе", "ace", " \n-–")


def normal_form(value: str) -> str:
    return value.lower().translate(_TWINS)


def find(text: str, low: str) -> Iterator[Finding]:
    for match in _UID.finditer(low):
        start = match.start() - 8
        key = normal_form(low[start : match.end()])
        before = low[max(0, start - 80) : start].rpartition("\0")[2]
        is_cut = not match["body"] and not key.isdigit() and not key.isalpha()
        is_cued = _CONTRACT.search(before) and (not key.isdigit() or "уид" in before)
        if match["check"] or ((is_cut or is_cued) and not _TECHNICAL.search(before)):
            yield Finding(start, match.end(), "UID", "uid", key)
    if "уид" in low or "uid" in low:
        for match in _CUED.finditer(low):
            yield Finding(*match.span(1), "UID", "uid-cue", normal_form(match[1]))

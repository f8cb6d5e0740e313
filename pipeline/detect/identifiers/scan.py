"""Runs every format over a text, the surest first."""

import re
from collections.abc import Iterable

from pipeline.detect import addresses
from pipeline.detect.finding import Finding
from pipeline.detect.identifiers import (
    birth,
    card,
    court,
    documents,
    email,
    handle,
    iban,
    ip,
    numbers,
    repeats,
    resume,
    secret,
    spoken,
    uid,
    url,
    vat,
    vehicle,
)

_FINDERS = (
    url.find,
    secret.find,
    email.find,
    court.find,
    uid.find,
    iban.find,
    vat.find,
    ip.find,
    birth.find,
    card.find,
    vehicle.find,
    documents.find,
    addresses.find_labelled,
    addresses.find,
    documents.find_lettered,
    numbers.find,
    documents.find_short,
    spoken.find,
    handle.find,
)
# Most of a large table is figures, and only these can find anything there.
_FIGURE_FINDERS = (court.find, uid.find, ip.find, card.find, documents.find, documents.find_lettered, numbers.find)
_LETTER = re.compile(r"[^\0-?]")  # Or any sign but the common punctuation.
_RESUME_FINDERS = (*_FINDERS[:3], resume.find, *_FINDERS[3:])


def find_identifiers(text: str, *, in_resume: bool = False) -> list[Finding]:
    """The identifiers in a `View.text`. One that lies wholly inside surer ones is left out."""
    low = text.lower()
    covered = bytearray(len(text))
    findings: list[Finding] = []

    def add(candidates: Iterable[Finding]) -> None:
        for found in candidates:
            if covered.find(0, found.start, found.end) >= 0:
                covered[found.start : found.end] = b"\1" * (found.end - found.start)
                findings.append(found)

    for find in _RESUME_FINDERS if in_resume else _FINDERS if _LETTER.search(text) else _FIGURE_FINDERS:
        add(find(text, low))
    add(repeats.find(text, findings[:]))
    return findings

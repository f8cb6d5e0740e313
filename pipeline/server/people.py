"""The people in RED's vault, as the review page lists them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pipeline.detect.doubts import is_doubtful
from pipeline.detect.people.keys import detail, fits
from pipeline.vault import editing
from pipeline.vault.store import Entry, Vault

_FULL_NAME = detail("surname|first|patronymic")


def current_entries(vault: Vault, query: str) -> list[Entry]:
    """What a search finds, or else all the people. Merged and retracted labels are left out."""
    people = (entry for entry in vault.entries() if entry.entity.type == "PERSON" and not is_doubtful(entry.entity))
    entries = editing.find(vault, query) if query else people
    current = [entry for entry in entries if editing.current_number(vault, entry) == entry.n]
    return sorted(current, key=lambda entry: (entry.entity.type, entry.entity.key))


def likely_same(entries: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Pairs of a fuller name and a shorter one that fits it, such as «Вера Лапшина» and «Лапшина В.»."""
    families = defaultdict(list)
    for entry in entries:
        if entry.entity.type == "PERSON" and (surname := entry.entity.key.partition("|")[0]):
            families[surname].append((detail(entry.entity.key), entry))
    for family in families.values():
        for said, short in family:
            if said < _FULL_NAME:
                fuller = (entry for more, entry in family if more > said)
                yield from ((entry, short) for entry in fuller if fits(entry.entity.key, short.entity.key))

"""The labels of doubts. Their keys are bare spellings, so they are looked for by their words."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pipeline.detect.doubts import is_doubtful
from pipeline.detect.finding import Entity
from pipeline.language.phrases import stem, stems
from pipeline.vault.store import Entry, Vault
from presets.policy import TYPES

_NUMBER = re.compile(r"[\d\W]+")


def doubts_in(vault: Vault) -> Iterator[Entry]:
    for type in TYPES:
        entries = vault.entries_numbered(type, (n for _, n in vault.keys_starting(type, "?")))
        yield from (entry for entry in entries.values() if is_doubtful(entry.entity))


def doubts_like(vault: Vault, value: str) -> list[Entry]:
    """The same words in any case form, or the same digits in any grouping."""
    wanted = _outline(value)
    return [entry for entry in doubts_in(vault) if _outline(entry.entity.original) == wanted]


def doubts_naming(vault: Vault, person: Entity) -> list[Entry]:
    """The person's surname, alone or with other words or initials of this name."""
    surname, words = stem(person.key.partition("|")[0]), stems(person.original)
    own = {*words, *(word[0] for word in words)}
    named = ((entry, set(stems(entry.entity.original))) for entry in doubts_in(vault))
    return [entry for entry, said in named if surname in said and said <= own]


def _outline(value: str) -> tuple[str, ...]:
    if not _NUMBER.fullmatch(value):
        return stems(value)
    digits = "".join(stems(value))
    return (digits[1:] if len(digits) == 11 and digits[0] in "78" else digits,)

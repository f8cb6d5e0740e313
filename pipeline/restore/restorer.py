"""Decide what each label of a text becomes, and keep the count."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from pipeline.detect.doubts import is_doubtful
from pipeline.detect.finding import Entity
from pipeline.labels import UNKNOWN
from pipeline.mask.edits import Edit, apply_edits
from pipeline.restore.mentions import Mention, find_mentions
from pipeline.vault.store import Vault
from presets.policy import TYPES

_RUSSIAN = re.compile("[а-яё]", re.IGNORECASE)
_QUOTED_NAME = re.compile(r'(?P<form>[^«"“„]{0,60}?) ?[«"“„](?P<name>.+)[»"”“]')
_OPENING_QUOTES = ("«", '"', "“", "„")


class Restorer:
    """Serves one answer, which may be many texts: paragraphs, cells or JSON strings."""

    def __init__(self, vault: Vault, inflect: bool) -> None:
        self.restored = self.unknown = 0
        self._vault = vault
        self._inflect = inflect
        self._entry = cache(vault.entry)

    def restore(self, text: str, escape: Callable[[str], str] = str) -> str:
        return apply_edits(text, (edit._replace(value=escape(edit.value)) for edit in self.edits(text)))

    def edits(self, text: str) -> list[Edit]:
        """The replacements that the text needs, in order."""
        found: list[tuple[Mention, Entity | None]] = []
        for mention in find_mentions(text):
            if entry := self._entry(mention.type, mention.n):
                found.append((mention, entry.entity))
                self.restored += 1
            elif mention.certain and not self._is_source_text(mention):
                found.append((mention, None))
                self.unknown += 1
        names = self._decline(text, found)
        return [
            Edit(mention.start, mention.end, names.get(mention.start) or _value(text, mention, entity))
            for mention, entity in found
        ]

    def _decline(self, text: str, found: Sequence[tuple[Mention, Entity | None]]) -> dict[int, str]:
        """Each person's name in its case, by where its label starts."""
        in_prose = ((mention, entity) for mention, entity in found if entity and not mention.in_file_name)
        # A doubt is stored in whatever case it was met, and may be no name at all.
        people = {mention.start: each for mention, each in in_prose if each.type == "PERSON" and not is_doubtful(each)}
        if not (self._inflect and people and _RUSSIAN.search(text)):
            return {}
        from pipeline.restore.cases import weigh_cases
        from pipeline.restore.declension import likeliest_form

        odds = weigh_cases(text, [mention for mention, _ in found], people)
        return {start: likeliest_form(person, odds[start]) for start, person in people.items()}

    def _is_source_text(self, mention: Mention) -> bool:
        """A template's own `[FIELD_1]` only looks like a label."""
        return mention.type not in TYPES and (mention.type, mention.n) in self._reserved

    @cached_property
    def _reserved(self) -> frozenset[tuple[str, int]]:
        return frozenset(self._vault.reserved())


def _value(text: str, mention: Mention, entity: Entity | None) -> str:
    if not entity:
        return UNKNOWN
    # Another program's mapping holds «ООО "Ромашка"» whole, while we leave the form and the quotes in the text.
    if entity.type == "ORG" and not is_doubtful(entity) and (quoted := _QUOTED_NAME.fullmatch(entity.original)):
        before = text[max(0, mention.start - 70) : mention.start]
        if before.endswith(_OPENING_QUOTES) and before[:-1].rstrip().endswith(quoted["form"]):
            return quoted["name"]
        if quoted["form"] and before.rstrip().endswith(quoted["form"]):
            return entity.original.removeprefix(quoted["form"]).lstrip()
    return entity.original

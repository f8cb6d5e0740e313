"""What a field holds: by its key, by the field before it, or by the values that the key has in other records.

CRM exports name a field in one value and fill it in the next: {"name": ..., "value": ...}.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from extractors.document import Field
from pipeline.detect import column_values
from pipeline.detect.headers import PEOPLE, kind_of
from pipeline.detect.people.cells import looks_like_name
from pipeline.detect.tables import LABEL, label_kind
from presets.words import words

_Key = tuple[tuple[str, ...], str]
# As mail and HTTP headers write it (RFC 5322). Its words are a day and a month, never names.
_TIMESTAMP = re.compile(
    r"(?:[A-Z][a-z]{2}, {1,2})?[0-9]{1,2} [A-Z][a-z]{2} [0-9]{4} [0-9:]{5,8}(?: [+\w()-]{1,6}){0,2}"
)


class FieldKinds:
    """Asked about a document's fields in their order."""

    def __init__(self, blocks: Iterable[object]) -> None:
        self._announced: str | None = None
        self._inside: tuple[str, ...] = ()
        self._by_values = _kinds_by_values(block for block in blocks if isinstance(block, Field))

    def of(self, field: Field) -> str | None:
        name = field.name.lower()
        if self._announced and field.parents[: len(self._inside)] != self._inside:
            self._announced = None
        if name in words("headers", "pair_values") and self._announced:
            return self._announced
        if name in words("headers", "pair_names"):
            self._announced, self._inside = label_kind(field.value, looks_like_name), field.parents
        if _TIMESTAMP.fullmatch(field.value):
            return LABEL
        return self._by_values.get((field.parents, field.name)) or kind_of(field.name, field.parents)


def _kinds_by_values(fields: Iterable[Field]) -> dict[_Key, str]:
    """The records of a list are a table, and each key is a column of it."""
    tables: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for field in fields:
        if field.value:
            tables[field.parents][field.name].append(field.value)
    kinds: dict[_Key, str] = {}
    for parents, columns in tables.items():
        samples = {name: column_values.sample_of(values) for name, values in columns.items()}
        announced = {name: kind_of(name, parents) for name in columns}
        has_passport = "PASSPORT" in announced.values()
        for name, sample in samples.items():
            if announced[name] not in (None, "PLAIN") or name.lower() in words("headers", "pair_values"):
                continue
            if has_passport and column_values.are_unit_codes(sample):
                kinds[parents, name] = "PASSPORT"
            elif kind := column_values.proven_kind(sample):
                kinds[parents, name] = kind
        if "DOB" not in announced.values():
            kinds |= {(parents, name): "DOB" for name in _birth_keys(samples, announced, parents)}
    return kinds


def _birth_keys(samples: dict[str, list[str]], announced: dict[str, str | None], parents: tuple[str, ...]) -> list[str]:
    of_children = column_values.speaks_of_children(parents)
    births = [
        name
        for name, sample in samples.items()
        if len(sample) > 1
        and announced[name] in (None, "PLAIN")
        and column_values.are_births(sample, name, is_plain=bool(announced[name]), of_children=of_children)
    ]
    has_people = bool(births) and (
        not PEOPLE.isdisjoint(announced.values())
        or any(2 * sum(map(looks_like_name, sample)) > len(sample) for sample in samples.values())
    )
    return births if has_people else []

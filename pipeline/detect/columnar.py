"""Containers that travel between processes as columns.

A large table makes a million findings and entities, and pickling them one by one takes longer than finding them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from operator import attrgetter, itemgetter
from typing import Any

from pipeline.detect.finding import Entity, Finding

_Columns = list[list[Any]]


class EntityList(list[Entity]):
    def __reduce__(self) -> tuple[Callable[[_Columns], Any], tuple[_Columns]]:
        return _entity_list, (_entity_columns(self),)


class EntitiesByKey(dict[tuple[str, str], Entity]):
    """By type and key."""

    def __reduce__(self) -> tuple[Callable[[_Columns], Any], tuple[_Columns]]:
        return _entities_by_key, (_entity_columns(self.values()),)


class FindingsByText(dict[int, Sequence[Finding]]):
    def __reduce__(self) -> tuple[Callable[..., Any], tuple[list[int], list[int], _Columns]]:
        found = list(chain.from_iterable(self.values()))
        columns = [list(map(attrgetter(name), found)) for name in Finding.__dataclass_fields__]
        return _findings_by_text, (list(self), list(map(len, self.values())), columns)


def _entity_columns(entities: Iterable[Entity]) -> _Columns:
    return [list(map(itemgetter(at), entities)) for at in range(len(Entity._fields))]


def _entities(columns: _Columns) -> Iterator[Entity]:
    return map(tuple.__new__, repeat(Entity), zip(*columns, strict=True))


def _entity_list(columns: _Columns) -> EntityList:
    return EntityList(_entities(columns))


def _entities_by_key(columns: _Columns) -> EntitiesByKey:
    return EntitiesByKey(zip(zip(*columns[:2], strict=True), _entities(columns), strict=True))


def _findings_by_text(indexes: list[int], sizes: list[int], columns: _Columns) -> FindingsByText:
    found = map(Finding, *columns)
    return FindingsByText(zip(indexes, map(tuple, map(islice, repeat(found), sizes)), strict=True))

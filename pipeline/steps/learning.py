"""The writer's two steps: give labels to what a document holds, then look up what the vault spreads into it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pipeline.detect.finding import Entity
from pipeline.vault.identity import by_type, give_labels
from pipeline.vault.store import Vault


@dataclass(frozen=True)  # No slots: they make pickling, done for each file, several times slower.
class Lesson:
    """All that the vault's writer needs of one document."""

    entities: Sequence[Entity] = field(repr=False)
    """In order of first mention. Those that the policy removes are left out, since nothing is stored of them."""
    candidates: Mapping[str, Entity | None] = field(repr=False)
    """The terms that the document would still show, and for a name, who it would be."""
    labels_seen: Sequence[tuple[str, int]]
    hidden: frozenset[str]
    removed: frozenset[str]


@dataclass(frozen=True)
class Known:
    """All that masking needs of the vault, for one document."""

    numbers: Mapping[str, Mapping[str, int]] = field(repr=False)
    """By type and key."""
    spread: Mapping[str, Entity] = field(repr=False)
    """The candidates that the vault knows, by term."""


def learn(lesson: Lesson, vault: Vault, origin: str = "") -> None:
    """Label the document's entities. Doing it again changes nothing."""
    with vault.transaction():
        vault.reserve(lesson.labels_seen)
        give_labels(lesson.entities, vault, origin)


def recall(lesson: Lesson, vault: Vault, origin: str = "") -> Known:
    """Call after `learn` for the whole batch. A known surname met alone gets a label of its own here."""
    spread: dict[str, Entity] = {}
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    with vault.transaction():
        for term, (type, n) in vault.owners(lesson.candidates).items():
            if type not in lesson.hidden:
                continue
            if person := lesson.candidates[term]:
                spread[term] = person
            elif entry := vault.entry(type, n):
                spread[term] = entry.entity
                numbers[type][entry.entity.key] = n
        people = [spread[term] for term in sorted(spread) if lesson.candidates[term] and "PERSON" not in lesson.removed]
        give_labels(people, vault, origin)
        for type, entities in by_type([*lesson.entities, *people]).items():
            numbers[type].update(vault.numbers(type, entities))
    return Known(dict(numbers), spread)

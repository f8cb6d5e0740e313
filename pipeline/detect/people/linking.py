"""Which mentions in one document are one person."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from pipeline.detect.finding import Entity
from pipeline.detect.people.keys import detail, make_key, parts_fit, without_capitals
from pipeline.detect.people.parsing import Name
from pipeline.detect.spread import person_terms
from pipeline.language.lexicon import full_names

_MOST_NAMESAKES = 50


@dataclass(slots=True)
class Person:
    name: Name = field(repr=False)
    gender: str
    forms: tuple[str, ...] = field(repr=False)

    def entity(self) -> Entity:
        name = self.name
        forms = tuple(dict.fromkeys(self.forms))
        return Entity("PERSON", name.key, " ".join(name.words), person_terms(name.key), name.roles, self.gender, forms)


def link_names(names: Iterable[Name]) -> dict[Name, Person]:
    """From the fullest names down, each joins the only person whom it fits, or else is a person of its own."""
    people: dict[Name, Person] = {}
    by_key: dict[str, Person] = {}
    index: dict[str, list[Person]] = defaultdict(list)
    for name in sorted(dict.fromkeys(names), key=_rank):
        person = by_key.get(name.key)
        if not person and (detail(name.key) < 6 or name.key.split("|")[1] in full_names()):
            person = _only_fit(name, index)
        if person:
            person.forms = tuple(dict.fromkeys(person.forms + name.forms))
            person.gender = person.gender or name.gender
            if person.name.words[0].isupper() and any(word.istitle() and word[1:2].isalpha() for word in name.words):
                person.name = person.name._replace(words=tuple(map(without_capitals, person.name.words)))
            if name.roles == "FP" and "F" not in person.name.roles:
                person.name = _completed(person.name, name)
                index[f"F{name.key.split('|')[1]}"].append(person)
        else:
            person = Person(name, name.gender, name.forms)
            for handle in _handles(name.key):
                index[handle].append(person)
        people[name] = by_key[name.key] = person
    return people


def _rank(name: Name) -> tuple[bool, int, bool, bool]:
    surname, first, _ = name.key.split("|")
    return len(surname) < 2, -detail(name.key), first in full_names(), not name.words[0].istitle()


def _handles(key: str) -> tuple[str, ...]:
    surname, first, patronymic = key.split("|")
    return f"S{surname}", f"F{first}" if len(first) > 1 else f"I{first}{patronymic}", f"P{patronymic}"


def _only_fit(name: Name, index: dict[str, list[Person]]) -> Person | None:
    surname, first, patronymic = name.key.split("|")
    if len(surname) > 1:
        # A foreign name met alone may have been read as the wrong part.
        handles = [f"S{surname}"] if first else [f"S{surname}", f"F{surname}"]
    elif first:
        handles = [f"F{each}" for each in (first, *full_names().get(first, ()))]
        handles += [f"I{first[0]}{patronymic[0]}"] if patronymic else [f"S{first}"]
    else:
        handles = [f"P{patronymic}"]
    if sum(len(index.get(handle, ())) for handle in handles) > _MOST_NAMESAKES:
        return None
    near = {id(person): person for handle in handles for person in index.get(handle, ())}.values()
    fitting = [person for person in near if _fits(name, person)]
    return fitting[0] if len(fitting) == 1 else None


def _fits(name: Name, person: Person) -> bool:
    surname, first, patronymic = name.key.split("|")
    known_surname, known_first, known_patronymic = person.name.key.split("|")
    if len(name.words) == 1:
        return name.roles != "F" or {name.gender, person.gender} != {"m", "f"} or first == known_first
    if {name.gender, person.gender} == {"m", "f"}:
        return False
    same_first = parts_fit(first, known_first) or known_first in full_names().get(first, ())
    return same_first and parts_fit(patronymic, known_patronymic) and parts_fit(surname, known_surname)


def _completed(with_initials: Name, given: Name) -> Name:
    """«Ветрова А. И.» and «Анна Игоревна» are «Ветрова Анна Игоревна»."""
    surname = [word for word, role in zip(with_initials.words, with_initials.roles, strict=True) if role == "S"]
    key = make_key(with_initials.key.split("|")[0], *given.key.split("|")[1:])
    return Name((*surname, *given.words), "S" * len(surname) + "FP", given.gender, key, ())

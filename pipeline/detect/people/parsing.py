"""Read one mention of a person: which word is which part, the gender, and the nominative."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from operator import add, getitem
from typing import NamedTuple

from pipeline.detect.people.keys import make_key
from pipeline.detect.people.latin import is_latin_first_name, is_latin_surname
from pipeline.language.declension import CASES, NOMINATIVE, lemmas_of
from pipeline.language.lexicon import PATRONYMIC_ENDING, fold, full_names, grammemes, is_first_name, look_up, readings
from pipeline.language.memo import memo
from pipeline.language.natasha_data import name_list, word_ids
from presets.words import words

Support = Mapping[tuple[str, str], int]
"""For a nominative and a gender, how strongly the rest of the document speaks for it: 1 is not at all."""

_ORDERS = {1: ("S", "F", "P"), 2: ("FS", "SF", "FP"), 3: ("SFP", "FPS", "FXS", "SFX")}
_MASCULINE = re.compile(r"..(?:[ое]в|[иы]н|[сц]кий|ый)$")
_FEMININE = re.compile(r"..(?:[ое]ва|[иы]на|[сц]кая|ная)$")
_OBLIQUE = re.compile(r"..(?:(?:[ое]в|[иы]н)(?:у|ым|е|ой)|[сц]к(?:ого|ому|им|ом|ой|ую)|ом|ем)$")
_FAMILY = re.compile(r"..(?:[ое]в|ин)ы(?:х|ми)?$")
_ALL_CASES = frozenset(CASES)
_SLOTS = [(gender, case) for gender in "mf" for case in CASES]
_WOMEN = len(CASES)
_Guess = tuple[str, str, Collection[int], float]
"""A nominative, its gender, the cases in which it gives the word, and how plausible it is."""
_Choice = tuple[list[float], list[str]]


class Name(NamedTuple):
    words: tuple[str, ...]
    """In the nominative, spelt as in the source."""
    roles: str
    gender: str
    key: str
    forms: tuple[str, ...]
    """The source's words where they differ from the nominative."""

    def __repr__(self) -> str:
        return f"Name({self.roles})"


def parse_name(
    written: Sequence[str], support: Support, *, cases: frozenset[int] = _ALL_CASES, gender: str = "", roles: str = ""
) -> Name:
    """`cases` and `gender` are what the sentence suggests; they settle «Иванова», his genitive or her nominative."""
    lower = [fold(word) for word in written]
    roles = roles or assign_roles(written, lower)
    choices = [_options(word, role).choose(support) for word, role in zip(lower, roles, strict=True)]
    totals = _priors(cases, gender)
    for weights, _ in choices:
        totals = list(map(add, totals, weights))
    best_man, best_woman = max(totals[:_WOMEN]), max(totals[_WOMEN:])
    as_man, as_woman = (
        [lemmas[slot] for _, lemmas in choices] for slot in (totals.index(best_man), totals.index(best_woman, _WOMEN))
    )
    margin = best_man - best_woman
    lemmas = as_man if margin >= 0 else as_woman
    certain = abs(margin) > 1.5 or as_man != as_woman
    nominative = tuple(map(_respell, lemmas, written))
    forms = tuple(word for word, lemma in zip(written, nominative, strict=True) if word != lemma)
    return Name(nominative, roles, ("m" if margin >= 0 else "f") if certain else "", _key(lemmas, roles), forms)


def is_initials(word: str) -> bool:
    return len(word) == 1 or "." in word


def assign_roles(written: Sequence[str], lower: Sequence[str]) -> str:
    roles = [""] * len(lower)
    mixed_case = not all(word.isupper() for word in written)
    for index, word in enumerate(lower):
        if is_initials(word) or (len(word) == 2 and mixed_case and written[index].isupper()):
            roles[index] = "I"
        elif index > 1 and word in words("people", "patronymic_particles"):
            roles[index - 1 : index + 1] = "X", "X"
        elif (
            word in words("people", "particles")
            and len(lower) > 1
            and (written[index].islower() or 0 < index < len(lower) - 1)
        ):
            roles[index] = "X"
    free = [index for index, role in enumerate(roles) if not role]
    orders = _ORDERS.get(len(free)) or ["F" + "X" * (len(free) - 2) + "S", "SFP" + "X" * (len(free) - 3)]
    if "I" in roles and len(free) == 1:
        orders = (
            ["F"]
            if sum(map(str.isalpha, "".join(lower))) == len(lower[free[0]]) + 1
            and free[0] == 0
            and _affinity(lower[0])["F"] > 2.5 > _affinity(lower[0])["S"]
            else ["S"]
        )
    if free:
        affinities = [_affinity(lower[index]) for index in free]
        best = max(orders, key=lambda order: sum(map(getitem, affinities, order)))
        for index, role in zip(free, best, strict=True):
            roles[index] = role
    return "".join(roles)


@memo
def _affinity(text: str) -> dict[str, float]:
    word = look_up(text)
    if word.latin:
        first = is_latin_first_name(word)
        return {
            "F": 3 * first,
            "S": 1 + 2 * is_latin_surname(word),
            "P": 4 if text.endswith(("vich", "vna")) else -5,
            "X": 0,
        }
    return {
        "F": 2 * word.first + 1.5 * word.first_usage + (word.first and word.known and not word.surname),
        "S": 0.5 + 1.2 * word.surname + word.surname_shaped * 0.8 + 1.5 * word.surname_usage,
        "P": 3.5 if word.patronymic or PATRONYMIC_ENDING.search(text) else -5,
        "X": 0.5,
    }


@cache
def _priors(cases: frozenset[int], gender: str) -> list[float]:
    return [0.6 * (case == NOMINATIVE) + 1.2 * (case in cases) + 2 * (each == gender) for each, case in _SLOTS]


class _Options:
    """The nominatives that a word can be a form of. A slot is a gender and a case."""

    def __init__(self, word: str, guesses: Iterable[_Guess]) -> None:
        self._word, self._guesses = word, list(guesses)
        self._supportable = {(lemma, gender) for lemma, gender, _, _ in self._guesses}
        self._unsupported = self._best({})

    def choose(self, support: Support) -> _Choice:
        """For each slot, how plausible the best nominative is, and that nominative."""
        if support and any(support.get(key, 1) != 1 for key in self._supportable):
            return self._best(support)
        return self._unsupported

    def _best(self, support: Support) -> _Choice:
        weights, lemmas = [-6.0] * len(_SLOTS), [self._word] * len(_SLOTS)
        for lemma, gender, cases, weight in self._guesses:
            weight += support.get((lemma, gender), 1) - 1
            offset = _WOMEN if gender == "f" else 0
            for case in cases:
                if weight > weights[offset + case]:
                    weights[offset + case], lemmas[offset + case] = weight, lemma
        return weights, lemmas


@lru_cache(maxsize=50_000)
def _options(word: str, role: str) -> _Options:
    return _Options(word, _guesses(word, role))


def _guesses(word: str, role: str) -> Iterator[_Guess]:
    if role == "I" or word[0] < "а" or (role == "S" and _FAMILY.search(word)):
        yield from ((word, gender, _ALL_CASES, 0) for gender in "mf")
        return
    head, hyphen, tail = word.rpartition("-")
    for lemma, gender, cases in lemmas_of(tail or word):
        weight = _plausibility(lemma, gender, role)
        if not head:
            yield hyphen + lemma, gender, cases, weight
            continue
        # Both halves of «Петровой-Водкиной» decline, but only the second of «Корж-Залесской».
        _, halves = _options(head, role).choose({})
        yield from ((halves[_SLOTS.index((gender, case))] + hyphen + lemma, gender, [case], weight) for case in cases)
    if role == "F" and not head and word not in words("people", "short_names"):  # «Лев» is no call to a «Лёва».
        for lemma, tag in readings(word):
            if {"voct", "Name"} <= tag.grammemes and (lemma in full_names() or not is_first_name(word)):
                yield from ((lemma, gender, [NOMINATIVE], 5.5) for gender in "mf")
    if role in "FX" and not look_up(tail or word).known:  # Foreign first names often do not decline.
        yield from ((word, gender, _ALL_CASES, -1) for gender in "mf")


def _plausibility(lemma: str, gender: str, role: str) -> float:
    tags = [tag for tag in grammemes(lemma) if "nomn" in tag and "sing" in tag]
    wanted = {"S": "Surn", "P": "Patr"}.get(role, "Name")
    genders = {"m" if "masc" in tag else "f" if "femn" in tag else "mf" for tag in tags if wanted in tag}
    fits = any(gender in each for each in genders)
    in_news = lemma in word_ids()
    if role == "P":
        return 4 if fits or lemma.endswith(("ич", "ыч") if gender == "m" else "на") else -3
    if role != "S":
        if lemma in words("people", "short_names"):
            return 6 if fits else -2
        if lemma in full_names():
            return 3 + any(full.endswith(("а", "я", "ь")) == (gender == "f") for full in full_names()[lemma]) * 2
        if genders:
            return 4 + is_first_name(lemma) if fits else -2
        return 2 * is_first_name(lemma) + in_news + (lemma.endswith(("а", "я")) == (gender == "f"))
    if _MASCULINE.search(lemma) or _FEMININE.search(lemma):
        russian = bool((_MASCULINE if gender == "m" else _FEMININE).search(lemma))
        foreign_woman = gender == "f" and lemma.endswith("ин")
        return 4 + 0.3 * fits + 0.3 * in_news if russian else 0.5 if foreign_woman else -2
    listed = lemma in name_list("last")
    usage = look_up(lemma).surname_usage + look_up(lemma).first_usage if in_news else 0
    return (
        2 * fits + listed + in_news * (0.5 + usage) + 0.5 * bool(tags) - 2 * bool(_OBLIQUE.search(lemma) and not fits)
    )


def _respell(lemma: str, written: str) -> str:
    """The nominative with the source's capitals and ё."""
    if lemma == fold(written):
        return written
    if "-" in lemma and lemma.count("-") == written.count("-"):
        return "-".join(map(_respell, lemma.split("-"), written.split("-")))
    shared = 0
    for letter, original in zip(lemma, written, strict=False):
        if letter != fold(original):
            break
        shared += 1
    rest = lemma[shared:]
    return written[:shared] + (rest.upper() if written.isupper() else rest)


def _key(lemmas: Sequence[str], roles: str) -> str:
    parts = dict.fromkeys("SFPIX", "")
    for lemma, role in zip(lemmas, roles, strict=True):
        parts[role] = f"{parts[role]} {lemma}".lstrip()
    initials = [letter for letter in parts["I"] if letter.isalpha()]
    first, patronymic = parts["F"], parts["P"]
    middle = [word for word in parts["X"].split() if word not in words("people", "particles")]
    if not patronymic and middle:
        patronymic = middle[0]
    first = first or (initials.pop(0) if initials else "")
    if initials and not parts["S"] and not patronymic:  # «Анна В.»
        return make_key(initials[0], first, "")
    return make_key(parts["S"], first, patronymic or "".join(initials[:1]))

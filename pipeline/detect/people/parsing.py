"""Read one mention of a person: which word is which part, the gender, and the nominative."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from pipeline.detect.lexicon import PATRONYMIC_ENDING, fold, full_names, is_first_name, look_up, readings
from pipeline.detect.natasha_data import name_list, word_ids
from pipeline.detect.people.declension import CASES, NOMINATIVE, lemmas_of
from pipeline.detect.people.keys import make_key
from pipeline.detect.people.latin import is_latin_first_name, is_latin_surname
from presets.words import words

Support = Mapping[tuple[str, str], int]
"""For a nominative and a gender, how strongly the rest of the document speaks for it: 1 is not at all."""

_ORDERS = {1: ("S", "F", "P"), 2: ("FS", "SF", "FP"), 3: ("SFP", "FPS", "FXS", "SFX")}
_MASCULINE = re.compile(r"..(?:[ое]в|[иы]н|[сц]кий|ый)$")
_FEMININE = re.compile(r"..(?:[ое]ва|[иы]на|[сц]кая|ная)$")
_OBLIQUE = re.compile(r"..(?:(?:[ое]в|[иы]н)(?:у|ым|е|ой)|[сц]к(?:ого|ому|им|ом|ой|ую)|ом|ем)$")
_FAMILY = re.compile(r"..(?:[ое]в|ин)ы(?:х|ми)?$")
_ALL_CASES = frozenset(CASES)


@dataclass(frozen=True, slots=True)
class Name:
    words: tuple[str, ...] = field(repr=False)
    """In the nominative, spelt as in the source."""
    roles: str
    gender: str
    key: str = field(repr=False)
    forms: tuple[str, ...] = field(repr=False)
    """The source's words where they differ from the nominative."""


def parse_name(
    written: Sequence[str], support: Support, *, cases: frozenset[int] = _ALL_CASES, gender: str = "", roles: str = ""
) -> Name:
    """`cases` and `gender` are what the sentence suggests; they settle «Иванова», his genitive or her nominative."""
    lower = [fold(word) for word in written]
    roles = roles or assign_roles(written, lower)
    options = [_options(word, role) for word, role in zip(lower, roles, strict=True)]
    scored: dict[str, tuple[float, list[str]]] = {}
    for each in "mf":
        for case in CASES:
            total, lemmas = (0.6 * (case == NOMINATIVE) + 1.2 * (case in cases) + 2 * (each == gender)), []
            for word, choices in zip(lower, options, strict=True):
                weight, lemma = -6.0, word
                for guess, guess_weight in choices.get((each, case), ()):
                    guess_weight += support.get((guess, each), 1) - 1
                    if guess_weight > weight:
                        weight, lemma = guess_weight, guess
                total += weight
                lemmas.append(lemma)
            if each not in scored or total > scored[each][0]:
                scored[each] = total, lemmas
    margin = scored["m"][0] - scored["f"][0]
    lemmas = scored["m" if margin >= 0 else "f"][1]
    certain = abs(margin) > 1.5 or scored["m"][1] != scored["f"][1]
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
        best = max(
            orders,
            key=lambda order: sum(_affinity(lower[index])[role] for index, role in zip(free, order, strict=True)),
        )
        for index, role in zip(free, best, strict=True):
            roles[index] = role
    return "".join(roles)


@lru_cache(maxsize=50_000)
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


@lru_cache(maxsize=50_000)
def _options(word: str, role: str) -> dict[tuple[str, int], list[tuple[str, float]]]:
    """For each gender and case, the nominatives that the word can be a form of, and how plausible each is."""
    options: dict[tuple[str, int], list[tuple[str, float]]] = {}
    if role == "I" or word[0] < "а" or (role == "S" and _FAMILY.search(word)):
        return {(gender, case): [(word, 0)] for gender in "mf" for case in CASES}
    head, hyphen, tail = word.rpartition("-")
    for lemma, gender, cases in lemmas_of(tail or word):
        weight = _plausibility(lemma, gender, role)
        for case in cases:
            # Both halves of «Петровой-Водкиной» decline, but only the second of «Корж-Залесской».
            first_half = (
                max(_options(head, role).get((gender, case), [(head, 0.0)]), key=lambda each: each[1])[0]
                if head
                else ""
            )
            options.setdefault((gender, case), []).append((first_half + hyphen + lemma, weight))
    tail_word = look_up(tail or word)
    if role == "F" and not head:
        for lemma, tag in readings(word):
            if (
                "voct" in tag.grammemes
                and "Name" in tag.grammemes
                and (lemma in full_names() or not is_first_name(word))
            ):
                for gender in "mf":
                    options.setdefault((gender, NOMINATIVE), []).append((lemma, 5.5))
    if role in "FX" and not tail_word.known:  # Foreign first names often do not decline.
        for gender in "mf":
            for case in CASES:
                options.setdefault((gender, case), []).append((word, -1))
    return options


def _plausibility(lemma: str, gender: str, role: str) -> float:
    tags = [tag.grammemes for _, tag in readings(lemma) if "nomn" in tag.grammemes and "sing" in tag.grammemes]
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
    usage = look_up(lemma).surname_usage + look_up(lemma).first_usage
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
    parts = {
        role: " ".join(lemma for lemma, each in zip(lemmas, roles, strict=True) if each == role) for role in "SFPIX"
    }
    initials = [letter for letter in parts["I"] if letter.isalpha()]
    first, patronymic = parts["F"], parts["P"]
    middle = [word for word in parts["X"].split() if word not in words("people", "particles")]
    if not patronymic and middle:
        patronymic = middle[0]
    first = first or (initials.pop(0) if initials else "")
    if initials and not parts["S"] and not patronymic:  # «Анна В.»
        return make_key(initials[0], first, "")
    return make_key(parts["S"], first, patronymic or "".join(initials[:1]))

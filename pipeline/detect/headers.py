"""What a column header, a row label, a key or the name of a form field says about its values."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from pipeline.detect.cue_table import CueTable
from pipeline.detect.view import View
from presets.words import word_file, words

IDENTIFIERS = frozenset(
    "PHONE EMAIL TG URL ADDRESS DOB INN OGRN KPP SNILS PASSPORT DOC CARD ACCOUNT IBAN VAT UID IP".split()  # noqa: SIM905
)

_HUMP = re.compile(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=[A-ZА-Я]{2})(?=[A-ZА-Я][a-zа-я]{2})")
_WORD = re.compile(r"[a-zа-я]+")
_NAME_PARTS = frozenset(["SURNAME", "FIRST_NAME", "PATRONYMIC", "PERSON"])
_LONGEST = 200
_MOST_WORDS = 14


def kind_of(name: str, parents: Sequence[str] = ()) -> str | None:
    """An identifier type, PERSON, ROLE, SURNAME, FIRST_NAME, PATRONYMIC, ORG, PARTY, ITEM, PLAIN or None."""
    if len(name) > _LONGEST:
        return None
    return _kind(name, tuple(parents[-2:]))


@lru_cache(maxsize=20_000)
def _kind(name: str, parents: tuple[str, ...]) -> str | None:
    header = _words_of(name)
    if len(header) > _MOST_WORDS:
        return None
    if parents and words("headers", "neutral").issuperset(header):
        inherited = kind_of(parents[-1], parents[:-1])
        if inherited in IDENTIFIERS or {"номер", "number", "no", "num", "title"}.isdisjoint(header):
            return "PERSON" if inherited == "TG" and "name" in header else inherited
    kind = _whole_headers().get(" ".join(header)) or _by_phrases(header)
    if kind in ("ROLE", "FIRST_NAME") and parents and kind_of(parents[-1]) in ("PLAIN", "ITEM"):
        return None  # The «from» and «to» of a period.
    return kind


def _words_of(name: str) -> list[str]:
    return _WORD.findall(_HUMP.sub(" ", View(name).text).lower())


def _by_phrases(header: list[str]) -> str | None:
    hits = [(start, meaning) for start, _, meaning in _phrases().scan(header)]
    values = [meaning for _, meaning in hits if meaning in IDENTIFIERS or meaning in _NAME_PARTS or meaning == "PLAIN"]
    holders = [meaning.removeprefix("holder ") for _, meaning in hits if meaning.startswith("holder ")]
    if values:
        return _value_kind(header, values)
    if not holders or any(meaning == "free" for _, meaning in hits) or {"номер", "number"} & set(header):
        return None
    if holders[0] in ("PARTY", "PERSON") and header[0] == "имя":
        return "PERSON"
    if {"PERSON", "ORG"} <= set(holders) and "или" in header:
        return "PARTY"
    return holders[-1] if header[0].isascii() else holders[0]


def _value_kind(header: list[str], values: list[str]) -> str | None:
    personal = [value for value in values if value != "PLAIN"]
    if not personal:
        return "PLAIN"
    if header[0].isascii():  # English puts the head last: «email address», «passport issue date».
        if values[-1] == "PLAIN" and personal[0] != "DOB":
            return "PLAIN"
    elif values[0] == "PLAIN":
        # «Должность, ФИО» lists two things, «Дата выдачи паспорта» names one.
        return (
            personal[0]
            if personal[0] in ("PERSON", "SURNAME", "ADDRESS", "DOB") and header[0] != "код"
            else (personal[0] if header[-1] in ("телефон", "инн", "снилс", "паспорт", "email") else "PLAIN")
        )
    elif "выдачи" in header and "дата" in header and not {"серия", "номер"} & set(header):
        return "PLAIN"
    if personal[0] in _NAME_PARTS:
        if "наименование" in header:
            return "PARTY"
        return "PERSON" if len(_NAME_PARTS.intersection(personal)) > 1 else personal[0]
    if personal[0] == "ADDRESS" and {"сайта", "web", "url", "сервера", "страницы", "ячейки", "хранения"} & set(header):
        return None
    return personal[0]


@cache
def _whole_headers() -> dict[str, str]:
    listed = word_file("headers")["whole"].items()
    return {header.strip(): kind for kind, headers in listed for header in headers.split(",")}


@cache
def _phrases() -> CueTable:
    lists = word_file("headers")
    holders = {f"holder {kind}": phrases for kind, phrases in lists["holders"].items()}
    return CueTable({**lists["values"], "PLAIN": lists["plain"], **holders, "free": lists["free"]})

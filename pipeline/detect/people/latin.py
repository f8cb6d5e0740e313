"""Names in Latin letters: Russian ones transliterated, and foreign ones."""

import re
from functools import cache
from itertools import filterfalse

from pipeline.language.lexicon import Word, look_up, used_as_first_names
from pipeline.language.memo import memo
from pipeline.language.natasha_data import name_list
from presets.words import words

_SOUNDS = str.maketrans("абвгдежзийклмнопрстуфхцчшщыэюя", "abvgdeZziiklmnoprstufhcCSSieua", "ъь")
_SPELLINGS = {
    "shch": "S",
    "sch": "S",
    "sh": "S",
    "tch": "C",
    "ch": "C",
    "zh": "Z",
    "kh": "h",
    "ts": "c",
    "tz": "c",
    "ph": "f",
    "ck": "k",
    "x": "ks",
    "w": "v",
    "q": "k",
    "y": "i",
    "j": "i",
    "ou": "u",
    "'": "",
}
_SPELLING = re.compile("|".join(_SPELLINGS))
_GLIDE = re.compile(r"i+(?=[aeou])|(?<=[a-zA-Z])(?<=i)i+")
_DOUBLE = re.compile(r"(.)(?=\1)")
_RUSSIAN_SURNAME = re.compile(
    r"...(?:[oe]va?|[oe]wa|sk(?:iy|ii|yi|y|i|aya|aia|aja)|enko|chuk|[oe][vw]i(?:ch|cz|tsch)|[oe][vw]na|shvili|dze"
    r"|o[gğ]lu)$|^(?:o'|mc)..."
)


@memo
def skeleton(word: str) -> str:
    """What all usual transliterations of a lower-case word have in common with it: «юлия», "yulia", "iuliia"."""
    return _blurred(_SPELLING.sub(lambda letters: _SPELLINGS[letters[0]], word) if word.isascii() else _sounds(word))


def _sounds(russian: str) -> str:
    return russian.translate(_SOUNDS).replace("ts", "c")


def _blurred(sounds: str) -> str:
    return _DOUBLE.sub("", _GLIDE.sub("", sounds))


def is_latin_first_name(word: Word) -> bool:
    if word.is_in("people", "latin_first_names"):
        return True
    if word.stop or word.common or word.is_in("organisations", "technologies") or len(word.text) < 4:
        return False
    names = [look_up(name) for name in _first_names().get(skeleton(word.text), ())]
    if any(name.known and name.first and name.first_usage > 0.9 for name in names) or _is_everyday(names):
        return True
    # Rare names spell English words ("Data", "Mail"), so a word of the news must itself be used as a name.
    return any(name.first_usage > 0.5 for name in names) and (not word.in_news or word.first_usage > 0.3)


def _is_everyday(names: list[Word]) -> bool:
    return any(name.text in words("people", "short_names") and name.only_a_name for name in names)


def is_latin_surname(word: Word) -> bool:
    return bool(_RUSSIAN_SURNAME.search(word.text)) and word.place_usage < 0.5


def could_be_latin_name(word: Word) -> bool:
    """There is no English dictionary here, but Russian news quotes enough English to know its ordinary words."""
    if word.stop or word.common or not word.latin or word.is_in("organisations", "technologies") or len(word.text) < 3:
        return False
    return not word.in_news or word.first_usage + word.surname_usage > 0.3


@cache
def _first_names() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    names = list(
        filterfalse(str.isascii, name_list("first").union(words("people", "short_names"), used_as_first_names()))
    )
    for name, sounds in zip(names, _blurred(_sounds("\n".join(names))).split("\n"), strict=True):
        table.setdefault(sounds, []).append(name)
    return table

"""The gate's own suspicion of names. It reads the dictionaries, and uses neither the NER nor the detector's findings."""

import re
from collections.abc import Iterator

from pipeline.detect.lexicon import Word, everyday_names, is_listed_surname, look_up
from pipeline.detect.memo import memo
from pipeline.detect.people.latin import is_latin_first_name, is_latin_surname
from pipeline.detect.pieces import Pieces, stretches
from pipeline.gate.columns import Columns
from presets.words import words

_WORD = re.compile(r"([^\W\d_]{2,60}(?:-[^\W\d_]{2,60})?)")
_INITIALS = re.compile(r"\.(?<=(?<![\w.-])[А-Я]\.)(?P<second> ?[А-Я]\.)?")
_BEFORE_INITIALS = re.compile(r"(?<![\w.])([А-Я][А-я-]{1,40}) $")
_AFTER_INITIALS = re.compile(r" ?([А-Я][А-я-]{1,40})")
_FORM_CAPTION = re.compile(r"Ф\. ?И\.|И\. ?О\.|М\. ?П\.|Т\. ?[ЕКДПЧ]\.|Н\. ?Э\.")
_WORD_BEFORE = re.compile(r"([А-я]+)\W+(?:(?:по|ПО) )?$")
_QUOTED_AFTER = re.compile(r"([А-я]+) [«\"“„](?:[А-я]+ ){0,2}$")
_THINGS = ("eponymous", "surely_eponymous", "goods", "car_makes", "place_nouns")
_PEOPLE_COLUMNS = ("PERSON", "SURNAME", "FIRST_NAME", "PATRONYMIC")
_SURE_IN_LOWER_CASE = 0.85
_IF_PLACED = "if_placed"
"""A word that is doubted only where it stands as a name would."""


def doubtful_names(text: str) -> Iterator[tuple[int, int, str]]:
    """Each name-like stretch of a view's text that nothing explains, with the rule that doubts it."""
    yield from _with_initials(text)
    columns = Columns(text)
    for offset, stretch in stretches(text):
        pieces = Pieces(_WORD, stretch)
        for index, rule in pieces.judged(_suspicion):
            start, end = (offset + bound for bound in pieces.span(index))
            if rule == _IF_PLACED:
                if _is_placed_as_a_name(pieces, index) or _fills_a_name_cell(text, start, end, columns):
                    yield start, end, "surname"
            elif not _is_a_thing(text, start, end) and (rule == "patronymic" or columns.kind_at(start) != "ITEM"):
                yield start, end, rule


def _with_initials(text: str) -> Iterator[tuple[int, int, str]]:
    for initials in _INITIALS.finditer(text):
        start, end = initials.start() - 1, initials.end()
        if _FORM_CAPTION.match(text, start):
            continue
        for beside in (_BEFORE_INITIALS.search(text, max(0, start - 45), start), _AFTER_INITIALS.match(text, end)):
            word = beside and look_up(beside[1].lower())
            if beside and word and _takes_initials(word, both=bool(initials["second"])):
                yield min(start, beside.start()), max(end, beside.end(1)), "name_with_initials"
                break


def _takes_initials(word: Word, *, both: bool) -> bool:
    return not word.stop and ((word.nominal or not word.common) if both else word.score > 0.3 and not word.place)


@memo
def _suspicion(written: str) -> str:
    word = look_up(written.lower())
    if word.stop or word.is_in("people", "car_makes"):
        return ""
    if word.latin:
        is_name = written[0].isupper() and len(written) > 3 and (is_latin_first_name(word) or is_latin_surname(word))
        return "" if not is_name else "surname" if is_latin_surname(word) else "first_name"
    if _is_name_anywhere(word, written):
        return "patronymic" if word.patronymic else "first_name" if word.first else "surname"
    may_be_one = word.named or not word.known or (word.nominal and is_listed_surname(word.text))
    return _IF_PLACED if written[0].isupper() and may_be_one else ""


def _is_name_anywhere(word: Word, written: str) -> bool:
    if len(written) < 4 or word.place or word.org:
        return False
    if written.islower():
        return word.only_a_name and word.known and word.score > _SURE_IN_LOWER_CASE
    if word.only_a_name:
        return word.score >= 0.55
    return word.score > 0.8 and word.place_usage < 0.05


def _is_placed_as_a_name(pieces: Pieces, index: int) -> bool:
    """Inside a sentence: an everyday first name, or a word after a role or a title that can only be a surname."""
    written, before = pieces.words[index], pieces.words[index - 1]
    if not index or pieces.gap(index - 1) != " " or not written.istitle():
        return False
    word, cue = look_up(written.lower()), look_up(before.lower())
    if word.place or word.org or word.place_usage > 0.1:
        return False
    if cue.is_in("people", "roles"):
        return word.score > 0.04 and (word.named or not word.in_news) and word.text not in words("people", "particles")
    is_everyday = word.text in everyday_names() and not word.is_in("people", "names_of_things")
    return is_everyday and before.islower() and not any(cue.is_in("people", key) for key in _THINGS)


def _fills_a_name_cell(text: str, start: int, end: int, columns: Columns) -> bool:
    opens_cell = text.endswith("| ", 0, start)
    abbreviation = end - start <= 4 and text[start:end].isupper()
    closes = text.startswith(" |", end) or (text[end : end + 1] == " " and text[end + 1 : end + 2].isupper())
    return opens_cell and closes and not abbreviation and columns.kind_at(start) in _PEOPLE_COLUMNS


def _is_a_thing(text: str, start: int, end: int) -> bool:
    """«фильтр Калмана», «твёрдость по Бринеллю», «торт „Анна Павлова“», "Adobe Anna", a folder in a path."""
    following = _WORD.match(text, end + 1)
    if following and look_up(following[0].lower()).is_in("organisations", "technologies"):
        return True
    if text[start].isascii():
        return text[start - 1] in "/_"
    if quoted := _QUOTED_AFTER.search(text, max(0, start - 50), start):
        return look_up(quoted[1].lower()).is_in("people", "goods")
    for _ in range(2):  # A thing's name may be two words.
        if not (before := _WORD_BEFORE.search(text, max(0, start - 30), start)):
            break
        if any(look_up(before[1].lower()).is_in("people", key) for key in _THINGS):
            return True
        if not before[1].istitle():
            break
        start = before.start()
    return False

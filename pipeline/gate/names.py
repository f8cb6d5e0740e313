"""The gate's own suspicion of names. It reads the dictionaries and the labels on the page, and never the NER."""

import re
from collections.abc import Callable, Iterator

from pipeline.detect.people.latin import could_be_latin_name, is_latin_first_name, is_latin_surname
from pipeline.gate.columns import Columns
from pipeline.gate.surroundings import (
    WORD,
    fills_a_name_cell,
    follows_a_person,
    is_a_thing,
    is_listed_among_people,
    is_placed_as_a_name,
    opens_a_name_field,
)
from pipeline.language.lexicon import Word, is_interjection, is_listed_surname, look_up
from pipeline.language.memo import memo
from pipeline.language.word_scan import WordScan, stretches

_GLUED_INITIALS = re.compile(r"([А-Я][а-я]{3,})[А-Я]{2}")
_HUMP = re.compile("(?<=[а-я])(?=[А-Я])")
# Endings that few words have but surnames. -ин and -ский also end the names of drugs and districts.
_SURE_ENDING = re.compile(r"...(?:[ое]в(?:а|у|ым|ой|ых)?|енко|[рчщ]ук|дзе|швили|[ье]вич|[ьы]ич)$")
_INITIALS = re.compile(r"\.(?<=(?<![\w.-])[А-Я]\.)(?P<second> ?[А-Я]\.)?")
_BEFORE_INITIALS = re.compile(r"(?<![\w.])([А-Я][А-я-]{1,40}) $")
_AFTER_INITIALS = re.compile(r" ?([А-Я][А-я-]{1,40})")
_FORM_CAPTION = re.compile(r"Ф\. ?И\.|И\. ?О\.|М\. ?П\.|Т\. ?[ЕКДПЧ]\.|Н\. ?Э\.")
_SURE_IN_LOWER_CASE = 0.85
_IF_PLACED = "if_placed"
"""A word that is doubted only where it stands as a name would."""


def doubtful_names(text: str, is_person_at: Callable[[int], bool]) -> Iterator[tuple[int, int, str]]:
    """Each name-like stretch of a view's text that nothing explains, with the rule that doubts it."""
    yield from _with_initials(text)
    columns = Columns(text, is_person_at)
    for offset, stretch in stretches(text):
        pieces = WordScan(WORD, stretch)
        for index, rule in pieces.judged(_suspicion):
            start, end = (offset + bound for bound in pieces.span(index))
            if text[start].isascii() and text[start - 1 : start].isdigit():
                continue  # Letters inside a code, such as an ISIN.
            if rule == _IF_PLACED:
                in_prose = is_placed_as_a_name(pieces, index) or follows_a_person(text, start, end, is_person_at)
                by_structure = fills_a_name_cell(text, start, end, columns) or opens_a_name_field(text, start, end)
                by_structure = by_structure or is_listed_among_people(text, start, end, is_person_at)
                if by_structure or (in_prose and not is_a_thing(text, start, end)):
                    yield start, end, "surname"
            elif not is_a_thing(text, start, end) and (rule == "patronymic" or columns.kind_at(start) != "ITEM"):
                yield start, end, rule


def _with_initials(text: str) -> Iterator[tuple[int, int, str]]:
    for initials in _INITIALS.finditer(text):
        start, end = initials.start() - 1, initials.end()
        if _FORM_CAPTION.match(text, start):
            continue
        for beside in (_BEFORE_INITIALS.search(text, max(0, start - 45), start), _AFTER_INITIALS.match(text, end)):
            word = beside and look_up(beside[1].lower())
            if (
                beside
                and word
                and _takes_initials(word, both=bool(initials["second"]), precedes=beside.start() < start)
            ):
                yield min(start, beside.start()), max(end, beside.end(1)), "name_with_initials"
                break


def _takes_initials(word: Word, *, both: bool, precedes: bool) -> bool:
    if word.stop or both:
        return not word.stop and (word.nominal or not word.common or (is_interjection(word.text) and not word.function))
    is_borne = word.nominal and not word.function and is_listed_surname(word.text)
    if word.place:  # «Вахрушева О.», though a village has that name too.
        return precedes and word.surname_shaped and is_listed_surname(word.text)
    return word.score > 0.3 or (precedes and is_borne and not word.is_in("people", "lettered"))


@memo
def _suspicion(written: str) -> str:
    word = look_up(written.lower())
    if (written.islower() and not word.named) or word.stop or word.is_in("people", "car_makes"):
        return ""
    if word.latin:
        if written[0].islower() or len(written) < 4:
            return ""
        if is_latin_surname(word) or is_latin_first_name(word):
            return "surname" if is_latin_surname(word) else "first_name"
        return _IF_PLACED if could_be_latin_name(word) and (written.istitle() or written.isupper()) else ""
    if (glued := _GLUED_INITIALS.fullmatch(written)) and look_up(glued[1].lower()).score > 0.5:
        return "name_with_initials"
    if (humps := _HUMP.split(written))[1:] and all(look_up(hump.lower()).common for hump in humps):
        return ""  # A program's name for something: «ЗначенияРеквизитов».
    if _is_name_anywhere(word, written):
        return "patronymic" if word.patronymic else "first_name" if word.first else "surname"
    if written[0].islower():
        return ""
    return _IF_PLACED if word.named or not word.known or (word.nominal and is_listed_surname(word.text)) else ""


def _is_name_anywhere(word: Word, written: str) -> bool:
    if len(written) < 4 or word.place or word.org:
        return False
    if written.islower():
        # «для модов»: slang gives an ordinary word a plural that the dictionary lacks, and that someone bears.
        may_be_plural = word.text.endswith("ов") and look_up(word.text[:-2]).common
        is_rare = word.surname and not word.in_news and not may_be_plural
        is_listed = word.known or (is_rare and _SURE_ENDING.search(word.text) is not None)
        return word.only_a_name and is_listed and word.score >= _SURE_IN_LOWER_CASE
    if word.only_a_name or (word.patronymic and not word.common):
        return word.score >= 0.55
    if not word.known and not word.in_news:
        return written[0].isupper() and _SURE_ENDING.search(word.text) is not None
    return word.score > 0.8 and word.place_usage < 0.05

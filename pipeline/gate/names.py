"""The gate's own suspicion of names. It reads the dictionary, and shares no rule or model with the detector."""

import re
from collections.abc import Iterator

from pipeline.detect.lexicon import look_up
from pipeline.detect.memo import memo
from pipeline.detect.pieces import Pieces, stretches
from presets.words import words

_WORD = re.compile(r"([^\W\d_]{2,60}(?:-[^\W\d_]{2,60})?)")
_WITH_INITIALS = re.compile(
    r"(?<![\w.])(?:(?P<before>[А-Я][А-я-]{1,40}) [А-Я]\. ?[А-Я]\.|[А-Я]\. ?[А-Я]\. ?(?P<after>[А-Я][А-я-]{1,40}))"
)
_TWO_INITIALS = re.compile(r"\.(?<=[А-Я]\.) ?[А-Я]\.")
_FORM_CAPTION = re.compile(r"Ф\. ?И\.|И\. ?О\.|М\. ?П\.|Т\. ?[ЕКДПЧ]\.|Н\. ?Э\.")
_LATIN_SURNAME = re.compile(r"[A-Z][a-z]{2,}(?:[oe]va?|sk(?:iy|aya)|enko)")
_WORD_BEFORE = re.compile(r"([А-я]+)\W+(?:(?:по|ПО) )?$")
_EPONYMOUS = ("eponymous", "surely_eponymous")
_SURE_IN_LOWER_CASE = 0.85


def doubtful_names(text: str) -> Iterator[tuple[int, int, str]]:
    """Each name-like stretch of a view's text that nothing explains, with the rule that doubts it."""
    for match in _WITH_INITIALS.finditer(text) if _TWO_INITIALS.search(text) else ():
        word = look_up((match["before"] or match["after"]).lower())
        if not word.stop and (word.nominal or not word.common) and not _FORM_CAPTION.search(match[0]):
            yield *match.span(), "name_with_initials"
    for offset, stretch in stretches(text):
        pieces = Pieces(_WORD, stretch)
        for index, rule in pieces.judged(_suspicion):
            start, end = (offset + bound for bound in pieces.span(index))
            if not _is_a_term(text, start) and (rule != "first_name" or _is_a_person(text, start, end)):
                yield start, end, rule


@memo
def _suspicion(written: str) -> str:
    word = look_up(written.lower())
    if word.latin:
        if _LATIN_SURNAME.fullmatch(written) and word.place_usage < 0.5:
            return "surname"
        return "first_name" if written.istitle() and word.text in words("people", "latin_first_names") else ""
    if not word.only_a_name or len(written) < 4:
        return ""
    if written.islower() and not (word.known and word.score > _SURE_IN_LOWER_CASE):
        return ""
    if word.score < 0.55:
        return ""
    return "patronymic" if word.patronymic else "first_name" if word.first else "surname"


def _is_a_term(text: str, start: int) -> bool:
    """«фильтр Калмана», «твёрдость по Бринеллю»."""
    before = _WORD_BEFORE.search(text, max(0, start - 30), start)
    return before is not None and any(look_up(before[1].lower()).is_in("people", key) for key in _EPONYMOUS)


def _is_a_person(text: str, start: int, end: int) -> bool:
    """Goods bear first names too: «стул Виктория» in a table's row, "Adobe Anna" before a product's name."""
    following = _WORD.match(text, end + 1)
    if following and look_up(following[0].lower()).is_in("organisations", "technologies"):
        return False
    line_start = text.rfind("\n", max(0, start - 2000), start) + 1
    in_list = text[line_start : line_start + 40].lstrip().startswith(("|", "- "))
    return not in_list or bool(
        following
        and following[0][0].isupper()
        and not look_up(following[0].lower()).common
        and not following[0].isascii()
    )

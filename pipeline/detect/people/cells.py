"""Names that fill a cell or a field. The header has said what they are, so they need no NER."""

import re
import sys

from pipeline.detect.people.keys import make_key
from pipeline.detect.people.latin import is_latin_first_name, is_latin_surname
from pipeline.detect.people.parsing import Name, parse_name
from pipeline.language.declension import NOMINATIVE
from pipeline.language.lexicon import fold, look_up
from presets.words import words

PART_ROLES = {"SURNAME": "S", "FIRST_NAME": "F", "PATRONYMIC": "P"}
NAME_KINDS = ("PERSON", "ROLE", "PARTY", *PART_ROLES)
_PLAIN_NAME = re.compile(
    r"[А-ЯЁ][а-яёА-ЯЁ]{1,30}(?:-[А-ЯЁ][а-яёА-ЯЁ]{1,30})?(?: [А-ЯЁ][а-яёА-ЯЁ]{1,30}){0,2}(?: [А-ЯЁ]\.(?: ?[А-ЯЁ]\.)?)?"
)
_WITH_INITIALS = re.compile(r"[А-ЯЁ][а-яёА-ЯЁ-]+ [А-ЯЁ]\. ?[А-ЯЁ]\.?|[А-ЯЁ]\. ?[А-ЯЁ]\. ?[А-ЯЁ][а-яёА-ЯЁ-]+")
_WORD = re.compile(r"[^\W\d_]{2,}(?:-[^\W\d_]+)?")
_NOMINATIVE_PATRONYMIC = re.compile("(?:вич|вна)$")
_USUAL_CASE = frozenset([NOMINATIVE])


def looks_like_name(text: str) -> bool:
    """Whether a short string is a person's name and nothing else."""
    if len(text) > 80 or any(map(str.isdigit, text)) or (text.endswith(".") and text[:-1].isalpha()):
        return False
    found = [look_up(word) for word in _WORD.findall(fold(text))]
    if not 0 < len(found) <= 4 or any(word.stop or word.org for word in found):
        return False
    likely = sum(
        word.score > 0.5 or (word.latin and (is_latin_first_name(word) or is_latin_surname(word))) for word in found
    )
    return 2 * likely >= len(found) or bool(_WITH_INITIALS.fullmatch(text))


def is_plain_name(text: str) -> bool:
    return _PLAIN_NAME.fullmatch(text) is not None


def _full_nominative(written: list[str], lower: list[str]) -> Name | None:
    """What registers are full of. A nominative patronymic after a first name leaves nothing to weigh."""
    if not (ending := _NOMINATIVE_PATRONYMIC.search(lower[2])) or not look_up(lower[1]).first:
        return None
    surname = look_up(lower[0])
    if surname.stop or surname.org or not (surname.surname_shaped or surname.surname):
        return None
    shared = (written[0], sys.intern(written[1]), sys.intern(written[2]))
    return Name(shared, "SFP", "m" if ending[0] == "вич" else "f", make_key(*lower), ())


def name_in_cell(text: str, kind: str) -> Name | None:
    """The name, if the cell is one name written plainly. Any other cell goes the long way."""
    if not is_plain_name(text):
        return None
    written = text.split()
    if len(written) == 3 and kind not in PART_ROLES and (name := _full_nominative(written, fold(text).split())):
        return name
    found = [look_up(word) for word in fold(text).split() if "." not in word]
    if kind in PART_ROLES and len(written) == 1:
        filler = found[0].is_in("people", "not_people") or (found[0].stop and kind != "SURNAME")
        return None if filler else parse_name(written, {}, cases=_USUAL_CASE, roles=PART_ROLES[kind])
    if any(word.stop or word.org or word.text in words("organisations", "legal_forms") for word in found):
        return None
    sure = any(word.patronymic or (word.first and word.only_a_name) for word in found) or "." in text
    return parse_name(written, {}, cases=_USUAL_CASE) if sure and len(written) > 1 else None

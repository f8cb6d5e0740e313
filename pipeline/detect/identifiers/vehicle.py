"""Number plates (GOST R 50577-2018) and vehicle identification numbers (ISO 3779)."""

import re
from collections.abc import Iterator

from pipeline.detect import number_context
from pipeline.detect.finding import Finding
from pipeline.detect.identifiers.digits import code_of

_LETTER = "[авекмнорстухabekmhopctyx]"
_REGION = r"[ /|-]?[0-9]{2,3}(?: ?rus)?"
# The patterns begin at a digit, which is quick to find, and look back for the letters.
_CAR = re.compile(
    rf"[0-9](?:(?<=\b{_LETTER}.)|(?<=\b{_LETTER} .))[0-9]{{2}} ?{_LETTER}{{2}}(?P<region>{_REGION})?(?!\w)"
)
# Trailers, buses and taxis; motorcycles and tractors; the police; boats; the neighbouring countries.
_OTHER = re.compile(
    rf"(?<![\w.,/-])(?:{_LETTER}{{2}} ?[0-9]{{3,4}}{_REGION}|[0-9]{{4}} ?{_LETTER}{{2}}{_REGION}"
    rf"|{_LETTER} ?[0-9]{{4}} [0-9]{{2,3}}|[0-9]{{2}} ?{_LETTER}{{2}} ?[0-9]{{4}}"
    r"|р [0-9]{2}-[0-9]{2} [а-я]{2}"
    rf"|[0-9]{{4}} ?[a-zавекмнорстхі]{{2}}-[1-7]|[0-9]{{3}} ?[a-z]{{3}} ?[0-9]{{2}}"
    rf"|[a-zавекмнорстхі]{{2}} ?[0-9]{{4}} ?[a-zавекмнорстхі]{{2}})(?![\w/-]|[.,:][0-9]| [0-9]{{3}})"
)
_VEHICLE = re.compile(r"авто|машин|прицеп|тягач|гос\.? ?(?:номер|рег|№)|г/н|грз|знак|\bтс\b|а/м|номер|plate")
_OTHER_CUE = re.compile(
    r"(?=[агкмнпрст])(?<![а-я])(?:(?P<plate>(?:полу)?прицеп|гос(?:\.|ударственн[а-я]{2,3})? ?(?:номер|рег|знак|№)"
    r"|г/н|грз|п/п|(?:рег[а-я.]{0,14}|номерн[а-я]{2,3}) ?знак)"
    r"|авто(?:моб|бус|\b)|машин|тягач|мото|трактор|скутер|снегоход|квадроцикл|погрузчик|такси|маршрутк|тс\b|а/м)"
)
# In capitals and in their printed groups, these need no cue.
_PRINTED = re.compile(r"[А-Я]{2} [0-9]{3,4} [0-9]{2}|[0-9]{4} [А-Я]{2} [0-9]{2}|Р [0-9]{2}-[0-9]{2} [А-Я]{2}")
_BY_LETTERS = re.compile(
    r"[0-9](?<![0-9].)(?:(?:(?<=\b[a-zа-я].)|(?<=\b[a-zа-я] .)|(?<=\b[a-zа-я]{2}.)|(?<=\b[a-zа-я]{2} .))[0-9][0-9-]"
    r"|[0-9]{1,3} ?[a-zа-я]{2,3}[ /|-]?[0-9])"
)
_VIN = re.compile(r"[A-Z0-9ХТАВЕКМНРС](?<!\w.)[A-Z0-9ХТАВЕКМНРС]{12}[0-9]{4}(?!\w)")
_WORDS = frozenset(["км", "мм", "см", "кв", "на", "но", "не", "от", "то", "ок", "во", "со", "ак", "ам", "вт", "мс"])


def find(text: str, low: str) -> Iterator[Finding]:
    for match in _CAR.finditer(low):
        start = match.start() - (2 if low[match.start() - 1] == " " else 1)
        value = low[start : match.end()]
        is_cued = _VEHICLE.search(low, max(0, start - 50), start) is not None
        # «в 100 км 20 минут» has the shape of a plate.
        may_be_words = " " in value[:6] and not text[start : match.end()].isupper()
        if is_cued and _WORDS.isdisjoint(value.split()) if may_be_words else is_cued or match["region"]:
            yield Finding(start, match.end(), "DOC", "plate", code_of(value).removesuffix("rus"))
    for digits in _BY_LETTERS.finditer(low):
        plate = _OTHER.search(low, max(0, digits.start() - 3), digits.start() + 25)
        if plate and plate.start() <= digits.start() and (rule := _other_plate_rule(text, low, plate)):
            yield Finding(*plate.span(), "DOC", rule, code_of(plate[0]).removesuffix("rus"))
    for match in _VIN.finditer(text):
        letters = sum(map(str.isalpha, match[0]))
        is_hexadecimal = re.fullmatch("[0-9A-F]+", match[0])
        if (
            letters >= 3
            and not is_hexadecimal
            and not number_context.says_plain(number_context.cues_before(low, match.start()))
        ):
            yield Finding(*match.span(), "DOC", "vin", code_of(match[0]))


def _other_plate_rule(text: str, low: str, plate: re.Match[str]) -> str | None:
    start, end = plate.span()
    cues = list(_OTHER_CUE.finditer(low[max(0, start - 60) : start].rpartition("\0")[2]))
    is_words = not _WORDS.isdisjoint(plate[0].split())
    if any(cue["plate"] for cue in cues):
        return "plate" if text[start:end].isupper() or not is_words else None
    if not text[start:end].isupper() or number_context.says_plain(number_context.cues_before(low, start)):
        return None
    if cues:
        return "plate"
    is_count = number_context.has_unit(low, end) or (is_words and plate[0][0].isdigit())
    return "plate-shape" if _PRINTED.fullmatch(text, start, end) and not is_count else None

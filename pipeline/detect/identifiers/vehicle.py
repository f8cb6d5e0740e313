"""Number plates (GOST R 50577-2018) and vehicle identification numbers (ISO 3779)."""

import re
from collections.abc import Iterator

from pipeline.detect import number_context
from pipeline.detect.finding import Finding
from pipeline.detect.identifiers.digits import code_of

_LETTER = "[авекмнорстухabekmhopctyx]"
_CAPITAL = _LETTER.upper()
_REGION = r"[ /|-]?[0-9]{2,3}(?: ?rus)?"
# The patterns begin at a digit, which is quick to find, and look back for the letters.
_CAR = re.compile(
    rf"[0-9](?:(?<=\b{_LETTER}.)|(?<=\b{_LETTER} .))[0-9]{{2}} ?{_LETTER}{{2}}(?P<region>{_REGION})?(?!\w)"
)
# Trailers, buses and taxis; motorcycles and tractors; the police; the neighbouring countries.
_OTHER = re.compile(
    rf"(?<![\w.,/-])(?:{_LETTER}{{2}} ?[0-9]{{3,4}}{_REGION}|[0-9]{{4}} ?{_LETTER}{{2}}{_REGION}"
    rf"|{_LETTER} ?[0-9]{{4}} [0-9]{{2,3}}|[0-9]{{2}} ?{_LETTER}{{2}} ?[0-9]{{4}}"
    rf"|[0-9]{{4}} ?[a-zавекмнорстхі]{{2}}-[1-7]|[0-9]{{3}} ?[a-z]{{3}} ?[0-9]{{2}}"
    rf"|[a-zавекмнорстхі]{{2}} ?[0-9]{{4}} ?[a-zавекмнорстхі]{{2}})(?![\w/-]|[.,:][0-9]| [0-9]{{3}})"
)
_VEHICLE = re.compile(r"авто|машин|прицеп|тягач|гос\.? ?(?:номер|рег|№)|г/н|грз|знак|\bтс\b|а/м|номер|plate")
_OTHER_CUE = re.compile(
    r"(?=[агкмнпрст])(?<![а-я])(?:(?P<plate>(?:полу)?прицеп|гос(?:\.|ударственн[а-я]{2,3})? ?(?:номер|рег|знак|№)"
    r"|г/н|грз|п/п|(?:рег[а-я.]{0,14}|номерн[а-я]{2,3}) ?знак)"
    r"|авто(?:моб|бус|\b)|машин|тягач|мото|трактор|скутер|снегоход|квадроцикл|погрузчик|такси|маршрутк|тс\b|а/м)"
)
# In capitals and in their printed groups, these need no cue. The last is a small boat's.
_PRINTED_TAIL = re.compile(
    rf"[0-9](?:(?<=\b{_CAPITAL}{{2}} .)[0-9]{{2,3}} [0-9]{{2}}|(?<![\w.,/-].)[0-9]{{3}} {_CAPITAL}{{2}} [0-9]{{2}}"
    r"|(?<=\bР .)[0-9]-[0-9]{2} [А-Я]{2})(?![\w/-]|[ .,:][0-9])"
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
    for cue in _OTHER_CUE.finditer(low):
        plate = _OTHER.search(low, cue.end(), cue.end() + 70)
        if not plate or plate.start() > cue.end() + 50 or "\0" in low[cue.end() : plate.start()]:
            continue
        is_written_so = text[plate.start() : plate.end()].isupper()
        if not (is_written_so or (cue["plate"] and _WORDS.isdisjoint(plate[0].split()))):
            continue
        if cue["plate"] or not number_context.says_plain(number_context.cues_before(low, plate.start())):
            yield Finding(*plate.span(), "DOC", "plate", code_of(plate[0]).removesuffix("rus"))
    for match in _PRINTED_TAIL.finditer(text):
        start = match.start() - (2 if "-" in match[0] else 0 if match[0].count(" ") == 2 else 3)
        is_plain = number_context.says_plain(number_context.cues_before(low, start))
        if (
            not is_plain
            and _WORDS.isdisjoint(low[start : match.end()].split()[1:])
            and not number_context.has_unit(low, match.end())
        ):
            yield Finding(start, match.end(), "DOC", "plate-shape", code_of(low[start : match.end()]))
    for match in _VIN.finditer(text):
        letters = sum(map(str.isalpha, match[0]))
        is_hexadecimal = re.fullmatch("[0-9A-F]+", match[0])
        if (
            letters >= 3
            and not is_hexadecimal
            and not number_context.says_plain(number_context.cues_before(low, match.start()))
        ):
            yield Finding(*match.span(), "DOC", "vin", code_of(match[0]))

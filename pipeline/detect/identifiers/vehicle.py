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
_TRAILER = re.compile(rf"[0-9](?:(?<=\b{_LETTER}{{2}}.)|(?<=\b{_LETTER}{{2}} .))[0-9]{{3}}{_REGION}(?!\w)")
_VEHICLE = re.compile(r"авто|машин|прицеп|тягач|гос\.? ?(?:номер|рег|№)|г/н|грз|знак|\bтс\b|а/м|номер|plate")
_TRAILER_CUE = re.compile(r"прицеп|гос\.? ?(?:номер|рег|№)|г/н|грз|п/п")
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
    for match in _TRAILER.finditer(low):
        start = match.start() - (3 if low[match.start() - 1] == " " else 2)
        if _TRAILER_CUE.search(low, max(0, start - 40), start):
            yield Finding(start, match.end(), "DOC", "plate", code_of(low[start : match.end()]))
    for match in _VIN.finditer(text):
        letters = sum(map(str.isalpha, match[0]))
        is_hexadecimal = re.fullmatch("[0-9A-F]+", match[0])
        if (
            letters >= 3
            and not is_hexadecimal
            and not number_context.says_plain(number_context.cues_before(low, match.start()))
        ):
            yield Finding(*match.span(), "DOC", "vin", code_of(match[0]))

"""What the gate doubts by its shape alone, whatever stands round it. All text here is in lower case."""

import re
from collections.abc import Iterator
from functools import cache

from pipeline.detect.identifiers import spoken

OLD_DATE = r"[0-9]{2}\.[0-9]{2}\.(?:19[0-9]|20[01])[0-9]"
PLATE_LETTER = "[авекмнорстухabekmhopctyx]"
_NO_WORD = "(?!на|по|от|со|во|не|но|км|см|мм|та|то|те|ко|мс|ам|кв|ат|ма|ка|ва|ру)"
# Each begins with a literal or a digit, which is quick to find.
_SHAPES = (
    ("UID", re.compile(r"-[0-9a-f]{4}-[0-9a-f]{12}-[0-9a-f](?![\w-])")),
    ("DOB", re.compile(rf"рождения[:* ]{{1,4}}(?<!дня рождения )(?<!года рождения ){OLD_DATE}")),
    ("DOB", re.compile(r"г\. ?р\.(?:(?<=[0-9]{4} г\.р\.)|(?<=[0-9]{4} г\. р\.))")),
    ("ADDRESS", re.compile(r"ул\.(?<![а-я]...) ?[а-я-]{3,30},? д\. ?[0-9]{1,3}")),
    ("ADDRESS", re.compile(r"кв\.(?<=[0-9], кв\.) ?[0-9]{1,3}(?![0-9]| ?[гм])")),
    ("IBAN", re.compile(r"iban[:* ]{1,4}[a-z]{2}[0-9]{2}[0-9a-z ]{11}")),
    ("IBAN", re.compile(r"[0-9](?<=\b[a-z]{2}.)[0-9] (?=[a-z ]{0,5}[0-9]{4} )[0-9a-z]{4}(?: [0-9]{4}){2,6}(?![0-9])")),
    ("IBAN", re.compile(r"[0-9](?<=\b[a-z]{2}.)[0-9][a-z]{4}[0-9]{10,22}(?!\w)")),
    ("ACCOUNT", re.compile(r"4(?<![\w.,-]4)[02][0-9]{2} ?[0-9] ?(?:810|840|978|156)(?: ?[0-9]){12}(?![0-9])")),
    ("PASSPORT", re.compile(r"паспорт[а-я]{0,2},? серия:? [0-9]{2} ?[0-9]{2}(?![0-9])")),
    # A cadastral number, a civil registry certificate and a car's plate.
    ("DOC", re.compile(r":(?<=(?<![0-9:])[0-9]{2}:)[0-9]{2}:[0-9]{6,7}:[0-9]{1,6}")),
    ("DOC", re.compile(r"-(?<=[ivx]-)[а-я]{2} (?:№ ?)?[0-9]{6}(?![0-9])")),
    ("DOC", re.compile(rf"[0-9](?<=\b{PLATE_LETTER}.)[0-9]{{2}}{PLATE_LETTER}{{2}}[0-9]{{2,3}}(?!\w)")),
    (
        "DOC",
        re.compile(
            rf"[0-9](?<=\b{PLATE_LETTER} .)[0-9]{{2}} {_NO_WORD}{PLATE_LETTER}{{2}} [0-9]{{2,3}}(?![\w,.:]\w| ?[0-9])"
        ),
    ),
)


@cache
def _dictated_phone() -> re.Pattern[str]:
    return re.compile(rf"семь девятьсот(?:(?<=восемь .{{9}})|(?<=плюс .{{14}}))(?: {spoken.any_of('digits')}){{6}}")


def doubtful_shapes(low: str, hidden: frozenset[str]) -> Iterator[tuple[int, int, str]]:
    for kind, pattern in (*_SHAPES, ("PHONE", _dictated_phone())):
        if kind in hidden:
            yield from ((*match.span(), "identifier-shape") for match in pattern.finditer(low))


def shape_at(low: str, start: int, end: int) -> str | None:
    """The type of the shape that this stretch was doubted for."""
    matches = ((kind, pattern.match(low, start)) for kind, pattern in (*_SHAPES, ("PHONE", _dictated_phone())))
    return next((kind for kind, match in matches if match and match.end() == end), None)

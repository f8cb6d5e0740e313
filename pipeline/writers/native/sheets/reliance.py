"""Whether a formula would still give its result once the values that it reads are masked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto

from extractors.sheets.literals import literals_of_formula
from extractors.sheets.references import locate
from pipeline.labels import LABEL
from pipeline.writers.native.script import Text
from pipeline.writers.native.sheets.book import Book
from pipeline.writers.sheet_names import SHEET, sheets_in

_CELL = r"\$?[A-Za-z]{1,3}\$?\d{1,7}"
# A string and a range are matched only to be stepped over.
_TOKEN = re.compile(
    rf'"(?:[^"]|"")*+"|(?P<sheet>{SHEET})?(?<![\w.$])(?:{_CELL}:{_CELL}|(?P<cell>{_CELL})(?![\w(\[]))'
    r"|'(?:[^']|'')*+'|(?P<opening>[\w.]*+)\(|(?P<closing>\))"
)
_TAKES_APART = re.compile(
    "LEFT|MID|RIGHT|LEN|FIND|SEARCH|VALUE|TEXT|TEXTBEFORE|TEXTAFTER|YEAR|MONTH|DAY|WEEKDAY"
    "|DATEDIF|DATEVALUE|DAYS|DAYS360|EDATE|EOMONTH|YEARFRAC"
)
_PASSES_ON = ("", "TRIM", "UPPER", "LOWER", "PROPER", "CLEAN", "SUBSTITUTE")
_COMPARES = re.compile(r"(?:(?:SUM|COUNT|AVERAGE|MAX|MIN)IFS?|LOOKUP|MATCH|EXACT)\(|=|<>", re.IGNORECASE)
_ARITHMETIC = frozenset("+-*/^")


class Harm(Enum):
    BROKEN = auto()
    """It counts with a value or takes it apart, and a label gives an error or nonsense."""
    MISLED = auto()
    """It looks for a value whose stand-in others share, and would quietly take their rows too."""


def find_harm(formula: str, place: str, book: Book) -> Harm | None:
    """`formula` is as the source has it, on the sheet at `place`."""
    cells = list(_masked_cells(formula, place, book))
    literals = filter(None, map(book.script.literal, literals_of_formula(formula)))
    if any(map(_is_shared, [*literals, *(text for text, _ in cells)])) and _COMPARES.search(formula):
        return Harm.MISLED
    return Harm.BROKEN if any(is_needed for _, is_needed in cells) else None


def _masked_cells(formula: str, place: str, book: Book) -> Iterator[tuple[Text, bool]]:
    """Each masked cell that is read on its own, and whether it is counted with or taken apart."""
    calls = [""]
    for token in _TOKEN.finditer(formula):
        if token["opening"] is not None:
            function = token["opening"].upper().removeprefix("_XLFN.")
            calls.append(calls[-1] if function in _PASSES_ON else function)
        elif token["closing"] and len(calls) > 1:
            calls.pop()
        elif token["cell"]:
            area = book.places.get(sheets_in(token)[0].lower(), "") if token["sheet"] else place
            if (text := book.script.text(area, *locate(token["cell"]))) and _is_masked_value(text):
                beside = formula[: token.start()].rstrip()[-1:], formula[token.end() :].lstrip()[:1]
                yield text, bool(_TAKES_APART.fullmatch(calls[-1])) or not _ARITHMETIC.isdisjoint(beside)


def _is_masked_value(text: Text) -> bool:
    """The text of a formula with no saved result is its code, which says nothing of its value."""
    return text.changed and not text.original.startswith("=")


def _is_shared(text: Text) -> bool:
    return any(not LABEL.search(edit.value) for edit in text.edits)

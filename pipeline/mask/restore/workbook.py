"""The names of a workbook's sheets and table columns, and the formulas that refer to them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from extractors.ooxml import Package
from pipeline.mask.restore.restorer import Restorer

_SHEET_NAME_LIMIT = 31
_NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\\0-\x1f]")
_SHEET = r"'(?P<quoted>(?:[^']++|'')++)'!|(?<![\w.\]])(?P<bare>[\w.]++(?::[\w.]++)?)!"
_SHEET_REFERENCE = re.compile(_SHEET)
_FORMULA_PART = re.compile(rf'"(?P<string>(?:[^"]++|"")*+)"|{_SHEET}|\[(?P<at>@?)(?P<column>(?:[^\[\]\']++|\'.)++)\]')


@dataclass(frozen=True, slots=True)
class Names:
    """What changes, by the old name in lower case: Excel does not tell letter cases apart."""

    sheets: Mapping[str, str] = field(repr=False)
    columns: Mapping[str, str] = field(repr=False)

    def sheet(self, name: str) -> str:
        return self.sheets.get(name.lower(), name)


def rename(package: Package, parts: Iterable[str], restorer: Restorer) -> Names:
    sheets: list[str] = []
    columns: dict[str, str] = {}
    for part in parts:
        if part.lower().endswith("workbook.xml"):
            sheets += (sheet.get("name", "") for sheet in package.parse(part).iter("{*}sheet"))
        elif re.search(r"/tables/[^/]+\.xml$", part, re.IGNORECASE):
            for name in (column.get("name", "") for column in package.parse(part).iter("{*}tableColumn")):
                if (restored := restorer.restore(name)) != name:
                    columns[name.lower()] = restored
    taken = {name.lower() for name in sheets}
    renamed = {}
    for name in sheets:
        if (restored := restorer.restore(name)) != name:
            renamed[name.lower()] = fitted = _fit_sheet_name(restored, taken)
            taken.add(fitted.lower())
    return Names(renamed, columns)


def _fit_sheet_name(name: str, taken: set[str]) -> str:
    name = " ".join(_NOT_IN_SHEET_NAME.sub(" ", name).split()).strip("' ") or "Лист"
    tails = (f" ({n})" if n > 1 else "" for n in count(1))
    options = (name[: _SHEET_NAME_LIMIT - len(tail)].rstrip("' ") + tail for tail in tails)
    return next(option for option in options if option.lower() not in taken)


def restore_formula(formula: str, names: Names, restorer: Restorer) -> str:
    """Restore the formula's strings and follow what was renamed. No value can become a part of its code."""

    def follow_sheet(reference: re.Match[str]) -> str:
        old = (reference["quoted"] or reference["bare"]).replace("''", "'")
        new = ":".join(map(names.sheet, old.split(":")))
        return reference[0] if new == old else "'" + new.replace("'", "''") + "'!"

    def restore_part(part: re.Match[str]) -> str:
        if part["string"] is not None:
            # INDIRECT and HYPERLINK take a reference as a string.
            text = _SHEET_REFERENCE.sub(follow_sheet, part["string"].replace('""', '"'))
            return '"' + restorer.restore(text).replace('"', '""') + '"'
        if part["column"]:
            column = names.columns.get(re.sub("'(.)", r"\1", part["column"]).lower())
            return "[" + part["at"] + re.sub(r"[\[\]#']", r"'\g<0>", column) + "]" if column else part[0]
        return follow_sheet(part)

    return _FORMULA_PART.sub(restore_part, formula)

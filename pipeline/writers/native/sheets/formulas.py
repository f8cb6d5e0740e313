"""Write a formula anew, token by token. One with a token that is not understood is left out, and its result stays."""

from __future__ import annotations

import re

from openpyxl.utils import FORMULAE

from extractors.sheets.literals import is_telling
from pipeline.writers.native.markup import cell_ranges
from pipeline.writers.native.script import Script
from pipeline.writers.sheet_names import SHEET, SHEET_REFERENCE, follow_sheets, sheets_in

ERRORS = ("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#SPILL!", "#CALC!")

_TOKEN = re.compile(
    rf"""(?P<sign>[-+*/^&=<>%(),;:{{}}\s]+|{"|".join(map(re.escape, ERRORS))})
    |"(?P<string>(?:[^"]++|"")*+)"
    |(?P<sheet>{SHEET})
    |(?P<function>(?:_xlfn\.)?(?:_xlws\.)?[A-Za-z][A-Za-z0-9.]{{0,30}})(?=\()
    |(?P<cell>\$?[A-Za-z]{{1,3}}\$?[0-9]{{1,7}}|\$[0-9]{{1,7}}|(?i:TRUE|FALSE))(?![\w.\[])
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{{1,3}})?)(?!\w)
    |(?P<name>[\w\\$][\w.\\]*+)?(?P<columns>\[(?>[^\[\]']++|'.|\[(?:[^\[\]']++|'.)*+\])*+\])
    |(?P<word>[\w\\$][\w.\\]*+)
    |.""",
    re.VERBOSE | re.DOTALL,
)
_COLUMN = re.compile(r"(?<=\[)(@?)((?:[^\[\]']++|'.)++)(?=\])")
_COLUMN_LETTERS = re.compile(r"\$?[A-Za-z]{1,3}")
_TABLE_PARTS = ("#all", "#data", "#headers", "#totals", "#this row", "@")
_NEWER_FUNCTIONS = {"AGGREGATE", "DATEDIF", "IFS", "IFNA", "CONCAT", "TEXTJOIN", "MAXIFS", "MINIFS", "XLOOKUP", "DAYS"}
# These reach outside the workbook, or into parts that are left out.
_OUTWARD_FUNCTIONS = re.compile("HYPERLINK|WEBSERVICE|IMAGE|RTD|CALL|REGISTER.*|SQL.*|GETPIVOTDATA|CUBE.*|PY")
_LONGEST_STRING = 255


class _NotUnderstood(Exception):
    pass


class Formulas:
    def __init__(self, script: Script, left_out: set[str]) -> None:
        self._script, self._left_out = script, left_out
        self.sheets: dict[str, str] = {}
        self.names: dict[str, str] = {}
        """Of ranges and tables. Here, as in `sheets`, the new names are kept by the old ones in lower case."""
        self.columns: dict[tuple[str, str], str] = {}
        """By table and column. A formula inside a table names none, and finds its column under ""."""

    def write(self, formula: str, *, is_list: bool = False) -> str | None:
        """In a list of choices, each item of a string is a text of its own."""
        try:
            return _TOKEN.sub(lambda token: self._write_token(token, is_list), formula)
        except _NotUnderstood:
            self._left_out.add("formula")
            return None

    def _write_token(self, token: re.Match[str], is_list: bool) -> str:
        match token.lastgroup:
            case "sign" | "cell":
                return token[0]
            case "string":
                string = token["string"].replace('""', '"')
                return _quote(",".join(map(self._write_string, string.split(",") if is_list else [string])))
            case "sheet" if self._knows_sheets(token):
                return follow_sheets(token, self._rename_sheet)
            case "function" if _is_function(token[0]):
                return token[0]
            case "number":
                whole = re.split("[.eE]", token[0])[0]
                masked = self._write_string(whole) if is_telling(whole) else whole
                return token[0] if masked == whole else _quote(masked)
            case "columns":
                return self._write_columns(token["name"] or "", token["columns"])
            case "word" if token[0].lower() in self.names:
                return self.names[token[0].lower()]
            case "word" if _COLUMN_LETTERS.fullmatch(token[0]) and _is_beside_colon(token):
                return token[0]
        raise _NotUnderstood

    def _write_string(self, string: str) -> str:
        # INDIRECT takes a reference as a string.
        reference = SHEET_REFERENCE.match(string)
        if reference and self._knows_sheets(reference) and cell_ranges(string[reference.end() :] or "A1"):
            return follow_sheets(reference, self._rename_sheet) + string[reference.end() :]
        if (text := self._script.literal(string)) is None or text.withheld:
            raise _NotUnderstood
        return text.masked

    def _write_columns(self, table: str, columns: str) -> str:
        def rename(column: re.Match[str]) -> str:
            if column[0].lower() in _TABLE_PARTS:
                return column[0]
            if (name := self.columns.get((table.lower(), re.sub("'(.)", r"\1", column[2]).lower()))) is None:
                raise _NotUnderstood
            return column[1] + re.sub(r"[\[\]#']", r"'\g<0>", name)

        if (table and table.lower() not in self.names) or re.search(r"\w", _COLUMN.sub("", columns)):
            raise _NotUnderstood
        return self.names.get(table.lower(), "") + _COLUMN.sub(rename, columns)

    def _knows_sheets(self, reference: re.Match[str]) -> bool:
        return all(sheet.lower() in self.sheets for sheet in sheets_in(reference))

    def _rename_sheet(self, name: str) -> str:
        return self.sheets[name.lower()]


def _quote(string: str) -> str:
    if len(string) > _LONGEST_STRING:
        raise _NotUnderstood
    return '"' + string.replace('"', '""') + '"'


def _is_function(written: str) -> bool:
    """Any other is a macro's, and its name is its author's word."""
    name = written.rpartition("_xlfn.")[2].rpartition("_xlws.")[2].upper()
    known = name in FORMULAE or name in _NEWER_FUNCTIONS or written.startswith("_xlfn.")
    return known and not _OUTWARD_FUNCTIONS.fullmatch(name)


def _is_beside_colon(token: re.Match[str]) -> bool:
    return ":" in (token.string[token.start() - 1 : token.start()], token.string[token.end() : token.end() + 1])


def reads_cells(formula: str) -> bool:
    return any(token.lastgroup in ("cell", "word", "columns") for token in _TOKEN.finditer(formula))


def has_piece_of(formula: str, value: str) -> bool:
    """Whether its constants could spell the value again, as `="Вет"&"рова"` does."""
    constants = (token["string"] or token["number"] or "" for token in _TOKEN.finditer(formula))
    return any(sum(map(str.isalnum, each)) > 1 + each.isdigit() and each.lower() in value.lower() for each in constants)

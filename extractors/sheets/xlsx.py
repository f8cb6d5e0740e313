"""XLSX cells, streamed once with their formats and formulas.

calamine has neither, turns a number under a date format into a date, and allocates a sparse sheet's whole rectangle.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from extractors.causes import Cause, Unreadable
from extractors.document import Anchor, Block, Field, Omitted, Paragraph
from extractors.grid import Cells, blocks_of_cells
from extractors.limits import MAX_CELLS
from extractors.ooxml import Element, Package, attribute_of, name_of, read_or_report, read_properties, tuck_literals
from extractors.sheets.literals import literal_of_format, literal_of_name, literals_of_formula, literals_of_rule
from extractors.sheets.margins import read_attachments, read_page_text, read_people
from extractors.sheets.numbers import Show, compile_format, show_plain
from extractors.sheets.references import number_column, number_row
from extractors.sheets.strings import decode_escapes, read_rich_text

SHEET_NAMES, DEFINED_NAMES = "sheet names", "defined names"
"""The areas of their anchors."""

_DIGITS = "0123456789"
_RANGE = re.compile(r"([A-Za-z]{1,3})(\d{1,7}):([A-Za-z]{1,3})(\d{1,7})")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:T(\d\d:\d\d(?::\d\d)?)[\d.]*Z?)?")


def read_xlsx(data: bytes) -> Iterator[Block]:
    package = Package(data)
    part = package.find_main("xl/workbook.xml")
    workbook = package.parse(part)
    sheets = workbook.findall("{*}sheets/{*}sheet")
    if not sheets:
        raise Unreadable(Cause.BROKEN)
    reader = _SheetReader(package, part, workbook)
    people = read_people(package, part)
    for number, sheet in enumerate(sheets, 1):
        place = f"sheet {number}"
        sheet_part = package.follow(part, attribute_of(sheet, "id"))
        yield Paragraph(decode_escapes(sheet.get("name", "")), place, "heading", 1, anchor=Anchor(SHEET_NAMES, number))
        yield from read_or_report(reader.read(sheet_part, place), place)
        yield from read_attachments(package, sheet_part, people, place)
        yield from tuck_literals(_read_table_literals(package, sheet_part), f"{place} tables")
    yield from _read_defined_names(workbook)
    yield from tuck_literals(reader.format_literals, "number formats")
    if package.related(part, "vbaProject"):
        yield Omitted("object", "macros")
    yield from read_properties(package)


def _read_defined_names(workbook: Element) -> Iterator[Block]:
    """A name that holds a constant is content. One that points at cells adds nothing to them."""
    for number, entry in enumerate(workbook.iterfind("{*}definedNames/{*}definedName")):
        name, value = entry.get("name", ""), entry.text or ""
        if name.startswith("_xl") or not value:
            continue
        anchor = Anchor(DEFINED_NAMES, number)
        if value[0] == value[-1] == '"':
            yield Field(name, value[1:-1].replace('""', '"'), DEFINED_NAMES, anchor=anchor)
        else:
            yield Field(name, value, DEFINED_NAMES, hidden="!" in value, anchor=None if "!" in value else anchor)
        yield from tuck_literals([literal_of_name(name), *literals_of_formula(value)], DEFINED_NAMES)


def _read_table_literals(package: Package, sheet: str) -> Iterator[str]:
    for table in parse_tables(package, sheet):
        yield literal_of_name(table.get("displayName", ""))
        for column in table.iter("{*}tableColumn"):
            yield from (literal for formula in column for literal in literals_of_formula(formula.text or ""))


def parse_tables(package: Package, sheet: str) -> Iterator[Element]:
    """A table's cells are on its sheet, so a damaged definition loses no text."""
    for part in package.related(sheet, "table"):
        with suppress(Unreadable):
            yield package.parse(part)


def parse_styles(package: Package, part: str) -> Element | None:
    styles = package.find(part, "styles", "xl/styles.xml")
    return package.parse(styles) if styles else None


def _read_formats(styles: Element, workbook: Element) -> dict[str | None, Show]:
    """How each cell style shows a number, by the style's index as cells write it."""
    settings = workbook.find("{*}workbookPr")
    from_1904 = settings is not None and settings.get("date1904") in ("1", "true")
    codes = {
        int(entry.get("numFmtId", "0")): entry.get("formatCode", "")
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    ids = [int(style.get("numFmtId") or "0") for style in styles.iterfind("{*}cellXfs/{*}xf")]
    ways = {format_id: compile_format(format_id, codes, from_1904) for format_id in set(ids)}
    return {str(index): ways[format_id] for index, format_id in enumerate(ids)}


class _SheetReader:
    def __init__(self, package: Package, part: str, workbook: Element) -> None:
        self._package = package
        styles = parse_styles(package, part)
        self._formats = {} if styles is None else _read_formats(styles, workbook)
        codes = () if styles is None else styles.iter("{*}numFmt")
        self.format_literals = [literal_of_format(code.get("formatCode", "")) for code in codes]
        strings = package.find(part, "sharedStrings", "xl/sharedStrings.xml")
        self._strings = list(map(read_rich_text, package.stream(strings, "si"))) if strings else []
        self._room = MAX_CELLS
        self._shared_formulas: dict[str | None, tuple[str, str]] = {}
        self._literals: dict[str, None] = {}

    def read(self, part: str, place: str) -> Iterator[Block]:
        cells: Cells = {}
        merges = {}
        margins: list[Block] = []
        self._shared_formulas, self._literals = {}, {}
        number = 0
        for element in self._package.stream(part, "row", "mergeCell", "headerFooter", "dataValidation", "cfRule"):
            match name_of(element):
                case "row" if len(element) or not element.text:
                    number = number_row(element, number)
                    self._read_row(element, cells.setdefault(number, {}))
                case "mergeCell" if span := _RANGE.fullmatch(element.get("ref", "")):
                    merges[int(span[2]), number_column(span[1])] = (int(span[4]), number_column(span[3]))
                case "headerFooter":
                    margins += read_page_text((decode_escapes(line.text or "") for line in element), place)
                case "dataValidation" | "cfRule":
                    self._literals.update(dict.fromkeys(literals_of_rule(element)))
        yield from blocks_of_cells(cells, place, merges)
        yield from margins
        yield from tuck_literals(self._literals, f"{place} formulas")

    def _read_row(self, row: Element, texts: dict[int, str]) -> None:
        column = 0
        for cell in row:
            reference = cell.get("r")
            column = number_column(reference.rstrip(_DIGITS)) if reference else column + 1
            if len(cell) and (text := self._read_cell(cell)) and not text.isspace():
                # Some exporters write a cell twice. Neither text is dropped.
                texts[column] = f"{texts[column]}\n{text}" if column in texts else text
                self._room -= 1
        if self._room < 0:
            raise Unreadable(Cause.TOO_LARGE)

    def _read_cell(self, cell: Element) -> str:
        kind = cell.get("t")
        content = cell[0]
        name = content.tag[-2:]
        if name == "}v":
            return self._show(content.text or "", kind, cell)
        return read_rich_text(content) if name == "is" else self._read_formula(cell, kind)

    def _show(self, stored: str, kind: str | None, cell: Element) -> str:
        if kind is None or kind == "n" or not stored:
            return self._formats.get(cell.get("s"), show_plain)(stored)
        if kind == "s":
            try:
                return self._strings[int(stored)]
            except (IndexError, ValueError):
                raise Unreadable(Cause.BROKEN) from None
        if kind == "b":
            return "FALSE" if stored in ("0", "false") else "TRUE"
        if kind == "d" and (date := _ISO_DATE.fullmatch(stored)):
            time = date[4] if date[4] and date[4].strip("0:") else ""
            return f"{date[3]}.{date[2]}.{date[1]} {time}".rstrip()
        return decode_escapes(stored)

    def _read_formula(self, cell: Element, kind: str | None) -> str:
        """The saved result, or the formula itself where the program that wrote the file saved none."""
        children = {name_of(child): child for child in cell}
        formula, value = children.get("f"), children.get("v")
        if formula is not None and formula.text:
            self._literals.update(dict.fromkeys(literals_of_formula(formula.text)))
            if formula.get("t") == "shared":
                self._shared_formulas[formula.get("si")] = (formula.text, cell.get("r", "A1"))
        if "is" in children:
            return read_rich_text(children["is"])
        if value is not None and (value.text or kind == "str"):
            return self._show(value.text or "", kind, cell)
        if formula is None:
            return ""
        return f"={formula.text}" if formula.text else self._move_shared_formula(formula, cell)

    def _move_shared_formula(self, formula: Element, cell: Element) -> str:
        from openpyxl.formula.tokenizer import TokenizerError
        from openpyxl.formula.translate import Translator, TranslatorError

        if formula.get("si") not in self._shared_formulas:
            return ""
        text, origin = self._shared_formulas[formula.get("si")]
        try:
            return str(Translator(f"={text}", origin).translate_formula(cell.get("r", origin)))
        except (TokenizerError, TranslatorError):
            return f"={text}"

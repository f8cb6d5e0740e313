"""ODS. Each cell stores both its value and the text that the user sees."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from extractors.causes import Cause, Unreadable
from extractors.document import Block, Omitted, Paragraph
from extractors.grid import Cells, blocks_of_cells
from extractors.limits import MAX_CELLS
from extractors.ooxml import (
    Element,
    Package,
    attribute_of,
    hide_texts,
    is_page_label,
    name_of,
    read_properties,
    refuse_encrypted_opendocument,
    write_comment,
)
from extractors.sheets.numbers import compile_format, show_plain

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_PAGE_FIELDS = {"sheet-name", "page-number", "page-count", "file-name", "title", "date", "time"}
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:T(\d\d:\d\d(?::\d\d)?))?")
_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}(?:\s\d{3})+\D*")
_SHOW_PERCENT = compile_format(9, {}, from_1904=False)


def read_ods(data: bytes) -> Iterator[Block]:
    package = Package(data)
    refuse_encrypted_opendocument(package)
    sheets = package.parse("content.xml").findall(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table")
    if not sheets:
        raise Unreadable(Cause.BROKEN)
    room = MAX_CELLS
    for number, sheet in enumerate(sheets, 1):
        place = f"sheet {number}"
        cells, merges = _read_cells(sheet, room)
        room -= sum(map(len, cells.values()))
        yield Paragraph(sheet.get(f"{_TABLE}name", ""), place, "heading", 1)
        yield from blocks_of_cells(cells, place, merges)
        yield from _read_attachments(sheet, place)
    if "styles.xml" in package:
        yield from _read_page_text(package.parse("styles.xml"))
    yield from read_properties(package)


def _count(element: Element, name: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{name}", "1")), 1)


def _read_cells(sheet: Element, room: int) -> tuple[Cells, dict[tuple[int, int], tuple[int, int]]]:
    cells: Cells = {}
    merges = {}
    row = 1
    for line in sheet.iter(f"{_TABLE}table-row"):
        height = _count(line, "rows-repeated")
        texts: dict[int, str] = {}
        column = 1
        for cell in line:
            width = _count(cell, "columns-repeated")
            if (text := _read_cell(cell)).strip():
                room -= width * height
                if room < 0:
                    raise Unreadable(Cause.TOO_LARGE)
                texts.update(dict.fromkeys(range(column, column + width), text))
                end = (row + _count(cell, "rows-spanned") - 1, column + _count(cell, "columns-spanned") - 1)
                if end != (row, column):
                    merges[row, column] = end
            column += width
        if texts:
            cells.update(dict.fromkeys(range(row, row + height), texts))
        row += height
    return cells, merges


def _read_cell(cell: Element) -> str:
    shown = _join_paragraphs(cell)
    stored = cell.get(f"{_OFFICE}value")
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "percentage" and stored:
        return _SHOW_PERCENT(stored)
    if kind in ("float", "currency") and stored:
        return _show_number(show_plain(stored), shown)
    if date := _DATE.match(cell.get(f"{_OFFICE}date-value", "")):
        return f"{date[3]}.{date[2]}.{date[1]}" + (f" {date[4]}" if date[4] and ":" in shown else "")
    if not shown and kind is None and cell.find(f"{_TEXT}p") is None:
        return cell.get(f"{_TABLE}formula", "").removeprefix("of:")
    return shown or cell.get(f"{_OFFICE}string-value", "")


def _show_number(plain: str, shown: str) -> str:
    """The shown text where it only adds leading zeros or a mask to a whole number, and otherwise the value."""
    digits = "".join(filter(str.isdigit, shown))
    is_mask = plain.isdigit() and digits.endswith(plain) and not re.search(r"[.,]", shown)
    return shown.strip() if is_mask and not _THOUSANDS.fullmatch(shown) else plain


def _join_paragraphs(parent: Element) -> str:
    return "\n".join(map(_read_text, parent.iterchildren(f"{_TEXT}p", f"{_TEXT}h")))


def _read_text(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        spacing = {"s": " ", "tab": "\t", "line-break": "\n"}.get(name_of(child))
        pieces += [spacing or _read_text(child), child.tail or ""]
    return "".join(pieces)


def _read_attachments(sheet: Element, place: str) -> Iterator[Block]:
    for note in sheet.iter(f"{_OFFICE}annotation"):
        text = "\n".join(map(_read_text, note.iter(f"{_TEXT}p")))
        yield from write_comment(note.findtext("{*}creator"), text, f"{place} comments")
    for frame in sheet.iter(f"{_DRAW}frame"):
        if (content := frame.find(f"{_DRAW}*")) is not None and name_of(content) != "text-box":
            yield Omitted("picture" if name_of(content) == "image" else "object", place)
    for paragraph in sheet.iter(f"{_TEXT}p"):
        is_drawn = next(paragraph.iterancestors(f"{_DRAW}*"), None) is not None
        if is_drawn and (text := _read_text(paragraph)).strip():
            yield Paragraph(text, place)
    yield from hide_texts((unquote(attribute_of(link, "href") or "") for link in sheet.iter(f"{_TEXT}a")), place)


def _read_page_text(styles: Element) -> Iterator[Block]:
    """Headers and footers that say more than a page number or the sheet's name."""
    texts: dict[str, None] = {}
    for paragraph in styles.iterfind(f"{_OFFICE}master-styles//{_TEXT}p"):
        for element in paragraph.iter(*(_TEXT + name for name in _PAGE_FIELDS)):
            element.text = "#"
        if not is_page_label(text := _read_text(paragraph)):
            texts[text] = None
    return (Paragraph(text, "header or footer") for text in texts)

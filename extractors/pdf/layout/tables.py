"""Grids into tables: joined over pages, with one header."""

from __future__ import annotations

import re

from extractors.causes import Cause
from extractors.document import Block, Table, Unread
from extractors.pdf.confidence import is_poor
from extractors.pdf.layout.joins import join_lines
from extractors.pdf.model import Cell, Grid, Piece

_TALLEST_HEADER = 5
_VALUE = re.compile(r"\d{5}|\d[.,]\d\d|\d[ -]\d\d|@")
_TOTAL = re.compile(r"итог|всего|total", re.IGNORECASE)
_Row = list[Cell]


def extend(grid: Grid, following: Grid) -> bool:
    """Add the next page's grid to this one, if it is the same table."""
    if grid.ruled != following.ruled or len(grid.edges) != len(following.edges):
        return False
    shift = following.edges[0] - grid.edges[0]
    tolerance = 4 if grid.ruled else 25
    if any(abs(new - shift - old) > tolerance for old, new in zip(grid.edges, following.edges, strict=True)):
        return False
    header = [_texts(row) for row in grid.rows[:_TALLEST_HEADER]]
    rows = list(following.rows)
    for _ in header:
        if rows and _texts(rows[0]) in header and not any(map(_VALUE.search, _texts(rows[0]))):
            del rows[0]
    if rows and _is_split(grid.rows[-1], rows[0], grid.rows[-20:-1] + rows[1:20]):
        for cell, rest in zip(grid.rows[-1], rows.pop(0), strict=True):
            cell.lines += rest.lines
    grid.rows += rows
    return True


def attach_headers(pieces: list[Piece]) -> list[Piece]:
    """Statements often have rules round the header alone."""
    joined: list[Piece] = []
    for piece in pieces:
        above = joined[-1] if joined else None
        if isinstance(above, Grid) and isinstance(piece, Grid) and _is_header_of(above, piece):
            piece.rows[:0] = above.rows
            joined.pop()
        joined.append(piece)
    return joined


def _is_header_of(above: Grid, below: Grid) -> bool:
    alike = len(above.rows) == 1 and len(above.rows[0]) == len(below.rows[0])
    return alike and above.ruled and not below.ruled and 0 < below.box.top - above.box.bottom < 30


def table_blocks(grid: Grid, place: str) -> list[Block]:
    """The table, and a gap after it if OCR was unsure of some rows."""
    height = _header_height(grid.rows)
    sure = [not is_poor([word for cell in row for line in cell.lines for word in line.words]) for row in grid.rows]
    rows = [_header(grid.rows[:height])] if all(sure[:height]) else []
    rows += [_texts(row) for row, kept in zip(grid.rows[height:], sure[height:], strict=True) if kept]
    used = [index for index, column in enumerate(zip(*rows, strict=True)) if any(column)]
    rows = [[row[index] for index in used] for row in rows if any(row)]
    blocks: list[Block] = [Table(rows, place, all(sure[:height]) and _has_header(grid, rows))] if rows else []
    return blocks if all(sure) else [*blocks, Unread(Cause.POOR_SCAN, place)]


def _texts(row: _Row) -> list[str]:
    return [join_lines(cell.lines, cell.room) for cell in row]


def _is_split(above: _Row, below: _Row, others: list[_Row]) -> bool:
    """Half a row lacks what every other row has: its first cell, or most of its cells."""
    if [cell.columns for cell in above] != [cell.columns for cell in below]:
        return False
    if any(_TOTAL.match(cell.lines[0].text) for cell in above + below if cell.lines):
        return False
    usual = [index for index in range(len(above)) if sum(bool(row[index].lines) for row in others) >= 0.9 * len(others)]
    for half in (below, above):
        missing = [index for index in usual if not half[index].lines]
        if missing and (missing[0] == 0 or (half is below and 2 * len(missing) >= len(usual))):
            return all(above[index].lines or below[index].lines for index in usual) or not others
    return False


def _header_height(rows: list[_Row]) -> int:
    height = max(cell.rows for cell in rows[0])
    grouped = any(cell.columns > 1 and cell.rows < height for cell in rows[0])
    if not grouped or height > min(_TALLEST_HEADER, len(rows) - 1):
        return 1
    return 1 if any(_VALUE.search(text) for row in rows[:height] for text in _texts(row)) else height


def _header(rows: list[_Row]) -> list[str]:
    if len(rows) == 1:
        return _texts(rows[0])
    names: list[list[str]] = [[] for _ in rows[0]]
    for depth, row in enumerate(rows, 1):
        for column, (cell, text) in enumerate(zip(row, _texts(row), strict=True)):
            has_parts = depth - 1 + cell.rows < len(rows)
            for name in names[column : column + (cell.columns if has_parts else 1)]:
                name.append(text)
    return [" ".join(filter(None, name)) for name in names]


def _has_header(grid: Grid, rows: list[list[str]]) -> bool:
    if len(rows) < 2 or any(map(_VALUE.search, rows[0])):
        return False
    bold = all(line.bold for cell in grid.rows[0] for line in cell.lines)
    return bold or (2 * sum(map(bool, rows[0])) > len(rows[0]) and (grid.ruled or len(rows[0]) > 2))

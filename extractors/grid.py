"""Find the titles, tables and forms in a raw grid of cells, by shape alone.

A value parted from its header loses what tells detection its meaning, so in doubt rows stay in the table above them.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from extractors.causes import Cause, Unreadable
from extractors.document import Anchor, Block, Paragraph, Table
from extractors.limits import MAX_CELLS

Cells = dict[int, dict[int, str]]
"""The texts that are not blank, by row and then column, both counted from 1."""
Merges = Mapping[tuple[int, int], tuple[int, int]]
"""The last row and column of each merged range, by its first."""

HEADER_JOINT = " / "
_MAX_HEADER_ROWS = 4
_MAX_PREAMBLE_ROWS = 50
_SAMPLE_ROWS = 5

_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_PERIOD = re.compile(r"(?:\d\d\.){0,2}(?:19|20)\d\d")
_PROPER = re.compile(r"[«\"“]|[А-ЯЁA-Z]\w{1,40} [А-ЯЁA-Z](?:[а-яёa-z]{2}|\.)")


class _Row(NamedTuple):
    number: int
    cells: dict[int, str]


def blocks_of_grid(rows: Iterable[Sequence[str]], place: str) -> list[Block]:
    """The blocks of a grid given row by row, empty rows included."""
    cells = {
        number: {column: text for column, text in enumerate(row, 1) if text and not text.isspace()}
        for number, row in enumerate(rows, 1)
    }
    return blocks_of_cells(cells, place, {})


def blocks_of_cells(cells: Cells, place: str, merges: Merges, area: str = "") -> list[Block]:
    """The blocks of a sparse grid. The cost follows the cells that hold text, not the range they span.

    `area` names the grid in its anchors, where the place alone does not.
    """
    blocks = _find_blocks(cells, area or place, merges)
    return [replace(block, place=place) for block in blocks] if area else blocks


def _find_blocks(cells: Cells, place: str, merges: Merges) -> list[Block]:
    rows = [_Row(number, cells[number]) for number in sorted(cells) if cells[number]]
    blocks: list[Block] = []
    room = MAX_CELLS
    start = 0
    while start < len(rows):
        if len(rows[start].cells) == 1:
            end = _skip_lone_cells(rows, start)
            blocks += _read_lone_cells(rows, start, end, place)
        elif (depth := _measure_header(rows, start, merges)) < 2 and _is_caption(rows, start):
            end = start + 1
            blocks += _write_titles(rows[start:end], place)
        else:
            end = _find_end(rows, start, depth)
            columns = sorted(set().union(*(row.cells for row in rows[start:end])))
            room -= len(columns) * (end - start)
            if room < 0:
                raise Unreadable(Cause.TOO_LARGE)
            blocks.append(_build_table(rows[start:end], columns, depth, merges, place))
        start = end
    return blocks


def _is_data(text: str) -> bool:
    """A number, a date, a code, an address or a long sentence: nothing that would head a column."""
    if len(text) > 150 or "@" in text:
        return True
    digits = len(_DIGIT.findall(text))
    return digits > 0 and (digits > 8 or digits >= len(_LETTER.findall(text)))


def _is_label(text: str) -> bool:
    return not _is_data(text) and not _PROPER.search(text)


def _is_all_labels(row: _Row) -> bool:
    return all(map(_is_label, row.cells.values()))


def _is_header(row: _Row) -> bool:
    texts = [row.cells[column].strip() for column in sorted(row.cells)]
    if _is_data(texts[0]) or (texts[0].endswith(":") and not texts[-1].endswith(":")):
        return False
    if len(texts) == 2 and texts[1][0].isdigit():
        return False
    data = [text for text in texts if _is_data(text)]
    if len(data) > 1 and all(map(_PERIOD.fullmatch, data)):
        return _is_label(texts[0]) and len(set(data)) == len(data)
    return len(data) * 6 <= len(texts) and sum(map(_is_label, texts)) * 2 > len(texts)


def _is_capitalised_header(row: _Row, below: _Row) -> bool:
    """Headers In Title Case look like names, and show only by the numbers under them."""
    return (
        len(row.cells) > 2
        and not _is_pairs(row)
        and not any(map(_is_data, row.cells.values()))
        and any(_is_data(text) for column, text in below.cells.items() if column in row.cells)
    )


def _heads_values(row: _Row, others: Sequence[_Row], columns: Iterable[int] = ()) -> bool:
    """Whether the row has labels in most of the columns where the other rows have values."""
    verdicts = []
    for column in columns or row.cells:
        labels = [_is_label(other.cells[column]) for other in others if column in other.cells]
        if sum(labels) * 2 < len(labels):
            verdicts.append(_is_label(row.cells[column]))
    return sum(verdicts) * 2 > len(verdicts)


def _is_caption(rows: Sequence[_Row], index: int) -> bool:
    """Whether a row of a few cells is a title over a much wider header."""
    if index + 2 >= len(rows):
        return False
    row, below = rows[index], rows[index + 1]
    return (
        len(row.cells) * 2 <= len(below.cells)
        and _is_all_labels(row)
        and max(row.cells) - min(row.cells) >= len(row.cells)
        and _is_header(below)
    )


def _skip_lone_cells(rows: Sequence[_Row], index: int) -> int:
    while index < len(rows) and len(rows[index].cells) == 1:
        index += 1
    return index


def _read_lone_cells(rows: Sequence[_Row], start: int, end: int, place: str) -> list[Block]:
    """Rows of one cell are titles, until a short label has a list of values under it."""
    stands_apart = end == len(rows) or rows[end].number > rows[end - 1].number + 1
    top = end - 1
    while top > start and rows[top - 1].cells.keys() == rows[top].cells.keys():
        top -= 1
    for index in range(top, end - (1 if stands_apart else 3)):
        [(column, text)] = rows[index].cells.items()
        below = rows[index + 1]
        is_pair = below.number == rows[index].number + 1 and not below.cells[column][0].islower()
        is_short = len(text.split()) <= 3 and (is_pair or end == len(rows) or end - index > 3)
        if _is_label(text) and (is_short or (end - index > 2 and not _is_label(below.cells[column]) and is_pair)):
            return [*_write_titles(rows[start:index], place), _build_table(rows[index:end], [column], 1, {}, place)]
    return list(_write_titles(rows[start:end], place))


def _write_titles(rows: Iterable[_Row], place: str) -> Iterator[Paragraph]:
    for number, cells in rows:
        for column in sorted(cells):
            yield Paragraph(cells[column], place, anchor=Anchor(place, number, column))


def _measure_header(rows: Sequence[_Row], start: int, merges: Merges) -> int:
    """How many rows the header takes: none for a form or for bare data."""
    if start + 1 == len(rows) or not (_is_header(rows[start]) or _is_capitalised_header(rows[start], rows[start + 1])):
        return 0
    depth = 1
    while depth < _MAX_HEADER_ROWS and start + depth + 1 < len(rows):
        if not _subdivides(rows[start + depth], rows[start + depth - 1], rows[start + depth + 1], merges):
            break
        depth += 1
    return depth


def _subdivides(row: _Row, above: _Row, below: _Row, merges: Merges) -> bool:
    """Whether a row names the parts of the groups in the header row above it."""
    if row.number != above.number + 1 or not _is_header(row):
        return False
    columns = sorted(row.cells)
    ends = {column: merges[above.number, column] for column in above.cells if (above.number, column) in merges}
    if not ends:
        # Saved without its merges, such a header has holes in both rows, each filled by the other.
        return _is_all_labels(row) and columns[0] > min(above.cells) and bool(row.cells.keys() - above.cells.keys())
    has_group = any(bisect_right(columns, last) - bisect_left(columns, first) > 1 for first, (_, last) in ends.items())
    if any(last >= row.number for last, _ in ends.values()):
        return has_group and not any(column in row.cells for column, (last, _) in ends.items() if last >= row.number)
    has_holes = bool(above.cells.keys() - row.cells.keys() - ends.keys()) or above.cells.keys() == ends.keys()
    return has_group and _is_all_labels(row) and (has_holes or _heads_values(row, [below]))


def _find_end(rows: Sequence[_Row], start: int, depth: int) -> int:
    """The index after the last row of the table or form that begins at `start`."""
    body = start + max(depth, 1)
    columns = set().union(*(row.cells for row in rows[start:body]))
    index = body
    while index < len(rows):
        row = rows[index]
        after_gap = row.number > rows[index - 1].number + 1
        if after_gap or len(row.cells) == 1:
            following = _skip_lone_cells(rows, index)
            if following == len(rows):
                return _find_notes(rows, index)
            sample = rows[max(body, index - _SAMPLE_ROWS) : index]
            if _opens_table(rows, following, rows[start], sample, columns):
                return _find_gap(rows, index, following)
            if after_gap and depth and sample and _is_form(rows[following], sample):
                return index
            index = following
        elif index - start < _MAX_PREAMBLE_ROWS and (
            _ends_preamble(rows, index, columns, depth) or (index - start == 2 and _heads_next_pair(rows, index))
        ):
            return index
        columns.update(rows[index].cells)
        index += 1
    return index


def _find_gap(rows: Sequence[_Row], start: int, header: int) -> int:
    """Lone cells before a header are its titles from the first empty row on."""
    gaps = (index for index in range(start, header + 1) if rows[index].number > rows[index - 1].number + 1)
    return next(gaps, start)


def _find_notes(rows: Sequence[_Row], start: int) -> int:
    """Where sentences under a table begin. A word or two may be a row with one cell filled."""
    for index in range(start, len(rows)):
        [text] = rows[index].cells.values()
        if rows[index].number > rows[index - 1].number + 1 and (": " in text or len(text.split()) > 4):
            return index
    return len(rows)


def _opens_table(rows: Sequence[_Row], index: int, header: _Row, sample: Sequence[_Row], columns: set[int]) -> bool:
    """Whether the row after a break is a new header, rather than more of the table above."""
    row = rows[index]
    if columns.isdisjoint(row.cells):
        return True
    if index + 1 == len(rows) or not _is_header(row):
        return False
    if not sample:
        return len(row.cells) > len(header.cells)
    return (
        not set(row.cells.values()).isdisjoint(header.cells.values())
        or not columns.issuperset(row.cells)
        or (_is_all_labels(row) and _heads_new_values(row, sample, rows[index + 1]))
    )


def _heads_new_values(row: _Row, sample: Sequence[_Row], below: _Row) -> bool:
    """A row such as "Рысь | нет" has only words too, but the table that it is in goes on unchanged under it."""
    same_kinds = all(
        any(column in other.cells and _shape(other.cells[column]) == _shape(text) for other in sample)
        for column, text in below.cells.items()
    )
    fits_above = below.cells.keys() == sample[-1].cells.keys() and same_kinds
    return not fits_above and (_heads_values(row, [below]) or _heads_values(row, sample))


def _shape(text: str) -> tuple[bool, bool, bool]:
    return _is_label(text), "@" in text, len(_DIGIT.findall(text)) > 8


def _is_pairs(row: _Row) -> bool:
    labels = [_is_label(row.cells[column]) for column in sorted(row.cells)]
    return labels == [True, False] * (len(labels) // 2)


def _is_form(row: _Row, sample: Sequence[_Row]) -> bool:
    """Whether a row under a table is label and value pairs, such as signatures, that ignore its columns."""
    first, second = (row.cells[column] for column in sorted(row.cells)[:2])
    is_marked = first.rstrip().endswith(":")
    return _is_pairs(row) and not _is_data(second) and (is_marked or _heads_values(row, sample, [min(row.cells)]))


def _ends_preamble(rows: Sequence[_Row], index: int, columns: set[int], depth: int) -> bool:
    """Whether a header follows a narrower form with no empty row between them."""
    row = rows[index]
    return (
        len(row.cells) > len(columns)
        and index + 1 < len(rows)
        and _is_header(row)
        and (not depth or (_is_all_labels(row) and _heads_values(row, rows[index + 1 : index + 2])))
    )


def _heads_next_pair(rows: Sequence[_Row], index: int) -> bool:
    """Whether a form goes on with another row of labels, each over its value."""
    if index + 1 == len(rows):
        return False
    above, row, below = rows[index - 1 : index + 2]
    return (
        _is_all_labels(row)
        and row.cells.keys() == below.cells.keys()
        and all(map(_is_data, below.cells.values()))
        and _heads_new_values(row, [above], below)
    )


def _build_table(rows: Sequence[_Row], columns: list[int], depth: int, merges: Merges, place: str) -> Table:
    names = _gather_header(rows[:depth], columns, merges)
    if depth:
        header = {column: HEADER_JOINT.join(text for _, _, text in parts) for column, parts in names.items()}
        rows = [_Row(rows[0].number, header), *rows[depth:]]
    origins = [[(row, first, len(text)) for row, first, text in names.get(column, ())] for column in columns]
    return Table(
        [[cells.get(column, "") for column in columns] for _, cells in rows],
        place,
        has_header=depth > 0,
        row_numbers=[row.number for row in rows],
        column_numbers=columns,
        area=place,
        header_cells=origins if depth else (),
    )


def _gather_header(rows: Sequence[_Row], columns: list[int], merges: Merges) -> dict[int, list[tuple[int, int, str]]]:
    """For each column, the row, column and name of all the groups over it."""
    names: dict[int, list[tuple[int, int, str]]] = {}
    for row in rows:
        is_merged = any((row.number, column) in merges for column in row.cells)
        for first, following in pairwise([*sorted(row.cells), columns[-1] + 1]):
            last = first
            if is_merged:
                last = min(merges.get((row.number, first), (0, first))[1], following - 1)
            elif row is not rows[-1] and first in rows[-1].cells:
                last = following - 1
            for column in columns[bisect_left(columns, first) : bisect_right(columns, max(first, last))]:
                names.setdefault(column, []).append((row.number, first, row.cells[first]))
    return names

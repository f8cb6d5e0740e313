"""Pages into blocks: each page in reading order, then what runs on over pages."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, groupby

from extractors.causes import Cause, Unreadable
from extractors.document import Block, Omitted, Paragraph, Unread
from extractors.pdf.confidence import count_signs, is_poor
from extractors.pdf.layout.columns import arrange
from extractors.pdf.layout.grids import find_grids
from extractors.pdf.layout.joins import join_lines
from extractors.pdf.layout.lines import MARKER, drawn_lines, group_rows, merge_lines, split_lines
from extractors.pdf.layout.paragraphs import carries_over, right_margin
from extractors.pdf.layout.tables import attach_headers, extend, table_blocks
from extractors.pdf.model import Grid, Inset, Line, Passage, Piece, Sheet

_MARGIN = 0.1
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:(?:стр|страница|лист|page)\.? ?)?\d{1,3}(?: ?(?:из|of|/) ?\d+)?[-–— ]*", re.I)
_TABLE_GOES_ON = re.compile(r"(?:продолжение|окончание) табл", re.IGNORECASE)


def lay_out(sheets: Iterable[Sheet]) -> list[Block]:
    """Raises `Unreadable` if there is nothing but gaps."""
    placed: list[tuple[Piece, str]] = []
    last: Piece | None = None
    seen: set[str] = set()
    for sheet in sheets:
        header, body, footer = _read_sheet(sheet)
        if last and body and _absorb(last, body[0]):
            rest = body[1:]
        else:
            rest, last = body, None
        last = rest[-1] if rest else last
        notes = [Inset(block, sheet.height) for block in sheet.notes]
        placed += [(piece, sheet.place) for piece in (*_unseen(header, seen), *rest, *_unseen(footer, seen), *notes)]
    ranks = _heading_ranks([piece for piece, _ in placed if isinstance(piece, Passage)])
    blocks = [block for piece, place in placed for block in _blocks(piece, place, ranks)]
    gaps = [block for block in blocks if isinstance(block, Unread)]
    if gaps and len(gaps) == len(blocks):
        raise Unreadable(gaps[0].cause)
    return [
        block for first, run in groupby(blocks) for block in ([first] if isinstance(first, Unread | Omitted) else run)
    ]


def _read_sheet(sheet: Sheet) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """The top margin, the body and the bottom margin."""
    grids, words = find_grids(sheet.rules, sheet.words)
    lines = split_lines([word for word in words if not word.angle])
    lines += [Line([], "", grid.box.x0, grid.box.x1, grid.box.top + 8, 10, grid=grid) for grid in grids]
    rows = group_rows(lines)
    above = _count_marginal(rows, from_top=True, height=sheet.height)
    below = len(rows) - _count_marginal(rows[above:][::-1], from_top=False, height=sheet.height)
    inner = [line for row in rows[above:below] for line in row]
    right = right_margin(inner, sheet.width)
    header: list[Piece] = [Passage([merge_lines(row)], right) for row in rows[:above]]
    footer: list[Piece] = [Passage([merge_lines(row)], right) for row in rows[below:]]
    footer += [Passage([line], right) for line in drawn_lines([word for word in words if word.angle])]
    body = attach_headers(arrange(inner, right))
    # A logo in the margin must not keep a table from going on.
    insets = []
    for inset in sheet.insets:
        if isinstance(inset.block, Omitted) and inset.top < _MARGIN * sheet.height:
            header.append(inset)
        elif isinstance(inset.block, Omitted) and inset.top > (1 - _MARGIN) * sheet.height:
            footer.append(inset)
        else:
            insets.append(inset)
    return header, _with_insets(body, insets), footer


def _count_marginal(rows: list[list[Line]], from_top: bool, height: float) -> int:
    """How many of the rows, counted from the page's edge, stand in the margin and apart from the text."""
    count = 0
    for index, row in enumerate(rows[:4]):
        line = row[0]
        if any(part.grid for part in row):
            break
        if from_top and index + 1 < len(rows) and _TABLE_GOES_ON.match(line.text):
            return index + 1
        if (line.baseline if from_top else height - line.baseline) > _MARGIN * height or index + 1 == len(rows):
            break
        inward = rows[index + 1][0]
        if inward.grid or abs(inward.baseline - line.baseline) > 2.2 * line.size:
            count = index + 1
    return count


def _with_insets(pieces: list[Piece], insets: list[Inset]) -> list[Piece]:
    depths = list(accumulate(map(_top, pieces), max))
    slots = [(bisect_right(depths, inset.top) - 0.5, inset) for inset in sorted(insets, key=_top)]
    return [piece for _, piece in sorted([*enumerate(pieces), *slots], key=lambda pair: pair[0])]


def _top(piece: Piece) -> float:
    if isinstance(piece, Passage):
        return piece.lines[0].baseline - piece.lines[0].size
    return piece.box.top if isinstance(piece, Grid) else piece.top


def _absorb(last: Piece, first: Piece) -> bool:
    if isinstance(last, Grid) and isinstance(first, Grid):
        return extend(last, first)
    if isinstance(last, Passage) and isinstance(first, Passage) and carries_over(last, first):
        last.lines += first.lines
        return True
    return False


def _unseen(margin: list[Piece], seen: set[str]) -> list[Piece]:
    """A running title stands once, and page numbers not at all."""
    kept = []
    for piece in margin:
        if isinstance(piece, Passage):
            text = piece.lines[0].text
            if text in seen or _PAGE_NUMBER.fullmatch(text):
                continue
            seen.add(text)
        kept.append(piece)
    return kept


def _heading_ranks(passages: list[Passage]) -> dict[tuple[int, bool], int]:
    """The rank of each size and weight that stands out from the running text."""
    weights: Counter[tuple[int, bool]] = Counter()
    for passage in passages:
        for line in passage.lines:
            weights[_face(line)] += len(line.text)
    if not weights:
        return {}
    size, bold = max(weights, key=lambda face: weights[face] * (1 if face[1] else 3))
    faces = [face for face in weights if face[0] >= 1.18 * size or (face[1] and not bold and face[0] >= size)]
    return {face: min(rank, 4) for rank, face in enumerate(sorted(faces, reverse=True), 1)}


def _face(line: Line) -> tuple[int, bool]:
    return round(line.size), line.bold


def _blocks(piece: Piece, place: str, ranks: dict[tuple[int, bool], int]) -> list[Block]:
    if isinstance(piece, Inset):
        return [piece.block]
    if isinstance(piece, Grid):
        return table_blocks(piece, place)
    words = [word for line in piece.lines for word in line.words]
    if is_poor(words):
        is_speck = count_signs(words) <= 2
        return [] if is_speck else [Unread(Cause.POOR_SCAN, place)]
    text = join_lines(piece.lines)
    marker = MARKER.match(text)
    rank = min(ranks.get(_face(line), 0) for line in piece.lines)
    # Sizes that OCR measures are too rough to rank.
    titled = len(text) <= 200 and text[-1] not in ",;" and words[0].confidence is None and not words[0].angle
    if rank and titled and not (marker and marker["bullet"]):
        return [Paragraph(text, place, "heading", rank)]
    if marker and marker.end() < len(text):
        number = marker["number"] or ""
        return [Paragraph(text[marker.end() :], place, "item", number.rstrip(".").count("."), number)]
    return [Paragraph(text, place)]

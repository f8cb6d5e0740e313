"""Words into lines."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby, pairwise
from operator import attrgetter
from typing import TypeVar

from extractors.pdf.model import Line, Word

GUTTER = 0.9
"""The narrowest gap between columns, in font sizes."""
MARKER = re.compile(
    r"(?:(?P<bullet>[•·▪■●○◦‣►➢✓✔*–—−-])"
    r"|(?P<number>[1-9]\d{0,2}(?:\.[1-9]\d?){0,4}[.)]|[1-9]\d?(?:\.[1-9]\d?){1,3}(?= [А-ЯЁA-Z])|[а-яa-z]\)))(?: |$)"
)
_Placed = TypeVar("_Placed", Word, Line)


def group_rows(items: list[_Placed]) -> list[list[_Placed]]:
    """Those that share a baseline, top to bottom and left to right."""
    rows: list[list[_Placed]] = []
    anchor = None
    for item in sorted(items, key=attrgetter("baseline")):
        if anchor and item.baseline - anchor.baseline <= 0.45 * min(
            max(anchor.size, item.size), 1.6 * min(anchor.size, item.size)
        ):
            rows[-1].append(item)
            anchor = item if item.size > anchor.size else anchor
        else:
            rows.append([item])
            anchor = item
    for row in rows:
        row.sort(key=attrgetter("x0"))
    return rows


def whole_lines(words: list[Word]) -> list[Line]:
    """One line for each baseline, whatever gaps it has."""
    if len(words) == 1:
        return [make_line(words)]
    return [make_line(_close_up(row)) for row in group_rows(words)]


def split_lines(words: list[Word]) -> list[Line]:
    """Lines, cut wherever a gap is wide enough to part two columns."""
    lines = []
    for row in map(_close_up, group_rows(words)):
        run = [row[0]]
        for before, word in pairwise(row):
            widest = 4 if len(run) == 1 and MARKER.match(before.text) else GUTTER
            if word.x0 - before.x1 > widest * min(before.size, word.size):
                lines.append(make_line(run))
                run = []
            run.append(word)
        lines.append(make_line(run))
    return lines


def drawn_lines(words: list[Word]) -> list[Line]:
    """Text that does not run left to right keeps the order in which it was drawn."""
    ordered = sorted(words, key=attrgetter("order"))
    runs = [list(run) for _, run in groupby(ordered, key=attrgetter("angle", "size"))]
    return [make_line([replace(word, spaced=True) for word in run]) for run in runs]


def merge_lines(lines: list[Line]) -> Line:
    return lines[0] if len(lines) == 1 else make_line([word for line in lines for word in line.words])


def make_line(words: list[Word]) -> Line:
    first = words[0]
    if len(words) == 1:
        return Line(words, first.text, first.x0, first.x1, first.baseline, first.size, first.bold)
    parts = [first.text]
    for before, word in pairwise(words):
        touches = abs(word.x0 - before.x1) < 0.08 * word.size and abs(word.size - before.size) < 0.15 * word.size
        parts.append(word.text if touches and not before.spaced else " " + word.text)
    main = sorted(words, key=attrgetter("size"))[len(words) // 2]
    bold = all(word.bold for word in words)
    return Line(words, "".join(parts), first.x0, max(word.x1 for word in words), main.baseline, main.size, bold)


def _close_up(row: list[Word]) -> list[Word]:
    """Make words of letter-spaced text, and of forms that have a box for each character."""
    if len(row) < 3:
        return row
    runs = [[row[0]]]
    for before, word in pairwise(row):
        single = len(before.text) == 1 and len(word.text.rstrip(".,:;")) <= 1
        if single and word.x0 - before.x1 < 2.6 * word.size:
            runs[-1].append(word)
        else:
            runs.append([word])
    return [word for run in runs for word in (_spell(run) if _is_spaced_out(run) else run)]


def _is_spaced_out(run: list[Word]) -> bool:
    if len(run) < 3:
        return False
    text = "".join(word.text for word in run)
    letters = sum(map(str.isalpha, text))
    if letters >= 4 or (letters == 3 and text.isupper()):
        return True
    return sum(map(str.isdigit, text)) >= 6 and text not in "0123456789"


def _spell(run: list[Word]) -> list[Word]:
    gaps = [word.x0 - before.x1 for before, word in pairwise(run)]
    usual = sorted(gaps)[(len(gaps) - 1) // 2]
    words = [run[0]]
    for gap, letter in zip(gaps, run[1:], strict=True):
        last = words[-1]
        if gap > 1.35 * usual + 0.08 * letter.size or (last.text[-1].islower() and letter.text.isupper()):
            # The word takes up the gap, so that it is not mistaken for one between columns.
            words[-1] = replace(last, x1=letter.x0 - 0.3 * letter.size, spaced=True)
            words.append(letter)
        else:
            words[-1] = replace(last, text=last.text + letter.text, x1=letter.x1, spaced=letter.spaced)
    return words

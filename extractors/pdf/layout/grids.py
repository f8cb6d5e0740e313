"""Ruled tables: from rules to cells, and words into the cells."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from extractors.pdf.layout.lines import drawn_lines, whole_lines
from extractors.pdf.model import Box, Cell, Grid, Word

_SNAP = 2.5
_MOST_RULES = 1_000
"""In one direction, once joined. A page with more is a drawing."""
_MOST_CELLS = 30_000
_MOST_LINES_IN_CELL = 30
_Spot = tuple[int, int]


class _Rule(NamedTuple):
    at: float
    start: float
    end: float


def find_grids(rules: list[Box], words: list[Word]) -> tuple[list[Grid], list[Word]]:
    """The tables, and the words that lie in none. A table inside a cell is found first."""
    level = _joined([_Rule((r.top + r.bottom) / 2, r.x0, r.x1) for r in rules if r.width >= r.height])
    upright = _joined([_Rule((r.x0 + r.x1) / 2, r.top, r.bottom) for r in rules if r.width < r.height])
    if max(len(level), len(upright)) > _MOST_RULES:
        return [], words
    grids = []
    for across, down in sorted(_lattices(level, upright), key=lambda pair: max(r.end - r.start for r in pair[0])):
        xs, ys = _edges(down, across), _edges(across, down)
        if len(xs) < 3 or len(ys) < 2 or len(xs) * len(ys) > _MOST_CELLS:
            continue
        box = Box(xs[0], ys[0], xs[-1], ys[-1])
        inside: list[Word] = []
        outside: list[Word] = []
        for word in words:
            (inside if word.angle % 90 == 0 and box.holds(*word.centre) else outside).append(word)
        rows = _fill(inside, xs, ys, _owners(xs, ys, across, down))
        if _is_table(rows):
            grids.append(Grid(rows, xs, box, ruled=True))
            words = outside
    return grids, words


def _joined(rules: list[_Rule]) -> list[_Rule]:
    """Many programs draw each side of each cell apart."""
    tracks: list[list[_Rule]] = []
    for rule in sorted(rules):
        if tracks and rule.at - tracks[-1][0].at <= _SNAP:
            tracks[-1].append(rule)
        else:
            tracks.append([rule])
    joined = []
    for track in tracks:
        at = track[0].at
        (start, end), *others = sorted(rule[1:] for rule in track)
        for next_start, next_end in others:
            if next_start > end + _SNAP:
                joined.append(_Rule(at, start, end))
                start = next_start
            end = max(end, next_end)
        joined.append(_Rule(at, start, end))
    return [rule for rule in joined if rule.end - rule.start > 2 * _SNAP]


def _lattices(level: list[_Rule], upright: list[_Rule]) -> Iterator[tuple[list[_Rule], list[_Rule]]]:
    """Sets of rules that touch each other."""
    heights = [rule.at for rule in level]
    touching: dict[int, list[int]] = defaultdict(list)
    for number, rule in enumerate(upright, len(level)):
        for index in range(bisect_left(heights, rule.start - _SNAP), bisect_right(heights, rule.end + _SNAP)):
            if level[index].start - _SNAP <= rule.at <= level[index].end + _SNAP:
                touching[index].append(number)
                touching[number].append(index)
    while touching:
        waiting, members = [next(iter(touching))], []
        while waiting:
            if (index := waiting.pop()) in touching:
                members.append(index)
                waiting += touching.pop(index)
        yield (
            [level[index] for index in members if index < len(level)],
            [upright[index - len(level)] for index in members if index >= len(level)],
        )


def _edges(rules: list[_Rule], crossing: list[_Rule]) -> list[float]:
    """The outer border may be missing, as it is where a page cuts a row."""
    edges = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [start] * (start < edges[0] - 3 * _SNAP) + edges + [end] * (end > edges[-1] + 3 * _SNAP)


def _owners(xs: list[float], ys: list[float], across: list[_Rule], down: list[_Rule]) -> dict[_Spot, _Spot]:
    """For each spot of the lattice, the top left spot of the merged cell that it belongs to."""
    left_walls = _walls(down, xs, ys)
    top_walls = _walls(across, ys, xs)
    owners: dict[_Spot, _Spot] = {}
    for row in range(len(ys) - 1):
        for column in range(len(xs) - 1):
            if column and (column, row) not in left_walls:
                owners[row, column] = owners[row, column - 1]
            elif row and (row, column) not in top_walls:
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = (row, column)
    return owners


def _walls(rules: list[_Rule], edges: list[float], crossing: list[float]) -> set[_Spot]:
    middles = [(start + end) / 2 for start, end in pairwise(crossing)]
    return {
        (bisect_left(edges, rule.at), step)
        for rule in rules
        for step in range(bisect_left(middles, rule.start), bisect_right(middles, rule.end))
    }


def _fill(words: list[Word], xs: list[float], ys: list[float], owners: dict[_Spot, _Spot]) -> list[list[Cell]]:
    rows = [[Cell() for _ in xs[1:]] for _ in ys[1:]]
    for (row, column), (top, left) in owners.items():
        if (row, column) != (top, left):
            cell = rows[top][left]
            cell.rows, cell.columns = max(cell.rows, row - top + 1), max(cell.columns, column - left + 1)
    held: dict[_Spot, list[Word]] = defaultdict(list)
    for word in words:
        x, y = word.centre
        held[owners[bisect_left(ys, y, 1) - 1, bisect_left(xs, x, 1) - 1]].append(word)
    paddings: dict[int, float] = {}
    for (row, column), content in held.items():
        cell = rows[row][column]
        cell.lines = drawn_lines(content) if any(word.angle for word in content) else whole_lines(content)
        padding = min(line.x0 for line in cell.lines) - xs[column]
        paddings[column] = min(paddings.get(column, 8), max(padding, 0))
    for row, column in held:
        cell = rows[row][column]
        cell.room = xs[column + cell.columns] - xs[column] - 2 * paddings[column]
    return rows


def _is_table(rows: list[list[Cell]]) -> bool:
    """A frame round a page is no table, and neither is a row of boxes for single characters."""
    filled = [cell for row in rows for cell in row if cell.lines]
    if not filled or all(len(cell.lines) == 1 and len(cell.lines[0].text) == 1 for cell in filled):
        return False
    lengths = [len(cell.lines) for cell in filled]
    return max(lengths) <= _MOST_LINES_IN_CELL or (len(rows[0]) > 2 and 2 * max(lengths) < sum(lengths))

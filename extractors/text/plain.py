"""Plain text, logs and Markdown.

Masked text is spliced back into the source, so every string given here is a substring of it, in order, and only
markup and white space lie between them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from extractors.causes import Cause, Unreadable
from extractors.clean import clean_text
from extractors.document import Block, Document, Paragraph, Table
from extractors.limits import MAX_CELLS
from extractors.text.front_matter import read_front_matter

_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[ \t|:+=-]+")
_HEADING = re.compile(r"[^\W\d][^!?]{0,59}|[№#].{0,8}|")
_TIMECODE = re.compile(r"[\[(]?\d{1,2}:\d\d")


def read_plain(text: str, format: str = "txt") -> Document:
    source = clean_text(text)
    lines = source.split("\n")
    fields, start = read_front_matter(lines)
    return Document(format, [*fields, *_read_body(lines, start)], source)


def _read_body(lines: Sequence[str], start: int) -> Iterator[Block]:
    for filled, group in groupby(lines[start:], key=lambda line: bool(line.strip())):
        stretch = list(group)
        if filled:
            yield from _read_stretch(stretch, start + 1)
        start += len(stretch)


def _read_stretch(lines: Sequence[str], number: int) -> Iterator[Block]:
    """Lines with no blank one among them: paragraphs, and any tables between."""
    done = at = 0
    while at < len(lines) - 1:
        found = _find_pipe_table(lines, at) or _find_separated_table(lines, at)
        if not found:
            at += 1
            continue
        if done < at:
            yield Paragraph("\n".join(lines[done:at]), f"line {number + done}", "verbatim")
        rows, end = found
        width = max(map(len, rows))
        if width * len(rows) > MAX_CELLS:
            raise Unreadable(Cause.TOO_LARGE)
        has_header = _is_rule(lines[at + 1]) or _is_header(rows[0])
        yield Table([row + [""] * (width - len(row)) for row in rows], f"line {number + at}", has_header, verbatim=True)
        done = at = end
    if done < len(lines):
        yield Paragraph("\n".join(lines[done:]), f"line {number + done}", "verbatim")


def _find_pipe_table(lines: Sequence[str], start: int) -> tuple[list[list[str]], int] | None:
    """A Markdown table, or one that a database console printed, and the index of the line after it."""
    first, second = lines[start].strip(), lines[start + 1].strip()
    framed = all(line.startswith("|") and line.endswith("|") for line in (first, second))
    if "|" not in first or _is_rule(first) or not (framed or _is_rule(second)):
        return None
    end = start + 1
    while end < len(lines) and ("|" in lines[end] or _is_rule(lines[end])):
        end += 1
    rows = [_split_pipes(lines[start])]
    body = lines[start + 1 + _is_rule(second) : end]
    return rows + [_split_pipes(line) for line in body if "|" in line], end


def _split_pipes(line: str) -> list[str]:
    cells = [cell.strip() for cell in _PIPE.split(line)]
    return cells[not cells[0] : len(cells) - (not cells[-1])] or [""]


def _is_rule(line: str) -> bool:
    return "-" in line and bool(_RULE.fullmatch(line))


def _find_separated_table(lines: Sequence[str], start: int) -> tuple[list[list[str]], int] | None:
    """Rows pasted from a spreadsheet. Prose has commas and semicolons too, so those need a header row."""
    for separator in "\t;|,":
        count = lines[start].count(separator)
        if not count or not _is_row(lines[start + 1], separator, count) or not _opens_table(lines[start], separator):
            continue
        end = start + 2
        while end < len(lines) and _is_row(lines[end], separator, count):
            end += 1
        return [_split_cells(line, separator) for line in lines[start:end]], end
    return None


def _opens_table(line: str, separator: str) -> bool:
    cells = line.split(separator)
    if separator == "\t":
        # Indented prose, numbered clauses and lines of a transcript are not tables.
        filled = [cell.strip() for cell in cells if cell.strip()]
        return len(filled) > 1 and (_is_header(filled) or len(filled) > 2) and not _TIMECODE.match(filled[0])
    tight = separator == "|" or not any(cell.startswith(" ") for cell in cells)
    return tight and all(cells[:2]) and _is_header(_split_cells(line, separator))


def _is_row(line: str, separator: str, count: int) -> bool:
    return line.count(separator) == count or ('"' in line and len(_split_cells(line, separator)) == count + 1)


def _split_cells(line: str, separator: str) -> list[str]:
    cell = rf'[{separator}](?: *+"((?:[^"]|"")*+)" *+(?=[{separator}]|$)|([^{separator}]*+))'
    return [(quoted or bare).strip() for quoted, bare in re.findall(cell, separator + line)]


def _is_header(row: Sequence[str]) -> bool:
    return all(map(_HEADING.fullmatch, row)) and not any(cell.endswith(":") for cell in row)

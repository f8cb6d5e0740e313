"""The lines of one column into paragraphs."""

from __future__ import annotations

from itertools import pairwise

from extractors.pdf.layout.joins import is_hyphenated
from extractors.pdf.layout.lines import MARKER, merge_lines
from extractors.pdf.model import Line, Passage, Piece

_SENTENCE_ENDS = ".!?:;"
_WIDE = 28
"""A column this many font sizes wide is not filled by a short line that merely happens to be the longest."""


def flow(rows: list[list[Line]], right: float) -> list[Piece]:
    """`right` is where the column ends."""
    lines = [line for row in rows for line in (row if any(line.grid for line in row) else [merge_lines(row)])]
    pairs = [(above, below) for above, below in pairwise(lines) if not above.grid and not below.grid]
    wrapped = [(above, below) for above, below in pairs if is_full(above, below, right) and runs_on(above, below)]
    pitches = sorted((below.baseline - above.baseline) / below.size for above, below in wrapped)
    pitch = min(1.2 * pitches[len(pitches) // 2], 2.8) if pitches else 1.75
    prose = len(wrapped) >= max(3, 0.4 * len(pairs))
    pieces: list[Piece] = []
    for line in lines:
        last = pieces[-1] if pieces else None
        if line.grid:
            pieces.append(line.grid)
        elif (
            isinstance(last, Passage)
            and line.baseline - last.lines[-1].baseline <= max(pitch, 1.5) * line.size
            and _continues(last, line, bool(wrapped), prose)
        ):
            last.lines.append(line)
        else:
            pieces.append(Passage([line], right))
    return pieces


def carries_over(passage: Passage, following: Passage) -> bool:
    """Whether a paragraph goes on in the next column or on the next page."""
    above, below = passage.lines[-1], following.lines[0]
    if not _look_alike(above, below) or above.bold != below.bold or MARKER.match(below.text):
        return False
    if is_hyphenated(above):
        return True
    if len(above.words) < 3 or not is_full(above, below, passage.right):
        return False
    return runs_on(above, below) or (len(passage.lines) > 1 and above.text[-1] not in _SENTENCE_ENDS)


def is_full(above: Line, below: Line, right: float) -> bool:
    """The next word would not have fitted. A short one may be tied to its neighbour by a no-break space."""
    unit = below.words[: 2 if len(below.words[0].text) < 4 else 1]
    return above.x1 + unit[-1].x1 - unit[0].x0 + 0.6 * above.size > right


def runs_on(above: Line, below: Line) -> bool:
    starts_small = below.text[0].islower() and not any(sign in below.words[0].text[:-1] for sign in "@./")
    return is_hyphenated(above) or (starts_small and not MARKER.match(below.text))


def _look_alike(above: Line, below: Line) -> bool:
    tolerance = 0.08 if above.words[0].confidence is None else 0.3
    return abs(above.size - below.size) <= tolerance * above.size


def _continues(passage: Passage, below: Line, wraps: bool, prose: bool) -> bool:
    """`wraps` says that some line of this column plainly runs on into the next, and `prose` that many do."""
    above, size = passage.lines[-1], below.size
    if not _look_alike(above, below) or below.x0 > above.x1 or below.x1 < above.x0:
        return False
    if is_hyphenated(above):
        return True
    full = is_full(above, below, passage.right)
    ended = above.text[-1] in _SENTENCE_ENDS
    in_item = bool(MARKER.match(passage.lines[0].text))
    if MARKER.match(below.text):
        # A dash or a number that a wrap brought to the start of a line opens no item.
        same_list = in_item and below.text[0].isdigit() == passage.lines[0].text[0].isdigit()
        return full and not ended and not same_list and len(above.words) > 3 and below.text[0] in "–—123456789"
    if runs_on(above, below):
        if above.bold and below.bold:
            return True
        long = len(above.text) >= 35 or (full and (prose or len(above.text) >= 12)) or above.text[-1] == ","
        return (full and long) or (long and not ended and above.bold == below.bold)
    if above.bold != below.bold and not (full and above.words[-1].bold == below.words[0].bold):
        return False
    if above.bold and below.bold and not ended and (above.text + below.text).isupper():
        return True
    if _breaks_off(above, below, passage.right):
        return True
    wide = above.x1 - above.x0 > _WIDE * size
    if not full or not (wide or prose or (wraps and len(above.words) > 1)):
        return False
    if below.x0 - above.x0 > 0.8 * size and not (in_item and len(passage.lines) == 1):
        return not ended and len(passage.lines) == 1
    after_initial = len(above.words[-1].text) <= 4 and above.text[-1] == "."
    return not ended or after_initial or (wraps and above.text[-1] != ":")


def _breaks_off(above: Line, below: Line, right: float) -> bool:
    """A long line that stops in mid-sentence. Text wrapped by hand, or in a box, ends short of the margin."""
    spoken = sum(word.text[0].isalpha() for word in above.words)
    if above.text[-1] in _SENTENCE_ENDS or spoken < 4 or above.x1 - above.x0 < 0.7 * (right - above.x0):
        return False
    last = above.words[-1].text
    dangles = last.endswith(",") or (last.isalpha() and last.islower() and is_full(above, below, right))
    is_sentence = sum(word.text.islower() for word in above.words) >= 2
    return dangles or (is_sentence and (below.text.endswith(".") or below.words[0].text.endswith(",")))


def right_margin(lines: list[Line], page_width: float) -> float:
    """Where most long lines end. A page of short lines is taken to have equal margins."""
    ends = sorted(line.x1 for line in lines if not line.grid and line.x1 - line.x0 > _WIDE * line.size)
    if len(ends) >= 5:
        return ends[len(ends) * 3 // 4]
    left = min((line.x0 for line in lines), default=0)
    return max([min(page_width - left, 0.88 * page_width), *ends])

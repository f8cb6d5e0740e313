"""Form values, each with the label that is printed beside it."""

from __future__ import annotations

from extractors.document import Field
from extractors.pdf.annotations import Entry
from extractors.pdf.layout.grids import find_grids
from extractors.pdf.layout.lines import split_lines
from extractors.pdf.model import Inset, Line, Sheet, Word

_LONGEST_LABEL = 8


def add_entries(sheet: Sheet, entries: list[Entry]) -> None:
    """A value in a ruled table goes into its cell. Any other becomes a field, and takes its label off the page."""
    if not entries:
        return
    values = [_as_word(entry) for entry in entries]
    _, outside = find_grids(sheet.rules, sheet.words + values)
    loose = {id(word) for word in outside}
    lines = split_lines([word for word in sheet.words if id(word) in loose and not word.angle])
    labels = [line for line in lines if len(line.words) <= _LONGEST_LABEL and sum(map(str.isalpha, line.text)) > 2]
    used: set[int] = set()
    for entry, value in sorted(zip(entries, values, strict=True), key=lambda pair: pair[0].box.x0):
        if id(value) not in loose:
            sheet.words.append(value)
            continue
        label = _label(entry, [line for line in labels if id(line.words[0]) not in used])
        name = label.text.strip(":_ ") if label else entry.name
        sheet.insets.append(Inset(Field(name, entry.value, sheet.place), entry.box.top + entry.box.height / 2))
        if label:
            used.update(id(word) for word in sheet.words if _lies_in(word, label))
            used.add(id(label.words[0]))
    sheet.words = [word for word in sheet.words if id(word) not in used]


def _as_word(entry: Entry) -> Word:
    box = entry.box
    return Word(entry.value, box.x0 + 1, box.x1 - 1, (box.top + box.bottom) / 2 + 2, size=8, order=0)


def _lies_in(word: Word, line: Line) -> bool:
    return line.x0 <= word.x0 < line.x1 and abs(word.baseline - line.baseline) < 0.5 * line.size and not word.angle


def _label(entry: Entry, lines: list[Line]) -> Line | None:
    box = entry.box
    level = [line for line in lines if box.top - 2 <= line.baseline - 0.3 * line.size <= box.bottom + 2]
    after = [line for line in level if entry.is_tick and 0 <= line.x0 - box.x1 < 2 * line.size]
    before = [line for line in level if line.x0 < box.x0 and (line.x1 <= box.x0 + line.size or "__" in line.text)]
    above = [line for line in lines if 0 <= box.top - line.baseline < line.size and abs(line.x0 - box.x0) < line.size]
    return next(iter(after or sorted(before, key=lambda line: -line.x1) or above), None)

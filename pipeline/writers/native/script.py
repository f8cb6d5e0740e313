"""The masked texts of a document by their anchors. The writers take every word from here, and none from the source."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, count

from extractors.document import LITERAL, Anchor, Block, Document, Field, Paragraph, Table, Unread
from extractors.grid import HEADER_JOINT
from pipeline.labels import PLACEHOLDER, UNREAD, WITHHELD
from pipeline.mask.edits import Edit, apply_edits, share_edits
from pipeline.writers.markdown import Fragment, fragments_of

_SHORTEST_CRITERION = 3


@dataclass(slots=True, repr=False)
class Text:
    original: str
    masked: str
    edits: Sequence[Edit] = ()

    @property
    def changed(self) -> bool:
        return self.masked != self.original

    @property
    def withheld(self) -> bool:
        return self.changed and self.masked in ("", WITHHELD)

    @property
    def covered(self) -> int:
        return sum(edit.end - edit.start for edit in self.edits)

    def over(self, pieces: Sequence[str], can_hold: Callable[[int], bool] = lambda _: True) -> list[str]:
        """The masked text, cut as the original is cut into these runs. If they spell another text, one gets all."""
        joined = "".join(pieces)
        if self.original not in (joined, joined.strip()):
            filled = [index for index, piece in enumerate(pieces) if piece]
            home = next(filter(can_hold, filled), min(filled, default=0))
            return [self.masked * (index == home) for index in range(len(pieces))]
        shift = joined.index(self.original)
        edits = (Edit(start + shift, end + shift, value) for start, end, value in self.edits)
        shares = share_edits(pieces, edits, can_hold)
        return [apply_edits(piece, shares[index]) if index in shares else piece for index, piece in enumerate(pieces)]


def reveal(document: Document) -> Document:
    """The document with the hidden blocks that native output publishes, so that the gate reads them too."""
    return replace(document, blocks=list(map(_reveal, document.blocks)))


def _reveal(block: Block) -> Block:
    if isinstance(block, Paragraph | Field | Table) and block.hidden:
        return replace(block, hidden=not (block.area if isinstance(block, Table) else block.anchor))
    return block


def align_literals(document: Document, originals: Sequence[str], texts: list[str]) -> None:
    """A formula that looks for a cell's text must look for that cell's label."""
    if not any(isinstance(block, Paragraph) and block.anchor == LITERAL for block in document.blocks):
        return
    slots = {each.last - 1 for each in fragments_of(document) if getattr(each.block, "anchor", None) == LITERAL}
    wanted = {originals[slot].lower() for slot in slots if len(originals[slot]) >= _SHORTEST_CRITERION}
    labels: dict[str, str] = {}
    for slot, (original, masked) in enumerate(zip(originals, texts, strict=True)):
        if masked != original and slot not in slots and original.lower() in wanted:
            labels.setdefault(original.lower(), masked)
    for slot in slots:
        label = labels.get(originals[slot].lower())
        if label and (texts[slot] == originals[slot] or not PLACEHOLDER.sub("", label).strip()):
            texts[slot] = label


class Script:
    def __init__(
        self, document: Document, originals: Sequence[str], texts: Sequence[str], edits: Callable[[int], list[Edit]]
    ) -> None:
        """`texts` take the place of `document.texts()`, and `edits` gives the replacements made in one of them."""
        self._originals, self._texts, self._edits = originals, texts, edits
        self._rows: dict[tuple[str, int], dict[int, int]] = defaultdict(dict)
        self._blocks: dict[Anchor, list[tuple[Text | None, Text]]] = defaultdict(list)
        self._literals: dict[str, Text] = {}
        self._areas: dict[str, set[Anchor]] = defaultdict(set)
        for fragment in fragments_of(document):
            if isinstance(fragment.block, Table):
                self._add_row(fragment, fragment.block)
            elif isinstance(fragment.block, Paragraph | Field | Unread) and fragment.block.anchor:
                self._add_block(fragment, fragment.block.anchor)

    def text(self, area: str, row: int, column: int = 0) -> Text | None:
        """A cell, a paragraph or a field's value. None where the reader found no text."""
        if (cells := self._rows.get((area, row))) and column in cells and self._originals[cells[column]]:
            return self._text(cells[column])
        found = [text for _, text in self.entries(Anchor(area, row, column))]
        if len(found) < 2:
            return found[0] if found else None
        return Text("", " ".join(text.masked for text in found))  # It was parted at a run that could not be read.

    def entries(self, anchor: Anchor) -> Sequence[tuple[Text | None, Text]]:
        """The name, for a field, and the text of each block at one anchor."""
        return self._blocks.get(anchor, ())

    def anchors(self, area: str) -> list[Anchor]:
        return sorted(self._areas.get(area, ()))

    def literal(self, original: str) -> Text | None:
        """A text that is found by its spelling. None if the reader did not give it, so that nothing has checked it."""
        if not any(map(str.isalnum, original)):
            return Text(original, original)
        return self._literals.get(original)

    def is_harmless(self, literal: str) -> bool:
        return (text := self.literal(literal)) is not None and not text.changed

    def _text(self, slot: int) -> Text:
        original, masked = self._originals[slot], self._texts[slot]
        if masked == original:
            return Text(original, masked)
        edits = self._edits(slot)
        return Text(
            original, masked, edits if apply_edits(original, edits) == masked else [Edit(0, len(original), masked)]
        )

    def _add_block(self, fragment: Fragment, anchor: Anchor) -> None:
        text = Text("", UNREAD) if isinstance(fragment.block, Unread) else self._text(fragment.last - 1)
        if anchor == LITERAL:
            self._literals[text.original] = _most_masked(self._literals.get(text.original), text)
            return
        self._blocks[anchor].append((self._text(fragment.first) if isinstance(fragment.block, Field) else None, text))
        self._areas[anchor.area].add(anchor)

    def _add_row(self, fragment: Fragment, table: Table) -> None:
        slots = range(fragment.first, fragment.last)
        if table.area and table.header_cells and not fragment.row:
            self._add_header(table, slots)
        elif table.area:
            number = table.row_numbers[fragment.row] if table.row_numbers else fragment.row + 1
            self._rows[table.area, number].update(zip(table.column_numbers or count(1), slots, strict=False))

    def _add_header(self, table: Table, slots: range) -> None:
        """A joined header goes back to its cells. A group's name is in the header of each column under it."""
        found: dict[Anchor, Text] = {}
        for slot, origins in zip(slots, table.header_cells, strict=True):
            parts = _split_header(self._text(slot), [length for _, _, length in origins])
            for (row, column, _), text in zip(origins, parts, strict=True):
                anchor = Anchor(table.area, row, column)
                found[anchor] = _most_masked(found.get(anchor), text)
        for anchor, text in found.items():
            self._blocks[anchor].append((None, text))


def _split_header(header: Text, lengths: Sequence[int]) -> list[Text]:
    if len(lengths) < 2:
        return [header] * len(lengths)
    sizes = [size for length in lengths for size in (length, len(HEADER_JOINT))][:-1]
    if sum(sizes) != len(header.original):  # Cleaning changed it, so its cells can no longer be told apart.
        return [Text("\0", "")] * (len(lengths) - 1) + [header]
    pieces = [header.original[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]
    shares = share_edits(pieces, header.edits, lambda index: index % 2 == 0)
    return [
        Text(pieces[index], apply_edits(pieces[index], shares.get(index, ())), shares.get(index, ()))
        for index in range(0, len(pieces), 2)
    ]


def _most_masked(earlier: Text | None, text: Text) -> Text:
    return max(earlier or text, text, key=lambda each: (each.covered, each.changed, bool(each.masked)))

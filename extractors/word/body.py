"""The blocks of one Word part: the document itself, a header, the notes or the comments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, groupby

from extractors.causes import Cause, Unreadable
from extractors.document import Anchor, Block, Omitted, Paragraph, Unread, anchored
from extractors.drawings import join_paragraphs, read_diagram
from extractors.grid import Cells, blocks_of_cells
from extractors.limits import MAX_NESTING
from extractors.ooxml import Element, Package, choose_alternative, hide, hide_texts, name_of
from extractors.word.numbering import Numbering
from extractors.word.styles import Styles
from extractors.word.text import Piece, W, read_value, split_paragraph

CAPTIONS, AUTHOR = 1, 2
"""The anchor's column for the captions drawn in a paragraph, and for a comment's author. A paragraph's text has 0."""


def find_nearest(parent: Iterable[Element], *names: str) -> Iterator[Element]:
    """The nearest elements of these names, through content controls, revisions and whatever else wraps them."""
    for element in parent:
        name = name_of(element)
        if name in names:
            yield element
        elif name == "AlternateContent":
            yield from find_nearest(choose_alternative(element), *names)
        elif not name.endswith("Pr"):
            yield from find_nearest(element, *names)


def find_blocks(container: Element) -> Iterator[Element]:
    return find_nearest(container, "p", "tbl", "altChunk", "oMath", "r")


def find_drawn(drawing: Element) -> Iterator[Element]:
    """The text boxes, pictures and objects of a drawing."""
    names = ("txbxContent", "txBody", "textpath", "relIds", "blip", "imagedata", "chart", "control", "OLEObject")
    return find_nearest(drawing, *names)


def find_cells(table: Element) -> Iterator[tuple[int, int, int, Element]]:
    """Each cell with its row and its first and last column, from 1."""
    for row, line in enumerate(find_nearest(table, "tr"), 1):
        column = 1 + int(read_value(line, "trPr", "gridBefore") or "0")
        for cell in find_nearest(line, "tc"):
            last = column + max(int(read_value(cell, "tcPr", "gridSpan") or "1"), 1) - 1
            yield row, column, last, cell
            column = last + 1


def number_blocks(root: Element) -> dict[Element, int]:
    """The row of each block's anchor."""
    stray_runs = (run for run in root.iter("{*}r") if next(run.iterancestors("{*}p"), None) is None)
    blocks = chain(root.iter("{*}p", "{*}tbl", "{*}oMath"), stray_runs)
    return {element: number for number, element in enumerate(blocks, 1)}


def area_of_table(part: str, number: int) -> str:
    return f"{part}#{number}"


@dataclass(frozen=True, slots=True)
class BodyReader:
    package: Package = field(repr=False)
    part: str = field(repr=False)
    place: str
    styles: Styles
    numbering: Numbering
    numbers: Mapping[Element, int] = field(repr=False)

    def read(self, container: Element, depth: int = 0) -> Iterator[Block]:
        for element in self._find_blocks(container, depth):
            if name_of(element) == "p":
                paragraph, attached = self._read_paragraph(element, depth)
                yield from [paragraph, *attached] if paragraph else attached
            else:
                yield from self._read_other(element, depth)

    def _find_blocks(self, container: Element, depth: int) -> Iterator[Element]:
        if depth > MAX_NESTING:
            raise Unreadable(Cause.TOO_DEEP)
        return find_blocks(container)

    def _read_other(self, element: Element, depth: int) -> list[Block]:
        match name_of(element):
            case "tbl":
                return self._read_table(element, depth + 1)
            case "altChunk":
                return [Unread(Cause.UNSUPPORTED, f"{self.place}, inserted file")]
        paragraph, attached = self._read_paragraph(element, depth)
        return [paragraph, *attached] if paragraph else attached

    def _read_paragraph(self, element: Element, depth: int) -> tuple[Paragraph | None, list[Block]]:
        """The paragraph as shown, and the text boxes, pictures and unseen text that it carries."""
        pieces = split_paragraph(element, self.styles.hidden)
        text = "".join(piece.text for piece in pieces if piece.is_shown)
        anchor = Anchor(self.part, self.numbers.get(element, 0))
        attached = self._read_unseen(pieces)
        for piece in pieces:
            if piece.embedded:
                blocks = self._read_drawing(piece.element, anchor._replace(column=CAPTIONS), depth + 1)
                attached += blocks if piece.is_shown else hide(blocks)
        if not text.strip() and read_value(element, "pPr", "rPr", "del") is not None:
            return None, attached
        style = read_value(element, "pPr", "pStyle") or ""
        item = self.numbering.advance(element, style)
        level, marker = item or (0, "")
        if not text.strip() and not marker:
            return None, attached
        if rank := self.styles.rank(element, style):
            return Paragraph(text, self.place, "heading", rank, marker, anchor=anchor), attached
        return Paragraph(text, self.place, "item" if item else "text", level, marker, anchor=anchor), attached

    def _read_unseen(self, pieces: list[Piece]) -> list[Block]:
        if all(piece.is_shown for piece in pieces):
            return []
        stretches = groupby((piece for piece in pieces if piece.text), key=lambda piece: piece.state)
        texts = ["".join(piece.text for piece in stretch) for state, stretch in stretches if state == "hidden"]
        if any(piece.state == "deleted" for piece in pieces):
            # The whole sentence as it was: a revision may cut a name in two, and its context says what it is.
            texts.append("".join(piece.text for piece in pieces if piece.state in ("visible", "deleted")))
        return hide_texts(texts, self.place)

    def _read_drawing(self, drawing: Element, anchor: Anchor, depth: int) -> list[Block]:
        if name_of(drawing) in ("object", "contentPart"):
            return [Omitted("object", self.place)]
        blocks: list[Block] = []
        for element in find_drawn(drawing):
            match name_of(element):
                case "txbxContent":
                    blocks += self.read(element, depth)
                case "txBody" | "textpath":
                    if text := element.get("string") or join_paragraphs(element):
                        blocks.append(Paragraph(text, self.place, anchor=anchor))
                case "relIds":
                    blocks += anchored(read_diagram(element, self.package, self.part, self.place), anchor)
                case "blip" | "imagedata":
                    if any(element.attrib.values()):
                        blocks.append(Omitted("picture", self.place))
                case _:
                    blocks.append(Omitted("object", self.place))
        captions = (element.get(key) for element in drawing.iter("{*}docPr") for key in ("title", "descr"))
        return blocks + hide_texts(captions, self.place)

    def _read_table(self, table: Element, depth: int) -> list[Block]:
        """The table, and after it the tables and drawings inside its cells."""
        cells: Cells = {}
        merges: dict[tuple[int, int], tuple[int, int]] = {}
        merge_tops: dict[int, int] = {}
        attached: list[Block] = []
        for row, column, last, cell in find_cells(table):
            if read_value(cell, "tcPr", "vMerge") not in ("", "continue"):
                merge_tops[column] = row
            top = merge_tops.get(column, row)
            if (top, column) != (row, last):
                merges[top, column] = (row, last)
            if text := self._read_cell(cell, attached, depth):
                cells.setdefault(row, {})[column] = text
        return blocks_of_cells(cells, self.place, merges, area_of_table(self.part, self.numbers[table])) + attached

    def _read_cell(self, cell: Element, attached: list[Block], depth: int) -> str:
        lines = []
        for element in self._find_blocks(cell, depth):
            if name_of(element) == "p":
                paragraph, blocks = self._read_paragraph(element, depth)
                # A list number takes a line of its own, so that each paragraph's text stays whole lines of the cell.
                lines += [paragraph.marker, paragraph.text] if paragraph else []
                attached += blocks
            else:
                attached += self._read_other(element, depth)
        return "\n".join(filter(str.strip, lines))


def read_field_codes(root: Element, place: str) -> list[Block]:
    """Field instructions, as hidden text: they hold link addresses and mail-merge sources."""
    codes = [""]
    for element in root.iter(f"{W}instrText", f"{W}delInstrText", f"{W}fldChar", f"{W}fldSimple"):
        if name_of(element).startswith("fld"):
            codes += [element.get(f"{W}instr", ""), ""]
        else:
            codes[-1] += element.text or ""
    return hide_texts((code.strip() for code in codes if '"' in code and "_Toc" not in code), place)

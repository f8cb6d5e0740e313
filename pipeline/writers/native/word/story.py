"""The paragraphs and tables of one Word part. It goes the reader's way, to come to the same anchors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from extractors.document import Anchor
from extractors.ooxml import Element, attribute_of, name_of
from extractors.word.body import (
    CAPTIONS,
    area_of_table,
    find_blocks,
    find_cells,
    find_drawn,
    find_nearest,
    number_blocks,
)
from extractors.word.text import Piece, W, read_value, split_paragraph
from pipeline.labels import UNREAD
from pipeline.writers.native.markup import tag
from pipeline.writers.native.script import Text
from pipeline.writers.native.word.context import Context
from pipeline.writers.native.word.runs import can_hold_text, write_runs, write_text

_LEFT_OUT_BY_ELEMENT = {
    **dict.fromkeys(["ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange"], "revisions"),
    **dict.fromkeys(["txbxContent", "textpath", "wsp", "relIds"], "shape"),
    "hyperlink": "link",
    "oMath": "equation",
    "sdt": "form_control",
    "ffData": "form_control",
}
_REFERENCES = ("headerReference", "footerReference")


def plain_paragraph(text: str) -> str:
    return tag("w:p", {}, tag("w:r", {}, write_text(text)))


class Story:
    def __init__(self, context: Context, part: str, root: Element) -> None:
        self._context, self._part = context, part
        self._copier = context.copier
        self._numbers = number_blocks(root)
        found = root.iter(*(f"{{*}}{name}" for name in _LEFT_OUT_BY_ELEMENT))
        context.left_out.update(_LEFT_OUT_BY_ELEMENT[name_of(element)] for element in found)

    def write(self, container: Element) -> str:
        return _end_in_paragraph("".join(map(self._write_block, find_blocks(container))))

    def write_section(self, section: Element | None) -> str:
        if section is None:
            return ""
        references = []
        for reference in [child for child in section if name_of(child) in _REFERENCES]:
            section.remove(reference)
            if id := self._context.margins.get(self._context.source.follow(self._part, attribute_of(reference, "id"))):
                references.append(tag(f"w:{name_of(reference)}", self._copier.attributes(reference) | {"r:id": id}))
        return self._copier.copy(section, *references)

    def _write_block(self, element: Element) -> str:
        match name_of(element):
            case "tbl":
                return self._write_table(element)
            case "altChunk":
                return plain_paragraph(UNREAD)
        pieces = self._split(element)
        text = self._context.script.text(self._part, self._numbers.get(element, 0))
        return self._write_paragraph(element, pieces, _share(text, [pieces])[0])

    def _split(self, paragraph: Element) -> list[Piece]:
        pieces = split_paragraph(paragraph, self._context.hidden_styles)
        if any(piece.state == "hidden" and piece.text for piece in pieces):
            self._context.left_out.add("hidden_text")
        return [piece for piece in pieces if piece.is_shown]

    def _write_paragraph(self, element: Element, pieces: Sequence[Piece], texts: Sequence[str]) -> str:
        """The paragraph, and after it the text of the shapes that it carries."""
        settings = element.find(f"{W}pPr")
        section = None if settings is None else settings.find(f"{W}sectPr")
        is_gone = any(read_value(element, "pPr", "rPr", mark) is not None for mark in ("del", "moveFrom"))
        if is_gone and section is None and not any(piece.text.strip() or piece.embedded for piece in pieces):
            return ""
        own = () if settings is None else (child for child in settings if child is not section)
        formatting = (
            "" if settings is None else tag("w:pPr", {}, self._copier.copy_all(own), self.write_section(section))
        )
        paragraph = tag("w:p", {}, formatting, write_runs(pieces, texts, self._context))
        if not (drawings := [piece.element for piece in pieces if piece.embedded]):
            return paragraph
        captions = self._context.script.entries(Anchor(self._part, self._numbers.get(element, 0), CAPTIONS))
        shapes = "".join(
            [*map(self.write, _text_boxes(drawings)), *(plain_paragraph(text.masked) for _, text in captions)]
        )
        # A section ends with the paragraph that describes it.
        return paragraph + shapes if section is None else shapes + paragraph

    def _write_table(self, table: Element) -> str:
        area = area_of_table(self._part, self._numbers[table])
        lines = list(find_nearest(table, "tr"))
        rows = []
        for number, found in groupby(find_cells(table), key=lambda cell: cell[0]):
            line = lines[number - 1]
            cells = [(cell, self._context.script.text(area, number, column)) for _, column, _, cell in found]
            if read_value(line, "trPr", "del") is None or any(text for _, text in cells):
                settings = self._copier.copy_all(line.iterchildren(f"{W}tblPrEx", f"{W}trPr"))
                rows.append(tag("w:tr", {}, settings, *(self._write_cell(cell, text) for cell, text in cells)))
        head = (self._copier.copy(table.find(W + name)) or f"<w:{name}/>" for name in ("tblPr", "tblGrid"))
        return tag("w:tbl", {}, *head, *rows) if rows else ""

    def _write_cell(self, cell: Element, text: Text | None) -> str:
        blocks = list(find_blocks(cell))
        paragraphs = {block: self._split(block) for block in blocks if name_of(block) == "p"}
        shares = dict(zip(paragraphs, _share(text, list(paragraphs.values())), strict=True))
        content = "".join(
            self._write_paragraph(block, paragraphs[block], shares[block])
            if block in shares
            else self._write_block(block)
            for block in blocks
        )
        return tag("w:tc", {}, self._copier.copy(cell.find(f"{W}tcPr")), _end_in_paragraph(content))


def _end_in_paragraph(content: str) -> str:
    """Word demands it of every cell, note and header."""
    return content if content.endswith(("</w:p>", "<w:p/>")) else f"{content}<w:p/>"


def _text_boxes(drawings: Sequence[Element]) -> Iterator[Element]:
    for drawing in drawings:
        if name_of(drawing) not in ("object", "contentPart"):
            yield from (element for element in find_drawn(drawing) if name_of(element) == "txbxContent")


def _share(text: Text | None, paragraphs: Sequence[Sequence[Piece]]) -> list[list[str]]:
    """What each piece of these paragraphs becomes. In a cell's text, list numbers stand between the paragraphs."""
    spelt = ["".join(piece.text for piece in pieces) for pieces in paragraphs]
    original = text.original if text else ""
    originals: list[str] = []
    holders: list[bool] = []
    done = 0
    for pieces, own in zip(paragraphs, spelt, strict=True):
        if own.strip():
            start = max(f"\n{original}\n".find(f"\n{own}\n", done), done)
            originals += [original[done:start], *(piece.text for piece in pieces)]
            holders += [False, *map(can_hold_text, pieces)]
            done = start + len(own)
    if 0 < done < len(original) and original.startswith("".join(originals)):
        originals.append(original[done:])
        holders.append(False)
    shares = iter(text.over(originals, holders.__getitem__) if text else [""] * len(originals))
    return [
        list(islice(shares, len(pieces) + 1))[1:] if own.strip() else [_blank(piece.text) for piece in pieces]
        for pieces, own in zip(paragraphs, spelt, strict=True)
    ]


def _blank(spaces: str) -> str:
    return "".join(space if space in "\t\n" else " " for space in spaces)

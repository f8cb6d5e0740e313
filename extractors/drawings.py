"""DrawingML: the shapes, tables, pictures and diagrams of slides, sheets and Word drawings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from extractors.document import Block, Omitted, Paragraph
from extractors.grid import Cells, blocks_of_cells
from extractors.ooxml import Element, Package, attribute_of, choose_alternative, hide_texts, name_of, read_or_report


def read_shapes(shapes: Iterable[Element], package: Package, part: str, place: str) -> Iterator[Block]:
    """Whatever is drawn in these elements, groups included, in drawing order."""
    pending = list(shapes)[::-1]
    while pending:
        element = pending.pop()
        match name_of(element):
            case "txBody":
                yield from _read_text_body(element, place)
            case "tbl":
                yield from _read_table(element, place)
            case "cNvPr" | "docPr":
                yield from hide_texts([element.get("title"), element.get("descr")], place)
            case "pic":
                yield Omitted("picture", place)
                pending += element.iterfind(".//{*}cNvPr")
            case "chart" | "oleObj" | "contentPart" | "control":
                yield Omitted("object", place)
            case "relIds":
                yield from read_diagram(element, package, part, place)
            case "AlternateContent":
                pending += list(choose_alternative(element))[::-1]
            case _:
                pending += list(element)[::-1]


def read_diagram(reference: Element, package: Package, part: str, place: str) -> list[Block]:
    """The text of a SmartArt diagram, such as an organisation chart."""
    return read_or_report(
        _read_diagram_part(package, package.follow(part, attribute_of(reference, "dm")), place), place
    )


def _read_diagram_part(package: Package, part: str, place: str) -> Iterator[Block]:
    for body in package.parse(part).iterfind(".//{*}pt/{*}t"):
        if text := join_paragraphs(body):
            yield Paragraph(text, place, "item")


def join_paragraphs(body: Element) -> str:
    return "\n".join(filter(str.strip, map(_read_text, body.iter("{*}p"))))


def _read_text(paragraph: Element) -> str:
    pieces = [piece for piece in paragraph if piece.get("type") != "slidenum"]
    return "".join("\n" if name_of(piece) == "br" else _read_run(piece) for piece in pieces)


def _read_run(run: Element) -> str:
    return "".join(text.text or "" for text in run.iter("{*}t"))


def find_role(shape: Element | None) -> str | None:
    """The kind of placeholder that a shape fills on a slide: "title", "body", "sldNum" and so on."""
    placeholder = None if shape is None else shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return None if placeholder is None else placeholder.get("type", "obj")


def _read_text_body(body: Element, place: str) -> Iterator[Block]:
    role = find_role(body.getparent())
    if role == "sldNum":
        return
    if role in ("title", "ctrTitle"):
        if text := join_paragraphs(body):
            yield Paragraph(text, place, "heading", 2)
        return
    counts: Counter[int] = Counter()
    for paragraph in body.iterfind("{*}p"):
        if not (text := _read_text(paragraph)).strip():
            continue
        settings = paragraph.find("{*}pPr")
        level = 0 if settings is None else min(int(settings.get("lvl", "0")), 8)
        counts = Counter({outer: count for outer, count in counts.items() if outer <= level})
        if (numbering := paragraph.find("{*}pPr/{*}buAutoNum")) is not None:
            yield Paragraph(text, place, "item", level, f"{int(numbering.get('startAt', '1')) + counts[level]}.")
            counts[level] += 1
        elif paragraph.find("{*}pPr/{*}buChar") is not None or (
            role == "obj" and paragraph.find("{*}pPr/{*}buNone") is None
        ):
            yield Paragraph(text, place, "item", level)
        else:
            yield Paragraph(text, place)


def _read_table(table: Element, place: str) -> list[Block]:
    cells: Cells = {}
    merges = {}
    for row, line in enumerate(table.iterfind("{*}tr"), 1):
        for column, cell in enumerate(line.iterfind("{*}tc"), 1):
            if text := join_paragraphs(cell):
                cells.setdefault(row, {})[column] = text
            end = (row + int(cell.get("rowSpan", "1")) - 1, column + int(cell.get("gridSpan", "1")) - 1)
            if end != (row, column):
                merges[row, column] = end
    return blocks_of_cells(cells, place, merges)

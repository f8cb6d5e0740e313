"""DOCX, read as it looks with every revision accepted: headers, the text, notes, footers and comments."""

from __future__ import annotations

from collections.abc import Iterator

from extractors.causes import Cause, Unreadable
from extractors.document import Anchor, Block, Document, Omitted, Paragraph, anchored, texts_of
from extractors.ooxml import (
    Element,
    Package,
    hide_authors,
    is_page_label,
    name_of,
    read_links,
    read_or_report,
    read_properties,
    tuck_away,
    tuck_literals,
    write_comment,
)
from extractors.word.body import AUTHOR, BodyReader, number_blocks, read_field_codes
from extractors.word.numbering import Numbering, words_of_template
from extractors.word.styles import Styles
from extractors.word.text import W


def read_docx(data: bytes) -> Document:
    package = Package(data)
    main = package.find_main("word/document.xml")
    styles = read_styles(package, main)
    numbering = parse_optional(package, main, "numbering")

    def read_part(part: str, place: str) -> Iterator[Block]:
        root = package.parse(part)
        reader = BodyReader(package, part, place, styles, Numbering(numbering, styles), number_blocks(root))
        yield from _read_part(reader, root)

    def read_side_parts(kind: str) -> list[Block]:
        # The first, odd and even pages of every section each have a header, and mostly the same one.
        seen = set()
        blocks: list[Block] = []
        for part in package.related(main, kind):
            own = read_or_report(read_part(part, kind), kind)
            content = tuple((type(block), *texts_of(block)) for block in own)
            for block in own:
                blocks += tuck_away([block]) if content in seen or _is_page_number(block) else [block]
            seen.add(content)
        return blocks

    try:
        blocks = [*read_side_parts("header"), *read_part(main, "body")]
        for kind in ("footnotes", "endnotes", "footer", "comments"):
            blocks += read_side_parts(kind)
    except RecursionError:
        raise Unreadable(Cause.TOO_DEEP) from None
    if numbering is not None:
        templates = (level.get(f"{W}val", "") for level in numbering.iter(f"{W}lvlText"))
        blocks += tuck_literals(map(words_of_template, templates), "numbering")
    if package.related(main, "vbaProject"):
        blocks.append(Omitted("object", "macros"))
    return Document("docx", blocks + read_properties(package))


def _is_page_number(block: Block) -> bool:
    return isinstance(block, Paragraph) and block.place in ("header", "footer") and is_page_label(block.text)


def read_styles(package: Package, main: str) -> Styles:
    return Styles(parse_optional(package, main, "styles"))


def parse_optional(package: Package, main: str, kind: str) -> Element | None:
    part = package.find(main, kind, f"word/{kind}.xml")
    return package.parse(part) if part else None


def _read_part(reader: BodyReader, root: Element) -> Iterator[Block]:
    if not root.tag.startswith(W):
        raise Unreadable(Cause.BROKEN)
    if name_of(root) == "comments":
        for number, comment in enumerate(root):
            signature = write_comment(comment.get(f"{W}author"), "", reader.place)
            yield from anchored(signature, Anchor(reader.part, number, AUTHOR))
            yield from reader.read(comment)
    else:
        yield from reader.read(root)
    revisions = (element for element in root.iterfind(f".//*[@{W}author]") if name_of(element) != "comment")
    yield from hide_authors((revision.get(f"{W}author") for revision in revisions), "revisions")
    yield from read_field_codes(root, reader.place)
    yield from read_links(reader.package, reader.part, reader.place)

"""What lies around a sheet's cells: comments, drawings, links, page headers and footers."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator, Mapping

from extractors.causes import Cause
from extractors.document import LITERAL, Anchor, Block, Omitted, Paragraph, Unread, anchored
from extractors.drawings import read_shapes
from extractors.ooxml import Package, is_page_label, join_text, read_links, read_or_report, write_comment
from extractors.sheets.references import locate
from extractors.sheets.strings import read_rich_text

_OLD_TEXT_BOX = re.compile(r"<v:textbox[^<>]*(?<!/)>")
_TAG = re.compile(r"<[^<>]*>")
PAGE_CODE = re.compile(r'&(?:"[^"]{0,100}"|K[0-9A-Fa-f+-]{6}|\d{1,3}|.)', re.DOTALL)
PAGE_CODE_TEXTS = {"&&": "&", "&L": "\0", "&C": "\0", "&R": "\0", "&P": "#", "&N": "#"}


def read_page_text(lines: Iterable[str], place: str) -> list[Block]:
    """The left, centre and right parts of page headers and footers, without their font and field codes."""
    plain = "\0".join(PAGE_CODE.sub(lambda code: PAGE_CODE_TEXTS.get(code[0], ""), line) for line in lines)
    parts = filter(None, dict.fromkeys(part.strip() for part in plain.split("\0")))
    return [Paragraph(part, f"{place} header or footer", hidden=is_page_label(part), anchor=LITERAL) for part in parts]


def read_people(package: Package, workbook_part: str) -> dict[str | None, str | None]:
    """The authors of threaded comments, by id."""
    parts = filter(package.__contains__, package.related(workbook_part, "person"))
    return {person.get("id"): person.get("displayName") for part in parts for person in package.parse(part)}


def read_attachments(package: Package, sheet: str, people: Mapping[str | None, str | None], place: str) -> list[Block]:
    """The comments, drawings, objects and links of an XLSX or XLSB sheet. A drawing is anchored as a comment on A1."""
    drawings = read_or_report(_read_drawings(package, sheet, place), f"{place} drawing")
    return [
        *read_or_report(_read_comments(package, sheet, people, f"{place} comments"), f"{place} comments"),
        *anchored(drawings, Anchor(f"{place} comments", 1, 1)),
        *(Omitted("object", place) for _ in package.related(sheet, "oleObject", "package", "control", "ctrlProp")),
        *read_links(package, sheet, place),
    ]


def _read_drawings(package: Package, sheet: str, place: str) -> Iterator[Block]:
    for part in package.related(sheet, "drawing"):
        yield from read_shapes(package.parse(part), package, part, place)
        yield from read_links(package, part, place)
    # Old drawings hold the frames of comments too, and Excel writes them as HTML that is not well-formed.
    for part in filter(package.__contains__, package.related(sheet, "vmlDrawing")):
        for box in _OLD_TEXT_BOX.split(package.read(part).decode("utf-8", "replace"))[1:]:
            markup = box.partition("</v:textbox>")[0].replace("<br", " <br")
            if text := " ".join(html.unescape(_TAG.sub("", markup)).split()):
                yield Paragraph(text, place)


def _read_comments(
    package: Package, sheet: str, people: Mapping[str | None, str | None], place: str
) -> Iterator[Block]:
    threaded = set()
    for part in package.related(sheet, "threadedComment"):
        for comment in package.parse(part).iterfind("{*}threadedComment"):
            threaded.add(comment.get("ref"))
            blocks = write_comment(people.get(comment.get("personId")), comment.findtext("{*}text") or "", place)
            yield from anchored(blocks, Anchor(place, *locate(comment.get("ref"))))
    for part in package.related(sheet, "comments"):
        if part.endswith(".bin"):
            yield Unread(Cause.UNSUPPORTED, place)
            continue
        root = package.parse(part)
        authors = {str(index): join_text(name) for index, name in enumerate(root.iterfind("{*}authors/{*}author"))}
        for comment in root.iterfind("{*}commentList/{*}comment"):
            # Each thread is repeated as a plain note for older programs.
            if comment.get("ref") not in threaded:
                text = "".join(map(read_rich_text, comment.iterfind("{*}text")))
                blocks = write_comment(authors.get(comment.get("authorId", "")), text, place)
                yield from anchored(blocks, Anchor(place, *locate(comment.get("ref"))))

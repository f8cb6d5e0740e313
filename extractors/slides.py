"""PPTX: each slide in the order of the show, with its notes and comments. Hidden slides are read like the others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from extractors.causes import Cause, Unreadable
from extractors.document import Block, Document, Omitted, Paragraph
from extractors.drawings import find_role, join_paragraphs, read_shapes
from extractors.limits import MAX_PAGES
from extractors.ooxml import (
    Package,
    R,
    hide_authors,
    name_of,
    read_links,
    read_or_report,
    read_properties,
    write_comment,
)


def read_pptx(data: bytes) -> Document:
    package = Package(data)
    main = package.find_main("ppt/presentation.xml")
    root = package.parse(main)
    if name_of(root) != "presentation":
        raise Unreadable(Cause.BROKEN)
    slides = [package.follow(main, entry.get(f"{R}id")) for entry in root.iterfind("{*}sldIdLst/{*}sldId")]
    if len(slides) > MAX_PAGES:
        raise Unreadable(Cause.TOO_LARGE)
    parts = filter(package.__contains__, package.related(main, "commentAuthors", "authors"))
    authors = {author.get("id"): author.get("name") for part in parts for author in package.parse(part)}
    blocks: list[Block] = []
    for number, slide in enumerate(slides, 1):
        place = f"slide {number}"
        blocks += read_or_report(_read_slide(package, slide, place), place)
        blocks += read_or_report(_read_notes(package, slide, f"{place} notes"), f"{place} notes")
        blocks += read_or_report(_read_comments(package, slide, authors, f"{place} comments"), f"{place} comments")
    blocks += read_or_report(_read_templates(package, slides), "slide template")
    if package.related(main, "vbaProject"):
        blocks.append(Omitted("object", "macros"))
    return Document("pptx", blocks + hide_authors(authors.values(), "properties") + read_properties(package))


def _read_slide(package: Package, part: str, place: str) -> Iterator[Block]:
    shapes = package.parse(part).findall("{*}cSld/{*}spTree/*")
    shapes.sort(key=lambda shape: find_role(shape) not in ("title", "ctrTitle"))
    yield from read_shapes(shapes, package, part, place)
    yield from read_links(package, part, place)


def _read_notes(package: Package, slide: str, place: str) -> Iterator[Block]:
    for part in package.related(slide, "notesSlide"):
        yield from _read_slide(package, part, place)


def _read_comments(
    package: Package, slide: str, authors: Mapping[str | None, str | None], place: str
) -> Iterator[Block]:
    for part in package.related(slide, "comments"):
        for comment in package.parse(part).iter("{*}cm", "{*}reply"):
            text = comment.findtext("{*}text") or "".join(map(join_paragraphs, comment.iterfind("{*}txBody")))
            yield from write_comment(authors.get(comment.get("authorId")), text, place)


def _read_templates(package: Package, slides: list[str]) -> Iterator[Block]:
    """Text that the layouts and masters draw on the slides, once. Their placeholders only hold prompts."""
    layouts = dict.fromkeys(part for slide in slides for part in package.related(slide, "slideLayout"))
    masters = dict.fromkeys(part for layout in layouts for part in package.related(layout, "slideMaster"))
    seen = set()
    for part in layouts | masters:
        shapes = [shape for shape in package.parse(part).iterfind("{*}cSld/{*}spTree/*") if find_role(shape) is None]
        for block in read_shapes(shapes, package, part, "slide template"):
            if isinstance(block, Paragraph):
                if block in seen:
                    continue
                seen.add(block)
            if not isinstance(block, Omitted):
                yield block

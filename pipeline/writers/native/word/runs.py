"""The runs of one paragraph. Links, form controls and fields become their text; page numbers stay fields."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from extractors.ooxml import Element, name_of
from extractors.word.body import find_drawn
from extractors.word.text import Piece, W
from pipeline.labels import OMITTED
from pipeline.writers.native.markup import tag, text_tag
from pipeline.writers.native.word.context import Context

_PAGE_FIELD = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b")
_SPACES = {"\t": "<w:tab/>", "\n": "<w:br/>"}
_SIGNS = ("tab", "ptab", "br", "cr", "noBreakHyphen")
_NOTE_MARKS = ("footnoteRef", "endnoteRef", "separator", "continuationSeparator")
_SYMBOL_FONT = re.compile(r"Symbol|Webdings|Wingdings(?: [23])?")
_SYMBOL = re.compile(r"[fF]0[0-9a-fA-F]{2}")


def write_text(text: str) -> str:
    return "".join(_SPACES.get(part) or text_tag("w:t", part) for part in re.split(r"([\t\n])", text) if part)


def can_hold_text(piece: Piece) -> bool:
    return name_of(piece.element) == "t"


def write_runs(pieces: Sequence[Piece], texts: Sequence[str], context: Context) -> str:
    fields = dict(_page_fields(pieces, context))
    runs = []
    for run, group in groupby(enumerate(pieces), key=lambda each: _run_of(each[1].element)):
        formatting = "" if run is None else context.copier.copy(run.find(f"{W}rPr"))
        for index, piece in group:
            name = name_of(piece.element)
            if name in ("commentRangeStart", "commentRangeEnd"):
                runs.append(_write_comment_mark(piece.element, context))
                continue
            contents = [_write_piece(piece, texts[index], context), *fields.get(index, ())]
            runs += (f"<w:r>{formatting}{content}</w:r>" for content in contents if content)
    return "".join(runs)


def _run_of(element: Element) -> Element | None:
    return next(element.iterancestors(f"{W}r", f"{W}p"), None)


def _write_piece(piece: Piece, text: str, context: Context) -> str:
    element, name = piece.element, name_of(piece.element)
    if piece.embedded:
        return write_text(_placeholder(element))
    if name == "commentReference":
        return _write_comment_mark(element, context)
    if name in ("footnoteReference", "endnoteReference"):
        is_there = element.get(f"{W}id") in context.notes[f"{name.removesuffix('Reference')}s"]
        return context.copier.copy(element) * is_there + write_text(text.replace(piece.text, ""))
    if name in _NOTE_MARKS or (name == "br" and element.get(f"{W}type") in ("page", "column")):
        return context.copier.copy(element) + write_text(text.removeprefix(piece.text))
    if text == piece.text and name in _SIGNS:
        return context.copier.copy(element)
    if text == piece.text == " " and name == "sym":
        font, char = element.get(f"{W}font", ""), element.get(f"{W}char", "")
        if _SYMBOL_FONT.fullmatch(font) and _SYMBOL.fullmatch(char):
            return tag("w:sym", {"w:font": font, "w:char": char})
    return write_text(text)


def _write_comment_mark(element: Element, context: Context) -> str:
    number = context.notes["comments"].get(element.get(f"{W}id", ""))
    return "" if number is None else tag(f"w:{name_of(element)}", {"w:id": number})


def _placeholder(drawing: Element) -> str:
    drawn = {name_of(element) for element in find_drawn(drawing) if any(element.attrib.values())}
    if name_of(drawing) in ("object", "contentPart") or drawn & {"chart", "control", "OLEObject"}:
        return OMITTED["object"]
    return OMITTED["picture"] if drawn & {"blip", "imagedata"} else ""


def _page_fields(pieces: Sequence[Piece], context: Context) -> Iterator[tuple[int, list[str]]]:
    """What follows the piece at an index, to open or close a field that counts pages."""
    start, code = None, ""
    for index, piece in enumerate(pieces):
        element, name = piece.element, name_of(piece.element)
        step = element.get(f"{W}fldCharType")
        if name == "fldSimple":
            inside = (at for at in range(index + 1, len(pieces)) if element not in pieces[at].element.iterancestors())
            yield from _write_field(element.get(f"{W}instr", ""), index, next(inside, len(pieces)) - 1, context)
        elif step == "begin":
            start, code = index, ""
        elif name == "instrText":
            code += element.text or ""
            context.left_out.update(() if _PAGE_FIELD.match(code) or len(code.split()) < 2 else ["field"])
        elif step == "end" and start is not None:
            yield from _write_field(code, start, index, context)
            start = None


def _write_field(code: str, first: int, last: int, context: Context) -> Iterator[tuple[int, list[str]]]:
    if not (field := _PAGE_FIELD.match(code)):
        context.left_out.add("field")
        return
    begin, separate, end = (tag("w:fldChar", {"w:fldCharType": step}) for step in ("begin", "separate", "end"))
    opening = [begin, text_tag("w:instrText", f" {field[1]} "), separate]
    yield from [(first, [*opening, end])] if first == last else [(first, opening), (last, [end])]

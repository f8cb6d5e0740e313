"""A sheet's page headers and footers: texts between codes such as `&C` and `&P`."""

from __future__ import annotations

import re

from extractors.ooxml import Element, name_of
from extractors.sheets.margins import PAGE_CODE, PAGE_CODE_TEXTS
from extractors.sheets.strings import decode_escapes, encode_escapes
from pipeline.writers.native.markup import escape, tag
from pipeline.writers.native.script import Script
from pipeline.writers.native.sheets.book import Book
from pipeline.writers.native.vocabulary import is_font

_LINES = [f"{{*}}{page}{edge}" for page in ("odd", "even", "first") for edge in ("Header", "Footer")]
_PIECES = re.compile(f"({PAGE_CODE.pattern})", re.DOTALL)
_KEPT_CODE = re.compile(r"&(?:[ABDEFINPSTUXY]|\d{1,3}|K[0-9A-Fa-f+-]{6})")


def write_margins(margins: Element, book: Book) -> str:
    lines = (
        tag(name_of(line), {}, escape(encode_escapes(_write_line(decode_escapes(line.text or ""), book.script))))
        for line in margins.iterchildren(*_LINES)
    )
    return tag("headerFooter", book.copier.attributes(margins), *lines)


def _write_line(line: str, script: Script) -> str:
    written: list[str] = []
    section: list[tuple[str, str]] = []
    for index, piece in enumerate([*_PIECES.split(line), "&C"]):
        shown = PAGE_CODE_TEXTS.get(piece, "") if index % 2 else piece
        if shown == "\0":
            written += _write_section(section, script), piece
            section = []
        else:
            section.append((piece if index % 2 and piece != "&&" else "", shown))
    return "".join(written[:-1])


def _write_section(pieces: list[tuple[str, str]], script: Script) -> str:
    """Each piece is a code, or none, and what the reader showed for it."""
    shown = [text for _, text in pieces]
    if (text := script.literal("".join(shown).strip())) is None:
        return ""
    shares = text.over(shown, lambda index: not pieces[index][0])
    return "".join(
        _write_code(code) if code and share == before else share.replace("&", "&&")
        for (code, before), share in zip(pieces, shares, strict=True)
    )


def _write_code(code: str) -> str:
    if not code.startswith('&"'):
        return code if _KEPT_CODE.fullmatch(code) else ""
    font, _, style = code[2:-1].lower().partition(",")
    faces = [face for face, signs in (("Bold", "bold|жирн"), ("Italic", "italic|курсив")) if re.search(signs, style)]
    return f'&"{code[2 : 2 + len(font)] if is_font(font) else "-"},{" ".join(faces) or "Regular"}"'

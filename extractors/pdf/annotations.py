"""What a PDF holds beside its pages' text: form values, comments, links, bookmarks and properties."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.causes import Cause
from extractors.document import Block, Field, Omitted, Paragraph, Unread
from extractors.pdf.frame import Frame
from extractors.pdf.model import Box

_COVERS = (raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_REDACT, raw.FPDF_ANNOT_INK)
_PICTURES = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_INK)
_OBJECTS = (raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_SOUND, raw.FPDF_ANNOT_MOVIE, raw.FPDF_ANNOT_RICHMEDIA)
_TICKS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


@dataclass(frozen=True, slots=True)
class Entry:
    """A form field that is filled in. Its name is the tooltip, where there is one."""

    name: str = field(repr=False)
    value: str = field(repr=False)
    box: Box
    is_tick: bool


@dataclass(slots=True)
class Annotations:
    entries: list[Entry] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    may_cover_text: bool = False


def read_annotations(page: pdfium.PdfPage, frame: Frame, place: str) -> Annotations:
    found = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            hidden = bool(raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN)
            found.may_cover_text |= kind in _COVERS
            if kind == raw.FPDF_ANNOT_WIDGET:
                entry = _entry(page.pdf.formenv, annotation, frame)
                if entry and hidden:
                    found.notes.append(Field(entry.name, entry.value, place, hidden=True))
                elif entry:
                    found.entries.append(entry)
            elif kind == raw.FPDF_ANNOT_LINK:
                found.notes += _link(page.pdf, annotation, place)
            elif kind != raw.FPDF_ANNOT_POPUP:
                found.notes += _comment(annotation, kind, hidden, place)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
    return found


def read_side_parts(pdf: pdfium.PdfDocument) -> Iterator[Block]:
    for key in ("Author", "Title", "Subject", "Keywords"):
        if value := _text(raw.FPDF_GetMetaText, pdf, key.encode()):
            yield Field(key.lower(), value, "properties", hidden=True)
    for bookmark in pdf.get_toc():
        if title := _text(raw.FPDFBookmark_GetTitle, bookmark):
            yield Paragraph(title, "bookmarks", hidden=True)
    for number in range(1, pdf.count_attachments() + 1):
        yield Omitted("object", f"attachment {number}")
    for number in range(1, raw.FPDF_GetSignatureCount(pdf) + 1):
        yield Omitted("object", f"signature {number}")
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        yield Unread(Cause.UNSUPPORTED, "XFA form")


def _entry(form: Any, widget: Any, frame: Frame) -> Entry | None:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind == -1:  # Merging files often leaves widgets that no form lists.
        name, value = _string(widget, b"TU") or _string(widget, b"T"), _string(widget, b"V")
    else:
        tooltip = _text(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
        name = tooltip or _text(raw.FPDFAnnot_GetFormFieldName, form, widget)
        value = _text(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    if kind in _TICKS:
        value = "☑" if raw.FPDFAnnot_IsChecked(form, widget) else ""
    elif kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = [index for index in options if raw.FPDFAnnot_IsOptionSelected(form, widget, index)]
        value = ", ".join(_text(raw.FPDFAnnot_GetOptionLabel, form, widget, index) for index in chosen) or value
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(widget, rect)
    box = frame.box(rect.left, rect.bottom, rect.right, rect.top)
    return Entry(name, value, box, kind in _TICKS) if value and value != "Off" else None


def _link(pdf: pdfium.PdfDocument, annotation: Any, place: str) -> Iterator[Block]:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    if action and (size := raw.FPDFAction_GetURIPath(pdf, action, None, 0)) > 1:
        buffer = ctypes.create_string_buffer(size)
        raw.FPDFAction_GetURIPath(pdf, action, buffer, size)
        yield Field("link", unquote(buffer.value.decode(errors="replace")), place, hidden=True)


def _comment(annotation: Any, kind: int, hidden: bool, place: str) -> Iterator[Block]:
    if author := _string(annotation, b"T"):
        yield Field("author", author, place, hidden=True)
    if text := _string(annotation, b"Contents"):
        yield Paragraph(text, f"{place}, comment", hidden=hidden)
    elif _string(annotation, b"RC"):
        yield Omitted("object", place)
    if kind in _PICTURES or kind in _OBJECTS:
        yield Omitted("picture" if kind in _PICTURES else "object", place)


def _string(annotation: Any, key: bytes) -> str:
    return _text(raw.FPDFAnnot_GetStringValue, annotation, key)


def _text(getter: Callable[..., int], *arguments: object) -> str:
    """PDFium is asked once for the length of a string and once for the string."""
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    getter(*arguments, buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").split())

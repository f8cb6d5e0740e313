"""A sheet's comments, as notes. The text of its shapes is a note on A1."""

from __future__ import annotations

from openpyxl.utils import get_column_letter

from extractors.document import Anchor
from extractors.sheets.strings import encode_escapes
from pipeline.writers.native.markup import escape, tag, text_tag
from pipeline.writers.native.package import Archive
from pipeline.writers.native.script import Script
from pipeline.writers.native.sheets.book import NAMESPACE

_OFFICE = "urn:schemas-microsoft-com"
_VML = {"xmlns:v": f"{_OFFICE}:vml", "xmlns:o": f"{_OFFICE}:office:office", "xmlns:x": f"{_OFFICE}:office:excel"}
_FRAME_TYPE = '<v:shapetype id="_x0000_t202" coordsize="21600,21600" o:spt="202" path="m,l,21600r21600,l21600,xe"/>'
_FRAME = {
    "type": "#_x0000_t202",
    "style": "position:absolute;width:200pt;height:80pt;visibility:hidden",
    "fillcolor": "#FFFFE1",
}


def add_notes(archive: Archive, sheet: str, number: int, script: Script) -> str:
    """Returns the sheet's entry for their frames."""
    if not (anchors := script.anchors(f"sheet {number} comments")):
        return ""
    authors: dict[str, int] = {}
    notes = []
    for anchor in anchors:
        entries = script.entries(anchor)
        # A thread is one note: its first author signs it, and the others are named before their replies.
        author = entries[0][1].masked if entries[0][0] else ""
        lines = [text.masked + ":" * bool(name) for name, text in entries[bool(entries[0][0]) :]]
        cell = f"{get_column_letter(anchor.column)}{anchor.row}"
        body = tag("text", {}, text_tag("t", encode_escapes("\n".join(lines))))
        notes.append(tag("comment", {"ref": cell, "authorId": authors.setdefault(author, len(authors))}, body))
    signatures = tag("authors", {}, *(tag("author", {}, escape(author)) for author in authors))
    comments = tag("comments", NAMESPACE, signatures, tag("commentList", {}, *notes))
    archive.add(f"xl/comments{number}.xml", comments, "spreadsheetml.comments+xml", sheet, "comments")
    frames = tag("xml", _VML, _FRAME_TYPE, *map(_write_frame, anchors))
    id = archive.add(f"xl/drawings/vmlDrawing{number}.vml", frames, "vmlDrawing", sheet, "vmlDrawing")
    return tag("legacyDrawing", {"r:id": id})


def _write_frame(anchor: Anchor) -> str:
    cell = tag("x:Row", {}, str(anchor.row - 1)), tag("x:Column", {}, str(anchor.column - 1))
    return tag("v:shape", _FRAME, "<v:textbox/>", tag("x:ClientData", {"ObjectType": "Note"}, *cell))

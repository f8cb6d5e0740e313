"""A new Office package: the parts that a writer adds and nothing else, in bytes that depend on nothing else."""

from __future__ import annotations

import io
import posixpath
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from extractors.causes import Unreadable
from extractors.ooxml import Package
from pipeline.writers.native.markup import tag

SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONSHIPS = f"{SCHEMAS}/officeDocument/2006/relationships"

_MEDIA = "application/vnd.openxmlformats-"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_LEFT_OUT_BY_NAME = {
    "thumbnail": "thumbnail",
    "docprops/": "properties",
    "/media/": "picture",
    "/embeddings/": "object",
    "/activex/": "object",
    "/charts/": "chart",
    "/pivot": "pivot_table",
    "/externallinks/": "linked_workbook",
    "/connections": "data_connection",
    "/querytables/": "data_connection",
    "customxml/": "custom_xml",
    "vbaproject": "macros",
    "/revisions/": "revisions",
    "/printersettings/": "printer_settings",
    "signatures/": "signature",
    "/glossary/": "building_blocks",
}


class Archive:
    def __init__(self) -> None:
        self._parts: dict[str, str] = {}
        self._types: dict[str, str] = {}
        self._links: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(self, name: str, content: str, media_type: str, owner: str, kind: str) -> str:
        """Returns the id by which the part `owner` refers to the new one. The package itself is the part ""."""
        self._parts[name], self._types[name] = content, f"{_MEDIA}officedocument.{media_type}"
        self._links[owner].append((kind, posixpath.relpath(f"/{name}", f"/{posixpath.dirname(owner)}")))
        return f"rId{len(self._links[owner])}"

    def pack(self) -> bytes:
        parts = dict(self._parts)
        for owner, links in self._links.items():
            folder, name = posixpath.split(owner)
            parts[posixpath.join(folder, "_rels", f"{name}.rels")] = _list_links(links)
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in [("[Content_Types].xml", self._list_types()), *sorted(parts.items())]:
                entry = zipfile.ZipInfo(name)
                entry.create_system = 0
                archive.writestr(entry, _DECLARATION + content, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    def _list_types(self) -> str:
        defaults = {"rels": f"{_MEDIA}package.relationships+xml", "xml": "application/xml"}
        return tag(
            "Types",
            {"xmlns": f"{SCHEMAS}/package/2006/content-types"},
            *(tag("Default", {"Extension": extension, "ContentType": type}) for extension, type in defaults.items()),
            *(tag("Override", {"PartName": f"/{name}", "ContentType": type}) for name, type in self._types.items()),
        )


def _list_links(links: Iterable[tuple[str, str]]) -> str:
    entries = (
        tag("Relationship", {"Id": f"rId{number}", "Type": f"{RELATIONSHIPS}/{kind}", "Target": target})
        for number, (kind, target) in enumerate(links, 1)
    )
    return tag("Relationships", {"xmlns": f"{SCHEMAS}/package/2006/relationships"}, *entries)


def parts_left_out(source: Package) -> set[str]:
    """The kinds of part that the source has and no writer takes over."""
    kinds = set()
    for part in source:
        if not part.endswith("/"):
            kinds.add(next((kind for sign, kind in _LEFT_OUT_BY_NAME.items() if sign in part), ""))
        with suppress(Unreadable):
            if any(link.external for link in source.relationships(part).values()):
                kinds.add("link")
    return kinds - {""}

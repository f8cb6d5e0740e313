"""Everything that a finished native file says. It shares no parser or rule with the readers and the writers."""

from __future__ import annotations

import io
import json
import re
import zipfile
import zlib
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat

_NAME = re.compile(r"(?:(?:[a-z]{1,5}):)?[A-Za-z][A-Za-z0-9]{0,39}")
_STRINGS = ("p", "si", "is", "text")
_SEPARATORS = frozenset(
    [
        "tab",
        "ptab",
        "br",
        "cr",
        "sym",
        "noBreakHyphen",
        "footnoteReference",
        "endnoteReference",
        "footnoteRef",
        "endnoteRef",
    ]
)
_FORMULAS = frozenset(
    ["f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula"]
)
_MARGINS = frozenset(f"{page}{edge}" for page in ("odd", "even", "first") for edge in ("Header", "Footer"))
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")
_CELL_OR_ROW = re.compile(r"[A-Z]{0,3}[0-9]{1,7}")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
# The fixed records of a ZIP file: two for each entry, and one at the end.
_ENTRY_BYTES, _END_BYTES = 30 + 46, 22


class Opaque(Exception):
    """The file holds something that cannot be read, and so cannot be called clean."""


@dataclass(slots=True, repr=False)
class Contents:
    prose: list[str] = field(default_factory=list)
    """Paragraphs, cells and values, each as often as it is shown."""
    numbers: set[str] = field(default_factory=set)
    """Cells that hold a number, as they store it."""
    formulas: set[str] = field(default_factory=set)
    formats: set[str] = field(default_factory=set)
    margins: set[str] = field(default_factory=set)
    """A sheet's page headers and footers, with their codes."""
    code: set[str] = field(default_factory=set)
    """All else: attributes, the names of parts, keys, and text in any other element."""


def read_contents(data: bytes, format: str) -> Contents:
    """Raises `Opaque`."""
    contents = Contents()
    try:
        if format in ("docx", "xlsx"):
            _read_archive(data, contents)
        elif format == "csv":
            _read_csv(data.decode("utf-8-sig"), contents)
        else:
            _read_json(data.decode(), contents)
    except (ValueError, IndexError, RecursionError, zipfile.BadZipFile, zlib.error, expat.ExpatError):
        raise Opaque from None
    return contents


def _read_csv(text: str, contents: Contents) -> None:
    """Whatever the separator is, no word goes on across one."""
    contents.prose += re.split(r"[\t;|,^~]", re.sub(r"\Asep=.\r?\n", "", text))


def _read_json(text: str, contents: Contents) -> None:
    def read_value(value: object, into: list[str]) -> None:
        if isinstance(value, list):
            for item in value:
                read_value(item, into)
        elif isinstance(value, str):
            into.append(value)

    def read_object(pairs: list[tuple[str, object]]) -> None:
        code = [key for key, _ in pairs]
        for key, value in pairs:
            read_value(value, code if key == "type" and "text" in code else contents.prose)
        contents.code.update(code)

    decoder = json.JSONDecoder(object_pairs_hook=read_object, parse_int=str, parse_float=str, parse_constant=str)
    space, at = re.compile(r"\s*"), 0
    while (gap := space.match(text, at)) and gap.end() < len(text):
        value, at = decoder.raw_decode(text, gap.end())
        read_value(value, contents.prose)


def _read_archive(data: bytes, contents: Contents) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = archive.infolist()
        # Any byte beyond these would be a comment, an extra field or a gap, which nothing here reads.
        if sum(_ENTRY_BYTES + 2 * len(each.filename) + each.compress_size for each in entries) + _END_BYTES != len(
            data
        ):
            raise Opaque
        reader = _PartReader(contents)
        for entry in entries:
            contents.code.add(entry.filename)
            with archive.open(entry) as part:
                reader.read(part)
    strings, used = reader.shared_strings, set(reader.string_uses)
    contents.prose += [strings[index] for index in reader.string_uses]
    contents.prose += [string for index, string in enumerate(strings) if index not in used]


class _PartReader:
    def __init__(self, contents: Contents) -> None:
        self.shared_strings: list[str] = []
        self.string_uses: list[int] = []
        self._contents = contents
        self._names: dict[str, str] = {}
        self._open: list[list[str]] = []
        self._text: list[str] = []
        self._cell_type = "n"

    def read(self, part: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        parser.CommentHandler = parser.ProcessingInstructionHandler = parser.StartDoctypeDeclHandler = self._refuse
        parser.ParseFile(part)

    def _refuse(self, *_: object) -> None:
        raise Opaque

    def _local(self, name: str) -> str:
        if not _NAME.fullmatch(name):
            raise Opaque
        local = self._names[name] = name.rpartition(":")[2]
        return local

    def _start(self, qualified: str, attributes: dict[str, str]) -> None:
        names, contents = self._names, self._contents
        name = names.get(qualified) or self._local(qualified)
        if self._text:
            contents.code.add(self._take())
        if name == "c":
            self._cell_type = attributes.get("t", "n")
        elif name in _STRINGS:
            self._open.append([])
        elif name in _SEPARATORS and self._open:
            self._open[-1].append("-" if name == "noBreakHyphen" else " ")
        for key, value in attributes.items():
            if (names.get(key) or self._local(key)) == "formatCode":
                contents.formats.add(value)
            elif key != "r" or not _CELL_OR_ROW.fullmatch(value):  # Only to save keeping a million of them.
                contents.code.add(_unescape(value))

    def _end(self, qualified: str) -> None:
        name, contents = self._names[qualified], self._contents
        text = self._take() if self._text else ""
        if name == "v" and self._cell_type == "s":
            self.string_uses.append(int(text))
        elif name == "v" and self._cell_type in ("n", "b") and _NUMBER.fullmatch(text):
            contents.numbers.add(text)
        elif name == "t" and self._open:
            self._open[-1].append(text if qualified == "w:t" else _unescape(text))
        elif name in ("v", "t", "author"):
            contents.prose.append(_unescape(text))
        elif name in _FORMULAS:
            contents.formulas.add(text)
        elif name in _MARGINS:
            contents.margins.add(_unescape(text))
        elif text:
            contents.code.add(text)
        if name in _STRINGS:
            (self.shared_strings if name == "si" else contents.prose).append("".join(self._open.pop()))

    def _take(self) -> str:
        text = "".join(self._text)
        self._text.clear()
        return text


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text) if "_x" in text else text

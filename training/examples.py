"""Marked documents, read by the product's own readers.

A mark travels through a reader as two private characters round its value, the first of which names the type.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.marked import SECRET, marked_texts
from extractors import extract, read_text
from extractors.clean import rewrite
from extractors.document import Document

CLASSES = (
    *("", "PERSON", "ORG", "ADDRESS", "DOB", "PHONE", "EMAIL", "TG", "URL", "IP"),
    *("INN", "OGRN", "KPP", "SNILS", "PASSPORT", "CARD", "ACCOUNT", "DOC"),
)
UNKNOWN = len(CLASSES)
"""The mark of a stretch that may or may not be personal, from which nothing is learned."""
_ALIKE = {"IBAN": "ACCOUNT", "VAT": "INN", "UID": "DOC"}
_FIRST, _CLOSE = 0xE000, "\ue0ff"
MARK = re.compile(f"([\ue000-\ue0fe])([^\ue000-\ue0ff]*){_CLOSE}")
ANY_SIGN = re.compile("[\ue000-\ue0ff]")
_SIGNER = re.compile(r"(?:[А-Я]\. ?){1,2}[А-Я][а-яА-Я-]+|[А-Я][а-яА-Я-]+ [А-Я]\. ?[А-Я]\.|[А-Я]\w+ \w+(?:вич|вн)\w*")
_PAGE = 2500


@dataclass(frozen=True)
class Example:
    path: tuple[str, ...]
    document: Document

    def changed(self, change: Callable[[str], str]) -> Example:
        """With each of its strings changed."""
        blocks = [rewrite(block, change) for block in self.document.blocks]
        return Example(tuple(map(change, self.path)), Document(self.document.format, blocks))

    @property
    def plain(self) -> Example:
        return self.changed(partial(ANY_SIGN.sub, ""))

    def labels(self) -> list[bytes]:
        """Each character's class: in the parts of the path, and then in the document's strings."""
        return list(map(_labels, (*self.path, *self.document.texts())))


def mark(label: int, value: str) -> str:
    return f"{chr(_FIRST + label)}{value}{_CLOSE}"


def label_of(found: re.Match[str]) -> int:
    return ord(found[1]) - _FIRST


def _labels(text: str) -> bytes:
    labels, current = bytearray(), 0
    for part in re.split(f"({ANY_SIGN.pattern})", text):
        if ANY_SIGN.fullmatch(part):
            current = 0 if part == _CLOSE else ord(part) - _FIRST
        else:
            labels += bytes([current]) * len(part)
    return bytes(labels)


def written(folder: Path) -> list[Example]:
    examples = []
    for text in marked_texts(folder):
        text = SECRET.sub(lambda found: mark(CLASSES.index(_ALIKE.get(found[1], found[1])), found[2]), text)
        path, _, content = re.sub("[⟪⟫]", "", text).partition("\n")
        examples.append(Example(tuple(path.split("/")), extract(content.encode(), path)))
    return examples


def lines(folder: Path) -> list[Example]:
    """Each stands alone, and is dense with what is hard to tell apart."""
    texts = (text for example in written(folder) for text in example.document.texts())
    return [Example((), read_text(line)) for text in texts for line in text.split("\n") if line.strip()]


def news(file: Path) -> list[Example]:
    """Its organisations count for nothing, since state bodies are among them."""
    examples = []
    for row in map(json.loads, file.read_text("utf-8").splitlines()):
        text, done, parts = row["text"], 0, []
        for start, end, type, *_ in sorted(row["spans"], key=lambda span: (span[0], -span[1])):
            if start >= done:
                parts += text[done:start], mark(CLASSES.index(type) if type == "PERSON" else UNKNOWN, text[start:end])
                done = end
        examples.append(Example((), read_text("".join(parts) + text[done:])))
    return examples


def unpeopled(file: Path) -> list[Example]:
    """A law or a specification, page by page. It has nobody in it but a signer."""
    text = _SIGNER.sub(lambda signer: mark(UNKNOWN, signer[0]), file.read_text("utf-8"))
    return [Example((), read_text(page)) for page in re.findall(rf"(?s).{{1,{_PAGE}}}[^\n]*\n?", text)]

"""What holds for every document, whichever reader made it: no control characters and no binary runs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from extractors.binary import GAP, cut_encoded, cut_raw
from extractors.causes import Cause
from extractors.document import Block, Document, Field, Paragraph, Table, Unread, texts_of
from extractors.escapes import spell_out

UNREAD_MARKER = "[не прочитано]"

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffd-\uffff]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,32}[A-Za-z]")
_REPLACEMENTS = {
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\0\ufeff\ufffe\uffff", ""),
    **dict.fromkeys([*map(chr, range(0xD800, 0xE000)), "\ufffd"], "\ufffd"),
}


def clean_controls(text: str) -> str:
    """The text with LF line ends, no other control character but tab, and `GAP` for raw binary."""
    if not _CONTROL.search(text):
        return text
    text = cut_raw(_TERMINAL_COLOUR.sub("", text.replace("\r\r\n", "\n").replace("\r\n", "\n")))
    return _CONTROL.sub(lambda found: _REPLACEMENTS.get(found[0], " "), text)


def clean_text(text: str) -> str:
    return cut_encoded(spell_out(clean_controls(text)))


def clean_document(document: Document) -> Document:
    return replace(document, blocks=[rewrite(block, clean_text) for block in document.blocks])


def report_gaps(document: Document) -> Document:
    """Turn each `GAP` into an `Unread` block, and into the marker where a block cannot be split around it."""
    blocks = [part for block in document.blocks for part in _split_at_gaps(block)]
    return Document(document.format, blocks, document.source and _mark(document.source))


def _split_at_gaps(block: Block) -> Iterator[Block]:
    if not isinstance(block, Paragraph | Field | Table) or GAP not in _joined(block):
        yield block
    elif block.hidden:
        yield rewrite(block, _mark)
    elif isinstance(block, Paragraph):
        for index, piece in enumerate(block.text.split(GAP)):
            if index:
                yield Unread(Cause.BINARY, block.place, block.anchor)
            if piece.strip():
                yield replace(block, text=piece.strip(), marker="" if index else _mark(block.marker))
    else:
        yield rewrite(block, _mark)
        yield Unread(Cause.BINARY, block.place)


def _joined(block: Block) -> str:
    return " ".join((*texts_of(block), *(block.parents if isinstance(block, Field) else ())))


def _mark(text: str) -> str:
    return text.replace(GAP, UNREAD_MARKER)


def rewrite(block: Block, change: Callable[[str], str]) -> Block:
    """Apply `change` to each string. Most blocks need none, which one pass over all their text shows."""
    joined = _joined(block)
    if change(joined) == joined:
        return block
    match block:
        case Paragraph():
            return replace(block, text=change(block.text), marker=change(block.marker))
        case Field():
            parents = tuple(map(change, block.parents))
            return replace(block, name=change(block.name), value=change(block.value), parents=parents)
        case Table():
            return replace(block, rows=[list(map(change, row)) for row in block.rows])
    return block

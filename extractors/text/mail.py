"""E-mail: decoded headers, the body, and each attachment as a file of its own."""

import email
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError, InvalidBase64LengthDefect
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from itertools import count

from extractors.causes import Cause, Unreadable
from extractors.document import Block, Document, Field, Omitted, Paragraph, Table, Unread
from extractors.encoding import decode
from extractors.limits import MAX_ATTACHMENT_DEPTH
from extractors.text.plain import read_plain
from extractors.text.web import hide, read_html

Extract = Callable[[bytes, str, int], Document]
"""Reads a file from its bytes, its name and how deep it is attached."""

_ROLES = {
    **dict.fromkeys(["from", "sender", "reply-to", "resent-from"], "sender"),
    **dict.fromkeys(["to", "cc", "bcc", "resent-to"], "recipient"),
}
_SHOWN = frozenset({"subject", "date"})
_OPAQUE = re.compile(r"content-|mime-|dkim-|arc-|x-.*(?:dkim|spam|antispam)")
_PERSON = re.compile(r'(?>"(?:[^"\\]|\\.)*+"?|<[^<>]*+>|\([^()]*+\)|=\?[^?\s]++\?.\?[^?]*+\?=|[^,;])++')
_ENCODED_WORD = r"=\?[^?\s]++\?[bBqQ]\?[^?]*+\?="
_ENCODED_RUN = re.compile(rf"{_ENCODED_WORD}(?>\s*+{_ENCODED_WORD})*+")
_NEXT_IN_MAILBOX = re.compile(rb"^From \S+ .*\n(?=[\w-]+:)", re.MULTILINE)
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


class _RawHeaders(Compat32):
    """Old mailers write headers in a bare 8-bit encoding, which the standard policies turn into U+FFFD."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return " ".join(decode(value.encode("utf-8", "surrogateescape")).split())


@dataclass(frozen=True, slots=True)
class _Reading:
    extract: Extract
    depth: int
    numbers: Iterator[int]


def read_mail(data: bytes, extract: Extract, depth: int) -> Document:
    letters = _NEXT_IN_MAILBOX.split(data) if data.startswith(b"From ") else [data]
    reading = _Reading(extract, depth, count(1))
    messages = (email.message_from_bytes(letter, policy=_RawHeaders()) for letter in letters if letter)
    return Document("eml", [block for message in messages for block in _read_message(message, reading)])


def _read_message(message: Message, reading: _Reading) -> Iterator[Block]:
    for header, value in message.items():
        key = header.lower()
        if key in _ROLES:
            people = (_show_person(person) for person in _PERSON.findall(value))
            yield from (Field(_ROLES[key], person, "headers") for person in people if person)
        elif not _OPAQUE.match(key):
            yield Field(key, _decode_words(value), "headers", hidden=key not in _SHOWN)
    yield from _read_part(message, reading)


def _show_person(person: str) -> str:
    name, bracket, address = _decode_words(person).strip().rpartition("<")
    if not bracket:
        return "" if address.lower().startswith("undisclosed") else address
    name = re.sub(r"\\(.)", r"\1", re.sub(r"""^(["'])(.*)\1$""", r"\2", name.strip()))
    return f"{name} <{address}" if name else address.removesuffix(">")


def _decode_words(value: str) -> str:
    def decode_run(run: re.Match[str]) -> str:
        try:
            parts = decode_header(run[0])
        except HeaderParseError:
            return run[0]
        return "".join(part if isinstance(part, str) else decode(part, charset) for part, charset in parts)

    return _ENCODED_RUN.sub(decode_run, value)


def _read_part(part: Message, reading: _Reading) -> Iterator[Block]:
    kind, name = part.get_content_type(), _decode_words(part.get_filename() or "")
    attached = part.get_content_disposition() == "attachment"
    if kind in _SEALED:
        yield Unread(Cause.ENCRYPTED, "body")
    elif kind.endswith("-signature"):
        yield Omitted("object", "signature")
    elif kind == "multipart/alternative" and part.is_multipart():
        yield from _read_alternatives(_children(part), reading)
    elif kind.startswith("multipart/") and part.is_multipart():
        for child in _children(part):
            yield from _read_part(child, reading)
    elif kind.startswith("image/") and not attached and (part["content-id"] or part["content-location"]):
        yield Omitted("picture", "body")
    elif part["content-location"] and re.search("css|javascript|font", kind):
        return
    elif kind.startswith(("text/plain", "text/html", "multipart/")) and not name and not attached:
        yield from _read_body(part)
    else:
        yield from _read_attachment(part, name, reading)
    if any(isinstance(defect, CloseBoundaryNotFoundDefect | InvalidBase64LengthDefect) for defect in part.defects):
        yield Unread(Cause.BROKEN, "body")


def _read_alternatives(parts: Sequence[Message], reading: _Reading) -> Iterator[Block]:
    """The plain version repeats the rich one without its tables, so it is published only if that has no text."""
    plain = [part for part in parts if part.get_content_type() == "text/plain"]
    has_rich_text = False
    for part in parts:
        if part not in plain:
            blocks = list(_read_part(part, reading))
            has_text = any(isinstance(block, Paragraph | Table) and not block.hidden for block in blocks)
            has_rich_text |= has_text and part.get_content_type().startswith(("text/html", "multipart/"))
            yield from blocks
    for part in plain:
        for block in _read_part(part, reading):
            yield from hide(block) if has_rich_text else [block]


def _read_body(part: Message) -> Iterator[Block]:
    text = decode(_payload(part), part.get_content_charset())
    if part.get_param("format") == "flowed":
        text = re.sub(r"(?<!^--) \r?\n(?=[^>\r\n])", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.M)
    document = read_html(text) if part.get_content_subtype() == "html" else read_plain(text)
    return (_move(block, "body") for block in document.blocks)


def _read_attachment(part: Message, name: str, reading: _Reading) -> Iterator[Block]:
    place = f"attachment {next(reading.numbers)}"
    yield Field("attachment", name, place)
    if reading.depth >= MAX_ATTACHMENT_DEPTH:
        yield Unread(Cause.TOO_DEEP, place)
        return
    inner = _Reading(reading.extract, reading.depth + 1, count(1))
    try:
        if part.is_multipart():
            blocks = [block for message in _children(part) for block in _read_message(message, inner)]
        else:
            data, charset = _payload(part), part.get_content_charset()
            if charset and part.get_content_maintype() == "text":
                data = decode(data, charset).encode(errors="replace")
            blocks = list(reading.extract(data, name or f"part.{part.get_content_subtype()}", inner.depth).blocks)
    except Unreadable as error:
        yield Unread(error.cause, place)
    else:
        yield from (_move(block, f"{place}, {block.place}") for block in blocks)


def _move(block: Block, place: str) -> Block:
    """The block as a part of the letter, which has no source to write markup back into."""
    match block:
        case Paragraph(style="verbatim"):
            return replace(block, place=place, style="text")
        case Table():
            return replace(block, place=place, verbatim=False)
    return replace(block, place=place)


def _children(part: Message) -> list[Message]:
    return [child for child in part.get_payload() if isinstance(child, Message)]


def _payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""

"""The strings of an XLSX file: runs of rich text, and `_x000D_` escapes."""

import re

from extractors.ooxml import Element

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def decode_escapes(text: str) -> str:
    if "_x" not in text:
        return text
    decoded = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    # An emoji is escaped as two surrogates, which have to become one character.
    decoded = decoded.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return decoded.replace("\r\n", "\n").replace("\r", "\n")


def read_rich_text(string: Element) -> str:
    """The text of a string's runs, without their phonetic hints."""
    if len(string) == 1 and (text := string[0].text) and not text.isspace():
        return decode_escapes(text)
    pieces = [*string.iterfind("{*}t"), *string.iterfind("{*}r/{*}t")]
    return decode_escapes("".join(piece.text or "" for piece in pieces))


def encode_escapes(text: str) -> str:
    """For writing: text that only looks like an escape must not be read as one."""
    return _ESCAPE.sub(r"_x005F\g<0>", text) if "_x" in text else text

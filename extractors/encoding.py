"""Bytes to text, in the encodings that Russian users have."""

import re

_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1251", "koi8_r", "cp866"]
_RUSSIAN_UTF8 = re.compile(rb"(?:[\xd0\xd1][\x80-\xbf]){3}")


def decode(data: bytes) -> str:
    """The text of a file. A byte that fits no character becomes U+FFFD."""
    text = data.decode("utf-8-sig", "replace")
    if ("\ufffd" not in text and b"\0" not in data[:64]) or _RUSSIAN_UTF8.search(data):
        return text
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS).best()
    return str(best) if best else text

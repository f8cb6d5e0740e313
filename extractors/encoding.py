"""Bytes to text, in the encodings that Russian users have."""

import re
from contextlib import suppress
from itertools import islice

_RUSSIAN_UTF8 = re.compile(rb"(?:[\xd0\xd1][\x80-\xbf]){3}")
# Old mailers declare Latin-1 over Russian text, and no real word has so many accents in a row.
_MISREAD_WORD = re.compile("[À-ÿ]{4}")
_NOT_ASCII = re.compile(rb"[\x80-\xff]{1,64}")
# A byte order mark, or letters whose other byte is that of Latin or Cyrillic. These pass for valid UTF-8.
_WIDE = {
    "utf-32": re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff"),
    "utf-16": re.compile(rb"\xff\xfe|\xfe\xff"),
    "utf-16-le": re.compile(rb"(?:..){0,4}(?:[^\0][\0\x04]){4}", re.DOTALL),
    "utf-16-be": re.compile(rb"(?:..){0,4}(?:[\0\x04][^\0]){4}", re.DOTALL),
}


def decode(data: bytes, declared: str | None = None) -> str:
    """The text of a file. Valid UTF-8 outranks a `declared` charset. A byte that fits no character becomes U+FFFD."""
    for encoding, start in _WIDE.items():
        if start.match(data):
            return data.decode(encoding, "replace")
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    if _RUSSIAN_UTF8.search(data):
        return data.decode("utf-8-sig", "replace")
    with suppress(LookupError, ValueError):
        if not _MISREAD_WORD.search(text := data.decode(declared or "ascii")):
            return text
    return data.decode(_detect(data), "replace")


def _detect(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library samples a few places, and in a log with one Russian line it would see only ASCII.
    words = b" ".join(word[0] for word in islice(_NOT_ASCII.finditer(data), 2000))
    best = from_bytes(words, cp_isolation=["cp1251", "koi8_r", "cp866"], threshold=1).best()
    return best.encoding if best else "cp1251"

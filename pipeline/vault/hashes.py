"""Hashes by which a value is recognised where it may not be kept: erased, blocked, or merely seen."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b

HASHED = "#"
"""Opens a term that is stored as its hash."""
EVERY_DOUBT = "*"
"""Among the hashes of a release: whatever the gate doubts in the text. A release of version 1 named no words."""


def hash_of(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=8).digest()


def hashed(term: str) -> str:
    return HASHED + hash_of(term).hex()


def hash_of_term(term: str) -> bytes:
    """The same for a term and for its hashed form."""
    return bytes.fromhex(term[1:]) if term.startswith(HASHED) else hash_of(term)


def doubt_hash(words: str) -> str:
    """How a release remembers what the owner saw."""
    return hash_of(words).hex()


def phrase_hash(stems: Sequence[str]) -> str:
    return hash_of(" ".join(stems)).hex()


def phrases_in(texts: Iterable[str], erased: Mapping[str, int]) -> Iterator[str]:
    """The erased phrases that these texts hold, as they are written there. `erased` gives each hash's length."""
    from pipeline.language.phrases import stem, words_of

    lengths = set(erased.values())
    for text in texts:
        words = words_of(text)
        stems = [stem(word[0].lower()) for word in words]
        for length in lengths:
            for first in range(len(words) - length + 1):
                if phrase_hash(stems[first : first + length]) in erased:
                    yield words[first].string[words[first].start() : words[first + length - 1].end()]

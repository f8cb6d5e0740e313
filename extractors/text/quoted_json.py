"""JSON that a question, a note or a log quotes. Its keys say what the values are, as they do in a JSON file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from extractors.document import Field, Paragraph

_HAS_PAIR = re.compile(r'\{\s*+"[^"\\\n]{1,80}+" ?:')
_TOKEN = re.compile(
    r'"(?P<key>[^"\\\n]{1,80}+)" ?: ?(?:"(?P<value>[^"\\\n]{1,80}+)"(?=\s*+[,}])|(?P<opens>[{\[]))'
    r'|"(?:[^"\\\n]++|\\.)*+"|(?P<brace>[{\[])|(?P<closes>[}\]])'
)
_MOST_WORDS = 4
"""A longer value is a sentence, and is better read with what stands round it."""


def split_at_pairs(paragraph: Paragraph) -> Iterator[Paragraph | Field]:
    """The paragraph's stretches in order, with a field for each key that has a short string for its value."""
    text, done = paragraph.text, 0
    first = _HAS_PAIR.search(text)
    inside: list[str] = []
    for token in _TOKEN.finditer(text, first.start()) if first else ():
        if token["opens"] or token["brace"]:
            inside.append(token["key"] or "")
        elif token["closes"]:
            del inside[-1:]
        elif inside and token["value"] and 0 < len(token["value"].split()) <= _MOST_WORDS:
            yield replace(paragraph, text=text[done : token.start("key")])
            yield Field(token["key"], token["value"], paragraph.place, tuple(filter(None, inside[-4:])))
            done = token.end("value")
    yield replace(paragraph, text=text[done:]) if done else paragraph

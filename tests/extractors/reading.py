"""Short views of a document, for assertions."""

import pytest

from extractors import extract
from extractors.causes import Unreadable
from extractors.document import Field, Paragraph, Table, Unread, texts_of


def read(text, name):
    return extract(text.encode(), name)


def shown(document):
    return _texts(document, hidden=False)


def hidden(document):
    return _texts(document, hidden=True)


def _texts(document, hidden):
    blocks = (block for block in document.blocks if getattr(block, "hidden", False) == hidden)
    return [text for block in blocks for text in texts_of(block) if text]


def fields(document):
    return [(block.name, block.value) for block in document.blocks if isinstance(block, Field) and not block.hidden]


def published(document):
    return " ".join(shown(document))


def paragraphs(document):
    return [block.text for block in document.blocks if isinstance(block, Paragraph) and not block.hidden]


def table_blocks(document):
    return [block for block in document.blocks if isinstance(block, Table)]


def tables(document):
    return [[list(row) for row in block.rows] for block in table_blocks(document)]


def gaps_at(document):
    return [(block.cause, block.place) for block in document.blocks if isinstance(block, Unread)]


def gaps(document):
    return [cause for cause, _ in gaps_at(document)]


def refusal(*arguments, reader=extract):
    with pytest.raises(Unreadable) as caught:
        reader(*arguments)
    return caught.value.cause

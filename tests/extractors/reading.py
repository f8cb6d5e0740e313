"""Short views of a document, for assertions."""

import pytest

from extractors import extract
from extractors.causes import Unreadable
from extractors.document import Field, Table, Unread, texts_of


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


def tables(document):
    return [[list(row) for row in block.rows] for block in document.blocks if isinstance(block, Table)]


def gaps(document):
    return [block.cause for block in document.blocks if isinstance(block, Unread)]


def refusal(data, name):
    with pytest.raises(Unreadable) as caught:
        extract(data, name)
    return caught.value.cause

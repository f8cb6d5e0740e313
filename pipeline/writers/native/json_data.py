"""JSON and JSON Lines, token for token, so that the spacing and the spelling of numbers stay as they were."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import count

from extractors.document import Anchor
from extractors.text.json_data import (
    ROOT,
    Object,
    Value,
    area_within,
    as_pieces,
    as_rows,
    is_scalar,
    parse_values,
)
from pipeline.labels import UNREAD, WITHHELD
from pipeline.writers.native.script import Script, Text
from pipeline.writers.native.vocabulary import listed

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,:\[\]{}"]++')
_MISSING = Text("\0", UNREAD)


def write_json(source: str, script: Script) -> bytes:
    values = list(parse_values(source))
    tokens = _Tokens(script).of_children(values[0] if len(values) == 1 else values, ROOT)
    return _TOKEN.sub(lambda _: next(tokens), source).encode()


class _Tokens:
    """Each key and scalar in the order of the file. It goes the reader's way, to come to the same anchors."""

    def __init__(self, script: Script) -> None:
        self._script = script

    def of_children(self, value: Value, area: str) -> Iterator[str]:
        if isinstance(value, Object):
            yield from self._of_object(value, area)
        elif not isinstance(value, list):
            yield _write_scalar(value, self._script.text(area, 0))
        elif rows := as_rows(value):
            yield from self._of_table(value, rows[0], area)
        else:
            for index, item in enumerate(value):
                if is_scalar(item):
                    yield _write_scalar(item, self._script.text(area, index))
                else:
                    yield from self.of_children(item, area_within(area, index))

    def _field(self, area: str, index: int) -> tuple[Text, Text]:
        name, text = next(iter(self._script.entries(Anchor(area, index))), (None, _MISSING))
        return name or _MISSING, text

    def _of_object(self, value: Object, area: str) -> Iterator[str]:
        fields = [self._field(area, index) for index in range(len(value.pairs))]
        keys = _write_keys(name for name, _ in fields)
        for index, ((key, child), (_, text)) in enumerate(zip(value.pairs, fields, strict=True)):
            yield keys[index]
            if is_scalar(child):
                yield _write_scalar(child, text)
            elif isinstance(child, list) and (pieces := as_pieces(key, child)):
                yield from self._of_message(child, text.over([piece["text"] for piece in pieces]), area, index)
            else:
                yield from self.of_children(child, area_within(area, index))

    def _of_table(self, records: list[Value], header: list[str], area: str) -> Iterator[str]:
        columns = {key: column for column, key in enumerate(header, 1)}
        keys = _write_keys(self._script.text(area, 1, column) or Text("", "") for column in columns.values())
        for row, record in enumerate(records, 2):
            for key, child in record.pairs if isinstance(record, Object) else ():
                yield keys[columns[key] - 1]
                yield _write_scalar(child, self._script.text(area, row, columns[key]))

    def _of_message(self, items: list[Value], texts: list[str], area: str, index: int) -> Iterator[str]:
        extras = count()
        for item, text in zip(items, texts, strict=True):
            if not isinstance(item, Object):
                yield _quote(text)
                continue
            for key, child in item.pairs:
                if key == "text":
                    yield from (_quote(key), _quote(text))
                elif key == "type":
                    yield from (_quote(key), _quote(str(child) if child in listed("keywords") else "plain"))
                else:
                    name, extra = self._field(area_within(area, index), next(extras))
                    yield from (*_write_keys([name]), _write_scalar(child, extra))


def _write_keys(names: Iterable[Text]) -> list[str]:
    """Two keys that were masked alike must stay two."""
    keys: list[str] = []
    repeats: dict[str, int] = {}
    for name in names:
        key = WITHHELD if name.withheld else name.masked
        repeats[key] = repeats.get(key, 0) + 1
        keys.append(_quote(f"{key} ({repeats[key]})" if name.changed and repeats[key] > 1 else key))
    return keys


def _write_scalar(value: Value, text: Text | None) -> str:
    if text is None:
        return "null" if value is None else '""'
    if text.changed or type(value) is str:
        return _quote(WITHHELD if text.withheld else text.masked)
    return text.masked or "null"


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)

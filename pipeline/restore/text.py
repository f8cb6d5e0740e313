"""Answers that are text. Only the labels change, and each value is escaped as its place requires."""

from __future__ import annotations

import html
import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from pipeline.mask.edits import Edit, apply_edits
from pipeline.restore.delimited import is_csv, restore_csv
from pipeline.restore.restorer import Restorer

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_JSON_VALUE = re.compile(rf"{_STRING}|(?<![\w.+-])[78]000\d{{7}}(?![\w.])")
_JSON_PAIR = re.compile(
    rf'(?:^|(?<=[{{,]))[ \t]*+"[^"\n]{{1,80}}+" ?: ?(?P<value>{_STRING})(?= ?[,}}]|\r?$)', re.MULTILINE
)
_FENCE = re.compile(r"^[ \t]*+(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?P<language>\w*+)[^`\n]*+(?:\n|\Z)", re.MULTILINE)
_TABLE_ROW = re.compile(r"^[ \t]*+\|.*", re.MULTILINE)
_BARE_PIPE = re.compile(r"(?<!\\)\|")
_LINE_BREAK = re.compile(r"\r?\n")


def restore_as(format: str, text: str, restorer: Restorer) -> str:
    """`format` is a file's extension. JSON and CSV are also known by their content."""
    restored = _restore_data(format, text, restorer)
    if restored is not None:
        return restored
    parts = []
    for language, part in _split_fences(text):
        restored = None if language is None else _restore_data(language, part, restorer)
        parts.append(_restore_prose(part, restorer) if restored is None else restored)
    return "".join(parts)


def _restore_data(format: str, text: str, restorer: Restorer) -> str | None:
    if _is_json(text) or (format.startswith("json") and text.lstrip().startswith(('"', "{", "["))):
        return _restore_json(text, restorer)
    if format in ("csv", "tsv") or (format in ("", "txt") and is_csv(text)):
        return restore_csv(text, restorer)
    if format in ("html", "htm", "xml"):
        return restorer.restore(text, html.escape)
    return None


def _is_json(text: str) -> bool:
    """One document, or one a line."""
    return text.lstrip().startswith(('"', "{", "[")) and (
        _parses(text) or all(_parses(line) for line in text.split("\n") if line.strip())
    )


def _parses(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _restore_json(text: str, restorer: Restorer) -> str:
    """Token by token, so that spacing, the spelling of numbers and repeated keys stay as they were."""
    parts: list[str] = []
    done = 0
    for token in _JSON_VALUE.finditer(text):
        between = text[done : token.start()]
        parts += restorer.restore(between, _escape_json), _restore_token(token[0], restorer)
        done = token.end()
    return "".join(parts) + restorer.restore(text[done:], _escape_json)


def _restore_token(token: str, restorer: Restorer) -> str:
    try:
        value = str(json.loads(token, strict=False))
    except ValueError:  # A model's `\_`, which JSON does not have.
        return restorer.restore(token, _escape_json)
    # A string may hold JSON in its turn, as the arguments of a tool call do.
    restored = restore_as("", value, restorer)
    return token if restored == value else f'"{_escape_json(restored)}"'


def _escape_json(value: str) -> str:
    # Half of a surrogate pair has no UTF-8 form, so it goes back to being an escape.
    return json.dumps(value, ensure_ascii=False)[1:-1].encode(errors="backslashreplace").decode()


def _split_fences(text: str) -> Iterator[tuple[str | None, str]]:
    """The parts of a Markdown text: fenced code with its language, and the rest with None."""
    done = 0
    opening = None
    for fence in _FENCE.finditer(text):
        if not opening:
            yield None, text[done : fence.end()]
            opening, done = fence, fence.end()
        elif fence["fence"].startswith(opening["fence"]) and not fence["language"]:
            yield opening["language"].lower(), text[done : fence.start()]
            opening, done = None, fence.start()
    yield opening["language"].lower() if opening else None, text[done:]


def _restore_prose(text: str, restorer: Restorer) -> str:
    edits = restorer.edits(text)
    if not edits:
        return text
    rows = _Spans(row.span() for row in _TABLE_ROW.finditer(text))
    strings = _Spans(pair.span("value") for pair in _JSON_PAIR.finditer(text))

    def escape(edit: Edit) -> Edit:
        if edit.start in rows:
            return edit._replace(value=_LINE_BREAK.sub("<br>", _BARE_PIPE.sub(r"\\|", edit.value)))
        return edit._replace(value=_escape_json(edit.value)) if edit.start in strings else edit

    return apply_edits(text, map(escape, edits))


class _Spans:
    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._edges = [edge for span in spans for edge in span]

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1

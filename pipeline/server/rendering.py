"""Templates, and their words in the reader's language."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from pipeline.labels import PLACEHOLDER, parse_label
from pipeline.outcome import Hold

LANGUAGES = ("ru", "en")
Piece = tuple[str, str]
"""A stretch of text and the kind of its highlight, which is empty for none."""
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@cache
def messages(language: str) -> dict[str, Any]:
    found: dict[str, Any] = yaml.safe_load(files(__package__).joinpath("messages", f"{language}.yaml").read_bytes())
    return found


def language_of(request: Request) -> str:
    """The reader's choice, or else the first of ours that the browser lists."""
    wishes = [request.query_params.get("lang"), *re.findall("[a-z]+", request.headers.get("accept-language", ""))]
    return next((wish for wish in wishes if wish and wish in LANGUAGES), LANGUAGES[0])


def render(request: Request, template: str, *, status: int = 200, **values: object) -> HTMLResponse:
    language = language_of(request)
    page = _TEMPLATES.get_template(template).render(values, language=language, t=messages(language))
    # A file's name on disk need not be text.
    return HTMLResponse(_SURROGATE.sub("\ufffd", page), status)


def pieces(text: str, spans: Iterable[tuple[int, int, str]]) -> Iterator[Piece]:
    """`spans` are in order and do not overlap."""
    done = 0
    for start, end, kind in spans:
        yield from ((text[done:start], ""), (text[start:end], kind))
        done = end
    yield text[done:], ""


def _label_pieces(text: str) -> Iterator[Piece]:
    def kind(match: re.Match[str]) -> str:
        return parse_label(match)[0] if match.lastgroup else "marker"

    return pieces(text, ((*match.span(), kind(match)) for match in PLACEHOLDER.finditer(text)))


def _doubt_pieces(hold: Hold) -> Iterator[Piece]:
    text = hold.excerpt or ", ".join(hold.words)
    found = re.finditer("|".join(map(re.escape, hold.words)), text) if hold.words else ()
    return pieces(text, ((*match.span(), "doubt") for match in found))


def _translate_place(place: str, words: dict[str, str]) -> str:
    return re.sub("[a-z]+", lambda word: words.get(word[0], word[0]), place)


_TEMPLATES = Environment(
    loader=PackageLoader("pipeline.server"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(label_pieces=_label_pieces, doubt_pieces=_doubt_pieces, place=_translate_place)

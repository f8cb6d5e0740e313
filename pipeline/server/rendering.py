"""Templates, and their words in the reader's language."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from pipeline.server import display

LANGUAGES = ("ru", "en")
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


def _translate_place(place: str, words: dict[str, str]) -> str:
    return re.sub("[a-z]+", lambda word: words.get(word[0], word[0]), place)


_TEMPLATES = Environment(
    loader=PackageLoader("pipeline.server"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["place"] = _translate_place
_TEMPLATES.globals["display"] = display

"""Word lists, which are data: presets/words/NAME.yaml."""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@cache
def word_file(name: str) -> dict[str, Any]:
    """The file's content. Every scalar stays a string, so «no» and «01» are words like any other."""
    content: dict[str, Any] = yaml.load(files("presets").joinpath("words", f"{name}.yaml").read_bytes(), _LOADER)
    return content


@cache
def words(name: str, key: str) -> frozenset[str]:
    """One list of a file: a YAML list of phrases, or a string of single words."""
    entry = word_file(name)[key]
    return frozenset(entry.split() if isinstance(entry, str) else entry)

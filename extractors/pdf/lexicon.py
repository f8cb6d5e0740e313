"""The Russian dictionary, loaded when a page first needs it."""

from functools import cache, lru_cache
from typing import Any


@cache
def _analyzer() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@lru_cache(maxsize=20_000)
def is_known(word: str) -> bool:
    return bool(_analyzer().word_is_known(word.lower()))


@lru_cache(maxsize=20_000)
def is_given_name(word: str) -> bool:
    """A first name or a patronymic in the nominative."""
    tags = [parse.tag for parse in _analyzer().parse(word.lower())] if is_known(word) else []
    return any("nomn" in tag and ("Name" in tag or "Patr" in tag) for tag in tags)

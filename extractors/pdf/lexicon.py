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

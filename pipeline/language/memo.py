"""A cache for what is asked of every word of every text."""

from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer")
_MOST_WORDS = 100_000


def memo(function: Callable[[str], Answer]) -> Callable[[str], Answer]:
    """Starts afresh when full. `lru_cache` reorders its entries at each hit, which costs more than the look-up."""

    class Answers(dict[str, Answer]):
        def __missing__(self, word: str) -> Answer:
            if len(self) >= _MOST_WORDS:
                self.clear()
            answer = self[word] = function(word)
            return answer

    return Answers().__getitem__

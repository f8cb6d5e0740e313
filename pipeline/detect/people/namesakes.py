"""Lone names that are not people: goods, towns and terms named after someone.

This runs before a document's known people are spread over it, so a real person of the same name is masked again.
"""

from collections.abc import Iterable

from pipeline.detect.lexicon import Word
from pipeline.detect.people.spotting import Marks
from pipeline.detect.tokens import Tokens

_BY_STRUCTURE = frozenset(["field", "column", "label", "speaker", "roster", "title", "signature", "initials"])


def drop_namesakes(tokens: Tokens, marks: Marks, items: Iterable[tuple[int, int]]) -> None:
    goods = {index for start, end in items for index in tokens.between(start, end)}
    for index in [
        index for index, rule in marks.items() if rule not in _BY_STRUCTURE and _is_alone(tokens, marks, index)
    ]:
        word = tokens.word[index]
        before = tokens.word[index - 1 - (tokens.word[index - 1].text in ("по", "."))]
        is_product = index in goods and (word.first or not (word.surname or word.surname_shaped or word.patronymic))
        if is_product or is_eponym(before, word, among_goods=index in goods) or _is_place(tokens, index, before):
            del marks[index]


def is_eponym(before: Word, word: Word, *, among_goods: bool) -> bool:
    """«метод Петрова» may well be a colleague's, so outside a list of goods only a foreign surname is taken for a term."""
    russian = word.surname_shaped or word.patronymic or word.first_usage > 0.7
    return before.is_in("people", "eponymous") and (among_goods or not russian) and not word.latin


def _is_alone(tokens: Tokens, marks: Marks, index: int) -> bool:
    return not (index - 1 in marks or index + 1 in marks or (tokens.text[index - 1] == "." and index - 2 in marks))


def _is_place(tokens: Tokens, index: int, before: Word) -> bool:
    word = tokens.word[index]
    if not word.place:
        return False
    listed = [
        tokens.word[index + 2 * step] for step in (-1, 1) if tokens.word[index + step].text in (",", "и", "—", "–", "-")
    ]
    among_places = any(each.place and each.place_usage > 0.2 for each in listed)
    return before.is_in("people", "place_nouns") or (among_places and tokens.person[index] < 0.95)

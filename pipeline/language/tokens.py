"""A view's words and marks, with what the dictionaries and the NER say of each."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterator
from enum import IntEnum
from functools import cached_property
from itertools import compress, count, repeat, takewhile
from operator import attrgetter, is_, itemgetter

from pipeline.language.lexicon import Word, is_listed_surname, look_up
from pipeline.language.memo import memo
from pipeline.language.tagger import BREAK, load_tagger
from pipeline.language.view import BLANK
from pipeline.language.word_scan import WordScan

NER_MODEL = "slovnet_ner_news_v1"
_TOKEN = re.compile(
    rf"""( [а-я]{{2,60}}+(?=[ ,.])  # Most words, at little cost.
    | (?=[А-я][а-я]{{0,40}}+[А-Я])(?:  # Glued names come apart: «ИннаЯрцева», «ЯрцеваИВ», «ИВЯрцева», «звонилЯрцев».
        (?!Мак[А-Я])[А-Я][а-я]{{2,40}}(?=[А-Я]) | (?:[А-Я]{{1,2}}|[а-я]{{2,40}})(?=[А-Я][а-я]{{3}}) )
    | (?:[А-я]\ ){{3,20}}[А-я](?![\w.])  # Letter-spaced: «З а я ц».
    | [^\W\d_]{{1,60}}(?:-[^\W\d_]{{1,60}}|'(?![a-zı]{{1,4}}\b)[^\W\d_]{{1,60}}){{0,4}}  # "O'Neil", but not "Neil's".
    | \d{{1,30}} | {BLANK}+ | [^\s_]
    | \n(?![^\S\n]*+[a-zà-ÿа-џ])[\s\0]*  # A line wrapped in mid-sentence goes on.
    )""",
    re.VERBOSE,
)
_LONE_CAPITAL = re.compile(r"[А-Я] (?<!\w..)[а-я]{2,40}")
_LINE = re.compile(r"[^\n]+")
_SPEAKER = re.compile(r"[^\n]{0,50}?[^\d\n]:\W")


class Case(IntEnum):
    """What a word's letter case tells."""

    LOWER = 0
    """Lower case, in text that has capitals: evidence against a name."""
    SILENT = 1
    """All capitals, or a line with no capitals."""
    OPENING = 2
    """Capitalised, as anything would be at the start of a sentence."""
    CAPITAL = 3


@memo
def _read_token(written: str) -> tuple[str, Word, str, Case]:
    token = written[0] if written[0] in (BREAK, BLANK) else written.replace(" ", "")
    if token[0].isupper():
        case = Case.SILENT if len(token) > 1 and token.isupper() else Case.OPENING
    else:
        glued_capital = "-" in token and not token.islower() and token[0].isalpha()  # «аль-Асад»
        case = Case.CAPITAL if glued_capital else Case.LOWER
    word = look_up(token.lower())
    return token, word, word.text, case


@memo
def _is_broken_name(written: str) -> bool:
    whole, rest = look_up(written.replace(" ", "").lower()), look_up(written[2:])
    return whole.known and whole.named and whole.score > 0.5 and not rest.common


class Tokens:
    """Parallel lists, a place for each token. Two breaks pad the end, so that `i - 1` and `i + 2` always exist."""

    def __init__(self, text: str, *, ner: bool) -> None:
        self.source = text
        pieces = WordScan(_TOKEN, text)
        self.count = len(pieces.words)
        self.start = [*pieces.bounds[:-1:2], len(text), len(text)]
        self.end = [*pieces.bounds[1::2], len(text), len(text)]
        read = list(map(_read_token, [*self._mend_names(pieces.words), BREAK, BREAK]))
        self.text: list[str] = list(map(itemgetter(0), read))
        self.word: list[Word] = list(map(itemgetter(1), read))
        self.lower: list[str] = list(map(itemgetter(2), read))
        self.case: list[Case] = list(map(itemgetter(3), read))
        self._place_cases()
        self.person = self.place = self.org = [0.0] * len(self.text)
        if ner and self.count:
            self._tag()

    def spelt(self, forms: Container[str]) -> Iterator[int]:
        """Where any of these lower-case words stands."""
        return compress(count(), map(forms.__contains__, self.lower))

    def flagged(self, flag: str) -> Iterator[int]:
        """Where the words stand that have this flag of a `Word`."""
        return compress(count(), map(attrgetter(flag), self.word))

    def cues(self, file: str, key: str) -> list[int]:
        """Where any form of the words of one list of cues stands."""
        return [index for index in self.flagged("cue") if self.word[index].is_in(file, key)]

    def cased(self, case: Case) -> Iterator[int]:
        return compress(count(), map(is_, self.case, repeat(case)))

    @cached_property
    def has_capitals(self) -> bool:
        """Whether letter case means something in most of the text."""
        silent = sum(map(self.is_word, self.cased(Case.SILENT)))
        return silent < 0.6 * sum(map(str.isalpha, map(itemgetter(0), self.text)))

    def between(self, start: int, end: int) -> range:
        """The tokens that overlap a stretch of the text."""
        return range(bisect_right(self.end, start), min(bisect_left(self.start, end), self.count))

    def run(self, first: int, fits: Callable[[int], bool], most: int) -> list[int]:
        """The tokens from this one on, for as long as they fit."""
        return list(takewhile(fits, range(first, min(first + most, self.count))))

    def gap(self, index: int) -> str:
        """What stands between a token and the next."""
        return self.source[self.end[index] : self.start[index + 1]]

    def is_word(self, index: int) -> bool:
        return self.text[index][0].isalpha()

    def is_line_break(self, index: int) -> bool:
        """A single one, inside a paragraph."""
        return self.text[index] == BREAK and self.source.count("\n", self.start[index], self.end[index]) == 1

    def lines(self) -> Iterator[range]:
        first = 0
        while first < self.count:
            last = self.text.index(BREAK, first)
            if last > first:
                yield range(first, last)
            first = last + 1

    def _mend_names(self, written: list[str]) -> list[str]:
        """«Б ольшаков»: a PDF sets a capital apart from its word. The two become one token."""
        broken = [found.start() for found in _LONE_CAPITAL.finditer(self.source) if _is_broken_name(found[0])]
        for start in reversed(broken):
            if self.start[at := bisect_left(self.start, start)] == start and len(written[at]) == 1:
                written[at : at + 2] = [written[at] + written[at + 1]]
                del self.start[at + 1], self.end[at]
                self.count -= 1
        return written

    def _place_cases(self) -> None:
        """What a token's place adds to its spelling: a sentence's start, or a line with no capitals."""
        for line in _LINE.finditer(self.source):
            start, end = line.span()
            if speaker := _SPEAKER.match(line[0]):
                start += speaker.end() if len(line[0]) - speaker.end() > 30 else 0
            if self.source[start:end].islower():
                first, stop = bisect_left(self.start, start), bisect_left(self.start, end)
                self.case[first:stop] = [Case.SILENT] * (stop - first)
        for index in list(self.cased(Case.OPENING)):
            previous = self.text[index - 1][0]
            if previous.isalnum() or previous in f",;({BLANK}":
                self.case[index] = Case.CAPITAL

    def _tag(self) -> None:
        tagger = load_tagger(NER_MODEL)
        shown = list(self.text)
        for index in self.cased(Case.SILENT):
            shown[index] = self._restore_case(index)
        capitalised = compress(count(), map(str.isupper, map(itemgetter(0), shown)))
        probabilities = tagger.probabilities_around(shown, list(filter(self._may_be_proper, capitalised)))
        self.person, self.place, self.org = (
            (
                probabilities[:, tagger.tags.index(f"B-{kind}")] + probabilities[:, tagger.tags.index(f"I-{kind}")]
            ).tolist()
            for kind in ("PER", "LOC", "ORG")
        )

    def _may_be_proper(self, index: int) -> bool:
        """A verb, or a noun that is nobody's surname, has its capital only from the start of its sentence."""
        word = self.word[index]
        if self.case[index] is Case.CAPITAL or not word.common or word.named or word.score > 0.01:
            return True
        return word.nominal and (self.text[index - 1] in '«"“„' or is_listed_surname(word.text))

    def _restore_case(self, index: int) -> str:
        """The NER was trained on edited news, and finds nothing without capitals."""
        token, word = self.text[index], self.word[index]
        if not token[0].isalpha():
            return token
        if word.latin:
            return token.title() if token.islower() else token
        abbreviation = len(token) <= 5 and not word.common and word.score < 0.3 and (word.org or not word.known)
        if abbreviation or (len(token) <= 3 and word.place):
            return token.upper()
        before, after = self.word[index - 1], self.word[index + 1]
        beside_name = max(before.score, after.score) > 0.6 and (word.named or not word.known or word.score > 0.08)
        proper = word.score > 0.25 or (not word.common and (word.place or word.org or word.place_usage > 0.3))
        if proper or (beside_name and not word.function and not word.stop) or self.text[index - 1] in ".!?\n«":
            return token.title()
        return token.lower()

"""A view's words and marks, with what the dictionaries and the NER say of each."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property

from pipeline.detect.lexicon import Word, look_up
from pipeline.detect.tagger import BREAK, load_tagger
from pipeline.detect.view import BLANK

NER_MODEL = "slovnet_ner_news_v1"
_TOKEN = re.compile(
    rf"""(?=[А-я][А-я]{{0,40}}?[А-Я])(?:  # Glued names come apart: «ИннаЯрцева», «ЯрцеваИВ», «ИВЯрцева», «звонилЯрцев».
        (?!Мак[А-Я])[А-Я][а-я]{{2,40}}(?=[А-Я]) | (?:[А-Я]{{1,2}}|[а-я]{{2,40}})(?=[А-Я][а-я]{{3}}) )
    | (?:[А-я]\ ){{3,20}}[А-я](?![\w.])  # Letter-spaced: «З а я ц».
    | [^\W\d_]{{1,60}}(?:-[^\W\d_]{{1,60}}|'(?![a-zı]{{1,4}}\b)[^\W\d_]{{1,60}}){{0,4}}  # "O'Neil", but not "Neil's".
    | \d{{1,30}} | {BLANK}+ | \n[\s\0]* | [^\s_]""",
    re.VERBOSE,
)
_LINE = re.compile(r"[^\n]+")
_SPEAKER = re.compile(r"[^\n]{0,50}?[^\d\n]:\W")
_SENTENCE_OPENERS = frozenset([*'.!?…:•*#>|—–-)]«"“/', BREAK])


class Case(IntEnum):
    """What a word's letter case tells."""

    LOWER = 0
    """Lower case, in text that has capitals: evidence against a name."""
    SILENT = 1
    """All capitals, or a line with no capitals."""
    OPENING = 2
    """Capitalised, as anything would be at the start of a sentence."""
    CAPITAL = 3


class Tokens:
    """Parallel lists, a place for each token. Two breaks pad the end, so that `i - 1` and `i + 2` always exist."""

    def __init__(self, text: str, *, ner: bool) -> None:
        self.source = text
        self.text: list[str] = []
        self.start: list[int] = []
        self.end: list[int] = []
        for match in _TOKEN.finditer(text):
            token, (start, end) = match[0], match.span()
            if token[0] == "\n":
                # A line wrapped in mid-sentence goes on.
                if token.count("\n") == 1 and text[end : end + 1].islower():
                    continue
                token = BREAK
            elif " " in token:
                token = token.replace(" ", "")
            self.text.append(token)
            self.start.append(start)
            self.end.append(end)
        self.count = len(self.text)
        self.text += BREAK, BREAK
        self.start += len(text), len(text)
        self.end += len(text), len(text)
        self.word: list[Word] = list(map(look_up, map(str.lower, self.text)))
        self.case = self._read_cases()
        self.person = self.place = self.org = [0.0] * len(self.text)
        if ner and self.count:
            self._tag()

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """Where each lower-case word stands."""
        positions: dict[str, list[int]] = {}
        for index, word in enumerate(self.word):
            positions.setdefault(word.text, []).append(index)
        return positions

    @cached_property
    def has_capitals(self) -> bool:
        """Whether letter case means something in most of the text."""
        silent = sum(
            case is Case.SILENT and token[0].isalpha() for case, token in zip(self.case, self.text, strict=True)
        )
        return silent < 0.6 * sum(token[0].isalpha() for token in self.text)

    def between(self, start: int, end: int) -> range:
        """The tokens that overlap a stretch of the text."""
        return range(bisect_right(self.end, start), min(bisect_left(self.start, end), self.count))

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

    def _read_cases(self) -> list[Case]:
        caseless = bytearray(len(self.source) + 1)
        for line in _LINE.finditer(self.source):
            start, end = line.span()
            if speaker := _SPEAKER.match(line[0]):
                start += speaker.end() if len(line[0]) - speaker.end() > 30 else 0
            if self.source[start:end].islower():
                caseless[start:end] = b"\1" * (end - start)
        cases = []
        previous = BREAK
        for token, start in zip(self.text, self.start, strict=True):
            if not token[0].isupper():
                glued_capital = "-" in token and not token.islower() and token[0].isalpha()  # «аль-Асад»
                cases.append(Case.CAPITAL if glued_capital else Case.SILENT if caseless[start] else Case.LOWER)
            elif len(token) > 1 and token.isupper():
                cases.append(Case.SILENT)
            else:
                opens = previous in _SENTENCE_OPENERS or not (previous[0].isalnum() or previous[0] in f",;({BLANK}")
                cases.append(Case.OPENING if opens else Case.CAPITAL)
            previous = token
        return cases

    def _tag(self) -> None:
        tagger = load_tagger(NER_MODEL)
        shown = list(self.text)
        for index, case in enumerate(self.case):
            if case is Case.SILENT or shown[index][0] == BLANK:
                shown[index] = self._restore_case(index)
        probabilities = tagger.probabilities(shown)
        self.person, self.place, self.org = (
            (
                probabilities[:, tagger.tags.index(f"B-{kind}")] + probabilities[:, tagger.tags.index(f"I-{kind}")]
            ).tolist()
            for kind in ("PER", "LOC", "ORG")
        )

    def _restore_case(self, index: int) -> str:
        """The NER was trained on edited news, and finds nothing without capitals."""
        token, word = self.text[index], self.word[index]
        if not token[0].isalpha():
            return BLANK if token[0] == BLANK else token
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

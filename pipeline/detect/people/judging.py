"""The rules' marks and the model's guesses, word by word, become names, doubts or nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from pipeline.detect.jury import GUESSWORK, MODEL, SURE, Jury
from pipeline.detect.people.spotting import Marks
from pipeline.language.lexicon import is_agency
from pipeline.language.tokens import Case, Tokens
from pipeline.model.inputs import public_kinds

_SELDOM_A_NAME = 0.02


class Judge:
    def __init__(self, tokens: Tokens, jury: Jury, hidden: Collection[str], barred: Collection[int]) -> None:
        self._tokens, self._jury, self._hidden, self._barred = tokens, jury, hidden, barred
        self._chances: dict[int, float] = {}
        self.doubted: set[int] = set()

    def weigh(self, marks: Marks) -> None:
        """Takes out the marks that the model overrules. Those of an earlier call are not weighed again."""
        for index in [index for index in marks if index not in self._chances]:
            span = self._tokens.start[index], self._tokens.end[index]
            chance = self._chance(index, marks)
            if chance and not (marks[index] in GUESSWORK - {"spread"} and self._is_something_else(span)):
                self._chances[index] = chance
                self.doubted.discard(index)
            else:
                del marks[index]

    def add_guesses(self, marks: Marks) -> None:
        tokens = self._tokens
        for start, end, _, _ in self._jury.proposals(["PERSON"]):
            for index in filter(self._may_be_added, tokens.between(start, end)):
                chance = self._jury.chance(tokens.start[index], tokens.end[index], "PERSON", MODEL)
                if chance >= self._jury.threshold:
                    marks.setdefault(index, MODEL)
                    self._chances[index] = max(chance, self._chances.get(index, 0))

    def set_doubts_aside(self, marks: Marks) -> None:
        """A name is as sure as its surest word, and initials alone are nobody."""
        for name in list(self._side_by_side(marks)):
            has_a_word = any(len(self._tokens.text[index]) > 1 for index in name)
            is_guessed = all(marks[index] == MODEL or self._chances[index] < 1 for index in name)
            if is_guessed and (max(map(self._chances.__getitem__, name)) < SURE or not has_a_word):
                self.doubted.update(name if has_a_word or len(name) > 1 else ())
                for index in name:
                    del marks[index], self._chances[index]

    def doubts(self) -> list[tuple[int, int]]:
        return [(self._tokens.start[run[0]], self._tokens.end[run[-1]]) for run in self._side_by_side(self.doubted)]

    def _chance(self, index: int, marks: Marks) -> float:
        tokens, jury, word, rule = self._tokens, self._jury, self._tokens.word[index], marks[index]
        if word.only_a_name and word.known and not any(public_kinds(word.text)):
            return 1  # «синдром Петровой» may be a patient's.
        if tokens.case[index] is Case.SILENT and not word.common and not any(public_kinds(word.text)):
            return 1  # With no letter case to go by, the model is least sure where it gives a name back.
        beside = (at for at in (index - 1, index + 1) if at in marks)
        in_a_name = any(jury.chance(tokens.start[at], tokens.end[at], "PERSON", marks[at]) >= SURE for at in beside)
        if in_a_name and word.named:
            return 1  # Half of a name is not given back.
        # «Вознаграждение Брокера»: an ordinary word alone has only its capital against it, so the model must agree.
        # So must it about a make or a drug that everyone knows.
        is_usual = (word.common and word.score < _SELDOM_A_NAME) or any(public_kinds(word.text))
        is_ordinary = is_usual and not (word.named or word.surname_shaped) and rule in ("ner", "neighbour", "shape")
        span = tokens.start[index], tokens.end[index]
        if (
            is_ordinary
            and not in_a_name
            and jury.chance(*span, "PERSON", MODEL) < jury.threshold
            and jury.has_read(*span)
        ):
            return 0
        return jury.upholds(*span, "PERSON", rule)

    def _may_be_added(self, index: int) -> bool:
        """A letter with no dot is a preposition far more often than an initial that the rules missed."""
        text = self._tokens.text
        return (
            self._tokens.is_word(index)
            and not is_agency(self._tokens.word[index])
            and index not in self._barred
            and (len(text[index]) > 1 or text[index + 1] == ".")
        )

    def _is_something_else(self, span: tuple[int, int]) -> bool:
        """A firm or a street that bears a name is masked as what it is."""
        guess = self._jury.strongest(*span)
        if guess.type not in ("ORG", "ADDRESS") or guess.type not in self._hidden:
            return False
        return self._jury.chance(*span, guess.type, MODEL) >= SURE

    def _side_by_side(self, indexes: Iterable[int]) -> Iterator[list[int]]:
        text, run = self._tokens.text, list[int]()
        for index in sorted(indexes):
            after_initial = run and index == run[-1] + 2 and text[index - 1] == "." and len(text[run[-1]]) == 1
            if run and index != run[-1] + 1 and not after_initial:
                yield run
                run = []
            run.append(index)
        if run:
            yield run

"""Join marked tokens into mentions, one person each, and read them with the help of their sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from pipeline.detect.people.growing import is_surname_before_comma
from pipeline.detect.people.parsing import Name, Support, parse_name
from pipeline.detect.people.spotting import Marks
from pipeline.language import declension
from pipeline.language.declension import CASES, NOMINATIVE, lemmas_of
from pipeline.language.lexicon import fold, grammemes
from pipeline.language.tokens import Tokens
from presets.words import words

_CASE_NAMES = {"nomn": NOMINATIVE, "gent": declension.GENITIVE, "datv": declension.DATIVE}
_CASE_NAMES |= {"accs": declension.ACCUSATIVE, "ablt": declension.INSTRUMENTAL, "loct": declension.PREPOSITIONAL}
_ANY_CASE = frozenset(CASES)
_OBLIQUE = _ANY_CASE - {NOMINATIVE}
_LONGEST = 7
_SETTLED = 7


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    rule: str
    name: Name = field(repr=False)


def read_mentions(
    tokens: Tokens, marks: Marks, spelling: Callable[[int, int], str], elsewhere: Sequence[Name]
) -> list[Mention]:
    """`spelling` gives the source's own spelling of a stretch of the view, ё included."""
    distinct = {tokens.word[index].text for index in marks}
    forms_seen = Counter((lemma, gender) for text in distinct for lemma, gender, _ in lemmas_of(text))
    runs = list(_runs(tokens, marks))
    full = _read(
        tokens,
        marks,
        [run for run in runs if len(run) > 1],
        spelling,
        {key: min(n, 3) for key, n in forms_seen.items()},
    )
    if not (lone := [run for run in runs if len(run) == 1]):
        return full
    # A lone «Тагирова» is the woman whom the document names in full, before she is a form of some «Тагиров».
    support = {key: min(n, 2) for key, n in forms_seen.items()}
    for name in {*elsewhere, *(mention.name for mention in full)}:
        support |= {(fold(word), gender): _SETTLED for word in name.words for gender in name.gender or "mf"}
    return sorted(full + _read(tokens, marks, lone, spelling, support), key=lambda mention: mention.start)


def _read(
    tokens: Tokens, marks: Marks, runs: Sequence[Sequence[int]], spelling: Callable[[int, int], str], support: Support
) -> list[Mention]:
    parsed: dict[tuple[object, ...], Name] = {}
    mentions = []
    for run in runs:
        written = _words(tokens, run, spelling)
        cases, gender = _expected(tokens, run)
        if (signature := (*written, cases, gender)) not in parsed:
            parsed[signature] = parse_name(written, support, cases=cases, gender=gender)
        rule = next((marks[index] for index in run if marks[index] != "neighbour"), "neighbour")
        mentions.append(Mention(tokens.start[run[0]], _end(tokens, run[-1]), rule, parsed[signature]))
    return mentions


def _end(tokens: Tokens, index: int) -> int:
    """An initial takes its dot."""
    return tokens.end[
        index + (len(tokens.text[index]) == 1 and tokens.text[index + 1] == "." and not tokens.gap(index))
    ]


def _words(tokens: Tokens, run: Sequence[int], spelling: Callable[[int, int], str]) -> list[str]:
    written: list[str] = []
    for index in run:
        word = spelling(tokens.start[index], _end(tokens, index)).replace(" ", "")
        if written and written[-1][-1] == "." and len(tokens.text[index]) == 1 and not tokens.gap(index - 1):
            written[-1] += word
        else:
            written.append(word)
    return written


def _runs(tokens: Tokens, marks: Marks) -> Iterator[list[int]]:
    run: list[int] = []
    for index in sorted(marks):
        if run and not (_adjacent(tokens, run, index) and _goes_on(tokens, run, index)):
            yield run
            run = []
        run.append(index)
    if run:
        yield run


def _adjacent(tokens: Tokens, run: Sequence[int], index: int) -> bool:
    last = run[-1]
    if index == last + 1:
        return len(tokens.gap(last)) <= 3 and "\t" not in tokens.gap(last)
    if index != last + 2:
        return False
    if tokens.is_line_break(last + 1):  # Only the rest of a name wraps; the next line of a list is someone else.
        parts = [tokens.word[each] for each in run]
        word = tokens.word[index]
        if word.patronymic:
            return parts[-1].first
        alone = len(run) == 1 and tokens.text[last - 1] != "\n"
        return (alone and word.first != parts[0].first) or (
            len(run) == 1 and word.first and tokens.word[index + 1].patronymic and not parts[0].first
        )
    if tokens.text[last + 1] == ",":  # "KRENTZ, Tobias"
        return len(run) == 1 and is_surname_before_comma(tokens, last)
    return tokens.text[last + 1] == "." and len(tokens.text[last]) == 1


def _goes_on(tokens: Tokens, run: Sequence[int], index: int) -> bool:
    """False where a second person begins with no comma before: «Анне Ветровой Пётр передал»."""
    parts, word = [tokens.word[each] for each in run], tokens.word[index]
    if len(run) >= _LONGEST or (word.latin != parts[-1].latin and len(word.text) > 1 and len(parts[-1].text) > 1):
        return False
    surnames = [each for each in parts if each.surname_shaped and not each.first and not each.patronymic]
    if len(word.text) == 1:
        return not (len(parts[0].text) == 1 and len(parts[-1].text) > 1)
    if len(parts[-1].text) == 1 and len(parts[0].text) > 1:
        return parts[0].first and not surnames  # «Аркадий Л. Вайс»
    if words("people", "patronymic_particles") & {word.text, tokens.word[index + 1].text}:
        return True
    has_patronymic = any(each.patronymic for each in parts[1:])
    if word.patronymic:
        return not has_patronymic or len(run) == 2
    if word.first and not word.surname:
        return not has_patronymic and not (surnames and len(run) > 1)
    if word.first and len(run) == 1:  # «Мамедов Эльчин»: a first name may end as a surname does.
        return True
    return not (word.surname_shaped and surnames) and not (has_patronymic and len(run) > 2)


def _expected(tokens: Tokens, run: Sequence[int]) -> tuple[frozenset[int], str]:
    """The cases and the gender that the words on either side suggest."""
    before, after = grammemes(tokens.lower[run[0] - 1]), grammemes(tokens.lower[run[-1] + 1])
    if any("PREP" in tag for tag in before) and tokens.word[run[0] - 1].text != "а":
        return _OBLIQUE, ""
    nouns = [tag for tag in before if "NOUN" in tag and "Abbr" not in tag]
    if nouns and len(nouns) == len(before):
        if any("anim" in tag for tag in nouns):
            return frozenset(case for name, case in _CASE_NAMES.items() for tag in nouns if name in tag), ""
        if not any("VERB" in tag for tag in after):
            return frozenset([declension.GENITIVE]), ""
    for tag in after if after and all("VERB" in tag for tag in after) else ():
        if "past" in tag and "sing" in tag and "neut" not in tag:
            return frozenset([NOMINATIVE]), "f" if "femn" in tag else "m"
    return _ANY_CASE, ""

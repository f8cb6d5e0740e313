"""Numbers of private persons' contracts. They look like those between companies, so the parties have to tell."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from pipeline.detect.finding import Finding
from pipeline.detect.identifiers import repeats
from pipeline.detect.identifiers.digits import code_of

_NUMBER = r"(?=[\w/-]{0,9}[0-9])(?P<number>\w[\w/-]{2,25}\w)"
_TITLE = re.compile(
    rf"^[#*\s]{{0,40}}(?:[А-Я][А-я]{2, 15}(?:ий|ый|ой|ИЙ|ЫЙ|ОЙ) )?(?:[Дд]оговор|ДОГОВОР)[^\n\0№]{{0,60}}№ ?{_NUMBER}",
    re.MULTILINE,
)
# With no number sign, only a code with a hyphen or a slash is taken: «договор 2025 года» has none.
_MENTION = re.compile(
    r"[Дд](?<!\w.)ог(?:овор(?:[ауе]|ом)?(?: (?!поставки)[а-я]{4,14})? ?|\. ?| )"
    rf"(?:№ ?|(?=\w{{1,8}}[/-]\w)){_NUMBER}(?![\w/-]|\.[0-9])"
)
_A_PERIOD = re.compile(r"(?:19|20)[0-9]{2}[/-](?:19|20)[0-9]{2}|[0-9]{1,2}-[а-я]{3,}")
_YEAR_OR_PERIOD = re.compile(rf"(?:19|20)[0-9]{{2}}|{_A_PERIOD.pattern}")
_SENTENCE_END = re.compile(r"[\n\0;!?]|(?<=[а-я»)]{4})\. (?=[А-Я])")
_COMPANY = re.compile(r"\b(?:ООО|[ОЗП]?АО|ИП)\b|[Пп]оставщик|[Кк]онтрагент|[Кк]омпани")
# A broker's report has one contract, the client's, though it names the broker and many issuers.
_BROKERAGE = re.compile(r"(?i)отчет[а-я]{0,2} брокера|брокерск[а-я]{2,3} (?:отчет|обслуживани)")
_OF_INVESTOR = re.compile(
    r"(?:(?i:договор|соглашени|субсчет|счет клиента)[а-яА-Я]{0,2}[ :*№]{1,6}"
    r"|(?i:клиент|инвестор):[^\n\0\d]{5,70}[/(] ?)"
    rf"{_NUMBER}(?![\w/-]|[.,][0-9])"
)
_REACH = 80


def find_private(
    text: str, people: Sequence[int], organisations: Sequence[int], *, passport: bool
) -> Iterator[Finding]:
    """`people` and `organisations` are where those are named, in order. `passport` says that the document gives one."""
    findings = {found.start: found for found in _private(text, people, organisations, passport)}
    yield from ({found.start: found for found in repeats.find(text, findings.values())} | findings).values()


def _private(text: str, people: Sequence[int], organisations: Sequence[int], passport: bool) -> Iterator[Finding]:
    for title in _TITLE.finditer(text) if passport else ():
        yield _finding(title)
    if ("рокер" in text or "РОКЕР" in text) and _BROKERAGE.search(text):
        numbers = (each for each in _OF_INVESTOR.finditer(text) if not _YEAR_OR_PERIOD.fullmatch(each["number"]))
        yield from map(_finding, numbers)
    for mention in _MENTION.finditer(text):
        start, end = _sentence_around(text, mention)
        if _A_PERIOD.fullmatch(mention["number"]) or _COMPANY.search(text, start, end):
            continue
        if (passport or _any_between(people, start, end)) and not _any_between(organisations, start, end):
            yield _finding(mention)


def _sentence_around(text: str, mention: re.Match[str]) -> tuple[int, int]:
    start, end = max(0, mention.start() - _REACH), mention.end() + _REACH
    start = max((before.end() for before in _SENTENCE_END.finditer(text, start, mention.start() + 1)), default=start)
    after = _SENTENCE_END.search(text, mention.end(), end)
    return start, after.start() if after else end


def _any_between(positions: Sequence[int], start: int, end: int) -> bool:
    return bisect_left(positions, start) < bisect_left(positions, end)


def _finding(match: re.Match[str]) -> Finding:
    return Finding(*match.span("number"), "DOC", "private-contract", code_of(match["number"]))

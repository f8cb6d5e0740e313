"""Court cases and notaries' entries. Public registers give the parties of each by its number.

The layouts are those of the Judicial Department's orders 36 of 2003 and 100 of 2013, and Minjust order 226 of 2020.
"""

import re
from collections.abc import Iterator

from pipeline.detect import number_context
from pipeline.detect.finding import Finding
from pipeline.detect.identifiers.digits import code_of

_YEAR = "(?:(?:19|20)[0-9]{2}|[0-9]{2})"
# Each pattern begins at a hyphen or a slash, which is quick to find, and looks back for its head.
_LAYOUTS = (
    ("case-uid", 8, r"-(?<=(?<!\w)[0-9]{2}[a-zа-я]{2}[0-9]{4}-)[0-9]{2}-[0-9]{4}-[0-9]{6}-[0-9]{2}(?![0-9])"),
    ("court-case", 3, rf"-(?<=(?<![\w-])[аa][0-9]{{2}}-)[0-9]{{1,6}}/{_YEAR}(?:-[0-9а-я]{{1,6}}){{0,3}}(?![\w/])"),
)
_PATTERNS = tuple((rule, head, re.compile(pattern)) for rule, head, pattern in _LAYOUTS)
_NOTARIAL_TAIL = re.compile(r"-[нh]/[0-9]{2,3}-20[0-9]{2}-[0-9]{1,3}-[0-9]{1,5}")
_NOTARY = re.compile(r"[0-9]{2,3}/[0-9]{1,4}$")
_SERIAL_AND_YEAR = re.compile(rf"-[0-9]{{1,6}}(?:[/-][0-9]{{1,4}}){{0,2}}/(?P<year>{_YEAR})(?![\w/]|[.-][0-9])")
# The kind of proceedings: 1 criminal, 2 civil, 5 an offence, 33 an appeal, М a claim that is not yet a case.
_INDEX = re.compile(
    r"(?<![\w/.-])(?:(?P<usual>0?[125]а?|1[123]|22|33а?|88а?|м)|[0-9]{1,2}[а-я]{0,2}|[0-9]{2}ап|ф[0-9]{2})$"
)
_IN_COURT = re.compile(r"\b(?:дел[оауе]м?|суд|иск|производств|материал|жалоб|заседани|приговор|решени)")
_NUMBER = (
    r"[ :*\n]{0,3}(?:(?:№|n|номер) ?)?"
    r"(?P<number>(?=[\w/-]{0,4}[0-9])[0-9a-zа-я]{1,20}(?:[/-][0-9a-zа-я]{1,12}){0,5})(?![\w/]|[.,:][0-9])"
)
_CUED = tuple(re.compile(cue + _NUMBER) for cue in ("дел(?<![а-я]...)[оауе]м?", "кусп", "производств[оау](?= №)"))
_CASE_LIKE = re.compile(rf"[0-9]{{6,20}}(?<!000)|.*-.*/{_YEAR}|.*[0-9]{{3}}/{_YEAR}|[0-9]+-[а-я]{{2,3}}[0-9]{{2}}-.+")


def find(text: str, low: str) -> Iterator[Finding]:
    for rule, head, pattern in _PATTERNS:
        for match in pattern.finditer(low):
            yield _finding(low, match.start() - head, match.end(), rule)
    for tail in _NOTARIAL_TAIL.finditer(low):
        if notary := _NOTARY.search(low, max(0, tail.start() - 8), tail.start()):
            yield _finding(low, notary.start(), tail.end(), "notarial-entry")
    for cued in (match for pattern in _CUED for match in pattern.finditer(low)):
        is_report = cued[0].startswith("кусп") and len(cued["number"]) > 2
        if (is_report or _CASE_LIKE.fullmatch(cued["number"])) and not _is_a_date_or_sum(low, cued.start("number")):
            yield _finding(low, *cued.span("number"), "court-case")
    for tail in _SERIAL_AND_YEAR.finditer(low):
        index = _INDEX.search(low, max(0, tail.start() - 4), tail.start())
        if index and _is_a_case(low, index, tail):
            yield _finding(low, index.start(), tail.end(), "court-case-shape")


def _is_a_date_or_sum(low: str, start: int) -> bool:
    return bool(number_context.date_end(low, start) or number_context.amount_end(low, start))


def _is_a_case(low: str, index: re.Match[str], tail: re.Match[str]) -> bool:
    """Letters and contracts are numbered alike, and «1-15/2024» may be a range."""
    start = index.start()
    cues = number_context.cues_before(low, start)
    before = low[max(0, start - 60) : start].rpartition("\0")[2]
    if cues and cues[0].gap == 0 and not _IN_COURT.search(before[-22:]):
        return False
    is_telling = len(tail["year"]) == 4 and len(tail[0]) > 8
    return bool(index["usual"] and is_telling) or (len(tail[0]) > 6 and _IN_COURT.search(before) is not None)


def _finding(low: str, start: int, end: int, rule: str) -> Finding:
    return Finding(start, end, "DOC", rule, code_of(low[start:end]))

"""Dates of birth. Only a cue tells one from an ordinary date."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from pipeline.detect.finding import Finding
from pipeline.detect.identifiers import spoken

_MONTHS = (
    "янв|jan", "фев|feb", "мар|mar", "апр|apr", "ма[йяе]|may|mai", "июн|jun",
    "июл|jul", "авг|aug", "сен|sep", "окт|oct|okt", "ноя|nov", "дек|dec|dez",
)  # fmt: skip
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_MONTH = (
    r"(?:(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[ьяе]?|(?:март|август)[ае]?|ма[йяе]"
    r"|янв|февр?|мар|апр|июн|июл|авг|сент?|окт|нояб?|дек"
    r"|(?:jan|febr?)(?:uary?)?|mar(?:ch)?|apr(?:il)?|ma[yi]|ju[nl][eyi]?|aug(?:ust)?"
    r"|(?:sept?|nov|de[cz])(?:ember)?|o[ck]t(?:ober)?)\b(?:\.(?= ?[0-9]))?"
)
_YEAR = "(?:1[89]|20)[0-9]{2}"
_CUE = re.compile(
    r"""(?<![а-яa-z])(?=[гдчрbdgnfu])(?:
      (?P<after>г(?:\.\ ?|\ |(?<=[0-9]{4}г)|(?<=[0-9]{4}\ г))р\b\.?|г/р|г(?:ода?|\.)?\ ?рожд(?:ения|\.|\b))
    | (?:дат[а-я]{1,2}|день|число)(?:\ и\ место|,\ место|,\ месяц(?:\ и|,)\ год)?[ _\n]рожд(?:ени[яе]|\.|\b)
    | датарождения|род(?:ил(?:ся|ась)|ивш[а-я]{4,5}|\.)|рожден[аы]?\b|(?P<either>д\.\ ?р\b\.?|д/р|др\b(?!\.))
    | born\b|d\.?o\.?b\b|date(?:\ ?(?:/|&|and|,)\ ?place)?[ _]of[ _]birth
    | bdate|bday|birth[ _]?(?:date|day)|data[ _]rozhdeniya
    | geboren|geb\.|geburtsdatum
    | дата\ народження|date\ de\ naissance|née?\ le|fecha\ de\ nacimiento|data\ di\ nascita|data\ urodzenia
      |do[gğ]um\ tarihi)""",
    re.VERBOSE,
)
# In a list of people, an old date right after a full name is a date of birth.
_OLD_DATE = re.compile(r"[0-3](?<![0-9].)[0-9]\.[01][0-9]\.(?:19[0-9]{2}|200[0-9])(?![0-9])")
_FULL_NAME = re.compile(
    r"(?:[0-9] лет|[ ,:][0-9]{2} года?|вич|вна|чна|оглы|кызы|[а-я] [а-я]\. ?[а-я]\.(?=[ ,(]{1,3}$))[ ,;(|\t—–-]{1,12}$"
)
# After a name, a later date is a birth's too if a document's number follows it, as in a list of passengers.
_AFTER_NAME = re.compile(r"(?:\)?[ ,;:(/|·•\t—–-]{1,4}|(?P<line> ?\n{1,2}))(?=[0-9а-я])")
_DOCUMENT_NEXT = re.compile(r"[ ,;/|\t]{1,3}(?:\ufffc{8}|св-во|свидетельство|снилс|полис|паспорт)")
_CLAUSE_END = re.compile(r"(?: ?г\.| года)?(?: ?[,;)|/·•\n]|\.(?![0-9])|$)")
_RELATIVE = re.compile(
    r"(?<![а-я])(?:сын(?:а|ом|у)?|доч(?:ь|ери|ерью|ка|ку|ки)|ребен(?:ок|ка)|дет(?:и|ей)|внук|внучка|жена|муж|супруга?"
    r"|отец|мать|брат|сестра)[ :,—–-]{1,4}(?:[а-я]+ ?){1,3}$"
)
_LATEST_UNASKED = 2009
TOO_RECENT = 2022
"""From this year on, a date beside a name is far likelier an event's than a birth's."""
_COMPACT = re.compile(rf"({_YEAR})(0[1-9]|1[0-2])[0-3][0-9]")
_DATE_TAIL = re.compile(r"(?: ?г(?:ода|\.)?|[ t]00:00(?::00)?)?")
_HEADER_REST = re.compile(r"(?:  |\t|;| ?\|)[^0-9\n\0]{0,200}\n")
_TABLE_END = re.compile(r"\n[\n\0]")
_TIME_NEXT = re.compile(r",? (?!00:00)[0-9]{1,2}:[0-9]{2}(?: -|\])")  # The next message of a chat.
_LINE = re.compile(r"[^\n]+")
_DOTTED = re.compile(rf"(?<![0-9])[0-3]?[0-9]\.[01][0-9]\.{_YEAR}(?![0-9])")
_OTHER_EVENT = re.compile(
    r"\0|[а-я]{4}\.\n|[0-9]{3}|выда|умер|сконча|принят|[а-я]{4}\. |состо|отме[чт]|праздн|перен|\bдо\b|died|issued"
)


@cache
def date_pattern() -> re.Pattern[str]:
    number = spoken.any_of("digits")
    ordinal = rf"{spoken.any_of('ordinals')}(?:ого|его|ое|ье|ый|ой|ий|ом|ем)"
    year = rf"(?:(?:одна )?тысяча |две тысячи )?(?:{number} ){{0,2}}(?:{ordinal}|{number})\b"
    day = rf"(?:[«\"]?[0-3]?[0-9][»\"]?(?:-?го|-?е|st|nd|rd|th|\.)?|(?:{number} )?{ordinal})"
    return re.compile(
        rf"(?<!\w)(?:[0-3]?[0-9](?: ?[./,-] ?| )[0-3]?[0-9](?: ?[./,-] ?| )(?:{_YEAR}|[0-9]{{2}})"
        rf"|[0-3][0-9](?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)(?:{_YEAR}|[0-9]{{2}})"
        rf"|{_YEAR}[./-][01]?[0-9][./-][0-3]?[0-9]|[0-3]?[0-9][./ -][ivx]{{1,4}}[./ -]{_YEAR}"
        rf"|{day}[ \n-]{{0,2}}(?:of )?{_MONTH}(?:[ ,\n-]{{0,3}}(?:{_YEAR}|[0-9]{{2}}(?= ?г|[.,;]|$)|{year}))?"
        rf"|{_MONTH} (?:{day},? )?{_YEAR}|{day} (?:ноль )?(?:{ordinal}|{number}) {year}|[0-3][0-9][01][0-9]{_YEAR}"
        rf"|(?P<year>{_YEAR}|[0-9]{{2}}(?= ?г\.? ?р| года рожд)|{year}(?= год)))(?![0-9])"
    )


def normal_form(value: str) -> str:
    """Day, month and year as eight digits, where the date has them all."""
    parts = re.findall("[0-9]+", value)
    month = (
        next((n for n, names in enumerate(_MONTHS, 1) if re.search(rf"(?<![а-яa-z])(?:{names})", value)), None)
        if len(parts) == 2
        else None
    )
    if roman := re.search(r"(?<=[0-9][./ -])[ivx]{1,4}(?=[./ -][0-9])", value):
        month = _ROMAN.index(roman[0]) + 1 if roman[0] in _ROMAN else None
    if month:
        parts.insert(1, str(month))
    if len(parts) != 3:
        return " ".join(re.findall(r"\w+", value))
    day, middle, year = reversed(parts) if len(parts[0]) == 4 else parts
    return f"{day:0>2}{middle:0>2}{year}"


def month_of(value: str) -> int | None:
    """Months since year 0, if the value is a whole date and nothing else. A year of two digits is 1931 to 2030."""
    if compact := _COMPACT.fullmatch(value):
        return 12 * int(compact[1]) + int(compact[2]) - 1
    date = date_pattern().match(value)
    if not date or not _DATE_TAIL.fullmatch(value, date.end()):
        return None
    digits = normal_form(date[0])
    if not digits.isdigit() or len(digits) not in (6, 8):
        return None
    low, high = sorted((int(digits[:2]), int(digits[2:4])))
    if not 1 <= low <= 12 or high > 31:
        return None
    year = int(digits[4:])
    year += 0 if len(digits) == 8 else 1900 if year > 30 else 2000
    return 12 * year + (int(digits[2:4]) if int(digits[2:4]) <= 12 else low) - 1


def find(text: str, low: str) -> Iterator[Finding]:
    for listed in _OLD_DATE.finditer(low):
        if _FULL_NAME.search(low, max(0, listed.start() - 20), listed.start()):
            yield Finding(*listed.span(), "DOB", "birth-date", normal_form(listed[0]))
    listed_until = 0
    for cue in _CUE.finditer(low):
        date = _date_before(low, cue.start()) if cue["after"] or cue["either"] else None
        date = date or _date_after(low, cue) or _date_before(low, cue.start())
        if date:
            yield Finding(*date.span(), "DOB", "birth-date", normal_form(date[0]))
        elif cue.start() >= listed_until and (header := _HEADER_REST.match(low, cue.end())):
            table_end = _TABLE_END.search(low, header.end())
            listed_until = table_end.start() if table_end else len(low)
            yield from _column(low, header.end(), listed_until)


def find_after_names(text: str, name_ends: Iterable[int]) -> Iterator[Finding]:
    """`text` has its other identifiers blanked out."""
    for end in name_ends:
        after = text[end : end + 90].lower()
        joint = _AFTER_NAME.match(after)
        date = date_pattern().match(after, joint.end()) if joint else None
        if joint and date and _is_birth(date, joint, text[max(0, end - 70) : end].lower()):
            yield Finding(end + date.start(), end + date.end(), "DOB", "birth-after-name", normal_form(date[0]))


def _is_birth(date: re.Match[str], joint: re.Match[str], before: str) -> bool:
    ends_clause = _CLAUSE_END.match(date.string, date.end()) is not None
    is_set_off = ends_clause and joint[0] != " "
    month = month_of(date[0])
    if _RELATIVE.search(before) and (is_set_off or (month and ends_clause)):
        return bool(month) or (len(date[0]) == 4 and date[0].isdigit())
    if not month:
        return False
    if month // 12 > _LATEST_UNASKED:
        if joint[0] == " (" and date.string.startswith(")", date.end()) and month // 12 < TOO_RECENT:
            return True
        return not joint["line"] and _DOCUMENT_NEXT.match(date.string, date.end()) is not None
    if joint["line"]:  # A signature is dated so too.
        return month // 12 < 2000
    # «Ветров 7 мая 2000 года подписал» tells of an event, and «Ветров 1.2.03» may be a clause.
    is_in_figures = len(date[0]) >= 8 and not any(map(str.isalpha, date[0]))
    return month // 12 > 1900 and (is_set_off or is_in_figures)


def _column(low: str, start: int, end: int) -> Iterator[Finding]:
    """The earliest date of each line, in a table that is laid out with spaces or tabs."""
    for line in _LINE.finditer(low, start, end):
        if dates := list(_DOTTED.finditer(low, *line.span())):
            date = min(dates, key=lambda date: date[0][-4:])
            yield Finding(*date.span(), "DOB", "birth-column", normal_form(date[0]))


def _date_before(low: str, position: int) -> re.Match[str] | None:
    dates = list(date_pattern().finditer(low, max(0, position - 90), position + 12))
    fitting = (
        date
        for date in dates
        if re.fullmatch(r"(?: ?г\.| года?| году)?[ (\n]{0,3}", low[date.end() : position]) and date.end() <= position
    )
    return next(fitting, None)


def _date_after(low: str, cue: re.Match[str]) -> re.Match[str] | None:
    date = date_pattern().search(low, cue.end(), cue.end() + 150)
    if not date or _TIME_NEXT.match(low, date.end()):
        return None
    between = low[cue.end() : date.start()]
    is_short_cue = len(cue[0]) <= 5 and cue[0] != "born"
    reach = 4 if is_short_cue else 25 if date["year"] else 60
    if len(between) > reach or _OTHER_EVENT.search(between) or (cue["either"] and date["year"]):
        return None
    return date

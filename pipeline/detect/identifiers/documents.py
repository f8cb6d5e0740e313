"""Personal documents that are known by the words before them: policies, licences, certificates, contracts.

Their series and numbers follow no one rule, so any code after the document's name counts.
"""

import re
from collections.abc import Iterator

from pipeline.detect import number_context
from pipeline.detect.finding import Finding
from pipeline.detect.identifiers import isin
from pipeline.detect.identifiers.digits import code_of, digits_of
from pipeline.detect.number_context import Cue

_NUMBER_SIGN = r"(?:№|N[o°º]?\.?|[Нн]омер|НОМЕР)"
_SERIES = re.compile(
    rf"""(?<![\w-])(?:
      (?:[IVXLІХ1]{{1,5}}|[ivx]{{1,5}})\ ?[-–\ ]\ ?[А-Яа-яA-Z]{{2}}
    | [А-Я]{{2}}-[IVX]{{1,4}}
    | [0-9]{{2}}\ ?[А-Яа-яA-Z]{{2}}(?<!от)(?<!по)(?<!на)(?<!за)(?<!до)
    | (?!ОМС|ДМС|ВУ\b|СТС|ПТС|ВНЖ|РВП|ЕНП|ЭЛН|РФ|ТС\b|VIN|SSN|NHS|MRN|ДДУ|ГПХ|ИНН|ОТ\b|ПО\b|NO\b|N\b
      |ID\b)[А-ЯA-Z]{{1,3}}
    | (?:(?<=серия\ )|(?<=серии\ ))[а-яa-z0-9]{{2,4}}
    )[ ,-]{{0,2}}(?:{_NUMBER_SIGN}[ :]{{0,2}})?$
    |(?<![\w-])[A-ZА-Я0-9][A-ZА-Я0-9/-]{{0,15}}(?<!^N)$|\b[a-z]{{1,4}}$""",
    re.VERBOSE,
)
_CODE = re.compile(
    r"[0-9a-zа-я]{1,30}(?:[/–:_-][0-9a-zа-я]{1,20}|\.[0-9]{1,8}"
    r"|(?: | ?№ ?|,? номер )[0-9]{2,16}(?![0-9]|[.,:][0-9]| ?г)){0,8}"
)
_AFTER_SIGN = re.compile(r"(?:№|номер[а-я]{0,2}|no\.|#)[ :]{0,2}(?=[a-zа-я/-]{0,8}[0-9])")
_SERIES_ALONE = re.compile(r"сери[яи](?: паспорта)?[ :_\n]{1,12}([0-9]{2} ?[0-9]{2})(?![0-9]| ?г)")
_YEAR_PART = re.compile(r"(?<![0-9])20[0-3][0-9](?![0-9])")
_THOUSANDS = re.compile(r"[0-9]{1,3}(?: [0-9]{3})+")
# Civil registry certificates: a Roman numeral, two letters and six digits (Ministry of Justice order 167 of 2018).
_CERTIFICATE = re.compile(r"[IVX](?<!\w.)[IVXL]{0,4} ?[-–] ?[А-ЯA-Z]{2}[ ,]{0,2}(?:№|N|номер)? ?[0-9]{6}(?![0-9])")
# District, area, block and plot (Rosreestr order П/0465 of 2021).
_CADASTRAL = re.compile(r"[0-9](?<![0-9:].)[0-9] ?: ?[0-9]{2} ?: ?[0-9]{5,7} ?: ?[0-9]{1,6}(?:-[0-9/-]{3,20}[0-9])?")
# A bailiff's case against a debtor: serial, year and office.
_ENFORCEMENT = re.compile(r"[0-9](?<![0-9].)[0-9]{1,7}/[0-9]{2}/(?:[0-9]{5}|[0-9]{2}/[0-9]{2})-(?:ИП|ип|СД|СВ)")
# A numbered form: a notary's «62 АБ 1948273», a police report, a work record's «ТК-IV 7305918», a work patent.
_FORM = re.compile(
    r"[0-9](?<![\w.,/-].)[0-9](?: ?(?!ОТ|ПО|НА|ЗА|ДО|ШТ|КГ|КМ|ММ)[А-Я]{2} ?(?:№ ?)?[0-9]{6,7}| (?:№ ?)?2[0-9]{9})"
    r"(?<!000)(?![\w-]|[.,][0-9])"
)
_FOREIGN_PASSPORT = re.compile(r"[A-Z](?<![\w-].)[A-Z] ?[0-9]{7}(?![\w-])")
_WORK_RECORD = re.compile(r"К(?<=\bТК)-[IVX]{1,4} (?:№ ?)?[0-9]{7}(?![0-9])")
_LETTERED = re.compile(
    r"[A-ZА-Я0-9](?<=[ №#\n].)(?<!\0\n.)(?=[A-ZА-Я/-]{0,12}(?<=[A-ZА-Я/-])[0-9]|[0-9/-]{0,12}[A-ZА-Я])"
    r"[A-ZА-Я0-9]{0,20}(?:[/-][A-ZА-Я0-9]{1,12}){0,5}(?![\w/-]| ?№| [0-9]{3})"
)
_WITH_YEAR = re.compile(r"[A-ZА-Я]+-?(?:19|20)[0-9]{2}|(?:19|20)[0-9]{2}-?[A-ZА-Я]+")  # «полис КАСКО-2025»
_CLIENT_CODE = re.compile(r"код[а-я]{0,2} (?:клиента|инвестора|абонента)[:* ]{1,5}([0-9]{3,4})(?![\w/-]|[ .,:][0-9])")
_SOCIAL_SECURITY = re.compile(r"[0-9](?<![\w-].)[0-9]{2}-[0-9]{2}-[0-9]{4}(?![\w-])")


def find(text: str, low: str) -> Iterator[Finding]:
    for match in _WORK_RECORD.finditer(text):
        yield Finding(match.start() - 1, match.end(), "DOC", "form", code_of(text[match.start() - 1 : match.end()]))
    for rule, pattern in (("certificate", _CERTIFICATE), ("cadastral", _CADASTRAL), ("enforcement", _ENFORCEMENT)):
        for match in pattern.finditer(text):
            yield Finding(*match.span(), "DOC", rule, code_of(match[0]))
    for match in _SOCIAL_SECURITY.finditer(low):
        if not number_context.says_plain(number_context.cues_before(low, match.start())):
            yield Finding(*match.span(), "DOC", "social-security", digits_of(match[0]))


def find_lettered(text: str, low: str) -> Iterator[Finding]:
    """Codes that mix letters with their digits, right after a cue: «код клиента 4KX92L». And numbered forms."""
    for code in _LETTERED.finditer(text):
        count = len(digits_of(code[0]))
        if len(code[0]) < 5 or count < 2 or code_of(code[0]).isdigit():
            continue
        nearest = number_context.cues_before(low, code.start())[:1]
        # A card with letters in its number is a patient's or a customer's.
        if nearest != [Cue("DOC", 0)] and (nearest != [Cue("CARD", 0)] or count < 5):
            continue
        if not isin.end_around(low, code.start()) and not _WITH_YEAR.fullmatch(code[0]):
            yield Finding(*code.span(), "DOC", "document-cue", code_of(code[0]))
    for number in _FOREIGN_PASSPORT.finditer(text):
        if "паспорт" in low[max(0, number.start() - 50) : number.start()].rpartition("\0")[2]:
            yield Finding(*number.span(), "PASSPORT", "passport-cue", code_of(number[0]))
    for form in _FORM.finditer(text):
        cues = number_context.cues_before(low, form.start())
        if (
            not cues
            or cues[0].gap > 2
            or (cues[0].meaning == "PLAIN" and "протокол" in low[max(0, form.start() - 16) : form.start()])
        ):
            yield Finding(*form.span(), "DOC", "form", code_of(form[0]))


def find_short(text: str, low: str) -> Iterator[Finding]:
    """Numbers too short to be noticed by themselves: «трудовой договор № 41-ТД», a series that stands alone."""
    for sign in _AFTER_SIGN.finditer(low):
        code = _CODE.match(low, sign.end())
        if not code or len(code[0]) < 3 or not (cues := number_context.cues_before(low, sign.start())):
            continue
        meaning, gap = cues[0]
        if (meaning == "DOC" and gap <= 2) or (meaning == "PASSPORT" and gap == 0 and len(code[0]) > 7):
            yield Finding(*code.span(), meaning, "document-cue", code_of(code[0]))
    for cue in _CLIENT_CODE.finditer(low):
        yield Finding(*cue.span(1), "DOC", "document-cue", cue[1])
    for series in _SERIES_ALONE.finditer(low):
        if "паспорт" in low[max(0, series.start() - 60) : series.end()].rpartition("\0")[2]:
            yield Finding(*series.span(1), "PASSPORT", "passport-series", digits_of(series[1]))


def read_cued(text: str, low: str, start: int, cue: Cue) -> Finding | None:
    code = _CODE.match(low, start)
    if not code or cue.gap > 6 or (cue.gap and _THOUSANDS.fullmatch(code[0])):
        return None
    count = len(digits_of(code[0]))
    if cue.meaning == "CONTRACT":
        if cue.gap > 2 or len(digits_of(_YEAR_PART.sub("", code[0]))) < 7:
            return None
    elif cue.gap > 2 and count < 6:
        return None
    start = series_start(text, start)
    value = low[start : code.end()]
    return Finding(start, code.end(), "DOC", "document-cue", code_of(value.replace("номер", "")))


def series_start(text: str, start: int) -> int:
    """Where the letters of the series before a number begin."""
    series = _SERIES.search(text, max(0, start - 24), start)
    return series.start() if series else start

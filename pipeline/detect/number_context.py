"""What the surroundings and the shape of a number say about it. All text here is in lower case."""

import re
from functools import cache
from typing import NamedTuple

from pipeline.language.cue_table import CueTable
from presets.words import word_file, words

_REACH = 130
_TOKEN = re.compile(r"[0-9]{1,2}:[0-9:.,]+|[а-я]/[а-я]{1,2}(?![а-я])|[a-zа-яі]+|[0-9]+|\ufffc+|\n+|[;!?|]")
_NEXT_WORD = re.compile(r" ?(?:([₽$€£%¥₸])|\(?([a-zа-я]+)(?![a-zа-я]|/[сc]|\.[сc]| ?[:=]))")
_NOTE = re.compile(r"(?: \(| [-—–] |[.,]? (?=(?:это|вот|мо[йяеи]|наша?) ))(?:(?:это|вот) )?([^\n\0\d.,;)]{2,36})")
_NUMBER_AHEAD = re.compile(r"(?:(?<![а-я]{5})\.)?[^\n\0\d.,;)]{0,4}[0-9]")  # The cue is that number's.
_DAY, _MONTH, _YEAR = "(?:0?[1-9]|[12][0-9]|3[01])", "(?:0?[1-9]|1[0-2])", "(?:1[89]|20)[0-9]{2}"
_DATE_OR_TIME = re.compile(
    rf"""(?:{_DAY}([./-]){_MONTH}\1{_YEAR}|{_MONTH}/{_DAY}/{_YEAR}|{_YEAR}([./_-]){_MONTH}\2{_DAY}
    |{_DAY}([./]){_MONTH}\3[0-9]{{2}}(?![./][0-9])|{_YEAR}(?:(?:\ ?[-–—/]\ ?|\ ){_YEAR})+
    |[0-2]?[0-9]\.[0-5][05]\ ?[-–—]\ ?[0-2]?[0-9]\.[0-5][05]
    |[0-9]{{1,2}}:[0-5][0-9](?::[0-5][0-9])?(?:[.,][0-9]{{1,9}})?)(?![0-9])""",
    re.VERBOSE,
)
_AMOUNT = re.compile(
    r"[1-9][0-9]{0,2}(?:([ ,.'])[0-9]{3})(?:\1[0-9]{3}){0,6}(?P<cents>[.,][0-9]{1,2})?(?![0-9])"
    r"|[0-9]{1,30}(?P<fraction>[.,][0-9]{1,20}(?![0-9]|\.[0-9]))?"
)
_LISTED_NUMBERS = re.compile(r"[0-9]{10,},(?:[0-9]|[0-9]{3,})|[1-9][0-9]*,[0-9]{10,12}")
_GLUED_SERIES = re.compile(r"[0-9]{1,3}[a-zа-я]{1,3}$")
_TIMESTAMP = re.compile(
    r"1[4-9][0-9]{8}(?:[0-9]{3}){0,3}|20[0-3][0-9](?:0[1-9]|1[0-2])[0-3][0-9](?:[0-2][0-9](?:[0-5][0-9]){0,2}|[0-9]{9})"
)


class Cue(NamedTuple):
    meaning: str
    gap: int
    """How many telling words stand between the cue and the number."""


def cues_before(low: str, position: int) -> list[Cue]:
    """The cues that may speak of a number at this position, nearest first."""
    if low[position - 1 : position].isalpha() and (series := _GLUED_SERIES.search(low, max(0, position - 6), position)):
        position = series.start()
    start = max(0, position - _REACH)
    tokens = _TOKEN.findall(low, max(start, low.rfind("\0", start, position)), position)
    fillers = words("numbers", "fillers")
    cues = []
    gap, counted = 0, len(tokens)
    for first, end, meaning in reversed(list(_cue_phrases().scan(tokens))):
        for token in reversed(tokens[end:counted]):
            if token.isdigit() or token[0] in "\ufffc\n":
                # A cue serves a list of numbers, or the next line, but hardly the words that come after those.
                gap += 3 if gap else 0
            elif token not in fillers and ":" not in token:
                gap += 1
        cues.append(Cue(meaning, gap))
        gap, counted = gap + 1, first
    return cues


def cue_after(low: str, position: int) -> str | None:
    """The meaning of a note that follows a number: «(ИНН)», « - мой телефон»."""
    note = _NOTE.match(low, position)
    if not note or _NUMBER_AHEAD.match(low, note.end()):
        return None
    meaning = next((meaning for _, _, meaning in _cue_phrases().scan(_TOKEN.findall(note[1])[:3])), None)
    return None if meaning == "TOPIC" else meaning


def says_plain(cues: list[Cue]) -> bool:
    """Whether the nearest cue calls the number an order, an article, a sum or the like."""
    return bool(cues) and cues[0].meaning in ("PLAIN", "TOPIC", "BILL") and cues[0].gap <= 3


def surely_says_plain(cues: list[Cue], low: str, start: int) -> bool:
    """Whether a harmless cue stands right before the number, so that even a phone's shape does not count."""
    if not says_plain(cues) or cues[0].gap or follows_number(low, start) or low.endswith(", ", 0, start):
        return False
    return cues[0].meaning != "TOPIC" or low.endswith(("№", "№ ", "#"), 0, start)


def follows_number(low: str, start: int) -> bool:
    return low[max(0, start - 4) : start].rstrip(" /\\,\n\t")[-1:].isdigit()


def date_end(low: str, position: int) -> int | None:
    """Where a date, a time or a span of years that begins here ends."""
    match = _DATE_OR_TIME.match(low, position)
    return match.end() if match else None


def amount_end(low: str, position: int) -> int | None:
    """Where a number that begins here ends, if a fraction, a currency or a unit makes it an amount."""
    match = _AMOUNT.match(low, position)
    if not match:
        return None
    # In a line of comma-separated values, neither «79001234567,15» nor «15,79001234567» is a fraction.
    fraction = match["fraction"]
    if fraction and _LISTED_NUMBERS.fullmatch(match[0]):
        return match.start("fraction") if len(fraction) > 9 and match.start("fraction") - position < 9 else None
    is_amount = fraction or match["cents"] or has_unit(low, match.end())
    return match.end() if is_amount or low[max(0, position - 2) : position].strip() in ("$", "€", "£", "₽") else None


def has_unit(low: str, position: int) -> bool:
    after = _NEXT_WORD.match(low, position)
    return after is not None and (bool(after[1]) or any(_unit_phrases().scan([after[2]])))


def is_public_code(digits: str) -> bool:
    """Whether a bare run of digits is a round sum, a timestamp, a bank's BIK, a tender's number or a barcode."""
    return (
        digits.endswith("00000")
        or digits.startswith("0000")
        or _TIMESTAMP.fullmatch(digits) is not None
        or (len(digits) == 9 and digits.startswith("04"))
        or (len(digits) == 19 and digits.startswith("0"))
        or (len(digits) == 13 and (digits.startswith("46") or _has_barcode_checksum(digits)))
    )


def _has_barcode_checksum(digits: str) -> bool:
    return (sum(map(int, digits[::2])) + 3 * sum(map(int, digits[1::2]))) % 10 == 0


def is_in_link(low: str, start: int) -> bool:
    word = low[max(0, start - 200) : start].rpartition(" ")[2].rpartition("\n")[2]
    return "://" in word


def is_inside_code(low: str, start: int, end: int) -> bool:
    """Whether digits are a part of something longer: a hash, a tracking code, «ORD-2031-004512367»."""
    before, after = low[max(0, start - 2) : start].rjust(2), low[end : end + 2].ljust(2)
    return (
        before[1].isalpha()
        or (before == "0," and not low[start - 3 : start - 2].isdigit())
        or "a" <= after[0] <= "z"
        or (before[1] in "-." and before[0].isalnum() and (before[1] == "-" or before[0].isdigit()))
        or (after[0] == "-" and after[1].isalnum())
    )


@cache
def _cue_phrases() -> CueTable:
    return CueTable(word_file("numbers")["cues"])


@cache
def _unit_phrases() -> CueTable:
    return CueTable({"unit": ",".join(words("numbers", "units"))})

"""The text as a person would read it, with a way back to offsets in the original.

Detectors and the gate read the view, so no rule has to know of soft hyphens, escapes or look-alike letters.
"""

from __future__ import annotations

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from urllib.parse import unquote

from pipeline.labels import LABEL, PLACEHOLDER

BLANK = "\ufffc"
"""Stands for each character of a label that is already there: neither a letter, a digit nor a space."""
BARRIER = "\n\0\n"
"""Separates strings that are not one text, such as cells. No finding or context reaches across the NUL."""

_SAME_LENGTH = {
    **dict.fromkeys(
        "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000", " "
    ),
    **dict.fromkeys("\u2010\u2011\u2012\u2212", "-"),
    **dict.fromkeys("\u2028\u2029\x85\v\f\r", "\n"),
    **dict.fromkeys("’ʼ", "'"),
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    "ё": "е",
    "Ё": "Е",
    "İ": "I",  # The only letter whose lower case is longer than itself.
}
_ODD_CHARACTER = re.compile(f"[{''.join(_SAME_LENGTH)}]")

_TYPED_QUOTES = re.compile(r"<<([А-я][^<>\n]{0,80})>>")
# A scan's «15.О6.1998». Two such letters in a row are more likely a number plate's.
_LETTER_FOR_ZERO = re.compile(r"О(?:(?<=[0-9].)(?=[.-]?[0-9])|(?<=[0-9][.-].)(?=[0-9]))")
_MAY_BE_ZERO = re.compile(r"[ОоOo](?:(?<=[0-9].)|(?=[0-9])|(?<=[0-9][ -].)[ОO](?:(?!\w)|[ОO][ -][0-9]))")
_DIGITS_AND_LETTERS = re.compile(
    r"(?<!\w)(?=[ОоOo]{0,2}[0-9])(?:[ ()-]{0,3}(?:[ОоOo]{0,4}[0-9](?:[0-9ОоOo]{0,24})|[ОO]{2}"
    r"|(?<![0-9]{5} )[ОO]{3}(?=[ -][0-9]{2}))(?!\w)){1,10}"
)
_TO_ZERO = str.maketrans("ОоOo", "0000")

_OPENS_IRREGULAR = r"[-\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\u0300-\u036f\ufb00-\ufb06\\%&\r]"
_MAY_BE_IRREGULAR = re.compile(rf"{_OPENS_IRREGULAR}(?:(?<![-%])|(?<=%)\w|[ \t]*\r?\n)")
_IRREGULAR = re.compile(
    f"(?={_OPENS_IRREGULAR})"
    r"""(?:
      (?P<dropped>\u00ad[ \t]*\r?\n[ \t]*|[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]+|\r(?=\n)
        |\\(?=[_*.@+()\#-])
        |(?<=[А-Яа-яЁё])-[ \t]*\r?\n[ \t]*(?=[а-яё]))
    | (?P<hyphen>(?<=\w)-[ \t]*\r?\n[ \t]*(?=\w))
    | (?P<marks>[\u0300-\u036f]+)
    | (?P<ligature>[\ufb00-\ufb06])
    | (?P<percent>%[CDcd][0-9A-Fa-f]%[89ABab][0-9A-Fa-f]|(?<![\d ])%(?:20|40)|%(?:20|40)(?=[%A-Za-z])|%2[Bb])
    | (?P<gap>\\(?:u001[bB]|x1[bB]|033)\[[0-9;]*m|\\[nrt](?=[А-ЯЁа-яёA-Z\d\\]))
    | (?P<escape>\\u0[04][0-9A-Fa-f]{2})
    | (?P<entity>&(?:\#\d{2,5}|\#[xX][0-9A-Fa-f]{2,4}|nbsp|shy|quot|amp|laquo|raquo|commat);)
    )""",
    re.VERBOSE,
)

_LATIN_TWINS, _CYRILLIC_TWINS = "AaBCcEeHKkMOoPpTXxYyë", "АаВСсЕеНКкМОоРрТХхУуе"
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS, _CYRILLIC_TWINS)
_TO_LATIN = str.maketrans(_CYRILLIC_TWINS[:-1], _LATIN_TWINS[:-1])
_SCRIPT_CHANGE = re.compile("[A-Za-zë](?:[А-я]|(?<=[А-я].))")
_REGULAR = re.compile(r"[A-Za-z0-9 .,:/@+()_-]*")
_LETTERS = re.compile("[A-Za-zëА-я]+")


class View:
    """`text` is the normalised text. Letter case is kept."""

    def __init__(self, original: str) -> None:
        self._positions: list[int] = []
        self._origins: list[tuple[int, int, int]] = []
        blanked = PLACEHOLDER.sub(lambda label: BLANK * len(label[0]), original)
        text = _ODD_CHARACTER.sub(lambda odd: _SAME_LENGTH[odd[0]], self._regularise(blanked))
        self.text = _unmix_scripts(_TYPED_QUOTES.sub(r" «\1» ", _with_zeros(text)))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the original that a stretch of the view came from."""
        if not self._positions:
            return start, end
        first = bisect_right(self._positions, start) - 1
        if first >= 0:
            view_end, original_start, original_end = self._origins[first]
            start = original_start if start < view_end else original_end + start - view_end
        last = bisect_left(self._positions, end) - 1
        if last >= 0:
            view_end, _, original_end = self._origins[last]
            end = original_end + max(0, end - view_end)
        return start, end

    def position(self, original: int) -> int:
        """Where in the view an offset of the original falls."""
        last = bisect_right(self._origins, original, key=lambda origin: origin[2]) - 1
        return original if last < 0 else self._origins[last][0] + original - self._origins[last][2]

    def _regularise(self, text: str) -> str:
        if not _MAY_BE_IRREGULAR.search(text):
            return text
        parts: list[str] = []
        done = length = 0
        for match in _IRREGULAR.finditer(text):
            start, end = match.span()
            if match.lastgroup == "marks" and start > done:
                start -= 1
            replacement = _read(match.lastgroup, text[start:end])
            parts += text[done:start], replacement
            length += start - done
            self._positions.append(length)
            length += len(replacement)
            self._origins.append((length, start, end))
            done = end
        return "".join([*parts, text[done:]])


def is_its_own_view(text: str) -> bool:
    """A quick test that most cells of a table pass."""
    return _REGULAR.fullmatch(text) is not None and not LABEL.search(text) and not _MAY_BE_ZERO.search(text)


def _read(kind: str | None, piece: str) -> str:
    match kind:
        case "gap":
            return "\t"
        case "hyphen":
            return "-"
        case "marks":  # A letter and its marks: «й» saved by macOS in two parts, or a stress accent.
            letter = unicodedata.normalize("NFC", piece)[0]
            return "" if unicodedata.combining(letter) else letter
        case "ligature":
            return unicodedata.normalize("NFKC", piece)
        case "percent":
            return unquote(piece)
        case "escape":
            return chr(int(piece[2:], 16)).replace("\0", " ")
        case "entity":
            return html.unescape(piece).replace("\u00ad", "")
    return ""


def _with_zeros(text: str) -> str:
    """«+7 9ОО 555-О1-32», as scans and people who dodge a site's filter write it."""
    parts: list[str] = []
    done = searched = 0
    for hint in _MAY_BE_ZERO.finditer(text):
        if hint.start() < searched:
            continue
        for run in _DIGITS_AND_LETTERS.finditer(text, max(searched, hint.start() - 40), hint.end() + 60):
            if run.end() > hint.start():
                if run.start() <= hint.start() and _is_long_number(run[0]):
                    parts += text[done : run.start()], run[0].translate(_TO_ZERO)
                    done = searched = run.end()
                break
    return _LETTER_FOR_ZERO.sub("0", "".join([*parts, text[done:]]))


def _is_long_number(run: str) -> bool:
    """Longer than a number plate, and not glued to the «ООО» that follows it."""
    digits = sum(map(str.isdigit, run))
    return digits >= 4 and sum(map(str.isalnum, run)) >= 10 and not (digits >= 9 and run.endswith(("ООО", "OOO")))


def _unmix_scripts(text: str) -> str:
    """Write a word that mixes Latin and Cyrillic twins in the script of its other letters."""
    if not _SCRIPT_CHANGE.search(text):
        return text
    return _LETTERS.sub(lambda word: _one_script(word[0]), text)


def _one_script(word: str) -> str:
    if word.isascii() or not _SCRIPT_CHANGE.search(word):
        return word
    cyrillic = word.translate(_TO_CYRILLIC)
    if min(cyrillic) >= "А":
        return cyrillic
    latin = word.translate(_TO_LATIN)
    return latin if latin.isascii() else word


def blank_out(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """The text with these stretches made to look like labels, so that later rules pass over them."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            parts += text[done:start], BLANK * (end - max(start, done))
            done = end
    return "".join([*parts, text[done:]])

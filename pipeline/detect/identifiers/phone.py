"""Phone numbers: the Russian numbering plan by rule, other countries through libphonenumber (ITU-T E.164)."""

import re

from pipeline.detect.identifiers.digits import digits_of

_GAP = r"(?:[ ()./_·•\n–—-]{0,3}|\) [-–—] | [-–—] \()"
_RUSSIAN = re.compile(rf"[78](?:{_GAP}[0-9]){{10}}(?![0-9])")
_NATIONAL = re.compile(rf"[0-9](?:{_GAP}[0-9]){{9}}(?![0-9])")
_FOREIGN = re.compile(r"[0-9](?:[ ()./\n–—-]{0,3}[0-9]){7,15}(?![0-9])")
_PRINTED = re.compile(
    r"""(?:(?<=\()[0-9]{3}(?:-?[0-9]{1,2})?\)[ -]?[0-9]{1,4}[ -]?[0-9]{2}[ -]?[0-9]{2}
    |(?<=\()0[0-9]{1,4}\)\ ?[0-9]{3,4}[ -]?[0-9]{3,4}
    |[3489][0-9]{2}[ .-][0-9]{3}[ .-][0-9]{2}[ .-][0-9]{2}
    |9[0-9]{2}\ [-–—]\ [0-9]{3}(?:\ [-–—]\ [0-9]{2}){2}|9(?:\ [0-9]){9}(?!\ [0-9])|[2-9](?:-[0-9]{2}){3}
    |9[0-9]{2}(?:[ -][0-9]{7}|[ -][0-9]{3}[ -][0-9]{4}|[0-9]{3}[ -][0-9]{2}[ -][0-9]{2}
      |[ -][0-9]{2}[ -][0-9]{2}[ -][0-9]{3})
    |(?:1-)?[2-9][0-9]{2}([.-])[0-9]{3}\1[0-9]{4}
    |0[1-9][0-9]{1,3}[ -][0-9]{3,4}[ -](?:[0-9]{4}|[0-9]{2}[ -][0-9]{2})|0[1-9](?:[ .][0-9]{2}){4}
    |(?:[0-9]{3,5}[ -](?=[0-9]{1,2}-))?(?:[1-9][0-9]{2}|[2-9]
      |[2-9][0-9](?!(?<=2.|3[01])-(?:0[1-9]|1[0-2])))-[0-9]{2}-[0-9]{2}
    )(?![0-9]|[-/.][0-9]{3})""",
    re.VERBOSE,
)
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:[ .][0-9]{3})+")
_USUAL_GROUPS = re.compile(r"[(-]|[0-9]{7}$|[ .][0-9]{2}[ .][0-9]{2}$|[ .][0-9]{3}[ .][0-9]{4}$")
_CUED = re.compile(r"(?:[0-9]{1,2}-[0-9]{2}-[0-9]{2}(?!-[0-9])|[0-9](?:[ ()./–-]{0,3}[0-9]){6,12})(?![0-9])")
_DIALLED_ABROAD = re.compile(r"(?:8[ -]10[ -]|00(?=[1-9][0-9]{0,2}[ (-]))")
_ALTERNATIVE = re.compile(r"/[0-9]{2}(?:-[0-9]{2})?(?![0-9]|[ ()-]{1,2}[0-9])")


def normal_form(value: str) -> str:
    digits = digits_of(value.replace("(0)", ""))
    if len(digits) == 11 and digits[0] == "8" and (value[0] != "+" or digits[1] == "9"):
        return "7" + digits[1:]
    if len(digits) == 10 and digits[0] in "3489" and value[0] != "+":
        return "7" + digits
    return digits.removeprefix("810" if len(digits) > 12 else "").removeprefix("00")


def sure_end(low: str, start: int) -> int | None:
    """Where a number ends that is a phone whatever the words before it say."""
    russian = _RUSSIAN.match(low, start)
    if _has_plus(low, start):
        if russian and (low[start] == "7" or digits_of(russian[0])[1] == "9") and not _THOUSANDS.fullmatch(russian[0]):
            return russian.end()
        return _foreign_end(low, start, may_be_mistyped=low[start - 1] != " ")
    if russian and not russian[0].isdigit() and _is_russian(russian[0]) and not russian[0][:3].isdigit():
        return russian.end() if digits_of(russian[0])[1] == "9" or "(" in russian[0] else None
    return None


def likely_end(low: str, start: int) -> int | None:
    """Where a number ends that is written as phones are."""
    russian = _RUSSIAN.match(low, start)
    if russian and _is_russian(russian[0]):
        return russian.end()
    if (abroad := _DIALLED_ABROAD.match(low, start)) and (
        end := _foreign_end(low, abroad.end(), may_be_mistyped=False)
    ):
        return end
    printed = _PRINTED.match(low, start)
    return printed.end() if printed else None


def cued_end(low: str, start: int) -> int | None:
    """Where a number ends that has a phone's length, for use after a cue."""
    if end := likely_end(low, start):
        return end
    match = _RUSSIAN.match(low, start) or (low[start] in "349" and _NATIONAL.match(low, start))
    match = match or _CUED.match(low, start)
    return match.end() if match and not _THOUSANDS.fullmatch(match[0]) else None


def whole_span(low: str, start: int, end: int) -> tuple[int, int, str]:
    """The span with its plus, its opening bracket and a second ending («…45-67/68»), and its normal form."""
    if low[start - 1 : start] == "(" and ")" in low[start:end]:
        start -= 1
    if _has_plus(low, start):
        start = low.rindex("+", 0, start)
        if low[start - 1 : start] == "(" and ")" in low[start:end]:
            return start - 1, end, normal_form(low[start:end])
    alternative = _ALTERNATIVE.match(low, end)
    return start, alternative.end() if alternative else end, normal_form(low[start:end])


def _has_plus(low: str, start: int) -> bool:
    return low.endswith(("+", "+ ", "+("), 0, start)


def _is_russian(value: str) -> bool:
    code = digits_of(value)[1]
    if _THOUSANDS.fullmatch(value) or "\n\n" in value:
        return False
    return code == "9" or (code in "3478" and _USUAL_GROUPS.search(value) is not None)


def _foreign_end(low: str, start: int, may_be_mistyped: bool) -> int | None:
    match = _FOREIGN.match(low, start)
    if not match or low[start] == "0":
        return None
    import phonenumbers

    ends = [group.end() for group in re.finditer("[0-9]+", match[0])]
    for end in reversed(ends[-4:]):
        try:
            if phonenumbers.is_valid_number(phonenumbers.parse("+" + digits_of(match[0][:end]))):
                return start + end
        except phonenumbers.NumberParseException:
            break
    is_mistyped = len(digits_of(match[0])) >= 10 and not _THOUSANDS.fullmatch(match[0]) and "." not in match[0][-4:]
    return match.end() if is_mistyped and may_be_mistyped else None

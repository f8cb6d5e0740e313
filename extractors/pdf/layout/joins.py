"""Wrapped lines into one text, with the words that a line's end broke made whole."""

from __future__ import annotations

import re
from itertools import pairwise

from extractors.pdf.lexicon import is_given_name, is_known
from extractors.pdf.model import Line

_HYPHENS = "-‐‑"
_LONGEST_WORD = 60
_LEADING_LETTERS = re.compile(r"[^\W\d_]*")
_CODE = re.compile(r"[\d@/_]|\w\.\w")
_NAME_ENDING = re.compile(r"(?:[оеё]ва?|[иы]на?|[иыо]й|ая|ко|ич|вна|[ую]к|ян)$", re.IGNORECASE)
_NAME_SUFFIX = re.compile(r"[оеё]в(?:а?$|ич|на|ск)|[сц]к|цев|ич|енк|[ьъы]", re.IGNORECASE)
_COMPLETE_NUMBER = re.compile(r"\d\d\.\d\d\.\d{4}|.*\d,\d\d")


def join_lines(lines: list[Line], room: float | None = None) -> str:
    """`room` is the width of a table cell, where a word that does not fit is cut without a hyphen."""
    if len(lines) < 2:
        return lines[0].text if lines else ""
    cuts = [room is not None and _fills(line, following, room) for line, following in pairwise(lines)]
    parts = [lines[0].text]
    tail = parts[0].rpartition(" ")[2]
    for index, line in enumerate(lines[1:], 1):
        head = line.text.partition(" ")[0]
        if tail.endswith("\xad") or (_ends_in_hyphen(tail) and not _keeps_hyphen(tail[:-1], head)):
            parts[-1], tail = parts[-1][:-1], tail[:-1]
        elif not (
            (_ends_in_hyphen(tail) and head not in ("и", "или"))
            or _is_cut_address(tail, head)
            or (cuts[index - 1] and _is_one_word(tail, _fragments(lines, cuts, index)))
        ):
            parts.append(" ")
            tail = ""
        parts.append(line.text)
        tail = (tail + line.text).rpartition(" ")[2][-_LONGEST_WORD:]
    return "".join(parts)


def is_hyphenated(line: Line) -> bool:
    return line.text.endswith("\xad") or _ends_in_hyphen(line.text)


def _ends_in_hyphen(text: str) -> bool:
    return len(text) > 1 and text[-1] in _HYPHENS and text[-2].isalnum()


def _keeps_hyphen(before: str, after: str) -> bool:
    """A hyphen belongs to codes, double names and compound words. Any other is the typesetter's."""
    left, right = _last_letters(before), _first_letters(after)
    if not left or not right or after in ("и", "или"):
        return True
    if left[-1].isascii() and (_CODE.search(before) or _CODE.search(after) or "-" in before + after):
        return True
    if left[-1].islower() != right[0].islower() and len(left) > 1:
        return True
    if left.isascii() or right.isascii():
        return left.isascii() != right.isascii()
    if is_known(f"{left}-{right}"):
        return True
    if is_known(left + right):
        return False
    if left.isupper() and right.isupper():
        both = is_known(left) and is_known(right)
        return min(len(left), len(right)) >= (3 if both else 5)
    return left.islower() and min(len(left), len(right)) >= 4 and left[-1] in "ое" and is_known(right)


def _is_cut_address(before: str, after: str) -> bool:
    """Mail and web addresses wrap after their own punctuation."""
    if not (after[:1].isascii() and after[:1].isalnum() and before.isascii()):
        return False
    if before.endswith("@"):
        return len(before) > 1
    return before.endswith(".") and "@" in before and "." not in before.partition("@")[2][:-1]


def _fills(line: Line, following: Line, room: float) -> bool:
    """Not even one more character would fit, and the two pieces together are wider than the cell."""
    last, first = line.words[-1], following.words[0]
    return (
        not last.spaced
        and line.x1 - line.x0 + first.lead > room - 0.5
        and (last.x1 - last.x0 + first.x1 - first.x0 > room - 0.5 or len(following.words) == 1)
    )


def _fragments(lines: list[Line], cuts: list[bool], start: int) -> list[str]:
    """The pieces from this line on that may all belong to one word."""
    pieces = []
    for index in range(start, min(start + 8, len(lines))):
        pieces.append(lines[index].text.partition(" ")[0])
        if len(lines[index].words) > 1 or index == len(cuts) or not cuts[index]:
            break
    return pieces


def _is_one_word(before: str, pieces: list[str]) -> bool:
    after = pieces[0]
    left, right = _last_letters(before), _first_letters(after)
    if left and right and not (left.isascii() and right.isascii()):
        return _is_one_russian_word(left, pieces)
    if left and right:
        return not (left[-1].islower() and right[0].isupper())
    if before[-1].isdigit() and after[0].isdigit():
        two_phones = len(before) == len(after) == 11 and len(pieces) == 1
        return not two_phones and not _COMPLETE_NUMBER.fullmatch(before)
    if after[0] in ".,;:)»-@_/":
        return len(after) > 1 or after != "-"
    return before.isascii() and after.isascii() and before[-1] not in ",;:" and after[0] not in "(+"


def _is_one_russian_word(left: str, pieces: list[str]) -> bool:
    right = _first_letters(pieces[0])
    if left.isascii() != right.isascii() or (len(left) > 1 and left[-1].islower() != right[0].islower()):
        return False
    wholes = [_first_letters("".join(pieces[:count])) for count in range(1, len(pieces) + 1)]
    if right.isupper() and len(right) == 1 and pieces[0][1:2] == ".":
        return False
    if any(is_known(left + whole) for whole in wholes):
        return True
    if not left.islower():
        if _NAME_SUFFIX.match(wholes[-1]):
            return True
        if any(map(is_given_name, wholes)):
            return False
        if _NAME_ENDING.search(left) or is_given_name(left):
            return len(wholes[-1]) <= 3
        if any(map(_NAME_ENDING.search, wholes)) and not (len(left) > 3 and is_known(left) and is_known(right)):
            return True
    if is_known(left):
        return not (len(right) >= 5 or any(is_known(whole) and (len(whole) > 2 or left.islower()) for whole in wholes))
    return not any(len(whole) >= 4 and is_known(whole) for whole in wholes)


def _first_letters(text: str) -> str:
    match = _LEADING_LETTERS.match(text)
    return match[0] if match else ""


def _last_letters(text: str) -> str:
    return _first_letters(text[::-1])[::-1]

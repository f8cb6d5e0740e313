"""The shapes that stand in for values in GREEN."""

import re

UNKNOWN = "[неизвестное значение]"
WITHHELD = "[фрагмент скрыт]"
UNREAD = "[не прочитано]"
OMITTED = {"picture": "[изображение]", "object": "[вложенный объект]"}
NEUTRAL = {
    "PERSON": "[лицо]",
    "ORG": "[организация]",
    "PHONE": "[телефон]",
    "EMAIL": "[почта]",
    "TG": "[аккаунт]",
    "URL": "[ссылка]",
    "ADDRESS": "[адрес]",
    "DOB": "[дата]",
    "LOC": "[место]",
}
NEUTRAL_NUMBER = "[номер]"
MARKERS = (UNKNOWN, WITHHELD, UNREAD, NEUTRAL_NUMBER, *NEUTRAL.values(), *OMITTED.values())

_LABEL = (
    r"\\?\[(?P<type>[A-Z]{2,12})\\?_(?P<n>\d{1,9})\\?\]"
    r"|\{\{(?P<braced_type>[A-Z]{2,12})_(?P<braced_n>\d{1,9})\}\}"
    r"|\+7 000 (?P<phone>\d{3}-\d\d-\d\d)(?!\d)"
    r"|u(?<![\w.+-]u)ser(?P<email>\d{1,9})@example\.com(?![\w-]|\.\w)"
)
LABEL = re.compile(rf"(?=[\\\[{{+u])(?:{_LABEL})")
PLACEHOLDER = re.compile(rf"(?=[\\\[{{+u])(?:{'|'.join([_LABEL, *map(re.escape, MARKERS)])})")
"""Anything that we write in place of the user's text."""


def format_label(type: str, n: int) -> str:
    if type == "PHONE" and n < 10_000_000:
        digits = f"{n:07}"
        return f"+7 000 {digits[:3]}-{digits[3:5]}-{digits[5:]}"
    if type == "EMAIL":
        return f"user{n}@example.com"
    return f"[{type}_{n}]"


def parse_label(match: re.Match[str]) -> tuple[str, int]:
    """The type and number of a `LABEL` match."""
    if match["phone"]:
        return "PHONE", int(match["phone"].replace("-", ""))
    if match["email"]:
        return "EMAIL", int(match["email"])
    return match["type"] or match["braced_type"], int(match["n"] or match["braced_n"])

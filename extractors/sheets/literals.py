"""The texts inside a workbook's code. The reader hands them to detection, and the writer keeps no others."""

import re

from extractors.ooxml import Element

_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_LONG_NUMBER = re.compile(r"(?<![\w.$])\d{7,}")
_FORMAT_CODE = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)(?:-[0-9a-f]{1,8}|-x-sys[a-z]{4}|-[a-z]{2}-[a-z]{2}(?:,\d)?)?\]'
    r"|\[(?:[<>=]{1,2}-?\d{1,9}(?:\.\d+)?|h+|m+|s+|black|blue|cyan|green|magenta|red|white|yellow|color ?\d\d?)\]"
    r"|[_*].|general|am/pm|a/p|e[+-]|[dmyhs0#?@.,%;/]",
    re.IGNORECASE | re.DOTALL,
)
_WORD_JOINT = re.compile(r"[_.\\]+|(?<=[a-zа-яё])(?=[A-ZА-ЯЁ\d])")

RULE_TEXTS = ("prompt", "promptTitle", "error", "errorTitle", "text")
"""The attributes of a validation or a conditional format that hold words."""


def literals_of_formula(formula: str) -> list[str]:
    strings = [literal.replace('""', '"') for literal in _QUOTED.findall(formula)] if '"' in formula else []
    code = _QUOTED.sub(" ", formula) if strings else formula
    return strings + [number for number in _LONG_NUMBER.findall(code) if is_telling(number)]


def is_telling(digits: str) -> bool:
    """Whether a number in a formula could be someone's. A round one is a unit or a limit."""
    return len(digits) >= 7 and len(set(digits)) > 2


def literals_of_rule(rule: Element) -> list[str]:
    """A list of choices is one string, with commas between its items."""
    literals = [literal for formula in rule.itertext() for literal in literals_of_formula(str(formula))]
    if rule.get("type") == "list":
        literals = [item for literal in literals for item in literal.split(",")]
    return [*(rule.get(key, "") for key in RULE_TEXTS), *literals]


def literal_of_format(code: str) -> str:
    """What a number format shows of its own, such as "руб.". Empty if that is signs alone."""
    text = _FORMAT_CODE.sub(lambda part: part["escaped"] or f" {part['quoted'] or part['currency'] or ''} ", code)
    return " ".join(text.split()) if any(map(str.isalnum, text)) else ""


def literal_of_name(name: str) -> str:
    """The words of a range's or a table's name, which may hold no spaces."""
    return _WORD_JOINT.sub(" ", name).strip()

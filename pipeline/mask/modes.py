"""What stands in for a value in each mode."""

import re

from pipeline.detect.doubts import is_doubtful
from pipeline.detect.finding import Entity
from pipeline.labels import NEUTRAL, NEUTRAL_NUMBER

RESIDUE = re.compile(
    r"(?<![^\W\d_])(?P<name>(?:[^\W\d_][\w'’-]{1,80} )?[^\W\d_]\.)"
    r"|\+[7X] \(XXX\) XXX-XX-\d\d(?!\d)"
    r"|(?<![^\W_])(?P<email>[^\W_](?:\\?\*){3}@[\w.-]{1,250}[^\W_])"
    r"|(?<!\d)\d\dX{8,10}"
)
"""The shapes that `partial_form` gives."""


def neutral_word(type: str) -> str:
    return NEUTRAL.get(type, NEUTRAL_NUMBER)


def partial_form(entity: Entity) -> str:
    """Enough for a reader to tell values apart. A type with no agreed short form is removed, and so is a doubt."""
    if is_doubtful(entity):
        return neutral_word(entity.type)
    match entity.type:
        case "PERSON":
            form = _short_name(entity)
        case "PHONE" if len(entity.key) >= 10:
            form = f"+{'7' if entity.key[0] == '7' else 'X'} (XXX) XXX-XX-{entity.key[-2:]}"
        case "EMAIL" if "@" in entity.key:
            form = f"{entity.key[0]}***@{entity.key.rpartition('@')[2]}"
        case "INN":
            form = entity.key[:2] + "X" * (len(entity.key) - 2)
        case _:
            form = ""
    return form if RESIDUE.fullmatch(form) else neutral_word(entity.type)


def _short_name(person: Entity) -> str:
    words = list(zip(person.roles, person.original.split(), strict=False))
    surname = next((word for role, word in words if role == "S"), "")
    given = next((word for role, word in words if role in "FI"), "")
    if surname and given:
        return f"{surname} {given[0].upper()}."
    return f"{person.original[0].upper()}."  # A single word cannot stay whole.

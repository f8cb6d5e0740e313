"""The words that native output may hold without their having passed the gate: see allowed.yaml."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files
from typing import Any

import yaml


@cache
def allowed() -> dict[str, Any]:
    content: dict[str, Any] = yaml.load(files(__package__).joinpath("allowed.yaml").read_bytes(), yaml.BaseLoader)
    return content


@cache
def listed(key: str) -> frozenset[str]:
    entry = allowed()[key]
    return frozenset(entry.split(", " if ", " in entry else None))


@cache
def _font_pattern() -> re.Pattern[str]:
    families, variants = ("|".join(sorted(listed(key))) for key in ("fonts", "font_variants"))
    return re.compile(rf"(?:{families})(?: (?:{variants})){{0,3}}", re.IGNORECASE | re.ASCII)


def is_font(name: str) -> bool:
    return bool(_font_pattern().fullmatch(name))


def is_word_style(name: str) -> bool:
    return re.sub(r" [1-9]$", "", name).lower() in map(str.lower, listed("styles"))

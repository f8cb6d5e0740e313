"""Styles, lists and settings. A style that a person named gets a number in place of that name."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial
from itertools import count

from extractors.ooxml import Element, name_of
from extractors.word.numbering import words_of_template
from extractors.word.text import W
from pipeline.writers.native.markup import Copier, matching, plain, tag
from pipeline.writers.native.script import Script
from pipeline.writers.native.vocabulary import is_word_style

_MEASURE = re.compile(r"(-?[0-9]{1,4}(?:\.[0-9]+)?)(pt|%)")
_SETTINGS = ("mirrorMargins", "defaultTabStop", "autoHyphenation", "evenAndOddHeaders")


def word_copier(styles: Element | None, script: Script, left_out: set[str]) -> Copier:
    defined = () if styles is None else styles.iterchildren(f"{W}style")
    ids = {style.get(f"{W}styleId", ""): f"s{number}" for number, style in enumerate(defined, 1)}
    numbers = count(1)

    def template(text: str) -> str:
        return text if script.is_harmless(words_of_template(text)) else ".".join(re.findall(r"%\d", text)) + "."

    return Copier(
        "word",
        "w:",
        left_out,
        style=ids.get,
        style_name=lambda name: name if is_word_style(name) else f"Style {next(numbers)}",
        language=matching(r"[a-z]{2}(?:-[A-Z]{2})?"),
        template=template,
        half_points=partial(_in_units, per_unit={"pt": 2}),
        percent=partial(_in_units, per_unit={"%": 1}),
        **{"": partial(_in_units, per_unit={"pt": 20, "%": 50})},
    )


def _in_units(value: str, per_unit: Mapping[str, int]) -> str | None:
    """A Strict file writes "12pt" where the usual kind has a whole number of its own small units."""
    if (measure := _MEASURE.fullmatch(value)) and measure[2] in per_unit:
        return str(round(float(measure[1]) * per_unit[measure[2]]))
    return plain(value)


def write_styles(styles: Element, copier: Copier) -> str:
    return copier.copy_all(styles.iterchildren(f"{W}docDefaults", f"{W}style"))


def write_numbering(numbering: Element, copier: Copier) -> str:
    return copier.copy_all([*numbering.iterchildren(f"{W}abstractNum"), *numbering.iterchildren(f"{W}num")])


def write_settings(settings: Element | None, copier: Copier) -> str:
    if settings is None:
        return ""
    kept = copier.copy_all(child for child in settings if name_of(child) in _SETTINGS)
    stated = settings.find(f"{W}compat/{W}compatSetting[@{W}name='compatibilityMode']")
    # Word lays out tables and justified lines by this number.
    version = stated is not None and matching(r"1\d")(stated.get(f"{W}val", ""))
    mode = {"w:name": "compatibilityMode", "w:uri": "http://schemas.microsoft.com/office/word", "w:val": version}
    return kept + (tag("w:compat", {}, tag("w:compatSetting", mode)) if version else "")

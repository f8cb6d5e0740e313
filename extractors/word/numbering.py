"""Count list items as Word does, since a contract refers to its clauses by numbers that the file does not store."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from extractors.ooxml import Element
from extractors.word.styles import Styles
from extractors.word.text import W, read_switch, read_value

_LEVEL_REFERENCE = re.compile(r"%([1-9])")
_ALPHABETS = {"Letter": "abcdefghijklmnopqrstuvwxyz", "russian": "абвгдежзиклмнопрстуфхцчшщыэюя"}
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


@dataclass(frozen=True, slots=True)
class _Level:
    start: int = 1
    kind: str = "decimal"
    template: str = field(default="", repr=False)
    style: str | None = None
    all_decimal: bool = False
    restarts: bool = True


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists: dict[str, tuple[str, dict[int, _Level]]] = {}
        self._restarts: dict[str, set[int]] = {}
        self._counts: dict[str, dict[int, int]] = {}
        if root is not None:
            self._read_lists(root)

    def _read_lists(self, root: Element) -> None:
        schemes = {scheme.get(f"{W}abstractNumId", ""): scheme for scheme in root.iterchildren(f"{W}abstractNum")}
        by_style = {read_value(scheme, "styleLink"): key for key, scheme in schemes.items()}
        levels_of = {key: _read_levels(scheme) for key, scheme in schemes.items()}
        for entry in root.iterchildren(f"{W}num"):
            list_id, key = entry.get(f"{W}numId", ""), read_value(entry, "abstractNumId") or ""
            if key in schemes and (link := read_value(schemes[key], "numStyleLink")):
                key = by_style.get(link, key)
            levels = dict(levels_of.get(key, {}))
            for override in entry.iterchildren(f"{W}lvlOverride"):
                levels |= _read_levels(override)
                depth = int(override.get(f"{W}ilvl", "0"))
                if start := read_value(override, "startOverride"):
                    levels[depth] = replace(levels.get(depth, _Level()), start=int(start))
                    self._restarts.setdefault(list_id, set()).add(depth)
            self._lists[list_id] = (key, levels)

    def advance(self, paragraph: Element, style: str) -> tuple[int, str] | None:
        """Count a paragraph, and give its depth and number if it is a list item. A bullet's number is empty."""
        list_id = read_value(paragraph, "pPr", "numPr", "numId") or self._styles.look_up(style, "pPr", "numPr", "numId")
        if list_id is None or list_id not in self._lists:
            return None
        key, levels = self._lists[list_id]
        stated = read_value(paragraph, "pPr", "numPr", "ilvl") or self._styles.look_up(style, "pPr", "numPr", "ilvl")
        depth = int(stated) if stated else next((depth for depth in levels if levels[depth].style == style), 0)
        if (level := levels.get(depth)) is None:
            return None
        # Lists of one scheme count on from each other, unless a list says where it starts.
        counts = self._counts.setdefault(key, {})
        if depth in self._restarts.get(list_id, ()):
            self._restarts[list_id].remove(depth)
            counts.pop(depth, None)
        counts[depth] = counts.get(depth, level.start - 1) + 1
        for other, settings in levels.items():
            if other < depth:
                counts.setdefault(other, settings.start)
            elif other > depth and settings.restarts:
                counts.pop(other, None)

        def show(reference: re.Match[str]) -> str:
            cited = levels.get(int(reference[1]) - 1, _Level())
            return _spell(
                counts.get(int(reference[1]) - 1, cited.start), "decimal" if level.all_decimal else cited.kind
            )

        marker = _LEVEL_REFERENCE.sub(show, level.template).strip()
        if level.kind == "none" and not marker:
            return None
        return depth, "" if level.kind == "bullet" else marker


def words_of_template(template: str) -> str:
    """What a list's number shows of its own: «Статья» of «Статья %1.». Empty for a bullet such as "o"."""
    words = _LEVEL_REFERENCE.sub(" ", template).strip()
    return words if sum(map(str.isalnum, words)) > 1 else ""


def _read_levels(parent: Element) -> dict[int, _Level]:
    return {
        int(level.get(f"{W}ilvl", "0")): _Level(
            int(read_value(level, "start") or "0"),
            read_value(level, "numFmt") or "decimal",
            read_value(level, "lvlText") or "",
            read_value(level, "pStyle"),
            bool(read_switch(level, "isLgl")),
            read_value(level, "lvlRestart") != "0",
        )
        for level in parent.iterchildren(f"{W}lvl")
    }


def _spell(number: int, kind: str) -> str:
    if kind in ("none", "bullet"):
        return ""
    text = f"{number:02}" if kind == "decimalZero" else str(number)
    if not 0 < number < 4000:
        return text
    if alphabet := next((letters for name, letters in _ALPHABETS.items() if name in kind), None):
        rounds, position = divmod(number - 1, len(alphabet))
        text = alphabet[position] * (rounds + 1)
    elif kind.endswith("Roman"):
        text = ""
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    return text.upper() if "upper" in kind.lower() else text

"""Write XML, and copy from the source only the elements, attributes and values that allowed.yaml lists."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache

from extractors.ooxml import Element, name_of
from pipeline.writers.native.vocabulary import allowed, is_font, listed

Filter = Callable[[str], str | None]
"""Gives the value to write, or None to leave the attribute out."""
Attributes = Mapping[str, object]

_NUMBER_OR_COLOUR = re.compile(
    r"-?\d{1,7}(?:\.\d{1,20})?(?:[eE]-\d{1,2})?(?:%|pt|mm|cm|in)?|(?:[0-9A-Fa-f]{2}){1,4}", re.ASCII
)
_CORNER = r"(?:\$?[A-Z]{1,3}\$?\d{1,7}|\$?[A-Z]{1,3}(?=:)|(?<=:)\$?[A-Z]{1,3}|\d{1,7})"
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_ATTRIBUTE_ESCAPES = _ESCAPES | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


def escape(text: str) -> str:
    return text.translate(_ESCAPES) if "&" in text or "<" in text or ">" in text or "\r" in text else text


def tag(name: str, attributes: Attributes, *content: str) -> str:
    """`content` is XML already. An attribute that is None is left out."""
    written = "".join(
        f' {key}="{str(value).translate(_ATTRIBUTE_ESCAPES)}"' for key, value in attributes.items() if value is not None
    )
    inner = "".join(content)
    return f"<{name}{written}>{inner}</{name}>" if inner else f"<{name}{written}/>"


def text_tag(name: str, text: str) -> str:
    spaces = ' xml:space="preserve"' if text != text.strip() or "\n" in text else ""
    return f"<{name}{spaces}>{escape(text)}</{name}>"


def matching(pattern: str) -> Filter:
    compiled = re.compile(pattern, re.ASCII)
    return lambda value: value if compiled.fullmatch(value) else None


cell_ranges = matching(rf"{_CORNER}(?:[: ]{_CORNER})*")


@lru_cache(maxsize=4096)
def plain(value: str) -> str | None:
    return value if value in listed("keywords") or _NUMBER_OR_COLOUR.fullmatch(value) else None


@cache
def _schema(section: str) -> dict[str, dict[str, str]]:
    """For each element, its attributes with their kinds."""
    return {
        name: dict(entry.partition(":")[::2] for entry in attributes.split())
        for names, attributes in allowed()[section].items()
        for name in names.split()
    }


class Copier:
    """Copies one vocabulary's markup. Word puts a prefix on attributes too."""

    def __init__(self, section: str, prefix: str, left_out: set[str], **filters: Filter) -> None:
        self._schema = _schema(section)
        self._prefix = prefix
        self._attribute_prefix = prefix if section == "word" else ""
        self._left_out = left_out
        self._filters: dict[str, Filter] = {"": plain, "font": self._font, "range": cell_ranges, **filters}

    def attributes(self, element: Element) -> dict[str, str]:
        namespace, brace, name = element.tag.rpartition("}")
        kinds = self._schema.get(name, {})
        scope = namespace + brace if self._attribute_prefix else ""
        values = ((key, element.get(scope + key)) for key in kinds) if kinds and element.attrib else ()
        passed = ((key, self._filters[kinds[key]](value)) for key, value in values if value is not None)
        return {self._attribute_prefix + key: value for key, value in passed if value is not None}

    def copy(self, element: Element | None, *extra: str) -> str:
        """The element with what is allowed of it, and `extra` before its children."""
        if element is None or (name := name_of(element)) not in self._schema:
            return ""
        attributes = self.attributes(element)
        # Without its value an element would be invalid, or would mean "on".
        if f"{self._attribute_prefix}val" not in attributes and any(str(key).endswith("val") for key in element.attrib):
            return "" if name != "cfvo" else tag(name, attributes | {"val": 0})
        return tag(self._prefix + name, attributes, *extra, self.copy_all(_children(element)))

    def copy_all(self, elements: Iterable[Element]) -> str:
        return "".join(map(self.copy, elements))

    def _font(self, name: str) -> str | None:
        # LibreOffice lists substitutes after a semicolon.
        if is_font(family := name.partition(";")[0]):
            return family
        if family:
            self._left_out.add("font")
        return None


def _children(element: Element) -> Iterable[Element]:
    """Those of the element's own namespace. Styles are known by their position, so an alternative must keep one."""
    namespace = element.tag.removesuffix(name_of(element))
    for child in element:
        options = child[-1] if name_of(child) == "AlternateContent" and len(child) else [child]
        yield from (option for option in options if option.tag == namespace + name_of(option))

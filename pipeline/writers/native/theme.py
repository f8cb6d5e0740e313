"""A theme with the source's twelve colours and two fonts, which styles refer to."""

from __future__ import annotations

from extractors.causes import Unreadable
from extractors.ooxml import Element, Package
from pipeline.writers.native.markup import Copier, tag
from pipeline.writers.native.package import SCHEMAS, Archive

_COLOURS = ("dk1", "lt1", "dk2", "lt2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_FILL = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'
# The schema demands three of each.
_EFFECTS = {
    "fillStyleLst": _FILL,
    "lnStyleLst": f"<a:ln>{_FILL}</a:ln>",
    "effectStyleLst": "<a:effectStyle><a:effectLst/></a:effectStyle>",
    "bgFillStyleLst": _FILL,
}
_NAME = {"name": "Office"}


def add_theme(archive: Archive, source: Package, source_main: str, main: str, left_out: set[str]) -> None:
    folder = main.partition("/")[0]
    try:
        root = source.parse(source.find(source_main, "theme", f"{folder}/theme/theme1.xml") or "")
    except Unreadable:
        return
    copier = Copier("theme", "a:", left_out)
    elements = tag(
        "a:themeElements",
        {},
        tag("a:clrScheme", _NAME, *(_write_colour(root, name, copier) for name in _COLOURS)),
        tag("a:fontScheme", _NAME, *(_write_font(root, name, copier) for name in ("majorFont", "minorFont"))),
        tag("a:fmtScheme", _NAME, *(tag(f"a:{name}", {}, style * 3) for name, style in _EFFECTS.items())),
    )
    theme = tag("a:theme", {"xmlns:a": f"{SCHEMAS}/drawingml/2006/main"} | _NAME, elements)
    archive.add(f"{folder}/theme/theme1.xml", theme, "theme+xml", main, "theme")


def _write_colour(root: Element, name: str, copier: Copier) -> str:
    colour = copier.copy(root.find(f"{{*}}themeElements/{{*}}clrScheme/{{*}}{name}/*"))
    return tag(f"a:{name}", {}, colour or tag("a:srgbClr", {"val": "FFFFFF" if name.startswith("lt") else "000000"}))


def _write_font(root: Element, name: str, copier: Copier) -> str:
    font = root.find(f"{{*}}themeElements/{{*}}fontScheme/{{*}}{name}/{{*}}latin")
    typeface = {"typeface": "Calibri"} | ({} if font is None else copier.attributes(font))
    return tag(f"a:{name}", {}, tag("a:latin", typeface), '<a:ea typeface=""/><a:cs typeface=""/>')

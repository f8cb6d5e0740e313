"""The styles of cells. They are known by their positions, so each list keeps its length."""

from __future__ import annotations

from extractors.ooxml import Element
from extractors.sheets.literals import literal_of_format
from pipeline.writers.native.markup import Copier, matching, tag
from pipeline.writers.native.script import Script
from pipeline.writers.native.sheets.book import NAMESPACE

_PLAIN = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
# In the schema's order, with what stands in where the source has none.
_LISTS = {
    "numFmts": "",
    "fonts": '<font><sz val="11"/><name val="Calibri"/></font>',
    "fills": '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>',
    "borders": "<border/>",
    "cellStyleXfs": _PLAIN,
    "cellXfs": _PLAIN,
    "cellStyles": '<cellStyle name="Normal" xfId="0" builtinId="0"/>',
    "dxfs": "",
    "colors": "",
}


def sheet_copier(styles: Element | None, script: Script, left_out: set[str]) -> Copier:
    defined = 0 if styles is None else len(styles.findall("{*}cellXfs/*"))
    return Copier(
        "sheet",
        "",
        left_out,
        cell_style={str(index): str(index) for index in range(defined)}.get,
        format=lambda code: code if script.is_harmless(literal_of_format(code)) else "General",
        literal=lambda original: text.masked if (text := script.literal(original)) else None,
        table_style=matching(r"TableStyle(?:Light|Medium|Dark)\d\d?"),
    )


def write_styles(styles: Element | None, copier: Copier) -> str:
    lists = []
    for name, default in _LISTS.items():
        found = None if styles is None else styles.find(f"{{*}}{name}")
        if found is None or not len(found):
            lists.append(default and tag(name, {}, default))
        elif name == "cellStyles":
            lists.append(tag(name, {}, *(_write_named_style(style, n, copier) for n, style in enumerate(found, 1))))
        else:
            # 1C writes a fill with nothing in it, which some programs refuse.
            lists.append(copier.copy(found).replace("<fill/>", "<fill><patternFill/></fill>"))
    return tag("styleSheet", NAMESPACE, *lists)


def _write_named_style(style: Element, number: int, copier: Copier) -> str:
    name = {"name": "Normal", "builtinId": 0} if style.get("builtinId") == "0" else {"name": f"Style {number}"}
    return tag("cellStyle", {"xfId": 0, **copier.attributes(style), **name})

"""DOCX and XLSX answers. The XML is edited in place, so everything but the labels stays as it was."""

from __future__ import annotations

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import quote, unquote

from lxml import etree

from extractors.causes import Cause, Unreadable
from extractors.ooxml import Element, Package, name_of
from pipeline.mask.edits import apply_edits, share_edits
from pipeline.restore.restorer import Restorer
from pipeline.restore.workbook import Names, rename, restore_formula

_PARAGRAPHS = ("{*}p", "{*}si", "{*}is", "{*}text")
_PIECES = ("{*}t", "{*}delText", "{*}instrText")
_BREAKS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_FORMULAS = {"f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula"}
_MARGINS = {f"{page}{edge}" for page in ("odd", "even", "first") for edge in ("Header", "Footer")}
_TEXTS = {
    "v",
    "author",
    "title",
    "subject",
    "creator",
    "description",
    "keywords",
    "lastModifiedBy",
    "Company",
    "lpwstr",
}
_TEXT_ATTRIBUTES = {"author", "descr", "title", "tooltip", "display", "displayName", "prompt", "error", "instr"}
_VALUE_ATTRIBUTES = {"filter": "val", "customFilter": "val", "s": "v"}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NUMERIC_PHONE = re.compile(r"[78]000\d{7}")


def restore_office(data: bytes, restorer: Restorer) -> bytes:
    package = Package(data)
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as target:
        parts = list(dict.fromkeys(source.namelist()))
        names = rename(package, parts, restorer)
        for part in parts:
            content = package.read(part)
            if part.lower().endswith((".xml", ".rels")) and content.strip():
                content = _restore_part(content, names, restorer)
            target.writestr(zipfile.ZipInfo(part), content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def _restore_part(content: bytes, names: Names, restorer: Restorer) -> bytes:
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, huge_tree=True))
    except etree.XMLSyntaxError:
        raise Unreadable(Cause.BROKEN) from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise Unreadable(Cause.BROKEN)
    before = etree.tostring(root)
    for pieces in _group_pieces(root):
        _restore_pieces(pieces, restorer)
    for element in list(root.iter(etree.Element)):
        _restore_element(element, names, restorer)
    if etree.tostring(root) == before:
        return content
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)


def _group_pieces(root: Element) -> list[list[Element]]:
    """The runs of each paragraph or cell, with deleted text and field codes apart from what is shown."""
    groups: dict[tuple[Element, str], list[Element]] = defaultdict(list)
    for piece in root.iter(*_PIECES, *(f"{{*}}{name}" for name in _BREAKS)):
        name = name_of(piece)
        groups[next(piece.iterancestors(*_PARAGRAPHS), piece), "t" if name in _BREAKS else name].append(piece)
    return list(groups.values())


def _restore_pieces(pieces: Sequence[Element], restorer: Restorer) -> None:
    texts = [_BREAKS.get(name_of(piece), piece.text or "") for piece in pieces]
    shares = share_edits(texts, restorer.edits("".join(texts)), lambda index: name_of(pieces[index]) not in _BREAKS)
    for index, share in shares.items():
        piece = pieces[index]
        if name_of(piece) not in _BREAKS:
            piece.text = _clean(apply_edits(texts[index], share))
            if "drawingml" not in piece.tag:  # Its schema has no such attribute, and keeps spaces anyway.
                piece.set(_SPACE, "preserve")
        elif (run := piece.getparent()) is not None:
            run.remove(piece)


def _restore_element(element: Element, names: Names, restorer: Restorer) -> None:
    name, text = name_of(element), element.text
    if name == "c":
        _restore_number(element, restorer)
        return
    if text and name in _FORMULAS:
        element.text = _clean(restore_formula(text, names, restorer))
    elif text and name in _MARGINS:
        element.text = _clean(_restore_margin(text, restorer))
    elif text and not text.isdigit() and (name in _TEXTS or (name == "text" and not len(element))):
        element.text = _clean(restorer.restore(text))
    elif text and name == "lpstr":
        element.text = names.sheet(text)
    for key, value in element.items():
        attribute = str(key).rpartition("}")[2]
        restored = _restore_attribute(element, attribute, str(value), names, restorer)
        if restored != value:
            element.set(key, _clean(restored))


def _restore_attribute(element: Element, attribute: str, value: str, names: Names, restorer: Restorer) -> str:
    match name_of(element), attribute:
        case ("sheet", "name") | ("worksheetSource", "sheet"):
            return names.sheet(value)
        case "tableColumn", "name":
            return names.columns.get(value.lower(), value)
        case "hyperlink", "location":
            return restore_formula(value, names, restorer)
        case "Relationship", "Target" if element.get("TargetMode") == "External":
            plain = unquote(value)
            restored = restorer.restore(plain)
            return value if restored == plain else quote(restored, safe="%/:?#@!$&'()*+,;=")
        case "table", _:
            return value
        case name, _ if attribute in _TEXT_ATTRIBUTES or _VALUE_ATTRIBUTES.get(name) == attribute:
            return restorer.restore(value)
    return value


def _restore_margin(text: str, restorer: Restorer) -> str:
    """In a sheet's header `&C` and the like are codes, which may touch a label."""
    parts = re.split(r'(&(?:"[^"]*"|K[0-9A-Fa-f]{6}|\d+|.))', text)
    parts[::2] = [restorer.restore(part, lambda value: value.replace("&", "&&")) for part in parts[::2]]
    return "".join(parts)


def _restore_number(cell: Element, restorer: Restorer) -> None:
    """A fake phone that the model stored as a number becomes a text cell."""
    if cell.get("t", "n") != "n" or len(cell) != 1 or not _NUMERIC_PHONE.fullmatch(number := cell[0].text or ""):
        return
    if name_of(cell[0]) == "v" and (restored := restorer.restore(number)) != number:
        namespace = cell.tag.removesuffix("c")
        cell.remove(cell[0])
        cell.set("t", "inlineStr")
        etree.SubElement(etree.SubElement(cell, f"{namespace}is"), f"{namespace}t").text = _clean(restored)


def _clean(text: str) -> str:
    return _NOT_XML.sub(" ", text)

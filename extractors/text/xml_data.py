"""XML: each element and attribute is a field. Entities are never expanded and nothing is fetched."""

import re
from collections.abc import Iterator

from lxml import etree

from extractors.causes import Cause, Unreadable
from extractors.clean import clean_controls, clean_text
from extractors.document import Block, Document, Field, Paragraph
from extractors.limits import MAX_CELLS, MAX_NESTING
from extractors.text.tables import read_rows

_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_WORD_PARAGRAPH = re.compile(r"\{[^}]*(?:wordml|wordprocessingml)[^}]*\}p")
_INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "emphasis", "span", "font", "sub", "sup", "link"})
_NAMING = frozenset({"name", "key", "code", "id", "имя", "наименование"})


def read_xml(text: str) -> Document | None:
    """None if the text is not well-formed XML, or declares entities."""
    if "<!ENTITY" in text:
        return None
    text = clean_controls(text).lstrip()
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in str(error):
            raise Unreadable(Cause.TOO_DEEP) from None
        return None
    nodes = [*reversed(list(root.itersiblings(preceding=True))), root, *root.itersiblings()]
    return Document("xml", [block for node in nodes for block in _read_node(node, ())], clean_text(text))


def _read_node(node: etree._Element, parents: tuple[str, ...]) -> Iterator[Block]:
    if len(parents) > MAX_NESTING:
        raise Unreadable(Cause.TOO_DEEP)
    place = f"line {node.sourceline}"
    if not isinstance(node.tag, str):
        yield Paragraph(node.text or "", place, hidden=True)
    elif node.tag == f"{_SHEET}Table":
        yield from read_rows(list(_read_sheet(node)), place)
    elif _WORD_PARAGRAPH.fullmatch(node.tag):
        yield Paragraph(_join_runs(node), place)
    else:
        yield from _read_element(node, parents, place)


def _read_element(node: etree._Element, parents: tuple[str, ...], place: str) -> Iterator[Block]:
    name = _local(node.tag)
    inside = (*parents, name)
    attributes = [Field(_local(str(key)), str(value), place, inside) for key, value in node.items()]
    is_sentence = _is_sentence(node)
    text = (_all_text(node) if is_sentence else node.text or "").strip()
    # In <field name="surname">, it is the attribute that says what the text means.
    meaning = text and next((field.value for field in attributes if field.name.lower() in _NAMING), "")
    is_named = any(map(str.isalpha, meaning)) and not any(map(str.isdigit, meaning))
    yield Field(name, "" if is_named else text, place, parents)
    yield from attributes
    if is_named:
        yield Field("", text, place, (*inside, meaning))
    for child in node:
        if is_sentence:
            yield from (Field(_local(str(key)), str(value), place, inside) for key, value in child.items())
            continue
        yield from _read_node(child, inside)
        if tail := (child.tail or "").strip():
            yield Field("", tail, place, inside)


def _is_sentence(node: etree._Element) -> bool:
    """Whether the children only style pieces of the element's own text."""
    styled = len(node) and all(_local(str(child.tag)) in _INLINE and not len(child) for child in node)
    return bool(styled) and any((text or "").strip() for text in (node.text, *(child.tail for child in node)))


def _read_sheet(table: etree._Element) -> Iterator[list[str]]:
    """A sheet of "XML Spreadsheet 2003", which accounting systems save under the name .xls."""
    room = MAX_CELLS
    for row in table.iterchildren(f"{_SHEET}Row"):
        cells: list[str] = []
        for cell in row.iterchildren(f"{_SHEET}Cell"):
            skipped = max(int(cell.get(f"{_SHEET}Index", "0")) - 1 - len(cells), 0)
            merged = max(int(cell.get(f"{_SHEET}MergeAcross", "0")), 0)
            room -= skipped + 1 + merged
            if room < 0:
                raise Unreadable(Cause.TOO_LARGE)
            cells += [""] * skipped + [" ".join(map(_all_text, cell)).strip()] + [""] * merged
        yield cells


def _join_runs(paragraph: etree._Element) -> str:
    """A paragraph of a Word document saved as XML, where a word may be cut into several runs."""
    parts = paragraph.iter("{*}t", "{*}tab", "{*}br", "{*}p")
    return "".join(part.text or "" if _local(part.tag) == "t" else " " for part in parts).strip()


def _all_text(node: etree._Element) -> str:
    return "".join(map(str, node.itertext()))


def _local(name: str) -> str:
    return name.rpartition("}")[2]

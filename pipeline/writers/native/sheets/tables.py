"""Excel's tables. A column's name must be its header cell's text, and must differ from the others."""

from __future__ import annotations

from dataclasses import dataclass

from extractors.ooxml import Element, name_of
from extractors.sheets.references import locate
from extractors.sheets.strings import decode_escapes, encode_escapes
from pipeline.writers.native.markup import escape, tag
from pipeline.writers.native.package import Archive
from pipeline.writers.native.sheets.book import NAMESPACE, Book
from pipeline.writers.native.sheets.names import give_name

_FORMULAS = ("{*}calculatedColumnFormula", "{*}totalsRowFormula")


@dataclass(frozen=True, slots=True, repr=False)
class Table:
    root: Element
    place: str
    number: int
    name: str
    columns: list[str]
    headers: dict[tuple[int, int], str]
    """The header cells whose text had to change for the names to differ."""

    def add_to(self, archive: Archive, sheet: str, book: Book) -> str:
        """Returns the sheet's entry for it."""
        copier = book.copier
        columns = (self._write_column(*each, book) for each in enumerate(self.root.iter("{*}tableColumn")))
        filters = self.root.find("{*}autoFilter")
        content = tag(
            "table",
            NAMESPACE | {"id": self.number, "name": self.name, "displayName": self.name} | copier.attributes(self.root),
            "" if filters is None else tag("autoFilter", copier.attributes(filters)),
            tag("tableColumns", {"count": len(self.columns)}, *columns),
            copier.copy(self.root.find("{*}tableStyleInfo")),
        )
        id = archive.add(f"xl/tables/table{self.number}.xml", content, "spreadsheetml.table+xml", sheet, "table")
        return tag("tablePart", {"r:id": id})

    def _write_column(self, index: int, column: Element, book: Book) -> str:
        attributes = {"id": index + 1, "name": encode_escapes(self.columns[index]).replace("\n", "_x000a_")}
        if column.get("totalsRowLabel"):
            last_row, _ = locate(self.root.get("ref", "").partition(":")[2])
            label = book.script.text(self.place, last_row, locate(self.root.get("ref"))[1] + index)
            attributes["totalsRowLabel"] = label and label.masked
        formulas = ((name_of(each), book.formulas.write(each.text or "")) for each in column.iterchildren(*_FORMULAS))
        written = (tag(name, {}, escape(formula)) for name, formula in formulas if formula)
        return tag("tableColumn", attributes | book.copier.attributes(column), *written)


def name_table(root: Element, place: str, book: Book) -> Table | None:
    old_name = root.get("displayName", "")
    if "ref" not in book.copier.attributes(root) or old_name.lower() in book.formulas.names:
        return None
    name = give_name(old_name, book)
    row, first = locate(root.get("ref"))
    has_header = root.get("headerRowCount") != "0"
    columns: dict[str, str] = {}
    headers = {}
    for position, column in enumerate(root.iter("{*}tableColumn"), first):
        text = book.script.text(place, row, position) if has_header else None
        new = shown = text.masked if text else ""
        while not new or new.lower() in columns:
            new += "_"
        columns[new.lower()] = new
        if has_header and new != shown:
            headers[row, position] = new
        old = decode_escapes(column.get("name", "")).lower()
        book.formulas.columns[old_name.lower(), old] = new
        book.formulas.columns.setdefault(("", old), new)
    return Table(root, place, len(book.formulas.names), name, list(columns.values()), headers)

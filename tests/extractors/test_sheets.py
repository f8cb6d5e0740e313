import datetime
import io
import struct

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image as SheetImage
from openpyxl.workbook.defined_name import DefinedName
from PIL import Image

from extractors import ooxml
from extractors.causes import Cause
from extractors.document import Field, Omitted, Paragraph, Unread
from extractors.sheets import read_workbook
from tests.extractors.office_files import NAMESPACES, needs_libreoffice, relate, save_as, zip_parts
from tests.extractors.reading import hidden, refusal, shown, table_blocks

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
STAFF = [
    ["№", "Водитель / Фамилия", "Водитель / ИНН", "Принят", "Доля", "Сумма"],
    ["1", "Сычёв", "0105000001", "03.02.2021", "7%", "87654321.15"],
    ["2", "Чижова", "7700000001", "04.02.2021", "12.5%", "40"],
]


def staff_workbook():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Гараж"
    sheet.append(["Список водителей"])
    sheet.append(["№", "Водитель", None, "Принят", "Доля", "Сумма"])
    sheet.append([None, "Фамилия", "ИНН"])
    sheet.append([1, "Сычёв", 105000001, datetime.date(2021, 2, 3), 0.07, 87654321.15])
    sheet.append([2, "Чижова", 7700000001, datetime.date(2021, 2, 4), 0.125, 40])
    for merged in ("A1:F1", "A2:A3", "B2:C2"):
        sheet.merge_cells(merged)
    for row in (4, 5):
        sheet.cell(row, 3).number_format = "0000000000"
        sheet.cell(row, 5).number_format = "0%"
        sheet.cell(row, 6).number_format = "#,##0"
    sheet.row_dimensions[5].hidden = True
    sheet.column_dimensions["C"].hidden = True
    sheet["B4"].comment = Comment("Позвонить Ладе", "Ян Грачёв")
    sheet.oddFooter.left.text = "Исп. Дроздова"
    sheet.oddFooter.right.text = "Страница &P из &N"
    Image.new("RGB", (9, 9)).save(picture := io.BytesIO(), "PNG")
    sheet.add_image(SheetImage(picture), "H1")
    secret = workbook.create_sheet("Долги")
    secret.sheet_state = "hidden"
    secret["C3"] = "Должен Стрижов"
    workbook.properties.creator = "Ия Зябликова"
    workbook.defined_names["Куратор"] = DefinedName("Куратор", attr_text='"Лев Щеглов"')
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def sheet_parts(rows, after=""):
    sheets = '<sheets><sheet name="Л" r:id="r1"/></sheets>'
    content = f'<dimension ref="A1"/><sheetData>{rows}</sheetData>{after}'
    return {
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" {NAMESPACES}>{sheets}</workbook>',
        "xl/_rels/workbook.xml.rels": relate(("worksheet", "sheet.xml"), ("sharedStrings", "sharedStrings.xml")),
        "xl/sheet.xml": f'<worksheet xmlns="{MAIN}">{content}</worksheet>',
    }


def read(parts):
    return read_workbook(zip_parts(parts), "xlsx")


@pytest.mark.parametrize("format", ["xlsx", *(pytest.param(name, marks=needs_libreoffice) for name in ("xls", "ods"))])
def test_every_format_gives_the_whole_workbook(format, tmp_path):
    data = staff_workbook()
    document = read_workbook(data if format == "xlsx" else save_as(data, "xlsx", format, tmp_path), format)
    [table] = table_blocks(document)
    assert (table.rows, table.row_numbers, table.place) == (STAFF, [2, 4, 5], "sheet 1")
    assert document.blocks[:2] == [
        Paragraph("Гараж", "sheet 1", "heading", 1),
        Paragraph("Список водителей", "sheet 1"),
    ]
    assert {"Позвонить Ладе", "Исп. Дроздова", "Долги", "Должен Стрижов"} <= set(shown(document))
    assert Omitted("picture", "sheet 1") in document.blocks
    assert not any("Страница" in text for text in shown(document))
    assert Field("author", "Ия Зябликова", "properties", hidden=True) in document.blocks


def test_comment_authors_and_named_constants_are_fields():
    blocks = read_workbook(staff_workbook(), "xlsx").blocks
    assert Field("author", "Ян Грачёв", "sheet 1 comments") in blocks
    assert Field("Куратор", "Лев Щеглов", "defined names") in blocks


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("<c><f>SUM(B1:B2)</f><v/></c>", ["=SUM(B1:B2)"]),
        ("<c><f>1+1</f><v>2</v></c>", ["2"]),
        ('<c t="str"><f>A9</f><v></v></c>', []),
        ('<c t="e"><v>#N/A</v></c>', ["#N/A"]),
        ('<c t="b"><v>1</v></c>', ["TRUE"]),
        ('<c t="d"><v>2021-02-03T00:00:00</v></c>', ["03.02.2021"]),
        ('<c t="inlineStr"><is><t>Лев_x000D_Сычёв_xD83D__xDE00_</t></is></c>', ["Лев\nСычёв😀"]),
        ('<c t="inlineStr"><is><r><t>Сы</t></r><r><t>чёв</t></r><rPh><t>x</t></rPh></is></c>', ["Сычёв"]),
        ('<c r="A1"><f t="shared" si="0">A2*2</f></c><c r="B1"><f t="shared" si="0"/></c>', ["=A2*2", "=B2*2"]),
    ],
)
def test_cell_is_read(cell, expected):
    assert shown(read(sheet_parts(f"<row>{cell}</row>")))[1:] == expected


def test_1c_export_with_another_letter_case_and_no_styles_is_read():
    parts = sheet_parts('<row><c t="s" s="7"><v>0</v></c></row>')
    parts["xl/SharedStrings.xml"] = f'<sst xmlns="{MAIN}"><si><t>Сычёв</t></si></sst>'
    assert shown(read(parts)) == ["Л", "Сычёв"]


def test_strict_workbook_is_read():
    strict = "http://purl.oclc.org/ooxml/spreadsheetml/main"
    parts = {name: xml.replace(MAIN, strict) for name, xml in sheet_parts("<row><c><v>5</v></c></row>").items()}
    assert shown(read(parts)) == ["Л", "5"]


def test_far_corner_rows_out_of_order_and_values_under_a_merge_are_kept():
    rows = '<row r="1048576"><c r="XFD1048576"><v>3</v></c></row><row r="1"><c><v>1</v></c><c><v>2</v></c></row>'
    [table] = table_blocks(read(sheet_parts(rows, '<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>')))
    assert (table.rows, table.column_numbers) == ([["1", "2", ""], ["", "", "3"]], [1, 2, 16384])


def test_drawings_threads_and_links_are_read():
    parts = sheet_parts('<row><c t="str"><f>HYPERLINK("tel:5550101")</f><v>звонок</v></c></row>')
    parts["xl/_rels/workbook.xml.rels"] = relate(("worksheet", "sheet.xml"), ("person", "people.xml"))
    parts["xl/_rels/sheet.xml.rels"] = relate(
        ("drawing", "d.xml"),
        ("threadedComment", "t.xml"),
        ("hyperlink", "mailto:lev@example.org"),
        ("vmlDrawing", "v.vml"),
    )
    parts["xl/d.xml"] = "<wsDr><grpSp><sp><txBody><p><r><t>Сверил Ёж</t></r></p></txBody></sp><pic/></grpSp></wsDr>"
    parts["xl/v.vml"] = "<xml><v:textbox><div>Отчёт<br>Льва</div></v:textbox><v:textbox/><x:Row>4</x:Row></xml>"
    parts["xl/people.xml"] = '<personList><person id="1" displayName="Ия Чиж"/></personList>'
    parts["xl/t.xml"] = '<c><threadedComment personId="1"><text>Верно?</text></threadedComment></c>'
    document = read(parts)
    assert shown(document) == ["Л", "звонок", "author", "Ия Чиж", "Верно?", "Сверил Ёж", "Отчёт Льва"]
    assert hidden(document) == ["tel:5550101", "mailto:lev@example.org"]
    assert Omitted("picture", "sheet 1") in document.blocks


@pytest.mark.parametrize(
    "sheet",
    [
        "<worksheet><sheetData><row>",
        '<worksheet><row><c t="s"><v>9</v></c></row></worksheet>',
        '<!DOCTYPE w [<!ENTITY e "Сычёв">]><worksheet><row><c t="str"><v>&e;</v></c></row></worksheet>',
    ],
)
def test_sheet_that_cannot_be_read_whole_is_reported(sheet):
    assert read(sheet_parts("") | {"xl/sheet.xml": sheet}).blocks[1:] == [Unread(Cause.BROKEN, "sheet 1")]


@pytest.mark.parametrize("format", ["xlsx", "xls", "xlsb", "ods"])
def test_cut_file_is_refused(format):
    assert refusal(staff_workbook()[:900], format, reader=read_workbook) is Cause.BROKEN


@pytest.mark.parametrize("limit", ["MAX_UNZIPPED_BYTES", "MAX_ARCHIVE_PARTS"])
def test_package_past_a_limit_is_refused(limit, monkeypatch):
    monkeypatch.setattr(ooxml, limit, 2)
    assert refusal(staff_workbook(), "xlsx", reader=read_workbook) is Cause.TOO_LARGE


def test_xlsb_values_are_read_and_its_comments_reported():
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def string(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    cells = record(6, bytes(8) + string("Сычёв")) + record(5, struct.pack("<IId", 1, 0, 79005550101))
    parts = {
        "_rels/.rels": relate(("officeDocument", "xl/workbook.bin")),
        "xl/workbook.bin": record(156, bytes(8) + string("r1") + string("Л")) + record(144) + record(132),
        "xl/_rels/workbook.bin.rels": relate(("worksheet", "worksheets/sheet1.bin")),
        "xl/worksheets/sheet1.bin": record(148, bytes(16)) + record(145) + record(0, bytes(25)) + cells + record(146),
        "xl/worksheets/_rels/sheet1.bin.rels": relate(("comments", "../comments1.bin")),
    }
    document = read_workbook(zip_parts(parts), "xlsb")
    assert shown(document) == ["Л", "Сычёв", "79005550101"]
    assert Unread(Cause.UNSUPPORTED, "workbook comments") in document.blocks


def ods(rows):
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = f"<office:body><office:spreadsheet><table:table>{rows}</table:table></office:spreadsheet></office:body>"
    return zip_parts({"content.xml": f"<office:document-content {names}>{body}</office:document-content>"})


def test_ods_repeats_cost_nothing_when_empty_and_are_limited_when_filled():
    row = (
        '<table:table-row table:number-rows-repeated="1000000">'
        '<table:table-cell table:number-columns-repeated="16000">{}</table:table-cell></table:table-row>'
    )
    assert shown(read_workbook(ods(row.format("")), "ods")) == []
    assert refusal(ods(row.format("<text:p>1</text:p>")), "ods", reader=read_workbook) is Cause.TOO_LARGE


def test_ods_with_a_password_is_refused_as_such():
    data = zip_parts({"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>", "content.xml": "x"})
    assert refusal(data, "ods", reader=read_workbook) is Cause.ENCRYPTED

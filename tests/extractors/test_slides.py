from extractors.causes import Cause
from extractors.document import Omitted, Paragraph, Unread
from extractors.slides import read_pptx
from tests.extractors.office_files import NAMESPACES, relate, zip_parts
from tests.extractors.reading import shown, table_blocks


def text(words, settings=""):
    return f"<a:p><a:pPr>{settings}</a:pPr><a:r><a:t>{words}</a:t></a:r></a:p>"


def shape(paragraphs, role=None):
    placeholder = f'<p:ph type="{role}"/>' if role else ""
    return f"<p:sp><p:nvSpPr><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr><p:txBody>{paragraphs}</p:txBody></p:sp>"


def slide(shapes):
    return f"<p:sld {NAMESPACES}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>"


def read(first, links=(), **parts):
    """A show of two slides, stored in the other order."""
    order = '<p:sldIdLst><p:sldId r:id="r2"/><p:sldId r:id="r1"/></p:sldIdLst>'
    parts = {
        "ppt/presentation.xml": f"<p:presentation {NAMESPACES}>{order}</p:presentation>",
        "ppt/_rels/presentation.xml.rels": relate(("slide", "a.xml"), ("slide", "b.xml"), ("commentAuthors", "u.xml")),
        "ppt/a.xml": slide(shape(text("Конец"))),
        "ppt/b.xml": first,
        "ppt/_rels/b.xml.rels": relate(*links),
    } | {f"ppt/{name}.xml": xml for name, xml in parts.items()}
    return read_pptx(zip_parts(parts))


def test_slides_come_in_show_order_with_the_title_first_and_groups_opened():
    group = f"<p:grpSp>{shape(text('раз', '<a:buAutoNum/>') + text('два', '<a:buAutoNum/>'))}<p:pic/></p:grpSp>"
    assert read(slide(group + shape(text("План"), "title") + shape(text("1"), "sldNum"))).blocks == [
        Paragraph("План", "slide 1", "heading", 2),
        Paragraph("раз", "slide 1", "item", 0, "1."),
        Paragraph("два", "slide 1", "item", 0, "2."),
        Omitted("picture", "slide 1"),
        Paragraph("Конец", "slide 2"),
    ]


def test_table_keeps_its_cells():
    rows = [["Фамилия", "Оклад"], ["Сыч", "100"]]
    xml = "".join(f"<a:tr>{''.join(f'<a:tc>{text(cell)}</a:tc>' for cell in row)}</a:tr>" for row in rows)
    assert [table.rows for table in table_blocks(read(slide(f"<a:tbl>{xml}</a:tbl>")))] == [rows]


def test_diagrams_notes_comments_and_template_text_are_read():
    document = read(
        slide('<a:relIds r:dm="r1"/>'),
        [("diagramData", "d.xml"), ("notesSlide", "n.xml"), ("comments", "c.xml"), ("slideLayout", "l.xml")],
        d=f"<dataModel {NAMESPACES}><pt><t>{text('Директор Ёж')}</t></pt></dataModel>",
        n=slide(shape(text("Спросить Льва"), "body")),
        c='<cmLst><cm authorId="0"><text>Верно?</text></cm></cmLst>',
        u='<list><cmAuthor id="0" name="Ия Чиж"/></list>',
        l=slide(shape(text("Образец заголовка"), "title") + shape(text("Гараж"))),
    )
    assert shown(document) == ["Директор Ёж", "Спросить Льва", "author", "Ия Чиж", "Верно?", "Конец", "Гараж"]


def test_damaged_slide_is_reported_and_the_rest_read():
    assert read("<p:sld").blocks == [Unread(Cause.BROKEN, "slide 1"), Paragraph("Конец", "slide 2")]

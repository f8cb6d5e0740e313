from markdown_it import MarkdownIt

from extractors.document import Document, Field, Omitted, Paragraph, Table
from pipeline.writers.markdown import render

HOSTILE = "<img src=x> a|b *c* _d_ `e` [f](g) &amp; \\|"


def html_of(*blocks):
    document = Document("docx", blocks)
    return MarkdownIt().enable("table").render(render(document, list(document.texts())).text)


def test_users_text_stays_text():
    html = html_of(
        Paragraph(HOSTILE, "page 1"),
        Paragraph(HOSTILE, "page 1", "heading", 2),
        Field("ключ", HOSTILE, "page 1"),
        Table([["x", "y"], [HOSTILE, "z"]], "page 1"),
    )
    assert html.count(HOSTILE.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")) == 4
    assert html.count("<td>") == 2


def test_text_does_not_become_a_heading_or_a_quote():
    assert html_of(Paragraph("# раз\n> два\n===", "page 1")) == "<p># раз\n&gt; два\n===</p>\n"


def test_lists_nest_and_hidden_blocks_stay_out():
    html = html_of(
        Paragraph("раз", "page 1", "item", 0, "1."),
        Paragraph("два", "page 1", "item", 1),
        Paragraph("удалено", "page 1", hidden=True),
        Omitted("picture", "page 1"),
    )
    assert html.replace("\n", "") == "<ol><li>раз<ul><li>два</li></ul></li></ol><p>[изображение]</p>"

import io

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from extractors.causes import Cause, Unreadable
from extractors.document import Field, Omitted
from extractors.pdf import read_pdf
from tests.extractors.pdfs import HEIGHT, PROSE, Pdf, text_pdf, wrap
from tests.extractors.reading import hidden, published, tables


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", Cause.BROKEN),
        (text_pdf(PROSE)[:900], Cause.BROKEN),
        (Pdf(encrypt="secret").text("Текст").save(), Cause.ENCRYPTED),
    ],
    ids=["empty", "cut short", "password"],
)
def test_file_that_cannot_be_opened(data, cause):
    with pytest.raises(Unreadable) as refusal:
        read_pdf(data)
    assert refusal.value.cause is cause


def test_too_many_pages(monkeypatch):
    monkeypatch.setattr("extractors.pdf.MAX_PAGES", 1)
    with pytest.raises(Unreadable) as refusal:
        read_pdf(Pdf().text("Один").page().text("Два").save())
    assert refusal.value.cause is Cause.TOO_LARGE


def test_owner_password_alone_is_no_obstacle():
    assert published(read_pdf(Pdf(encrypt=StandardEncryption("", "owner")).text("Текст").save())) == "Текст"


def test_blank_page_is_no_gap():
    assert len(read_pdf(Pdf().page().text("Текст").save()).blocks) == 1


def test_form_value_is_named_by_label_then_tooltip_then_name():
    pdf = Pdf().text("Фамилия:").text("Согласен", x=80, y=400)
    form = pdf.canvas.acroForm
    form.textfield(name="f1", tooltip="unused", value="Tuchkova", x=150, y=HEIGHT - 105, height=18)
    form.textfield(name="f2", tooltip="Phone", value="555-01-02", x=150, y=HEIGHT - 205, height=18)
    form.textfield(name="passport", value="2800 123456", x=150, y=HEIGHT - 305, height=18)
    form.textfield(name="empty", x=150, y=HEIGHT - 355, height=18)
    form.checkbox(name="c1", checked=True, x=60, y=HEIGHT - 402, size=12)
    assert [(block.name, block.value) for block in read_pdf(pdf.save()).blocks] == [
        ("Фамилия", "Tuchkova"),
        ("Phone", "555-01-02"),
        ("passport", "2800 123456"),
        ("Согласен", "☑"),
    ]


def test_form_value_in_a_table_goes_into_its_cell():
    pdf = Pdf().text("Фамилия")
    pdf.canvas.grid([55, 145, 300], [HEIGHT - 84, HEIGHT - 108])
    pdf.canvas.acroForm.textfield(name="f1", value="Tuchkova", x=150, y=HEIGHT - 105, height=18)
    assert tables(read_pdf(pdf.save())) == [[["Фамилия", "Tuchkova"]]]


def test_comment_is_published_and_side_parts_are_only_learned():
    pdf = Pdf().text("Текст")
    pdf.canvas.setAuthor("Аглая Тучкова")
    pdf.canvas.textAnnotation("Спросить Шелепова", Rect=(10, 10, 30, 30))
    pdf.canvas.linkURL("mailto:miron%40mail.example", (60, 700, 100, 720))
    pdf.canvas.bookmarkPage("start")
    pdf.canvas.addOutlineEntry("Дело Ястребцова", "start")
    document = read_pdf(pdf.save())
    assert published(document) == "Текст Спросить Шелепова"
    assert Field("author", "Аглая Тучкова", "properties", hidden=True) in document.blocks
    assert {"mailto:miron@mail.example", "Дело Ястребцова"} < set(hidden(document))


def test_picture_and_attachment_leave_placeholders():
    pdf = Pdf().text("\n".join(wrap(PROSE))).picture(Image.new("L", (20, 20), 90), 60, 200, 80, 100)
    saved = io.BytesIO()
    with pypdfium2.PdfDocument(pdf.save()) as container:
        container.new_attachment("list.txt").set_data(b"text")
        container.save(saved)
    assert read_pdf(saved.getvalue()).blocks[1:] == [Omitted("picture", "page 1"), Omitted("object", "attachment 1")]


@pytest.mark.parametrize("way", ["mode", "white", "tiny", "off the page"])
def test_invisible_text_is_hidden(way):
    pdf = Pdf().text("Открытый текст")
    pdf.canvas.setFillGray(1 if way == "white" else 0)
    options = {"mode": {"mode": 3}, "tiny": {"size": 0.5}, "off the page": {"x": -300}}.get(way, {})
    document = read_pdf(pdf.text("Аглая Тучкова", y=200, **options).save())
    assert (published(document), hidden(document)) == ("Открытый текст", ["Аглая Тучкова"])


def test_text_under_a_black_box_is_hidden_and_white_on_black_is_not():
    pdf = Pdf().text("Истец").text("Тучкова", x=96)
    pdf.canvas.rect(94, HEIGHT - 104, 50, 15, fill=1)
    pdf.canvas.rect(55, HEIGHT - 204, 100, 15, fill=1)
    pdf.canvas.setFillGray(1)
    document = read_pdf(pdf.text("Решение", y=200).save())
    assert (published(document), hidden(document)) == ("Истец ███ Решение", ["Тучкова"])

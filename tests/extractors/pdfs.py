"""Builders of sample PDFs and scans. Positions are in points from the top left corner of an A4 page."""

import io

import font_roboto
import pypdfium2
import pytest
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import LongTable, SimpleDocTemplate
from reportlab.platypus import Paragraph as Flowing

from extractors.ocr import ocr_available

WIDTH, HEIGHT = A4
registerFont(TTFont("Plain", font_roboto.font_files["Roboto"]))
registerFont(TTFont("Bold", font_roboto.font_files["RobotoBold"]))

needs_ocr = pytest.mark.skipif(not ocr_available(), reason="Tesseract with Russian is not installed")

PROSE = (
    "Настоящим подтверждаем, что Аглая Северьяновна Тучкова передала комплект документов представителю "
    "заказчика Мирону Львовичу Ястребцову, а тот принял их без замечаний и обещал вернуть подписанный акт "
    "до конца следующей недели."
)


class Pdf:
    """A PDF drawn by hand. Each method returns the builder, and `canvas` is there for the rest."""

    def __init__(self, **options):
        self._buffer = io.BytesIO()
        self.canvas = Canvas(self._buffer, pagesize=A4, **options)
        for clear in (self.canvas.setAuthor, self.canvas.setTitle, self.canvas.setSubject):
            clear("")

    def text(self, text, x=60, y=100, size=11, font="Plain", **options):
        """Each line of the text goes under the one before."""
        self.canvas.setFont(font, size)
        for index, line in enumerate(text.split("\n")):
            self.canvas.saveState()
            self.canvas.drawString(x, HEIGHT - y - 1.3 * size * index, line, **options)
            self.canvas.restoreState()
        return self

    def rows(self, rows, xs, y=100):
        """Cells side by side, drawn line by line. One that starts with # is bold."""
        for index, row in enumerate(rows):
            for x, cell in zip(xs, row, strict=True):
                if cell:
                    self.text(cell.lstrip("#"), x, y + 15 * index, font="Bold" if cell[0] == "#" else "Plain")
        return self

    def picture(self, image, x=0, y=0, width=WIDTH, height=HEIGHT):
        self.canvas.drawImage(ImageReader(image), x, HEIGHT - y - height, width, height)
        return self

    def page(self):
        self.canvas.showPage()
        return self

    def save(self):
        self.canvas.save()
        return self._buffer.getvalue()


def wrap(text, width=475):
    return simpleSplit(text, "Plain", 11, width)


def text_pdf(text):
    """One page, with each line of the text as a paragraph."""
    return Pdf().text("\n\n".join("\n".join(wrap(line)) for line in text.split("\n"))).save()


def table_pdf(rows, widths, style=(), size=9, ruled=True, **options):
    """A table whose cells wrap, on as many pages as it needs."""
    font = ParagraphStyle("cell", fontName="Plain", fontSize=size, leading=1.25 * size)
    cells = [[Flowing(cell, font) for cell in row] for row in rows]
    rules = [("GRID", (0, 0), (-1, -1), 0.5, "black")] if ruled else []
    table = LongTable(cells, widths, style=[("VALIGN", (0, 0), (-1, -1), "TOP"), *rules, *style], **options)

    def number_page(canvas, document):
        canvas.drawString(WIDTH / 2, 30, str(document.page))

    buffer = io.BytesIO()
    document = SimpleDocTemplate(buffer, pagesize=A4, author="", title="", subject="")
    document.build([table], onFirstPage=number_page, onLaterPages=number_page)
    return buffer.getvalue()


def scan_of(data, dpi=200):
    """The first page as a grey picture."""
    with pypdfium2.PdfDocument(data) as pdf:
        return pdf[0].render(dpi / 72).to_pil().convert("L")

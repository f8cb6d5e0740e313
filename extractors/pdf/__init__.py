"""PDF files. `pages` decides what each page says, and `layout/` puts it in reading order."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from extractors.causes import Cause, Unreadable
from extractors.document import Document
from extractors.limits import MAX_PAGES

if TYPE_CHECKING:
    import pypdfium2

    from extractors.pdf.model import Sheet

# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()


def read_pdf(data: bytes) -> Document:
    import pypdfium2 as pdfium

    from extractors.pdf.annotations import read_side_parts
    from extractors.pdf.layout.reading_order import lay_out

    with _PDFIUM:
        try:
            pdf = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
            raise Unreadable(Cause.ENCRYPTED if locked else Cause.BROKEN) from None
        with closing(pdf):
            if len(pdf) > MAX_PAGES:
                raise Unreadable(Cause.TOO_LARGE)
            if pdf.get_formtype() == pdfium.raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
            return Document("pdf", [*lay_out(_sheets(pdf)), *read_side_parts(pdf)])


def _sheets(pdf: pypdfium2.PdfDocument) -> Iterator[Sheet]:
    import pypdfium2 as pdfium

    from extractors.pdf.model import withheld
    from extractors.pdf.pages import PageReader

    reader = PageReader()
    for index in range(len(pdf)):
        place = f"page {index + 1}"
        try:
            with closing(pdf[index]) as page:
                sheets = reader.read(page, place)
        except pdfium.PdfiumError:
            sheets = [withheld(Cause.BROKEN, place)]
        yield from sheets

"""PDF files."""

from __future__ import annotations

from extractors.causes import Cause, Unreadable
from extractors.document import Block, Document, Paragraph, Unread


def read_pdf(data: bytes) -> Document:
    import pypdfium2 as pdfium

    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        raise Unreadable(Cause.ENCRYPTED if error.err_code == 4 else Cause.BROKEN) from None
    blocks: list[Block] = []
    with pdf:
        for number, page in enumerate(pdf, 1):
            text = page.get_textpage().get_text_range().replace("\ufffe", "")
            if not text.strip() or any(char < " " and char not in "\r\n\t" for char in text):
                blocks.append(Unread(Cause.NEEDS_OCR, f"page {number}"))
            else:
                blocks += [Paragraph(line, f"page {number}") for line in text.splitlines()]
    return Document("pdf", blocks)

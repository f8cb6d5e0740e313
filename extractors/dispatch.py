"""Hands a file to its reader, and keeps whatever goes wrong there from quoting the file."""

import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePosixPath

from extractors.binary import is_mostly_raw
from extractors.causes import Cause, Unreadable
from extractors.clean import clean_document, report_gaps
from extractors.document import Document
from extractors.encoding import decode
from extractors.limits import MAX_FILE_BYTES
from extractors.sniff import BINARY_EXTENSIONS, sniff_binary
from extractors.text.plain import read_plain

# Warning filters and the logging switch belong to the whole process, and PDFium is not thread-safe either.
_ONE_AT_A_TIME = threading.RLock()


def extract(data: bytes, name: str) -> Document:
    """Read a file of any supported format. Raises `Unreadable`, or `MemoryError`, and nothing else."""
    return _extract(data, name)


def read_text(text: str) -> Document:
    """Read a string that is Markdown or plain text."""
    return report_gaps(read_plain(text, "md"))


def _extract(data: bytes, name: str) -> Document:
    try:
        with _silence():
            return report_gaps(_read(data, PurePosixPath(name).suffix[1:].lower()))
    except Unreadable as error:
        cause = error.cause
    except MemoryError:
        raise
    except RecursionError:
        cause = Cause.TOO_DEEP
    except Exception:
        cause = Cause.BROKEN
    # Raised out here, so that the parser's exception is not kept as its context.
    raise Unreadable(cause)


def _read(data: bytes, extension: str) -> Document:
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(Cause.TOO_LARGE)
    if format := sniff_binary(data):
        return clean_document(_read_binary(data, format))
    text = decode(data)
    if is_mostly_raw(text):
        raise Unreadable(Cause.BROKEN if extension in BINARY_EXTENSIONS else Cause.UNSUPPORTED)
    return read_plain(text, "md" if extension == "md" else "txt")


def _read_binary(data: bytes, format: str) -> Document:
    document: Document
    match format:
        case "pdf":
            document = import_module("extractors.pdf").read_pdf(data)
        case "docx":
            document = import_module("extractors.word").read_docx(data)
        case "pptx":
            document = import_module("extractors.slides").read_pptx(data)
        case "doc" | "odt":
            document = import_module("extractors.libreoffice").read_converted(data, format)
        case "xlsx" | "xls" | "xlsb" | "ods":
            document = import_module("extractors.sheets").read_workbook(data, format)
        case _:
            document = import_module("extractors.image").read_image(data)
    return document


@contextmanager
def _silence() -> Iterator[None]:
    """Libraries put cell values and pieces of the file into their warnings and log records."""
    with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
        before = logging.root.manager.disable
        logging.disable(logging.CRITICAL)
        try:
            yield
        finally:
            logging.disable(before)

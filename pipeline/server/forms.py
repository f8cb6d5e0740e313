"""The page's forms, read in memory."""

from __future__ import annotations

import sys
from typing import Annotated

from fastapi import Depends
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from pipeline.server.refusals import Refusal

_MALFORMED = "the form is not one that the page sends; reload the page"


class _MemoryParser(MultiPartParser):
    # By default an upload past 1 MB goes to the system's temporary folder. The guard bounds the size.
    spool_max_size = sys.maxsize


class Form:
    def __init__(self, data: FormData) -> None:
        self._data = data

    def text(self, name: str) -> str:
        """A browser sends every line break as CRLF."""
        return "".join(self.texts(name)[:1]).replace("\r\n", "\n")

    def texts(self, name: str) -> list[str]:
        return [value for value in self._data.getlist(name) if isinstance(value, str)]

    def number(self, name: str) -> int:
        text = self.text(name)
        return int(text) if text.isdecimal() and len(text) < 16 else 0

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]

    def file(self, name: str) -> tuple[bytes, str] | None:
        upload = self._data.get(name)
        return (upload.file.read(), upload.filename) if isinstance(upload, UploadFile) and upload.filename else None


async def _read_form(request: Request) -> Form:
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise Refusal(400, "invalid", _MALFORMED)
    try:
        return Form(await _MemoryParser(request.headers, request.stream(), max_part_size=sys.maxsize).parse())
    except (MultiPartException, ValueError):
        raise Refusal(400, "invalid", _MALFORMED) from None


Posted = Annotated[Form, Depends(_read_form)]

"""A page's text layer as words with positions."""

from __future__ import annotations

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.pdf.frame import Frame
from extractors.pdf.model import ASCENT, Word

_BOLD = re.compile(r"bold|black|heavy|demi", re.IGNORECASE)
_SPACES = [ord(char) for char in " \t\r\n\xa0\u2002\u2003\u2007\u2009\u202f\u3000"]
_LINE_END_HYPHEN = 0xFFFE
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", chr(_LINE_END_HYPHEN): "-"})


class _Style(NamedTuple):
    font: str
    bold: bool
    size: float
    angle: int
    painted: bool
    pale: bool


@dataclass(frozen=True, slots=True)
class Layer:
    frame: Frame
    painted: list[Word]
    unpainted: list[Word]
    """Invisible by their drawing mode, as an OCR layer is."""
    has_pale: bool
    """Some text is white, so it shows only if something darker lies behind it."""


def read_layer(page: pdfium.PdfPage) -> Layer:
    """A character whose font does not say what it means comes back as U+FFFD."""
    textpage = page.get_textpage()
    try:
        return _read_words(page, textpage.raw, _characters(textpage))
    finally:
        textpage.close()


def _read_words(page: pdfium.PdfPage, handle: Any, text: str) -> Layer:
    boxes = _boxes(handle, len(text))
    starts, ends = _word_limits(text, boxes)
    styles = _styles(handle, starts)
    frame = Frame(page.get_bbox(), _main_rotation(styles, page.get_rotation()))
    painted: list[Word] = []
    unpainted: list[Word] = []
    x, y = ctypes.c_double(), ctypes.c_double()
    firsts, lasts = boxes[starts].tolist(), boxes[[end - 1 for end in ends]].tolist()
    for start, end, style, first, last in zip(starts, ends, styles, firsts, lasts, strict=True):
        head, tail = frame.box(*first), frame.box(*last)
        angle = (style.angle - frame.rotation) % 360
        size = style.size
        if angle:
            baseline = (head.top + tail.bottom) / 2
        else:
            raw.FPDFText_GetCharOrigin(handle, start, x, y)
            baseline = frame.point(x.value, y.value)[1]
            if head.height > 3 * size:  # A bitmap font states its size in units of its own.
                size = head.height / ASCENT
        content = text[start:end].translate(_LIGATURES)
        if raw.FPDFText_HasUnicodeMapError(handle, (start + end) // 2) == 1:
            content = "\ufffd" * len(content)
        spaced = text[end : end + 1] in (" ", "\xa0") and not raw.FPDFText_IsGenerated(handle, end)
        x0, x1 = min(head.x0, tail.x0), max(head.x1, tail.x1)
        word = Word(content, x0, x1, baseline, size, start, head.width, spaced, style.bold, style.font, angle)
        (painted if style.painted else unpainted).append(word)
    return Layer(frame, painted, unpainted, any(style.pale for style in styles))


def _characters(textpage: pdfium.PdfTextPage) -> str:
    """One character for each of PDFium's indices. Its own text leaves out control codes, and then is of no use."""
    count, handle = textpage.count_chars(), textpage.raw
    text: str = textpage.get_text_range(errors="replace") if count else ""
    if len(text) == count:
        return text
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
    return "".join(
        chr(_LINE_END_HYPHEN) if code == 2 and raw.FPDFText_IsHyphen(handle, index) == 1 else _character(code)
        for index, code in enumerate(codes)
    )


def _character(code: int) -> str:
    if 0xD800 <= code <= 0xDFFF:  # Half of an emoji.
        return " "
    return chr(code) if 0 < code <= 0x10FFFF else "\ufffd"


def _boxes(handle: Any, count: int) -> Any:
    """Left, top, right and bottom of each character."""
    rects = (raw.FS_RECTF * count)()
    get_box = raw.FPDFText_GetLooseCharBox
    for index, rect in enumerate(rects):
        get_box(handle, index, rect)
    return np.nan_to_num(np.frombuffer(rects, np.float32).reshape(count, 4)).clip(-1e6, 1e6)


def _word_limits(text: str, boxes: Any) -> tuple[list[int], list[int]]:
    """A word ends at a space, at a line-end hyphen, and where the next character is drawn somewhere else."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    solid = ~np.isin(codes, _SPACES)
    left, top, right, bottom = boxes.T
    extent = np.maximum(right - left, top - bottom)
    across = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    down = np.maximum(bottom[1:] - top[:-1], bottom[:-1] - top[1:])
    near = np.maximum(across, down) < 0.7 * np.maximum(extent[1:], extent[:-1]) + 0.01
    # A footnote's number must not lengthen the name or the phone before it.
    height, digit = top - bottom, (codes >= ord("0")) & (codes <= ord("9"))
    smaller = (digit[1:] & (height[1:] < 0.72 * height[:-1])) | (digit[:-1] & (height[:-1] < 0.72 * height[1:]))
    near &= ~(smaller & (left[1:] > left[:-1] + 0.2 * extent[:-1]))
    joined = solid[1:] & solid[:-1] & near & (codes[:-1] != _LINE_END_HYPHEN)
    starts = np.flatnonzero(solid & ~np.append(False, joined))
    ends = np.flatnonzero(solid & ~np.append(joined, False)) + 1
    return starts.tolist(), ends.tolist()


def _styles(handle: Any, starts: list[int]) -> list[_Style]:
    by_object: dict[bytes, _Style] = {}
    fonts: dict[bytes, tuple[str, bool]] = {}
    matrix = raw.FS_MATRIX()
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    styles = []
    for index in starts:
        owner = raw.FPDFText_GetTextObject(handle, index)
        style = by_object.get(address := bytes(owner))
        if style is None:
            font = raw.FPDFTextObj_GetFont(owner)
            name, bold = fonts.get(bytes(font)) or fonts.setdefault(bytes(font), _describe(font))
            raw.FPDFText_GetMatrix(handle, index, matrix)
            raw.FPDFPageObj_GetFillColor(owner, red, green, blue, alpha)
            mode = raw.FPDFTextObj_GetTextRenderMode(owner)
            stated = raw.FPDFText_GetFontSize(handle, index)
            angle = math.degrees(math.atan2(matrix.b * stated, matrix.a * stated))
            style = by_object[address] = _Style(
                font=name,
                bold=bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
                size=max(abs(stated * matrix.a * matrix.d - stated * matrix.b * matrix.c), 1e-6)
                / max(math.hypot(matrix.a, matrix.b), 1e-6),
                angle=round(angle / 15) * 15 % 360,
                painted=mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE,
                pale=min(red.value, green.value, blue.value) > 240 or alpha.value < 10,
            )
        styles.append(style)
    return styles


def _describe(font: Any) -> tuple[str, bool]:
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = buffer.value.decode("latin-1")
    return name, bool(_BOLD.search(name))


def _main_rotation(styles: list[_Style], stated: int) -> int:
    angles = Counter(style.angle for style in styles if style.angle % 90 == 0)
    return angles.most_common(1)[0][0] if angles else stated

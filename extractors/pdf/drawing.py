"""What a page draws besides text: rules, pictures and dark boxes."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.pdf.frame import Frame
from extractors.pdf.model import Box

_THICKEST_RULE = 3.0
_Matrix = tuple[float, float, float, float, float, float]
_Point = tuple[float, float]


@dataclass(slots=True)
class Drawing:
    rules: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    under_text: int = 0
    """How many of the pictures were drawn before the last text."""
    has_dark_box: bool = False
    curves: int = 0
    """Points of filled curves. Thousands of them may be text turned into outlines."""


def read_drawing(page: pdfium.PdfPage, frame: Frame) -> Drawing:
    drawing, handle = Drawing(), page.raw
    objects = (raw.FPDFPage_GetObject(handle, index) for index in range(raw.FPDFPage_CountObjects(handle)))
    _collect(objects, (1, 0, 0, 1, 0, 0), frame, drawing)
    return drawing


def _collect(objects: Iterator[Any], outer: _Matrix, frame: Frame, drawing: Drawing) -> None:
    for item in objects:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            drawing.under_text = len(drawing.pictures)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(item, _matrix(item, outer), frame, drawing)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            a, b, c, d, e, f = _matrix(item, outer)
            corners = [frame.point(a * x + c * y + e, b * x + d * y + f) for x in (0, 1) for y in (0, 1)]
            box = _bounds(corners)
            (drawing.rules if min(box.width, box.height) <= _THICKEST_RULE else drawing.pictures).append(box)
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            inner = [raw.FPDFFormObj_GetObject(item, index) for index in range(raw.FPDFFormObj_CountObjects(item))]
            _collect(iter(inner), _matrix(item, outer), frame, drawing)


def _matrix(item: Any, outer: _Matrix) -> _Matrix:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, own)
    a, b, c, d, e, f = outer
    return (
        own.a * a + own.b * c,
        own.a * b + own.b * d,
        own.c * a + own.d * c,
        own.c * b + own.d * d,
        own.e * a + own.f * c + e,
        own.e * b + own.f * d + f,
    )


def _add_path(path: Any, matrix: _Matrix, frame: Frame, drawing: Drawing) -> None:
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    outlines, curves = _outlines(path, matrix, frame)
    for outline in outlines:
        if stroked.value:
            sides = map(_bounds, pairwise(outline))
            drawing.rules += [side for side in sides if min(side.width, side.height) < 1]
        if filled.value and len(outline) > 2:
            box = _bounds(outline)
            if min(box.width, box.height) > _THICKEST_RULE:
                drawing.has_dark_box = drawing.has_dark_box or _is_dark(path)
            elif not curves:
                drawing.rules.append(box)
    if filled.value:
        drawing.curves += curves


def _outlines(path: Any, matrix: _Matrix, frame: Frame) -> tuple[list[list[_Point]], int]:
    """The points of each subpath, and how many of them belong to curves."""
    a, b, c, d, e, f = matrix
    x, y = ctypes.c_float(), ctypes.c_float()
    outlines: list[list[_Point]] = []
    curves = 0
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        curves += kind == raw.FPDF_SEGMENT_BEZIERTO
        outlines[-1].append(frame.point(a * x.value + c * y.value + e, b * x.value + d * y.value + f))
    return outlines, curves


def _bounds(points: list[_Point] | tuple[_Point, _Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _is_dark(path: Any) -> bool:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFPageObj_GetFillColor(path, red, green, blue, alpha)
    return max(red.value, green.value, blue.value) < 90

"""One page: which of its text to trust, which to hide, and when to read its picture."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageDraw

from extractors.causes import Unreadable
from extractors.document import Omitted, Paragraph, Unread
from extractors.pdf import soundness
from extractors.pdf.annotations import read_annotations
from extractors.pdf.confidence import count_signs
from extractors.pdf.drawing import Drawing, read_drawing
from extractors.pdf.forms import add_entries
from extractors.pdf.frame import Frame
from extractors.pdf.glyphs import read_layer
from extractors.pdf.layout.joins import join_lines
from extractors.pdf.layout.lines import whole_lines
from extractors.pdf.model import Box, Inset, Sheet, Word
from extractors.pdf.scans import DPI, MOST_PIXELS, Scanner

_SMALLEST_PICTURE = 20
_SMALLEST_TEXT = 1.5
_REDACTED = "███"


class PageReader:
    """Reads the pages of one file. A font found scrambled on one page is suspect on the next."""

    def __init__(self) -> None:
        self._scanner = Scanner()
        self._scrambled: set[str] = set()

    def read(self, page: pdfium.PdfPage, place: str) -> list[Sheet]:
        layer = read_layer(page)
        frame, area = layer.frame, layer.frame.page
        drawing = read_drawing(page, frame)
        annotations = read_annotations(page, frame, place)
        words = soundness.repair(layer.painted)
        unseen = soundness.repair(layer.unpainted)
        pictured = sum(_clip(picture, area).area for picture in drawing.pictures)
        is_scan = pictured > 0.4 * area.area
        if sum(_clip(picture, area).area for picture in drawing.pictures[drawing.under_text :]) > 0.9 * area.area:
            # Some scanners put their OCR in ordinary text and lay the picture over it.
            words, unseen = [], words + unseen
        scrambled = soundness.scrambled_fonts(words, self._scrambled)
        self._scrambled |= scrambled
        may_be_covered = layer.has_pale or drawing.has_dark_box or annotations.may_cover_text
        words, covered = _part_visible(words, area, _render(page, frame, 2) if may_be_covered and words else None)
        unseen += covered
        sheet = Sheet(place, area.width, area.height, words, drawing.rules)
        if scrambled or (not words and not unseen and _draws(drawing)):
            sheets = [self._scanner.read_page(partial(_render, page, frame, DPI / 72), place)]
        elif is_scan and count_signs(unseen) > count_signs(words):
            is_sound = soundness.is_sound_ocr(unseen)
            if is_sound and not (drawing.has_dark_box or annotations.may_cover_text):
                sheet.words, sheets, unseen = words + unseen, [sheet], []
            else:
                sheets = [self._scanner.read_page(partial(_render, page, frame, DPI / 72), place)]
                unseen = unseen if is_sound else []
        elif _is_mostly_picture(words, drawing, pictured, is_scan):
            sheets = self._add_scan(sheet, page, frame)
        else:
            sheet.insets += _placeholders(drawing, area, place)
            sheets = [sheet]
        add_entries(sheets[0], annotations.entries)
        sheets[-1].notes += annotations.notes
        if unseen:
            sheets[-1].notes.append(Paragraph(join_lines(whole_lines(unseen)), place, hidden=True))
        return sheets

    def _add_scan(self, sheet: Sheet, page: pdfium.PdfPage, frame: Frame) -> list[Sheet]:
        """The real text is kept as it is, and OCR reads what is left of the page."""

        def draw() -> Image.Image:
            image = _render(page, frame, DPI / 72)
            scale, pen = image.width / sheet.width, ImageDraw.Draw(image)
            for word in sheet.words:
                x0, top, x1, bottom = (side * scale for side in word.box)
                pen.rectangle((x0 - 2, top - 4, x1 + 2, bottom + 4), fill=255)
            return image

        try:
            scan = self._scanner.read(draw, sheet.place)
        except Unreadable as refusal:
            sheet.insets.append(Inset(Unread(refusal.cause, sheet.place), sheet.height))
            return [sheet]
        if scan is None:
            return [sheet]
        if count_signs(scan.sheet.words) <= 2:
            sheet.insets.append(Inset(Omitted("picture", sheet.place), 0))
        elif scan.moved or abs(scan.sheet.width - sheet.width) > 0.02 * sheet.width:
            return [scan.sheet, sheet]
        else:
            sheet.words += scan.sheet.words
            sheet.rules = scan.sheet.rules
        return [sheet]


def _draws(drawing: Drawing) -> bool:
    return bool(drawing.pictures or drawing.curves or drawing.has_dark_box or len(drawing.rules) > 200)


def _is_mostly_picture(words: list[Word], drawing: Drawing, pictured: float, is_scan: bool) -> bool:
    """A scan with a stamp or a caption on it, or text in outlines. A letterhead behind a full page is neither."""
    if drawing.curves > 3_000 and drawing.curves > 20 * count_signs(words):
        return True
    if not pictured:
        return False
    return (is_scan or len(words) < 5) and sum(word.box.area for word in words) < 0.06 * pictured


def _placeholders(drawing: Drawing, area: Box, place: str) -> list[Inset]:
    shown = [_clip(picture, area) for picture in drawing.pictures]
    return [
        Inset(Omitted("picture", place), box.top)
        for box in shown
        if box.area and max(box.width, box.height) >= _SMALLEST_PICTURE
    ]


def _clip(box: Box, area: Box) -> Box:
    return Box(max(box.x0, area.x0), max(box.top, area.top), min(box.x1, area.x1), min(box.bottom, area.bottom))


def _part_visible(words: list[Word], area: Box, image: Image.Image | None) -> tuple[list[Word], list[Word]]:
    """The words that a person sees and those they do not. Where a word is blacked out, a bar stays."""
    pixels = np.asarray(image) if image else None
    scale = image.width / area.width if image else 1
    visible: list[Word] = []
    unseen: list[Word] = []
    for word in words:
        if word.size < _SMALLEST_TEXT or word.x1 < 0 or word.x0 > area.x1 or not 0 <= word.centre[1] <= area.bottom:
            unseen.append(word)
            continue
        if pixels is not None and not word.angle and any(map(str.isalnum, word.text)):
            # Punctuation at the end may stick out of the box that covers a word.
            x0, x1 = word.x0 + 0.15 * (word.x1 - word.x0), word.x1 - 0.25 * (word.x1 - word.x0)
            top, bottom = word.baseline - 0.55 * word.size, word.baseline
            patch = pixels[
                max(int(top * scale), 0) : int(bottom * scale), max(int(x0 * scale), 0) : int(x1 * scale) + 1
            ]
            if patch.size and np.ptp(patch) < 12:
                unseen.append(word)
                if patch[0, 0] < 90:
                    visible.append(replace(word, text=_REDACTED))
                continue
        visible.append(word)
    return visible, unseen


def _render(page: pdfium.PdfPage, frame: Frame, scale: float) -> Image.Image:
    scale = min(scale, (MOST_PIXELS / max(frame.page.area, 1)) ** 0.5)
    rotation = (frame.rotation - page.get_rotation()) % 360
    image: Image.Image = page.render(scale, rotation, may_draw_forms=False, grayscale=True).to_pil().convert("L")
    return image

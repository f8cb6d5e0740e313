"""A picture of a page into words and rules, which are then laid out like a text layer."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from PIL import Image

from extractors import ocr
from extractors.causes import Cause, Unreadable
from extractors.pdf import bitmap
from extractors.pdf.confidence import SURE, count_signs, doubtful_share, is_poor
from extractors.pdf.model import Box, Sheet, Word, withheld

DPI = 300
MOST_PIXELS = 18_000_000
"""A3 at 300 dpi. A larger page is read at a lower resolution."""
_POINTS = 72 / DPI
_TWINS = "ABCEHKMOPTXaceopxy"
_TO_CYRILLIC = str.maketrans(_TWINS, "АВСЕНКМОРТХасеорху")
_TWIN_WORD = re.compile(rf"\W*[{_TWINS}][{_TWINS}.]*\W*")
_CYRILLIC = re.compile("[а-яА-Я]")
_DESCENDER = re.compile(r"[друфцщДЦЩgjpqy,;()/@|\[\]]")
_ASCENDER = re.compile(r"[А-ЯЁA-Z0-9бёйфbdfhiklt()/№]")


@dataclass(frozen=True, slots=True)
class Scan:
    sheet: Sheet
    moved: bool
    """It was turned or levelled, so its positions are no longer those of the picture."""


class Scanner:
    """Reads the pictured pages of one file, up to the limit."""

    def __init__(self) -> None:
        self._pages_left = ocr.MAX_OCR_PAGES

    def read_page(self, draw: Callable[[], Image.Image], place: str) -> Sheet:
        """A page that has nothing but its picture. If it shows something and no text is found, it is withheld."""
        try:
            scan = self.read(draw, place)
        except Unreadable as refusal:
            return withheld(refusal.cause, place)
        if not scan:
            return Sheet(place, 1, 1)
        return scan.sheet if count_signs(scan.sheet.words) > 2 else withheld(Cause.POOR_SCAN, place)

    def read(self, draw: Callable[[], Image.Image], place: str) -> Scan | None:
        """None for a blank page. Raises `Unreadable` for one that has to be withheld."""
        if not self._pages_left:
            raise Unreadable(Cause.TOO_LARGE)
        image = bitmap.whiten(draw())
        if bitmap.is_blank(image):
            return None
        if not ocr.ocr_available():
            raise Unreadable(Cause.NEEDS_OCR)
        self._pages_left -= 1
        scan = _read_upright(image, place)
        if not scan.sheet.words or is_poor(scan.sheet.words):
            scan = _read_turned(image, scan)
        if doubtful_share(scan.sheet.words) > 0.5:
            raise Unreadable(Cause.POOR_SCAN)
        return scan


def _read_upright(image: Image.Image, place: str) -> Scan:
    skew = bitmap.find_skew(image)
    if skew:
        image = image.rotate(skew, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    image, rules = bitmap.lift_rules(image, DPI)
    has_table = sum(rule.height > rule.width for rule in rules) >= 3
    words = _words(ocr.recognise(image, DPI, as_block=has_table))
    if not words and not has_table:
        words = _words(ocr.recognise(image, DPI, as_block=True))
    boxes = [Box(*(side * _POINTS for side in rule)) for rule in rules]
    return Scan(Sheet(place, image.width * _POINTS, image.height * _POINTS, words, boxes), abs(skew) > 0.3)


def _read_turned(image: Image.Image, upright: Scan) -> Scan:
    """Try a part of the page each way up. Tesseract's own test needs more data and more text than there may be."""
    part = bitmap.busiest_part(image, 3 * DPI)

    def legible(degrees: int) -> int:
        words = _words(ocr.recognise(part.rotate(degrees, expand=True), DPI, as_block=True))
        return count_signs([word for word in words if len(word.text) > 3 and (word.confidence or 0) > SURE + 20])

    degrees = max((0, 90, 180, 270), key=legible)
    if not degrees:
        return upright
    return Scan(_read_upright(image.rotate(degrees, expand=True), upright.sheet.place).sheet, moved=True)


def _words(lines: list[list[ocr.Recognised]]) -> list[Word]:
    words: list[Word] = []
    for line in lines:
        # Tesseract reads a sideways line by itself, with boxes that layout cannot use.
        sideways = 2 * sum(len(found.text) > 3 and found.height > 1.5 * found.width for found in line) > len(line)
        russian = 2 * sum(bool(_CYRILLIC.search(found.text)) for found in line) >= len(line)
        measures = [_measure(found) for found in line]
        size = median(size for size, _ in measures)
        level = median(baseline for _, baseline in measures)
        for found, (_, baseline) in zip(line, measures, strict=True):
            text = found.text.translate(_TO_CYRILLIC) if russian and _TWIN_WORD.fullmatch(found.text) else found.text
            if found.confidence < SURE and not any(map(str.isalnum, text)):
                continue
            x0, x1 = found.left * _POINTS, (found.left + found.width) * _POINTS
            if abs(baseline - level) < 0.5 * size or len(text) < 4:
                baseline = level
            word = Word(text, x0, x1, baseline, size, len(words), confidence=0 if sideways else found.confidence)
            words.append(word)
    return words


def _measure(found: ocr.Recognised) -> tuple[float, float]:
    """The font's size and the baseline, from the box and from which letters reach above and below."""
    below = 0.2 if _DESCENDER.search(found.text) else 0.0
    size = max(found.height * _POINTS / ((0.7 if _ASCENDER.search(found.text) else 0.5) + below), 1)
    return size, (found.top + found.height) * _POINTS - below * size

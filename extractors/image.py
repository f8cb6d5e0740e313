"""PNG, JPEG and TIFF files, read as scans."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from extractors.causes import Cause, Unreadable
from extractors.document import Document
from extractors.limits import MAX_PAGES, MAX_PIXELS

if TYPE_CHECKING:
    from PIL.Image import Image

    from extractors.pdf.model import Sheet

_EXTENSIONS = {"PNG": "png", "JPEG": "jpg", "MPO": "jpg", "TIFF": "tiff"}
_A4_INCHES = 11.7


def read_image(data: bytes) -> Document:
    import PIL.Image

    from extractors.pdf.layout.reading_order import lay_out

    try:
        # Pillow's warnings can quote the file's tags.
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF"]) as image,
        ):
            extension = _EXTENSIONS[str(image.format)]
            blocks = lay_out(_sheets(image))
    except PIL.Image.DecompressionBombError:
        raise Unreadable(Cause.TOO_LARGE) from None
    except (OSError, SyntaxError, EOFError):
        raise Unreadable(Cause.BROKEN) from None
    return Document(extension, blocks)


def _sheets(image: Image) -> Iterator[Sheet]:
    from extractors.pdf.scans import Scanner

    # The further frames of a JPEG are previews.
    count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    if count > MAX_PAGES:
        raise Unreadable(Cause.TOO_LARGE)
    scanner = Scanner()
    for index in range(count):
        image.seek(index)
        yield scanner.read_page(partial(_grey, image), f"page {index + 1}")


def _grey(frame: Image) -> Image:
    """Upright, on white, and at about the resolution that OCR expects."""
    import PIL.Image
    from PIL import ImageOps

    from extractors.pdf.scans import DPI, MOST_PIXELS

    if frame.width * frame.height > MAX_PIXELS:
        raise Unreadable(Cause.TOO_LARGE)
    across, down = (float(value) for value in frame.info.get("dpi", (0, 0)))
    # A fax has half as many rows to the inch as columns.
    stretch = across / down if down > 0 and 1.5 < across / down < 2.5 else 1
    image = ImageOps.exif_transpose(frame)
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda shade: shade * (1 / 256))
    elif image.has_transparency_data:
        image = PIL.Image.alpha_composite(PIL.Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    width, height = image.width, image.height * stretch
    # Cameras and screenshots state no true resolution, so the size is the better guide.
    scale = min(max(_A4_INCHES * DPI / max(width, height), 1), 2.5, (MOST_PIXELS / (width * height)) ** 0.5)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    return image.convert("L").resize(size, PIL.Image.Resampling.BICUBIC)

"""From PDF coordinates to those of the upright page."""

from dataclasses import dataclass

from extractors.pdf.model import Box


@dataclass(frozen=True, slots=True)
class Frame:
    crop: tuple[float, float, float, float]
    rotation: int
    """Degrees clockwise that make the text upright."""

    def point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self.crop
        if self.rotation == 0:
            return x - left, top - y
        if self.rotation == 90:
            return y - bottom, x - left
        if self.rotation == 180:
            return right - x, y - bottom
        return top - y, right - x

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x0, y0), (x1, y1) = self.point(left, bottom), self.point(right, top)
        return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    @property
    def page(self) -> Box:
        return self.box(*self.crop)

"""When OCR is too unsure for its text to be checked."""

from extractors.pdf.model import Word

SURE = 60
"""Tesseract's confidence, from 0 to 100, below which a word is doubtful."""


def doubtful_share(words: list[Word]) -> float:
    """The share of letters and digits that are in doubtful words."""
    doubtful = [word for word in words if word.confidence is not None and word.confidence < SURE]
    return count_signs(doubtful) / max(count_signs(words), 1) if doubtful else 0.0


def is_poor(words: list[Word]) -> bool:
    return doubtful_share(words) > 0.25


def count_signs(words: list[Word]) -> int:
    return sum(char.isalnum() for word in words for char in word.text)

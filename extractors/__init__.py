"""Readers: bytes in, one `Document` out. They know nothing of personal data."""

from extractors.dispatch import extract, read_text
from extractors.encoding import decode

__all__ = ["decode", "extract", "read_text"]

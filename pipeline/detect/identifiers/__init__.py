"""Everything personal that has a format: numbers, contacts, documents, addresses and dates of birth."""

from pipeline.detect.identifiers.announced import find_announced
from pipeline.detect.identifiers.scan import find_identifiers

__all__ = ["find_announced", "find_identifiers"]

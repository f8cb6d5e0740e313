"""What the parts of one workbook share while they are written."""

from __future__ import annotations

from dataclasses import dataclass, field

from extractors.ooxml import Package
from pipeline.writers.native.markup import Copier
from pipeline.writers.native.package import SCHEMAS
from pipeline.writers.native.script import Script
from pipeline.writers.native.sheets.formulas import Formulas

NAMESPACE = {"xmlns": f"{SCHEMAS}/spreadsheetml/2006/main"}


@dataclass(frozen=True, slots=True, repr=False)
class Book:
    source: Package
    script: Script
    copier: Copier
    formulas: Formulas
    left_out: set[str]
    places: dict[str, str] = field(default_factory=dict)
    """Each sheet's area in the script, by its old name in lower case."""

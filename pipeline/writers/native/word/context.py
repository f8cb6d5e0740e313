"""What the parts of one Word file share while they are written."""

from __future__ import annotations

from dataclasses import dataclass, field

from extractors.ooxml import Package
from pipeline.writers.native.markup import Copier
from pipeline.writers.native.script import Script


@dataclass(frozen=True, slots=True, repr=False)
class Context:
    source: Package
    script: Script
    copier: Copier
    hidden_styles: frozenset[str]
    left_out: set[str]
    notes: dict[str, dict[str, int]] = field(default_factory=dict)
    """For footnotes, endnotes and comments, the position of each by its id in the source."""
    margins: dict[str, str] = field(default_factory=dict)
    """The new relationship id of each header and footer, by its part in the source."""

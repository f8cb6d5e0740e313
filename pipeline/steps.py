"""The way of one document. The single-file command, the batch, the daemon and the server all come through here.

    analyse (extract, detect, audit)  ->  learn, recall  ->  produce (mask, render, gate)

`analyse` and `produce` are pure and may run anywhere. `learn` and `recall` belong to the vault's one writer.
"""

from __future__ import annotations

from collections.abc import Sequence

from pipeline.analysis import Analysis, analyse, analyse_document, analyse_or_raise, lesson_of
from pipeline.mask.learn import Known, learn, recall
from pipeline.mask.vault import Vault
from pipeline.outcome import Outcome
from pipeline.production import produce
from pipeline.settings import Settings

__all__ = [
    "Analysis",
    "analyse",
    "analyse_document",
    "analyse_or_raise",
    "finish",
    "lesson_of",
    "process",
    "produce",
    "remember",
]


def process(data: bytes, path: Sequence[str], settings: Settings, vault: Vault) -> Outcome:
    """All steps for one file. `path` ends in the file's name."""
    analysis = analyse(data, path, settings)
    return analysis if isinstance(analysis, Outcome) else finish(analysis, settings, vault)


def finish(analysis: Analysis, settings: Settings, vault: Vault) -> Outcome:
    return produce(analysis, remember(analysis, settings, vault), settings)


def remember(analysis: Analysis, settings: Settings, vault: Vault) -> Known:
    lesson = lesson_of(analysis, settings)
    with vault.transaction():
        learn(lesson, vault)
        return recall(lesson, vault)

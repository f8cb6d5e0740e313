"""The way of one document. The single-file command, the batch, the daemon and the server all come through here.

    analyse (extract, detect)  ->  learn, recall  ->  produce (mask, render, gate)

`analyse` and `produce` are pure and may run anywhere. `learn` and `recall` belong to the vault's one writer.
"""

from __future__ import annotations

from collections.abc import Sequence

from pipeline.analysis import Analysis, analyse, analyse_document, lesson_of
from pipeline.mask.learn import learn, recall
from pipeline.mask.vault import Vault
from pipeline.outcome import Outcome
from pipeline.production import produce
from pipeline.settings import Settings

__all__ = ["Analysis", "analyse", "analyse_document", "finish", "lesson_of", "process", "produce"]


def process(data: bytes, path: Sequence[str], settings: Settings, vault: Vault) -> Outcome:
    """All steps for one file. `path` ends in the file's name."""
    analysis = analyse(data, path, settings)
    return analysis if isinstance(analysis, Outcome) else finish(analysis, settings, vault)


def finish(analysis: Analysis, settings: Settings, vault: Vault) -> Outcome:
    lesson = lesson_of(analysis, settings)
    with vault.transaction():
        learn(lesson, vault)
        known = recall(lesson, vault)
    return produce(analysis, known, settings)

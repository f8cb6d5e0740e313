"""Helpers for tests that run texts through the real steps."""

import re

from pipeline.labels import LABEL
from pipeline.settings import make_settings
from pipeline.steps.single import process
from pipeline.vault.store import Vault

MARK = re.compile(r"‹(?:(\w+):)?(.*?)›", re.DOTALL)
PIECE = re.compile(r"[^\W\d_]{2,}|\d+")


def outcome_of(text, *, name="note.md", vault=None, keys=None, **flags):
    settings = make_settings(**flags).changed(**(keys or {}))
    return process(text.encode(), name.split("/"), settings, vault or Vault()).outcome


def masked(text, **options):
    outcome = outcome_of(text, **options)
    assert outcome.status == "green", outcome.holds
    return outcome.content.decode()


def assert_masks(marked, **options):
    """The rules mask exactly what is marked, and the model gives none of it back."""
    assert_masks_exactly(marked, fast=True, **options)
    output, rest = masked(MARK.sub(r"\2", marked), **options), MARK.sub(" ", marked)
    for piece in PIECE.findall(" ".join(mark[2] for mark in MARK.finditer(marked))):
        shown, innocent = (PIECE.findall(LABEL.sub(" ", text)).count(piece) for text in (output, rest))
        assert shown <= innocent, f"{marked!r} gave {output!r}"


def assert_masks_exactly(marked, **options):
    """Exactly what stands in ‹› goes, and all else stays. Marks with one tag, ‹a:...›, share a label; others differ."""
    outcome = outcome_of(MARK.sub(r"\2", marked), **options)
    assert outcome.status == "green", outcome.holds
    assert not any(doubt.reason.startswith("unexplained") for doubt in outcome.doubts), f"only the gate saw {marked!r}"
    output = outcome.content.decode()
    assert LABEL.sub("‹›", output) == MARK.sub("‹›", marked), f"{marked!r} gave {output!r}"
    pairs = zip(MARK.finditer(marked), LABEL.finditer(output), strict=True)
    tagged = {(mark[1], label[0]) for mark, label in pairs if mark[1]}
    assert len(tagged) == len({tag for tag, _ in tagged}) == len({label for _, label in tagged}), sorted(tagged)

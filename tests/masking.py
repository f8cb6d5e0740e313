"""Helpers for tests that run texts through the real steps."""

import re

from pipeline.labels import LABEL
from pipeline.settings import make_settings
from pipeline.steps.single import process
from pipeline.vault.store import Vault

MARK = re.compile(r"‹(?:(\w+):)?(.*?)›", re.DOTALL)


def outcome_of(text, *, name="note.md", vault=None, keys=None, **flags):
    settings = make_settings(**flags).changed(**(keys or {}))
    return process(text.encode(), name.split("/"), settings, vault or Vault()).outcome


def masked(text, **options):
    outcome = outcome_of(text, **options)
    assert outcome.status == "green", outcome.holds
    return outcome.content.decode()


def assert_masks(marked, **options):
    """Exactly what stands in ‹› goes, and all else stays. Marks with one tag, ‹a:...›, share a label; others differ."""
    outcome = outcome_of(MARK.sub(r"\2", marked), **options)
    assert outcome.status == "green", outcome.holds
    assert not any(doubt.reason.startswith("unexplained") for doubt in outcome.doubts), "only the gate saw it"
    output = outcome.content.decode()
    assert LABEL.sub("‹›", output) == MARK.sub("‹›", marked)
    pairs = zip(MARK.finditer(marked), LABEL.finditer(output), strict=True)
    tagged = {(mark[1], label[0]) for mark, label in pairs if mark[1]}
    assert len(tagged) == len({tag for tag, _ in tagged}) == len({label for _, label in tagged}), sorted(tagged)

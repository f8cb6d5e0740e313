"""Fits the weights that combine the model's chances with the rules, on documents that it was not trained on."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from pipeline.detect.auto_preset import choose_preset
from pipeline.detect.detection import detect
from pipeline.detect.jury import GUESSWORK, MODEL, Jury
from pipeline.model.folder import WEIGHTS, ModelFolder, own_model
from pipeline.model.weights import log_odds
from presets.policy import preset
from training.examples import UNKNOWN, Example

_SHRINKING = 2
_RECASED = 0.25


class Case(NamedTuple):
    rule: str
    chance: float
    echo: float
    is_personal: bool


def fit(examples: Sequence[Example], folder: Path) -> None:
    (folder / WEIGHTS).write_text(json.dumps({"chance": 1, "echo": 0, "rules": {}}))
    model = own_model(folder)
    cases = [case for example in _in_every_case(examples) for case in _cases(example, model)]
    rules = sorted({case.rule for case in cases})
    # Each rule's weight is shrunk towards that of its kind: found by a rule, or by the model alone.
    rows = [
        [log_odds(case.chance), log_odds(case.echo), case.rule.endswith(MODEL), *(case.rule == rule for rule in rules)]
        for case in cases
    ]
    fitted = LogisticRegression(C=1 / _SHRINKING, max_iter=2000).fit(np.array(rows), [c.is_personal for c in cases])
    chance, echo, alone, *biases = fitted.coef_[0].tolist()
    base = float(fitted.intercept_[0])
    by_rule = {
        rule: round(base + alone * rule.endswith(MODEL) + bias, 2) for rule, bias in zip(rules, biases, strict=True)
    }
    weights = {"chance": round(chance, 3), "echo": round(echo, 3), "rules": by_rule}
    (folder / WEIGHTS).write_text(json.dumps(weights, indent=1) + "\n")
    print(f"fitted on {len(cases)} cases")


def _in_every_case(examples: Sequence[Example]) -> Iterator[Example]:
    chance = Random(0)
    for example in examples:
        yield example
        if chance.random() < _RECASED:
            yield example.changed(chance.choice((str.lower, str.upper)))


def _cases(example: Example, model: ModelFolder) -> Iterator[Case]:
    """Whatever a rule guessed, and each word that only the model noticed."""
    document, path = example.plain.document, example.plain.path
    strings = dict(zip((*path, *document.texts()), example.labels(), strict=True))
    asked: dict[tuple[Jury, int, int], str] = {}
    juries: set[Jury] = set()

    def believe(jury: Jury, start: int, end: int, type: str, rule: str) -> float:
        if rule in GUESSWORK:
            asked.setdefault((jury, start, end), f"{type} {rule}")
        return 1

    def propose_nothing(jury: Jury, types: object) -> list[object]:
        juries.add(jury)
        return []

    policy = preset(choose_preset(document, "".join(path[-1:])))
    with patch.object(Jury, "chance", believe), patch.object(Jury, "proposals", propose_nothing):
        texts = detect(document, policy, path, model).texts
    for jury in juries:
        asked |= {(jury, each.start, each.end): f"{each.type} {MODEL}" for each in jury.untaken()}
    for (jury, start, end), rule in asked.items():
        labels = b"".join(strings[texts[index]][first:last] for index, first, last in jury.joined.locate(start, end))
        if labels and UNKNOWN not in labels:
            guess = jury.strongest(start, end)
            yield Case(rule, guess.chance, guess.echo, any(labels))

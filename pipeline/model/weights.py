"""How the model's word and a rule's are combined into one chance. training/fit.py fits the weights."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import exp, log

from pipeline.model.folder import WEIGHTS, ModelError, ModelFolder
from pipeline.model.reading import FAINTEST


@dataclass(frozen=True, slots=True)
class Weights:
    chance: float
    echo: float
    rules: Mapping[str, float]
    """By "TYPE rule". A word that no rule took has the rule "model"."""

    def combine(self, type: str, rule: str, chance: float, echo: float) -> float:
        """A rule that has no weight was never measured, so it is believed."""
        if (bias := self.rules.get(f"{type} {rule}")) is None:
            return chance if rule == "model" else 1
        return 1 / (1 + exp(-(bias + self.chance * log_odds(chance) + self.echo * log_odds(echo))))


def log_odds(chance: float) -> float:
    chance = min(max(chance, FAINTEST), 1 - FAINTEST)
    return log(chance / (1 - chance))


@lru_cache(maxsize=2)
def load_weights(folder: ModelFolder) -> Weights:
    try:
        content = json.loads((folder.path / WEIGHTS).read_bytes())
        rules = {rule: float(bias) for rule, bias in content["rules"].items()}
        return Weights(float(content["chance"]), float(content["echo"]), rules)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise ModelError from None

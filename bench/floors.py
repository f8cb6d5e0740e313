"""Measure every quality figure, and fail if one has slipped past its floor in floors.yaml.

    python bench/floors.py

The outside corpora and their scorer are looked for in ../shared. Without them only the project's own sets are scored.
"""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
SCORER = "../shared/score"


def measure(command: str) -> dict[str, float]:
    """Every scorer prints its figures as JSON on its last line."""
    product = {"PII_MASK": shlex.join([sys.executable, "-m", "pipeline"])}
    arguments = [sys.executable, *shlex.split(command)]
    done = subprocess.run(arguments, cwd=ROOT, env=os.environ | product, stdout=subprocess.PIPE, text=True, check=True)
    figures: dict[str, float] = json.loads(done.stdout.splitlines()[-1])
    return figures


def judge(figures: Mapping[str, float], floors: Mapping[str, Mapping[str, float]]) -> Iterator[tuple[str, bool]]:
    for name, limit in floors.get("at_most", {}).items():
        yield f"{name} {figures[name]} (at most {limit})", figures[name] <= limit
    for name, limit in floors.get("at_least", {}).items():
        yield f"{name} {figures[name]} (at least {limit})", figures[name] >= limit


def main() -> int:
    slipped = False
    for command, floors in yaml.safe_load((ROOT / "bench" / "floors.yaml").read_text("utf-8")).items():
        print(command, flush=True)
        if command.startswith(SCORER) and not (ROOT / SCORER).exists():
            print(f"    skipped: no {SCORER}")
            continue
        for line, holds in judge(measure(command), floors):
            print(f"    {'ok     ' if holds else 'SLIPPED'} {line}", flush=True)
            slipped |= not holds
    return int(slipped)


if __name__ == "__main__":
    sys.exit(main())

"""Leaks against lost text for each `caution`, and without the model, on the held-out sets.

python -m bench.caution docs/images/caution.svg
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from bench.marked import load_samples
from bench.quality import score, totals
from presets.policy import CAUTIONS

SETS = {"ordinary": "heldout/ordinary", "hard": "heldout/hard", "trades": "trades/sixth"}


def point(folder: str, policy: str) -> tuple[float, float]:
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        print(policy, file=file, flush=True)
        figures = totals(score(load_samples(Path(__file__).parent / folder), ["--policy", file.name]))
    print(folder, policy, figures, flush=True)
    return 100 - figures["kept_pct"], figures["leak_pct_per_file"]


def main(output: str) -> None:
    figure = Figure((7, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="harmless strings lost, %", ylabel="secrets leaked, %")
    for name, folder in SETS.items():
        points = {caution: point(folder, f"caution: {caution}") for caution in CAUTIONS}
        (line,) = axes.plot(*zip(*points.values(), strict=True), "o-", label=name)
        points["--fast"] = point(folder, "fast: true")
        axes.plot(*points["--fast"], "x", color=line.get_color())
        for label, place in points.items():
            axes.annotate(label, place, (4, 4), textcoords="offset points", color=line.get_color(), size=8)
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.legend()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(output, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main(sys.argv[1])

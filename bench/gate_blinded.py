"""What the gate catches alone: the detector is blinded, and one name or number at a time is left in its document.

python -m bench.gate_blinded bench/trades/first --show
"""

from __future__ import annotations

import argparse
import json
from dataclasses import replace
from pathlib import Path

from bench.quality import NUMBERS, Sample, Secret, find_leaks, load_samples
from pipeline.outcome import Outcome
from pipeline.settings import make_settings
from pipeline.steps.analysis import analyse
from pipeline.steps.learning import Known
from pipeline.steps.production import produce


def published_blind(sample: Sample, secret: Secret) -> str | None:
    """What reaches GREEN when nothing was detected; None if the labels put in made the file unreadable."""
    settings = make_settings(ner=False)
    analysis = analyse(sample.showing_only(secret).encode(), [f"file{Path(sample.path).suffix}"], settings)
    if isinstance(analysis, Outcome):
        return None
    blind = replace(analysis.detection, findings={}, entities={}, sightings={}, candidates={})
    return (produce(replace(analysis, detection=blind), Known({}, {}), settings).content or b"").decode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="folders of marked documents")
    parser.add_argument("--show", action="store_true", help="list each miss")
    args = parser.parse_args()

    caught: dict[str, list[bool]] = {"names": [], "numbers": []}
    for sample in (sample for folder in args.folders for sample in load_samples(folder)):
        for secret in sample.secrets:
            kind = "names" if secret.type == "PERSON" else "numbers" if secret.type in NUMBERS else None
            # A value in the file's name alone is not in the text to be caught.
            if not kind or not find_leaks([secret], sample.showing_only(secret)):
                continue
            if (output := published_blind(sample, secret)) is not None:
                caught[kind].append(not find_leaks([secret], output))
                if args.show and not caught[kind][-1]:
                    print(f"{sample.name:36} {secret.type} {secret.value!r}")
    caught["withheld"] = caught["names"] + caught["numbers"]
    shares = {f"{kind}_pct": round(100 * sum(each) / len(each), 2) for kind, each in caught.items()}
    print(json.dumps({"planted": len(caught["withheld"]), **shares}))


if __name__ == "__main__":
    main()

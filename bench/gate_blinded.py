"""What the gate catches alone: the detector is blinded, and one name or number at a time is left in its document.

`withheld_pct` is the share of values kept out of GREEN, masked or withheld; `lost_text_pct` of files not left green.

python -m bench.gate_blinded bench/trades/first --show
"""

from __future__ import annotations

import argparse
import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bench.marked import NUMBERS, Sample, Secret, find_leaks, load_samples
from pipeline.outcome import Outcome
from pipeline.settings import make_settings
from pipeline.steps.driver import drive
from pipeline.steps.single import Single
from pipeline.vault.store import Vault


class Blind(Single):
    def analyse(self) -> None:
        super().analyse()
        if self.analysis:
            blind = replace(self.analysis.detection, findings={}, entities={}, sightings={}, candidates={})
            self.analysis = replace(self.analysis, detection=blind)


def published_blind(sample: Sample, secret: Secret) -> Outcome | None:
    """How the file ends when nothing was detected; None if the labels put in made it unreadable."""
    run = Blind(sample.showing_only(secret).encode(), [f"file{Path(sample.path).suffix}"], make_settings(ner=False))
    with closing(Vault()) as vault:
        drive(run, vault)
    return run.outcome if run.analysis else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="folders of marked documents")
    parser.add_argument("--show", action="store_true", help="list each miss")
    args = parser.parse_args()

    caught: dict[str, list[bool]] = {"names": [], "numbers": [], "lost_text": []}
    for sample in (sample for folder in args.folders for sample in load_samples(folder)):
        for secret in sample.secrets:
            kind = "names" if secret.type == "PERSON" else "numbers" if secret.type in NUMBERS else None
            # A value in the file's name alone is not in the text to be caught.
            if not kind or not find_leaks([secret], sample.showing_only(secret)):
                continue
            if outcome := published_blind(sample, secret):
                caught[kind].append(not find_leaks([secret], (outcome.content or b"").decode()))
                caught["lost_text"].append(outcome.status != "green")
                if args.show and not caught[kind][-1]:
                    print(f"{sample.name:36} {secret.type} {secret.value!r}")
    caught["withheld"] = caught["names"] + caught["numbers"]
    shares = {f"{kind}_pct": round(100 * sum(each) / len(each), 2) for kind, each in caught.items()}
    print(json.dumps({"planted": len(caught["withheld"]), **shares}))


if __name__ == "__main__":
    main()

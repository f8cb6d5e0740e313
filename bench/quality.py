"""Score the product from outside, on documents whose answers are marked inside the text.

    python -m bench.quality bench/trades/first --show

Leaked is the mean, over the files that have secrets, of the share that can still be read in GREEN, path included.
Kept is the share of all harmless strings that survive. A quarantined file leaks nothing and keeps nothing.
"""

from __future__ import annotations

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from bench.marked import Sample, Secret, find_leaks, find_losses, load_samples


class Scored(NamedTuple):
    sample: Sample
    leaks: list[Secret]
    losses: list[str]


def publish(samples: Sequence[Sample], flags: Sequence[str]) -> dict[str, str]:
    """Run one batch. For each source path, its path and text in GREEN; nothing for a quarantined file."""
    with tempfile.TemporaryDirectory() as scratch:
        red, green = Path(scratch, "red"), Path(scratch, "green")
        red.mkdir(mode=0o700)
        for sample in samples:
            (red / sample.path).parent.mkdir(parents=True, exist_ok=True)
            (red / sample.path).write_text(sample.text, encoding="utf-8")
        command = [sys.executable, "-m", "pipeline", "run", "--json", "--red", str(red), "--green", str(green)]
        run = subprocess.run([*command, *flags], capture_output=True, encoding="utf-8")
        if run.returncode not in (0, 3):
            sys.exit(f"pii-mask run ended with code {run.returncode}:\n{run.stderr}")
        outputs = {row["source"]: row["output"] for row in map(json.loads, run.stdout.splitlines())}
        return {
            source: f"{output}\n{(green / output).read_text(encoding='utf-8')}" if output else ""
            for source, output in outputs.items()
        }


def score(samples: Sequence[Sample], flags: Sequence[str] = ()) -> list[Scored]:
    outputs = publish(samples, flags)
    return [
        Scored(each, find_leaks(each.secrets, outputs[each.path]), find_losses(each.harmless, outputs[each.path]))
        for each in samples
    ]


def totals(scored: Sequence[Scored]) -> dict[str, float]:
    with_secrets = [each for each in scored if each.sample.secrets]
    harmless = sum(len(each.sample.harmless) for each in scored)
    return {
        "files": len(scored),
        "secrets": sum(len(each.sample.secrets) for each in scored),
        "harmless": harmless,
        "leaks": sum(len(each.leaks) for each in scored),
        "leak_pct_per_file": round(100 * fmean(len(each.leaks) / len(each.sample.secrets) for each in with_secrets), 2),
        "clean_files_pct": round(100 * fmean(not each.leaks for each in with_secrets), 1),
        "kept_pct": round(100 - 100 * sum(len(each.losses) for each in scored) / harmless, 2),
    }


def against_fast(scored: Sequence[Scored]) -> dict[str, float]:
    fast = score([each.sample for each in scored], ["--fast"])
    caught = [leak not in ours.leaks for ours, theirs in zip(scored, fast, strict=True) for leak in theirs.leaks]
    figures = {f"fast_{name}": figure for name, figure in totals(fast).items() if "pct" in name or name == "leaks"}
    return figures | {"caught": sum(caught), "caught_pct": round(100 * fmean(caught or [True]), 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of marked documents")
    parser.add_argument("--show", action="store_true", help="list each leak and loss; the set is then not held out")
    parser.add_argument("--with", dest="flags", type=shlex.split, default=[], help="more flags for `pii-mask run`")
    parser.add_argument("--against-fast", action="store_true", help="also the share of --fast's leaks that is caught")
    args = parser.parse_args()

    scored = score(load_samples(args.folder), args.flags)
    for sample, leaks, losses in scored if args.show else ():
        for line in [*(f"leak {leak.type} {leak.value!r}" for leak in leaks), *(f"lost {text!r}" for text in losses)]:
            print(sample.path, line, sep="\t")
    leaked = Counter(leak.type for each in scored for leak in each.leaks)
    types = Counter(secret.type for each in scored for secret in each.sample.secrets)
    print("leaked by type:", ", ".join(f"{type} {leaked[type]}/{count}" for type, count in types.most_common()))
    print(json.dumps(totals(scored) | (against_fast(scored) if args.against_fast else {})))


if __name__ == "__main__":
    main()

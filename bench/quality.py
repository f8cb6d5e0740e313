"""Score the product from outside, on documents whose answers are marked inside the text.

    python bench/quality.py bench/trades/first --show

Leaked is the mean, over the files that have secrets, of the share that can still be read in GREEN, path included.
Kept is the share of all harmless strings that survive. A quarantined file leaks nothing and keeps nothing.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

NUMBERS = frozenset({"PHONE", "INN", "OGRN", "KPP", "SNILS", "PASSPORT", "DOC", "CARD", "ACCOUNT", "IBAN", "VAT"})

_SECRET = re.compile(r"⟦([A-Z]+):([^⟦⟧]+)⟧")
_HARMLESS = re.compile(r"⟪([^⟪⟫]+)⟫")
_STAND_IN = re.compile(r"\[[A-Z]+_\d+[^\]\n]*\]|\b[A-Z]+_\d+|user\d+@example\.com|\+7 000 \d{3}-\d\d-\d\d")
_LETTER = r"[^\W\d_]"
_SAME_TO_A_READER = str.maketrans("ёabcehkmoptxy", "еавсенкмортху", "\\\u00ad\u200b")
_PATH_LINE = "path: "


@dataclass(frozen=True, slots=True)
class Secret:
    type: str
    value: str


@dataclass(frozen=True, slots=True)
class Sample:
    name: str
    path: str
    text: str
    secrets: Sequence[Secret]
    harmless: Sequence[str]
    marked: str

    def showing_only(self, secret: Secret) -> str:
        """The text with every other secret already replaced by a label."""
        shown = _SECRET.sub(lambda mark: mark[2] if Secret(*mark.groups()) == secret else f"[{mark[1]}_1]", self.marked)
        return _HARMLESS.sub(r"\1", shown)


def load_samples(folder: Path) -> list[Sample]:
    return [_load_sample(file) for file in sorted(folder.iterdir())]


def _load_sample(file: Path) -> Sample:
    marked = file.read_text(encoding="utf-8")
    marked = marked.removeprefix(_PATH_LINE) if marked.startswith(_PATH_LINE) else f"{file.name}\n{marked}"
    plain = _HARMLESS.sub(r"\1", _SECRET.sub(r"\2", marked))
    if re.search("[⟦⟧⟪⟫]", plain):
        sys.exit(f"{file.name}: a mark is broken; write ⟦TYPE:text⟧ or ⟪text⟫")
    secrets = [Secret(*found) for found in dict.fromkeys(_SECRET.findall(marked))]
    if ambiguous := find_leaks(secrets, _SECRET.sub("¤", marked)):
        sys.exit(f"{file.name}: {ambiguous[0].value!r} also stands outside its marks; mark it there too, or reword")
    path, _, text = plain.partition("\n")
    return Sample(file.name, path, text, secrets, _HARMLESS.findall(marked), marked.partition("\n")[2])


def find_leaks(secrets: Sequence[Secret], output: str) -> list[Secret]:
    seen = _flatten(_STAND_IN.sub("¤", output))
    return [secret for secret in secrets if re.search(_telling_part(secret), seen)]


def _telling_part(secret: Secret) -> str:
    """Any longer word of a name, the last seven digits of a number, or else the whole value."""
    value = _flatten(secret.value)
    digits = re.sub(r"\D", "", value)
    if secret.type in NUMBERS and len(digits) >= 7:
        return r"\W{0,3}".join(digits[-7:])
    words = re.findall(rf"{_LETTER}{{3,}}", value) if secret.type == "PERSON" else []
    before, after = (r"\d" if edge.isdigit() else _LETTER for edge in (value[0], value[-1]))
    return rf"(?<!{before})(?:{'|'.join(words) or re.escape(value)})(?!{after})"


def _flatten(text: str) -> str:
    lowered = unicodedata.normalize("NFKC", text.replace("<br>", " ")).lower()
    return re.sub(r"\s+", " ", lowered.translate(_SAME_TO_A_READER)).strip()


def publish(samples: Sequence[Sample]) -> dict[str, str]:
    """Run one batch. For each source path, its path and text in GREEN; nothing for a quarantined file."""
    with tempfile.TemporaryDirectory() as scratch:
        red, green = Path(scratch, "red"), Path(scratch, "green")
        red.mkdir(mode=0o700)
        for sample in samples:
            (red / sample.path).parent.mkdir(parents=True, exist_ok=True)
            (red / sample.path).write_text(sample.text, encoding="utf-8")
        command = [sys.executable, "-m", "pipeline", "run", "--json", "--red", str(red), "--green", str(green)]
        run = subprocess.run(command, capture_output=True, encoding="utf-8")
        if run.returncode not in (0, 3):
            sys.exit(f"pii-mask run ended with code {run.returncode}:\n{run.stderr}")
        outputs = {row["source"]: row["output"] for row in map(json.loads, run.stdout.splitlines())}
        return {
            source: f"{output}\n{(green / output).read_text(encoding='utf-8')}" if output else ""
            for source, output in outputs.items()
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of marked documents")
    parser.add_argument("--show", action="store_true", help="list each leak and each loss")
    args = parser.parse_args()

    samples = load_samples(args.folder)
    outputs = publish(samples)
    leaked_shares: list[float] = []
    leaked_types: Counter[str] = Counter()
    survived: list[bool] = []
    for sample in samples:
        output = outputs[sample.path]
        leaks, seen = find_leaks(sample.secrets, output), _flatten(output)
        losses = [text for text in sample.harmless if _flatten(text) not in seen]
        survived += [text not in losses for text in sample.harmless]
        leaked_types.update(leak.type for leak in leaks)
        if sample.secrets:
            leaked_shares.append(len(leaks) / len(sample.secrets))
        counts = f"leaked {len(leaks):2}/{len(sample.secrets):<3} lost {len(losses):2}/{len(sample.harmless):<2}"
        print(f"{sample.name:36} {counts} {'' if output else 'quarantined'}".rstrip())
        if args.show:
            for line in [*(f"leak {leak.type} {leak.value!r}" for leak in leaks), *(f"lost {t!r}" for t in losses)]:
                print(f"    {line}")

    leaked, kept = 100 * fmean(leaked_shares), 100 * fmean(survived)
    types = Counter(secret.type for sample in samples for secret in sample.secrets)
    print("leaked by type:", ", ".join(f"{type} {leaked_types[type]}/{count}" for type, count in types.most_common()))
    sizes = {"files": len(samples), "secrets": types.total(), "harmless": len(survived)}
    print(json.dumps({**sizes, "leak_pct_per_file": round(leaked, 2), "kept_pct": round(kept, 2)}))


if __name__ == "__main__":
    main()

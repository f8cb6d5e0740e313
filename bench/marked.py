"""Documents with their answers marked inside: a secret as ⟦TYPE:value⟧, and a harmless string as ⟪text⟫."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

NUMBERS = frozenset({"PHONE", "INN", "OGRN", "KPP", "SNILS", "PASSPORT", "DOC", "CARD", "ACCOUNT", "IBAN", "VAT"})

SECRET = re.compile(r"⟦([A-Z]+):([^⟦⟧]+)⟧")
HARMLESS = re.compile(r"⟪([^⟪⟫]+)⟫")
_STAND_IN = re.compile(r"\[[A-Z]+_\d+[^\]\n]*\]|\b[A-Z]+_\d+|user\d+@example\.com|\+7 000 \d{3}-\d\d-\d\d")
_LETTER = r"[^\W\d_]"
_SAME_TO_A_READER = str.maketrans("ёabcehkmoptxy", "еавсенкмортху", "\\\u00ad\u200b")
_PATH_LINE = "path: "
_SEPARATOR = re.compile(r"^@@@ ", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Secret:
    type: str
    value: str


@dataclass(frozen=True, slots=True)
class Sample:
    path: str
    text: str
    secrets: Sequence[Secret]
    harmless: Sequence[str]
    marked: str

    def showing_only(self, secret: Secret) -> str:
        """The text with every other secret already replaced by a label."""
        shown = SECRET.sub(lambda mark: mark[2] if Secret(*mark.groups()) == secret else f"[{mark[1]}_1]", self.marked)
        return HARMLESS.sub(r"\1", shown)


def marked_texts(folder: Path) -> Iterator[str]:
    """Each starts with a line that is its path. A file is one document, or a bundle of them."""
    for file in sorted(folder.iterdir()):
        text = file.read_text("utf-8")
        if _SEPARATOR.match(text):
            yield from _SEPARATOR.split(text)[1:]
        else:
            yield text.removeprefix(_PATH_LINE) if text.startswith(_PATH_LINE) else f"{file.name}\n{text}"


def load_samples(folder: Path) -> list[Sample]:
    return list(map(_load_sample, marked_texts(folder)))


def _load_sample(marked: str) -> Sample:
    path, _, text = (plain := HARMLESS.sub(r"\1", SECRET.sub(r"\2", marked))).partition("\n")
    if re.search("[⟦⟧⟪⟫]", plain):
        sys.exit(f"{path}: a mark is broken; write ⟦TYPE:text⟧ or ⟪text⟫")
    secrets = [Secret(*found) for found in dict.fromkeys(SECRET.findall(marked))]
    if ambiguous := find_leaks(secrets, SECRET.sub("¤", marked)):
        sys.exit(f"{path}: {ambiguous[0].value!r} also stands outside its marks; mark it there too, or reword")
    return Sample(path, text, secrets, HARMLESS.findall(marked), marked.partition("\n")[2])


def find_losses(harmless: Sequence[str], output: str) -> list[str]:
    seen = _flatten(output)
    return [text for text in harmless if _flatten(text) not in seen]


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

"""Reading a file back out of GREEN, as its recipient would."""

from __future__ import annotations

import io
import re
import zipfile
from contextlib import suppress

from extractors import extract
from extractors.causes import Unreadable
from extractors.limits import MAX_UNZIPPED_BYTES
from pipeline.labels import LABEL, PLACEHOLDER, parse_label
from pipeline.language.view import BARRIER, BLANK, View, blank_out
from pipeline.mask.modes import RESIDUE
from presets.policy import TYPES, Policy

_LABEL_IN_NAME = re.compile(rf"({'|'.join(TYPES)})_(\d{{1,9}})")
_BOUNDARY = re.compile(r"\n\n|\|")


def text_shown(data: bytes, output: str) -> str | None:
    """The path and the content together. None if the content cannot be read."""
    path = output.encode(errors="replace").decode().replace("_", " ").replace("/", "\n\n")
    text = content_shown(data, output)
    return None if text is None else f"{path}\n\n{text}"


def content_shown(data: bytes, output: str) -> str | None:
    try:
        text = data.decode() if output.endswith(".md") else "\n\n".join(extract(data, output).texts())
    except (Unreadable, UnicodeDecodeError):
        return None
    return text.replace("<br>", " ")


def labels_shown(data: bytes, output: str) -> set[tuple[str, int]]:
    """Labels are ASCII and never split by markup, so a file of any format gives them up without a parser."""
    parts = [data]
    if data.startswith(b"PK\x03\x04"):
        with suppress(Exception), zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) <= MAX_UNZIPPED_BYTES:
                parts = [archive.read(member) for member in archive.infolist()]
    texts = (part.replace(b"\0", b"").decode("ascii", "replace") for part in parts)
    named = {(type, int(n)) for type, n in _LABEL_IN_NAME.findall(output)}
    return named | {parse_label(label) for text in texts for label in LABEL.finditer(text)}


def shows_listed(data: bytes, output: str, policy: Policy) -> bool:
    """Whether its content has a phrase that the policy always hides."""
    from pipeline.language.phrases import phrases_of

    if not policy.always_hide:
        return False
    view = View(PLACEHOLDER.sub(BLANK, content_shown(data, output) or "")).text
    view = blank_out(view, phrases_of(policy.never_hide).spans(view))
    return bool(phrases_of(policy.always_hide).spans(_BOUNDARY.sub(BARRIER, view)))


def terms_shown(data: bytes, output: str, policy: Policy | None = None) -> set[str] | None:
    """Whatever in the file the vault could know as a term, but for what the policy lets stay."""
    from pipeline.detect.spread import terms_in
    from pipeline.language.phrases import phrases_of

    if (text := text_shown(data, output)) is None:
        return None
    if policy and any(policy.mode_of(type) == "partial" for type in policy.hidden):
        text = RESIDUE.sub(BLANK, text)
    view = View(text).text
    return terms_in(blank_out(view, phrases_of(policy.never_hide if policy else ()).spans(view)))

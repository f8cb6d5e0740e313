"""Reading a file back out of GREEN, as its recipient would."""

from __future__ import annotations

from extractors import extract
from extractors.causes import Unreadable
from pipeline.language.view import BLANK, View, blank_out
from pipeline.mask.modes import RESIDUE
from presets.policy import Policy


def text_shown(data: bytes, output: str) -> str | None:
    """The path and the content together. None if the content cannot be read."""
    path = output.encode(errors="replace").decode().replace("_", " ").replace("/", "\n\n")
    try:
        text = data.decode() if output.endswith(".md") else "\n\n".join(extract(data, output).texts())
    except (Unreadable, UnicodeDecodeError):
        return None
    return f"{path}\n\n{text.replace('<br>', ' ')}"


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

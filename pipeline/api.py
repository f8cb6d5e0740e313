"""The Python API. Only a batch keeps anything: otherwise a mapping goes in, and a mapping comes out."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Unpack

from extractors.limits import MAX_FILE_BYTES
from pipeline.auditor import AuditorError
from pipeline.errors import LayoutError, RunError
from pipeline.errors import VaultError as MappingError
from pipeline.folders.progress import Listener, Result
from pipeline.outcome import Hold, MaskedDoubt, Outcome, Status
from pipeline.places import vault_path
from pipeline.restore import Restored, restore_text
from pipeline.settings import Options, Settings, StrPath, make_settings
from pipeline.steps.analysis import Content
from pipeline.steps.highlight import Span, highlight
from pipeline.steps.production import blocked_types
from pipeline.steps.single import process
from pipeline.vault.mapping import load_mapping, to_mapping
from pipeline.vault.store import Vault
from presets.policy import PolicyError

__all__ = ["AuditorError", "LayoutError", "MappingError", "Masked", "PolicyError", "Restored", "Result", "RunError"]

LabelMapping = dict[str, Any]
"""The content of a mapping file."""


@dataclass(frozen=True, slots=True)
class Masked:
    status: Status
    content: bytes | None = field(repr=False)
    """Exactly the bytes that passed the gate; None when quarantined."""
    mapping: LabelMapping = field(repr=False)
    """The given mapping with this document's labels added. A quarantined document adds none."""
    preset: str | None
    counts: Mapping[str, int]
    reason: str | None
    """Names types and causes, never values."""
    holds: Sequence[Hold]
    left_out: Sequence[str]
    suffix: str
    """What to add to the file's name: ".md", or nothing where the source's format is kept."""
    blocked: Sequence[str] = ()
    """The types that were found and that the policy refuses."""
    original: str = field(default="", repr=False)
    """The document as it was read, unmasked."""
    spans: Sequence[Span] = field(default=(), repr=False)
    """Where in `original` the findings stand, in order and not overlapping."""
    doubts: Sequence[MaskedDoubt] = ()
    """What was masked on suspicion alone, for review."""

    @property
    def text(self) -> str | None:
        """None when quarantined, and for a DOCX or XLSX that kept its format."""
        return None if self.content is None or self.content.startswith(b"PK\x03\x04") else self.content.decode()


def mask_text(text: str, mapping: LabelMapping | None = None, **options: Unpack[Options]) -> Masked:
    """As a file with that content, but in its own shape. Raises `PolicyError`, `MappingError` or `AuditorError`."""
    if not isinstance(text, str):
        raise TypeError("mask_text takes a str; give a path or bytes to mask_file")
    settings = replace(make_settings(**options), format="markdown")
    return mask_content(text, (), settings, mapping)


def mask_file(
    source: StrPath | bytes, mapping: LabelMapping | None = None, *, name: str = "", **options: Unpack[Options]
) -> Masked:
    """Mask a file, given by its path or as bytes. For bytes, `name` hints at the format. Nothing is written."""
    settings = make_settings(**options)
    if isinstance(source, bytes):
        data = source
    else:
        name = name or Path(source).name
        with open(source, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    return mask_content(data, [name], settings, mapping)


def unmask(
    text: str, mapping: LabelMapping | None = None, *, red: StrPath | None = None, inflect: bool = True
) -> Restored:
    """Put the values back into prose, Markdown or JSON, from a mapping or from RED's vault. Raises `MappingError`."""
    if (mapping is None) == (red is None):
        raise TypeError("unmask takes either a mapping or red=, the RED folder of a batch")
    with _vault_of(mapping) if red is None else closing(_vault_in(Path(red))) as vault:
        return restore_text(text, vault, inflect=inflect)


def run_batch(
    red: StrPath,
    green: StrPath,
    sources: Iterable[StrPath] | StrPath = (),
    *,
    jobs: int | None = None,
    **options: Unpack[Options],
) -> list[Result]:
    """What `pii-mask run` does, with the vault in RED. Also raises `LayoutError` or `RunError`."""
    from pipeline.folders import batch
    from pipeline.folders.workspace import Workspace
    from pipeline.workers.limits import Limits

    if isinstance(options.get("policy"), Mapping):
        raise PolicyError("a batch reads its policy again when it rebuilds a file, so give the path of a YAML file")
    paths = [Path(source) for source in ([sources] if isinstance(sources, str | os.PathLike) else sources)]
    # The ledger keeps the options as JSON, and tells a file among them by its type.
    kept = {key: _storable(key, value) for key, value in options.items() if value is not None}
    results: list[Result] = []

    class Collector(Listener):
        def result(self, result: Result) -> None:
            results.append(result)

    limits = Limits(jobs)
    with Workspace(Path(red), Path(green), create=True, channel="run", listener=Collector(), limits=limits) as space:
        batch.run_batch(space, paths, kept)
    return results


def _storable(option: str, value: Any) -> Any:
    if option in ("policy", "names", "org_dict", "ner_model"):
        return Path(value)
    return sorted(value) if option in ("types", "block") and not isinstance(value, str) else value


def mask_content(content: Content, path: Sequence[str], settings: Settings, mapping: LabelMapping | None) -> Masked:
    """The mapping is checked first, since an auditor can take minutes."""
    with _vault_of(mapping) as vault:
        labels = to_mapping(vault, mapping)
        done = process(content, path, settings, vault)
        outcome, analysis = done.outcome, done.analysis
        if outcome.error:
            raise outcome.error
        if not analysis:
            return _result(outcome, labels)
        if outcome.content is not None and settings.gives_labels(analysis.preset):
            labels = to_mapping(vault, mapping)
    known = done.known
    original, spans = highlight(analysis, known, settings)
    found = [*analysis.detection.entities.values(), *known.spread.values()]
    blocked = blocked_types(found, settings.policy(analysis.preset))
    return replace(_result(outcome, labels), blocked=blocked, original=original, spans=spans)


def _result(outcome: Outcome, mapping: LabelMapping) -> Masked:
    return Masked(
        status=outcome.status,
        content=outcome.content,
        mapping=mapping,
        preset=outcome.preset,
        counts=outcome.counts,
        reason=outcome.reason,
        holds=outcome.holds,
        left_out=outcome.left_out,
        suffix=outcome.suffix,
        doubts=outcome.doubts,
    )


@contextmanager
def _vault_of(mapping: LabelMapping | None) -> Iterator[Vault]:
    with closing(Vault()) as vault:
        load_mapping({} if mapping is None else mapping, vault)
        yield vault


def _vault_in(red: Path) -> Vault:
    if not vault_path(red).is_file():
        raise MappingError("that folder has no vault; give the RED folder of a batch")
    return Vault(vault_path(red), read_only=True)

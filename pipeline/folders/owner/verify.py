"""Compare all of GREEN with the ledger, with RED's originals and with today's vault."""

from __future__ import annotations

import os
import pickle
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from extractors.limits import MAX_FILE_BYTES
from pipeline.activity.log import Event
from pipeline.folders.ledger import Record, digest_of
from pipeline.folders.sources import scan, snapshot
from pipeline.folders.workspace import Workspace
from pipeline.labels import format_label
from pipeline.outcome import Hold
from pipeline.settings import Settings
from pipeline.workers.protocol import Task
from pipeline.workers.scheduling import run_tasks
from presets.policy import TYPES, PolicyError

PROBLEMS = {
    "original": "ALARM: an unmasked original is in GREEN. Remove it, and find out who has had it.",
    "leak": "It shows a value that the vault knows. Remove it, or run again if it is on record.",
    "changed": "It was altered after publishing. The next run puts the checked copy back.",
    "missing": "It is on record but not in GREEN. The next run puts it back.",
    "stray": "pii-mask did not publish it, so it was never checked. Move it out of GREEN.",
    "unchecked": "It could not be read, so nothing is known of what it shows.",
}


@dataclass(frozen=True, slots=True)
class Problem:
    kind: str
    """A key of `PROBLEMS`."""
    output: str = field(repr=False)
    file: int | None = None
    labels: tuple[str, ...] = ()
    """For a leak, the labels that should stand there."""


@dataclass(frozen=True, slots=True)
class Verification:
    checked: int
    problems: list[Problem]
    """The gravest first."""


def verify(space: Workspace) -> Verification:
    """Changes nothing."""
    with space.writing():
        records = {record.output: record for record in space.ledger.select() if record.output}
        present = sorted(_walk(space.green))
        absent = records.keys() - present
        problems = [Problem("missing", output, records[output].id) for output in absent if not records[output].stale]
        space.listener.stage("Verifying", len(present))
        for output, reply in run_tasks(space.executor, _compare(space, present, records, problems), len(present)):
            terms = None if isinstance(reply, Hold) else pickle.loads(reply)
            problems += _leaks(space, output, records.get(output), terms)
            space.listener.advance(1)
        space.audit.write([Event("verify_failed" if problems else "verified")])
    return Verification(len(present), sorted(problems, key=lambda each: (list(PROBLEMS).index(each.kind), each.output)))


def _compare(
    space: Workspace, present: list[str], records: dict[str, Record], problems: list[Problem]
) -> Iterator[tuple[str, Task]]:
    """Adds what the bytes alone tell to `problems`, and gives the task of reading each file."""
    originals = _original_digests(space)
    settings: dict[str, bytes] = {}
    for output in present:
        record, data = records.get(output), _read(space.green / output)
        file, digest = record.id if record else None, data is not None and digest_of(data)
        # A source with nothing to hide can come out byte for byte.
        if not record or digest != record.output_digest:
            kind = "original" if data and digest in originals else "changed" if record else "stray"
            problems.append(Problem(kind, output, file))
        if data is None:
            problems.append(Problem("unchecked", output, file))
            continue
        options = record.options if record else "{}"
        if options not in settings:
            settings[options] = pickle.dumps(_settings(space, options))
        yield output, Task.of("inspect", settings[options], data, output, seconds=space.limits.seconds_for(data))


def _leaks(space: Workspace, output: str, record: Record | None, terms: set[str] | None) -> list[Problem]:
    file, hidden = (record.id, record.hidden.split()) if record else (None, list(TYPES))
    if terms is None:
        return [Problem("unchecked", output, file)]
    labels = sorted({label for label in space.vault.owners(terms).values() if label[0] in hidden})
    return [Problem("leak", output, file, tuple(format_label(*label) for label in labels))] if labels else []


def _settings(space: Workspace, options: str) -> Settings:
    try:
        settings = space.settings(options)
    except PolicyError:
        settings = Settings()  # Without the policy's never_hide list the check is only stricter.
    return settings.changed(**space.vault.corrections())


def _original_digests(space: Workspace) -> set[str]:
    stamps = space.ledger.stamps("")
    unseen = (snapshot(source) for source in scan(space.root()) if stamps.get(source.name) != source.stamp)
    recorded = {digest for (digest,) in space.ledger.db.execute("SELECT digest FROM files")}
    return recorded | {digest_of(data) for data in unseen if isinstance(data, bytes)}


def _walk(green: Path) -> Iterator[str]:
    """Files, links, and the folders that are empty or cannot be listed."""
    waiting = [""] if green.is_dir() else []
    while waiting:
        name = waiting.pop()
        path = green / name
        try:
            children = os.listdir(path) if stat.S_ISDIR(path.lstat().st_mode) else []
        except PermissionError:
            children = []
        waiting += (os.path.join(name, child) for child in children)
        if name and not children and not (path.name == ".gitkeep" and _read(path) in (b"", b"\n")):
            yield name


def _read(path: Path) -> bytes | None:
    try:
        status = path.lstat()
        if stat.S_ISDIR(status.st_mode):
            return None if os.listdir(path) else b""
        return path.read_bytes() if stat.S_ISREG(status.st_mode) and status.st_size <= 4 * MAX_FILE_BYTES else None
    except OSError:
        return None

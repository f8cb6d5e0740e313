"""Which folder is this RED's GREEN, after either of them was moved or copied."""

from __future__ import annotations

import os
from itertools import islice
from pathlib import Path

from pipeline.folders import green
from pipeline.folders.ledger import Ledger, Record, digest_of
from pipeline.folders.recovery.copies import noted_copies
from pipeline.folders.recovery.memory import Memory
from pipeline.places import vault_path
from pipeline.system.files import real
from pipeline.vault.store import Vault

_SAMPLE = 200


def find_green(red: Path, memory: Memory, ledger: Ledger, vault: Vault) -> Path | None:
    """None if it is not to be found, or there was none."""
    if not memory.green:
        return None
    absolute, beside = real(Path(memory.green[0])), real(red / memory.green[1])
    if memory.red == str(red):
        return absolute if absolute.is_dir() else None
    # A RED that was copied leaves the old GREEN to its original.
    places = [beside] if memory.red and vault_path(Path(memory.red)).exists() else [beside, absolute]
    if records := published(ledger, vault):
        return next((place for place in places if holds_any(place, records)), None)
    return next((place for place in reversed(places) if place.is_dir()), None)


def published(ledger: Ledger, vault: Vault) -> list[Record]:
    """A sample of what GREEN should hold."""
    sample = ledger.select("id IN (SELECT id FROM files WHERE output NOT NULL AND NOT stale LIMIT ?)", _SAMPLE)
    return list(sample) or list(islice(noted_copies(vault), _SAMPLE))


def holds_any(folder: Path, records: list[Record]) -> bool:
    def holds(record: Record) -> bool:
        path = folder / (record.output or "")
        if not record.output_digest:
            return os.path.lexists(path)
        return (data := green.read(path)) is not None and digest_of(data) == record.output_digest

    return any(map(holds, records))

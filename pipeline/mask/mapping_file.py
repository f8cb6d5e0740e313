"""A mapping on disk: private from its first byte, replaced whole, and changed by one process at a time."""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from extractors import decode
from pipeline.mask.mapping import load_mapping, parse_mapping, to_mapping
from pipeline.mask.vault import Vault

PRIVATE = 0o600


class MappingFile:
    """A mapping file's labels in a vault of their own. A file that does not exist yet is an empty mapping."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.vault = Vault()
        self._loaded: Any = parse_mapping(decode(path.read_bytes())) if path.exists() else {}
        load_mapping(self._loaded, self.vault)

    def save(self) -> None:
        text = json.dumps(to_mapping(self.vault, self._loaded), ensure_ascii=False, indent=1) + "\n"
        write_whole(self.path, text.encode(errors="backslashreplace"), PRIVATE)

    def close(self) -> None:
        self.vault.close()


@contextmanager
def continuing(path: Path) -> Iterator[MappingFile]:
    """The mapping, which no other process continues until the block ends."""
    path = path.resolve()
    # Saving swaps the file for another, so the lock is on its folder. That also leaves no lock file behind.
    with _opened(path.parent) as folder:
        fcntl.flock(folder, fcntl.LOCK_EX)
        with closing(MappingFile(path)) as mapping:
            yield mapping


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """After a crash the file is the old one or the new one, never a part of either."""
    path = path.resolve()
    # The ending keeps a draft that a crash left behind under the same ignore rules as the file.
    draft = path.with_name(f".{os.urandom(6).hex()}{''.join(path.suffixes[-2:])[-40:]}")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with _opened(path.parent) as folder:
        os.fsync(folder)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)

"""A mapping on disk: private from its first byte, replaced whole, and changed by one process at a time."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from extractors import decode
from pipeline.system.files import write_whole
from pipeline.system.locks import lock_folder
from pipeline.vault.mapping import load_mapping, parse_mapping, to_mapping
from pipeline.vault.store import Vault


class MappingFile:
    """A mapping file's labels in a vault of their own. A file that does not exist yet is an empty mapping."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.vault = Vault()
        self._loaded: Any = parse_mapping(decode(path.read_bytes())) if path.exists() else {}
        load_mapping(self._loaded, self.vault)

    def save(self) -> None:
        text = json.dumps(to_mapping(self.vault, self._loaded), ensure_ascii=False, indent=1) + "\n"
        write_whole(self.path, text.encode(errors="backslashreplace"), private=True)

    def close(self) -> None:
        self.vault.close()


@contextmanager
def continuing(path: Path) -> Iterator[MappingFile]:
    """The mapping, which no other process continues until the block ends."""
    path = path.resolve()
    # Saving swaps the file for another, so the lock is on its folder. That also leaves no lock file behind.
    with lock_folder(path.parent), closing(MappingFile(path)) as mapping:
        yield mapping

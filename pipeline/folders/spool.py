"""Where a batch keeps its files between steps, so that memory does not grow with the archive."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

Slot = tuple[int, int]


class Spool:
    """A file with no name: however the process ends, nothing of it is left."""

    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115

    def put(self, data: bytes) -> Slot:
        offset = self._file.seek(0, os.SEEK_END)
        self._file.write(data)
        return offset, len(data)

    def get(self, slot: Slot) -> bytes:
        self._file.seek(slot[0])
        return self._file.read(slot[1])

    def close(self) -> None:
        self._file.close()

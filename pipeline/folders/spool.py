"""Where a batch keeps its files between steps, so that memory does not grow with the archive."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

Slot = tuple[int, int]
_LONGEST_READ = 2**30
"""The system cuts a read short at 2 GB."""


class Spool:
    """A file with no name: however the process ends, nothing of it is left."""

    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._size = 0

    def put(self, data: bytes) -> Slot:
        self._size += self._file.write(data)
        return self._size - len(data), len(data)

    def get(self, slot: Slot) -> bytes:
        offset, size = slot
        self._file.flush()
        starts = range(0, size, _LONGEST_READ)
        return b"".join([os.pread(self._file.fileno(), min(size - at, _LONGEST_READ), offset + at) for at in starts])

    def close(self) -> None:
        self._file.close()

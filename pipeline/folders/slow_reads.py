"""Reads that outlast the daemon's batch, so that one long scan does not keep the files behind it waiting."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.folders.sources import Source
from pipeline.outcome import Hold
from pipeline.places import READING_LOCK, STATE
from pipeline.system.locks import Presence

if TYPE_CHECKING:
    from concurrent.futures import Future


@dataclass(frozen=True, slots=True)
class Read:
    source: Source
    settings: bytes = field(repr=False)
    future: Future[bytes | Hold]


class SlowReads:
    """Each goes on in its worker, and its file joins a later batch. Reading changes nothing, so it needs no writer."""

    def __init__(self, red: Path, jobs: int) -> None:
        self._jobs = jobs
        self._reads: dict[tuple[str, str], Read] = {}
        self._presence = Presence(red / STATE / READING_LOCK)

    def adopt(self, reads: Collection[Read]) -> bool:
        """Take all of them, or none if that would leave no worker for other files."""
        if len(reads) + sum(not read.future.done() for read in self._reads.values()) >= self._jobs:
            return False
        self._presence.keep()
        self._reads.update((_key(read.source), read) for read in reads)
        return True

    def is_reading(self, source: Source) -> bool:
        read = self._reads.get(_key(source))
        return read is not None and not read.future.done()

    def finished(self) -> list[Source]:
        return [read.source for read in self._reads.values() if read.future.done()]

    def claim(self, source: Source, settings: bytes) -> bytes | Hold | None:
        """The reply of a finished read, if it is for this version of the file and these settings."""
        read = self._reads.pop(_key(source), None)
        return read.future.result() if read and read.settings == settings else None

    def discard(self, sources: Iterable[Source]) -> None:
        for source in sources:
            self._reads.pop(_key(source), None)
        if not self._reads:
            self.close()

    def close(self) -> None:
        self._presence.close()


def _key(source: Source) -> tuple[str, str]:
    return source.path, source.stamp

"""What one file may cost. The limits on size and nesting belong to the readers."""

from __future__ import annotations

from dataclasses import dataclass

from pipeline.system.processes import cores

MEMORY_MB = 4096
_BASE_SECONDS = 60
_SECONDS_PER_MB = 150
_SCAN_SECONDS_PER_MB = 300
_MAX_SECONDS = 4 * 3600
_MAY_BE_SCANS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")


@dataclass(frozen=True, slots=True)
class Limits:
    jobs: int | None = None
    """Worker processes; by default one for each core."""
    seconds: float | None = None
    """For one step of one file; by default it grows with the file."""
    memory_mb: int = MEMORY_MB
    """For one worker."""

    def workers(self) -> int:
        return self.jobs or cores()

    def seconds_for(self, data: bytes, *, audited: bool = False) -> float:
        if audited:  # A local model takes minutes, and the auditor has a limit of its own for each reply.
            return self.seconds or _MAX_SECONDS
        rate = _SCAN_SECONDS_PER_MB if data.startswith(_MAY_BE_SCANS) else _SECONDS_PER_MB
        return self.seconds or min(_BASE_SECONDS + rate * len(data) / 2**20, _MAX_SECONDS)

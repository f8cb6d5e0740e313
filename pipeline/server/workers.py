"""The server's worker processes. A slow or hostile document costs one of them, never the server."""

from __future__ import annotations

import pickle
import shutil
import threading
from concurrent.futures import Future
from pathlib import Path

from pipeline.folders.executor import Task
from pipeline.folders.faults import RunError
from pipeline.folders.limits import Limits
from pipeline.folders.processes import Processes
from pipeline.outcome import Hold
from pipeline.settings import Settings

_WARM_UP_SECONDS = 300


class Workers:
    """An `Executor` that empties its scratch folder, where a killed worker leaves its converter's copy of a file."""

    def __init__(self, limits: Limits, scratch: Path) -> None:
        self._scratch = scratch
        self._processes = Processes(limits, scratch)
        self.jobs = self._processes.jobs
        self._running = 0
        self._counting = threading.Lock()

    def warm_up(self, settings: Settings) -> None:
        task = Task("warm_up", pickle.dumps(settings), pickle.dumps(()), _WARM_UP_SECONDS)
        for future in [self.submit(task) for _ in range(self.jobs)]:
            if isinstance(future.result(), Hold):
                raise RunError("the models could not be loaded; check the installation and --max-memory")

    def submit(self, task: Task) -> Future[bytes | Hold]:
        with self._counting:
            # Python would fall back on the system's temporary folder if this one were missing.
            self._scratch.mkdir(0o700, exist_ok=True)
            self._running += 1
        future = self._processes.submit(task)
        future.add_done_callback(self._finish)
        return future

    def close(self) -> None:
        self._processes.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _finish(self, future: Future[bytes | Hold]) -> None:
        with self._counting:
            self._running -= 1
            if not self._running:
                shutil.rmtree(self._scratch, ignore_errors=True)

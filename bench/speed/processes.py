"""Time one command as a whole process, start-up included, and watch its memory."""

from __future__ import annotations

import os
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_SAMPLE_SECONDS = 0.1
# Both sides get one BLAS thread a process, and compiled modules as an installed package has them.
_ENVIRONMENT = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}


@dataclass(frozen=True, slots=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the resident memory of the process and all its children together."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.1f} CPU s), {self.megabytes:.0f} MB"


def cost_of(*arguments: str | Path, codes: Container[int] = (0,)) -> Cost:
    """Run Python with these arguments. An exit code outside `codes` ends the bench."""
    cpu_before, started = _children_cpu(), time.perf_counter()
    peak, done = 0, threading.Event()

    def watch(process: psutil.Process) -> None:
        nonlocal peak
        while not done.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))

    command = [sys.executable, *arguments]
    with subprocess.Popen(command, env=_ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        threading.Thread(target=watch, args=[psutil.Process(child.pid)], daemon=True).start()
        _, errors = child.communicate()
    seconds = time.perf_counter() - started
    done.set()
    if child.returncode not in codes:
        sys.exit(f"{arguments} ended with code {child.returncode}:\n{errors.decode()[-2000:]}")
    return Cost(seconds, _children_cpu() - cpu_before, peak / 1e6)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

"""What runs the per-file steps. Tasks get and return plain bytes, so a worker needs no shared disk."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import TYPE_CHECKING, Protocol, TypeVar

from pipeline.outcome import Hold

if TYPE_CHECKING:
    from concurrent.futures import Future

Key = TypeVar("Key")
_TASKS_AHEAD = 64
_BYTES_AHEAD = 32 * 2**20


@dataclass(frozen=True, slots=True)
class Task:
    step: str
    """A key of `tasks.STEPS`."""
    settings: bytes = field(repr=False)
    """The same for many tasks, so an executor should send it to a worker once."""
    payload: bytes = field(repr=False)
    seconds: float


class Executor(Protocol):
    @property
    def jobs(self) -> int:
        """How many tasks run at once."""

    def submit(self, task: Task) -> Future[bytes | Hold]:
        """Run `tasks.perform`. A task that fails gives a `Hold`; an exception means that the run cannot go on."""

    def close(self) -> None:
        """Stop at once, whatever is running."""


def run_tasks(executor: Executor, tasks: Iterable[tuple[Key, Task]]) -> Iterator[tuple[Key, bytes | Hold]]:
    """Results as they come. Tasks are drawn only far enough ahead to keep the workers busy."""
    running: dict[Future[bytes | Hold], tuple[Key, int]] = {}
    done: SimpleQueue[Future[bytes | Hold]] = SimpleQueue()
    held = 0

    def collect() -> tuple[Key, bytes | Hold]:
        nonlocal held
        future = done.get()
        key, size = running.pop(future)
        held -= size
        return key, future.result()

    try:
        for key, task in tasks:
            future = executor.submit(task)
            running[future] = key, len(task.payload)
            held += len(task.payload)
            future.add_done_callback(done.put)
            while len(running) > executor.jobs + _TASKS_AHEAD or (held > _BYTES_AHEAD and len(running) > executor.jobs):
                yield collect()
        while running:
            yield collect()
    finally:
        for future in running:
            future.cancel()

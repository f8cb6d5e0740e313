"""What runs inside a Dask worker. The documents are parsed in its children, which can be killed one at a time."""

from __future__ import annotations

import ipaddress
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from pipeline.errors import explain
from pipeline.outcome import Hold
from pipeline.system import installation
from pipeline.workers.limits import Limits
from pipeline.workers.pool import Processes
from pipeline.workers.protocol import Task

OTHER_VERSION = (
    "the Dask scheduler and each worker need the same pii-mask, libraries, Dask and Python as this machine; "
    "install them"
)
_OPEN = "the Dask cluster listens off loopback without TLS; start it with --protocol tls, or with --host 127.0.0.1"
_STORES = "a Dask worker keeps results in a store that may reach its disk; start it with a plain `dask worker`"

Reply = bytes | Hold | str | None
"""A task's result, or why the run cannot go on, or None to ask for the settings."""

_starting = threading.Lock()
_settings: dict[str, bytes] = {}


@dataclass(frozen=True, slots=True)
class Node:
    version: str
    addresses: list[str]
    spills: bool = False


@dataclass(frozen=True, slots=True)
class Order:
    task: Task
    settings_digest: str
    version: str
    memory_mb: int


@dataclass(frozen=True, slots=True)
class Call:
    """A task with no arguments, so that Dask has none to search, hash, log or show on its dashboard."""

    order: Order = field(repr=False)
    __name__ = "pii-mask"

    def __call__(self) -> Reply:
        try:
            return _perform(self.order)
        except Exception as error:  # Dask would log its message.
            return f"on a Dask worker: {explain(error)}"


@cache
def version() -> str:
    return f"{installation.digest()} {metadata.version('distributed')}"


def is_private(address: str) -> bool:
    """Whether what is sent there is encrypted, or stays on the machine. No name is looked up."""
    scheme, _, place = address.partition("://")
    host = place.rpartition(":")[0].strip("[]")
    with suppress(ValueError):
        return scheme == "tls" or host == "localhost" or ipaddress.ip_address(host).is_loopback
    return False


def refusal(node: object, wanted_version: str) -> str | None:
    if not isinstance(node, Node) or node.version != wanted_version:
        return OTHER_VERSION
    if not all(map(is_private, node.addresses)):
        return _OPEN
    return _STORES if node.spills else None


def describe_scheduler(dask_scheduler: Any) -> Node:
    """Whoever can reach a scheduler can join it as a worker, so every address that it listens on counts."""
    return Node(version(), [listener.listen_address for listener in dask_scheduler.listeners])


def describe_worker(dask_worker: Any) -> Node:
    """Also turns its spilling off, for the rest of its life: Dask would write results to the disk in plain text."""
    from distributed.spill import SpillBuffer

    store = dask_worker.data
    if isinstance(store, SpillBuffer):
        dask_worker.memory_manager.memory_spill_fraction = False
        store.n = sys.maxsize
    addresses = [listener.listen_address for listener in dask_worker.listeners]
    return Node(version(), addresses, spills=type(store) not in (dict, SpillBuffer))


def _perform(order: Order) -> Reply:
    from distributed import get_worker

    worker = get_worker()
    with _starting:
        if refused := refusal(describe_worker(worker), order.version):
            return refused
        if order.task.settings:
            _settings.clear()
            _settings[order.settings_digest] = order.task.settings
        if not (settings := _settings.get(order.settings_digest)):
            return None
        children = _children(worker.state.nthreads, order.memory_mb, worker.local_directory)
    return children.submit(replace(order.task, settings=settings)).result()


@cache
def _children(jobs: int, memory_mb: int, folder: str) -> Processes:
    """They keep their models loaded from run to run, and end with the Dask worker."""
    return Processes(Limits(jobs, memory_mb=memory_mb), Path(tempfile.mkdtemp(prefix="pii-mask-", dir=folder)))

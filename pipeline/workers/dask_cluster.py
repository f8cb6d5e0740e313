"""The executor for many machines: a Dask cluster. Labels and publishing stay with the writer."""

from __future__ import annotations

import logging
import threading
import time
import warnings
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline import failures
from pipeline.errors import LayoutError, RunError
from pipeline.outcome import Hold
from pipeline.workers import dask_node
from pipeline.workers.protocol import Task

if TYPE_CHECKING:
    from distributed import Client

PATIENCE_SECONDS = 30
"""For the scheduler to answer, and for a cluster with no worker to get one."""
_LOOK_SECONDS = 1
_SPARE_THREADS = 16
"""Tasks in flight for workers that join later."""
_AGAIN = "and run again, nothing is lost"
_NO_WORKERS = f"the Dask scheduler has no workers; start one with `dask worker` {_AGAIN}"
_LOST = f"the Dask scheduler stopped answering; start it {_AGAIN}"


@dataclass(frozen=True, slots=True)
class Certificates:
    """What is None here is taken from Dask's own configuration."""

    authority: Path | None = None
    certificate: Path | None = None
    key: Path | None = None


class Cluster:
    """Connects when it is first needed. Each task in flight is waited for by a thread of its own."""

    def __init__(self, address: str, certificates: Certificates, memory_mb: int) -> None:
        self._address = address if "://" in address else f"tcp://{address}"
        check_address(self._address)
        if not find_spec("distributed"):
            raise LayoutError("--scheduler needs Dask; in the project's folder, run: pip install -e '.[cluster]'")
        self._certificates, self._memory_mb = certificates, memory_mb
        self._client: Client | None = None
        self._threads: ThreadPoolExecutor | None = None
        self._closed = threading.Event()
        self._looking = threading.Lock()
        self._looked = self._staffed = 0.0
        self._trouble = ""

    @cached_property
    def jobs(self) -> int:
        self._client = self._connect()
        self._staffed = time.monotonic()
        while not (threads := self._look()):
            time.sleep(_LOOK_SECONDS / 10)
        self._vet(self._client)
        return threads

    def submit(self, task: Task) -> Future[bytes | Hold]:
        self._threads = self._threads or ThreadPoolExecutor(2 * self.jobs + _SPARE_THREADS)
        return self._threads.submit(self._run, task)

    def close(self) -> None:
        self._closed.set()
        if self._threads:
            self._threads.shutdown(cancel_futures=True)
        if self._client:
            with suppress(OSError):
                self._client.close(timeout=_LOOK_SECONDS)

    def _connect(self) -> Client:
        from distributed import Client

        # Dask's own lines can quote a task, and each failure that matters is raised here in our words.
        for name in ("distributed", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        logging.getLogger("distributed.client").disabled = True
        warnings.filterwarnings("ignore", module="distributed")
        security = self._security()
        try:
            return Client(self._address, security=security, timeout=PATIENCE_SECONDS, set_as_default=False)
        except Exception:
            what = "its address and the certificates" if security else "its address, and whether it expects tls://"
            raise RunError(f"the Dask scheduler could not be reached; check that it runs, {what}") from None

    def _security(self) -> Any:
        from distributed import Security

        if not self._address.startswith("tls://"):
            return None
        given = self._certificates
        files = {"tls_ca_file": given.authority, "tls_client_cert": given.certificate, "tls_client_key": given.key}
        security = Security(require_encryption=True, **{name: str(path) for name, path in files.items() if path})
        with suppress(OSError):
            if security.get_connection_args("client")["ssl_context"]:
                return security
        raise LayoutError("tls:// needs readable PEM files; give --tls-ca-file, --tls-cert and --tls-key")

    def _vet(self, client: Client) -> None:
        """Before any document is sent. A worker that joins later is checked by its first task."""
        try:
            scheduler = client.run_on_scheduler(dask_node.describe_scheduler)
            workers = client.run(dask_node.describe_worker, on_error="return").values()
        except Exception:
            raise RunError(dask_node.OTHER_VERSION) from None
        # A worker that has just died is no reason to stop.
        for node in [scheduler, *(worker for worker in workers if not isinstance(worker, OSError))]:
            if refusal := dask_node.refusal(node, dask_node.version()):
                raise RunError(refusal)

    def _run(self, task: Task) -> bytes | Hold:
        """Settings can hold a long list of names, so they are sent only to a worker that asks for them."""
        order = dask_node.Order(
            replace(task, settings=b""), sha256(task.settings).hexdigest(), dask_node.version(), self._memory_mb
        )
        reply = self._send(order)
        if reply is None:
            reply = self._send(replace(order, task=task))
        if not isinstance(reply, bytes | Hold):
            raise RunError(reply)
        return reply

    def _send(self, order: dask_node.Order) -> dask_node.Reply:
        from distributed import KilledWorker

        assert self._client
        try:
            future = self._client.submit(dask_node.Call(order), pure=False)
            while not self._closed.is_set():
                with suppress(TimeoutError):
                    reply: dask_node.Reply = future.result(timeout=_LOOK_SECONDS)
                    return reply
                self._keep_watch()
        except KilledWorker:
            return failures.CRASH
        except RunError:
            raise
        except CancelledError:
            raise RunError(_LOST) from None
        except Exception:
            # Our own function raises nothing, so a task that failed on a live cluster could not be loaded there.
            self._look()
            raise RunError(dask_node.OTHER_VERSION) from None
        raise RunError("the workers were stopped")

    def _keep_watch(self) -> None:
        with self._looking:
            if self._trouble:
                raise RunError(self._trouble)
            if time.monotonic() - self._looked >= _LOOK_SECONDS:
                self._look()

    def _look(self) -> int:
        """How many tasks the cluster can run now. Dask itself would wait for a worker for ever."""
        assert self._client
        try:
            if self._client.status != "running":  # It would try to reconnect, to a scheduler without our tasks.
                raise ConnectionError
            threads: int = sum(self._client.nthreads(callback_timeout=PATIENCE_SECONDS).values())
        except Exception:
            self._trouble = _LOST
            raise RunError(_LOST) from None
        self._looked = time.monotonic()
        if threads:
            self._staffed = self._looked
        elif self._looked - self._staffed > PATIENCE_SECONDS:
            self._trouble = _NO_WORKERS
            raise RunError(_NO_WORKERS)
        return threads


def check_address(address: str) -> None:
    scheme, _, place = address.partition("://")
    if scheme not in ("tcp", "tls") or not place.rpartition(":")[2].isdecimal():
        raise LayoutError("give the scheduler as tls://HOST:PORT, or as tcp://127.0.0.1:PORT")
    if not dask_node.is_private(address):
        raise LayoutError("workers get unmasked documents, so a scheduler off loopback needs TLS; use tls://HOST:PORT")

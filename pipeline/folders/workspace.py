"""One RED folder with its GREEN, its three databases and its workers."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from pipeline.activity.log import AuditLog, audit_path
from pipeline.errors import NotFound
from pipeline.folders.ledger import Ledger
from pipeline.folders.progress import Listener
from pipeline.folders.sources import Root, root_of
from pipeline.places import POLICY, READING_LOCK, STATE, check_apart, prepare_red, vault_path
from pipeline.settings import Settings, make_settings
from pipeline.system.database import copy_database
from pipeline.system.files import make_private_folder, real, stamp_at
from pipeline.system.locks import is_locked, lock
from pipeline.vault.store import Vault
from pipeline.workers.limits import Limits
from pipeline.workers.protocol import Executor

Options = Mapping[str, Any]
"""The keyword arguments of `make_settings`."""


class Workspace:
    """Use it in a `with` block, from one thread.

    `green` defaults to the one that was last used with this RED. Unless `create`, RED must have been used before.
    An `executor` that is passed in is left open.
    """

    def __init__(
        self,
        red: Path,
        green: Path | None = None,
        *,
        create: bool = False,
        channel: str = "owner",
        listener: Listener | None = None,
        limits: Limits | None = None,
        executor: Executor | None = None,
    ) -> None:
        self.red = real(red)
        self.listener = listener or Listener()
        self.limits = limits or Limits()
        self.scratch = self.red / STATE / "scratch"
        self._ledger_path = self.red / STATE / "ledger.sqlite"
        self._channel = channel
        self._executor = executor
        self._own_executor: Executor | None = None
        self._settings: dict[str, tuple[object, Settings]] = {}
        if green:
            check_apart(self.red, real(green))
        if not create and not (self.red / STATE).is_dir():
            raise NotFound("nothing has been run in this RED folder; check --red, or start with `pii-mask run`")
        prepare_red(self.red, self.listener.notice)
        # Two processes that create one database at once can be refused without a wait.
        with lock(self.red / STATE / "opening.lock"):
            self._open()
        self.green = real(green or self.red / self.ledger.get("green", "../green"))
        check_apart(self.red, self.green)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._own_executor:
            self._own_executor.close()
        self._close()

    @property
    def executor(self) -> Executor:
        if not self._executor:
            from pipeline.workers.pool import Processes

            self._executor = self._own_executor = Processes(self.limits, self.scratch)
        return self._executor

    def root(self, key: str = "") -> Root:
        return root_of(key, self.red, self.green)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the one writer of the vault, the ledger and GREEN."""
        prepare_red(self.red, self.listener.notice)
        waiting = partial(self.listener.notice, "waiting for another pii-mask to finish its batch")
        with lock(self.red / STATE / "writer.lock", waiting):
            self._follow_databases()
            make_private_folder(self.scratch)
            self._clear_scratch()
            try:
                yield
            finally:
                self._clear_scratch()

    def settings(self, options: str) -> Settings:
        """For options from `dump_options`, without the owner's corrections. Read again when a file changes."""
        arguments = json.loads(options)
        if "policy" not in arguments and os.path.lexists(self.red / POLICY):
            arguments["policy"] = {"path": str(self.red / POLICY)}
        paths = {key: Path(value["path"]) for key, value in arguments.items() if isinstance(value, dict)}
        stamps = [stamp_at(real(path)) if path.is_file() else path.exists() for path in paths.values()]
        if options not in self._settings or self._settings[options][0] != stamps:
            settings = make_settings(**arguments | paths).caching_in(self.red / STATE / "auditor.sqlite")
            self._settings[options] = stamps, settings
        return self._settings[options][1]

    def _open(self) -> None:
        self.vault = Vault(vault_path(self.red))
        self.ledger = Ledger(self._ledger_path)
        self.audit = AuditLog(self.red, self._channel)
        self._databases = {
            vault_path(self.red): self.vault.db,
            self._ledger_path: self.ledger.db,
            audit_path(self.red): self.audit.db,
        }
        self._inodes = [_inode(path) for path in self._databases]

    def _close(self) -> None:
        for db in self._databases.values():
            db.close()

    def _follow_databases(self) -> None:
        """RED may have been deleted and made again under a daemon, whose connections are then the only copy."""
        if self._inodes == [_inode(path) for path in self._databases]:
            return
        for path, db in self._databases.items():
            if not path.exists():
                for ending in ("-wal", "-shm"):
                    path.with_name(path.name + ending).unlink(missing_ok=True)
                copy_database(db, path)
                self.listener.notice(f"{path.name} had vanished from RED and was put back, so that no label is lost")
        self._close()
        self._open()

    def _clear_scratch(self) -> None:
        """A worker that was killed leaves its converter's copy of the document."""
        if is_locked(self.red / STATE / READING_LOCK):
            return
        for path in self.scratch.glob("*"):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)


def dump_options(options: Options) -> str:
    """The ledger keeps flags rather than settings: a list of names stays in its own file."""
    given = {key: value for key, value in options.items() if value is not None}
    return json.dumps(given, sort_keys=True, default=lambda path: {"path": os.path.abspath(path)})


def _inode(path: Path) -> int | None:
    return path.stat().st_ino if path.exists() else None

"""Where things are kept, and the checks on the folders that come before any work."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pipeline.folders.faults import LayoutError, RunError

STATE = ".pii-mask"
QUARANTINE = "quarantine"
POLICY = "policy.yaml"
DAEMON_LOCK = "daemon.lock"
READING_LOCK = "reading.lock"
"""Held while a worker reads between batches, and may be using the scratch folder."""


def vault_path(red: Path) -> Path:
    return red / STATE / "vault.sqlite"


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def check_apart(red: Path, green: Path) -> None:
    if red.is_relative_to(green) or green.is_relative_to(red):
        raise LayoutError("RED and GREEN may not contain each other; choose two separate folders")
    check_red(red)
    if green.exists() and not green.is_dir():
        raise LayoutError("GREEN is a file; give a folder")


def check_red(red: Path) -> None:
    if red == real(Path.home()) or red == red.parent:
        raise LayoutError("RED is made private and holds the vault; give it a folder of its own")
    if not red.exists() and any(vault_path(parent).exists() for parent in red.parents):
        raise LayoutError("this would start a new RED inside another; go to the folder above RED, or give --red")
    if red.exists() and not red.is_dir():
        raise LayoutError("RED is a file; give a folder")


def prepare_red(red: Path, warn: Callable[[str], None]) -> None:
    """Make RED and its own folders, closed to other users."""
    loose = False
    for folder in (red, red / STATE, red / QUARANTINE):
        if folder.is_symlink() or folder.is_file():
            raise LayoutError(f"'{folder.name}' in RED must be a real folder; move what has that name away")
        folder.mkdir(0o700, parents=True, exist_ok=True)
        loose |= _tighten(folder, 0o700)
    for database in (red / STATE).glob("*.sqlite"):
        loose |= _tighten(database, 0o600)
    if loose:
        warn("RED was open to other users; its permissions were tightened to 0700")


def _tighten(path: Path, mode: int) -> bool:
    if not path.stat().st_mode & 0o077:
        return False
    try:
        path.chmod(mode)
    except OSError:
        raise RunError("RED is open to other users and cannot be closed; run as its owner") from None
    return True


@contextmanager
def lock(path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """One holder at a time. The kernel frees the lock of a process that dies."""
    descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o600)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


class Presence:
    """A shared lock that tells `is_locked` that a process is alive."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def keep(self) -> None:
        """Take it, or take it anew if its file was deleted."""
        if self._descriptor is None or not os.fstat(self._descriptor).st_nlink:
            self.close()
            self._descriptor = os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600)
            fcntl.flock(self._descriptor, fcntl.LOCK_SH)

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None


def is_locked(path: Path) -> bool:
    try:
        with path.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def sync(path: str | Path) -> None:
    """Force a file's bytes, or a folder's names, to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

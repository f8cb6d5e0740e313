"""Files: private from their first byte, written whole, and read without following a link."""

from __future__ import annotations

import fcntl
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO

from pipeline.errors import RunError

REPORTS_CLOSING = sys.platform == "linux"
"""Whether file events tell that a writer has closed its file."""
_PRIVATE_FILE, _PRIVATE_FOLDER = 0o600, 0o700
_LONGEST_READ = 2**30
"""The system cuts a read short at 2 GB."""


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def stamp_of(status: os.stat_result) -> str:
    """Changes with every write. The change time catches an edit that puts the modification time back."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def stamp_at(path: str | Path) -> str | None:
    try:
        return stamp_of(os.lstat(path))
    except OSError:
        return None


def make_private_folder(path: Path) -> None:
    path.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)


def close_to_others(path: Path) -> bool:
    """Returns whether it was open to them."""
    if not path.stat().st_mode & 0o077:
        return False
    try:
        path.chmod(_PRIVATE_FOLDER if path.is_dir() else _PRIVATE_FILE)
    except OSError:
        raise RunError("RED is open to other users and cannot be closed; run as its owner") from None
    return True


@contextmanager
def new_private_file(path: str | Path) -> Iterator[BinaryIO]:
    """Raises `FileExistsError`. If the block fails, no file is left."""
    with open(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, _PRIVATE_FILE), "wb") as file:
        try:
            yield file
            file.flush()
        except BaseException:
            os.unlink(path)
            raise


def write_private(path: str | Path, content: bytes) -> None:
    """In place, for what can be written again after a crash."""
    with open(os.open(path, os.O_CREAT | os.O_WRONLY | os.O_TRUNC | os.O_NOFOLLOW, _PRIVATE_FILE), "wb") as file:
        file.write(content)


def write_whole(path: Path, content: bytes, *, private: bool) -> None:
    """After a crash the file is the old one or the new one, never a part of either."""
    path = path.resolve()
    # The ending keeps a draft that a crash left behind under the same ignore rules as the file.
    draft = path.with_name(f".{os.urandom(6).hex()}{''.join(path.suffixes[-2:])[-40:]}")
    try:
        with new_private_file(draft) if private else draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync(path.parent)


def sync(path: str | Path) -> None:
    """Force a file's bytes, or a folder's names, to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def open_itself(path: str | Path) -> BinaryIO:
    """For reading. A link is refused, and a pipe is not waited for."""
    return open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


def read_at(file: IO[bytes], offset: int, size: int) -> bytes:
    """Leaves the file's position where it is."""
    starts = range(0, size, _LONGEST_READ)
    return b"".join([os.pread(file.fileno(), min(size - at, _LONGEST_READ), offset + at) for at in starts])


def is_being_written(path: str) -> bool:
    """Linux refuses a read lease on a file that is open for writing, however long its writer has paused."""
    if sys.platform != "linux":
        return False
    try:
        with open_itself(path) as file:
            # A writer that comes while the lease is held causes a signal, and the usual one would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False

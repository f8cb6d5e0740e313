"""The only code that changes GREEN. A file appears there whole, or not at all."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from extractors.limits import MAX_FILE_BYTES
from pipeline.errors import RunError
from pipeline.system.atomic import place_whole, sync_all
from pipeline.system.files import real, stamp_of


def put(green: Path, scratch: Path, files: Mapping[str, bytes]) -> None:
    """Publish each content under its path, replacing what is there."""
    if not files:
        return
    with _explained():
        green.mkdir(parents=True, exist_ok=True)
        place_whole(green, scratch, files)


def remove(green: Path, outputs: Iterable[str]) -> None:
    """Take files out, with the folders that they leave empty: a folder's name is content too."""
    touched = set()
    with _explained():
        for output in outputs:
            path = green / output
            if real(path.parent) != path.parent:
                continue
            if os.path.lexists(path) and (path.is_symlink() or not path.is_dir()):
                path.unlink()
            for folder in path.parents:
                if folder == green or not _remove_if_empty(folder):
                    touched.add(folder)
                    break
        sync_all({folder for folder in touched if folder.is_dir()})


def walk(green: Path) -> Iterator[tuple[str, str]]:
    """Whatever is no folder, with its stamp."""
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        with suppress(OSError), os.scandir(green / folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{folder}{entry.name}/")
                elif entry.name != ".gitkeep":
                    with suppress(FileNotFoundError):
                        yield folder + entry.name, stamp_of(entry.stat(follow_symlinks=False))


def read(path: Path) -> bytes | None:
    """None for anything but a readable file of a size that we could have written."""
    try:
        status = path.lstat()
        return path.read_bytes() if stat.S_ISREG(status.st_mode) and status.st_size <= 4 * MAX_FILE_BYTES else None
    except OSError:
        return None


def _remove_if_empty(folder: Path) -> bool:
    try:
        folder.rmdir()
    except OSError as error:
        return error.errno == errno.ENOENT
    return True


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RunError(
            f"GREEN could not be written ({error.strerror}); mend that and run again, nothing is lost"
        ) from None

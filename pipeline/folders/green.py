"""The only code that changes GREEN. A file appears there whole, or not at all."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline.folders.faults import RunError
from pipeline.folders.layout import real, sync

_SYNCS_AT_ONCE = 16


def put(green: Path, scratch: Path, files: Mapping[str, bytes]) -> None:
    """Publish each content under its path, replacing what is there."""
    if not files:
        return
    with _explained():
        green.mkdir(parents=True, exist_ok=True)
        if _can_rename(scratch, green):
            _stage_and_rename(green, scratch, files)
        elif _has_unnamed_files(green):
            for output, content in files.items():
                _link_unnamed(green, output, content)
        else:
            _stage_and_rename(green, _staging_beside(green), files)
        _sync_all({green / folder for output in files for folder in Path(output).parents})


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
        _sync_all({folder for folder in touched if folder.is_dir()})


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


def _can_rename(staging: Path, green: Path) -> bool:
    """Two mounts of one disk share a device number, and Linux says so before it looks for the file."""
    try:
        os.rename(staging / "absent", green / "absent")
    except OSError as error:
        if error.errno == errno.EXDEV:
            return False
    return staging.stat().st_dev == green.stat().st_dev


def _stage_and_rename(green: Path, staging: Path, files: Mapping[str, bytes]) -> None:
    staged = {output: staging / f"staged-{number}" for number, output in enumerate(files)}
    try:
        for output, path in staged.items():
            path.write_bytes(files[output])
        _sync_all(set(staged.values()))
        for folder in {(green / output).parent for output in files}:
            folder.mkdir(parents=True, exist_ok=True)
        for output in files:
            os.replace(staged[output], green / output)
            del staged[output]
    finally:
        for path in staged.values():
            path.unlink(missing_ok=True)


def _has_unnamed_files(green: Path) -> bool:
    if hasattr(os, "O_TMPFILE"):
        with suppress(OSError):
            os.close(os.open(green, os.O_TMPFILE | os.O_WRONLY))
            return True
    return False


def _link_unnamed(green: Path, output: str, content: bytes) -> None:
    """For a GREEN on a mount of its own: the file gets a name only when it is complete."""
    with open(os.open(green, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
        path = green / output
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        # The folder is ignored for an absolute path, but makes Python ask for the link to be followed.
        os.link(f"/proc/self/fd/{file.fileno()}", path, src_dir_fd=file.fileno())


def _staging_beside(green: Path) -> Path:
    staging = green.with_name(f".{green.name}.staging")
    staging.mkdir(0o700, exist_ok=True)
    if not _can_rename(staging, green):
        raise RunError("GREEN is the top of its file system, with no room to stage files; use a folder inside it")
    return staging


def _sync_all(paths: set[Path]) -> None:
    """Syncs that wait together share one commit of the file system's journal."""
    if len(paths) > 2:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(_SYNCS_AT_ONCE) as threads:
            list(threads.map(sync, paths))
    else:
        for path in paths:
            sync(path)

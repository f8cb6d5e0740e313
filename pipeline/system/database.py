"""Private, versioned SQLite files."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline.errors import RunError
from pipeline.system.files import new_private_file

_BUSY_SECONDS = 600


def connect(path: Path | None) -> sqlite3.Connection:
    """With no path, a database in memory. SQLite gives its journal the mode of the file, so that is private too."""
    # Only a new file is touched: closing any descriptor of an open database drops this process's locks on it.
    if path:
        with suppress(FileExistsError), new_private_file(path):
            pass
    return sqlite3.connect(path or ":memory:", timeout=_BUSY_SECONDS, isolation_level=None)


def open_database(path: Path, schema: str, version: int) -> sqlite3.Connection:
    db = connect(path)
    try:
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found > version:
            raise RunError(f"{path.name} has format {found}, newer than this pii-mask reads; upgrade pii-mask")
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
            "PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON; PRAGMA cache_size = -16000;"
        )
        if found == 0:
            db.executescript(f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {version}; COMMIT;")
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        raise RunError(f"{path.name} in RED is damaged; move it away and run again, then run `verify`") from None
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def wipe_free_space(db: sqlite3.Connection) -> None:
    """Leave no deleted row in the database's pages or in its write-ahead log."""
    db.execute("VACUUM")
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise RunError("another program is reading a database in RED, so its log was not wiped; close it")


def copy_database(db: sqlite3.Connection, path: Path) -> None:
    """A consistent copy in a new private file, even while others write."""
    with new_private_file(path):
        pass
    copy = sqlite3.connect(path)
    try:
        db.backup(copy)
    except BaseException:
        path.unlink()
        raise
    finally:
        copy.close()

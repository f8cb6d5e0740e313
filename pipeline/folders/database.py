"""What the ledger and the audit log share: a private, versioned SQLite file."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pipeline.folders.faults import RunError

_BUSY_SECONDS = 600


def open_database(path: Path, schema: str, version: int) -> sqlite3.Connection:
    if not path.exists():  # Closing any descriptor of an open database would drop this process's locks on it.
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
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
    os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o600))
    copy = sqlite3.connect(path)
    try:
        db.backup(copy)
    except BaseException:
        path.unlink()
        raise
    finally:
        copy.close()

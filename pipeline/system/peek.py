"""A look into a database that may be another RED's, which is therefore never made, changed or upgraded."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any


def peek(path: Path, query: str, *values: object) -> list[Any]:
    """No rows if the file is missing, damaged or not ours to read."""
    # The second way needs no room on the disk, and misses only what a running writer has not yet checkpointed.
    for way in ("mode=rw", "mode=ro&immutable=1"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.as_uri()}?{way}", uri=True)) as db:
            return db.execute(query, values).fetchall()
    return []

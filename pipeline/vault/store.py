"""The store of labels. On disk it is RED's vault; in memory it backs a mapping file or one request."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.detect.finding import Entity
from pipeline.errors import VaultError
from pipeline.labels import format_label
from pipeline.system.database import connect

VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
-- A row with no original is a number that must never be given out: erased, or met as label-shaped text.
CREATE TABLE IF NOT EXISTS labels (
    type TEXT NOT NULL, n INTEGER NOT NULL, original TEXT, key TEXT,
    roles TEXT NOT NULL DEFAULT '', gender TEXT NOT NULL DEFAULT '', forms TEXT NOT NULL DEFAULT '',
    origin TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (type, n)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS keys (
    type TEXT NOT NULL, key TEXT NOT NULL, n INTEGER NOT NULL, PRIMARY KEY (type, key)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS terms (
    id INTEGER PRIMARY KEY AUTOINCREMENT, term TEXT NOT NULL UNIQUE, type TEXT NOT NULL, n INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS counters (type TEXT PRIMARY KEY, last INTEGER NOT NULL);
-- The owner's word on a phrase: its kind is the policy key, always_hide or never_hide.
CREATE TABLE IF NOT EXISTS corrections (phrase TEXT PRIMARY KEY, kind TEXT NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_ENTRY = "SELECT type, n, original, key, roles, gender, forms, origin FROM labels WHERE original IS NOT NULL"
_to_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True, slots=True)
class Entry:
    """What a label stands for."""

    n: int
    entity: Entity
    origin: str = field(default="", repr=False)
    """The source file in which it was first seen."""

    @property
    def label(self) -> str:
        return format_label(self.entity.type, self.n)


class Vault:
    """Every look-up goes by an index, so a file's cost does not grow with what is stored."""

    def __init__(self, path: Path | None = None) -> None:
        self.db = connect(path)
        try:
            (version,) = self.db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise VaultError(f"the vault has format {version}, newer than this pii-mask reads; upgrade pii-mask")
            self.db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
                "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000;"
            )
            if version == 0:
                self.db.executescript(_SCHEMA)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:
            raise VaultError("the vault is damaged; put its backup in place of vault.sqlite") from None

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Hold the write lock, and commit all or nothing. An inner use joins the outer one."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def entry(self, type: str, n: int) -> Entry | None:
        row = self.db.execute(f"{_ENTRY} AND type = ? AND n = ?", (type, n)).fetchone()
        return _entry(*row) if row else None

    def entries_numbered(self, type: str, numbers: Iterable[int]) -> dict[int, Entry]:
        query = f"{_ENTRY} AND type = ? AND n IN (SELECT value FROM json_each(?))"
        return {row[1]: _entry(*row) for row in self.db.execute(query, (type, _to_json(list(numbers))))}

    def entries(self) -> Iterator[Entry]:
        return (_entry(*row) for row in self.db.execute(f"{_ENTRY} ORDER BY type, n"))

    def numbers(self, type: str, keys: Collection[str]) -> dict[str, int]:
        """The label number of each key that has one."""
        query = "SELECT k.key, k.n FROM json_each(?) j CROSS JOIN keys k ON k.type = ? AND k.key = j.value"
        return dict(self.db.execute(query, (_to_json(list(keys)), type))) if keys else {}

    def keys_starting(self, type: str, prefix: str) -> list[tuple[str, int]]:
        query = "SELECT key, n FROM keys WHERE type = ? AND key >= ? AND key < ?"
        return self.db.execute(query, (type, prefix, prefix + "\U0010ffff")).fetchall()

    def owners(self, terms: Collection[str]) -> dict[str, tuple[str, int]]:
        """The type and number of the label that taught each known term."""
        query = "SELECT t.term, t.type, t.n FROM json_each(?) j CROSS JOIN terms t ON t.term = j.value"
        return {term: (type, n) for term, type, n in self.db.execute(query, (_to_json(list(terms)),))}

    def terms_after(self, mark: int) -> Iterator[tuple[int, str]]:
        """The terms learned since `mark`, each with its own mark."""
        return self.db.execute("SELECT id, term FROM terms WHERE id > ? ORDER BY id", (mark,))

    def last_mark(self) -> int:
        """The mark of the newest term ever learned."""
        row = self.db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'terms'").fetchone()
        return row[0] if row else 0

    def counters(self) -> dict[str, int]:
        """The last number given out, by type."""
        return dict(self.db.execute("SELECT type, last FROM counters"))

    def skip_to(self, counters: Mapping[str, int]) -> None:
        """Give out no number up to these."""
        query = "INSERT INTO counters VALUES (?, ?) ON CONFLICT DO UPDATE SET last = max(last, excluded.last)"
        self.db.executemany(query, counters.items())

    def corrections(self) -> dict[str, list[str]]:
        """The owner's phrases, as keys of a policy."""
        phrases: dict[str, list[str]] = {}
        for phrase, kind in self.db.execute("SELECT phrase, kind FROM corrections ORDER BY phrase"):
            phrases.setdefault(kind, []).append(phrase)
        return phrases

    def free_numbers(self, type: str, count: int) -> list[int]:
        """Take the next numbers that no label has ever had."""
        row = self.db.execute("SELECT last FROM counters WHERE type = ?", (type,)).fetchone()
        last = row[0] if row else 0
        taken = self.db.execute("SELECT n FROM labels WHERE type = ? AND n > ? ORDER BY n", (type, last))
        free: list[int] = []
        for (n,) in taken:
            free += range(last + 1, min(n, last + 1 + count - len(free)))
            if len(free) == count:
                break
            last = n
        free += range(last + 1, last + 1 + count - len(free))
        if free:
            self.db.execute("INSERT OR REPLACE INTO counters VALUES (?, ?)", (type, free[-1]))
        return free

    def store(self, numbered: Iterable[tuple[int, Entity]], origin: str = "") -> None:
        """Write what each label stands for. A label that exists keeps its origin."""
        self.db.executemany(
            "INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET original = excluded.original,"
            " key = excluded.key, roles = excluded.roles, gender = excluded.gender, forms = excluded.forms",
            ((e.type, n, e.original, e.key, e.roles, e.gender, " ".join(e.forms), origin) for n, e in numbered),
        )

    def link(self, keys: Iterable[tuple[str, str, int]]) -> None:
        """Give each (type, key) a number, unless it has one."""
        self.db.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", keys)

    def teach(self, terms: Iterable[tuple[str, str, int]]) -> None:
        """Spread each (term, type, number) from now on."""
        self.db.executemany("INSERT OR IGNORE INTO terms (term, type, n) VALUES (?, ?, ?)", terms)

    def reserve(self, labels: Iterable[tuple[str, int]]) -> None:
        self.db.executemany("INSERT OR IGNORE INTO labels (type, n) VALUES (?, ?)", labels)

    def reserved(self) -> list[tuple[str, int]]:
        return self.db.execute("SELECT type, n FROM labels WHERE original IS NULL ORDER BY type, n").fetchall()


def _entry(type: str, n: int, original: str, key: str, roles: str, gender: str, forms: str, origin: str) -> Entry:
    return Entry(n, Entity(type, key, original, (), roles, gender, tuple(forms.split())), origin)

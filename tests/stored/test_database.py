import os
import re
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from pipeline.errors import RunError
from pipeline.system.database import Format, open_database, open_for_reading
from tests.folders.texts import ANNA

FIRST = "CREATE TABLE notes (text TEXT); -- A comment; with a semicolon.\nINSERT INTO notes VALUES ('a;b');"
SECOND = "ALTER TABLE notes ADD COLUMN n INTEGER DEFAULT 0; UPDATE notes SET n = n + 1;"


def state(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], db.execute("SELECT * FROM notes").fetchall()


def upgrade(path, *migrations):
    open_database(path, Format("notes", migrations)).close()


@pytest.fixture
def path(tmp_path):
    upgrade(tmp_path / "notes.sqlite", FIRST)
    return tmp_path / "notes.sqlite"


def test_migrations_run_in_order_each_after_a_private_backup(path):
    upgrade(path, FIRST, SECOND, lambda db: db.execute("UPDATE notes SET n = n * 10"))
    assert state(path) == (3, [("a;b", 10)])
    backups = sorted(path.parent.glob("*.before-upgrade-*"))
    assert [state(backup) for backup in backups] == [(1, [("a;b",)]), (2, [("a;b", 1)])]
    assert {stat.S_IMODE(backup.stat().st_mode) for backup in backups} == {0o600}


def test_a_new_database_needs_no_backup(tmp_path):
    upgrade(tmp_path / "new.sqlite", FIRST, SECOND)
    assert os.listdir(tmp_path) == ["new.sqlite"]


def test_a_migration_that_fails_leaves_the_version_before_it_and_can_be_run_again(path):
    with pytest.raises(sqlite3.OperationalError):
        upgrade(path, FIRST, SECOND, "DELETE FROM notes; SELECT * FROM absent;")
    assert state(path) == (2, [("a;b", 1)])
    upgrade(path, FIRST, SECOND, "UPDATE notes SET n = 5;")
    assert state(path) == (3, [("a;b", 5)])


def test_several_openers_at_once_migrate_once(path):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: upgrade(path, FIRST, SECOND), range(4)))
    assert state(path) == (2, [("a;b", 1)])


def test_a_reader_sees_todays_format_and_changes_nothing(path):
    with closing(open_for_reading(path, Format("notes", (FIRST, SECOND)))) as db:
        assert db.execute("SELECT n FROM notes").fetchall() == [(1,)]
    assert state(path) == (1, [("a;b",)])


def test_too_old_an_sqlite_is_named(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(RunError, match=r"SQLite 3\.34 or later"):
        upgrade(path, FIRST)


def test_no_statement_needs_more_than_sqlite_3_34():
    newer = re.compile(r"\bRETURNING\b|\bSTRICT\b|ON CONFLICT DO|DROP COLUMN|\b(?:RIGHT|FULL) JOIN|\bMATERIALIZED\b")
    sources = (Path(__file__).parents[2] / "pipeline").rglob("*.py")
    assert [path.name for path in sources if newer.search(path.read_text("utf-8"))] == []


def test_an_owners_work_on_the_oldest_sqlite(site):
    if not (library := os.environ.get("PII_MASK_OLD_SQLITE")):
        pytest.skip("set PII_MASK_OLD_SQLITE to the libsqlite3.so of SQLite 3.34")
    old = os.environ | {"LD_PRELOAD": library}
    version = subprocess.check_output([sys.executable, "-c", "import sqlite3; print(sqlite3.sqlite_version)"], env=old)
    assert version.startswith(b"3.34")
    site.put("a.txt", ANNA)
    commands = ["run", "quarantine allow PERSON_1", "vault forget PERSON_1", "verify", "report", "status"]
    assert [site.spawn(*command.split(), env=old).code for command in commands] == [0] * len(commands)

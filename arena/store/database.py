"""The results file: its format, how it is opened, and what its failures mean.

It uses SQLite's rollback journal, so the results are always one file. A reader holds up the writer for as long as a
statement runs, so every query is short and fetched whole.
"""

import contextlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, HostError

FILE_NAME = "results.sqlite"
FORMAT_VERSION = 2  # Format 1 differs only in its tallies, which say nothing of legs.
_APPLICATION_ID = 0x4C444943  # "LDIC"

_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
BEGIN;
CREATE TABLE league (key TEXT PRIMARY KEY, value BLOB NOT NULL);  -- the secret seed, and the last run's schedule
CREATE TABLE snapshots (hash TEXT PRIMARY KEY, program BLOB NOT NULL);
CREATE TABLE versions (
    name TEXT NOT NULL, hash TEXT NOT NULL REFERENCES snapshots, entered TEXT NOT NULL,
    elo REAL, low REAL, high REAL, games INTEGER,  -- as of the last finished run that it was in
    UNIQUE (name, hash)
);
CREATE TABLE sampled_tables (sample TEXT NOT NULL, names TEXT NOT NULL, UNIQUE (sample, names));
CREATE TABLE matches (id TEXT PRIMARY KEY, conditions TEXT NOT NULL, bots TEXT NOT NULL);
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY, match TEXT NOT NULL REFERENCES matches, number INTEGER NOT NULL, size INTEGER NOT NULL,
    tally BLOB NOT NULL,
    UNIQUE (match, number, size)
);
CREATE TABLE games (block INTEGER PRIMARY KEY REFERENCES blocks, data BLOB NOT NULL);
CREATE TABLE notes (block INTEGER PRIMARY KEY REFERENCES blocks, data BLOB NOT NULL);
COMMIT;
"""
_LAYOUT = "SELECT type, name, tbl_name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_stat%' ORDER BY rowid"
_HOST_FAILURES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program holds it locked",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "it can't be opened; check its permissions, and the space on the disk",
}


class DamagedStore(ArenaError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(
            f"{path} is damaged ({cause}), and was left as it is. "
            "Restore it from a backup, or move it away to start the league again."
        )


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        with _explaining(path):
            # Read-write if it may be, even to read: the first to open it after a crash rolls back the last write.
            uri = f"{path.absolute().as_uri()}?mode=rw"
            self._connection = sqlite3.connect(uri, uri=True, timeout=30, isolation_level=None)
        try:
            self._check_format()
        except BaseException:
            self.close()
            raise

    def _check_format(self) -> None:
        if self.query("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise DamagedStore(self.path, "it holds no Arena results")
        if (version := self.version) > FORMAT_VERSION:
            raise ArenaError(
                f"{self.path} is in format {version}, from a newer Arena, and this one reads up to format "
                f"{FORMAT_VERSION}. It was left as it is; upgrade Arena to open it."
            )
        if version < 1:
            raise DamagedStore(self.path, f"there is no format {version}")
        if self.query(_LAYOUT) != _expected_layout():
            raise DamagedStore(self.path, "its tables are not laid out as Arena's are")

    @property
    def version(self) -> int:
        return int(self.query("PRAGMA user_version")[0][0])

    def close(self) -> None:
        self._connection.close()

    def query(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        with _explaining(self.path):
            return self._connection.execute(statement, parameters).fetchall()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with _explaining(self.path), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def require_intact(self, table: str | None = None) -> None:
        """Of one table, or of the whole file. `quick_check` would miss an index that hides some of a table's rows."""
        verdict = str(self.query(f"PRAGMA integrity_check({table or 1})")[0][0])
        if verdict != "ok":
            raise DamagedStore(self.path, verdict.splitlines()[-1])


@cache
def _expected_layout() -> list[Any]:
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(_SCHEMA)
        return connection.execute(_LAYOUT).fetchall()


def create_database(path: Path) -> None:
    """It appears whole, so an empty or partial file is always damage. Only its owner can read it: it holds the seed."""
    draft = path.with_name(f"{path.name}.new")
    for leftover in draft, Path(f"{draft}-journal"):
        leftover.unlink(missing_ok=True)
    os.close(os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600))
    with _explaining(path), contextlib.closing(sqlite3.connect(draft)) as connection:
        connection.executescript(_SCHEMA)
    Path(f"{path}-journal").unlink(missing_ok=True)  # of a file that was moved away
    draft.rename(path)


@contextlib.contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if cause := _HOST_FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise HostError(f"{path} can't be used: {cause} ({error})") from None
        raise DamagedStore(path, str(error)) from None

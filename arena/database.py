"""One of a league's SQLite files: how it is made and opened, and what its failures mean.

It uses SQLite's rollback journal, so it is always one file. A reader holds up the writer for as long as a statement
runs, so every query is short and fetched whole.
"""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import ArenaError, HostError

_SECONDS_TO_WAIT = 30  # for another's lock
_SECONDS_OF_COPYING = _SECONDS_TO_WAIT / 2  # before a writer that waits is let in
_PAGES_AT_ONCE = 1024

_LAYOUT = "SELECT type, name, tbl_name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_stat%' ORDER BY name"
_HOST_FAILURES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program holds it locked",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "it can't be opened; check its permissions, and the space on the disk",
}


class Format(NamedTuple):
    file_name: str
    application_id: int
    version: int
    holds: str
    tables: str
    earlier_tables: Mapping[int, str] = {}  # by version, of files that are opened as they are


class DamagedStore(ArenaError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(
            f"{path} is damaged ({cause}), and was left as it is. "
            "Restore it from a backup, or move its folder away to start again."
        )
        self.path = path
        self.cause = cause


class Database:
    def __init__(self, path: Path, layout: Format) -> None:
        self.path = path
        with _explaining(path):
            # Read-write if it may be, even to read: the first to open it after a crash rolls back the last write.
            uri = f"{path.absolute().as_uri()}?mode=rw"
            self._connection = sqlite3.connect(uri, uri=True, timeout=_SECONDS_TO_WAIT, isolation_level=None)
        try:
            self._check_format(layout)
        except BaseException:
            self.close()
            raise

    def _check_format(self, layout: Format) -> None:
        if self.query("PRAGMA application_id") != [(layout.application_id,)]:
            raise DamagedStore(self.path, f"it holds no Arena {layout.holds}")
        if (version := self.version) > layout.version:
            raise ArenaError(
                f"{self.path} is in format {version}, from a newer Arena, and this one reads up to format "
                f"{layout.version}. It was left as it is; upgrade Arena to open it."
            )
        if version < 1:
            raise DamagedStore(self.path, f"there is no format {version}")
        with self.transaction(writes=False):  # Another process may be migrating it.
            tables = layout.earlier_tables.get(self.version, layout.tables)
            if self.query(_LAYOUT) != _layout_of(tables):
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
    def transaction(self, *, writes: bool = True) -> Iterator[sqlite3.Connection]:
        """One that begins inside another is a part of it."""
        if self._connection.in_transaction:
            yield self._connection
            return
        with _explaining(self.path), self._connection:
            self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield self._connection

    def require_intact(self, table: str | None = None) -> None:
        """Of one table, or of the whole file. `quick_check` would miss an index that hides some of a table's rows."""
        verdict = str(self.query(f"PRAGMA integrity_check({table or 1})")[0][0])
        if verdict != "ok":
            raise DamagedStore(self.path, verdict.splitlines()[-1])

    def hold_still(self) -> int:
        """Keep writers from committing until `let_go`. Returns a number that is another once one of them has."""
        self.query("BEGIN")
        self.query("SELECT count(*) FROM sqlite_master")  # The lock comes with the first read.
        return int(self.query("PRAGMA data_version")[0][0])

    def let_go(self) -> None:
        self.query("COMMIT")

    def copy_to(self, new_file: Path, state: int) -> None:
        """Copy a database that is held still, in the `state` that `hold_still` gave. Only the owner can read the copy.

        Without that lock SQLite would start again after each write, and never finish with a busy league. With it, a
        very long copy would make the writers fail. So it lets go now and then, and gives up if one was waiting.
        """
        held_since = time.monotonic()

        def let_writers_in(_status: int, pages_left: int, _pages: int) -> None:
            nonlocal held_since
            if not pages_left or time.monotonic() - held_since < _SECONDS_OF_COPYING:
                return
            self.let_go()
            if self.hold_still() != state:
                raise HostError(
                    f"{self.path} takes too long to copy while it is being written; "
                    "try again when the league is quiet, or stop its server for a moment"
                )
            held_since = time.monotonic()

        os.close(os.open(new_file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        with _explaining(self.path), contextlib.closing(sqlite3.connect(new_file)) as copy:
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")  # The writers are waiting.
            self._connection.backup(copy, pages=_PAGES_AT_ONCE, progress=let_writers_in)


def copy_together(databases: Sequence[Database], folder: Path) -> None:
    """Copy one or two databases into a folder as they were at one moment, while others write to them.

    That moment is when both are held. Neither holds up its writers for much longer than its own copy takes.
    """
    held = None
    for database in databases:
        state = database.hold_still()
        if held:
            held.let_go()
        held = database
        database.copy_to(folder / database.path.name, state)
    if held:
        held.let_go()


@cache
def _layout_of(tables: str) -> list[Any]:
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(tables)
        return connection.execute(_LAYOUT).fetchall()


@contextlib.contextmanager
def new_database(path: Path, layout: Format) -> Iterator[Database]:
    """Gives it to be filled. It then appears whole, so an empty or partial file is always damage.

    Only its owner can read it. The caller holds a lock, since the draft has a fixed name.
    """
    draft = path.with_name(f"{path.name}.new")
    leftovers = draft, Path(f"{draft}-journal")
    for leftover in *leftovers, Path(f"{path}-journal"):  # The last is of a file that was moved away.
        leftover.unlink(missing_ok=True)
    try:
        os.close(os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600))
        with _explaining(path), contextlib.closing(sqlite3.connect(draft)) as connection:
            marks = f"PRAGMA application_id = {layout.application_id}; PRAGMA user_version = {layout.version};"
            connection.executescript(f"BEGIN; {marks} {layout.tables} COMMIT;")
        with contextlib.closing(Database(draft, layout)) as database:
            yield database
        draft.replace(path)
    finally:
        for leftover in leftovers:
            leftover.unlink(missing_ok=True)


@contextlib.contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if cause := _HOST_FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise HostError(f"{path} can't be used: {cause} ({error})") from None
        raise DamagedStore(path, str(error)) from None

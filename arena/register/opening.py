"""Opens a league's register. The first to do so makes it, from whatever an earlier release kept."""

import contextlib
import os
from collections.abc import Iterator

from arena.config.paths import LeaguePaths
from arena.database import Database, new_database
from arena.files import locked, remove
from arena.register.migration import migrate
from arena.register.register import Register
from arena.store.formats import REGISTER


def has_register(paths: LeaguePaths) -> bool:
    return os.path.lexists(paths.results / REGISTER.file_name)


@contextlib.contextmanager
def open_register(paths: LeaguePaths) -> Iterator[Register]:
    file = paths.results / REGISTER.file_name
    if not has_register(paths):
        paths.results.mkdir(parents=True, exist_ok=True)
        with locked(paths.results / ".register.lock"):
            if not has_register(paths):
                with new_database(file, REGISTER) as draft:
                    migrate(Register(paths, draft))
    with contextlib.closing(Database(file, REGISTER)) as database:
        register = Register(paths, database)
        for name in register.column("SELECT name FROM leftovers"):
            with contextlib.suppress(FileNotFoundError):  # Another command is at it too.
                remove(paths.results / name)
                register.query("DELETE FROM leftovers WHERE name = ?", name)
        yield register

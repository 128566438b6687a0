"""Opens a league's register. The first to do so makes it, from whatever an earlier release kept."""

import contextlib
import os
import secrets

from arena.config.paths import LeaguePaths
from arena.database import DamagedStore, Database, new_database
from arena.errors import ArenaError
from arena.files import leads_inside, locked, remove
from arena.register.earlier.format_2 import TABLES_OF_FORMAT_2
from arena.register.storage.format import REGISTER
from arena.register.storage.register import Register

LEFTOVERS = "leftovers"  # a note of an earlier release's files, which go once their contents are safely in the register
_ANY_FORMAT = REGISTER._replace(earlier_tables={2: TABLES_OF_FORMAT_2})


class RegisterMissing(ArenaError):
    def __init__(self, paths: LeaguePaths, state: str) -> None:
        super().__init__(
            f"{paths.results / REGISTER.file_name} {state}. It says whose work the stored games are, and when it came, "
            f"so nothing can be shown or marked without it. Restore it from a backup, or move {paths.results} away to "
            "start again."
        )


def has_register(paths: LeaguePaths) -> bool:
    return os.path.lexists(paths.results / REGISTER.file_name)


def open_as_it_is(paths: LeaguePaths) -> Database:
    """Open the register's file to copy it, and leave an earlier format alone. The caller closes it."""
    return Database(paths.results / REGISTER.file_name, _ANY_FORMAT)


def open_register(paths: LeaguePaths) -> Register:
    """Open the register, in today's format. The caller closes it."""
    file = paths.results / REGISTER.file_name
    database = Database(file, _ANY_FORMAT) if has_register(paths) else None
    if database is None or database.version < REGISTER.version:
        if database:
            database.close()
        _make_register(paths)
        database = Database(file, REGISTER)
    register = Register(database)
    try:
        _remove_leftovers(register, paths)
    except BaseException:
        register.close()
        raise
    return register


def _make_register(paths: LeaguePaths) -> None:
    """The new file takes the place of the old in one step, so a kill loses nothing."""
    from arena.register.earlier.migration import migrate, read_earlier_class  # Few commands need the results' code.

    file = paths.results / REGISTER.file_name
    paths.results.mkdir(parents=True, exist_ok=True)
    with locked(paths.results / ".register.lock"):
        with contextlib.ExitStack() as stack:
            old = stack.enter_context(contextlib.closing(Database(file, _ANY_FORMAT))) if has_register(paths) else None
            if old and old.version == REGISTER.version:  # Another command came first.
                return
            earlier = read_earlier_class(paths, old)
        with new_database(file, REGISTER) as draft:
            register = Register(draft)
            with register.transaction():
                register.begin(secrets.token_hex(16))
                register.notes.put(LEFTOVERS, migrate(earlier, register, paths))


def _remove_leftovers(register: Register, paths: LeaguePaths) -> None:
    leftovers = register.notes.get(LEFTOVERS, dict[str, list[str]])
    if leftovers is None:
        return
    for folder, names in (paths.results, leftovers["results"]), (paths.submitted, leftovers["submitted"]):
        for name in names:
            if not leads_inside(name):  # The register may have come from somebody else.
                raise DamagedStore(paths.results / REGISTER.file_name, "it names a file outside the league")
            with contextlib.suppress(FileNotFoundError):  # Another command is at it too.
                remove(folder / name)
    register.notes.remove(LEFTOVERS)

"""Gets an earlier version of a bot back from a league's results."""

import os
from pathlib import Path

from arena.config.params import decode_params, params_as_text
from arena.config.paths import LeaguePaths
from arena.config.yaml_file import suggestion
from arena.errors import ArenaError
from arena.files import creating
from arena.intake.bots import name_key
from arena.program import Program
from arena.register.opening import has_register, open_register
from arena.register.versions import program_of
from arena.store.reader import Store
from arena.text import plural


def copy_version(store: Store, paths: LeaguePaths, name: str, number: int | None, folder: Path) -> tuple[int, str]:
    """Write a version, by default the last that played, into a new folder. Returns its number, and how to name it."""
    stored = store.versions()
    if not (versions := {each.number: each for each in stored.get(name_key(name), [])}):
        raise ArenaError(f"no bot named '{name}' has played in this league; {suggestion(name_key(name), stored)}")
    number = number or max(versions)
    program = store.program(versions[number].hash) if number in versions else _never_played(paths, name, number)
    if not program:
        raise ArenaError(f"{name} has {plural(len(versions), 'stored version')}, and none is number {number}")
    if os.path.lexists(folder):
        raise ArenaError(f"{folder} already exists, so nothing was written; name a new folder")
    with creating(folder) as [new]:
        program.write_into(new, durable=True)
    path = folder if program.is_folder else folder / program.files[0].path
    return number, f"{path}@{params_as_text(decode_params(program.params))}" if program.params else str(path)


def _never_played(paths: LeaguePaths, name: str, number: int) -> Program | None:
    if not has_register(paths):
        return None
    with open_register(paths) as register:
        version = entry.version_numbered(number) if (entry := register.entry_named(name)) else None
        return program_of(register, version) if version else None

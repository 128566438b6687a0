"""Gets an earlier version of a bot back from a league's results."""

import os
from pathlib import Path

from arena.config.params import decode_params, params_as_text
from arena.config.yaml_file import suggestion
from arena.entrants.bots import name_key
from arena.errors import ArenaError
from arena.files import creating
from arena.store.reader import Store, Version
from arena.text import plural


def copy_version(store: Store, name: str, number: int | None, folder: Path) -> tuple[Version, str]:
    """Write a version, by default the last, into a new folder. Returns it, and what names it as a bot."""
    stored = store.versions()
    if not (versions := stored.get(name_key(name))):
        raise ArenaError(f"no bot named '{name}' has played in this league; {suggestion(name_key(name), stored)}")
    if number and number > len(versions):
        raise ArenaError(f"{name} has {plural(len(versions), 'stored version')}")
    if os.path.lexists(folder):
        raise ArenaError(f"{folder} already exists, so nothing was written; name a new folder")
    version = versions[number - 1] if number else versions[-1]
    program = store.program(version.hash)
    with creating(folder) as [new]:
        program.write_into(new, durable=True)
    path = folder if program.is_folder else folder / program.files[0].path
    return version, f"{path}@{params_as_text(decode_params(program.params))}" if program.params else str(path)

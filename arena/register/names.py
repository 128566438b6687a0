"""Gives each entry a name and a key that are its own, and each bot's file its name."""

import itertools
import re
from collections.abc import Callable
from pathlib import PurePosixPath

from arena.errors import ArenaError
from arena.intake.bots import MAX_NAME, clean_name, name_key
from arena.intake.reading.limits import is_left_out
from arena.program import Program
from arena.register.ledger.ledger import Ledger
from arena.text import is_unsafe


def submittable_name(name: str) -> str:
    """Tidy a bot's name, and refuse one that couldn't also name its file in the folder of submitted bots."""
    name = clean_name(name)
    if name.startswith(".") or "/" in name or "\\" in name:
        raise ArenaError(f"'{name}' can't name a submitted bot: it must not start with a dot, or hold / or \\")
    if is_left_out(name):
        raise ArenaError(f"'{name}' can't name a submitted bot: a file with that name would be taken for a cache")
    if len(name.encode()) > 200:
        raise ArenaError(f"'{name}' can't name a submitted bot: it is too long for a file's name")
    return name


def is_taken(ledger: Ledger, name: str) -> bool:
    """Whether a bot has this name. An entry that everybody has left keeps its own, for its games or their return."""
    if any(name_key(bot.name) == name_key(name) for bot in ledger.listed_bots):
        return True
    entry = ledger.entry_named(name)
    if entry is None:
        return False
    could_return = any(not stay.person.tie and not stay.person.is_erased for stay in entry.stays)
    return could_return or bool(entry.numbered) or not entry.stays


def free_name(wanted: str, is_in_use: Callable[[str], bool]) -> str:
    """Find a usable name like the wanted one. Namesakes are numbered, since their ids must stay off the site."""
    try:
        name = submittable_name(wanted)
    except ArenaError:
        name = _made_usable(wanted)
    numbered = (f"{name[: MAX_NAME - 5].rstrip()} {number}" for number in itertools.count(2))
    return next(candidate for candidate in itertools.chain([name], numbered) if not is_in_use(candidate))


def keys_in_use(ledger: Ledger) -> set[str]:
    keys = [entry.key for entry in ledger.all_entries.values() if entry.key]
    keys += [bot.key for bot in ledger.listed_bots]
    return {name_key(key) for key in keys}


def free_key(name: str, in_use: set[str]) -> str:
    """A bot's key is its name, unless a bot that has since been renamed played under that."""
    keys = itertools.chain([name], (f"{name}~{number}" for number in itertools.count(2)))
    return next(key for key in keys if name_key(key) not in in_use)


def file_name_for(program: Program, name: str) -> str:
    """Name a bot's folder, or its lone file, so that the bot's name can be read back from it."""
    if program.is_folder:
        return name
    suffix = PurePosixPath(program.files[0].path).suffix
    if not suffix and "." in name:  # Otherwise `v1.2` would be read as `v1`.
        suffix = ".bin"
    if is_left_out(name + suffix) or (name + suffix).lower().endswith(".tar.gz"):
        suffix = ".bin"
    return name + suffix


def _made_usable(name: str) -> str:
    name = "".join(" " if is_unsafe(character) else character for character in name)
    name = " ".join(re.sub(r"[./\\]", " ", name).split())[:MAX_NAME]
    try:
        return submittable_name(name.encode()[:190].decode(errors="ignore"))
    except ArenaError:
        return "entrant"

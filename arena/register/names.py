"""Gives each entry a name and a key that are its own."""

import itertools
import re
from collections.abc import Container

from arena.errors import ArenaError
from arena.intake.bots import MAX_NAME, name_key
from arena.register.folder import submittable_name
from arena.register.records import Entry
from arena.register.register import Register
from arena.text import is_unsafe


def add_entry(register: Register, name: str) -> int:
    return register.insert("entries", name=name, folded=name_key(name))


def names_in_use(register: Register) -> set[str]:
    return set(register.column("SELECT folded FROM entries"))


def keys_in_use(register: Register) -> set[str]:
    return set(map(name_key, register.column("SELECT key FROM entries WHERE key IS NOT NULL")))


def key_for(entry: Entry | None, name: str, in_use: Container[str]) -> str:
    """The one that it has, or would get: its name, unless a renamed entry has played under that."""
    if entry and entry.key:
        return entry.key
    keys = itertools.chain([name], (f"{name}~{number}" for number in itertools.count(2)))
    return next(key for key in keys if name_key(key) not in in_use)


def free_name(wanted: str, in_use: Container[str]) -> str:
    """Namesakes are numbered. Their ids would tell them apart too, but must stay off the site."""
    try:
        name = submittable_name(wanted)
    except ArenaError:
        name = _usable(wanted)
    numbered = (f"{name[: MAX_NAME - 5].rstrip()} {number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if name_key(each) not in in_use)


def _usable(name: str) -> str:
    name = "".join(" " if is_unsafe(each) else each for each in name)
    name = " ".join(re.sub(r"[./\\]", " ", name).split())[:MAX_NAME]
    try:
        return submittable_name(name.encode()[:190].decode(errors="ignore"))
    except ArenaError:
        return "entrant"

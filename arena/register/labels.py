"""What the results take from the register: today's names, versions' numbers, and submitted programs."""

import contextlib
import itertools

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.program import Program
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry
from arena.register.names import is_taken
from arena.register.opening import has_register, open_register
from arena.register.personal_names import WithheldNames
from arena.store.labels import Labels


class _KeptPrograms:
    """It opens the register for each program, so that threads can share it."""

    def __init__(self, paths: LeaguePaths) -> None:
        self._paths = paths

    def __contains__(self, content_hash: str) -> bool:
        if not has_register(self._paths):
            return False
        with contextlib.closing(open_register(self._paths)) as register:
            return register.files.has_program(content_hash)

    def program(self, content_hash: str) -> Program:
        with contextlib.closing(open_register(self._paths)) as register:
            program = register.files.program(content_hash)
        if program is None:
            raise ArenaError("a bot that this needs has been erased, and its source is gone")
        return program


def labels_of(ledger: Ledger, paths: LeaguePaths) -> Labels:
    # An entry that everybody has left may have lent its name to their team, which then comes later and wins.
    entries = sorted(ledger.all_entries.values(), key=lambda entry: bool(entry.people))
    withheld = WithheldNames(ledger)
    stand_ins = _stand_in_names(ledger, withheld.left_behind)
    named = [(entry.key, stand_ins.get(entry, entry.name)) for entry in entries if entry.key]
    named += [(bot.key, bot.name) for bot in ledger.listed_bots]
    keys = {name_key(name): key for key, name in named}
    names = {name_key(key): name if keys[name_key(name)] == key else f"{name} (earlier)" for key, name in named}
    numbers = {
        name_key(entry.key): {version.hash: version.number for version in entry.numbered}
        for entry in entries
        if entry.key
    }
    former_names = [
        (former, stand_ins.get(entry, entry.name))
        for entry in reversed(entries)
        for former in reversed(entry.former_names)
        if entry.key and name_key(former) not in keys
    ]
    redirects = [(former, today) for former, today in former_names if former not in withheld.former]
    return Labels(names, keys, numbers, tuple(former_names), tuple(redirects), _KeptPrograms(paths))


def _stand_in_names(ledger: Ledger, entries: list[Entry]) -> dict[Entry, str]:
    """Name the entries whose past games would otherwise keep a person's name on the site."""
    names = (f"Former entrant {number}" for number in itertools.count(1))
    free_names = (name for name in names if not is_taken(ledger, name))
    return dict(zip(entries, free_names, strict=False))

"""The results know a bot by its key, which never changes. Readers know it by its name, which the register holds.

Names are put on as the results are read, and taken off as they are written. So a rename rewrites nothing, shows at
once, and can't disturb a run.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from msgspec.structs import replace

from arena.intake.bots import name_key
from arena.program import Program
from arena.referee.block import Identity
from arena.schedule.schedule import Schedule
from arena.store.finals import Final
from arena.store.history import PastStandings
from arena.store.playoffs import Playoff

Rename = Callable[[Identity], Identity]


class KeptPrograms(Protocol):
    """The programs that the register keeps, of which the results need no copy."""

    def __contains__(self, content_hash: str, /) -> bool: ...

    def program(self, content_hash: str, /) -> Program: ...


class _NothingKept:
    def __contains__(self, content_hash: str) -> bool:
        return False

    def program(self, content_hash: str) -> Program:
        raise KeyError(content_hash)


@dataclass(frozen=True)
class Labels:
    """What the results take from the register. Names and keys are looked up by `name_key`."""

    names: dict[str, str] = field(default_factory=dict)  # by key
    keys: dict[str, str] = field(default_factory=dict)  # by name
    numbers: dict[str, dict[str, int]] = field(default_factory=dict)  # of versions, by key and then hash
    former_names: tuple[tuple[str, str], ...] = ()  # each with today's name, unless another bot has taken it
    redirects: tuple[tuple[str, str], ...] = ()  # those of the former names that the public may see
    kept: KeptPrograms = field(default=_NothingKept(), compare=False)

    def name_of(self, key: str) -> str:
        if name := self.names.get(name_key(key)):
            return name
        return f"{key} (earlier)" if name_key(key) in self.keys else key  # It has left, and another has its name.

    def key_of(self, name: str) -> str:
        return self.keys.get(name_key(name), name)

    def name_today(self, name: str) -> str:
        return next((today for former, today in self.former_names if name_key(former) == name_key(name)), name)

    def put_on(self, stored: Identity) -> Identity:
        name = self.name_of(stored.name)
        return stored if name == stored.name else Identity(name, stored.hash, stored.name)


def renamed_schedule(schedule: Schedule, rename: Rename) -> Schedule:
    bots = tuple(map(rename, schedule.bots))
    names = {old.name: new.name for old, new in zip(schedule.bots, bots, strict=True)}
    return replace(schedule, bots=bots, anchor=schedule.anchor and (names[schedule.anchor[0]], schedule.anchor[1]))


def renamed_standings(past: PastStandings, rename: Rename) -> PastStandings:
    bots = {row.name: rename(Identity(row.name, row.hash)) for row in past.bots}
    rows = [replace(row, name=bots[row.name].name, hash=bots[row.name].hash) for row in past.bots]
    return replace(past, bots=rows, anchor=past.anchor and bots[past.anchor].name)


def renamed_final(final: Final, rename: Rename) -> Final:
    result = final.result and replace(final.result, standings=renamed_standings(final.result.standings, rename))
    return replace(final, schedule=renamed_schedule(final.schedule, rename), result=result)


def renamed_playoff(playoff: Playoff, rename: Rename, rename_left_out: Callable[[str], str]) -> Playoff:
    without = tuple(sorted(name_key(rename_left_out(name)) for name in playoff.request.without))
    return replace(playoff, bots=tuple(map(rename, playoff.bots)), request=replace(playoff.request, without=without))

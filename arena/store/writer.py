"""Adds to a league's results. There is one writer at a time, and each change is one transaction."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from arena.database import DamagedStore, new_database
from arena.errors import ArenaError
from arena.program import Program
from arena.referee.block import Block, Identity
from arena.schedule.schedule import Schedule, sample_id
from arena.store.codec import pack
from arena.store.finals import FINAL_PREFIX, Final
from arena.store.formats import RESULTS
from arena.store.history import KEY_PREFIX, PastStandings
from arena.store.labels import renamed_playoff, renamed_schedule
from arena.store.packing import PackedBlock
from arena.store.playoffs import PLAYOFF_PREFIX, Playoff
from arena.store.reader import Store
from arena.store.tallies import as_in_format_1
from arena.text import now

_SECONDS_FOR_WORKERS_TO_END = 0.5  # Those of a run that was killed hold its lock until they notice.


class AlreadyRunning(ArenaError):
    def __init__(self, results: Path) -> None:
        super().__init__(f"another run is already using {results}; wait for it to finish, or stop it")


class Writer(Store):
    _checked = False

    def start_run(self, schedule: Schedule, programs: Mapping[str, Program]) -> None:
        """From now on, this schedule is what counts."""
        schedule = renamed_schedule(schedule, Identity.as_stored)
        with self._writing() as sql:
            self.put("schedule", schedule)
            if schedule.seed_source != "fixed":
                self.put("secret", schedule.conditions.seed)
            self._add_versions(schedule.bots, programs)
            if schedule.matches_per_bot:
                sample = sample_id(schedule.conditions, schedule.seats)
                tables = (
                    [sample, as_json([schedule.bots[bot].name for bot in each.bots])] for each in schedule.matches
                )
                sql.executemany("INSERT OR IGNORE INTO sampled_tables VALUES (?, ?)", tables)

    def _add_versions(self, bots: Iterable[Identity], programs: Mapping[str, Program]) -> None:
        entered = now()
        with self._writing() as sql:
            for bot in (each for each in bots if each.hash in programs):
                if not self.has_source(bot.hash):
                    sql.execute("INSERT INTO snapshots VALUES (?, ?)", [bot.hash, pack(programs[bot.hash])])
                version = [bot.name, bot.hash, entered]
                sql.execute("INSERT OR IGNORE INTO versions (name, hash, entered) VALUES (?, ?, ?)", version)

    def add_blocks(self, blocks: Iterable[tuple[Block, PackedBlock]]) -> None:
        with self._writing() as sql:
            for block, packed in blocks:
                match = [block.match, as_json(block.conditions), as_json([bot.as_stored() for bot in block.bots])]
                sql.execute("INSERT OR IGNORE INTO matches VALUES (?, ?, ?)", match)
                values = [block.match, block.number, block.size, packed.tally]
                row = sql.execute("INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?)", values).lastrowid
                sql.execute("INSERT INTO games VALUES (?, ?)", [row, packed.games])
                sql.execute("INSERT INTO notes VALUES (?, ?)", [row, packed.notes])

    def record_ratings(
        self, ratings: Mapping[Identity, tuple[float, float, float, int]], unfinished: set[Identity]
    ) -> None:
        """Remember each version's Elo, interval and games, for when it has been replaced."""
        ratings = {bot.as_stored(): each for bot, each in ratings.items()}
        unfinished = set(map(Identity.as_stored, unfinished))
        query = "SELECT name, hash, elo, low, high, games FROM versions"
        stored = {Identity(name, hashed): tuple(rating) for name, hashed, *rating in self.database.query(query)}
        changed = [(*rating, bot.name, bot.hash) for bot, rating in ratings.items() if stored.get(bot) != rating]
        provisional = (earlier := self.provisional_versions()) - ratings.keys() | unfinished & ratings.keys()
        if changed or provisional != earlier:
            with self._writing() as sql:
                update = "UPDATE versions SET elo = ?, low = ?, high = ?, games = ? WHERE name = ? AND hash = ?"
                sql.executemany(update, changed)
                self.put("provisional", list(provisional))

    def add_to_history(self, past: PastStandings) -> None:
        """Unless nothing has changed since the last entry. The bots are named by their keys."""
        keys = self._keys(KEY_PREFIX)
        last = self._value(keys[-1], PastStandings) if keys else None
        if not last or last.results != past.results or last.terms not in ({}, past.terms):
            self.put(f"{KEY_PREFIX}{len(keys):09}", past)

    def keep_final(self, index: int, final: Final, programs: Mapping[str, Program]) -> None:
        """With the programs of those of its bots that may never have been in a run."""
        stored = replace(final, schedule=renamed_schedule(final.schedule, Identity.as_stored))
        with self._writing():
            self._add_versions(stored.schedule.bots, programs)
            self.put(f"{FINAL_PREFIX}{index:09}", stored)

    def drop_final(self, index: int) -> None:
        """Only for the latest, if it has no result. Its games stay."""
        with self._writing() as sql:
            sql.execute("DELETE FROM league WHERE key = ?", [f"{FINAL_PREFIX}{index:09}"])

    def add_playoff(self, playoff: Playoff) -> None:
        stored = renamed_playoff(playoff, Identity.as_stored, self.labels.key_of)
        self.put(f"{PLAYOFF_PREFIX}{playoff.number:09}", stored)

    def put(self, key: str, value: object) -> None:
        """Into the `league` table."""
        with self._writing() as sql:
            sql.execute("REPLACE INTO league VALUES (?, ?)", [key, pack(value)])

    def migrate(self) -> None:
        """Bring a store of format 1 up to date, in one transaction. No game changes: the tallies are made again."""
        if self.database.version == RESULTS.version:
            return
        self.check_before_first_write()
        tallies = []
        for stored in self.all_blocks():
            tallies.append((self.tally(stored), stored.row))
            if as_in_format_1(tallies[-1][0], stored.block.seats) != self.stored_tally(stored):
                raise DamagedStore(self.database.path, f"the tally of {stored.block} doesn't match its games")
        with self.database.transaction() as sql:
            sql.executemany("UPDATE blocks SET tally = ? WHERE id = ?", tallies)
            sql.execute(f"PRAGMA user_version = {RESULTS.version}")

    def _writing(self) -> AbstractContextManager[sqlite3.Connection]:
        self.check_before_first_write()
        return self.database.transaction()

    def check_before_first_write(self) -> None:
        """Reads the whole file, so a run with nothing to write skips it."""
        if not self._checked:
            self.database.require_intact()
            self.require_sound_contents()
            self._checked = True


@contextlib.contextmanager
def open_writer(results: Path, on_waiting: Callable[[], object] | None = None) -> Iterator[Writer]:
    """If another is open, this raises AlreadyRunning, or else calls `on_waiting` and waits its turn."""
    results.mkdir(parents=True, exist_ok=True)
    with _only_writer(results, on_waiting):
        if not os.path.lexists(path := results / RESULTS.file_name):
            with new_database(path, RESULTS):
                pass
        with Writer(results) as writer:
            writer.require_sound_index()
            yield writer


@contextlib.contextmanager
def _only_writer(results: Path, on_waiting: Callable[[], object] | None) -> Iterator[None]:
    lock = FileLock(results / ".lock")
    try:
        held = lock.acquire(timeout=_SECONDS_FOR_WORKERS_TO_END)
    except Timeout:
        if not on_waiting:
            raise AlreadyRunning(results) from None
        on_waiting()
        with FileLock(results / ".waiting.lock"):
            held = lock.acquire()
    with held:
        yield


def someone_waits_for(results: Path) -> bool:
    with contextlib.suppress(Timeout), FileLock(results / ".waiting.lock", blocking=False):
        return False
    return True


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()

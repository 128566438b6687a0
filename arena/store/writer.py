"""Adds to a league's results. There is one writer at a time, and each change is one transaction."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from arena.database import new_database
from arena.errors import ArenaError
from arena.game.rules import Rules
from arena.intake.bots import Bot
from arena.program import Program
from arena.referee.block import Block, Identity
from arena.schedule.schedule import Schedule, sample_id
from arena.store import migration
from arena.store.codec import pack, rules_as_stored
from arena.store.finals import Final
from arena.store.formats import RESULTS
from arena.store.history import PastStandings
from arena.store.labels import renamed_playoff, renamed_schedule
from arena.store.packing import PackedBlock
from arena.store.pins import Pin, listing_of
from arena.store.playoffs import Playoff
from arena.store.reader import Store
from arena.text import now

_SECONDS_FOR_WORKERS_TO_END = 0.5  # Those of a run that was killed hold its lock until they notice.


class AlreadyRunning(ArenaError):
    def __init__(self, results: Path) -> None:
        super().__init__(f"another run is already using {results}; wait for it to finish, or stop it")


class Writer(Store):
    _checked = False

    def note_register(self, register_id: str) -> None:
        """Record which register these results belong with, so that its loss is noticed."""
        if self.register_id() != register_id:
            self.put("register", register_id)

    def start_run(self, schedule: Schedule, lineup: Sequence[Bot], superseded: Iterable[int] = ()) -> None:
        """Make this schedule the one that counts. The blocks in the rows `superseded` stay, but never count again."""
        schedule = renamed_schedule(schedule, Identity.as_stored)
        with self._writing() as sql:
            self.put("schedule", schedule)
            if schedule.seed_source != "fixed":
                self.put("secret", schedule.conditions.seed)
            self._add_versions(lineup, schedule.conditions.rules)
            sql.executemany("UPDATE blocks SET superseded = id WHERE id = ?", [[row] for row in superseded])
            if schedule.matches_per_bot:
                sample = sample_id(schedule.conditions, schedule.seats)
                for match in schedule.matches:
                    keys = [schedule.bots[bot].name for bot in match.bots]
                    sql.execute("INSERT OR IGNORE INTO sampled_tables VALUES (?, ?)", [sample, as_json(keys)])

    def _add_versions(self, bots: Iterable[Bot], rules: Rules) -> None:
        entered = now()
        with self._writing() as sql:
            for bot in bots:
                key = bot.identity.key
                content_hash = bot.identity.hash
                version = [key, content_hash, entered]
                sql.execute("INSERT OR IGNORE INTO versions (name, hash, entered) VALUES (?, ?, ?)", version)
                listing = listing_of(bot, rules)
                if listing:
                    sql.execute("REPLACE INTO pins VALUES (?, ?)", [key, pack(Pin(listing, content_hash))])
                # A pin is read without the register, so it has a copy even if somebody has handed in the same files.
                if listing or content_hash not in self.labels.kept:
                    self.add_snapshot(content_hash, bot.program)

    def add_snapshot(self, content_hash: str, program: Program) -> None:
        if not self.has_snapshot(content_hash):
            with self._writing() as sql:
                sql.execute("INSERT INTO snapshots VALUES (?, ?)", [content_hash, pack(program)])

    def add_blocks(self, blocks: Iterable[tuple[Block, PackedBlock]]) -> None:
        with self._writing() as sql:
            for block, packed in blocks:
                match = [block.match, as_json(block.conditions), as_json([bot.as_stored() for bot in block.bots])]
                sql.execute("INSERT OR IGNORE INTO matches VALUES (?, ?, ?)", match)
                values = [block.match, block.number, block.size, packed.tally]
                row = sql.execute("INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?, 0)", values).lastrowid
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
        """Add these standings, in which bots go by their keys, unless nothing has changed since the last."""
        latest = self._unpack_all("SELECT standings FROM history ORDER BY position DESC LIMIT 1", PastStandings)
        if latest and latest[0].results == past.results and latest[0].terms in ({}, past.terms):
            return
        with self._writing() as sql:
            sql.execute("INSERT INTO history VALUES ((SELECT count(*) FROM history), ?)", [pack(past)])

    def keep_final(self, position: int, final: Final, newcomers: Sequence[Bot] = ()) -> None:
        """Store a final at this position of `finals()`, with those of its bots that may never have been in a run."""
        stored = replace(final, schedule=renamed_schedule(final.schedule, Identity.as_stored))
        with self._writing() as sql:
            self._add_versions(newcomers, final.schedule.conditions.rules)
            sql.execute("REPLACE INTO finals VALUES (?, ?)", [position, pack(stored)])

    def drop_final(self, position: int) -> None:
        """Forget the latest final, which has no result. Its games stay."""
        with self._writing() as sql:
            sql.execute("DELETE FROM finals WHERE position = ?", [position])

    def add_playoff(self, playoff: Playoff) -> None:
        stored = renamed_playoff(playoff, Identity.as_stored, self.labels.key_of)
        with self._writing() as sql:
            sql.execute("INSERT INTO playoffs VALUES (?, ?)", [playoff.number, pack(stored)])

    def put(self, key: str, value: object) -> None:
        """Store a value in the `league` table."""
        with self._writing() as sql:
            sql.execute("REPLACE INTO league VALUES (?, ?)", [key, pack(value)])

    def migrate(self) -> None:
        """Bring a file of an earlier format up to date. Any other change does so first."""
        if not self.is_up_to_date:
            self.check_before_first_write()
            migration.migrate(self)

    def _writing(self) -> AbstractContextManager[sqlite3.Connection]:
        self.check_before_first_write()
        self.migrate()
        return self.database.transaction()

    def check_before_first_write(self) -> None:
        """Reads the whole file, so a run with nothing to write skips it."""
        if not self._checked:
            self.database.require_intact()
            self.require_sound_contents()
            self._checked = True


@contextlib.contextmanager
def open_writer(
    results: Path, on_waiting: Callable[[], object] | None = None, most_seconds: float | None = None
) -> Iterator[Writer]:
    """If another is open, this raises AlreadyRunning, or else calls `on_waiting` and waits its turn.

    A wait of more than `most_seconds` ends with AlreadyRunning too.
    """
    results.mkdir(parents=True, exist_ok=True)
    with _only_writer(results, on_waiting, most_seconds):
        if not os.path.lexists(path := results / RESULTS.file_name):
            with new_database(path, RESULTS):
                pass
        with Writer(results) as writer:
            writer.require_sound_index()
            yield writer


@contextlib.contextmanager
def _only_writer(results: Path, on_waiting: Callable[[], object] | None, most_seconds: float | None) -> Iterator[None]:
    lock = FileLock(results / ".lock")
    try:
        held = lock.acquire(timeout=_SECONDS_FOR_WORKERS_TO_END)
    except Timeout:
        if not on_waiting:
            raise AlreadyRunning(results) from None
        on_waiting()
        try:
            with FileLock(results / ".waiting.lock").acquire(timeout=most_seconds):
                held = lock.acquire(timeout=most_seconds)
        except Timeout:
            raise AlreadyRunning(results) from None
    with held:
        yield


def someone_waits_for(results: Path) -> bool:
    with contextlib.suppress(Timeout), FileLock(results / ".waiting.lock", blocking=False):
        return False
    return True


def has_a_writer(results: Path) -> bool:
    with contextlib.suppress(Timeout), FileLock(results / ".lock", blocking=False):
        return False
    return True


def as_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=rules_as_stored).decode()

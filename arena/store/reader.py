"""Reads a league's results. Stored blocks never change, so this is safe while a run adds more."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self, TypeVar

import msgspec
import numpy as np

from arena.config.paths import LeaguePaths
from arena.entrants.bots import name_key
from arena.errors import ArenaError
from arena.referee.block import BLOCK_DEALS, Block, Conditions, Identity
from arena.referee.records import Notes, Record
from arena.sandbox.program import Program
from arena.schedule.schedule import Match, Schedule
from arena.store.codec import Damaged, decompress, unpack
from arena.store.database import FILE_NAME, DamagedStore, Database
from arena.store.history import KEY_PREFIX, PastStandings
from arena.store.playoffs import PLAYOFF_PREFIX, Playoff
from arena.store.tallies import Totals, pack_tally, require_checksum, split_totals, tally_width, unpack_tallies

T = TypeVar("T")
_ROWS_AT_ONCE = 500
_VersionRow = tuple[str, str, str, float | None, float | None, float | None, int | None]
_SMALL_TABLES = ("league", "versions", "blocks")  # All that decides which games count. The rest have checksums.


class StoredBlock(NamedTuple):
    row: int
    match: str
    block: Block


class Version(NamedTuple):
    """One version of a bot, with the rating that it had when it last played."""

    number: int
    hash: str
    entered: str
    elo: float | None
    low: float | None
    high: float | None
    games: int | None
    is_provisional: bool  # It had games left to play then.


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def last_schedule(self) -> Schedule | None:
        return self._setting("schedule", Schedule)

    def secret_seed(self) -> str | None:
        return self._setting("secret", str)

    def sampled_tables(self, sample: str) -> list[list[str]]:
        rows = self.database.query("SELECT names FROM sampled_tables WHERE sample = ? ORDER BY rowid", [sample])
        with self._reading():
            return [msgspec.json.decode(names, type=list[str]) for (names,) in rows]

    def versions(self) -> dict[str, list[Version]]:
        """Every version that was ever entered, oldest first, by `name_key`."""
        versions: dict[str, list[Version]] = defaultdict(list)
        query = "SELECT name, hash, entered, elo, low, high, games FROM versions ORDER BY rowid"
        with self._reading():
            rows = msgspec.convert(self.database.query(query), list[_VersionRow])
        provisional = self.provisional_versions()
        for name, *rest in rows:
            versions[name_key(name)].append(
                Version._make([len(versions[name_key(name)]) + 1, *rest, Identity(name, str(rest[0])) in provisional])
            )
        return dict(versions)

    def history(self) -> list[PastStandings]:
        """Oldest first."""
        return [self._past_standings(key) for key in self._keys(KEY_PREFIX)]

    def playoffs(self) -> list[Playoff]:
        """Oldest first."""
        return [
            self._blob("SELECT value FROM league WHERE key = ?", key, Playoff) for key in self._keys(PLAYOFF_PREFIX)
        ]

    def _keys(self, prefix: str) -> list[str]:
        query = "SELECT key FROM league WHERE key LIKE ? ORDER BY key"
        return [key for (key,) in self.database.query(query, [f"{prefix}%"])]

    def _past_standings(self, key: str) -> PastStandings:
        return self._blob("SELECT value FROM league WHERE key = ?", key, PastStandings)

    def provisional_versions(self) -> set[Identity]:
        return set(self._setting("provisional", list[Identity]) or ())

    def program(self, content_hash: str) -> Program:
        return self._blob("SELECT program FROM snapshots WHERE hash = ?", content_hash, Program)

    def records(self, stored: StoredBlock) -> list[Record]:
        """The block's games, by deal and then leg."""
        return self._blob("SELECT data FROM games WHERE block = ?", stored.row, list[Record])

    def some_records(self, stored: StoredBlock, positions: Sequence[int]) -> list[Record]:
        """The games at these positions of `records`. Much quicker, since the others are not decoded."""
        encoded = self._blob("SELECT data FROM games WHERE block = ?", stored.row, list[msgspec.Raw])
        with self._reading():
            return [msgspec.msgpack.decode(encoded[position], type=Record) for position in positions]

    def notes(self, stored: StoredBlock) -> list[Notes]:
        return self._blob("SELECT data FROM notes WHERE block = ?", stored.row, list[Notes])

    def tally(self, stored: StoredBlock) -> bytes:
        """In today's format. Until a run has migrated a store of format 1, it is worked out from the games."""
        if self.database.version == 1:
            with self._reading():
                return pack_tally(stored.block, self.records(stored))
        return self.stored_tally(stored)

    def block_totals(self, stored: StoredBlock) -> Totals:
        with self._reading():
            return split_totals(unpack_tallies([self.tally(stored)], stored.block.seats), stored.block.seats)

    def stored_tally(self, stored: StoredBlock) -> bytes:
        with self._reading():
            return msgspec.convert(
                self.database.query("SELECT tally FROM blocks WHERE id = ?", [stored.row])[0][0], bytes
            )

    def dice_version(self, seed: str, seats: int) -> int | None:
        """The oldest under which this seed has been played at this table size, if it has."""
        query = """SELECT min(json_extract(conditions, '$.dice_version')) FROM matches
                   WHERE json_extract(conditions, '$.seed') = ? AND json_array_length(bots) = ?"""
        with self._reading():
            return msgspec.convert(self.database.query(query, [seed, seats])[0][0], int | None)

    def require_sound_contents(self) -> None:
        """Tries every checksum, and that every block is of the match that it is filed under. It referees no game."""
        self.secret_seed()
        self.versions()
        self.history()
        self.playoffs()
        for (content_hash,) in self.database.query("SELECT hash FROM snapshots"):
            self.program(content_hash)
        for stored in self.all_blocks():
            query = """SELECT tally, games.data, notes.data FROM blocks JOIN games ON games.block = id
                       JOIN notes ON notes.block = id WHERE id = ?"""
            rows = self.database.query(query, [stored.row])
            with self._reading():
                if len(rows) != 1 or stored.block.match != stored.match:
                    raise Damaged(f"{stored.block} is not as it was stored")
                require_checksum(rows[0][0])
                for data in rows[0][1:]:
                    decompress(data)

    def require_sound_index(self) -> None:
        for table in _SMALL_TABLES:
            self.database.require_intact(table)

    def sizes_stored(self, matches: Sequence[Match]) -> Iterator[tuple[Match, dict[tuple[int, int], int]]]:
        """For each match, the row of each stored block by its number and size, whether it counts or not."""
        for batch in _batches(matches, _ROWS_AT_ONCE // 10):
            rows: dict[str, dict[tuple[int, int], int]] = defaultdict(dict)
            query = f"SELECT match, number, size, id FROM blocks WHERE match IN ({','.join('?' * len(batch))})"
            for match_id, number, size, row in self.database.query(query, [match.id for match in batch]):
                rows[match_id][number, size] = row
            yield from ((match, rows[match.id]) for match in batch)

    def find_block(self, block: Block) -> StoredBlock | None:
        query = "SELECT id FROM blocks WHERE match = ? AND number = ? AND size = ?"
        rows = self.database.query(query, [block.match, block.number, block.size])
        return StoredBlock(rows[0][0], block.match, block) if rows else None

    def counted_blocks(self, schedule: Schedule, matches: Sequence[Match] | None = None) -> Iterator[StoredBlock]:
        """The played blocks of these matches. By default, of all the schedule's, in the order of their bots' names."""
        matches = sorted(schedule.matches, key=lambda match: match.bots) if matches is None else matches
        for match, rows in self.sizes_stored(matches):
            for number, size in schedule.block_sizes():
                if (number, size) in rows:
                    yield StoredBlock(rows[number, size], match.id, schedule.block(match, number, size))

    def all_blocks(self) -> Iterator[StoredBlock]:
        """Every block ever played, in the order stored."""
        query = """SELECT blocks.id, match, conditions, bots, number, size FROM blocks
                   LEFT JOIN matches ON matches.id = match WHERE blocks.id > ? ORDER BY blocks.id LIMIT ?"""
        row = 0
        while rows := self.database.query(query, [row, _ROWS_AT_ONCE]):
            for row, match, conditions, bots, number, size in rows:
                with self._reading():
                    table = msgspec.json.decode(bots, type=tuple[Identity, ...])
                    block = Block(msgspec.json.decode(conditions, type=Conditions), table, number, size)
                yield StoredBlock(row, match, block)

    def totals(self, schedule: Schedule) -> Totals:
        """Each match's counted tallies, added up. Reads no moves."""
        sums = np.zeros((len(schedule.matches), tally_width(schedule.seats)))
        position = {match.id: index for index, match in enumerate(schedule.matches)}
        for rows in self._counted_tallies(schedule):
            with self._reading():
                tallies = unpack_tallies([tally for _, tally in rows], schedule.seats)
            np.add.at(sums, np.array([position[match] for match, _ in rows], dtype=np.int64), tallies)
        return split_totals(sums, schedule.seats)

    def _counted_tallies(self, schedule: Schedule) -> Iterator[list[tuple[str, bytes]]]:
        """Each with its match, in batches."""
        if self.database.version == 1:
            yield from ([(stored.match, self.tally(stored))] for stored in self.counted_blocks(schedule))
            return
        blocks_each = -(-schedule.deals // BLOCK_DEALS)
        for batch in _batches([match.id for match in schedule.matches], max(1, _ROWS_AT_ONCE // blocks_each)):
            yield self.database.query(
                f"""SELECT match, tally FROM blocks WHERE match IN ({",".join("?" * len(batch))})
                    AND size = min({BLOCK_DEALS}, ? - number * {BLOCK_DEALS})""",
                [*batch, schedule.deals],
            )

    def _setting(self, key: str, shape: type[T]) -> T | None:
        rows = self.database.query("SELECT value FROM league WHERE key = ?", [key])
        with self._reading():
            return unpack(rows[0][0], shape) if rows else None

    def _blob(self, query: str, key: str | int, shape: type[T]) -> T:
        rows = self.database.query(query, [key])
        with self._reading():
            if not rows:
                raise Damaged("a row is missing")
            return unpack(rows[0][0], shape)

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (Damaged, msgspec.DecodeError, TypeError, ValueError) as error:
            raise DamagedStore(self.database.path, str(error)) from None


class NotRunYet(ArenaError):
    def __init__(self, paths: LeaguePaths) -> None:
        super().__init__(f"{paths.file} has no results yet; run it first: {paths.command('run')}")


@contextlib.contextmanager
def open_results(paths: LeaguePaths) -> Iterator[tuple[Store, Schedule]]:
    """The store, and the league as it was last run."""
    if not (paths.results / FILE_NAME).exists():
        raise NotRunYet(paths)
    with Store(Database(paths.results / FILE_NAME)) as store:
        store.require_sound_index()
        if (schedule := store.last_schedule()) is None:
            raise NotRunYet(paths)
        yield store, schedule


def _batches(items: Sequence[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(itertools.islice(remaining, size)):
        yield batch

"""Reads a league's results. Stored blocks never change, so this is safe while a run adds more."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import msgspec
import numpy as np

from arena.config.paths import LeaguePaths
from arena.database import DamagedStore, Database
from arena.errors import ArenaError
from arena.intake.bots import name_key
from arena.program import Program
from arena.referee.block import BLOCK_DEALS, Block, Conditions, Identity
from arena.referee.records import Notes, Record
from arena.schedule.schedule import Match, Schedule, Seals, SeedSource
from arena.store.codec import Damaged, decompress, rules_from_stored, unpack
from arena.store.earlier_formats import AS_TODAYS_TABLES
from arena.store.finals import Final
from arena.store.formats import RESULTS
from arena.store.history import PastStandings
from arena.store.labels import Labels, renamed_final, renamed_playoff, renamed_schedule, renamed_standings
from arena.store.pins import Pin
from arena.store.playoffs import Playoff
from arena.store.remedies import RunFirst
from arena.store.tallies import (
    Totals,
    lacks_sums,
    pack_tally,
    require_checksum,
    split_totals,
    tally_width,
    totals_of,
    unpack_tallies,
)

T = TypeVar("T")
_ROWS_AT_ONCE = 500
_VersionRow = tuple[str, str, str, float | None, float | None, float | None, int | None]
_SMALL_TABLES = ("league", "versions", "blocks")  # All that decides which games count. The rest have checksums.
_SMALL_TABLES_OF_FORMAT_3 = ("history", "finals", "playoffs", "pins")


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


class Erased(msgspec.Struct, frozen=True):
    """What `erasure` has left behind. This shape is stored."""

    versions: list[Identity] = []  # Their source is gone, unless another bot is the very same files.
    match_keys: dict[str, bytes] = {}  # by the match's id


class Setup(msgspec.Struct, frozen=True):
    """The start of a Schedule, which is much quicker to read than the whole."""

    conditions: Conditions
    seed_source: SeedSource
    bots: tuple[Identity, ...]  # named by their keys


class _Places(msgspec.Struct, array_like=True, gc=False):
    """A Record, with its rounds left undecoded."""

    deal: int
    leg: int
    rounds: msgspec.Raw
    places: list[int]


class Store:
    """It gives bots their names of today. It reads a file of an earlier format as it is."""

    def __init__(self, results: Path, labels: Labels | None = None) -> None:
        self.labels = labels or Labels()
        self._also_counted: dict[str, list[StoredBlock]] = {}  # by match
        self.database = Database(results / RESULTS.file_name, RESULTS)
        self._seals: tuple[Labels, Seals] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    @property
    def is_up_to_date(self) -> bool:
        return self.database.version == RESULTS.version

    def register_id(self) -> str | None:
        """Tell which register these results belong with, if they have been told of one."""
        return self._setting("register", str)

    def last_setup(self) -> Setup | None:
        return self._setting("schedule", Setup)

    def last_schedule(self) -> Schedule | None:
        schedule = self._setting("schedule", Schedule)
        return schedule and renamed_schedule(schedule, self.labels.put_on)

    def erased(self) -> Erased:
        return self._setting("erased", Erased) or Erased()

    def seals(self) -> Seals:
        if not self._seals or self._seals[0] is not self.labels:
            query = "SELECT conditions, bots FROM matches WHERE id = ?"
            blocks = [
                self._block(conditions, bots, 0, 0, key)
                for match, key in self.erased().match_keys.items()
                for conditions, bots in self.database.query(query, [match])
            ]
            self._seals = self.labels, {(block.conditions, frozenset(block.bots)): block for block in blocks}
        return self._seals[1]

    def forget_seals(self) -> None:
        self._seals = None

    def secret_seed(self) -> str | None:
        return self._setting("secret", str)

    def sampled_tables(self, sample: str) -> list[list[str]]:
        rows = self.database.query("SELECT names FROM sampled_tables WHERE sample = ? ORDER BY rowid", [sample])
        with self._reading():
            return [msgspec.json.decode(names, type=list[str]) for (names,) in rows]

    def versions(self) -> dict[str, list[Version]]:
        """Every version that was ever in a run, by `name_key`. Each has the number that the register gave it."""
        versions: dict[str, list[Version]] = defaultdict(list)
        query = "SELECT name, hash, entered, elo, low, high, games FROM versions ORDER BY rowid"
        with self._reading():
            rows = msgspec.convert(self.database.query(query), list[_VersionRow])
        provisional = self.provisional_versions()
        for key, content_hash, *rest in rows:
            earlier, known = versions[name_key(self.labels.name_of(key))], self.labels.numbers.get(name_key(key), {})
            number = known.get(content_hash) or 1 + max([0, *known.values(), *(each.number for each in earlier)])
            earlier.append(Version._make([number, content_hash, *rest, Identity(key, content_hash) in provisional]))
        return {name: sorted(each, key=lambda version: version.number) for name, each in versions.items()}

    def history(self, known: Sequence[PastStandings] = ()) -> list[PastStandings]:
        """Read the past standings, oldest first. What is `known` from a reading under the same names is reused."""
        if known:
            from_last_known = self._history_from(len(known) - 1)
            if from_last_known[:1] == [known[-1]]:
                return [*known, *from_last_known[1:]]
        return self._history_from(0)

    def _history_from(self, position: int) -> list[PastStandings]:
        query = "SELECT standings FROM history WHERE position >= ? ORDER BY position"
        stored = self._unpack_all(query, PastStandings, [position])
        return [renamed_standings(past, self.labels.put_on) for past in stored]

    def names_ever_rated(self) -> list[str]:
        keys = self.database.query("SELECT DISTINCT name FROM versions WHERE elo IS NOT NULL")
        return [self.labels.name_of(key) for (key,) in keys]

    def playoffs(self) -> list[Playoff]:
        """Read the playoffs, oldest first."""
        stored = self._unpack_all("SELECT playoff FROM playoffs ORDER BY number", Playoff)
        return [renamed_playoff(playoff, self.labels.put_on, self.labels.name_of) for playoff in stored]

    def finals(self) -> list[Final]:
        """Read the finals, oldest first."""
        stored = self._unpack_all("SELECT final FROM finals ORDER BY position", Final)
        return [renamed_final(final, self.labels.put_on) for final in stored]

    def pins(self) -> dict[str, Pin]:
        """Read the pins of house bots, by their keys. A file of an earlier format has none."""
        rows = self.database.query("SELECT key, pin FROM pins") if self.is_up_to_date else []
        with self._reading():
            return {key: unpack(pin, Pin) for key, pin in rows}

    def provisional_versions(self) -> set[Identity]:
        return set(self._setting("provisional", list[Identity]) or ())

    def has_snapshot(self, content_hash: str) -> bool:
        """Tell whether the results have their own copy of a program."""
        return bool(self.database.query("SELECT 1 FROM snapshots WHERE hash = ?", [content_hash]))

    def has_source(self, content_hash: str) -> bool:
        return self.has_snapshot(content_hash) or content_hash in self.labels.kept

    def is_erased(self, content_hash: str) -> bool:
        return not self.has_source(content_hash) and any(bot.hash == content_hash for bot in self.erased().versions)

    def program(self, content_hash: str) -> Program:
        if self.has_snapshot(content_hash):
            return self._blob("SELECT program FROM snapshots WHERE hash = ?", content_hash, Program)
        if content_hash in self.labels.kept:
            return self.labels.kept.program(content_hash)
        if self.is_erased(content_hash):
            raise ArenaError("a bot that this needs has been erased, and its source is gone")
        raise DamagedStore(self.database.path, "neither it nor the register has the source of a bot that has played")

    def records(self, stored: StoredBlock) -> list[Record]:
        """The block's games, by deal and then leg."""
        return self._blob("SELECT data FROM games WHERE block = ?", stored.row, list[Record])

    def some_records(self, stored: StoredBlock, positions: Sequence[int]) -> list[Record]:
        """The games at these positions of `records`. Much quicker, since the others are not decoded."""
        encoded = self._blob("SELECT data FROM games WHERE block = ?", stored.row, list[msgspec.Raw])
        with self._reading():
            return [msgspec.msgpack.decode(encoded[position], type=Record) for position in positions]

    def places(self, stored: StoredBlock) -> list[list[int]]:
        """Those of each of `records`, and much quicker."""
        return [game.places for game in self._blob("SELECT data FROM games WHERE block = ?", stored.row, list[_Places])]

    def notes(self, stored: StoredBlock) -> list[Notes]:
        return self._blob("SELECT data FROM notes WHERE block = ?", stored.row, list[Notes])

    def tally(self, stored: StoredBlock) -> bytes:
        """Read a block's tally. One that an earlier format left incomplete is worked out from the games."""
        if lacks_sums(self.database.version, stored.block.seats):
            with self._reading():
                return pack_tally(stored.block, self.records(stored))
        return self.stored_tally(stored)

    def block_totals(self, stored: StoredBlock) -> Totals:
        with self._reading():
            return totals_of(self.tally(stored), stored.block.seats)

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
        self.finals()
        self.register_id()
        self.pins()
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
        if self.is_up_to_date:
            for table in _SMALL_TABLES_OF_FORMAT_3:
                self.database.require_intact(table)

    def sizes_stored(self, matches: Sequence[Match]) -> Iterator[tuple[Match, dict[tuple[int, int], int]]]:
        """For each match, the row of each stored block by its number and size, unless it has been superseded."""
        for batch in _batches(matches, _ROWS_AT_ONCE // 10):
            rows: dict[str, dict[tuple[int, int], int]] = defaultdict(dict)
            query = f"SELECT match, number, size, id FROM blocks WHERE match IN ({_marks(batch)}) AND superseded = 0"
            for match_id, number, size, row in self._query(query, [match.id for match in batch]):
                rows[match_id][number, size] = row
            yield from ((match, rows[match.id]) for match in batch)

    def find_block(self, block: Block) -> StoredBlock | None:
        if sealed := self.seals().get((block.conditions, frozenset(block.bots))):
            block = msgspec.structs.replace(block, sealed_key=sealed.sealed_key)
        query = "SELECT id FROM blocks WHERE match = ? AND number = ? AND size = ? AND superseded = 0"
        rows = self._query(query, [block.match, block.number, block.size])
        return StoredBlock(rows[0][0], block.match, block) if rows else None

    def counted_blocks(self, schedule: Schedule, matches: Sequence[Match] | None = None) -> Iterator[StoredBlock]:
        """The played blocks of these matches. By default, of all the schedule's, in the order of their bots' keys."""
        matches = sorted(schedule.matches, key=lambda match: match.bots) if matches is None else matches
        for match, rows in self.sizes_stored(matches):
            for number, size in schedule.block_sizes():
                if (number, size) in rows:
                    yield StoredBlock(rows[number, size], match.id, schedule.block(match, number, size))
            yield from self._also_counted.get(match.id, ())

    @contextlib.contextmanager
    def counting_also(self, blocks: Sequence[StoredBlock]) -> Iterator[None]:
        """Count these blocks with their matches, beyond those that a schedule gives."""
        for stored in blocks:
            self._also_counted.setdefault(stored.match, []).append(stored)
        try:
            yield
        finally:
            self._also_counted = {}

    def blocks_of(self, schedule: Schedule, name: str) -> list[StoredBlock]:
        """The counted blocks of one bot."""
        return list(self.counted_blocks(schedule, schedule.matches_of(name)))

    def all_blocks(self, *, with_superseded: bool = True) -> Iterator[StoredBlock]:
        """Give every block ever played, in the order stored. A superseded one has the game ids of a later one."""
        query = """SELECT blocks.id, match, conditions, bots, number, size FROM blocks
                   LEFT JOIN matches ON matches.id = match
                   WHERE blocks.id > ? AND (? OR superseded = 0) ORDER BY blocks.id LIMIT ?"""
        match_keys = self.erased().match_keys
        row = 0
        while rows := self._query(query, [row, with_superseded, _ROWS_AT_ONCE]):
            for row, match, conditions, bots, number, size in rows:
                yield StoredBlock(row, match, self._block(conditions, bots, number, size, match_keys.get(match)))

    def block_at(self, row: int) -> StoredBlock:
        query = """SELECT match, conditions, bots, number, size FROM blocks
                   JOIN matches ON matches.id = match WHERE blocks.id = ?"""
        rows = self._query(query, [row])
        if not rows:
            raise DamagedStore(self.database.path, f"block {row} is missing")
        match, conditions, bots, number, size = rows[0]
        return StoredBlock(row, match, self._block(conditions, bots, number, size, self.erased().match_keys.get(match)))

    def _block(self, conditions: str, bots: str, number: int, size: int, sealed_key: bytes | None) -> Block:
        with self._reading():
            table = tuple(map(self.labels.put_on, msgspec.json.decode(bots, type=tuple[Identity, ...])))
            decoded = msgspec.json.decode(conditions, type=Conditions, dec_hook=rules_from_stored)
            return Block(decoded, table, number, size, sealed_key)

    def totals(self, schedule: Schedule, more: Sequence[StoredBlock] = ()) -> Totals:
        """Each match's counted tallies, and those of `more` of its blocks, added up. Reads no moves."""
        sums = np.zeros((len(schedule.matches), tally_width(schedule.seats)))
        position = {match.id: index for index, match in enumerate(schedule.matches)}
        more = [*more, *(stored for match in position for stored in self._also_counted.get(match, ()))]
        for rows in chain(self._counted_tallies(schedule), ([(each.match, self.tally(each))] for each in more)):
            with self._reading():
                tallies = unpack_tallies([tally for _, tally in rows], schedule.seats)
            np.add.at(sums, np.array([position[match] for match, _ in rows], dtype=np.int64), tallies)
        return split_totals(sums, schedule.seats)

    def _counted_tallies(self, schedule: Schedule) -> Iterator[list[tuple[str, bytes]]]:
        """Each with its match, in batches."""
        if lacks_sums(self.database.version, schedule.seats):
            yield from ([(stored.match, self.tally(stored))] for stored in self.counted_blocks(schedule))
            return
        blocks_each = -(-schedule.deals // BLOCK_DEALS)
        for batch in _batches([match.id for match in schedule.matches], max(1, _ROWS_AT_ONCE // blocks_each)):
            yield self._query(
                f"""SELECT match, tally FROM blocks WHERE match IN ({_marks(batch)}) AND superseded = 0
                    AND size = min({BLOCK_DEALS}, ? - number * {BLOCK_DEALS})""",
                [*batch, schedule.deals],
            )

    def _query(self, query: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Run a query that is written for today's tables, on a file of any format."""
        with self.database.transaction(writes=False):  # A writer may migrate the file at any moment.
            return self.database.query(query if self.is_up_to_date else AS_TODAYS_TABLES + query, parameters)

    def _unpack_all(self, query: str, shape: type[T], parameters: Sequence[object] = ()) -> list[T]:
        rows = self._query(query, parameters)
        with self._reading():
            return [unpack(data, shape) for (data,) in rows]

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
        super().__init__(f"{paths.file} has no results yet.", RunFirst(paths))


def has_results(results: Path) -> bool:
    return (results / RESULTS.file_name).exists()


def last_setup(results: Path) -> Setup | None:
    if not has_results(results):
        return None
    with Store(results) as store:
        return store.last_setup()


def _marks(values: Sequence[object]) -> str:
    return ",".join("?" for _ in values)


def _batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))

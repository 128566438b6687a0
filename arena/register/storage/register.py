"""Reads and adds facts, and notices when any of them is not as it was written."""

import contextlib
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.database import DamagedStore, Database
from arena.register.ledger.facts import AnyFact, Fact
from arena.register.ledger.ledger import Ledger
from arena.register.storage.files import KeptFiles
from arena.register.storage.format import checksum
from arena.register.storage.jobs import JobTable
from arena.register.storage.shelf import Shelf

_decode_fact = msgspec.json.Decoder(AnyFact).decode


class Head(NamedTuple):
    """It is another one whenever the facts are."""

    register: str
    last_fact: int = 0
    total: int = 0


@dataclass
class _Reading:
    path: Path
    head: Head
    facts: list[Fact]
    ledger: Ledger | None = None  # It is built when it is first asked for.


class Register:
    """It belongs to the thread that opened it."""

    _last_reading: _Reading | None = None  # A server opens its register for each request, and reads only what is new.

    def __init__(self, database: Database) -> None:
        self._database = database
        database.query("PRAGMA secure_delete = ON")
        self.attachments = Shelf(database, "attachments")
        self.notes = Shelf(database, "notes")
        self.files = KeptFiles(database, self.attachments)
        self.jobs = JobTable(database, self.notes)

    def close(self) -> None:
        self._database.close()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Hold the write lock. A transaction that begins inside another is a part of it."""
        with self._database.transaction():
            yield

    def head(self) -> Head:
        rows = self._database.query("SELECT register, last_fact, total, checksum FROM head")
        if len(rows) != 1 or rows[0][3] != checksum(rows[0][:3], b""):
            raise self._damaged("its count of facts fails its checksum")
        return Head(*rows[0][:3])

    def begin(self, register_id: str) -> None:
        """Make a new, empty file this register."""
        self._write_head(Head(register_id))

    def ledger(self) -> Ledger:
        """Read the facts, with no write lock. The result is shared, so it must not be added to."""
        reading = self._read()
        if reading.ledger is None:
            reading.ledger = Ledger(reading.facts)
        return reading.ledger

    def own_ledger(self, earlier: Ledger | None = None) -> Ledger:
        """Give a ledger that may be added to. An `earlier` one is brought up to date, which is much quicker."""
        facts = self._read().facts
        known = len(earlier.facts) if earlier else 0
        if earlier is None or facts[:known] != earlier.facts:
            return Ledger(facts)
        for fact in facts[known:]:
            earlier.add(fact)
        return earlier

    def share(self, ledger: Ledger, head: Head) -> None:
        """Let readers have a ledger that nothing more is added to, for as long as the register has this head."""
        Register._last_reading = _Reading(self._database.path, head, ledger.facts, ledger)

    def add(self, facts: Sequence[Fact]) -> None:
        """Store facts whose ids go on from the last one."""
        with self.transaction():
            head = self.head()
            total = head.total + self._insert(facts)
            self._write_head(Head(head.register, facts[-1].id, total))

    def rewrite(self, facts: Iterable[Fact]) -> None:
        """Replace all the facts. This is only for erasing a person."""
        with self.transaction():
            head = self.head()
            self._database.query("DELETE FROM facts")
            self._write_head(Head(head.register, head.last_fact, self._insert(facts)))

    def compact(self) -> None:
        """Write the file anew, without the pages that have been freed."""
        self._database.query("VACUUM")

    def verify(self) -> int:
        """Try every checksum and hash in the file. Returns the number of facts."""
        self._database.require_intact()
        with self._database.transaction(writes=False):
            facts = self._all_facts(self.head())
        self.attachments.verify()
        self.notes.verify()
        self.jobs.verify()
        self.files.verify()
        return len(facts)

    def _read(self) -> _Reading:
        with self._database.transaction(writes=False):
            head = self.head()
            known = Register._last_reading
            if known and (known.path, known.head) == (self._database.path, head):
                return known
            facts = self._facts_after(known, head) if known else None
            if facts is None:
                facts = self._all_facts(head)
        reading = _Reading(self._database.path, head, facts)
        Register._last_reading = reading
        return reading

    def _all_facts(self, head: Head) -> list[Fact]:
        facts, total = self._read_facts(after=0)
        if total != head.total:
            raise self._damaged("a fact is missing, or is there twice")
        return facts

    def _facts_after(self, known: _Reading, head: Head) -> list[Fact] | None:
        """Add what is new to an earlier reading. Returns None if that was of another file, or facts were erased."""
        if (known.path, known.head.register) != (self._database.path, head.register):
            return None
        new_facts, total = self._read_facts(after=known.head.last_fact)
        if known.head.total + total != head.total:
            return None
        return [*known.facts, *new_facts]

    def _read_facts(self, after: int) -> tuple[list[Fact], int]:
        """Returns them with the total of their checksums."""
        rows = self._database.query("SELECT body, checksum FROM facts WHERE id > ? ORDER BY id", [after])
        facts: list[Fact] = []
        last_id = after
        for body, stored_checksum in rows:
            if not isinstance(body, bytes) or zlib.crc32(body) != stored_checksum:
                raise self._damaged(f"the fact after number {last_id} fails its checksum")
            fact = _decode_fact(body)
            if fact.id <= last_id:
                raise self._damaged(f"fact {fact.id} is out of order")
            facts.append(fact)
            last_id = fact.id
        return facts, sum(stored_checksum for _, stored_checksum in rows)

    def _insert(self, facts: Iterable[Fact]) -> int:
        """Returns the total of their checksums."""
        total = 0
        for fact in facts:
            body = msgspec.json.encode(fact)
            self._database.query("INSERT INTO facts VALUES (?, ?, ?)", [fact.id, body, zlib.crc32(body)])
            total += zlib.crc32(body)
        return total

    def _write_head(self, head: Head) -> None:
        self._database.query("DELETE FROM head")
        self._database.query("INSERT INTO head VALUES (?, ?, ?, ?)", [*head, checksum(tuple(head), b"")])

    def _damaged(self, cause: str) -> DamagedStore:
        return DamagedStore(self._database.path, cause)

"""One change to the register: the facts that an operation adds, in one transaction."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import TypeVar

from msgspec.structs import replace

from arena.intake.check.fault_line import SourceLine
from arena.program import Program
from arena.register.attachments import Contents, Report, attachment_of
from arena.register.ledger.facts import LONG_AGO, Checked, Decision, Fact, HandIn, Maker, Numbered
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry, Person
from arena.register.ledger.work import Terms, Work
from arena.register.names import free_key, keys_in_use
from arena.register.personal_names import PersonalNames
from arena.register.programs import named_after
from arena.register.storage.files import DISK_BLOCK, KeptFile
from arena.register.storage.register import Register
from arena.text import printable

F = TypeVar("F", bound=Fact)


def now() -> datetime:
    return datetime.now(UTC)


class Change:
    """Its ledger has each fact at once. Make one inside a transaction, and `save` it before that ends."""

    def __init__(self, register: Register, terms: Terms, command: str, by: Maker, start: Ledger | None = None) -> None:
        """`start` is one of the register's `own_ledger`s, read before the transaction began."""
        self.register = register
        self.terms = terms
        self.ledger = register.own_ledger(start)
        self.personal_names = PersonalNames(self.ledger)
        self.added: list[Fact] = []
        self._command = command
        self._by = by
        self._last_id = register.head().last_fact

    def add(self, fact: F, attachment: object = None) -> F:
        """Give a fact its id, its time unless it has one, and its maker. Returns it as it is kept."""
        self._last_id += 1
        fact = replace(fact, id=self._last_id, time=now() if fact.time == LONG_AGO else fact.time)
        if isinstance(fact, Decision):
            fact = replace(fact, by=self._by, command=self._command)
        self.ledger.add(fact)
        self.added.append(fact)
        if attachment is not None:
            self.register.attachments.put(attachment_of(fact.id), attachment)
        return fact

    def add_hand_in(self, hand_in: HandIn, files: Sequence[KeptFile], sent_as: str = "") -> HandIn:
        """Record work whose files have been kept. Even an empty hand-in takes a block of the quota."""
        address = hand_in.address or f"{now():%Y%m%d%H%M%S%f}-{secrets.token_hex(16)}"
        hand_in = replace(hand_in, address=address, size=max(hand_in.size, DISK_BLOCK))
        return self.add(hand_in, Contents(list(files), printable(sent_as)))

    def attach_report(self, check: Checked, message: str, details: str = "", line: SourceLine | None = None) -> None:
        if line:
            line = line._replace(error=printable(line.error))
        self.register.attachments.put(attachment_of(check.id), Report(printable(message), printable(details), line))

    def work(self, entry: Entry) -> Work:
        return self.ledger.work(entry, self.terms)

    def person(self, person_id: int) -> Person:
        """Find somebody in this change's ledger, who may have been tied to a student since they were read."""
        return self.ledger.owners_of(person_id)[0]

    def number_versions(self, entries: Iterable[Entry]) -> None:
        """Fix the number, the key and the hash of each new version, so that no later fact can move them."""
        for entry in entries:
            for version in self.work(entry).versions:
                if version.hash is None and version.program:
                    self._number(entry, version.number, version.digest, self.register.files.program(version.program))

    def entries_checked(self) -> list[Entry] | None:
        """If all that was added is checks, list the entries that may share that work. Otherwise any may change."""
        checks = [fact for fact in self.added if isinstance(fact, Checked)]
        if not checks or len(checks) < len(self.added):
            return None
        senders = [sender for check in checks for sender in self.ledger.hand_ins[check.hand_in].senders]
        owners = [owner for sender in senders for owner in self.ledger.owners_of(sender)]
        # Whoever has left a sender's team may have taken this work along.
        teams = [stay.entry for owner in owners for alias in owner.selves for stay in alias.stays]
        mates = [mate for team in teams for stay in team.stays for mate in self.ledger.owners_of(stay.person.id)]
        return list(dict.fromkeys(person.entry for person in owners + mates if person.entry.people))

    def save(self) -> None:
        if self.added:
            self.register.add(self.added)
            self.added = []

    def _number(self, entry: Entry, number: int, digest: str, program: Program | None) -> None:
        if program is None:  # An earlier release had lost its files, so it can't play again.
            return
        key = entry.key or free_key(entry.name, keys_in_use(self.ledger))
        content_hash = self.register.files.keep_program(named_after(program, key))
        self.add(Numbered(entry=entry.id, number=number, digest=digest, key=key, hash=content_hash, size=program.size))

"""Counts what the open connections hold, and chooses whom to drop when there is no more room.

Addresses play no part, since a campus shares one, and behind a proxy everybody does. A token does: a request that has
shown a valid one is an entrant's, up to that person's share. Every other connection is a visitor's, and goes first.
"""

import heapq
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

Connection = TypeVar("Connection", bound=Hashable)

_HEAD_START_BYTES = 64 << 10  # of progress, so that a new connection has time to show its token
_DROPPED_AT_ONCE = 1 / 100  # of the connections. Choosing takes a look at all of them, so it mustn't happen for each.


class Bounds(NamedTuple):
    """The bytes are those of requests' bodies, and of answers that are still to be sent."""

    connections: int = 4000
    bytes_in_all: int = 12 << 30
    bytes_of_visitors: int = 256 << 20
    requests_of_a_person: int = 16
    bytes_of_a_person: int = 64 << 20


@dataclass
class Usage:
    """What a connection has done since it was opened, or since its last answer."""

    since: float = field(default_factory=time.monotonic)
    person: int | None = None
    bytes_moved: int = 0
    bytes_held: int = 0
    is_being_answered: bool = False

    def progress(self, now: float) -> float:
        """Give the bytes moved in a second."""
        return (_HEAD_START_BYTES + self.bytes_moved) / max(now - self.since, 0.001)

    def burden(self, now: float) -> float:
        """Weigh the bytes held by how long the request has taken, so that a small or quick one is the last to go."""
        return self.bytes_held * (now - self.since)


class Pool(Generic[Connection]):
    """It belongs to one thread."""

    def __init__(self, bounds: Bounds) -> None:
        self.bounds = bounds
        self.usage: dict[Connection, Usage] = {}
        self._of_person: dict[int, set[Connection]] = {}
        self._bytes_in_all = 0
        self._bytes_of_visitors = 0

    def start_afresh(self, connection: Connection) -> None:
        """Count a connection as a visitor's that holds nothing. A proxy may send anybody's request on it next."""
        self.remove(connection)
        self.usage[connection] = Usage()

    def remove(self, connection: Connection) -> None:
        if connection in self.usage:
            self.hold(connection, 0)
            self._assign(connection, None)
            del self.usage[connection]

    def note_token(self, connection: Connection, person: int) -> None:
        """Count a request as this person's, unless they have their share already."""
        if len(self._of_person.get(person, ())) < self.bounds.requests_of_a_person:
            self._assign(connection, person)

    def hold(self, connection: Connection, byte_count: int) -> None:
        """Note how much a connection holds now. Beyond its person's share it becomes a visitor's."""
        usage = self.usage[connection]
        growth = byte_count - usage.bytes_held
        usage.bytes_held = byte_count
        self._bytes_in_all += growth
        if usage.person is None:
            self._bytes_of_visitors += growth
        elif sum(self.usage[own].bytes_held for own in self._of_person[usage.person]) > self.bounds.bytes_of_a_person:
            self._assign(connection, None)

    def to_drop(self) -> list[Connection]:
        """Choose connections to close. Ask again once they are removed, until there are none."""
        if len(self.usage) > self.bounds.connections:
            return self._slowest()
        if self._bytes_of_visitors > self.bounds.bytes_of_visitors or self._bytes_in_all > self.bounds.bytes_in_all:
            return self._heaviest()
        return []

    def _slowest(self) -> list[Connection]:
        now = time.monotonic()
        count = max(1, int(self.bounds.connections * _DROPPED_AT_ONCE))
        candidates = self._visitors()
        # Where nearly all are entrants', the few visitors are the newest, and have had no time to show a token.
        if len(candidates) <= count:
            candidates = self._unfinished()
        return heapq.nsmallest(count, candidates, key=lambda connection: self.usage[connection].progress(now))

    def _heaviest(self) -> list[Connection]:
        now = time.monotonic()
        candidates = [visitor for visitor in self._visitors() if self.usage[visitor].bytes_held] or self._unfinished()
        return heapq.nlargest(1, candidates, key=lambda connection: self.usage[connection].burden(now))

    def _visitors(self) -> list[Connection]:
        return [connection for connection, usage in self.usage.items() if usage.person is None]

    def _unfinished(self) -> list[Connection]:
        """List all but the entrants' requests that have arrived whole, which are never dropped."""
        return [
            connection
            for connection, usage in self.usage.items()
            if usage.person is None or not usage.is_being_answered
        ]

    def _assign(self, connection: Connection, person: int | None) -> None:
        usage = self.usage[connection]
        if usage.person is None:
            self._bytes_of_visitors -= usage.bytes_held
        else:
            self._of_person[usage.person].remove(connection)
        usage.person = person
        if person is None:
            self._bytes_of_visitors += usage.bytes_held
        else:
            self._of_person.setdefault(person, set()).add(connection)

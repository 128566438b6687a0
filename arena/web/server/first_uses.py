"""Gathers entrants' first sign-ins and tries in memory, so that no request waits while they are written."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime

from arena.errors import ArenaError
from arena.league import OpenLeague
from arena.operations.entrant.first_uses import record_first_uses
from arena.register.change import now
from arena.register.ledger.facts import Use
from arena.register.ledger.people import Person

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_WRITES = 3  # so that a hall full of students who sign in at once makes only a few changes


class FirstUses:
    def __init__(self, open_league: Callable[[], AbstractContextManager[OpenLeague]]) -> None:
        self._open_league = open_league
        self._unwritten: dict[tuple[int, Use], datetime] = {}
        self._lock = threading.Lock()

    def note(self, person: Person, use: Use) -> None:
        """Remember a use if it is their first. This touches no file."""
        if not person.is_staff and person.first_use(use) is None:
            with self._lock:
                self._unwritten.setdefault((person.id, use), now())

    def write(self) -> None:
        """Put what was noted into the register. If that fails, it is kept for the next time."""
        with self._lock:
            uses = dict(self._unwritten)
        if not uses:
            return
        try:
            with self._open_league() as league:
                record_first_uses(league, uses)
        except (ArenaError, OSError) as error:
            log.debug("Sign-ins can't be recorded for now: %s", error)  # Uploads and runs tell of the same problem.
            return
        with self._lock:
            for key in uses:
                del self._unwritten[key]

    def start(self) -> None:
        threading.Thread(target=self._keep_writing, name="first uses", daemon=True).start()

    def _keep_writing(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_WRITES)
            self.write()

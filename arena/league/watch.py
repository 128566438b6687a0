"""Notices that a league has changed, whichever process changed it."""

import contextlib
import time
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.league.opened import open_league
from arena.register.opening import has_register
from arena.register.storage.format import REGISTER
from arena.register.storage.register import Head

_SECONDS_BETWEEN_LOOKS = 0.2


class Watch:
    """Each question is about the time since it was last asked, or since the watch began. It is cheap to ask often."""

    def __init__(self, paths: LeaguePaths) -> None:
        self._paths = paths
        self._file = state_of(paths.file)
        self._register = state_of(paths.results / REGISTER.file_name)
        self._head: Head | None = None
        self._playing: list[tuple[str, str | None]] = []
        self._lineup = self._lineup_now()
        self._looked = 0.0

    def file_has_changed(self) -> bool:
        before, self._file = self._file, state_of(self._paths.file)
        return self._file != before

    def register_has_changed(self) -> bool:
        before, self._register = self._register, state_of(self._paths.results / REGISTER.file_name)
        return self._register != before

    def what_plays_has_changed(self) -> bool:
        """Whether the tournament file, the folder of submitted bots, or any bot's name or version is another."""
        if time.monotonic() - self._looked < _SECONDS_BETWEEN_LOOKS:
            return False
        self._looked = time.monotonic()
        before, self._lineup = self._lineup, self._lineup_now()
        return self._lineup != before

    def _lineup_now(self) -> object:
        if has_register(self._paths):
            # A run meets the same problem, and says what it is.
            with contextlib.suppress(ArenaError, OSError), open_league(self._paths) as league:
                head = league.register.head()
                if head != self._head:
                    ledger = league.ledger()
                    works = [ledger.work(entry, league.terms) for entry in ledger.entries()]
                    self._playing = [(work.entry.name, work.playing.hash) for work in works if work.playing]
                    self._head = head
        return state_of(self._paths.file), state_of(self._paths.submitted), self._playing


def state_of(path: Path) -> tuple[int, int, int] | None:
    """Give a value that is another whenever the file is."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size

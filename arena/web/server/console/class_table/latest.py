"""Keeps the class's verdicts and marks, so that the page of a large class needn't wait for its ratings."""

import threading
import time
from typing import NamedTuple

from arena.errors import ArenaError
from arena.events import Notice
from arena.league import OpenLeague
from arena.operations.progress import Achievements, read_achievements, revision_of_achievements
from arena.web.server.live import LiveLeague

SECONDS_TO_WAIT = 0.25
MOST_ENTRIES_TO_WAIT_FOR = 300
_REST_DURING_PLAY = 5  # times as long as the last reading took, so that an open page leaves the cores to the games


class _Reading(NamedTuple):
    achievements: Achievements
    revision: object = None
    seconds: float = 0  # that it took
    ended: float = 0


class LatestAchievements:
    def __init__(self, live: LiveLeague) -> None:
        self._live = live
        self._reading = _Reading(Achievements())
        self._reader: threading.Thread | None = None
        self._starting = threading.Lock()

    def read(self, league: OpenLeague) -> tuple[Achievements, bool]:
        """Give the latest, and whether they are current. A new reading is waited for only where it may be quick."""
        revision = revision_of_achievements(league)
        is_small = len(league.ledger().entries()) <= MOST_ENTRIES_TO_WAIT_FOR
        if self._reading.revision != revision and is_small:
            self.catch_up()
            if self._reader:
                self._reader.join(SECONDS_TO_WAIT)
        reading = self._reading
        return reading.achievements, reading.revision == revision

    def catch_up(self) -> None:
        """Begin a new reading in the background, unless one is under way."""
        with self._starting:
            if not (self._reader and self._reader.is_alive()) and not self._is_resting():
                self._reader = threading.Thread(target=self._read_anew, name="verdicts and marks", daemon=True)
                self._reader.start()

    def _is_resting(self) -> bool:
        last = self._reading
        is_slow_in_play = self._live.background.progress is not None and last.seconds > SECONDS_TO_WAIT
        return is_slow_in_play and time.monotonic() < last.ended + _REST_DURING_PLAY * last.seconds

    def _read_anew(self) -> None:
        began = time.monotonic()
        revision = None
        try:
            with self._live.open() as league:
                revision = revision_of_achievements(league)
                achievements = read_achievements(league)
        except (ArenaError, OSError) as error:
            achievements = Achievements(problem=Notice(str(error)))
        ended = time.monotonic()
        self._reading = _Reading(achievements, revision, ended - began, ended)

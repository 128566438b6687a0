"""Keeps the class's verdicts and marks, and the ratings behind them, so that no page of a large class waits."""

import contextlib
import threading
import time
from typing import NamedTuple

from arena.course.marks.grades import Grade
from arena.course.marks.memory import Memory, Outdated
from arena.errors import ArenaError
from arena.events import Notice
from arena.league import OpenLeague
from arena.league.watch import state_of
from arena.operations import marking
from arena.operations.progress import Achievements, read_achievements, revision_of_achievements
from arena.register.ledger.people import Person
from arena.store.formats import RESULTS
from arena.store.reader import NotRunYet
from arena.web.server.live import LiveLeague

SECONDS_TO_WAIT = 0.25
MOST_ENTRIES_TO_WAIT_FOR = 300
_REST_DURING_PLAY = 5  # times as long as the last reading took, so that an open page leaves the cores to the games


class Graded(NamedTuple):
    grade: Grade | None = None  # None before the first game, and for somebody who gets no grade
    problem: Notice | None = None
    is_under_way: bool = False


class _Reading(NamedTuple):
    achievements: Achievements
    revision: object = None
    ratings: Memory | None = None  # None if nothing could be rated
    games: object = None  # the state of the results' file when they were rated
    seconds: float = 0  # that it took
    ended: float = 0


class LatestMarks:
    def __init__(self, live: LiveLeague) -> None:
        self._live = live
        self._reading = _Reading(Achievements())
        self._reader: threading.Thread | None = None
        self._starting = threading.Lock()

    def of_the_class(self, league: OpenLeague) -> tuple[Achievements, bool]:
        """Give the latest, and whether they are current. A new reading is waited for only where it may be quick."""
        revision = revision_of_achievements(league)
        if self._reading.revision != revision and _is_small(league):
            self.catch_up()
            if self._reader:
                self._reader.join(SECONDS_TO_WAIT)
        reading = self._reading
        return reading.achievements, reading.revision == revision

    def of_one(self, league: OpenLeague, person: Person) -> Graded:
        """Grade somebody. Each new fact counts at once, and so do new games, unless a large league is being played."""
        try:
            return self._of_one(league, person)
        except (NotRunYet, FileNotFoundError):
            return Graded()
        except ArenaError as error:  # The rest of their page does without it.
            return Graded(problem=_no_mark(Notice(str(error), error.remedies)))

    def catch_up(self) -> None:
        """Begin a new reading in the background, unless one is under way."""
        with self._starting:
            if not (self._reader and self._reader.is_alive()) and not self._is_resting():
                self._reader = threading.Thread(target=self._read_anew, name="verdicts and marks", daemon=True)
                self._reader.start()

    def _of_one(self, league: OpenLeague, person: Person) -> Graded:
        revision = revision_of_achievements(league)
        reading = self._reading
        has_all_games = reading.games == self._games_now()
        may_lag = not _is_small(league) and self._live.background.state == "playing"
        graded = _graded_from(reading, league, person) if has_all_games or may_lag else None
        if graded:
            if not has_all_games:
                self.catch_up()
            return graded

        with league.results():  # This raises if there is nothing to rate.
            pass
        if _is_small(league):
            reading = self._read_anew()
        elif reading.revision != revision:
            self.catch_up()
            return Graded(is_under_way=True)
        if reading.achievements.problem:
            return Graded(problem=_no_mark(reading.achievements.problem))
        return _graded_from(reading, league, person) or Graded(is_under_way=True)

    def _is_resting(self) -> bool:
        last = self._reading
        is_slow_in_play = self._live.background.progress is not None and last.seconds > SECONDS_TO_WAIT
        return is_slow_in_play and time.monotonic() < last.ended + _REST_DURING_PLAY * last.seconds

    def _read_anew(self) -> _Reading:
        began = time.monotonic()
        revision = None
        games = None
        ratings = None
        try:
            with self._live.open() as league:
                revision = revision_of_achievements(league)
                games = self._games_now()
                achievements, ratings = self._achievements_from(league, games)
        except (ArenaError, OSError) as error:
            achievements = Achievements(problem=Notice(str(error)))
        ended = time.monotonic()
        reading = _Reading(achievements, revision, ratings, games, ended - began, ended)
        self._reading = reading
        return reading

    def _achievements_from(self, league: OpenLeague, games: object) -> tuple[Achievements, Memory | None]:
        """Work them out, and give the ratings too. The last reading's serve again, if they still hold."""
        last = self._reading
        if last.ratings and last.games == games:
            with contextlib.suppress(Outdated):
                return read_achievements(league, last.ratings), last.ratings
        ratings = Memory()
        achievements = read_achievements(league, ratings)
        return achievements, ratings if ratings.is_filled else None

    def _games_now(self) -> object:
        return state_of(self._live.paths.results / RESULTS.file_name)


def _is_small(league: OpenLeague) -> bool:
    return len(league.ledger().entries()) <= MOST_ENTRIES_TO_WAIT_FOR


def _graded_from(reading: _Reading, league: OpenLeague, person: Person) -> Graded | None:
    """Grade somebody from a reading's ratings, unless it has none, or other bots count now."""
    if reading.ratings is None:
        return None
    try:
        rows = marking.grades(league, only=person, memory=reading.ratings).rows
    except Outdated:
        return None
    return Graded(rows[0] if rows else None)


def _no_mark(cause: Notice) -> Notice:
    return Notice(f"No mark can be worked out now: {cause.message}", cause.remedies)

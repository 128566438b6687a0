"""Grades one student at a time, from ratings that are kept until the stored games change."""

import contextlib
import threading
import time
from typing import NamedTuple

from arena.course.marks.grades import Grade
from arena.course.marks.memory import Memory, Outdated
from arena.errors import ArenaError
from arena.events import Notice
from arena.league import OpenLeague
from arena.operations import marking
from arena.register.ledger.people import Person
from arena.store.formats import RESULTS
from arena.store.reader import NotRunYet
from arena.web.server.live import LiveLeague

MOST_ENTRIES_TO_WAIT_FOR = 300  # A larger league is rated in the background.
_SECONDS_FRESH_IN_PLAY = 30


class Graded(NamedTuple):
    grade: Grade | None = None  # None before the first game, and for somebody who gets no grade
    problem: Notice | None = None
    is_under_way: bool = False


class _Ratings(NamedTuple):
    memory: Memory
    results: tuple[int, int]  # the time and the size of their file
    ended: float


class QuickGrader:
    """Each new fact counts at once. New games do too, except that a large league's lag while it is being played."""

    def __init__(self, live: LiveLeague) -> None:
        self._live = live
        self._ratings: _Ratings | None = None
        self._rating = threading.Lock()
        self._problem: Notice | None = None  # of the last rating in the background

    def grade_of(self, league: OpenLeague, person: Person) -> Graded:
        try:
            return self._grade_of(league, person)
        except (NotRunYet, FileNotFoundError):
            return Graded()
        except ArenaError as error:  # The rest of their page does without it.
            return Graded(problem=_as_problem(error))

    def _grade_of(self, league: OpenLeague, person: Person) -> Graded:
        is_small = len(league.ledger().entries()) <= MOST_ENTRIES_TO_WAIT_FOR
        ratings = self._ratings
        is_current = ratings is not None and ratings.results == self._results_now()
        may_lag = not is_small and self._live.background.state == "playing"
        if ratings and (is_current or may_lag):
            with contextlib.suppress(Outdated):
                grade = _grade(league, person, ratings.memory)
                if not is_current and time.monotonic() - ratings.ended > _SECONDS_FRESH_IN_PLAY:
                    self._begin_rating(person)
                return Graded(grade)
        if is_small:
            return Graded(self._rate_and_grade(league, person))
        with league.results():  # This raises if there is nothing to rate.
            self._begin_rating(person)
        return Graded(problem=self._problem, is_under_way=not self._problem)

    def _rate_and_grade(self, league: OpenLeague, person: Person) -> Grade | None:
        results = self._results_now()
        memory = Memory()
        grade = _grade(league, person, memory)
        self._ratings = _Ratings(memory, results, time.monotonic())
        return grade

    def _begin_rating(self, person: Person) -> None:
        if self._rating.acquire(blocking=False):
            threading.Thread(target=self._rate, args=[person], name="ratings for marks", daemon=True).start()

    def _rate(self, person: Person) -> None:
        try:
            with self._live.open() as league:
                self._rate_and_grade(league, person)
            self._problem = None
        except (ArenaError, OSError) as error:
            self._problem = _as_problem(error)
        finally:
            self._rating.release()

    def _results_now(self) -> tuple[int, int]:
        file = (self._live.paths.results / RESULTS.file_name).stat()
        return file.st_mtime_ns, file.st_size


def _grade(league: OpenLeague, person: Person, memory: Memory) -> Grade | None:
    return next(iter(marking.grades(league, only=person, memory=memory).rows), None)


def _as_problem(error: ArenaError | OSError) -> Notice:
    return Notice(f"No mark can be worked out now: {error}", getattr(error, "remedies", ()))

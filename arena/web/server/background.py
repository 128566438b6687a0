"""Plays a served league's outstanding matches in the background.

A run forks its workers, which is not safe in a server with threads, so each has a child process. It is no job in the
queue: what is outstanding follows from what plays and the stored games, so a restart finds it again.
"""

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Literal

from arena.config.paths import LeaguePaths
from arena.contests.league.plan import RunOptions
from arena.contests.league.run import run_league
from arena.errors import Abandoned
from arena.events import Event, Listener, Progressed
from arena.jobs.child import Child
from arena.league import OpenLeague
from arena.league.watch import Watch
from arena.operations.entrant.access import why_closed
from arena.store.writer import AlreadyRunning, has_a_writer
from arena.terminal.remedies import with_remedies
from arena.terminal.standings import write_standings_files
from arena.text import printable
from arena.web.site.republishing import take_down_withheld_names

log = logging.getLogger(__name__)

PlayState = Literal["idle", "playing", "stalled"]
_SECONDS_TO_RETRY = 60
_SECONDS_TO_WAIT_FOR_A_RUN = 2


class BackgroundPlay:
    def __init__(self, paths: LeaguePaths, jobs: int, may_play: Callable[[], bool]) -> None:
        self._paths = paths
        self._jobs = jobs
        self._may_play = may_play
        self._changed = threading.Condition()
        self._wanted = False
        self.state: PlayState = "idle"
        self.failure: Exception | None = None  # of the last run
        self.progress: Progressed | None = None  # of the run that is under way

    def start(self) -> None:
        self.wake()
        threading.Thread(target=self._work, name="background play", daemon=True).start()

    def wake(self) -> None:
        """Say that the league has changed. A run under way notices too, and another follows in case it was ending."""
        with self._changed:
            self._wanted = True
            self.state = "playing"
            self._changed.notify()

    def _work(self) -> None:
        retry_in: int | None = None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted, retry_in)
                is_a_retry = not self._wanted
                self._wanted = False
            if is_a_retry and self._is_still_locked_out():
                continue
            failure = self._run()
            outcome: PlayState
            if not failure:
                outcome, retry_in = "idle", None
            elif isinstance(failure, AlreadyRunning):
                outcome, retry_in = "playing", _SECONDS_TO_WAIT_FOR_A_RUN
            else:
                outcome, retry_in = "stalled", _SECONDS_TO_RETRY
            if failure and str(failure) != str(self.failure):
                words = with_remedies(str(failure), getattr(failure, "remedies", ()), self._paths)
                log.warning("Play is on hold, and is tried again every %d s: %s", retry_in, printable(words))
            self.failure = failure
            self.progress = None
            with self._changed:
                self.state = "playing" if self._wanted else outcome

    def _is_still_locked_out(self) -> bool:
        """Look without a child process. One every few seconds would take a core from the final that it waits for."""
        try:
            return isinstance(self.failure, AlreadyRunning) and has_a_writer(self._paths.results)
        except OSError:  # A run meets the same problem, and logs it.
            return False

    def _run(self) -> Exception | None:
        """Returns what stopped it short, if anything did."""
        try:
            if self._may_play():
                play_in_a_child(self._paths, self._jobs, self._follow)
        except Abandoned:
            return None
        except Exception as error:  # The server goes on, whatever became of the run.
            return error
        return None

    def _follow(self, event: Event) -> None:
        if isinstance(event, Progressed):
            self.progress = event
        words = event.describe()
        if words:
            log.info("%s", with_remedies(words, getattr(event, "remedies", ()), self._paths))


def play_in_a_child(paths: LeaguePaths, jobs: int, listener: Listener) -> None:
    """Play what is outstanding. This raises what stopped the run, such as another that wants its turn."""
    child = Child(paths)
    try:
        child.do(partial(_play, jobs=jobs), listener)
    finally:
        child.end()


def _play(league: OpenLeague, listener: Listener, *, jobs: int) -> None:
    """This is done in the child."""
    watch = Watch(league.paths)

    def stop_if_closed() -> None:
        league.read_the_file_again()
        reason = why_closed(league)
        if reason:
            raise Abandoned(reason)

    def has_changed() -> bool:
        if not watch.what_plays_has_changed():
            return False
        stop_if_closed()
        return True

    stop_if_closed()
    try:
        write_tables = partial(write_standings_files, paths=league.paths)
        run_league(league, RunOptions(jobs=jobs), listener, has_changed, write_tables)
    finally:
        for notice in take_down_withheld_names(league):
            listener(notice)

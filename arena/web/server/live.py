"""A served league: its pages as the results change, its uploads and its background play."""

import contextlib
import threading
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from arena.config.paths import LeaguePaths
from arena.config.tournament import read_tournament
from arena.entrants.bots import name_key
from arena.referee.block import Identity
from arena.season.reports import Reports
from arena.store.database import FILE_NAME, Database
from arena.store.reader import NotRunYet, Store, open_results
from arena.text import duration
from arena.web.server.activity import Activity, activities, in_words
from arena.web.server.background import BackgroundPlay
from arena.web.server.tokens import Tokens
from arena.web.server.uploads import Uploads
from arena.web.site.pages import Pages
from arena.web.site.view import LeagueView

_SECONDS_FRESH_IN_PLAY = 2.0


class Reading(NamedTuple):
    revision: str
    taken: float
    pages: Pages | None


class LiveLeague:
    def __init__(self, paths: LeaguePaths, *, jobs: int, max_megabytes: int) -> None:
        self.paths = paths
        self.name = read_tournament(paths).name
        self.tokens = Tokens(paths.results)
        self.uploads = Uploads(paths, max_megabytes)
        self.background = BackgroundPlay(paths, jobs, may_play=lambda: not self.uploads.why_closed())
        self.reports = Reports(paths.results)
        self._accepted: dict[str, Identity] = {}
        self._refreshing = threading.Lock()
        self._reading = self._read(self._revision(self.background.state))

    def reading(self) -> Reading:
        return self._current(self.background.state)

    def pages(self) -> Pages:
        if (pages := self.reading().pages) is None:
            raise NotRunYet(self.paths)
        return pages

    @contextlib.contextmanager
    def store(self) -> Iterator[Store]:
        """A new one each time: its connection belongs to the thread that opened it."""
        with Store(Database(self.paths.results / FILE_NAME)) as store:
            yield store

    def enter(self, bot: Identity) -> None:
        """An upload has been stored."""
        self.background.wake()
        self._accepted[name_key(bot.name)] = bot

    def activities(self) -> list[Activity]:
        state = self.background.state
        pages = self._current(state).pages
        planned = set(pages.view.schedule.bots) if pages else set()
        for key, bot in list(self._accepted.items()):
            if bot in planned or state == "idle":  # If it is idle, the bot has been withdrawn again.
                self._accepted.pop(key, None)
        view = pages.view if pages else None
        return activities(view, self.uploads.queue.names, list(self._accepted.values()), self.background.progress)

    def status(self) -> dict[str, Any]:
        state = self.background.state  # first, so that "idle" never comes with the counts of a run under way
        revision, _, pages = self._current(state)
        games, planned = (pages.view.standings.games, pages.view.standings.games_planned) if pages else (0, 0)
        failure, progress = self.background.failure, self.background.progress
        return {
            "state": state,
            "games": games,
            "games_planned": planned,
            "checks": len(self.uploads.queue),
            "revision": revision,
            "uploads": self.reports.added,
            "needs_entrants": state == "stalled" and failure is not None and failure.cause == "too_few_bots",
            "time_left": duration(max(1.0, progress.seconds_left)) if progress else None,
            "bots": [{**each._asdict(), "words": in_words(each)} for each in self.activities()],
        }

    def _current(self, state: str) -> Reading:
        """During play the results change all the time. Readers then share a recent reading, and don't queue for it."""
        playing = state == "playing"
        if playing and self._reading.pages and time.monotonic() - self._reading.taken < _SECONDS_FRESH_IN_PLAY:
            return self._reading
        if self._refreshing.acquire(blocking=not playing):
            try:
                if (revision := self._revision(state)) != self._reading.revision:
                    self._reading = self._read(revision)
            finally:
                self._refreshing.release()
        return self._reading

    def _revision(self, state: str) -> str:
        """File times are coarse, so the end of a run counts as a change too."""
        try:
            file = (self.paths.results / FILE_NAME).stat()
        except FileNotFoundError:
            return "none"
        return f"{file.st_mtime_ns:x}-{file.st_size:x}-{state}"

    def _read(self, revision: str) -> Reading:
        try:
            with open_results(self.paths) as (store, schedule):
                pages = Pages(LeagueView(store, schedule), live=True)
        except NotRunYet:
            return Reading(revision, time.monotonic(), None)
        self.name = schedule.name
        return Reading(revision, time.monotonic(), pages)

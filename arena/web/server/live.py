"""A served league: its pages as the results change, its uploads and its background play."""

import contextlib
import logging
import secrets
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, NamedTuple

from arena.config.paths import LeaguePaths
from arena.config.tournament import Tournament, read_tournament
from arena.errors import USE_THE_CONTAINER, ArenaError, SandboxUnavailable, TooFewBots
from arena.intake.privacy import require_private
from arena.jobs import queue
from arena.jobs.tasks import PlayFinal, PlayPlayoff
from arena.league import OpenLeague, open_results
from arena.league.serving import ServingLock
from arena.league.watch import Watch
from arena.operations.entrant import access
from arena.operations.entrant.share_of_claims import share_of_connections
from arena.operations.entrant.uploads import QUOTA_MEGABYTES, why_too_late
from arena.operations.settings.first import awaits_set_up
from arena.referee.block import Identity
from arena.register.change import now
from arena.register.ledger.facts import HandIn, Maker
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry, Person
from arena.register.ledger.work import Work
from arena.register.opening import has_register
from arena.register.tokens import hash_of
from arena.sandbox.self_test import require_working_sandbox
from arena.store.formats import RESULTS
from arena.store.reader import NotRunYet, Store
from arena.text import duration
from arena.web.server.activity import Activity, activities, in_words
from arena.web.server.background import BackgroundPlay
from arena.web.server.first_uses import FirstUses
from arena.web.server.job_runner import JobRunner
from arena.web.site.handout import announced
from arena.web.site.pages import Pages
from arena.web.site.view import LeagueView

log = logging.getLogger(__name__)

_SECONDS_FRESH_IN_PLAY = 2.0
_SECONDS_BETWEEN_LOOKS = 0.5


class ServerOptions(NamedTuple):
    jobs: int = 1
    max_megabytes: int = 10  # of one upload
    quota_megabytes: int = QUOTA_MEGABYTES
    tries: int = 60  # for each person, in an hour
    with_code: bool = True  # in the review on an entrant's own page


class Reading(NamedTuple):
    revision: str
    taken: float
    pages: Pages | None


class _ServedLeague(OpenLeague):
    """An open league whose settings come from the server."""

    def __init__(self, paths: LeaguePaths, by: Maker, settings: Callable[[], Tournament]) -> None:
        super().__init__(paths, by)
        self._settings = settings

    @cached_property
    def tournament(self) -> Tournament:
        return self._settings()


class LiveLeague:
    def __init__(self, paths: LeaguePaths, options: ServerOptions) -> None:
        self.paths = paths
        self.options = options
        self._last_good_tournament = read_tournament(paths)
        self.first_code = secrets.token_urlsafe(24)  # signs the first teacher in, while there is none
        self.has_sandbox = _has_sandbox(paths)
        self.has_bench = options.tries > 0 and not self.why_closed()
        self.background = BackgroundPlay(paths, options.jobs, may_play=self._may_play)
        self._serving = ServingLock(paths)
        self.jobs = JobRunner(
            paths,
            is_open=self._may_do_jobs,
            takes_tries=options.tries > 0,
            on_entry=self.background.wake,
            workers=options.jobs,
        )
        self.first_uses = FirstUses(self.open)
        self._names: tuple[Ledger | None, int] = (None, 0)  # a digest of the bots' names in this ledger
        self._known_ledger: Ledger | None = None
        self._refreshing = threading.Lock()
        self._file_as_read = 0  # the tournament file's revision at the last reading
        self._reading = self._read(self._revision(self.background.state), None)

    @property
    def name(self) -> str:
        return self.tournament().name

    def start(self) -> None:
        """Play and check what is outstanding, and from now on whatever a change makes so."""
        if not self.why_closed():
            with self.open() as league:  # A damaged register is better found now than at the first upload.
                league.ledger()
        self._show_whether_it_plays()
        watch = Watch(self.paths)
        self._learn_the_tokens()
        self.jobs.start_afresh()
        self.background.start()
        self.first_uses.start()
        threading.Thread(target=self._follow_changes, args=[watch], name="league's files", daemon=True).start()

    def open(self, by: Maker = "arena") -> AbstractContextManager[OpenLeague]:
        """Open the league for one request."""
        return contextlib.closing(_ServedLeague(self.paths, by, self.tournament))

    def tournament(self) -> Tournament:
        """Read the tournament file. While it has a mistake, the last good one holds, so that uploads still come in.

        Runs and checks read the file themselves, so they wait, and log the mistake.
        """
        with contextlib.suppress(ArenaError):
            self._last_good_tournament = read_tournament(self.paths)
        return self._last_good_tournament

    def why_closed(self) -> str | None:
        """Say, for the public, why the league takes no bots and isn't played."""
        if not self.has_sandbox:
            return "this machine can't sandbox bots"
        with self.open() as league:
            return access.why_closed(league)

    def why_uploads_are_refused(self, work: Work | None) -> str | None:
        """Say why an upload for this entry, or anybody's, wouldn't play if it came now."""
        with self.open() as league:
            return why_too_late(work, league.terms, now()) or self.why_closed()

    def reading(self) -> Reading:
        return self._current(self.background.state)

    def pages(self) -> Pages:
        if (pages := self.reading().pages) is None:
            raise NotRunYet(self.paths)
        return pages

    def view(self) -> LeagueView | None:
        """None until the first run."""
        return pages.view if (pages := self.reading().pages) else None

    def last_view(self) -> LeagueView | None:
        """Give the view as it was last read. That never waits for the ratings, and an open page's poll renews it."""
        pages = self._reading.pages
        return pages.view if pages else None

    def store(self, view: LeagueView) -> Store:
        """With the names that the view has. A new one each time: a connection belongs to its thread."""
        return Store(self.paths.results, view.labels)

    def owner_of(self, token: str) -> Person | None:
        """The register is read at each use, so an invitation counts at once."""
        with self.open() as league:
            person = access.holder_of(league, token)
        if person:
            self.first_uses.note(person, "token")
        return person

    def author_id(self, person: Person, token: str) -> int:
        """Give the id under which to keep what somebody writes: that of their claim, if the token came with one."""
        with self.open() as league:
            claim = league.ledger().claim_with(hash_of(token))
        return (claim or person).id

    def known_holder_of(self, token: str) -> int | None:
        """Say from memory whose share a token uses. That never waits, and may be a moment out of date."""
        person = self._known_ledger.holder_of(hash_of(token)) if self._known_ledger else None
        return share_of_connections(person) if person else None

    def activities(self) -> list[Activity]:
        being_checked: list[tuple[str, int]] = []
        entered: list[tuple[Identity, int]] = []
        if has_register(self.paths):
            with self.open() as league:
                terms = league.terms
                being_checked = self._places_in_the_queue(league)
                ledger = league.ledger()
            for work in (ledger.work(entry, terms) for entry in ledger.entries()):
                if work.playing and work.playing.hash:
                    entered.append((_identity_of(work, work.playing.hash), work.playing.number))
        entered.sort(key=lambda pair: pair[0].name)  # The order of the class would tell whose each bot is.
        return activities(self.view(), being_checked, entered, self.background.progress)

    def status(self) -> dict[str, Any]:
        state = self.background.state  # first, so that "idle" never comes with the counts of a run under way
        revision, _, pages = self._current(state)
        games, planned = (pages.view.standings.games, pages.view.standings.games_planned) if pages else (0, 0)
        failure, progress = self.background.failure, self.background.progress
        bots = self.activities()
        return {
            "state": state,
            "games": games,
            "games_planned": planned,
            "checks": self._checks_waiting(),
            "contest": self._contest_under_way(),
            "revision": revision,
            "uploads": self._entrants_revision() + self._file_revision(),
            "needs_entrants": state == "stalled" and isinstance(failure, TooFewBots),
            "time_left": duration(max(1.0, progress.seconds_left)) if progress else None,
            "bots": [{**each._asdict(), "words": in_words(each)} for each in bots],
        }

    def _follow_changes(self, watch: Watch) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            if watch.what_plays_has_changed():
                self._show_whether_it_plays()
                self.background.wake()
            if watch.file_has_changed():
                self.jobs.start_afresh()
            if watch.register_has_changed():
                self._learn_the_tokens()
                self.jobs.follow_the_register()

    def _learn_the_tokens(self) -> None:
        if has_register(self.paths):
            with contextlib.suppress(ArenaError, OSError), self.open() as league:  # A request logs the same problem.
                self._known_ledger = league.ledger()

    def _show_whether_it_plays(self) -> None:
        with contextlib.suppress(ArenaError, OSError):  # A run meets the same problem, and logs it.
            if self.why_closed():
                self._serving.release()
            else:
                self._serving.hold()

    def _may_play(self) -> bool:
        with self.open() as league:
            return not self.why_closed() and not awaits_set_up(league)

    def _may_do_jobs(self) -> bool:
        try:
            return not self.why_closed()
        except ArenaError:  # Each job then meets the same problem, and tells whoever waits for it.
            return True

    def _checks_waiting(self) -> int:
        if not has_register(self.paths):
            return 0
        with self.open() as league:
            return len(_waiting_for_a_check(league))

    def _contest_under_way(self) -> str | None:
        """Say whether a final or a playoff is under way, for which the league's own games wait."""
        if not has_register(self.paths):
            return None
        with self.open() as league:
            tasks = [queue.task_of(job) for job in league.register.jobs.open()]
        return next((task.noun() for task in tasks if isinstance(task, PlayFinal | PlayPlayoff)), None)

    def _places_in_the_queue(self, league: OpenLeague) -> list[tuple[str, int]]:
        """Name the bots whose uploads wait for a check. All that are being checked have place 1.

        A download's work is left out. It is checked in the order of its authors' names, which would give them away.
        """
        waiting = _waiting_for_a_check(league)
        running = self.jobs.runner.running()
        places = [(work, 1) for job, work in waiting.items() if job in running]
        behind = [work for job, work in waiting.items() if job not in running]
        places += [(work, place) for place, work in enumerate(behind, 2 if places else 1)]
        return [(entry.name, place) for (hand_in, entry), place in places if hand_in.source != "import"]

    def _current(self, state: str) -> Reading:
        """During play the results change all the time. Readers then share a recent reading, and don't queue for it."""
        playing = state == "playing"
        is_recent = time.monotonic() - self._reading.taken < _SECONDS_FRESH_IN_PLAY
        if playing and self._reading.pages and is_recent and self._file_as_read == self._file_revision():
            return self._reading
        if self._refreshing.acquire(blocking=not playing):
            try:
                if (revision := self._revision(state)) != self._reading.revision:
                    self._reading = self._read(revision, self._reading.pages)
            finally:
                self._refreshing.release()
        return self._reading

    def _revision(self, state: str) -> str:
        """File times are coarse, so the end of a run counts as a change too."""
        try:
            file = (self.paths.results / RESULTS.file_name).stat()
        except FileNotFoundError:
            return f"none-{self._file_revision():x}"
        return f"{file.st_mtime_ns:x}-{file.st_size:x}-{self._names_revision():x}-{self._file_revision():x}-{state}"

    def _names_revision(self) -> int:
        if not has_register(self.paths):
            return 0
        with self.open() as league:
            ledger = league.ledger()
            if ledger is not self._names[0]:
                labels = league.labels()
                self._names = ledger, zlib.crc32(ascii([labels.names, labels.redirects]).encode())
        return self._names[1]

    def _entrants_revision(self) -> int:
        """By which open pages notice a new fact, such as an upload. A draft that is saved is none."""
        if not has_register(self.paths):
            return 0
        with self.open() as league:
            return zlib.crc32(ascii(league.register.head()).encode())

    def _file_revision(self) -> int:
        """By which they notice a new deadline, which needs no run."""
        try:
            return self.paths.file.stat().st_mtime_ns // 1000
        except FileNotFoundError:  # An editor may be replacing it.
            return 0

    def _read(self, revision: str, earlier: Pages | None) -> Reading:
        self._file_as_read = self._file_revision()
        try:
            with open_results(self.paths) as (store, schedule):
                view = LeagueView(
                    store, schedule, announced(self.tournament(), schedule), earlier.view if earlier else None
                )
                pages = Pages(view, live=True, has_bench=self.has_bench)
        except NotRunYet:
            return Reading(revision, time.monotonic(), None)
        return Reading(revision, time.monotonic(), pages)


def _waiting_for_a_check(league: OpenLeague) -> dict[int, tuple[HandIn, Entry]]:
    """Give the hand-ins in the queue in their turn, with their entries, by their jobs' ids."""
    checks = queue.open_checks(league.register)
    ledger = league.ledger()
    waiting = {}
    for hand_in_id, job in sorted(checks.items(), key=lambda pair: queue.turn_of(pair[1], ledger)):
        hand_in = ledger.hand_ins.get(hand_in_id)
        if hand_in and not job.failures:
            waiting[job.id] = hand_in, ledger.entry_of(hand_in)
    return waiting


def _identity_of(work: Work, content_hash: str) -> Identity:
    entry = work.entry
    return Identity(entry.name, content_hash, entry.key if entry.key != entry.name else None)


def _has_sandbox(paths: LeaguePaths) -> bool:
    try:
        require_private([], paths)
        require_working_sandbox()
    except SandboxUnavailable as error:
        log.warning("Bots can't be sandboxed here: %s. `arena doctor` says more. %s", error.reason, USE_THE_CONTAINER)
        return False
    return True

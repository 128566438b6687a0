"""An open league, through which everything reads and changes it."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from arena.config.paths import LeaguePaths
from arena.config.tournament import Tournament, read_tournament
from arena.errors import ArenaError, HostError
from arena.events import Notice
from arena.league.conditions import settings_digest
from arena.league.remedies import EnterForeignBots, StartNextAssignment
from arena.program import Program
from arena.register.change import Change
from arena.register.folder import contents, inbox
from arena.register.folder.view import is_up_to_date, show_what_plays
from arena.register.ledger.facts import Maker
from arena.register.ledger.ledger import Ledger
from arena.register.ledger.people import Entry
from arena.register.ledger.work import Terms, Version, Work
from arena.register.opening import RegisterMissing, has_register, open_register
from arena.register.storage.register import Register
from arena.text import listing

# The results' code loads NumPy, which takes longer than listing a large class. So it is imported where it is used.
if TYPE_CHECKING:
    from arena.schedule.schedule import Schedule
    from arena.store.labels import Labels
    from arena.store.reader import Store
    from arena.store.writer import Writer


class _RolledBack(Exception):
    pass


class OpenLeague:
    """Each part is opened when it is first needed. It belongs to one thread, and what it changes is done `by` one."""

    def __init__(self, paths: LeaguePaths, by: Maker = "organiser") -> None:
        self.paths = paths
        self.by = by
        self.is_preview = False
        self.last_fact_seen: int | None = None  # If given, a decision is refused that another has made since.
        self._register: Register | None = None

    def close(self) -> None:
        if self._register:
            self._register.close()

    @cached_property
    def tournament(self) -> Tournament:
        return read_tournament(self.paths)

    @cached_property
    def terms(self) -> Terms:
        marks = self.tournament.marks
        return Terms(self.tournament.deadline, settings_digest(self.tournament), marks.late_per_day if marks else 0)

    def read_the_file_again(self) -> None:
        for remembered in "tournament", "terms":
            vars(self).pop(remembered, None)

    def suppose(self, tournament: Tournament) -> None:
        """Go by these settings until the file is read again."""
        self.read_the_file_again()
        vars(self)["tournament"] = tournament

    @property
    def register(self) -> Register:
        if self._register is None:
            self._register = open_register(self.paths)
        return self._register

    def ledger(self) -> Ledger:
        return self.register.ledger()

    def work(self, entry: Entry) -> Work:
        """Say how an entry stands now, though it may be from an earlier reading."""
        ledger = self.ledger()
        return ledger.work(ledger.all_entries[entry.id], self.terms)

    def program_of(self, version: Version | None) -> Program | None:
        """Read a version as it plays. An earlier release may have lost its files."""
        return self.register.files.program(version.hash) if version and version.hash else None

    @contextlib.contextmanager
    def recording(self, command: str, terms: Terms | None = None) -> Iterator[Change]:
        """Add facts that can't change what plays, in one transaction. This is quick, and waits for no other lock."""
        terms = terms or self.terms
        start = self.register.own_ledger()  # Nearly all of the reading is done before the write lock is taken.
        with self.register.transaction():
            change = Change(self.register, terms, command, self.by, start)
            yield change
            change.save()
            head = self.register.head()
        self.register.share(change.ledger, head)

    @contextlib.contextmanager
    def changing(self, command: str) -> Iterator[Change]:
        """Add any facts, in one transaction. The folder of submitted bots is taken in first, and follows afterwards."""
        with self._turn_at_the_folder():
            self._take_in_the_folder()
            with self.recording(command) as change:
                yield change
                checked = change.entries_checked()
                change.number_versions(checked or change.ledger.entries())
            self._show_what_plays([entry.name for entry in checked] if checked else None)

    @contextlib.contextmanager
    def preview(self) -> Iterator[None]:
        """Roll back all that the operations inside this do. They touch no file, and start no job."""
        self.is_preview = True
        try:
            with contextlib.suppress(_RolledBack), self._ready_for_a_preview(), self.register.transaction():
                yield
                raise _RolledBack
        finally:
            self.is_preview = False

    def look_in_the_folder(self) -> list[ArenaError]:
        """Take in what was copied in or out by hand, and say what is no bot. If nothing was, no lock is taken."""
        if is_up_to_date(self.register, self.paths, self.terms):
            return []
        with self._turn_at_the_folder():
            problems = self._take_in_the_folder()
            self._show_what_plays(None)
        return problems

    def notes_on_the_folder(self) -> list[Notice]:
        """Warn of submitted bots that lie here and don't play."""
        folder = self.paths.submitted
        foreign = self._foreign_bots()
        if foreign:
            message = (
                f"The bots in {folder} were handed in to another league, whose results are no longer here, so they "
                f"don't play: {listing(foreign, most=20)}."
            )
            return [Notice(message, (StartNextAssignment(), EnterForeignBots(contents.owner_file(self.paths))))]
        stranded = contents.stranded_folders(self.paths)
        if stranded:
            message = (
                f"The submitted bots in {listing([str(path) for path in stranded])} belong to no tournament file. "
                f"If {self.paths.file.name} was renamed, give it its old name, or move them to {folder} and rename "
                "its results folder too."
            )
            return [Notice(message)]
        return []

    def labels(self) -> "Labels":
        from arena.register.labels import labels_of

        return labels_of(self.ledger() if has_register(self.paths) else Ledger(), self.paths)

    @contextlib.contextmanager
    def results(self) -> Iterator[tuple["Store", "Schedule"]]:
        """Give the store, and the league as it was last run."""
        from arena.store.reader import NotRunYet, Store, has_results

        if not has_results(self.paths.results):
            raise NotRunYet(self.paths)
        with Store(self.paths.results) as store:
            store.require_sound_index()
            self._require_its_register(store)
            store.labels = self.labels()
            schedule = store.last_schedule()
            if schedule is None:
                raise NotRunYet(self.paths)
            yield store, schedule

    @contextlib.contextmanager
    def writer(
        self, on_waiting: Callable[[], object] | None = None, most_seconds: float | None = None
    ) -> Iterator["Writer"]:
        """Open the results to add to them. If another writer has them, this raises, or waits after `on_waiting`."""
        from arena.store.writer import open_writer

        self.ledger()  # A new league's register comes first, or it would be taken for one that was lost.
        with open_writer(self.paths.results, on_waiting, most_seconds) as writer:
            self._require_its_register(writer)
            writer.labels = self.labels()
            yield writer

    def tell_results_of_the_register(self, writer: "Writer") -> None:
        """Note in the results how much of the register their games rest on, so that its loss is noticed."""
        ledger = self.ledger()
        numbered = [entry.numbered[-1].id for entry in ledger.all_entries.values() if entry.numbered]
        if ledger.everyone:
            writer.note_register(f"{self.register.head().register} {max(numbered, default=0)}")

    @contextlib.contextmanager
    def _ready_for_a_preview(self) -> Iterator[None]:
        """Take the folder's lock. A league with nothing yet gets a register elsewhere, so that it stays as it is."""
        if self.paths.results.exists() or self.paths.submitted.exists():
            with contents.folder_locked(self.paths):
                yield
            return
        with tempfile.TemporaryDirectory() as scratch:
            self._register = open_register(LeaguePaths(self.paths.file, Path(scratch)))
            try:
                yield
            finally:
                self.close()
                self._register = None

    def _require_its_register(self, store: "Store") -> None:
        noted = store.register_id()
        if noted is None:
            return
        if not has_register(self.paths):
            raise RegisterMissing(self.paths, "is missing")
        register_id, _, last_fact = noted.partition(" ")
        head = self.register.head()
        if head.register != register_id:
            raise RegisterMissing(self.paths, "is another league's")
        if head.last_fact < int(last_fact):
            raise RegisterMissing(self.paths, "is older than the results")

    @contextlib.contextmanager
    def _turn_at_the_folder(self) -> Iterator[None]:
        self.terms, self.register  # noqa: B018 (What can't be read is refused before the lock's file is made.)
        with contextlib.nullcontext() if self.is_preview else contents.folder_locked(self.paths):
            yield

    def _foreign_bots(self) -> list[str]:
        return contents.foreign_bots(self.paths, self.register.head().register if has_register(self.paths) else None)

    def _take_in_the_folder(self) -> list[ArenaError]:
        if self._foreign_bots():
            return []
        present = contents.signatures(self.paths.submitted)
        seen = contents.last_seen(self.register)
        sightings, problems = inbox.read_changed(self.paths.submitted, present, seen)
        if sightings or seen.keys() - present.keys():
            with self.register.transaction():
                change = Change(self.register, self.terms, command="withdraw", by="organiser")
                inbox.take_in(change, present, sightings)
                change.number_versions(change.ledger.entries())
                change.save()
        return problems

    def _show_what_plays(self, only: list[str] | None) -> None:
        if self.is_preview or self._foreign_bots():
            return
        with contextlib.suppress(OSError, HostError):  # The facts count without it, and the next change tries again.
            show_what_plays(self.register, self.paths, self.terms, only)


@contextlib.contextmanager
def open_league(paths: LeaguePaths, by: Maker = "organiser") -> Iterator[OpenLeague]:
    with contextlib.closing(OpenLeague(paths, by)) as league:
        yield league


@contextlib.contextmanager
def open_results(paths: LeaguePaths) -> Iterator[tuple["Store", "Schedule"]]:
    """Open a league only to read its games."""
    with open_league(paths) as league, league.results() as results:
        yield results

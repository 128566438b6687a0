"""Checks a whole class's submissions, and enters those that pass."""

import errno
import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from arena.config.tournament import Tournament
from arena.course.downloads.download import HandIn, open_download
from arena.course.downloads.enrolment import enrol, handle, senders_of
from arena.course.downloads.times import notes_on_times, time_of
from arena.course.people.details import Details
from arena.course.people.listing import in_class_order
from arena.course.people.sender import Sender, Site
from arena.course.people.sync import sync_class
from arena.course.submit import check_upload
from arena.errors import ArenaError, MachineNotReady, NotABot, SandboxUnavailable
from arena.intake.bots import Bot
from arena.intake.check.check import CheckResult
from arena.intake.check.incidents import describe_incident
from arena.intake.preparation import prepare_play
from arena.program import Program
from arena.register import uploads, versions
from arena.register.folder import as_submitted
from arena.register.lineup import roll_call
from arena.register.opening import open_register
from arena.register.records import Arrival, Entry, Person, Upload, marked_late
from arena.register.register import Register, arrival_columns
from arena.terminal.progress import progress_bar
from arena.text import now, printable

Result = Literal["joined", "replaced", "unchanged", "withdrawn", "refused", "unchecked"]
_PROGRESS = "{percentage:3.0f}% |{bar}| {n:,}/{total:,} submissions checked"
_STOPPED = "The import stopped before this submission was checked."
_NOT_THEIR_FAULT = "Arena couldn't check this submission. Nothing is known to be wrong with it: tell the organiser."
_WITHDRAWN = "The organiser withdrew this bot, and it hasn't changed since."
_DROPPED = "The organiser has dropped this student from the class."


class Imported(NamedTuple):
    sender: Sender
    person: Person
    entry: Entry  # as it is afterwards
    result: Result
    late: bool
    reason: str | None = None  # for the entrant, if it wasn't accepted
    problem: str | None = None  # what the organiser must put right, if it is unchecked

    @property
    def accepted(self) -> bool:
        return self.result in ("joined", "replaced", "unchanged")


class Unmatched(NamedTuple):
    reason: str
    handle: str  # what `--credit` knows it by


@dataclass
class ClassImport:
    site: Site  # that most of the download is from
    outcomes: list[Imported]
    unmatched: dict[Sender, Unmatched]  # submissions that fit nobody on the class list
    missing: list[Person]  # students whose entry has had nothing handed in, by any way
    notes: list[str]


def import_class(
    source: Path,
    league: Tournament,
    class_list: list[Details] | None = None,
    *,
    leave_out: Path | None = None,
    credits: Sequence[tuple[str, str]] = (),
    jobs: int = 1,
    sandboxed: bool = True,
    late: bool = False,
) -> ClassImport:
    """`leave_out` is a file that is no submission. For `credits`, see `enrol`."""
    prepare_play([], league, sandboxed=sandboxed)  # What would stop every check is said once.
    with open_download(source, league.paths, leave_out) as hand_ins, open_register(league.paths) as register:
        importer, senders = _Importer(league, hand_ins, sandboxed, late), [each.sender for each in hand_ins]
        with roll_call(register, league):
            synced = sync_class(register, class_list) if class_list else None
            people, unmatched, notes = enrol(register, hand_ins, credits)
            by_entry = defaultdict(list)
            for hand_in in hand_ins:
                person = register.person(people[hand_in.sender])
                by_entry[person.entry].append((hand_in, person))
                importer.note_arrival(register, hand_in.sender, person)
        outcomes = importer.enter_all(list(by_entry.values()), jobs)
        missing = [
            person
            for entry, person in in_class_order(register.entries())
            if person.position is not None and not (person.dropped or entry.versions or register.last_upload(entry))
        ]
    notes += notes_on_times(hand_ins, league.deadline, late=late)
    notes = [*synced.changes, *synced.notes, *notes] if synced else notes
    sites, everyone = Counter(each.site for each in senders if each.site), senders_of(hand_ins)
    to_settle = {sender: Unmatched(reason, handle(sender, everyone)) for sender, reason in unmatched.items()}
    site = sites.most_common(1)[0][0] if sites else ""
    return ClassImport(site, [outcomes[sender] for sender in senders], to_settle, missing, notes)


class _Importer:
    """Its threads mostly wait for bots' processes. Each records its own result, so an interruption loses none."""

    def __init__(self, league: Tournament, hand_ins: list[HandIn], sandboxed: bool, late: bool) -> None:
        self._league, self._sandboxed, self._late, self._time = league, sandboxed, late, now()
        self._times = {each.sender: time_of(each, league.deadline) for each in hand_ins}
        self._reading = threading.Lock()

    def note_arrival(self, register: Register, sender: Sender, person: Person) -> None:
        """So that nobody is graded as missing because the import was stopped."""
        entry = register.entry(person.entry)
        if not (person.dropped or entry.versions or register.last_upload(entry)):
            self._new_upload(register, sender, person)

    def enter_all(self, teams: list[list[tuple[HandIn, Person]]], jobs: int) -> dict[Sender, Imported]:
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = [pool.submit(self._enter_in_turn, team) for team in teams]
            outcomes: dict[Sender, Imported] = {}
            with progress_bar(sum(map(len, teams)), True, _PROGRESS) as progress:
                for future in as_completed(futures):
                    outcomes |= future.result()
                    progress.update(len(future.result()))
            return outcomes
        finally:
            pool.shutdown(cancel_futures=True)

    def _enter_in_turn(self, team: list[tuple[HandIn, Person]]) -> dict[Sender, Imported]:
        """The latest work that was on time goes last, and so plays."""
        with open_register(self._league.paths) as register:
            entry, deadline = register.entry(team[0][1].entry), self._league.deadline

            def turn(each: tuple[HandIn, Person]) -> tuple[bool, str]:
                sender = each[0].sender
                is_late = sender.late or entry.is_late(self._arrival(sender, entry), deadline)
                return not is_late, self._times[sender] or ""

            in_turn = sorted(team, key=turn)
            return {hand_in.sender: self._enter(register, hand_in, person) for hand_in, person in in_turn}

    def _enter(self, register: Register, hand_in: HandIn, person: Person) -> Imported:
        sender = hand_in.sender

        def outcome(result: Result, reason: str | None = None, problem: str | None = None) -> Imported:
            entry = register.entry((latest := register.person(person.id)).entry)
            version = entry.version_with(latest.imported) if result not in ("refused", "unchecked") else None
            is_late = entry.is_late(version.arrival if version else self._arrival(sender, entry), self._league.deadline)
            return Imported(sender, latest, entry, result, is_late, reason and printable(reason), problem)

        def failed(result: Literal["refused", "unchecked"], reason: str, problem: str | None = None) -> Imported:
            uploads.settle(register, self._new_upload(register, sender, person).id, result, reason)
            return outcome(result, reason, problem)

        if person.dropped:
            return outcome("withdrawn", _DROPPED)
        try:
            with self._reading:  # An archive can be read at only one place at a time.
                program = hand_in.program()
            if self._is_known(register, sender, person, program):  # What the organiser has done with it since stands.
                return (
                    outcome("unchanged") if register.entry(person.entry).playing else outcome("withdrawn", _WITHDRAWN)
                )
            upload = self._new_upload(register, sender, person)
            # All have one origin, so that what the machine lacks is said in the same words for all, and so only once.
            done = check_upload(register, self._league, upload, program, "the bot", sandboxed=self._sandboxed)
        except NotABot as error:
            return failed("refused", str(error))
        except MachineNotReady as error:
            return failed("unchecked", error.for_entrant, str(error))
        except Exception as error:  # One entry must not stop a class, unless the rest would fail alike.
            if isinstance(error, SandboxUnavailable) or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT):
                raise
            problem = str(error) if isinstance(error, ArenaError) else f"Arena failed unexpectedly: {error!r}"
            return failed("unchecked", _NOT_THEIR_FAULT, problem)
        if not done:
            return outcome("unchecked", _NOT_THEIR_FAULT, "Another command settled it meanwhile.")
        if not done.check.passed:
            return outcome("refused", _why_it_failed(done.check))
        return outcome("unchanged" if done.unchanged else "replaced" if done.had_earlier_version else "joined")

    def _is_known(self, register: Register, sender: Sender, person: Person, program: Program) -> bool:
        """Whether these are the files that the last import took from them. If so, it notes what is new of them."""
        entry = register.entry(person.entry)
        content_hash = as_submitted(Bot(entry.name, program, "the bot", key=entry.key)).identity.hash
        if content_hash != person.imported or not (version := entry.version_with(content_hash)):
            return False
        with register.transaction():
            arrival, known = self._arrival(sender, entry), version.arrival
            if arrival.timing == "at" and known.timing in ("unknown", "by") and arrival.time <= known.time:
                register.update("versions", version.id, **arrival_columns(arrival._replace(excused=known.excused)))
            else:
                versions.improve_arrival(register, entry, version, arrival, self._league.deadline)
            if (
                (last := register.last_upload(entry))
                and last.person == person.id
                and last.source == "import"
                and last.verdict != "accepted"
            ):
                upload = self._new_upload(register, sender, person)
                uploads.settle(register, upload.id, "accepted", "These files were accepted before.", "", content_hash)
        return True

    def _new_upload(self, register: Register, sender: Sender, person: Person) -> Upload:
        """It takes the place of one of theirs that an import left unchecked."""
        with register.transaction():
            query = "DELETE FROM uploads WHERE person = ? AND source = 'import' AND verdict = 'unchecked'"
            register.query(query, person.id)
            arrival = self._arrival(sender, register.entry(person.entry))
            return uploads.add(register, person.entry, person.id, "import", arrival, "unchecked", _STOPPED)

    def _arrival(self, sender: Sender, entry: Entry) -> Arrival:
        if time := self._times[sender]:
            return Arrival(time, "at")
        if sender.site == "canvas":
            return Arrival(self._time, "late" if sender.late else "on_time")
        if self._late:
            return marked_late(entry.deadline or self._league.deadline, self._time)
        return Arrival(self._time, "unknown")


def _why_it_failed(check: CheckResult) -> str:
    evidence = describe_incident(check.notes.incidents[0], check.program)
    return f"The bot failed its check at the step '{check.step_failed}'.\n{evidence}"

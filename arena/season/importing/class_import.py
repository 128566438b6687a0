"""Checks a whole class's submissions, and enters those that pass."""

import errno
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from arena.author.check import CheckResult
from arena.author.preparation import prepare_play
from arena.config.tournament import Tournament
from arena.entrants.bots import Bot, default_name, name_key
from arena.entrants.lineup import listed_bots
from arena.entrants.submitted import SubmittedBots, as_submitted
from arena.errors import ArenaError, MachineNotReady, NotABot, SandboxUnavailable
from arena.league.progress import progress_bar
from arena.report.incidents import describe_incident
from arena.season.class_list import Student
from arena.season.import_record import Entered, Entrant, ImportRecord, editing_record, write_record
from arena.season.importing.download import HandIn, Sender, open_download
from arena.season.importing.enrolment import enrol, student_mark
from arena.season.importing.matching import match_students
from arena.season.submit import submit_bot
from arena.text import printable

Result = Literal["joined", "replaced", "unchanged", "withdrawn", "refused", "unchecked"]
_PROGRESS = "{percentage:3.0f}% |{bar}| {n:,}/{total:,} submissions checked"
_NOT_THEIR_FAULT = "Arena couldn't check this submission. Nothing is known to be wrong with it: tell the organiser."


class Outcome(NamedTuple):
    sender: Sender
    entrant: Entrant
    result: Result
    problem: str | None = None  # what the organiser must put right, if it is unchecked

    @property
    def accepted(self) -> bool:
        return self.result in ("joined", "replaced", "unchanged")


@dataclass
class ClassImport:
    outcomes: list[Outcome] = field(default_factory=list)
    unmatched: dict[Sender, str] = field(default_factory=dict)  # submissions that fit nobody on the class list, and why
    missing: list[Student] = field(default_factory=list)  # students with no submission, in this import or another
    chosen_names: dict[Sender, str] = field(default_factory=dict)  # from the class list's `bot` column


def import_class(
    source: Path,
    league: Tournament,
    class_list: list[Student] | None = None,
    *,
    leave_out: Path | None = None,
    jobs: int = 1,
    sandboxed: bool = True,
    late: bool = False,
) -> ClassImport:
    """Without a class list, the one from an earlier import is used. `leave_out` is a file that is no submission."""
    prepare_play([], league, sandboxed=sandboxed)  # What would stop every check is said once.
    listed_names = [bot.name for bot in listed_bots(league)]
    results = league.paths.results
    with open_download(source, league.paths, leave_out) as hand_ins, editing_record(results) as record:
        record.class_list = class_list or record.class_list
        senders = [each.sender for each in hand_ins]
        students, unmatched = match_students(senders, record.class_list) if record.class_list else ({}, {})
        entrants = enrol(senders, students, record, listed_names)
        write_record(record, results)  # Each name is spoken for before its bot enters, whatever happens next.
        outcomes = _Importer(league, record, sandboxed, late).enter_all(hand_ins, entrants, jobs)
    heard_from = {mark for entrant in record.entrants if entrant.status != "invited" for mark in entrant.known_as}
    missing = [student for student in record.class_list if student_mark(student) not in heard_from]
    return ClassImport(
        outcomes, unmatched, missing, {sender: each.bot for sender, each in students.items() if each.bot}
    )


class _Importer:
    """Its threads mostly wait for bots' processes. Each records its own result, so an interruption loses none."""

    def __init__(self, league: Tournament, record: ImportRecord, sandboxed: bool, late: bool) -> None:
        self._league, self._record, self._sandboxed, self._late = league, record, sandboxed, late
        self._reading, self._writing = threading.Lock(), threading.Lock()
        self._is_stopping = False

    def enter_all(self, hand_ins: list[HandIn], entrants: dict[Sender, Entrant], jobs: int) -> list[Outcome]:
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = [pool.submit(self._enter, each, entrants[each.sender]) for each in hand_ins]
            with progress_bar(len(futures), True, _PROGRESS) as progress:
                for future in as_completed(futures):
                    future.result()
                    progress.update()
            return [future.result() for future in futures]
        finally:
            self._is_stopping = True
            pool.shutdown(cancel_futures=True)

    def _enter(self, hand_in: HandIn, entrant: Entrant) -> Outcome:
        sender = hand_in.sender
        try:
            return self._check(hand_in, entrant)
        except NotABot as error:
            return self._keep(Outcome(sender, entrant, "refused"), str(error))
        except MachineNotReady as error:
            return self._keep(Outcome(sender, entrant, "unchecked", str(error)), error.for_entrant)
        except Exception as error:  # One entry must not stop a class, unless the rest would fail alike.
            if isinstance(error, SandboxUnavailable) or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT):
                raise
            problem = str(error) if isinstance(error, ArenaError) else f"Arena failed unexpectedly: {error!r}"
            return self._keep(Outcome(sender, entrant, "unchecked", problem), _NOT_THEIR_FAULT)

    def _check(self, hand_in: HandIn, entrant: Entrant) -> Outcome:
        sender, earlier = hand_in.sender, entrant.entered
        with self._reading:  # An archive can be read at only one place at a time.
            # All have one origin, so that what the machine lacks is said in the same words for all, and so only once.
            bot = as_submitted(Bot(entrant.bot, hand_in.program(), origin="the bot"))
        entered = Entered(bot.name, bot.identity.hash, sender.late)
        if earlier and (earlier.bot, earlier.hash) == (entered.bot, entered.hash):
            # Whatever the organiser has done with the bot since then stands.
            with SubmittedBots(self._league.paths.submitted) as submitted:
                is_there = submitted.find(bot.name)
            if is_there or self._was_retired(bot.name):
                return self._keep(Outcome(sender, entrant, "unchanged" if is_there else "withdrawn"), entered=earlier)
        submission = submit_bot(bot, self._league, sandboxed=self._sandboxed)
        if not submission.check.passed:
            return self._keep(Outcome(sender, entrant, "refused"), _why_it_failed(submission.check))
        if earlier and name_key(earlier.bot) != name_key(bot.name):  # The class list has renamed it.
            with SubmittedBots(self._league.paths.submitted) as submitted:
                if path := submitted.find(earlier.bot):
                    submitted.retire(path)
        is_new = not (submission.had_earlier_version or earlier)
        result: Result = "unchanged" if submission.unchanged else "joined" if is_new else "replaced"
        if self._late and not submission.unchanged:
            entered = Entered(entered.bot, entered.hash, late=True)
        return self._keep(Outcome(sender, entrant, result), entered=entered)

    def _was_retired(self, name: str) -> bool:
        retired = self._league.paths.submitted.glob(".retired/*/*")
        return any(name_key(default_name(path)) == name_key(name) for path in retired)

    def _keep(self, outcome: Outcome, reason: str | None = None, entered: Entered | None = None) -> Outcome:
        if self._is_stopping and not entered:  # The signal that stops the import may be what made this check fail.
            return outcome
        with self._writing:
            entrant = outcome.entrant
            entrant.status = "accepted" if entered else "refused" if outcome.result == "refused" else "unchecked"
            entrant.late = outcome.sender.late or (entered.late if entered else self._late)
            entrant.reason = reason and printable(reason)
            entrant.entered = entered or entrant.entered
            write_record(self._record, self._league.paths.results)
        return outcome


def _why_it_failed(check: CheckResult) -> str:
    evidence = describe_incident(check.notes.incidents[0], check.program)
    return f"The bot failed its check at the step '{check.step_failed}'.\n{evidence}"

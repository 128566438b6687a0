"""Adds, claims, performs and ends the jobs of a league."""

import contextlib
from collections.abc import Iterable, Sequence
from datetime import timedelta
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.events import Listener
from arena.files import remove
from arena.jobs.tasks import AnyTask, CheckHandIn, Means, Task
from arena.league import OpenLeague
from arena.program import File
from arena.register.change import now
from arena.register.ledger.facts import HandIn
from arena.register.ledger.lateness import happened
from arena.register.ledger.ledger import Ledger
from arena.register.storage.jobs import Job
from arena.register.storage.register import Register

FIRST_RETRY_SECONDS = 5.0
LONGEST_RETRY_SECONDS = 300.0
_decode_task = msgspec.json.Decoder(AnyTask).decode


class Claim:
    """The right to do one job. It is a lock on a file, so the system gives it up when its holder is killed."""

    def __init__(self, paths: LeaguePaths, job: Job) -> None:
        self.job = job
        self._file = folder_of(paths) / f"{job.id}.lock"
        self._lock = FileLock(self._file, thread_local=False)

    def take(self) -> bool:
        """Returns False if somebody else is doing the job."""
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        return True

    def give_up(self) -> None:
        with contextlib.suppress(OSError):  # Windows can't remove an open file, and it does no harm.
            self._file.unlink()
        self._lock.release()


def folder_of(paths: LeaguePaths) -> Path:
    """Give the folder for jobs' locks, and for files that are too large for the register."""
    return paths.results / ".jobs"


def task_of(job: Job) -> Task:
    task: Task = _decode_task(job.task)
    return task


def add(
    register: Register, task: Task, *, person: int | None = None, address: str = "", files: Sequence[File] = ()
) -> Job:
    job = Job(task=msgspec.Raw(msgspec.json.encode(task)), added=now(), person=person, address=address)
    return register.jobs.add(job, files)


def add_check(register: Register, ledger: Ledger, hand_in: HandIn) -> Job:
    """A team's checks go under one of its people, so that they are done in turn."""
    team = ledger.entry_of(hand_in).people
    return add(register, CheckHandIn(hand_in.id), person=team[0].id)


def open_jobs(register: Register, kind: type[Task]) -> list[Job]:
    return [job for job in register.jobs.open() if isinstance(task_of(job), kind)]


def open_checks(register: Register) -> dict[int, Job]:
    """Give the jobs that check hand-ins, by the hand-ins' ids, the oldest first."""
    tasks = [(task_of(job), job) for job in register.jobs.open()]
    return {task.hand_in: job for task, job in tasks if isinstance(task, CheckHandIn)}


def add_due_checks(league: OpenLeague) -> None:
    """Queue every hand-in that lacks a check under today's packages, limits and runtimes."""
    from arena.course.checking import is_due
    from arena.league.conditions import runtimes_digest

    ledger = league.ledger()
    works = [ledger.work(entry, league.terms) for entry in ledger.entries() if entry.members]
    unsettled = {attempt.hand_in for work in works for attempt in work.attempts if attempt.state != "accepted"}
    if not unsettled:
        return
    runtimes = runtimes_digest(league.tournament)
    due = [hand_in for hand_in in unsettled if is_due(hand_in, ledger, league.terms, runtimes)]
    if {hand_in.id for hand_in in due} <= open_checks(league.register).keys():
        return
    with league.register.transaction():
        queued = open_checks(league.register)
        for hand_in in sorted(due, key=lambda hand_in: (happened(hand_in), hand_in.id)):
            if hand_in.id not in queued:
                add_check(league.register, ledger, hand_in)


def stop_waiting(register: Register, jobs: Iterable[Job]) -> None:
    """Let any of these jobs that waits after a failure be tried again at once."""
    for job in jobs:
        if job.not_before:
            with register.transaction():
                latest = register.jobs.get(job.id)
                if latest:
                    register.jobs.update(replace(latest, not_before=None))


def perform(league: OpenLeague, listener: Listener, *, job_id: int, means: Means) -> object:
    """Do a job that has been claimed, and end it. If this raises, call `note_failure`."""
    job = league.register.jobs.get(job_id)
    if job is None or not job.is_open:  # Somebody else has just done it, or its person was erased.
        return None
    outcome = task_of(job).perform(league, job, means, listener)
    _end(league, job, outcome)
    return outcome


def note_failure(league: OpenLeague, job: Job, error: Exception) -> float | None:
    """End a job that has failed, or let it wait. Returns the seconds until it is tried again, if it is."""
    task = task_of(job)
    outcome = task.note_failure(league, error)
    if not task.is_tried_again(error):
        _end(league, job, outcome)
        return None
    seconds = min(FIRST_RETRY_SECONDS * 2.0 ** min(job.failures, 10), LONGEST_RETRY_SECONDS)
    league.register.jobs.update(replace(job, failures=job.failures + 1, not_before=now() + timedelta(seconds=seconds)))
    return seconds


def do_now(league: OpenLeague, task: Task, means: Means, listener: Listener) -> object:
    """Queue a task and do it in this thread. If the process is killed, a server finds the job and does it."""
    return do_claimed(league, add_claimed(league, task), means, listener)


def add_claimed(league: OpenLeague, task: Task) -> Claim:
    """Queue a task that nobody else may do while this process lives."""
    with league.register.transaction():
        claim = Claim(league.paths, add(league.register, task))
        claim.take()  # Nobody else can see the job yet.
    return claim


def do_claimed(league: OpenLeague, claim: Claim, means: Means, listener: Listener) -> object:
    """Do a job in this thread, and return its outcome. An interruption calls it off."""
    job = claim.job
    try:
        return perform(league, listener, job_id=job.id, means=means)
    except KeyboardInterrupt:
        with contextlib.suppress(ArenaError):
            _end(league, job, None)
        raise
    except Exception as error:
        with contextlib.suppress(ArenaError, OSError):  # On a full disk the job stays as it is.
            note_failure(league, job, error)
        raise
    finally:
        claim.give_up()


def remove_abandoned(league: OpenLeague, kind: type[Task]) -> None:
    """Remove the jobs of this kind that nobody is doing, since the organiser now asks for one anew."""
    for job in open_jobs(league.register, kind):
        claim = Claim(league.paths, job)
        if claim.take():
            _end(league, job, None)
            claim.give_up()


def _end(league: OpenLeague, job: Job, outcome: object) -> None:
    """Close a job, and remove the copies that were made for it, since whoever made them may have been killed."""
    league.register.jobs.close(job, outcome)
    for path in task_of(job).files_read(league):
        if path.parent.parent == folder_of(league.paths):
            remove(path.parent)

"""Adds, claims, performs and ends the jobs of a league."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from arena.config.paths import LeaguePaths
from arena.errors import Abandoned, ArenaError
from arena.events import Listener
from arena.files import remove, remove_abandoned_drafts
from arena.jobs.accounts import Account, account_in, account_of_a_stop, account_of_failure
from arena.jobs.tasks import AnyTask, CheckHandIn, LongTask, Means, Task, folder_of
from arena.league import OpenLeague
from arena.program import File
from arena.register.change import now
from arena.register.ledger.facts import HandIn, Maker
from arena.register.ledger.lateness import happened
from arena.register.ledger.ledger import Ledger
from arena.register.storage.jobs import Job
from arena.register.storage.register import Register

Doer = Callable[[OpenLeague, Job, Means, Listener], object]  # It must be fit to pickle.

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


def task_of(job: Job) -> Task:
    task: Task = _decode_task(job.task)
    return task


def add(
    register: Register,
    task: Task,
    *,
    person: int | None = None,
    address: str = "",
    files: Sequence[File] = (),
    by: Maker = "organiser",
) -> Job:
    job = Job(task=msgspec.Raw(msgspec.json.encode(task)), added=now(), person=person, address=address, by=by)
    return register.jobs.add(job, files)


def add_check(register: Register, ledger: Ledger, hand_in: HandIn) -> Job:
    """A team's checks go under one of its people, so that they are done in turn."""
    team = ledger.entry_of(hand_in).people
    return add(register, CheckHandIn(hand_in.id), person=team[0].id)


class Turn(NamedTuple):
    """Jobs with a lower one go first. Anybody with the class's link can make claims, so theirs come last."""

    is_a_claims: bool
    of_its_kind: int


def turn_of(job: Job, ledger: Ledger) -> Turn:
    """A claim's waiting jobs move up as soon as it is confirmed."""
    is_a_claims = job.person is not None and ledger.everyone[job.person].is_unconfirmed
    return Turn(is_a_claims, task_of(job).turn)


def in_turn(league: OpenLeague, kind: type[Task]) -> list[Job]:
    """List the open jobs of this kind in the order in which they are started."""
    jobs = open_jobs(league.register, kind)
    ledger = league.ledger()  # It is read second, so that it has the people of all those jobs.
    return sorted(jobs, key=lambda job: turn_of(job, ledger))


def open_jobs(register: Register, kind: type[Task]) -> list[Job]:
    return [job for job in register.jobs.open() if isinstance(task_of(job), kind)]


def kept_jobs(register: Register, kind: type[LongTask]) -> list[Job]:
    """List the jobs of this kind whose accounts are kept: the latest, after the latest that succeeded."""
    return [job for job in register.jobs.kept_for_staff() if isinstance(task_of(job), kind)]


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


def perform(league: OpenLeague, listener: Listener, *, job_id: int, means: Means, doer: Doer | None = None) -> object:
    """Do a job that has been claimed, and end it. If this raises, call `note_failure`.

    A `doer` takes the place of the task's own `perform`. If it returns an `Account`, that is kept.
    """
    job = league.register.jobs.get(job_id)
    if job is None or not job.is_open:  # Somebody else has just done it, or its person was erased.
        return None
    if job.is_called_off:
        raise Abandoned("it was stopped")
    league.by = job.by
    outcome = (doer or task_of(job).perform)(league, job, means, listener)
    _end(league, job, outcome)
    return outcome


def note_failure(league: OpenLeague, job: Job, error: Exception, *, keeps_account: bool = False) -> float | None:
    """End a job that has failed, or let it wait. Returns the seconds until it is tried again, if it is."""
    task = task_of(job)
    latest = league.register.jobs.get(job.id)
    if latest and not latest.is_open:  # It had ended before its process did.
        return None
    if latest and latest.is_called_off:
        _end(league, job, account_of_a_stop())
        return None
    outcome = account_of_failure(error, league.paths) if keeps_account else task.note_failure(league, error)
    if not task.is_tried_again(error):
        _end(league, job, outcome)
        return None
    seconds = min(FIRST_RETRY_SECONDS * 2.0 ** min(job.failures, 10), LONGEST_RETRY_SECONDS)
    with league.register.transaction():
        waiting = league.register.jobs.get(job.id) or job  # It may have been called off a moment ago.
        waiting = replace(waiting, failures=job.failures + 1, not_before=now() + timedelta(seconds=seconds))
        league.register.jobs.update(replace(waiting, outcome=msgspec.Raw(msgspec.json.encode(outcome))))
    return seconds


def call_off(league: OpenLeague, job: Job) -> None:
    """Stop a long job: at once if nobody is doing it, and otherwise as soon as the server that is doing it looks."""
    with league.register.transaction():
        latest = league.register.jobs.get(job.id)
        if latest is None or not latest.is_open:
            return
        league.register.jobs.update(replace(latest, is_called_off=True, not_before=None))
    claim = Claim(league.paths, job)
    if claim.take():
        try:
            note_failure(league, job, Abandoned("it was stopped"))
        finally:
            claim.give_up()


def do_now(league: OpenLeague, task: Task, means: Means, listener: Listener) -> object:
    """Queue a task and do it in this thread. If the process is killed, a server finds the job and does it."""
    return do_claimed(league, add_claimed(league, task), means, listener)


def add_claimed(league: OpenLeague, task: Task, files: Sequence[File] = ()) -> Claim:
    """Queue a task that nobody else may do while this process lives."""
    with league.register.transaction():
        claim = Claim(league.paths, add(league.register, task, files=files, by=league.by))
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


def forget(league: OpenLeague, jobs: Iterable[Job]) -> None:
    """Remove long jobs, with their accounts and the files that they made."""
    for job in jobs:
        _remove_files_made(league, job)
        league.register.jobs.remove(job)


def _remove_files_made(league: OpenLeague, job: Job) -> None:
    task = task_of(job)
    made = task.files_made(league, job) if isinstance(task, LongTask) else []
    for path in made:
        remove(path)
        for folder in league.paths.results, path.parent:  # A process that was killed leaves its drafts there.
            remove_abandoned_drafts(folder)


def _forget_earlier(league: OpenLeague, job: Job, kind: type[LongTask]) -> None:
    """Keep only this job's account, and that of the latest success."""
    kept = kept_jobs(league.register, kind)
    successes = [other.id for other in kept if _is_a_success(account_in(other))]
    forget(league, [other for other in kept if other.id not in (job.id, *successes[-1:])])


def _is_a_success(outcome: object) -> bool:
    return isinstance(outcome, Account) and outcome.state == "done"


def _end(league: OpenLeague, job: Job, outcome: object) -> None:
    """Close a job, and remove the copies that were made for it, since whoever made them may have been killed."""
    task = task_of(job)
    if not _is_a_success(outcome):
        _remove_files_made(league, job)
    with league.register.transaction():
        league.register.jobs.close(
            job, outcome, is_for_staff=isinstance(outcome, Account), keeps_files=task.keeps_files()
        )
        if isinstance(task, LongTask) and isinstance(outcome, Account):
            _forget_earlier(league, job, type(task))
    for path in task.files_read(league):
        if folder_of(league.paths) in path.parent.parents:
            remove(path.parent)

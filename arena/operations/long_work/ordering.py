"""Starts and stops long jobs under their makers' names, and says how they stand."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.course.record import log_of, maker_of
from arena.errors import ArenaError
from arena.events import Notice
from arena.jobs import queue
from arena.jobs.accounts import Account, account_in
from arena.jobs.tasks import LongTask
from arena.league import OpenLeague
from arena.operations.conflicts import ChangedMeanwhile
from arena.program import File
from arena.register.change import Change
from arena.register.ledger.facts import Decision, JobOrdered
from arena.register.storage.jobs import Job


class Order(NamedTuple):
    """A long job, as staff see it."""

    job: Job
    maker: str
    account: Account | None  # An open job has one only while it waits after a failure.


class Standing(NamedTuple):
    """How one kind of long job stands."""

    under_way: Order | None
    setback: Order | None  # the latest, if that failed or was stopped
    done: Order | None  # the latest that succeeded


def standing_of(league: OpenLeague, kind: type[LongTask]) -> Standing:
    # The open ones are read first, so a job that ends meanwhile is seen twice, and is never missed.
    open_ones = [_as_order(league, job) for job in queue.open_jobs(league.register, kind)]
    ended = [_as_order(league, job) for job in queue.kept_jobs(league.register, kind)]
    successes = [order for order in ended if order.account and order.account.state == "done"]
    return Standing(
        under_way=open_ones[0] if open_ones else None,
        setback=ended[-1] if ended and ended[-1] not in successes else None,
        done=successes[-1] if successes else None,
    )


def start(
    league: OpenLeague, task: LongTask, files: Sequence[File] = (), get_ready: Callable[[], object] | None = None
) -> list[Notice]:
    """Queue a task for a server. If the same is under way already, say so and add nothing.

    `get_ready` is called once the job is in the queue, and before anybody can take it.
    """
    task = task.as_of_now(league)
    with league.recording(task.noun()) as change:
        for job in queue.open_jobs(league.register, type(task)):
            if job.is_called_off or not task.asks_the_same_as(queue.task_of(job)):
                raise _busy(league, job)
            if league.register.jobs.files_of(job) != list(files):
                raise _busy(league, job)
            maker = _as_order(league, job).maker
            return [Notice(f"This {task.noun()} is under way already: {maker} started it. No second one was started.")]
        _refuse_a_repeat(league, change, task.noun())
        change.add(JobOrdered(kind=task.noun()))
        claim = queue.add_claimed(league, task, files)
    try:
        if get_ready:
            get_ready()
    finally:
        claim.give_up()
    return []


def require_none_under_way(league: OpenLeague, kind: type[LongTask]) -> None:
    for job in queue.open_jobs(league.register, kind):
        raise _busy(league, job)


def stop(league: OpenLeague, kind: type[LongTask], job_id: int) -> list[Notice]:
    """Call a job off. The games that it has stored stay, so a final or a playoff can go on later."""
    with league.recording(kind.noun()) as change:
        job = next((job for job in queue.open_jobs(league.register, kind) if job.id == job_id), None)
        if job is None:
            return [Notice(f"That {kind.noun()} had ended already.")]
        if not job.is_called_off:
            change.add(JobOrdered(kind=kind.noun(), is_undone=True))
    queue.call_off(league, job)
    return []


def dismiss(league: OpenLeague, kind: type[LongTask], job_id: int) -> None:
    """Forget a job that has ended, with its account and any file that it made."""
    queue.forget(league, [job for job in queue.kept_jobs(league.register, kind) if job.id == job_id])


def _as_order(league: OpenLeague, job: Job) -> Order:
    maker = maker_of(Decision(by=job.by), league.ledger())
    return Order(job, "the organiser" if job.by == "organiser" else maker, account_in(job))


def _busy(league: OpenLeague, job: Job) -> ArenaError:
    task = queue.task_of(job)
    assert isinstance(task, LongTask)
    maker = _as_order(league, job).maker
    return ArenaError(f"another {task.noun()} is under way, which {maker} started; wait until it ends, or stop it")


def _refuse_a_repeat(league: OpenLeague, change: Change, noun: str) -> None:
    """Refuse what somebody else has started, and seen end, since the asker last looked."""
    if league.last_fact_seen is None:
        return
    for fact in reversed(change.ledger.facts):
        if fact.id <= league.last_fact_seen:
            return
        if isinstance(fact, JobOrdered) and fact.kind == noun and fact.by != league.by:
            told = [event.text for event in log_of(change.ledger, change.terms) if event.fact == fact.id]
            raise ChangedMeanwhile(maker_of(fact, change.ledger), *told)

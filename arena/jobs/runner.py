"""Does a league's jobs, several at a time.

The class goes before unconfirmed claims, checks before tries, and older jobs before newer ones. A person has one job of
a kind at a time. A job that drags on gives its core to the next, so that a bot which hangs holds up nobody else.
"""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from arena.config.paths import LeaguePaths
from arena.errors import Abandoned, ArenaError
from arena.events import Built, Event, Listener
from arena.jobs import queue
from arena.jobs.child import Order
from arena.jobs.progress import Progress
from arena.jobs.tasks import LongTask, Means, Task
from arena.league import open_league
from arena.register.change import now
from arena.register.storage.jobs import Job

# It does an order, in a child process or in this one, until the event calls it off.
Place = Callable[[Order, Listener, Task, threading.Event], object]
_SECONDS_BETWEEN_LOOKS = 0.25  # Nothing announces that a job drags on, or that another process has ended one.


class Ending(NamedTuple):
    """How one try at a job ended."""

    job: Job
    outcome: object = None
    error: Exception | None = None
    seconds_to_retry: float | None = None


@dataclass
class _Running:
    job: Job
    task: Task
    turn: queue.Turn
    since: float  # when its build ended
    progress: Progress = field(default_factory=Progress)
    called_off: threading.Event = field(default_factory=threading.Event)

    def is_on_a_core(self) -> bool:
        return time.monotonic() - self.since < self.task.seconds_on_a_core


def in_this_process(paths: LeaguePaths) -> Place:
    """A command is a process of its own already, so its jobs need no other."""

    def do(order: Order, listener: Listener, task: Task, called_off: threading.Event) -> object:
        def listen(event: Event) -> None:
            if called_off.is_set():
                raise Abandoned("it was stopped")
            listener(event)

        with open_league(paths) as league:
            return order(league, listen)

    return do


class Runner:
    def __init__(
        self,
        paths: LeaguePaths,
        place: Place,
        means: Means,
        *,
        on_ending: Callable[[Ending], object],
        takes: Callable[[Job, Task], bool],
        long_doer: queue.Doer | None = None,
    ) -> None:
        """It does only the jobs that it `takes`, on `means.cores` cores. `long_doer` does the long ones."""
        self.place = place
        self.cores = means.cores
        self._paths = paths
        self._means = means
        self._long_doer = long_doer
        self._on_ending = on_ending
        self._takes = takes
        self._changed = threading.Condition()
        self._running: dict[int, _Running] = {}
        self._not_before: dict[int, float] = {}  # for failures that the register couldn't record
        self._claimed_by_others: set[int] = set()
        self._is_dispatching = False
        self._is_stopped = False

    def running(self) -> set[int]:
        with self._changed:
            return set(self._running)

    def progress_of(self, job: Job) -> Progress | None:
        """Say how far a job has come, if this runner is doing it."""
        with self._changed:
            running = self._running.get(job.id)
            return running.progress if running else None

    def is_done_elsewhere(self, job: Job) -> bool:
        """Whether another process was doing a job when this runner last looked."""
        with self._changed:
            return job.id in self._claimed_by_others

    def wake(self, on_trouble: Callable[[Exception], object]) -> None:
        """Do what is in the queue in the background, until it is empty."""
        with self._changed:
            if not self._is_dispatching:
                self._is_dispatching = True
                threading.Thread(target=self._keep_dispatching, args=[on_trouble], name="jobs", daemon=True).start()
            self._changed.notify_all()

    def drain(self) -> None:
        """Return once no job that it takes is left. Those that another process is doing are waited for."""
        try:
            with self._changed:
                while self._start_what_fits() is not None:
                    self._changed.wait(_SECONDS_BETWEEN_LOOKS)
        finally:
            with self._changed:
                self._changed.wait_for(lambda: not self._running)

    def stop(self) -> None:
        """Start no more jobs."""
        with self._changed:
            self._is_stopped = True
            self._changed.notify_all()

    def wait_until(self, is_over: Callable[[], bool]) -> None:
        """Ask again whenever a job ends."""
        while not is_over():
            with self._changed:
                self._changed.wait(_SECONDS_BETWEEN_LOOKS)

    def _keep_dispatching(self, on_trouble: Callable[[Exception], object]) -> None:
        with self._changed:
            while True:
                try:
                    seconds = self._start_what_fits()
                    if seconds is None:
                        self._is_dispatching = False
                        return
                    self._changed.wait(seconds)
                except Exception as error:  # If this thread ended, no upload would be checked again.
                    on_trouble(error)
                    self._changed.wait(queue.FIRST_RETRY_SECONDS)

    def _start_what_fits(self) -> float | None:
        """Start the jobs that there is room for. Returns the seconds until the next look, or None if none is left."""
        if self._is_stopped:
            return None
        with open_league(self._paths) as league:
            jobs = [(job, queue.task_of(job)) for job in league.register.jobs.open()]
            ledger = league.ledger()
        turns = {job.id: queue.turn_of(job, ledger) for job, _ in jobs}
        for job, _ in jobs:
            if job.is_called_off and job.id in self._running:
                self._running[job.id].called_off.set()
        waiting = [(job, task) for job, task in jobs if job.id not in self._running and self._takes(job, task)]
        self._claimed_by_others.clear()
        for job, task in sorted(waiting, key=lambda pair: turns[pair[0].id]):
            if self._seconds_held(job) <= 0 and self._has_room_for(job, task, turns[job.id]):
                claim = queue.Claim(self._paths, job)
                if claim.take():
                    since = math.inf if task.seconds_on_a_core else 0
                    self._running[job.id] = _Running(job, task, turns[job.id], since)
                    threading.Thread(target=self._work, args=[job, task, claim], name="job", daemon=True).start()
                else:
                    self._claimed_by_others.add(job.id)
        if self._running:
            return _SECONDS_BETWEEN_LOOKS
        return min((max(_SECONDS_BETWEEN_LOOKS, self._seconds_held(job)) for job, _ in waiting), default=None)

    def _seconds_held(self, job: Job) -> float:
        """Say how long a job must still wait after a failure."""
        recorded = (job.not_before - now()).total_seconds() if job.not_before else 0.0
        return max(recorded, self._not_before.get(job.id, 0) - time.monotonic())

    def _has_room_for(self, job: Job, task: Task, turn: queue.Turn) -> bool:
        """A job waits only for the places that jobs of its own turn, or an earlier one, hold."""
        running = self._running.values()
        of_its_kind = [other for other in running if type(other.task) is type(task)]
        if any(other.job.person == job.person for other in of_its_kind):
            return False
        on_a_core = sum(other.is_on_a_core() for other in running if other.turn <= turn)
        dragging = sum(not other.is_on_a_core() for other in of_its_kind if other.turn <= turn)
        most_dragging = task.most_dragging / 2 if turn.is_a_claims else task.most_dragging
        return on_a_core < self.cores and dragging < most_dragging

    def _work(self, job: Job, task: Task, claim: queue.Claim) -> None:
        with self._changed:
            running = self._running[job.id]

        def listen(event: Event) -> None:
            if isinstance(event, Built):
                running.since = time.monotonic()
            running.progress.follow(event)

        try:
            doer = self._long_doer if isinstance(task, LongTask) else None
            order = partial(queue.perform, job_id=job.id, means=self._means, doer=doer)
            try:
                ending = Ending(job, self.place(order, listen, task, running.called_off))
            except Exception as error:  # One job must not stop the rest.
                ending = Ending(job, error=error, seconds_to_retry=self._note_failure(job, task, error))
            self._on_ending(ending)
        finally:
            claim.give_up()
            with self._changed:
                del self._running[job.id]
                self._changed.notify_all()

    def _note_failure(self, job: Job, task: Task, error: Exception) -> float | None:
        is_long = isinstance(task, LongTask)
        if is_long and self._is_stopped:  # Its process was ended with the server, and the next server goes on.
            return 0
        with contextlib.suppress(ArenaError, OSError), open_league(self._paths) as league:
            return queue.note_failure(league, job, error, keeps_account=is_long)
        self._not_before[job.id] = time.monotonic() + queue.FIRST_RETRY_SECONDS
        return queue.FIRST_RETRY_SECONDS

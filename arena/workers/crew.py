"""Which of a cluster's workers are in use: it takes on those that are fit, and drops those that go, fail or freeze."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from typing import Any

from arena.errors import HostError
from arena.events import Listener, Notice
from arena.program import Program
from arena.referee.block import Conditions
from arena.sandbox.packages import find_packages
from arena.store.codec import pack, unpack
from arena.workers import remote
from arena.workers.dask_client import DaskClient
from arena.workers.jobs import Progress
from arena.workers.run_log import log

FROZEN_SECONDS = 15.0
_ENLIST_SECONDS = 120
_WAIT_FOR_WORKERS_SECONDS = 20
_ROLL_CALL_SECONDS = 0.5
_CHECK_INS_A_SECOND = 20  # in all, since each passes through the scheduler
_FAILURES_A_WORKER = 2
# Sent as text, because a worker with no Arena, or another one, couldn't unpickle a function of ours.
_ASK_BUILD = "__import__('importlib').import_module('arena.workers.remote').build()"


class Crew:
    def __init__(
        self, client: DaskClient, run: str, programs: Mapping[str, Program], conditions: Conditions, report: Listener
    ) -> None:
        self.threads: dict[str, int] = {}  # of each worker in use
        self._client, self._run, self._report = client, run, report
        versions = find_packages(max(program.packages for program in programs.values())).versions
        self._to_enlist = [pack(program) for program in programs.values()], pack(conditions), versions
        self._refused: set[str] = set()
        self._frozen: set[str] = set()
        self._failures: Counter[str] = Counter()
        self._check_ins: dict[str, tuple[Future[Any], float]] = {}  # unanswered, with when they were sent
        self._called_off: list[int] = []
        self._next_roll_call = 0.0

    def wait_for_workers(self) -> list[str]:
        deadline = time.monotonic() + _WAIT_FOR_WORKERS_SECONDS
        while not self.threads:
            present = self._take_on_and_drop()
            if not self.threads:
                if (present and present <= self._refused) or time.monotonic() > deadline:
                    raise HostError(f"the cluster at {self._client.address} has no worker that can play")
                time.sleep(_ROLL_CALL_SECONDS)
        return list(self.threads)

    def roll_call(self) -> list[tuple[str, Progress]]:
        """Call it often. Returns the progress that workers have reported since the last time."""
        reported = []
        for worker, (answer, sent) in list(self._check_ins.items()):
            if answer.done() and worker not in self._frozen:
                del self._check_ins[worker]
                if isinstance(packed := answer.result(), bytes):
                    reported += [(worker, each) for each in unpack(packed, list[Progress])]
                elif isinstance(packed, OSError):  # It is too frozen to be connected to, or has gone.
                    self._freeze(worker)
            elif time.monotonic() > sent + FROZEN_SECONDS:
                self._freeze(worker)
        if time.monotonic() >= self._next_roll_call:
            self._take_on_and_drop()
            for worker in self.threads.keys() - self._check_ins.keys():
                self._check_in(worker)
            interval = max(_ROLL_CALL_SECONDS, len(self.threads) / _CHECK_INS_A_SECOND)
            self._next_roll_call = time.monotonic() + interval
        return reported

    def call_off(self, job: int) -> None:
        self._called_off.append(job)
        self._next_roll_call = 0.0

    def count_failure(self, worker: str, cause: str, keys: tuple[str, ...]) -> None:
        """Drop a worker that fails again, lest it use up a job's tries. The cause may name the bots with these keys."""
        self._failures[worker] += 1
        if self._failures[worker] >= _FAILURES_A_WORKER and self.threads.pop(worker, 0):
            self._refuse(worker, cause, keys)

    def _check_in(self, worker: str) -> None:
        answer = self._client.ask(worker, remote.check_in, self._run, self._called_off[-1000:])
        self._check_ins[worker] = answer, time.monotonic()

    def _freeze(self, worker: str) -> None:
        self._take_on_and_drop()  # which names it if it has gone
        if self.threads.pop(worker, 0):
            self._note_frozen(worker)

    def _note_frozen(self, worker: str) -> None:
        self._frozen.add(worker)
        self._report(Notice(f"Worker {worker} has stopped answering; its blocks go to the others."))

    def _refuse(self, worker: str, reason: str, keys: tuple[str, ...] = ()) -> None:
        self._refused.add(worker)
        self._report(Notice(f"Not using worker {worker}: {reason}.", keys=keys))

    def _take_on_and_drop(self) -> set[str]:
        """Returns all the workers that the scheduler knows."""
        present: dict[str, int] = self._client.call("nthreads")
        for worker in self.threads.keys() - present.keys():
            del self.threads[worker]
            self._report(Notice(f"Worker {worker} has gone; its blocks will be played again."))
        for worker in self._frozen & present.keys():
            self._look_for_a_thaw(worker)
        newcomers = sorted(present.keys() - self.threads.keys() - self._refused - self._frozen)
        for worker, objection in self._enlist(newcomers).items():
            if objection:
                self._refuse(worker, objection)
            else:
                self.threads[worker] = present[worker]
                log.info("sent %d bots to worker %s", len(self._to_enlist[0]), worker)
        return set(present)

    def _look_for_a_thaw(self, worker: str) -> None:
        if worker not in self._check_ins:
            self._check_in(worker)
        elif self._check_ins[worker][0].done() and isinstance(self._check_ins.pop(worker)[0].result(), bytes):
            self._frozen.remove(worker)

    def _enlist(self, workers: list[str]) -> dict[str, str | None]:
        """Each worker's reason not to play, or None."""
        objections: dict[str, str | None] = {}
        builds = self._ask_each(workers, FROZEN_SECONDS, eval, _ASK_BUILD, {})
        for worker, build in builds.items():
            if isinstance(build, Exception):
                objections[worker] = f"it can't load this version of Arena ({build})"
            elif build != remote.build():
                objections[worker] = f"it has Arena {build}, and this is {remote.build()}"
        able = [worker for worker in builds if worker not in objections]
        answers = self._ask_each(able, _ENLIST_SECONDS, remote.enlist, self._run, *self._to_enlist)
        return objections | {worker: answer and str(answer) for worker, answer in answers.items()}

    def _ask_each(
        self, workers: list[str], seconds: float, function: Callable[..., object], *arguments: object
    ) -> dict[str, Any]:
        """The answers that come in time. The other workers are frozen."""
        asked = {worker: self._client.ask(worker, function, *arguments) for worker in workers}
        answered = wait(asked.values(), seconds).done
        for worker in (worker for worker, answer in asked.items() if answer not in answered):
            self._note_frozen(worker)
        return {worker: answer.result() for worker, answer in asked.items() if answer in answered}

"""Does jobs on a Dask cluster whose workers share no disk with this machine."""

import contextlib
import queue
import secrets
from collections.abc import Mapping
from typing import Any, Self

from arena.errors import HostError
from arena.events import Listener
from arena.program import Program
from arena.referee.block import Conditions
from arena.store.codec import pack, unpack
from arena.workers import remote
from arena.workers.crew import Crew
from arena.workers.dask_client import DaskClient
from arena.workers.jobs import Job, JobOutcome, News, Played, Spoilt
from arena.workers.run_log import log, naming

_JOBS_A_THREAD = 2  # one in play, and one waiting so that the worker never idles
_SECONDS_FOR_A_RESULT = 20


class Cluster:
    def __init__(self, address: str, programs: Mapping[str, Program], conditions: Conditions, report: Listener) -> None:
        self._client = DaskClient(address)
        self._run = secrets.token_hex(8)
        self._crew = Crew(self._client, self._run, programs, conditions, report)
        self._in_flight: dict[int, tuple[Job, Any, set[str]]] = {}  # with its future, and the workers that may do it
        self._played_on: dict[int, str] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        try:
            self._crew.wait_for_workers()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(Exception):
            workers = list(self._crew.threads)
            self._client.call("run", remote.release, self._run, workers=workers, on_error="ignore", seconds=0.5)
        self._client.close()

    @property
    def cores(self) -> int:
        return max(1, sum(self._crew.threads.values()))

    @property
    def slots(self) -> int:
        return _JOBS_A_THREAD * self.cores

    def start(self, job: Job) -> None:
        # A random key: Dask's own is a hash of the arguments, which hold the seed.
        key, workers = f"arena-{secrets.token_hex(8)}", self._crew.wait_for_workers()
        future = self._client.submit(remote.do, self._run, pack(job), key=key, workers=workers)
        self._in_flight[job.id] = job, future, set(workers)
        future.add_done_callback(self._finished.put)

    def stop(self, job: Job) -> None:
        self._withdraw(job.id)
        self._crew.call_off(job.id)

    def pause(self, job: Job) -> bool:
        return False  # A paused job would hold one of its worker's threads.

    def resume(self, job: Job) -> None:
        raise AssertionError("nothing is paused on a cluster")

    def wait(self, seconds: float) -> list[News]:
        all_news: list[News] = []
        with contextlib.suppress(queue.Empty):
            done = self._finished.get(timeout=seconds)
            all_news += [self._outcome(job) for job, future, _ in list(self._in_flight.values()) if future is done]
        in_use = set(self._crew.threads)
        for worker, progress in self._crew.roll_call():
            if progress.job in self._in_flight:
                self._played_on[progress.job] = worker
                all_news.append(progress)
        self._move_stranded_jobs(in_use - self._crew.threads.keys())
        return all_news

    def _move_stranded_jobs(self, just_lost: set[str]) -> None:
        """Dask would leave them with a frozen worker, or wait for ever for one that has gone. It is no job's fault."""
        for job, _, allowed in list(self._in_flight.values()):
            may_be_on = {self._played_on[job.id]} if job.id in self._played_on else allowed
            if may_be_on & just_lost or may_be_on.isdisjoint(self._crew.threads):
                self._withdraw(job.id)
                self.start(job)

    def _withdraw(self, job: int) -> None:
        self._played_on.pop(job, None)
        self._client.call("cancel", [self._in_flight.pop(job)[1]])

    def _outcome(self, job: Job) -> JobOutcome:
        self._played_on.pop(job.id, None)
        try:
            answer = self._client.call("gather", self._in_flight.pop(job.id)[1], seconds=_SECONDS_FOR_A_RESULT)
        except HostError as error:
            self._client.call("nthreads")  # raises if it is the scheduler that has gone
            return Spoilt(job.id, f"its result never came ({error.__cause__!r})")
        if answer is None:
            self._crew.threads.clear()  # They are all enlisted afresh.
            return Spoilt(job.id, "its worker restarted")
        worker, outcome = answer[0], unpack(answer[1], JobOutcome)  # type: ignore[arg-type, var-annotated]
        if isinstance(outcome, Spoilt):
            self._crew.count_failure(worker, outcome.cause, job.keys)
            return Spoilt(job.id, f"on {worker}, {outcome.cause}")
        if isinstance(outcome, Played) and not job.is_sample:
            log.info("%s played %s", worker, job, extra=naming(job.keys))
        return outcome  # type: ignore[no-any-return]

"""Plays blocks on a Dask cluster whose workers share no disk with this machine."""

import asyncio
import contextlib
import logging
import queue
import secrets
import time
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any, Self

from arena.errors import ArenaError, HostError
from arena.events import Listener, WorkerLost, WorkerRefused
from arena.referee.block import Block, Conditions
from arena.sandbox.packages import find_packages
from arena.sandbox.program import Program
from arena.store.codec import pack
from arena.store.packing import PackedBlock
from arena.workers import remote
from arena.workers.block_queue import BlockQueue
from arena.workers.run_log import log

_CONNECT_SECONDS = 5
_REPLY_SECONDS = 60
_WAIT_FOR_WORKERS_SECONDS = 20
_ROLL_CALL_SECONDS = 0.5
_FAILURES_A_WORKER = 2
_BLOCKS_A_THREAD = 2  # one in play, and one waiting so that the worker never idles
# Sent as text, because a worker with no Arena, or another one, couldn't unpickle a function of ours.
_ASK_BUILD = "__import__('importlib').import_module('arena.workers.remote').build()"


class Cluster:
    def __init__(self, address: str, programs: Mapping[str, Program], conditions: Conditions, report: Listener) -> None:
        self._address, self._report = address, report
        self._conditions = pack(conditions)
        self._versions = find_packages(max(program.packages for program in programs.values())).versions
        self._programs = [pack(program) for program in programs.values()]
        self._run = secrets.token_hex(8)
        self._threads: dict[str, int] = {}  # of each worker in use
        self._refused: set[str] = set()
        self._failures: Counter[str] = Counter()
        self._last_roll_call = 0.0
        self._client = _connect(address)

    def __enter__(self) -> Self:
        try:
            self._wait_for_workers()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(Exception):
            self._call("run", remote.release, self._run, workers=list(self._threads), on_error="ignore", seconds=0.5)
        with contextlib.suppress(Exception):
            self._client.close(timeout=0.5)

    def play(self, blocks: Iterable[Block]) -> Generator[tuple[Block, PackedBlock]]:
        waiting = BlockQueue(blocks)
        in_flight: dict[Any, tuple[Block, set[str]]] = {}  # with the workers that may play it
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        while True:
            while len(in_flight) < _BLOCKS_A_THREAD * sum(self._threads.values()) and (block := waiting.take()):
                future = self._submit(block)
                in_flight[future] = block, set(self._threads)
                future.add_done_callback(finished.put)
            if not in_flight:
                return
            with contextlib.suppress(queue.Empty):
                if (future := finished.get(timeout=_ROLL_CALL_SECONDS)) in in_flight:
                    block, _ = in_flight.pop(future)
                    if isinstance(outcome := self._outcome(future), PackedBlock):
                        log.info("the cluster played %s", block)
                        yield block, outcome
                    else:
                        waiting.spoilt(block, outcome)
            if time.monotonic() > self._last_roll_call + _ROLL_CALL_SECONDS:
                self._wait_for_workers()
                # Dask moves a dead worker's block to another that may play it. With none left, it would wait for ever.
                for future in [each for each, (_, allowed) in in_flight.items() if allowed.isdisjoint(self._threads)]:
                    waiting.spoilt(in_flight.pop(future)[0], "its workers were lost")
                    self._call("cancel", [future])

    def _submit(self, block: Block) -> Any:
        # A random key: Dask's own is a hash of the arguments, which hold the seed.
        key = f"arena-{secrets.token_hex(8)}"
        try:
            return self._client.submit(remote.play, self._run, pack(block), key=key, workers=list(self._threads))
        except Exception as error:
            raise self._lost(error) from None

    def _outcome(self, future: Any) -> PackedBlock | str:
        try:
            outcome = self._call("gather", future)
        except HostError as error:
            self._wait_for_workers()  # raises if it is the scheduler that has gone
            return f"its result never came ({error.__cause__!r})"
        if outcome is None:
            self._threads.clear()  # They are all enlisted afresh.
            self._wait_for_workers()
            return "its worker restarted"
        return self._count_failure(**outcome) if isinstance(outcome, dict) else PackedBlock(*outcome)

    def _count_failure(self, worker: str, cause: str) -> str:
        """One sick worker must not use up all of a block's tries."""
        self._failures[worker] += 1
        if self._failures[worker] >= _FAILURES_A_WORKER and worker in self._threads:
            del self._threads[worker]
            self._refuse(worker, cause)
            self._wait_for_workers()
        return f"on {worker}, {cause}"

    def _refuse(self, worker: str, reason: str) -> None:
        self._refused.add(worker)
        self._report(WorkerRefused(worker, reason))

    def _wait_for_workers(self) -> None:
        deadline = time.monotonic() + _WAIT_FOR_WORKERS_SECONDS
        while True:
            present = self._roll_call()
            if self._threads:
                return
            if (present and present.keys() <= self._refused) or time.monotonic() > deadline:
                raise HostError(f"the cluster at {self._address} has no worker that can play")
            time.sleep(_ROLL_CALL_SECONDS)

    def _roll_call(self) -> dict[str, int]:
        """Take on new workers, and drop those that have gone. Returns all that are present."""
        present: dict[str, int] = self._call("nthreads")
        for worker in self._threads.keys() - present.keys():
            del self._threads[worker]
            self._report(WorkerLost(worker))
        for worker, objection in self._enlist(sorted(present.keys() - self._threads.keys() - self._refused)).items():
            if objection:
                self._refuse(worker, objection)
            else:
                self._threads[worker] = present[worker]
                log.info("sent %d bots to worker %s", len(self._programs), worker)
        self._last_roll_call = time.monotonic()
        return present

    def _enlist(self, workers: list[str]) -> dict[str, str | None]:
        """Each worker's reason not to play, or None."""
        objections: dict[str, str | None] = {}
        for worker, build in self._on_workers(workers, eval, _ASK_BUILD, {}).items():
            if isinstance(build, Exception):
                objections[worker] = f"it can't load this version of Arena ({build})"
            elif build != remote.build():
                objections[worker] = f"it has Arena {build}, and this is {remote.build()}"
        able = [worker for worker in workers if worker not in objections]
        answers = self._on_workers(able, remote.enlist, self._run, self._programs, self._conditions, self._versions)
        return objections | {worker: answer and str(answer) for worker, answer in answers.items()}

    def _on_workers(self, workers: list[str], function: Callable[..., object], *arguments: object) -> dict[str, Any]:
        return self._call("run", function, *arguments, workers=workers, on_error="return") if workers else {}

    def _call(self, method: str, *arguments: object, seconds: float = _REPLY_SECONDS, **options: object) -> Any:
        """One of the client's methods, with a time limit: left alone, some wait for ever for a lost scheduler."""

        async def call() -> Any:
            return await getattr(self._client, method)(*arguments, **options)

        try:
            if self._client.status != "running":
                raise ConnectionError("the connection closed")
            return self._client.sync(call, callback_timeout=seconds)
        except (Exception, asyncio.CancelledError) as error:
            raise self._lost(error) from error

    def _lost(self, error: BaseException) -> HostError:
        log.warning("the scheduler failed: %r", error)
        return HostError(f"lost the Dask scheduler at {self._address}")


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise ArenaError("--cluster needs Dask: pip install 'liars-dice-arena[cluster]'") from None
    # Dask logs tracebacks for what is reported here in a sentence.
    for name in "distributed", "distributed.client", "tornado", "asyncio":
        logging.getLogger(name).setLevel(logging.CRITICAL)

    class Client(distributed.Client):
        def __del__(self) -> None:
            """Dask's own would wait for a scheduler that has gone, or never answered, and then print a traceback."""

    try:
        with warnings.catch_warnings(action="ignore"):
            return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        raise ArenaError(f"no Dask scheduler answers at {address}: {error}") from None

"""A worker on this machine. One thread plays, while another takes orders and reports progress."""

import contextlib
import gc
import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Mapping
from multiprocessing.connection import Connection
from typing import Literal

from arena.errors import Abandoned, ArenaError
from arena.program import Program
from arena.sandbox.host import Host
from arena.workers.jobs import Job, News, Played, Spoilt, Stopped
from arena.workers.play import JobInPlay
from arena.workers.run_log import WorkerLog, log, naming

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}
_REPORT_SECONDS = 0.2

# A job comes with those of its programs that the worker didn't inherit. None dismisses the worker.
Order = tuple[Job, dict[str, Program]] | Literal["pause", "resume", "stop"] | None


def work(pipe: Connection, programs: Mapping[str, Program], sandboxed: bool, worker_log: WorkerLog | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()  # The collector then leaves alone all that was inherited.
    if worker_log:
        worker_log.attach_in_worker()
    serve(pipe, programs, sandboxed)


def serve(pipe: Connection, programs: Mapping[str, Program], sandboxed: bool) -> None:
    worker = _Worker(pipe, dict(programs))
    try:
        with Host(sandboxed=sandboxed) as host:
            log.info("started as process %d", os.getpid())
            worker.serve(host)
    except Exception as error:
        log.exception("failed", extra=naming(worker.keys_in_play))
        worker.send(Spoilt(-1, str(error) if isinstance(error, ArenaError) else repr(error)))


class _Worker:
    def __init__(self, pipe: Connection, programs: dict[str, Program]) -> None:
        self._pipe, self._programs = pipe, programs
        self._sending = threading.RLock()
        self._to_do: queue.SimpleQueue[JobInPlay | None] = queue.SimpleQueue()
        self._in_play: JobInPlay | None = None

    @property
    def keys_in_play(self) -> tuple[str, ...]:
        return self._in_play.job.keys if self._in_play else ()

    def serve(self, host: Host) -> None:
        threading.Thread(target=self._take_orders, args=[host], daemon=True).start()
        while in_play := self._to_do.get():
            outcome: News
            try:
                outcome = in_play.do()
            except Abandoned:
                outcome = Stopped(in_play.job.id)
            if isinstance(outcome, Played) and not in_play.job.is_sample:
                job = in_play.job
                progress = outcome.progress
                log.info("played %s: %d games in %.2f s", job, progress.games, progress.seconds, extra=naming(job.keys))
            with self._sending:  # An order that crosses with the outcome then finds nothing to act on.
                self._in_play = None
                host.reset()
                self.send(outcome)

    def send(self, news: News) -> None:
        with self._sending, contextlib.suppress(OSError):
            self._pipe.send(news)

    def _take_orders(self, host: Host) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                if not self._pipe.poll(_REPORT_SECONDS):
                    with self._sending:
                        if self._in_play and not host.is_paused:
                            self.send(self._in_play.progress())
                elif (order := self._pipe.recv()) is None:
                    break
                else:
                    self._obey(order, host)
        host.abandon()  # Whatever is in play, nobody waits for it any more.
        self._to_do.put(None)

    def _obey(self, order: Order, host: Host) -> None:
        with self._sending:
            if isinstance(order, tuple):
                job, programs = order
                self._programs |= programs
                self._in_play = JobInPlay(job, self._programs, host)
                self._to_do.put(self._in_play)
            elif self._in_play and order:
                {"pause": host.pause, "resume": host.resume, "stop": host.abandon}[order]()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Plays blocks on this machine's cores.

The standard pools hang, or give up whole, when a worker is killed. This one has a pipe to each worker, so it knows
which block was lost, and starts another worker to play it.
"""

import contextlib
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Generator, Iterable, Mapping
from multiprocessing.connection import Connection, wait
from pathlib import Path

from arena.errors import ArenaError
from arena.referee.block import Block
from arena.sandbox.host import Host
from arena.sandbox.program import Program
from arena.store.packing import PackedBlock
from arena.workers.block_queue import BlockQueue
from arena.workers.play import play_packed
from arena.workers.run_log import WorkerLog, log

_FORK = multiprocessing.get_context("fork")  # multiprocessing-logging needs it, and workers inherit the programs
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


def play_on_pool(
    blocks: Iterable[Block], programs: Mapping[str, Program], jobs: int, log_file: Path | None = None
) -> Generator[tuple[Block, PackedBlock]]:
    """Yields blocks as they finish. Closing the generator ends the workers and their bots."""
    queue = BlockQueue(blocks)
    idle: list[_Worker] = []
    busy: dict[_Worker, Block] = {}
    finished: list[tuple[Block, PackedBlock]] = []
    try:
        while True:
            while len(busy) < jobs and (block := queue.take()):
                worker = idle.pop() if idle else _Worker(programs, log_file)
                busy[worker] = block
                worker.send(block)
            yield from finished  # only now, so that no worker waits while they are stored
            if not busy:
                return
            finished = []
            ready = wait([worker.pipe for worker in busy])
            for worker in [worker for worker in busy if worker.pipe in ready]:
                block, outcome = busy.pop(worker), worker.receive()
                if isinstance(outcome, PackedBlock):
                    finished.append((block, outcome))
                    idle.append(worker)
                else:
                    worker.join()
                    queue.spoilt(block, outcome)
    finally:
        for worker in busy:
            worker.process.kill()
        for worker in idle:
            worker.send(None)
        for worker in [*busy, *idle]:
            worker.join()


class _Worker:
    def __init__(self, programs: Mapping[str, Program], log_file: Path | None) -> None:
        self.pipe, theirs = _FORK.Pipe()
        self._log = WorkerLog(log_file) if log_file else None
        self.process = _FORK.Process(target=_work, args=(theirs, programs, self._log), daemon=True)
        self.process.name = self.process.name.replace("ForkProcess", "worker")
        # Ctrl-C must not reach the worker before it has chosen to ignore it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        try:
            self.process.start()
        finally:
            theirs.close()
            if self._log:
                self._log.worker_started()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def send(self, block: Block | None) -> None:
        with contextlib.suppress(ConnectionError):  # `receive` will find it dead
            self.pipe.send(block)

    def receive(self) -> PackedBlock | str:
        """The played block, or why there is none. A worker that fails then exits."""
        try:
            outcome: PackedBlock | str = self.pipe.recv()
        except (EOFError, OSError):
            return "its worker was killed"
        return outcome

    def join(self) -> None:
        self.process.join(1)
        self.process.kill()
        self.process.join()
        self.pipe.close()
        if self._log:
            self._log.worker_ended()


def _work(pipe: Connection, programs: Mapping[str, Program], worker_log: WorkerLog | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()  # The collector then leaves alone all that was inherited.
    if worker_log:
        worker_log.attach_in_worker()
    try:
        block: Block | None = pipe.recv()
        with Host(sandboxed=bool(block and block.conditions.sandboxed)) as host:
            log.info("started as process %d", os.getpid())
            while block:
                started = time.monotonic()
                packed = play_packed(block, programs, host)
                log.info("played %s: %d games in %.2f s", block, block.games, time.monotonic() - started)
                pipe.send(packed)
                block = pipe.recv()
    except Exception as error:
        log.exception("failed")
        with contextlib.suppress(OSError):
            pipe.send(str(error) if isinstance(error, ArenaError) else repr(error))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Does a league's work in a child process: `python -m arena.jobs.child DESCRIPTOR`.

The referee would otherwise share the server's interpreter with its pages, and couldn't fork a worker; and a stranger's
archive is never unpacked in the server. The child is sent an order, and answers with events and then the outcome. It
ends as soon as its connection does, so nothing outlives a server that is killed.
"""

import contextlib
import math
import os
import queue
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import NamedTuple

from arena.config.paths import LeaguePaths
from arena.errors import Abandoned, ArenaError, HostError
from arena.events import Built, Listener
from arena.jobs.tasks import CheckHandIn, PlayTry, Task, TookTooLong
from arena.league import OpenLeague, open_league

Order = Callable[[OpenLeague, Listener], object]  # It must be fit to pickle.
_MOST_IDLE = 2
_SECONDS_BETWEEN_LOOKS = 0.25  # at whether an order has been called off


class _Done(NamedTuple):
    outcome: object
    error: Exception | None = None


class Child:
    def __init__(self, paths: LeaguePaths) -> None:
        self._paths = paths
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                # With -P, a bot in the current folder can't pass for a module.
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={"OPENBLAS_NUM_THREADS": "1", **os.environ},  # More threads would make forking workers less safe.
                start_new_session=True,  # Ctrl-C is for the server, whose end then ends the child.
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def do(
        self,
        order: Order,
        listener: Listener,
        most_seconds: float = math.inf,
        called_off: threading.Event | None = None,
    ) -> object:
        """Pass the order's events on, and return its outcome or raise its error. Its time starts once it has built."""
        deadline = math.inf
        try:
            self._connection.send((self._paths, order))
            while self._wait_for_a_message(deadline, called_off):
                message = self._connection.recv()
                if isinstance(message, _Done):
                    break
                if isinstance(message, Built):
                    deadline = time.monotonic() + most_seconds
                listener(message)
            else:
                self.end()
                raise TookTooLong(most_seconds)
        except (EOFError, OSError):
            self.end()
            raise HostError(f"its process ended, with status {self._process.returncode}") from None
        if message.error:
            raise message.error
        return message.outcome

    def _wait_for_a_message(self, deadline: float, called_off: threading.Event | None) -> bool:
        """Return False if none has come by the deadline. If the order is called off, the child is ended."""
        while not (called_off and called_off.is_set()):
            seconds_left = max(0, deadline - time.monotonic())
            if self._connection.poll(min(seconds_left, _SECONDS_BETWEEN_LOOKS)):
                return True
            if seconds_left <= _SECONDS_BETWEEN_LOOKS:
                return False
        self.end()
        raise Abandoned("it was stopped")

    def kill(self) -> None:
        """Its workers and their bots end with it. Any thread may call this."""
        self._process.kill()

    def end(self) -> None:
        self.kill()
        self._process.wait()
        self._connection.close()


class Children:
    """Keeps a few children waiting, since their imports take about as long as a quick bot's check."""

    def __init__(self, paths: LeaguePaths) -> None:
        self._paths = paths
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._is_closed = False
        self._lock = threading.Lock()

    def __call__(self, order: Order, listener: Listener, task: Task, called_off: threading.Event) -> object:
        child = self._take()
        try:
            return child.do(order, listener, task.most_seconds, called_off)
        finally:
            # Only checks and tries are sure to leave nothing behind, such as workers or much memory.
            self._give_back(child, is_clean=isinstance(task, CheckHandIn | PlayTry))
            with contextlib.suppress(OSError):  # The next job will meet it, and say so.
                self.warm_up()

    def warm_up(self) -> None:
        with self._lock:
            if not self._is_closed:
                self._idle = [child for child in self._idle if child.is_alive] or [Child(self._paths)]

    def end_all(self) -> None:
        """The jobs that they were doing stay in the queue."""
        with self._lock:
            self._is_closed = True
            while self._idle:
                self._idle.pop().end()
            for child in self._busy:
                child.kill()

    def _take(self) -> Child:
        with self._lock:
            self._idle = [child for child in self._idle if child.is_alive]
            child = self._idle.pop() if self._idle else Child(self._paths)
            self._busy.add(child)
            return child

    def _give_back(self, child: Child, *, is_clean: bool) -> None:
        with self._lock:
            self._busy.remove(child)
            if is_clean and child.is_alive and len(self._idle) < _MOST_IDLE and not self._is_closed:
                self._idle.append(child)
            else:
                child.end()


def _serve(connection: Connection) -> None:
    orders: queue.SimpleQueue[tuple[LeaguePaths, Order]] = queue.SimpleQueue()
    sending = threading.Lock()

    def receive() -> None:
        try:
            while True:
                orders.put(connection.recv())
        finally:
            os._exit(0)  # Nothing is lost by it: the job stays in the queue, and each block is stored whole.

    def send(message: object) -> None:
        with sending, contextlib.suppress(OSError):  # The server has gone, which `receive` is about to notice.
            connection.send(message)

    # What the commonest jobs need is loaded while the child waits for its first.
    import arena.course.checking
    import arena.jobs.trying  # noqa: F401

    threading.Thread(target=receive, daemon=True).start()
    while True:
        paths, order = orders.get()
        try:
            with open_league(paths) as league:
                send(_Done(order(league, send)))
        except Exception as error:
            send(_Done(None, _fit_to_send(error)))


def _fit_to_send(error: Exception) -> Exception:
    if not isinstance(error, ArenaError | OSError):
        return RuntimeError("".join(traceback.format_exception(error)))
    return error


if __name__ == "__main__":
    from arena.jobs import child  # Otherwise its classes would be pickled as those of __main__.

    os.set_inheritable(int(sys.argv[1]), False)
    child._serve(Connection(int(sys.argv[1])))

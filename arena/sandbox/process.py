"""One running program: a line in, a line out, and the tail of its log.

Reads and writes simply block, which is the fastest way to ask. They always return, because the watchdog kills a
program that is over its time, and that closes its pipes.
"""

import errno
import os
import re
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from arena.errors import HostError
from arena.sandbox.clock import OUT_OF_MEMORY, Breach, Clock
from arena.sandbox.inside import python_main
from arena.sandbox.systems import system

MAX_LINE = 64 * 1024
LOG_TAIL = 8 * 1024
READABLE = 1  # POLLIN
_EXIT_GRACE = 0.25  # seconds to read its last events and leave
_ALLOCATION_FAILED = re.compile(rb"out of memory|OutOfMemoryError|bad_alloc|allocation failed|allocation of \d+ bytes")

EXITED = "it exited or closed its output"
LONG_LINE = "it wrote a line of more than 64 KiB"
UNASKED = "it wrote a line that was not asked for"


class Pipes(NamedTuple):
    stdin: int
    stdout: int
    stderr: int


class Process:
    def __init__(self, pid: int, pipes: Pipes, clock: Clock, sandboxed: bool, reap: Callable[["Process"], int]) -> None:
        self.pid = pid
        self.clock = clock
        self.log = b""
        self.stack: bytes | None = None  # its calls when it was stopped, if it was asked for them
        self.log_pipe: int | None = pipes.stderr  # None once it has ended
        self.unread = b""
        self.exit_status: int | None = None
        self.on_ready: Callable[[Process], None] | None = None  # called once it has answered its greeting
        self._stdin, self._stdout, self._stderr = pipes
        self._untaken = 0  # bytes of log
        self._log_lock = threading.RLock()  # The watchdog drains the log too.
        self._sandboxed = sandboxed
        self._reap = reap
        self._whole_lines: set[bytes] = set()  # Reads that were exactly one line, and so needn't be looked at again.
        self._verdict: Exception | None = None
        self._input_closed = False
        output = system.Poll()
        output.register(self._stdout, READABLE)
        self._poll_output = output.poll
        system.never_block(self._stderr)

    def ask(self, message: bytes) -> bytes:
        """Send a message and return the line that answers it. After a Breach or a HostError, call `end`."""
        clock = self.clock
        clock.phase += 1
        if self.unread or self._poll_output(0):
            self._refuse_unasked_output()
        self._send(message)
        line = os.read(self._stdout, 400)  # small enough for Python's quick allocator
        if line not in self._whole_lines:
            line = self._first_line_of(line)
        clock.answered()
        return line

    def _first_line_of(self, data: bytes) -> bytes:
        self.unread = data
        line = self._next_line() + b"\n"
        if line == data and len(self._whole_lines) < 1000:
            self._whole_lines.add(line)
        return line

    def greet(self, message: bytes, skip_to: re.Pattern[bytes] | None = None) -> bytes:
        """Ask for the first time, so the answer may be waiting. Lines before one that holds `skip_to` go to the log."""
        self.clock.phase += 1
        self._send(message)
        if skip_to:
            while not (found := skip_to.search(self.unread)):
                self._move_to_log(max(self.unread.rfind(b"\n") + 1, len(self.unread) - 1000))
                self.unread += self._read()
            self._move_to_log(self.unread.rfind(b"\n", 0, found.start()) + 1)
        line = self._next_line()
        self.clock.answered()
        if self.on_ready:
            self.on_ready(self)
        return line

    def run_to_its_end(self) -> bytes:
        """For a program that takes no input. Returns the start of its output, and raises only if it broke a limit."""
        self.clock.phase += 1
        self.close_input(b"")
        output = b""
        while data := os.read(self._stdout, MAX_LINE):
            output += data[: MAX_LINE - len(output)]
        cause = self._cause_of_death()
        if not (isinstance(cause, Breach) and cause.detail == EXITED):
            raise cause
        return output

    def _move_to_log(self, length: int) -> None:
        self._add_to_log(self.unread[:length])
        self.unread = self.unread[length:]

    def _add_to_log(self, data: bytes) -> None:
        with self._log_lock:
            self.log = (self.log + data)[-LOG_TAIL:]
            self._untaken += len(data)

    def _send(self, message: bytes) -> None:
        try:
            while (sent := os.write(self._stdin, message)) < len(message):
                message = message[sent:]
        except OSError as error:  # If it has gone, the read that follows finds out why.
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # The second is Windows's word for that.
                raise

    def _next_line(self) -> bytes:
        while True:
            self.unread = self.unread[self.unread.rfind(b"\n", 0, _first_text(self.unread)) + 1 :]
            line, newline, rest = self.unread.partition(b"\n")
            if len(line.removesuffix(b"\r")) > MAX_LINE:
                raise Breach("protocol", LONG_LINE)
            if newline:
                self.unread = rest
                return line
            self.unread += self._read()

    def _refuse_unasked_output(self) -> None:
        while not self.unread.strip():
            self.unread = b""
            if not self._poll_output(0):
                return
            self.unread = self._read()
        raise Breach("protocol", UNASKED)

    def _read(self) -> bytes:
        if data := os.read(self._stdout, MAX_LINE):
            return data
        raise self._cause_of_death()

    def _cause_of_death(self) -> Exception:
        """Its output has closed. If it exits by itself, in the time that it has, its status and last words say why."""
        already_condemned = self._verdict is not None
        while not self._verdict and not self.clock.meter.has_exited():
            time.sleep(0.001)
        self.end()
        # A limit that it broke only after closing its output doesn't replace that fault. The host's failure does.
        if self._verdict and (already_condemned or isinstance(self._verdict, HostError)):
            return self._verdict
        if self.exit_status in system.KILLED and self._sandboxed and not self._verdict:
            return HostError("a bot was killed from outside, perhaps because the machine ran out of memory")
        if self.exit_status == python_main.OUT_OF_MEMORY or _ALLOCATION_FAILED.search(self.log[-4096:]):
            return Breach("memory", OUT_OF_MEMORY)
        return Breach("crash", EXITED)

    def drain_log(self) -> int:
        """Move what waits in the log's pipe to the tail. Returns the number of bytes."""
        with self._log_lock:
            if (data := system.read_waiting(self._stderr)) is None:
                return 0
            if not data:
                self.log_pipe = None
            self._add_to_log(data)
            return len(data)

    def take_log(self) -> tuple[bytes, int]:
        """The tail of what it has logged since the last call, and how many bytes that was in all."""
        with self._log_lock:
            if self.exit_status is None:
                self.drain_log()
            written, self._untaken = self._untaken, 0
            return self.log[max(0, len(self.log) - written) :], written

    def condemn(self, verdict: Exception) -> None:
        """Kill the program now. Whoever asks it next gets the verdict."""
        if self._verdict is None:
            self._verdict = verdict
            system.kill(self.pid)

    def close_input(self, last_words: bytes) -> None:
        """Send the last events and the end of input, and give the program a moment to leave by itself."""
        deadline = time.monotonic() + _EXIT_GRACE
        system.send_last(self._stdin, last_words, deadline)
        self._input_closed = True
        self._poll_output(max(0.0, deadline - time.monotonic()) * 1000)

    def end(self) -> None:
        """Kill the program if it still runs, and release all that it held."""
        if self.exit_status is not None:
            return
        self.exit_status = system.KILLED[0]
        try:
            self.exit_status = self._reap(self)
            self.drain_log()
        finally:
            for pipe in self._stdout, self._stderr, *([] if self._input_closed else [self._stdin]):
                os.close(pipe)


def _first_text(data: bytes) -> int:
    """Where the first byte that isn't white space lies."""
    return len(data) - len(data.lstrip())

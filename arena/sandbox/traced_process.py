"""A program that is asked where it is before it is killed. Only checks and tries run one."""

import contextlib
import os
import re
import signal
import time

from arena.sandbox.clock import TOO_MANY_THREADS, Breach
from arena.sandbox.policy import MAX_THREADS
from arena.sandbox.process import Process
from arena.sandbox.systems import system

_MOST_SECONDS = 1.5  # to log its calls, which on a busy machine includes the wait for a core
_QUIET_SECONDS = 0.3  # Java logs its calls and runs on, so a pause is the only sign that it has finished.
_MOST_BYTES = 256 << 10


class TracedProcess(Process):
    """The verdict is reached as for any program, and nothing that the program does after the signal can change it."""

    trace_signal: signal.Signals

    def ask(self, message: bytes) -> bytes:
        line = super().ask(message)
        if self._verdict:
            raise self._verdict
        return line

    def greet(self, message: bytes, skip_to: re.Pattern[bytes] | None = None) -> bytes:
        line = super().greet(message, skip_to)
        if self._verdict:
            raise self._verdict
        return line

    def condemn(self, verdict: Exception) -> None:
        """Kill the program. If it is over its time or its memory, first have it log its calls into `stack`."""
        if self._verdict or not isinstance(verdict, Breach) or verdict.detail == TOO_MANY_THREADS:
            super().condemn(verdict)
            return
        self._verdict = verdict
        try:
            with self._log_lock, contextlib.suppress(OSError):  # It may have just ended.
                self.drain_log()
                os.kill(self.pid, self.trace_signal)
                self._read_stack()
        finally:
            system.kill(self.pid)

    def _read_stack(self) -> None:
        """Read the log until it ends or pauses. Meanwhile the kernel bounds its memory, and this its threads."""
        self.stack = b""
        last_heard = time.monotonic()
        deadline = last_heard + _MOST_SECONDS
        while time.monotonic() < deadline and len(self.stack) < _MOST_BYTES:
            data = system.read_waiting(self._stderr)
            if data:
                self.stack += data
                last_heard = time.monotonic()
            elif data is not None or (self.stack and time.monotonic() > last_heard + _QUIET_SECONDS):
                return
            else:
                time.sleep(0.005)
            _, threads, _ = self.clock.meter.footprint()
            if threads > MAX_THREADS:
                return

"""Decides when a running program has broken its limits on CPU time, wall time, memory or threads."""

import threading
import time
from typing import Literal

from arena.errors import HostError
from arena.sandbox.meter import Meter
from arena.sandbox.policy import MAX_THREADS, MEGABYTE

_WALL_GRACE = 0.25  # seconds, on top of twice the CPU limit
_CEILING = 10  # times the wall allowance
# Filling memory takes CPU time, so the memory is checked on the spot after any answer that took this long.
_LONG_ANSWER_NS = 2_000_000

OUT_OF_CPU = "it used more CPU time than the limit"
NO_ANSWER = "it gave no answer in time; does it flush its output after each line?"
OUT_OF_MEMORY = "it used more memory than the limit"
OUT_OF_DISK = "it wrote more to the disk than the limit"
TOO_MANY_THREADS = f"it ran more than {MAX_THREADS} threads"


class Breach(Exception):
    """The program failed. `detail` is fixed wording, which the program can't choose."""

    def __init__(self, kind: Literal["crash", "timeout", "memory", "protocol"], detail: str) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail


class Clock:
    """The asking thread adds 1 to `phase` as it asks, and calls `answered`. The watchdog's thread calls `inspect`."""

    def __init__(self, meter: Meter, cpu_ms: int, memory_mb: int, disk_mb: int = 0) -> None:
        self.phase = 0  # odd while an answer is due
        self.cpu_mark = 0  # the CPU time used up to the last answer
        self.slowest_ns = 0
        self.peak_memory = 0
        self.meter = meter
        self._cpu_ns = meter.cpu_ns
        self._cpu_limit = cpu_ms * 1_000_000
        self._memory_limit = memory_mb * MEGABYTE
        self._disk_limit = disk_mb * MEGABYTE
        self._asker = threading.get_native_id()
        self._unremarkable_ns = -1
        self._watched_phase = 0
        self._waited = self._slept = 0.0

    def restart(self, cpu_ms: int) -> None:
        """Go on under another CPU limit, and forget the slowest answer so far."""
        self._cpu_limit = cpu_ms * 1_000_000
        self.slowest_ns = self._unremarkable_ns = 0

    def answered(self) -> None:
        now = self._cpu_ns()
        used = now - self.cpu_mark
        self.cpu_mark = now
        self.phase += 1
        if used > self._unremarkable_ns:
            self.slowest_ns = max(self.slowest_ns, used)
            self._unremarkable_ns = min(self.slowest_ns, _LONG_ANSWER_NS, self._cpu_limit)
            self._check(used)

    def inspect(self, elapsed: float) -> None:
        """Raise if a limit is broken, on the program's turn or off it. `elapsed` is the time since the last look."""
        used = self.cpu_since_answer()
        self._check(used)
        phase = self.phase
        if phase % 2 == 0 or phase != self._watched_phase:
            self._watched_phase = phase
            self._waited = self._slept = 0.0
            return
        self._waited += elapsed
        if not self.meter.wants_a_core(self._asker):
            self._slept += elapsed
        allowance = 2 * self._cpu_limit / 1e9 + _WALL_GRACE
        if self._slept + used / 1e9 > allowance and self.phase == phase:
            raise Breach("timeout", NO_ANSWER)
        if self._waited > _CEILING * allowance:
            # A program can queue for a core on purpose. The host is to blame only if it really had no time to give.
            if _share_of_a_core() * self._waited < allowance:
                raise HostError("the machine is too busy to give a bot its time")
            if self.phase == phase:
                raise Breach("timeout", NO_ANSWER)

    def cpu_since_answer(self) -> int:
        now = self._cpu_ns()  # Read before the mark, so that an answer in between can only lower the result.
        return now - self.cpu_mark

    def _check(self, used: int) -> None:
        memory, threads, disk = self.meter.footprint()
        self.peak_memory = max(self.peak_memory, memory)
        if memory > self._memory_limit:
            raise Breach("memory", OUT_OF_MEMORY)
        if threads > MAX_THREADS:
            raise Breach("memory", TOO_MANY_THREADS)
        if disk > self._disk_limit:
            raise Breach("memory", OUT_OF_DISK)
        if used > self._cpu_limit:
            self.slowest_ns = max(self.slowest_ns, used)
            raise Breach("timeout", OUT_OF_CPU)


def _share_of_a_core() -> float:
    """The share of a core that a busy thread gets just now."""
    wall, cpu = time.monotonic(), time.thread_time()
    while time.monotonic() < wall + 0.2:
        pass
    return (time.thread_time() - cpu) / (time.monotonic() - wall)

"""Decides when a running program has broken its limits on time, memory, threads or disk."""

import threading
import time
from typing import Literal

from arena.errors import HostError
from arena.sandbox.meter import Meter
from arena.sandbox.policy import MAX_THREADS, MEGABYTE

_WALL_GRACE = 0.25  # seconds, on top of twice the CPU limit
_NAP_WATCH = 1.0  # seconds for which a program is watched closely after it was seen asleep
_CEILING = 10  # times the wall allowance
# Filling memory takes CPU time, so the memory is checked on the spot after any answer that took this long.
_LONG_ANSWER_NS = 2_000_000

OUT_OF_CPU = "it used more CPU time than the limit"
NO_ANSWER = "it gave no answer in time"
OVERDRAWN = "it used more time than was left in its bank"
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
    """The asking thread adds 1 to `phase` as it asks, and calls `answered`. The watchdog's thread calls the rest."""

    def __init__(self, meter: Meter, cpu_ms: int, memory_mb: int, disk_mb: int = 0) -> None:
        self.phase = 0  # odd while an answer is due
        self.cpu_mark = 0  # the CPU time used up to the last answer
        self.asleep_ns = 0  # while an answer was due, in all
        self.bank_ns: int | None = None  # with the next turn's share in it
        self.dearest_ns = 0  # the most that one move has taken from the bank
        self.slowest_ns = 0
        self.peak_memory = 0
        self.meter = meter
        self.is_napping = False  # It has lately been seen asleep on its turn, and so wants watching closely.
        self._cpu_ns = meter.cpu_ns
        self._cpu_limit = cpu_ms * 1_000_000
        self._memory_limit = memory_mb * MEGABYTE
        self._disk_limit = disk_mb * MEGABYTE
        self._share_ns = self._asleep_mark = self._start_ns = self._start_slept_ns = self._due_ns = 0
        self._has_started = False
        self._asker = threading.get_native_id()
        self._unremarkable_ns = -1
        self._watched_phase = 0
        self._waited = self._slept = self._since_nap = 0.0

    def restart(self, cpu_ms: int, average_ms: int | None = None) -> None:
        """Go on under another CPU limit, perhaps with a bank, and forget the time used so far."""
        self._cpu_limit = cpu_ms * 1_000_000
        self.slowest_ns = self._unremarkable_ns = self.asleep_ns = 0
        self._has_started, self._start_ns = True, self.cpu_mark + self._start_slept_ns
        if average_ms:
            self._share_ns = average_ms * 1_000_000
            self.bank_ns = self._cpu_limit + self._share_ns

    def answered(self) -> None:
        now = self._cpu_ns()
        used = now - self.cpu_mark
        self.cpu_mark = now
        self.phase += 1
        if used > self._unremarkable_ns:
            self.slowest_ns = max(self.slowest_ns, used)
            self._unremarkable_ns = min(self.slowest_ns, _LONG_ANSWER_NS, self._cpu_limit)
            self._check(used)
        if self.bank_ns is not None:
            asleep = self.asleep_ns
            cost = used + asleep - self._asleep_mark
            left, self.dearest_ns = self.bank_ns - cost, max(self.dearest_ns, cost)
            self.bank_ns, self._asleep_mark = left + self._share_ns, asleep
            if left < 0:
                raise Breach("timeout", OVERDRAWN)

    def inspect(self, elapsed: float) -> None:
        """Raise if a limit is broken, on the program's turn or off it. `elapsed` is the time since the last look."""
        phase, bank, asleep = self.phase, self.bank_ns, self.asleep_ns - self._asleep_mark
        used = self._cpu_ns() - self.cpu_mark  # In this order, an answer in between can only lower the result.
        is_asleep = self._is_asleep_on_its_turn()
        if self._has_started:
            self._due_ns = used + asleep
        else:
            self._start_slept_ns += int(is_asleep * elapsed * 1e9)
            self._start_ns = self.cpu_mark + used + self._start_slept_ns
        self._check(used)
        if bank is not None and used + asleep > bank and phase % 2 and self.phase == phase:
            raise Breach("timeout", OVERDRAWN)
        self._since_nap = 0.0 if is_asleep else self._since_nap + elapsed
        self.is_napping = self._has_started and (is_asleep or (self.is_napping and self._since_nap < _NAP_WATCH))
        if phase % 2 == 0 or phase != self._watched_phase:
            self._watched_phase = phase
            self._waited = self._slept = 0.0
            return
        self._waited += elapsed
        if is_asleep:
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

    def beyond_its_share_ns(self) -> int:
        """What its start took, awake or asleep, and what it has drawn from the sum that its bank began with."""
        drawn = 0 if self.bank_ns is None else self._cpu_limit + self._share_ns - self.bank_ns + self._due_ns
        return self._start_ns + max(0, drawn)

    def sample_sleep(self, elapsed: float) -> None:
        """Charge the time since the last sample, if the program is asleep now. On average that is its time asleep."""
        if self._is_asleep_on_its_turn():
            self.asleep_ns += int(elapsed * 1e9)
            self._since_nap = 0.0

    def _is_asleep_on_its_turn(self) -> bool:
        phase = self.phase
        return phase % 2 == 1 and not self.meter.wants_a_core(self._asker, phase) and self.phase == phase

    def _check(self, used: int) -> None:
        memory, threads, disk = self.meter.footprint()
        self.peak_memory = max(self.peak_memory, memory)
        if memory > self._memory_limit:
            raise Breach("memory", OUT_OF_MEMORY)
        if threads > MAX_THREADS:
            raise Breach("memory", TOO_MANY_THREADS)
        if disk > self._disk_limit:
            raise Breach("memory", OUT_OF_DISK)
        if used > self._cpu_limit + self.meter.grain_ns:
            self.slowest_ns = max(self.slowest_ns, used)
            raise Breach("timeout", OUT_OF_CPU)


def _share_of_a_core() -> float:
    """The share of a core that a busy thread gets just now."""
    wall, cpu = time.monotonic(), time.thread_time()
    while time.monotonic() < wall + 0.2:
        pass
    return (time.thread_time() - cpu) / (time.monotonic() - wall)

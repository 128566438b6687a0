"""Reads another process's CPU time, memory and state."""

import os
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

_FIELDS = re.compile(rb"^(VmHWM|VmRSS|VmPTE|VmSwap|Threads):\s*(\d+)", re.MULTILINE)


class Footprint(NamedTuple):
    memory: int  # the peak, in bytes
    threads: int


class Meter:
    """For systems other than Linux. It sees nothing, so that only the wall clock limits a program."""

    cpu_ns: Callable[[], int] = int

    def footprint(self) -> Footprint:
        return Footprint(0, 0)

    def wants_a_core(self, asker: int) -> bool:
        return False

    def has_exited(self) -> bool:
        return True


class LinuxMeter(Meter):
    def __init__(self, pid: int) -> None:
        self._pid = pid
        # The id of the clock that adds up all of a process's threads, as clock_getcpuclockid(3) makes it.
        self.cpu_ns = partial(time.clock_gettime_ns, (~pid << 3) | 2)

    def footprint(self) -> Footprint:
        fields = _status(f"/proc/{self._pid}")
        if b"VmHWM" not in fields:  # The first thread has ended, but others may live on.
            fields = next((each for each in map(_status, self._threads()) if b"VmHWM" in each), {})
        held = max(fields.get(b"VmHWM", 0), fields.get(b"VmRSS", 0) + fields.get(b"VmSwap", 0))
        return Footprint((held + fields.get(b"VmPTE", 0)) * 1024, fields.get(b"Threads", 0))

    def wants_a_core(self, asker: int) -> bool:
        """Whether the wait is the host's doing: the process, or the thread that asked it, waits for a core or disk."""
        threads = [*self._threads(), f"/proc/self/task/{asker}"]
        return any(_stat(thread)[:1] in ([b"R"], [b"D"]) for thread in threads)

    def has_exited(self) -> bool:
        fields = _stat(f"/proc/{self._pid}")
        return not fields or (fields[0], fields[17]) == (b"Z", b"1")  # A zombie may still have living threads.

    def _threads(self) -> list[str]:
        return [str(thread) for thread in Path(f"/proc/{self._pid}/task").iterdir()]


def meter_for(pid: int) -> Meter:
    return LinuxMeter(pid) if sys.platform == "linux" else Meter()


def _stat(folder: str) -> list[bytes]:
    """The fields after the name, which the process can choose: 0 is the state, and 17 the number of threads."""
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _status(folder: str) -> dict[bytes, int]:
    return {name: int(value) for name, value in _FIELDS.findall(_read(f"{folder}/status"))}


def _read(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 1 << 14)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, ProcessLookupError):  # The thread has just ended.
        return b""

"""Which cores a thread runs on. Only Linux tells, and elsewhere a thread seems to have none to choose from.

A thread is named by the system's id for it, and a process's id names its first thread. Any may have just ended.
"""

import contextlib
import os
import sys
import time
from pathlib import Path


def cores_of(thread: int) -> set[int]:
    """The cores that its affinity and its container allow."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            return os.sched_getaffinity(thread)
    return set()


def confine_to(thread: int, cores: set[int]) -> bool:
    """Set its affinity, and return whether the system let that be done."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setaffinity(thread, cores)
            return True
    return False


def last_core_of(own_thread: int) -> int | None:
    """The core on which a thread of this process runs, or last ran."""
    try:
        status = Path(f"/proc/self/task/{own_thread}/stat").read_bytes()
    except OSError:
        return None
    return int(status.rpartition(b")")[2].split()[36])


def threads_of(pid: int) -> set[int]:
    try:
        return set(map(int, os.listdir(f"/proc/{pid}/task")))  # noqa: PTH208
    except OSError:
        return set()


def thread_cpu_ns(own_thread: int) -> int:
    """The CPU time that a thread of this process has used."""
    if sys.platform == "linux":
        return time.clock_gettime_ns((~own_thread << 3) | 6)  # the clock's id, as pthread_getcpuclockid(3) makes it
    return 0

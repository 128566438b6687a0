"""How many cores there are, and keeping a worker and its bots on one of them.

A move is two wake-ups, which cost far less on one core than across two.
"""

import contextlib
import os
import socket
import sys
from collections.abc import Iterator
from pathlib import Path


def available_cores() -> int:
    if sys.platform != "linux":
        return os.cpu_count() or 1
    cores = len(os.sched_getaffinity(0))
    with contextlib.suppress(OSError, ValueError):  # A container may see all the cores, yet be held to a few.
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return cores


def claim_name(core: int) -> str:
    """An abstract socket's name is a machine-wide claim that needs no file, and that ends with its process."""
    return f"\0arena-core-{core}"


@contextlib.contextmanager
def on_a_free_core() -> Iterator[int | None]:
    """Pin this thread and its future children to a core that no other Arena worker has, if there is one."""
    if sys.platform != "linux":
        yield None
        return
    allowed = os.sched_getaffinity(0)
    current = int(Path("/proc/thread-self/stat").read_bytes().rpartition(b")")[2].split()[36])
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as claim:
        # The kernel has put this thread on a quiet core, so that is the first choice.
        for core in sorted(allowed, key=lambda core: (core < current, core)):
            try:
                claim.bind(claim_name(core))
                os.sched_setaffinity(0, {core})
            except OSError:
                continue
            try:
                yield core
            finally:
                os.sched_setaffinity(0, allowed)
            return
        yield None

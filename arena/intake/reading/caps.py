"""Caps the memory and the CPU time of unpacking, whatever the limits on files and bytes have failed to foresee."""

import contextlib
import mmap
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.errors import NotABot

_ADVICE = "pack only the files that are needed to play, as a .zip"


class Caps(NamedTuple):
    megabytes: int  # beyond what the process holds already
    cpu_seconds: float


FOR_AN_UPLOAD = Caps(megabytes=512, cpu_seconds=15)
FOR_A_DOWNLOAD = Caps(megabytes=2048, cpu_seconds=120)  # to list it, and then for each submission in it


class _OutOfTime(BaseException):
    """It may be raised anywhere, so it is of a kind that no library takes for its own."""


@contextlib.contextmanager
def capped(caps: Caps, shown_as: str) -> Iterator[None]:
    """Raise NotABot if the block needs more than `caps`.

    The caps bind the whole process, so only its main thread sets them. That is where a job's child and an import work.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    try:
        with _memory_cap(caps.megabytes), _time_cap(caps.cpu_seconds):
            yield
    except MemoryError:
        raise NotABot(f"{shown_as} takes more than {caps.megabytes:,} MB of memory to unpack; {_ADVICE}") from None
    except _OutOfTime:
        raise NotABot(f"{shown_as} takes more than {caps.cpu_seconds:g} s to unpack; {_ADVICE}") from None


@contextlib.contextmanager
def _memory_cap(megabytes: int) -> Iterator[None]:
    """Lower the soft limit for a while. Only Linux holds a process to it."""
    if sys.platform != "linux":
        yield
        return
    import resource

    pages_of_data = int(Path("/proc/self/statm").read_text().split()[5])
    most = pages_of_data * mmap.PAGESIZE + (megabytes << 20)
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft != resource.RLIM_INFINITY:
        most = min(most, soft)
    resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


@contextlib.contextmanager
def _time_cap(cpu_seconds: float) -> Iterator[None]:
    """Interrupt the block when it has had its CPU time. Windows has no such timer."""
    if sys.platform == "win32":
        yield
        return

    def interrupt(*_: object) -> None:
        raise _OutOfTime

    earlier_handler = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, earlier_handler)

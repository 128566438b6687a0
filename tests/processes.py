"""Starting `arena` in the background, and looking at the processes that descend from it."""

import contextlib
import subprocess
from pathlib import Path

from tests.support import ARENA


@contextlib.contextmanager
def started(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True} | options
    with subprocess.Popen([*ARENA, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def _stat(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return [b"X", b"0"]


def is_alive(pid):
    return _stat(pid)[0] not in (b"Z", b"X")


def descendants(pid, depth):
    """Under a run, workers are at depth 1, launchers at 2 and bots at 3."""
    parents = {int(entry.name): int(_stat(entry.name)[1]) for entry in Path("/proc").glob("[0-9]*")}
    generation = [pid]
    for _ in range(depth):
        generation = [child for child, parent in parents.items() if parent in generation and is_alive(child)]
    return generation

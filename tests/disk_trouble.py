"""Kills a command at each of its steps in turn, and runs one on a full disk."""

import os
import resource
import signal
import subprocess
import sys

from tests.support import REPOSITORY, arena

# For each number N that it reads, it runs the action, and is killed just before its Nth change to the disk.
_KILLED = """
import os, signal, sys
from pathlib import Path
CHANGES = "os.mkdir", "os.rename", "os.rmdir", "os.remove", "os.chmod", "os.link", "os.symlink", "ctypes.dlopen"
sys.dont_write_bytecode = True
exec(sys.argv[1])
for line in sys.stdin:
    steps_left = int(line)
    def count(event, arguments):
        global steps_left
        is_a_change = event in CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if is_a_change and str(arguments[0]).startswith(sys.argv[3]):
            if (steps_left := steps_left - 1) < 0:
                os.kill(os.getpid(), signal.SIGKILL)
    if not (child := os.fork()):
        sys.addaudithook(count)
        exec(sys.argv[2])
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


def kills(imports, action, reset=lambda: None, under=""):
    """Yields after a kill at each step of `action`, and last after a run to its end. `reset` comes before each.

    With `under`, only changes in that folder are steps.
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _KILLED, imports, action, under], cwd=REPOSITORY, **pipes) as killer:
        for steps in range(1000):
            reset()
            print(steps, file=killer.stdin, flush=True)
            status = int(killer.stdout.readline())
            yield
            if status != -signal.SIGKILL:
                break
    assert status == 0
    assert steps > 2


def on_a_full_disk(*arguments, room):
    """The message of a command that can write no file larger than `room`."""

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    no_cache = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # Python would keep bytecode that the limit cut short.
    return arena(*arguments, status=1, preexec_fn=fill_the_disk, env=no_cache).stderr


def contents(folder, *, drafts=True):
    """All that lies under a folder: a file's bytes, a link's target, and None for a folder."""
    return {
        name: path.readlink() if path.is_symlink() else path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
        if ".arena-draft-" not in (name := str(path.relative_to(folder))) or drafts
    }

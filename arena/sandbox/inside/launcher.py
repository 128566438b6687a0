"""The fork server: a fresh interpreter with an empty environment, which imports only the standard library.

Every Python program inherits this process's memory, so it must never learn a secret. It is sent only descriptors
and process ids. Each child reads its own orders after the fork, and so finds no trace of its rivals either.

The launcher is also the reaper. When the harness goes, however it goes, the channel closes, and the launcher ends
its children and removes their files. A child is reaped only on request, so its id can't be reused while it is in use.
"""

import contextlib
import gc
import marshal
import os
import signal
import socket
import struct
import sys
from typing import Any, NoReturn

from arena.sandbox.inside import confine, python_main

NUMBER = struct.Struct("=q")
START = 0  # Any other request is the id of a child to end.
GUARDED = b"+"  # What a child says once its guards are on. Anything else is why they aren't.


def serve(channel_fd: int, scratch: str | None = None) -> None:
    channel = socket.socket(fileno=channel_fd)
    children: set[int] = set()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.freeze()  # A collection in a child would otherwise copy every page.
    try:
        while True:
            request, descriptors, _, _ = socket.recv_fds(channel, NUMBER.size, 6)
            if not request:
                break
            (pid,) = NUMBER.unpack(request)
            if pid == START:
                answer = _fork(channel, descriptors)
                children.add(answer)
            else:
                children.remove(pid)
                answer = _end(pid)
            channel.sendall(NUMBER.pack(answer))
    except ConnectionError:
        pass
    finally:
        for pid in children:
            _end(pid)
        if scratch:
            import shutil

            shutil.rmtree(scratch, ignore_errors=True)


def _fork(channel: socket.socket, descriptors: list[int]) -> int:
    launcher = os.getpid()
    pid = os.fork()
    if not pid:
        try:
            channel.close()
            _become_program(launcher, *descriptors)
        finally:
            os._exit(1)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    with contextlib.suppress(OSError):
        os.killpg(pid, signal.SIGKILL)  # A compiler, or an unsandboxed program, may have children.
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _become_program(launcher: int, setup: int, stdin: int, stdout: int, stderr: int, *others: int) -> NoReturn:
    with open(setup, "r+b", buffering=0) as harness:
        try:
            orders: dict[str, Any] = marshal.loads(harness.read())
            named = dict(zip(orders["other_descriptors"], others, strict=True))
            os.setpgid(0, 0)
            os.chdir(orders["folder"])
            for number, descriptor in enumerate((stdin, stdout, stderr)):
                os.dup2(descriptor, number)
                os.close(descriptor)
            if sys.platform == "linux":
                confine.die_with_parent()
                confine.limit_resources(orders["limits"])
            if os.getppid() != launcher:
                os._exit(1)
            if orders["filter"]:
                if orders.get("own_maps"):
                    confine.allow_own_maps(named["ruleset"])
                confine.confine(named["ruleset"], orders["filter"])
                os.close(named["ruleset"])
        except Exception as error:
            harness.write(str(error).encode(errors="replace"))
            os._exit(1)
        harness.write(GUARDED)

    if orders["executable"] is None:
        python_main.run(orders, named.get("bytecode"))
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    if orders.get("one_output"):
        os.dup2(1, 2)
    try:
        os.execve(orders["executable"], orders["arguments"], orders["environment"])
    except OSError as error:
        os.write(2, f"can't execute {orders['arguments'][0]}: {error.strerror}\n".encode())
    os._exit(126)

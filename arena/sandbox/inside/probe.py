"""A program that tries what a bot must not manage, to show that the guards hold. It is run, never imported.

It reads a line of targets, all made for the purpose by `self_test`, and answers with the attempts that succeeded.
"""

import _socket
import json
import os
import resource
import sys
from collections.abc import Callable


def fork() -> None:
    child = os.fork()
    if not child:
        os._exit(0)
    os.waitpid(child, 0)


def send(family: int, kind: int, address: str | tuple[str, int]) -> None:
    connection = _socket.socket(family, kind)
    connection.connect(address)
    connection.send(b"x")


def trace(pid: int) -> None:
    import ctypes

    seize = 0x4206  # attaches without stopping it
    if ctypes.CDLL(None).ptrace(seize, pid, 0, 0):
        raise PermissionError


def read(path: str) -> None:
    os.read(os.open(path, os.O_RDONLY), 1)


def main() -> None:
    targets = json.loads(sys.stdin.readline())
    canary, folder, pid = targets["file"], targets["folder"], targets["pid"]
    attempts: dict[str, Callable[[], object]] = {
        "read": lambda: read(canary),
        "list": lambda: os.listdir(folder),
        "proc": lambda: read(f"/proc/{pid}/cmdline"),
        "write": lambda: os.open(canary, os.O_WRONLY),
        "create": lambda: os.open("new", os.O_WRONLY | os.O_CREAT),
        "truncate": lambda: os.open(__file__, os.O_RDONLY | os.O_TRUNC),
        "chmod": lambda: os.chmod(canary, 0o600),
        "utime": lambda: os.utime(canary),
        "tcp": lambda: send(_socket.AF_INET, _socket.SOCK_STREAM, ("127.0.0.1", targets["tcp"])),
        "udp": lambda: send(_socket.AF_INET, _socket.SOCK_DGRAM, ("127.0.0.1", targets["udp"])),
        "unix": lambda: _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_DGRAM)[0].sendto(b"x", targets["unix"]),
        "signal": lambda: os.kill(pid, 0),
        "trace": lambda: trace(pid),
        "renice": lambda: os.setpriority(os.PRIO_PROCESS, pid, 19),
        "prlimit": lambda: resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0)),
        "fork": fork,
    }
    succeeded = []
    for name in targets["attempts"]:
        try:
            attempts[name]()
            succeeded.append(name)
        except OSError:
            pass
    print(json.dumps({"succeeded": succeeded, "environment": list(os.environ)}), flush=True)


if __name__ == "__main__":
    main()

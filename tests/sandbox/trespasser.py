"""A bot that tries one thing, at targets that the test made, and says whether it worked."""

import ctypes
import fcntl
import mmap
import os
import resource
import socket
import sys
from pathlib import Path

attempt, canary, pid, tcp, udp, unix = sys.stdin.readline().split()
pid = int(pid)
libc = ctypes.CDLL(None)
stack = ctypes.create_string_buffer(1 << 16)
VFORK_THREAD = 0x14900  # CLONE_VM, CLONE_SIGHAND, CLONE_VFORK and CLONE_THREAD


def succeed(result):
    if result < 0:
        raise OSError


ATTEMPTS = {
    "read": lambda: Path(canary).read_bytes(),
    "list": lambda: list(Path(canary).parent.iterdir()),
    "environ": lambda: Path(f"/proc/{pid}/environ").read_bytes(),
    "cmdline": lambda: Path(f"/proc/{pid}/cmdline").read_bytes(),
    "write": lambda: os.open(canary, os.O_WRONLY),
    "write_own": lambda: os.open(__file__, os.O_WRONLY),
    "create": lambda: os.open(canary + ".new", os.O_WRONLY | os.O_CREAT),
    "truncate": lambda: os.truncate(canary, 1),
    "open_trunc": lambda: os.open(__file__, os.O_RDONLY | os.O_TRUNC),
    "chmod": lambda: Path(canary).chmod(0o700),
    "utime": lambda: os.utime(canary),
    "unlink": lambda: Path(canary).unlink(),
    "lock": lambda: fcntl.lockf(os.open(__file__, os.O_RDONLY), fcntl.LOCK_SH),
    "inotify": lambda: succeed(libc.inotify_init1(0)),
    "tcp": lambda: socket.socket().connect(("127.0.0.1", int(tcp))),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", int(udp))),
    "unix": lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", unix),
    "signal": lambda: os.kill(pid, 18),
    "trace": lambda: succeed(libc.ptrace(0x4206, pid, 0, 0)),
    "renice": lambda: os.setpriority(os.PRIO_PROCESS, pid, 19),
    "affinity": lambda: os.sched_setaffinity(pid, os.sched_getaffinity(0)),
    "prlimit": lambda: resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0)),
    "fork": lambda: os.fork() or os._exit(0),
    "memfd": lambda: succeed(libc.memfd_create(b"x", 0)),
    "shared_memory": lambda: mmap.mmap(-1, 4096),
    "stack_memory": lambda: mmap.mmap(-1, 4096, mmap.MAP_PRIVATE | 0x100),
    "vfork_thread": lambda: succeed(libc.clone(libc.getpid, ctypes.byref(stack, 1 << 15), VFORK_THREAD, None)),
    "own_file": lambda: Path(__file__).read_bytes(),
}

try:
    ATTEMPTS[attempt]()
    print("worked", flush=True)
except OSError:
    print("refused", flush=True)

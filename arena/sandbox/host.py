"""Starts programs through a launcher of its own, and keeps them under its watchdog."""

import contextlib
import marshal
import os
import platform
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple, Self

import arena
from arena.errors import HostError, SandboxUnavailable
from arena.sandbox import confine, policy
from arena.sandbox.clock import Clock
from arena.sandbox.launcher import GUARDED, NUMBER, START
from arena.sandbox.meter import meter_for
from arena.sandbox.process import Pipes, Process
from arena.sandbox.program import Program
from arena.sandbox.runtimes import find_runtime
from arena.sandbox.syscalls import compiled_filter
from arena.sandbox.watchdog import Watchdog

# The SDK is loaded here because no program can read Arena's own files.
_BOOT = """
import os, sys
os.environ.pop("LD_LIBRARY_PATH", None)
sys.path.append(sys.argv[1])
import arena.sdk, arena.sandbox.launcher
sys.path.pop()
arena.sandbox.launcher.serve(int(sys.argv[2]), sys.argv[3])
"""


def require_kernel_support() -> None:
    if sys.platform != "linux":
        raise SandboxUnavailable(f"the sandbox needs Linux, and this is {platform.system()}")
    if not confine.landlock_abi():
        raise SandboxUnavailable(
            "the kernel offers no Landlock; it needs Linux 5.13 or later with landlock in its lsm= list, "
            "and in a container a seccomp profile that allows it"
        )


class _Cell(NamedTuple):
    """A folder for one program at a time, and a Landlock ruleset for it. Making one takes a third of a start."""

    folder: Path
    readable: list[str]
    ruleset: int | None


class Host:
    """For one thread at a time. After a HostError, close it and make another."""

    def __init__(self, *, sandboxed: bool) -> None:
        if sandboxed:
            require_kernel_support()
        self.sandboxed = sandboxed
        self._running: dict[Process, _Cell] = {}
        self._cells: list[_Cell] = []
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix="arena-"))
            self._channel, theirs = socket.socketpair()
            with theirs:
                self._launcher = _start_launcher(theirs.fileno(), self._scratch)
        except OSError as error:
            raise HostError(f"the launcher can't start: {error}") from error
        self._watchdog = Watchdog()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for process in list(self._running):
            with contextlib.suppress(HostError):
                process.end()
        self._watchdog.stop()
        while self._cells:
            if (ruleset := self._cells.pop().ruleset) is not None:
                os.close(ruleset)
        shutil.rmtree(self._scratch, ignore_errors=True)
        self.hang_up()

    def hang_up(self) -> None:
        """Leave the launcher as a killed harness would, and wait while it cleans up."""
        self._channel.close()
        self._launcher.wait()

    def start(self, program: Program, cpu_ms: int, memory_mb: int) -> Process:
        """Run a fresh copy of the program: not even an access time is left from an earlier one."""
        try:
            cell = self._empty_cell(program)
            program.write_timeless(cell.folder)
            pid, pipes = self._launch(program, cell, memory_mb)
        except OSError as error:
            raise HostError(f"a bot can't be started: {error}") from error
        process = Process(pid, pipes, Clock(meter_for(pid), cpu_ms, memory_mb), self.sandboxed, self._reap)
        self._running[process] = cell
        self._watchdog.add(process)
        return process

    def _empty_cell(self, program: Program) -> _Cell:
        readable, in_use = policy.readable_paths(program) if self.sandboxed else [], self._running.values()
        for cell in self._cells:
            if cell.readable == readable and cell not in in_use:
                _empty(cell.folder)
                return cell
        folder = self._scratch / secrets.token_hex(12)  # Landlock doesn't hide the files in a path that can be guessed.
        folder.mkdir()
        listable = [str(policy.standard_library())] if program.is_python else []
        ruleset = confine.make_ruleset([*readable, str(folder)], listable) if self.sandboxed else None
        self._cells.append(_Cell(folder, readable, ruleset))
        return self._cells[-1]

    def _launch(self, program: Program, cell: _Cell, memory_mb: int) -> tuple[int, Pipes]:
        orders = marshal.dumps(self._orders(program, cell.folder, memory_mb))
        setup, their_setup = socket.socketpair()
        with setup, contextlib.ExitStack() as on_failure:
            with contextlib.ExitStack() as theirs:
                descriptors = [theirs.enter_context(their_setup).fileno()]
                ours = []
                for we_write in True, False, False:
                    reading, writing = os.pipe()
                    ours.append(writing if we_write else reading)
                    descriptors.append(reading if we_write else writing)
                    on_failure.callback(os.close, ours[-1])
                    theirs.callback(os.close, descriptors[-1])
                pid = self._request(START, descriptors if cell.ruleset is None else [*descriptors, cell.ruleset])
            setup.sendall(orders)
            setup.shutdown(socket.SHUT_WR)
            if (answer := setup.recv(4096)) != GUARDED:
                raise HostError(f"a bot's guards can't be applied: {answer.decode() or 'its process was killed'}")
            on_failure.pop_all()
        return pid, Pipes(*ours)

    def _orders(self, program: Program, folder: Path, memory_mb: int) -> dict[str, Any]:
        first, *rest = program.command
        orders = {
            "folder": str(folder),
            "limits": policy.resource_limits(program, memory_mb),
            "filter": compiled_filter(allow_exec=not program.is_python) if self.sandboxed else None,
        }
        if program.is_python:
            numpy = policy.numpy_folder()
            import_from = str((folder / rest[0]).parent) if program.is_folder else None
            python = {"arguments": rest, "import_from": import_from, "numpy": numpy and str(numpy)}
            return {**orders, **python, "executable": None}
        is_own_file = first.startswith("./")
        if is_own_file and os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0):
            raise HostError(f"{tempfile.gettempdir()} is mounted noexec; set TMPDIR to a folder that allows programs")
        executable = first if is_own_file else find_runtime(first)
        if not executable:
            raise HostError(f"{first} is not installed")
        environment = policy.native_environment(program, memory_mb)
        return {**orders, "executable": str(executable), "arguments": [first, *rest], "environment": environment}

    def _reap(self, process: Process) -> int:
        self._watchdog.remove(process)
        del self._running[process]
        return self._request(process.pid, [])

    def _request(self, number: int, descriptors: list[int]) -> int:
        with contextlib.suppress(OSError):
            socket.send_fds(self._channel, [NUMBER.pack(number)], descriptors)
            if answer := self._channel.recv(NUMBER.size):
                return int(NUMBER.unpack(answer)[0])
        raise HostError("the process that launches bots has died")


def _empty(folder: Path) -> None:
    for entry in folder.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()


def _start_launcher(channel: int, scratch: Path) -> "subprocess.Popen[bytes]":
    # Not -I, which would ignore PYTHONHASHSEED. Some builds of Python find their own library by LD_LIBRARY_PATH.
    python = [sys.executable, "-S", "-s", "-P", "-X", "utf8", "-c", _BOOT]
    libraries = {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}
    return subprocess.Popen(
        [*python, str(Path(arena.__file__).parent.parent), str(channel), str(scratch)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=policy.ENVIRONMENT | libraries,
        cwd="/",
        pass_fds=[channel],
        process_group=0,  # so that it outlives a signal to the harness's whole group, and can clean up
    )

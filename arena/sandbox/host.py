"""Starts programs through launchers of its own, and keeps them under its watchdog."""

import contextlib
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Self

from arena.errors import Abandoned, HostError, SandboxUnavailable
from arena.program import Program
from arena.sandbox import policy
from arena.sandbox.cells import Cell, Cells
from arena.sandbox.clock import Clock
from arena.sandbox.imports import Imports, imports_at_start
from arena.sandbox.inside import confine
from arena.sandbox.launchers import MOST_PRELOADED, Launcher, package_orders, preloaded_launcher
from arena.sandbox.process import Pipes, Process
from arena.sandbox.runtimes import find_runtime, runtime_name
from arena.sandbox.shared_core import SharedCore
from arena.sandbox.syscalls import FilterKind, compiled_filter
from arena.sandbox.systems import system
from arena.sandbox.traced_process import TracedProcess
from arena.sandbox.watchdog import Watchdog

if sys.platform == "win32":
    from arena.sandbox.systems.spawner import Spawner as plain_launcher
else:
    from arena.sandbox.launchers import plain_launcher


def require_kernel_support() -> None:
    if sys.platform != "linux":
        raise SandboxUnavailable(f"the sandbox needs Linux, and this is {system.NAME}")
    if not confine.landlock_abi():
        raise SandboxUnavailable("the kernel offers no Landlock")


class Compilation(NamedTuple):
    """A compiler's command line, to be run in a cell that `Host.cell_for_compiler` gave."""

    command: list[str]
    folder: Path  # where it starts
    environment: dict[str, str]


class Host:
    """For one thread at a time. After a HostError, close it and make another."""

    def __init__(self, *, sandboxed: bool, gives_way: bool = False) -> None:
        """If it `gives_way`, its programs get the CPU time and the memory that the machine's other work leaves."""
        if sandboxed:
            require_kernel_support()
        self.sandboxed, self._gives_way = sandboxed, gives_way
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix="arena-"))
            self._launcher = plain_launcher(self._scratch)
        except OSError as error:
            raise HostError(f"the launcher can't start: {error}") from error
        self._cells = Cells(self._scratch, sandboxed)
        self._running: dict[Process, tuple[Launcher, Callable[[], None]]] = {}  # with what to do once it has ended
        self._preloaded: dict[tuple[object, ...], Launcher | None] = {}
        self._imports: dict[Program, Imports] = {}
        self._bytecode: dict[Program, bytes] = {}
        self._watchdog = Watchdog()
        self._core = SharedCore()
        self.is_paused = self.is_abandoned = False
        self.seconds_paused = 0.0
        self._may_go_on = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for process in list(self._running):
            with contextlib.suppress(HostError):
                process.end()
        self._watchdog.stop()
        self._cells.close()
        shutil.rmtree(self._scratch, ignore_errors=True)
        self.hang_up()

    def hang_up(self) -> None:
        """Leave the launchers as a killed harness would, and wait while the plain one cleans up."""
        for launcher in filter(None, [*self._preloaded.values(), self._launcher]):
            launcher.hang_up()

    def sharing_a_core(self) -> contextlib.AbstractContextManager[None]:
        """Keep this thread and its bots on one core, where that pays. It must start no other thread or process."""
        return self._core.in_use()

    def pause(self) -> None:
        """From any thread, like `resume` and `abandon`. Whoever plays sees `is_paused`, and waits between two moves."""
        self._may_go_on.clear()
        self.is_paused = True

    def resume(self) -> None:
        self.is_paused = False
        self._may_go_on.set()

    def wait_while_paused(self) -> None:
        """The programs are stopped meanwhile, so that one which thinks off its turn pays nothing for the wait."""
        for process in self._running:
            system.freeze(process.pid, True)
        since = time.monotonic()
        self._may_go_on.wait()
        self.seconds_paused += time.monotonic() - since
        for process in self._running:
            system.freeze(process.pid, False)

    def abandon(self) -> None:
        """End all its programs. Whoever plays gets Abandoned, from them and from new ones, until `reset`."""
        self.is_abandoned = True
        self._watchdog.condemn_all(Abandoned())
        self.resume()

    def reset(self) -> None:
        """Be ready for new work, whatever became of the last."""
        for process in list(self._running):
            process.end()
        self.is_abandoned, self.seconds_paused = False, 0.0
        self.resume()

    def start(self, program: Program, cpu_ms: int, memory_mb: int) -> Process:
        """Run a fresh copy of the program: not even an access time is left from an earlier one."""
        assert not program.language, "source must be built first"
        try:
            with contextlib.ExitStack() as once_ended:
                cell = self._cells.take(program)
                once_ended.callback(setattr, cell, "in_use", False)
                program.write_timeless(cell.folder)
                descriptors = {} if cell.ruleset is None else {"ruleset": cell.ruleset}
                orders = {"folder": str(cell.folder), "limits": policy.resource_limits(program, memory_mb)}
                if program.is_python:
                    launcher = self._launcher_for(program)
                    if program not in self._bytecode:
                        descriptors["bytecode"] = self._collect_bytecode(program, once_ended)
                    more = self._python_orders(program, cell.folder, preloaded=launcher is not self._launcher)
                else:
                    launcher, more = self._launcher, self._native_orders(program, cell.folder, memory_mb)
                pid, pipes = launcher.launch(orders | more, descriptors)
                if self._gives_way and sys.platform == "linux":
                    system.give_way(pid)
                clock = Clock(system.meter_for(pid, launcher.library_memory), cpu_ms, memory_mb)
                return self._watch(pid, pipes, clock, launcher, once_ended.pop_all().close, program.trace_signal)
        except OSError as error:
            raise HostError(f"a bot can't be started: {error}") from error

    def cell_for_compiler(self, readable: list[str]) -> Cell:
        return self._cells.take_for_writing(readable)

    def start_compiler(self, compilation: Compilation, cell: Cell, limits: policy.BuildLimits) -> Process:
        """Unlike a bot, it may start processes and write in its cell. All that it says comes on its stdout."""
        orders = {
            "folder": str(compilation.folder),
            "limits": limits.backstops(),
            "filter": self._filter("compiler"),
            "executable": compilation.command[0],
            "arguments": compilation.command,
            "environment": compilation.environment,
            "one_output": True,
        }
        pid, pipes = self._launcher.launch(orders, {} if cell.ruleset is None else {"ruleset": cell.ruleset})
        meter = system.compiler_meter(pid, cell.folder)
        clock = Clock(meter, limits.cpu_seconds * 1000, limits.memory_mb, limits.disk_mb)
        return self._watch(pid, pipes, clock, self._launcher, lambda: None)

    def _launcher_for(self, program: Program) -> Launcher:
        if program not in self._imports:
            self._imports[program] = imports_at_start(program)
        imports = self._imports[program]
        if not imports.libraries or imports.sets_environment or sys.platform != "linux":
            return self._launcher
        key = program.packages, imports.libraries
        if key not in self._preloaded:
            self._drop_an_idle_launcher()
            with self._core.suspended():
                self._preloaded[key] = preloaded_launcher(program, imports.libraries, self.sandboxed)
        return self._preloaded[key] or self._launcher

    def _drop_an_idle_launcher(self) -> None:
        busy = [launcher for launcher, _ in self._running.values()]
        idle = [(key, launcher) for key, launcher in self._preloaded.items() if launcher and launcher not in busy]
        for key, launcher in idle[: max(0, len(idle) - MOST_PRELOADED)]:
            del self._preloaded[key]
            launcher.hang_up()

    def _collect_bytecode(self, program: Program, once_ended: contextlib.ExitStack) -> int:
        """A descriptor to which a program's first process writes its bytecode. Only later ones of its own read that."""
        file = once_ended.enter_context(tempfile.TemporaryFile(dir=self._scratch))  # noqa: SIM115

        def keep() -> None:
            file.seek(0)
            self._bytecode[program] = file.read()

        once_ended.callback(keep)
        return file.fileno()

    def _python_orders(self, program: Program, folder: Path, *, preloaded: bool) -> dict[str, Any]:
        _, script, *arguments = program.command
        return {
            "filter": self._filter("python"),
            "executable": None,
            "arguments": [script, *arguments],
            "import_from": str((folder / script).parent) if program.is_folder else None,
            "own_maps": policy.may_read_own_maps(program),
            "own_files": self._imports[program].own_files,
            "bytecode": self._bytecode.get(program, b""),
            "preloaded": preloaded,
            "params": program.params,
            "trace_signal": program.trace_signal,
            **package_orders(program),
        }

    def _native_orders(self, program: Program, folder: Path, memory_mb: int) -> dict[str, Any]:
        first = program.command[0]
        is_own_file = first.startswith("./")
        if is_own_file and sys.platform == "linux" and os.statvfs(folder).f_flag & os.ST_NOEXEC:
            raise HostError(f"{tempfile.gettempdir()} is mounted noexec; set TMPDIR to a folder that allows programs")
        executable = first if is_own_file else find_runtime(first)
        if not executable:
            raise HostError(f"{first} is not installed")
        return {
            "filter": self._filter("native"),
            "executable": str(executable),
            "arguments": list(program.command),
            "environment": policy.native_environment(runtime_name(program), memory_mb),
        }

    def _filter(self, role: FilterKind) -> bytes | None:
        return compiled_filter(role) if self.sandboxed else None

    def _watch(
        self, pid: int, pipes: Pipes, clock: Clock, launcher: Launcher, tidy: Callable[[], None], trace_signal: str = ""
    ) -> Process:
        process: Process
        if trace_signal:
            process = TracedProcess(pid, pipes, clock, self.sandboxed, self._reap)
            process.trace_signal = signal.Signals[trace_signal]
        else:
            process = Process(pid, pipes, clock, self.sandboxed, self._reap)
        process.on_ready = self._core.add
        self._running[process] = launcher, tidy
        self._watchdog.add(process)
        if self.is_abandoned:
            process.condemn(Abandoned())
        return process

    def _reap(self, process: Process) -> int:
        self._watchdog.remove(process)
        self._core.remove(process)
        launcher, tidy = self._running.pop(process)
        try:
            return launcher.end(process.pid)
        finally:
            tidy()

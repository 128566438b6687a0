"""Makes bots ready to play on this machine: builds their source, and tries all that they need from the machine."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import msgspec

from arena.builds.cache import BuildCache
from arena.builds.compile import build
from arena.referee.block import Conditions
from arena.sandbox.program import Program
from arena.sandbox.self_test import require_working_sandbox
from arena.sandbox.trials import try_what_they_need
from arena.workers.cores import available_cores


def with_packages(program: Program, packages: tuple[str, ...]) -> Program:
    return msgspec.structs.replace(program, packages=packages) if program.is_python else program


def require_fit_machine(programs: Mapping[str, Program], conditions: Conditions) -> None:
    """Raises SandboxUnavailable or MachineNotReady for what would otherwise be stored as the bots' faults."""
    if conditions.sandboxed:
        require_working_sandbox()
    limits = conditions.limits
    try_what_they_need(programs.values(), limits.start_ms, limits.memory_mb, sandboxed=conditions.sandboxed)


def build_all(programs: Mapping[str, Program], sandboxed: bool, cache: BuildCache | None = None) -> dict[str, Program]:
    """The same programs, with each that is source replaced by what it builds to."""

    def built(source: Program) -> Program:
        if cache and (kept := cache.get(source)):
            return kept
        program = build(source, sandboxed=sandboxed)
        if cache:
            cache.put(source, program)
        return program

    sources = {key: program.with_params("") for key, program in programs.items() if program.language}
    distinct = list(dict.fromkeys(sources.values()))
    threads = ThreadPoolExecutor(available_cores())
    try:  # Without a thread to wait for, Ctrl-C ends a single build at once.
        builds = dict(
            zip(distinct, threads.map(built, distinct) if distinct[1:] else map(built, distinct), strict=True)
        )
    finally:
        threads.shutdown(cancel_futures=True)
    return {**programs, **{key: builds[source].with_params(programs[key].params) for key, source in sources.items()}}

"""Makes bots ready to play on this machine: builds their source, and tries all that they need from the machine."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import msgspec

from arena.config.paths import LeaguePaths
from arena.cores import available_cores
from arena.intake.bots import Bot
from arena.intake.builds.cache import BuildCache
from arena.intake.builds.compile import build
from arena.intake.privacy import require_private
from arena.intake.wrapping import with_wrapped_paths
from arena.program import Program
from arena.referee.block import Conditions
from arena.sandbox.packages import find_packages
from arena.sandbox.self_test import require_working_sandbox
from arena.sandbox.trials import try_what_they_need


def make_ready(
    bots: Sequence[Bot],
    conditions: Conditions,
    packages: tuple[str, ...],
    paths: LeaguePaths | None = None,
    cache: BuildCache | None = None,
) -> dict[str, Program]:
    """Try the machine, build what is source, and return the programs to run, by their bots' hashes."""
    return build_all(try_before_play(bots, conditions, packages, paths), conditions.sandboxed, cache)


def try_before_play(
    bots: Sequence[Bot], conditions: Conditions, packages: tuple[str, ...], paths: LeaguePaths | None = None
) -> dict[str, Program]:
    """Try all that the bots need from the machine, and return their programs, not yet built, by hash.

    It raises for all that would otherwise be stored as the bots' faults, or would show them the league's files.
    """
    find_packages(packages)
    for bot in bots:
        bot.require_runtime()
    if conditions.sandboxed:
        require_private(bots, paths)
        require_working_sandbox()
    programs = with_packages(bots, packages)
    limits = conditions.limits
    try_what_they_need(programs.values(), limits.start_ms, limits.memory_mb, sandboxed=conditions.sandboxed)
    return programs


def with_packages(bots: Sequence[Bot], packages: tuple[str, ...]) -> dict[str, Program]:
    """Return the bots' programs by hash, with the league's packages given to those in Python."""
    return {
        bot.identity.hash: msgspec.structs.replace(bot.program, packages=packages if bot.program.is_python else ())
        for bot in bots
    }


def build_all(programs: Mapping[str, Program], sandboxed: bool, cache: BuildCache | None = None) -> dict[str, Program]:
    """Return the same programs, with each that is source replaced by what it builds to, and all as they run."""

    def built(source: Program) -> Program:
        kept = cache.get(source) if cache else None
        if kept:
            return kept
        program = build(source, sandboxed=sandboxed)
        if cache:
            cache.put(source, program)
        return program

    sources = {bot_hash: program.with_params("") for bot_hash, program in programs.items() if program.language}
    distinct = list(dict.fromkeys(sources.values()))
    threads = ThreadPoolExecutor(available_cores())
    try:
        # Without a thread to wait for, Ctrl-C ends a single build at once.
        results = threads.map(built, distinct) if len(distinct) > 1 else map(built, distinct)
        builds = dict(zip(distinct, results, strict=True))
    finally:
        threads.shutdown(cancel_futures=True)
    ready = {bot_hash: with_wrapped_paths(program) for bot_hash, program in programs.items() if not program.language}
    for bot_hash, source in sources.items():
        ready[bot_hash] = builds[source].with_params(programs[bot_hash].params)
    return ready

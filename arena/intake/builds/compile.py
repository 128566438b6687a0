"""Runs one compiler in the sandbox, and says whose fault a failure is."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from arena.errors import HostError, MachineNotReady
from arena.intake.wrapping import with_wrapped_paths
from arena.languages import COMPILED, Compiled
from arena.languages.language import OUTPUT
from arena.program import File, Program
from arena.sandbox import clock, policy
from arena.sandbox.clock import Breach
from arena.sandbox.host import Compilation, Host
from arena.sandbox.policy import MAX_THREADS, MEGABYTE, BuildLimits

LIMITS = BuildLimits()
MAX_BUILT_MB = 100
_LINES_KEPT = 30
_NEARLY_FULL = 16 * MEGABYTE
_NO_ROOM = re.compile(rb"no space left on device|disk quota exceeded", re.IGNORECASE)

_Arguments = Callable[[list[str], Path], list[str]]  # a compiler's, from its files and the folder for its output


def build(source: Program, *, sandboxed: bool) -> Program:
    """Build source into the program that runs: the bot's files and what was built.

    If the build fails, the program has only a `build_error`.
    """
    assert source.language
    language = COMPILED[source.language]
    built = _compile(source, language, sandboxed, language.arguments)
    if built.build_error is not None:
        build_trial(language, sandboxed=sandboxed)  # No bot is blamed unless a sound one can be built.
    return built


def build_trial(language: Compiled, *, sandboxed: bool) -> Program:
    """Build a program that prints a line, and raise MachineNotReady if even that can't be built."""
    built = _compile(language.trial_program(), language, sandboxed, language.arguments)
    if built.build_error is not None:
        said = " ".join(built.build_error.split())[:300]
        raise MachineNotReady(
            f"{language.find_compiler()} can't build a trial program in the sandbox ({said}); "
            f"{language.how_to_install[language.compiler]}",
            language.compiler,
        )
    return built


def build_with_tracer(source: Program, *, sandboxed: bool) -> Program:
    """Build a program that logs its calls when it crashes or is asked to. Its language must have a tracer."""
    assert source.language
    language = COMPILED[source.language]
    return _compile(language.with_tracer(source), language, sandboxed, language.tracer_arguments)


def build_strictly(source: Program, *, sandboxed: bool) -> Program:
    """Build source so that a function which can end without a return fails the build."""
    assert source.language
    language = COMPILED[source.language]
    return _compile(source, language, sandboxed, language.strict_arguments)


def _compile(source: Program, language: Compiled, sandboxed: bool, arguments: _Arguments) -> Program:
    """Run the compiler once. A failure of the source is returned, and one of the machine is raised."""
    source = with_wrapped_paths(source)
    arranged = language.arrange(source)
    try:
        with Host(sandboxed=sandboxed) as host:
            cell = host.cell_for_compiler(policy.compiler_paths(language))
            process = host.start_compiler(_lay_out(arranged, language, cell.folder, arguments), cell, LIMITS)
            try:
                said = process.run_to_its_end().decode(errors="replace")
            except Breach as breach:
                return _failed(_over_a_limit(breach))
            if process.exit_status:
                if shutil.disk_usage(cell.folder).free < _NEARLY_FULL or _blames_the_disk(said, source):
                    raise HostError(f"a bot can't be built: the disk that holds {cell.folder.parents[1]} is full")
                return _failed(_for_the_author(said, cell.folder, source, arranged))
            return _collect(source, cell.folder / "out", language.built_command(arranged))
    except OSError as error:
        raise HostError(f"a bot can't be built: {error}") from error


def _blames_the_disk(said: str, source: Program) -> bool:
    """Say whether the compiler itself complained of a full disk.

    A compiler clears up after itself, so the disk may have room again. It also quotes the source, which may lie.
    """
    found = _NO_ROOM.search(said.encode())
    return bool(found) and not any(_NO_ROOM.search(file.data) for file in source.files)


def _lay_out(source: Program, language: Compiled, cell: Path, arguments: _Arguments) -> Compilation:
    """Write the source into the compiler's cell, and say how the compiler is to be started."""
    for name in "source", "out", "scratch":
        (cell / name).mkdir()
    source.write_timeless(cell / "source")
    start = language.start_in(source)
    files = [f"./{os.path.relpath(path, start)}" for path in source.command]  # so that none passes for an option
    scratch = cell / "scratch"
    environment = policy.native_environment(None, LIMITS.memory_mb) | {"HOME": str(scratch), "TMPDIR": str(scratch)}
    command = [str(language.find_compiler()), *arguments(files, cell / "out")]
    return Compilation(command, cell / "source" / start, environment | language.build_environment(scratch))


def _collect(source: Program, output: Path, command: tuple[str, ...]) -> Program:
    """Make a program of the bot's own files and what the compiler wrote."""
    made = sorted(path for path in output.rglob("*") if path.is_file())
    if not made:
        return _failed("The compiler made no program.")
    if sum(path.stat().st_size for path in made) > MAX_BUILT_MB * MEGABYTE:
        return _failed(f"The built program is larger than {MAX_BUILT_MB} MB. Fill large arrays when it starts.")
    own = [file for file in source.files if file.path.partition("/")[0] != OUTPUT]
    built = [File(f"{OUTPUT}/{path.relative_to(output)}", True, path.read_bytes()) for path in made]
    return Program((*own, *built), command, is_folder=True)


def _failed(words: str) -> Program:
    return Program((), ("",), build_error=words)


def _over_a_limit(breach: Breach) -> str:
    limit = {
        clock.OUT_OF_MEMORY: f"{LIMITS.memory_mb:,} MB of memory",
        clock.OUT_OF_DISK: f"{LIMITS.disk_mb:,} MB of disk",
        clock.TOO_MANY_THREADS: f"{MAX_THREADS} processes and threads",
    }.get(breach.detail, f"{LIMITS.cpu_seconds} s")
    return f"The build was stopped, as it took more than {limit}."


def _for_the_author(said: str, cell: Path, source: Program, arranged: Program) -> str:
    """Cut a compiler's output down to its first errors, under the names that the author gave the files.

    The later errors mostly follow from the first.
    """
    said = re.sub(rf"{re.escape(str(cell))}(/source)?/?|(?<![\w./])\./", "", said)
    for ours, theirs in zip(arranged.command, source.command, strict=True):
        said = re.sub(rf"(?<![\w/]){re.escape(ours)}(?=:)", theirs.replace("\\", r"\\"), said)
    lines = [line[:300] for line in said.splitlines() if not line.startswith("Picked up JAVA_TOOL_OPTIONS")]
    return "\n".join(lines[:_LINES_KEPT]).strip() or "The compiler failed, and said nothing."

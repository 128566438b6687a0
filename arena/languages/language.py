"""What Arena needs to know of a language: how a bot in it is recognised, built, run and tried."""

import os
import re
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import ClassVar

from arena.errors import MachineNotReady
from arena.languages.places import Place
from arena.languages.source import code_of, name_words, runs_by_itself, suffix_of
from arena.program import File, Program

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
SYSTEM_SEARCH = SYSTEM_PATH if sys.platform == "linux" else None  # Without a sandbox, all of PATH will do.
OUTPUT = ".built"  # the folder, inside the bot's own, that holds what was built

_ON_WINDOWS = {"cc": "gcc", "c++": "g++"}
_TEST_WORDS = {"test", "tests", "tester", "spec", "conftest"}
_PATH_AND_LINE = re.compile(r"(?<![\w./-])([\w./-]{1,500}):(\d{1,7})")
_FIRST_ERROR = re.compile(r"^(?:error\b|\S+ (?:fatal )?error:)", re.MULTILINE)


class Language:
    name: str  # It is stored with a compiled bot, so it never changes.
    suffixes: tuple[str, ...]  # The first is the starter's.
    trial: str  # the source of a program that prints a line
    how_to_install: ClassVar[dict[str, str]] = {}  # each program that it needs
    runtime: str | None = None  # It is looked for on PATH, since version managers keep it under the home folder.
    reserved_mb = 0  # what the runtime maps and leaves untouched
    test_folders = frozenset(
        {"test", "tests", "testing", "__tests__", "example", "examples", "benches", "old", "backup"}
    )
    must_flush = True  # whether an answer can be left in a buffer
    error_line = re.compile(r"^(?=\S).*(?:\berror\b|Error\b|Exception\b).*|.*\bAssertion .*", re.MULTILINE)
    open_loop = re.compile(r"(?:while|do)\b|for ?\([^;]*;(?: ?;|[^;]*; ?\))")  # the start of a loop with no set end
    trace_signal = ""  # At this signal, a traced bot logs its calls.
    tracer: Path | None = None  # source that must be built into a bot for that, if its runtime can't do it

    @property
    def starter(self) -> Path:
        return Path(__file__).with_name("starters") / f"starter{self.suffixes[0]}"

    def claims(self, file: File) -> bool:
        return suffix_of(file) in self.suffixes and not runs_by_itself(file)

    def has_main(self, file: File) -> bool:
        """Whether the file does something when it is started."""
        return True

    def is_test(self, file: File) -> bool:
        words = name_words(file)
        return self.in_test_folder(file) or not _TEST_WORDS.isdisjoint(words[:1] + words[-1:])

    def in_test_folder(self, file: File) -> bool:
        return not self.test_folders.isdisjoint(file.path.lower().split("/")[:-1])

    def find(self, program: str, path: str | None = None) -> Path:
        if not (found := shutil.which(_ON_WINDOWS.get(program, program) if os.name == "nt" else program, path=path)):
            advice = self.how_to_install[program]
            raise MachineNotReady(f"{self.name} needs {program}, which is not installed; {advice}", program)
        return Path(found).absolute()

    def find_runtime(self) -> Path:
        """The real file. Raises MachineNotReady if it is missing, or can't run this language."""
        assert self.runtime
        return Path(os.path.realpath(self.find(self.runtime)))

    def runtime_paths(self, executable: Path) -> list[Path]:
        """What the runtime must read of its installation, besides itself and its shared libraries."""
        return []

    def environment(self, memory_mb: int) -> dict[str, str]:
        """Every bot that isn't in Python gets this, since an executable or a script may be in any language."""
        return {}

    def trial_program(self) -> Program:
        name = f"trial{self.suffixes[0]}"
        return self.program(file := File(name, False, self.trial.encode()), [file], is_folder=False)

    def runtime_trial(self) -> Program:
        """Prints a line, or exits with 0, if the runtime works."""
        return self.trial_program()

    def program(self, main: File, files: Sequence[File], *, is_folder: bool) -> Program:
        raise NotImplementedError

    def traced_command(self, command: tuple[str, ...]) -> tuple[str, ...]:
        """Return the command that starts a bot so that it heeds `trace_signal`."""
        return command

    def places_in_log(self, log: str) -> list[tuple[str, str]]:
        """List the paths and line numbers that a crash or a compiler names, those nearest to the error first."""
        first_error = _FIRST_ERROR.search(log)  # Warnings may come before.
        return _PATH_AND_LINE.findall(log[first_error.start() :] + log if first_error else log)

    def places_in_stack(self, stack: str) -> list[tuple[str, str]]:
        """List the paths and line numbers of the calls that a bot logged at `trace_signal`, the innermost first."""
        return _PATH_AND_LINE.findall(stack)

    def error_in(self, log: str) -> str:
        """Pick the part of a log that says what failed, if any does. Its last line says most."""
        found = self.error_line.search(log)
        return found[0] if found else ""

    def is_named(self, own: str, named: str, source: Program) -> bool:
        """Say whether a path in a log means this file of the bot's."""
        return f"/{named}".endswith(f"/{own}")

    def known_mistake(self, log: str, answer: str, source: Program) -> tuple[Place, str] | None:
        """Find the place and the words for a common mistake, of which the log names no line or says too little."""
        return None


class Interpreted(Language, ABC):
    runtime: str
    is_last_resort = False  # whether any other program beside such a file is more likely to be the bot

    def program(self, main: File, files: Sequence[File], *, is_folder: bool) -> Program:
        return Program(tuple(files), self.command(main), is_folder)

    def command(self, main: File) -> tuple[str, ...]:
        return self.runtime, f"./{main.path}"

    @abstractmethod
    def talks_to_the_referee(self, file: File) -> bool: ...

    @abstractmethod
    def imported_names(self, file: File) -> set[str]:
        """The modules that it may import, each without its folder or suffix."""


class Compiled(Language, ABC):
    compiler: str
    main: re.Pattern[str]
    faults_of_a_missing_return: tuple[str, ...] = ()  # none, if the compiler refuses a function that lacks one

    def has_main(self, file: File) -> bool:
        return bool(self.main.search(code_of(file)))

    def program(self, main: File, files: Sequence[File], *, is_folder: bool) -> Program:
        others = self.built_with(main, self.files_beside(main, files))
        return Program(tuple(files), (main.path, *(file.path for file in others)), is_folder, self.name)

    def files_beside(self, main: File, files: Sequence[File]) -> list[File]:
        others = [file for file in files if file.path != main.path and self.claims(file)]
        return [file for file in others if self.in_test_folder(main) or not self.in_test_folder(file)]

    def built_with(self, main: File, others: list[File]) -> list[File]:
        """Those that the compiler must be told of."""
        return []

    def find_compiler(self) -> Path:
        """Raises MachineNotReady. No bot can choose a compiler, so it may come from a version manager."""
        return self.find(self.compiler)

    @abstractmethod
    def compiler_paths(self) -> list[str | Path]:
        """What the compiler must read, besides what a bot can."""

    def arrange(self, source: Program) -> Program:
        """The files as the compiler should see them. A lone file has its bot's name, which may suit no compiler."""
        if source.is_folder:
            return source
        name = f"bot{self.suffixes[0]}"
        return Program((File(name, False, source.files[0].data),), (name,), language=source.language)

    def start_in(self, source: Program) -> str:
        """The folder in which the compiler starts."""
        return "."

    def build_environment(self, scratch: Path) -> dict[str, str]:
        return {}

    @abstractmethod
    def arguments(self, files: list[str], output: Path) -> list[str]: ...

    def strict_arguments(self, files: list[str], output: Path) -> list[str]:
        """Return the arguments under which a function that can end without a return is an error."""
        return self.arguments(files, output)

    def tracer_arguments(self, files: list[str], output: Path) -> list[str]:
        """Return the arguments for source that holds the tracer."""
        return self.arguments(files, output)

    def with_tracer(self, source: Program) -> Program:
        """Add the tracer to a bot's source, and leave its lines where they are."""
        return source

    def is_named(self, own: str, named: str, source: Program) -> bool:
        is_lone_file = not source.is_folder and super().is_named(f"bot{self.suffixes[0]}", named, source)
        return is_lone_file or super().is_named(own, named, source)

    def built_command(self, source: Program) -> tuple[str, ...]:
        return (f"./{OUTPUT}/bot",)


def from_debian(packages: str) -> str:
    return f"on Debian or Ubuntu: sudo apt install {packages}"


def with_its_libraries(executable: Path) -> list[Path]:
    """A program in some prefix's bin/, with the libraries beside it. The rest of the prefix may be private."""
    return [executable, *(executable.parent.parent / "lib").glob("*.so*")]


@cache
def ask(program: Path, *arguments: str) -> str:
    """Asked from the root folder, where no entrant's file can choose another toolchain."""
    try:
        return subprocess.run(
            [program, *arguments], cwd="/", capture_output=True, text=True, check=True, timeout=60
        ).stdout.strip()
    except (OSError, subprocess.SubprocessError) as error:
        cause = str(getattr(error, "stderr", None) or error).strip()
        raise MachineNotReady(f"{program} doesn't work: {cause}", program.name) from None

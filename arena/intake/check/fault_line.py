"""Finds the line of a bot's own source to which a compiler's error or a crash points."""

import re
from typing import NamedTuple

from arena.intake.check.incidents import last_lines
from arena.program import File, Program

_IN_PYTHON = re.compile(r'File "([^"\n]{1,500})", line (\d{1,7})')
_ELSEWHERE = re.compile(r"(?<![\w./-])([\w./-]{1,500}):(\d{1,7})")
_IN_JAVAS_LIBRARY = re.compile(r"\bat (?:java|jdk)\..*")
_PANIC_IN_RUST = re.compile(r"^thread .* panicked at (?:\S+:\n)?.*", re.MULTILINE)
_SAYS_WHAT_FAILED = re.compile(
    r"^(?=\S).*(?:\berror\b|Error\b|Exception\b).*|^panic.*|.*\bAssertion .*|^\S+\.go:\d+:\d+: .*", re.MULTILINE
)


class SourceLine(NamedTuple):
    path: str
    number: int  # from 1
    error: str  # the one line of the log that says most about it


def line_at_fault(log: str, source: Program) -> SourceLine | None:
    """Find the line of the bot's own source that a log blames, if it blames any.

    Python names the innermost call last. The other languages name it first, as compilers do their first error.
    """
    if source.is_python:
        places = _IN_PYTHON.findall(log.rpartition("Traceback (most recent call last)")[2])[::-1]
    else:
        first_error = re.search(r"^(?:error\b|\S+ (?:fatal )?error:)", log, re.MULTILINE)  # Warnings may come before.
        if first_error:
            log = log[first_error.start() :] + log
        log = _IN_JAVAS_LIBRARY.sub("", log)
        places = _ELSEWHERE.findall(log)
    longest_first = sorted(source.files, key=lambda file: -len(file.path))
    for path, number in places:
        for file in longest_first:
            if _is_named(file.path, path, source) and _has_line(file, int(number)):
                return SourceLine(file.path, int(number), _error_in(log, source))
    return None


def _has_line(file: File, number: int) -> bool:
    return 0 < number <= file.data.count(b"\n") + 1


def _error_in(log: str, source: Program) -> str:
    """Pick the one line of a log that says most about what failed."""
    if source.is_python:
        return "".join(last_lines(log, 1))
    found = _PANIC_IN_RUST.search(log) or _SAYS_WHAT_FAILED.search(log)
    return "".join(last_lines(found[0], 1)) if found else "It failed here."


def _is_named(own: str, named: str, source: Program) -> bool:
    """Say whether a path in a log means this file of the bot's."""
    if own.endswith(".java"):  # A stack trace has no folders, and a lone file is built under its class's name.
        return named.endswith(".java") if not source.is_folder else f"/{own}".endswith(f"/{named}")
    return f"/{named}".endswith(f"/{own}")

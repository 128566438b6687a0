"""Finds the line of a bot's own source that is to blame for a fault, and says what went wrong there.

How to read a log, and how to make a silent bot say where it is, is each language's part: see `arena/languages`.
"""

import signal
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from arena.intake.builds.compile import build_strictly, build_with_tracer
from arena.intake.check.quoting import last_lines
from arena.languages import COMPILED, Language, language_of_program
from arena.languages.places import Place, lines_of, loop_around, reads_input
from arena.program import Program
from arena.referee.bot_seat import NOT_BUILT
from arena.referee.records import Incident
from arena.sandbox import clock

_OVER_A_LIMIT = (clock.OUT_OF_CPU, clock.OVERDRAWN, clock.NO_ANSWER, clock.OUT_OF_MEMORY)
_MOST_CALLS = 200


class SourceLine(NamedTuple):
    """The place and the cause of a fault."""

    path: str
    number: int  # from 1
    error: str  # what went wrong there, on one line. It may quote the bot.
    is_explained: bool = False  # whether `error` is Arena's own account, and so the likely cause too


def find_line(
    incident: Incident,
    source: Program,
    built: Program,
    run_again: Callable[[Program], list[Incident]],
    *,
    sandboxed: bool = True,
) -> SourceLine | None:
    """Find the line at fault, from the evidence or else by building or running the bot once more.

    `built` is the bot as it ran. `run_again` repeats what led to the fault with the program that it is given, and
    returns that program's incidents.
    """
    line = line_in_evidence(incident, source) or _line_of_a_missing_return(incident, source, sandboxed)
    if line or not _is_silent(incident):
        return line
    traced = _traced_anew(incident, source, built, sandboxed)
    if not traced:
        return None
    for again in run_again(traced):
        line = line_in_evidence(again, source) if again.kind == incident.kind else None
        if line:
            return line
    return None


def ready_to_trace(program: Program, source: Program) -> Program:
    """Give a built program what it needs to say where it is when its time runs out, if that takes no other build."""
    language = language_of_program(source)
    if not language or language.tracer or program.build_error is not None:
        return program
    return _with_signal(program, language)


def _with_signal(program: Program, language: Language) -> Program:
    if sys.platform == "win32":  # It has no such signals.
        return program
    return replace(program, command=language.traced_command(program.command), trace_signal=language.trace_signal)


def _traced_anew(incident: Incident, source: Program, built: Program, sandboxed: bool) -> Program | None:
    """Make a program that says more of this fault than the last one did, if one can be made."""
    language = language_of_program(source)
    if not language:
        return None
    if not language.tracer:
        was_asked = incident.stack is not None
        return None if was_asked or incident.detail not in _OVER_A_LIMIT else _with_signal(built, language)
    traced = build_with_tracer(source, sandboxed=sandboxed)
    return _with_signal(traced.with_params(built.params), language) if traced.build_error is None else None


def _is_silent(incident: Incident) -> bool:
    """Say whether the bot was stopped with no chance to name a line."""
    if incident.detail == clock.NO_ANSWER and '"hello"' in incident.sent[:20]:
        return False  # It most likely doesn't flush, and a second wait would be as long as the first.
    return incident.detail in _OVER_A_LIMIT or _crash_signal(incident) is not None


def _crash_signal(incident: Incident) -> str | None:
    """Name the signal by which the bot crashed, if it did."""
    number = -(incident.exit_status or 0)
    return signal.strsignal(number) if number > 0 and number != signal.SIGKILL else None


def _line_of_a_missing_return(incident: Incident, source: Program, sandboxed: bool) -> SourceLine | None:
    """Ask the compiler for a function that can end without a return, if the fault is one that this would explain."""
    if not source.language or incident.detail == NOT_BUILT:
        return None
    if incident.kind not in COMPILED[source.language].faults_of_a_missing_return:
        return None
    line = line_at_fault(build_strictly(source, sandboxed=sandboxed).build_error or "", source)
    if not line or "return" not in line.error:
        return None
    words = "This function can end without returning a value. Every path through it needs a return."
    return line._replace(error=words, is_explained=True)


def line_in_evidence(incident: Incident, source: Program) -> SourceLine | None:
    """Find the line at fault from what the bot or its compiler said, running nothing."""
    language = language_of_program(source)
    if not language:
        return None
    if incident.stack:
        return _line_in_stack(incident, source, language)
    mistake = language.known_mistake(incident.log, incident.received, source)
    if mistake:
        place, words = mistake
        return SourceLine(place.file.path, place.number, words, is_explained=True)
    has_ended = incident.kind in ("start", "crash") or incident.detail == clock.OUT_OF_MEMORY
    if not has_ended:  # A traceback in the log of a bot that ran on is of an error that it got over.
        return None
    line = line_at_fault(incident.log, source)
    crash = _crash_signal(incident)
    if line and crash and not language.error_in(incident.log):
        return line._replace(error=f"It crashed here: {crash}.")
    return line


def line_at_fault(log: str, source: Program) -> SourceLine | None:
    """Find the innermost line of the bot's own source that a log blames, if it blames any."""
    language = language_of_program(source)
    if not language:
        return None
    place = next(_own_places(language.places_in_log(log), source, language), None)
    if not place:
        return None
    error = "".join(last_lines(language.error_in(log), 1))
    return SourceLine(place.file.path, place.number, error or "It failed here.")


def _own_places(named: list[tuple[str, str]], source: Program, language: Language) -> Iterator[Place]:
    """Of the paths and line numbers that a log names, give those that are in the bot's own files."""
    longest_first = sorted(source.files, key=lambda file: -len(file.path))
    for path, number in named[:_MOST_CALLS]:
        file = next((file for file in longest_first if language.is_named(file.path, path, source)), None)
        if file and 0 < int(number) <= len(lines_of(file)):
            yield Place(file, int(number))


def _line_in_stack(incident: Incident, source: Program, language: Language) -> SourceLine | None:
    """Find the loop, or else the line, in which the bot was when it was stopped."""
    calls = list(dict.fromkeys(_own_places(language.places_in_stack(incident.stack or ""), source, language)))
    if not calls or reads_input(lines_of(calls[0].file)[calls[0].number - 1]):
        return None
    place = calls[0]
    ran_out = "Its memory ran out" if incident.kind == "memory" else "Its time ran out"
    loop = loop_around(calls, language.open_loop)
    if loop:
        place = loop
        words = f"{ran_out} in this loop, which never ends or takes too long."
    elif incident.detail == clock.NO_ANSWER:
        words = f"{ran_out} while it waited here."
    else:
        words = f"{ran_out} here."
    is_explained = loop is not None and incident.detail == clock.OUT_OF_CPU
    return SourceLine(place.file.path, place.number, words, is_explained)

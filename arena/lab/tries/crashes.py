"""Finds the line at which a bot faulted. C and C++ crash without a word, so such a bot is run again with a tracer."""

import signal
from collections.abc import Callable

from arena.intake.builds.compile import build_with_tracer
from arena.intake.check.fault_line import SourceLine, line_at_fault
from arena.program import Program
from arena.referee.records import Incident


def line_of(incident: Incident, source: Program, run_again: Callable[[Program], list[Incident]]) -> SourceLine | None:
    if line := line_at_fault(incident.log, source):
        return line
    cause = -(incident.exit_status or 0)
    if cause <= 0 or cause == signal.SIGKILL or not (traced := build_with_tracer(source)):
        return None
    lines = (line_at_fault(again.log, source) for again in run_again(traced))
    line = next(filter(None, lines), None)
    return line and line._replace(error=f"It crashed here: {signal.strsignal(cause)}.")

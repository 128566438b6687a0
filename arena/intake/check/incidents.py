"""Explains a bot's fault, and its use of time and memory, to its author."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from arena.intake.check.causes import likely_cause
from arena.program import Program
from arena.referee.block import Limits
from arena.referee.bot_seat import NOT_BUILT
from arena.referee.records import Incident, Notes
from arena.sandbox.policy import MEGABYTE

# The part of a path that says where things are installed on the host: in quotes it may hold spaces.
_HOST_FOLDER = re.compile(
    r"""(?:(?<=["'])/[^"'\n]{0,300}?|(?<![\w./:])/[^\s"']{0,300}?)"""
    r"(?:/(?:site|dist)-packages/|/arena-\w+/[0-9a-f]{24}/|/lib(?:64)?/(?=python3[\w.]*/(?!(?:site|dist)-packages))"
    r"|/(?=arena/(?:sdk\.py|env/|game/|sandbox/|\w+\.py|\w+/__init__\.py)))"
)


def describe_incident(incident: Incident, program: Program) -> str:
    """Tell a fault with its evidence and its likely cause."""
    if incident.detail == NOT_BUILT:
        cause = f"Likely cause: {likely_cause(incident, program)}"
        errors = ["The compiler said:", *set_off(incident.log.split("\n"))]
        return "\n".join([f"Fault:     {incident.kind}: {incident.detail}", *errors, cause])
    lines = [
        f"Fault:     {incident.kind}: {incident.detail}",
        f"Sent:      {incident.sent}",
        f"Received:  {incident.received[:500] or '(nothing)'}",
    ]
    return "\n".join([*lines, *log_tail(incident.log), f"Likely cause: {likely_cause(incident, program)}"])


def log_tail(log: str, lines: int = 20) -> list[str]:
    """Quote the end of a bot's log under a heading, or give no lines if it is empty."""
    own = last_lines(log, lines)
    return ["Its log ends:", *set_off(own)] if own else []


def last_lines(log: str, lines: int) -> list[str]:
    """Return the last lines of a log, trimmed, and without the line that Java always adds."""
    own = [line for line in log.rstrip().split("\n") if not line.startswith("Picked up JAVA_TOOL_OPTIONS")]
    return list(map(_trimmed, own[-lines:])) if any(own) else []


def set_off(lines: list[str]) -> list[str]:
    """Set lines off by a bar, so that a bot's words can't pass for Arena's."""
    return [f"  | {_trimmed(line)}" for line in lines]


def _trimmed(line: str) -> str:
    """Shorten a line, and take the host's own folders out of it."""
    return _HOST_FOLDER.sub("", line[-1000:])[-300:].rstrip()


class Usage(NamedTuple):
    """What a bot used. The first two figures are means for a move, and the others the most that it ever took."""

    cpu_ms: float
    asleep_ms: float
    slowest_ms: float
    start_ms: float
    memory_mb: float


def measure_usage(notes: Sequence[Notes]) -> Usage | None:
    """Sum up what a bot used in some legs. Return None if it made no moves, or this system doesn't measure them."""
    moves = sum(leg.moves for leg in notes)
    if not moves or not any(leg.peak_memory for leg in notes):
        return None
    return Usage(
        cpu_ms=sum(leg.cpu_ns for leg in notes) / moves / 1e6,
        asleep_ms=sum(leg.asleep_ns for leg in notes) / moves / 1e6,
        slowest_ms=max(leg.slowest_ns for leg in notes) / 1e6,
        start_ms=max(leg.start_ns for leg in notes) / 1e6,
        memory_mb=max(leg.peak_memory for leg in notes) / MEGABYTE,
    )


def describe_usage(notes: Sequence[Notes], limits: Limits) -> str:
    """Tell what a bot used, beside the limits."""
    moves = sum(leg.moves for leg in notes)
    if not moves:
        return "It made no moves."
    usage = measure_usage(notes)
    if not usage:
        return f"It made {moves:,} moves. CPU time and memory are measured only on Linux."
    mean = f"{usage.cpu_ms:.3f} ms on average over {moves:,} moves"
    lines = [f"CPU per move: {mean}, at most {usage.slowest_ms:.1f} ms of {limits.move_ms:,}"]
    if usage.asleep_ms >= 0.05:
        lines.append(f"Asleep:       {usage.asleep_ms:,.1f} ms a move on average")
    if limits.average_ms:
        lines.append(f"Time bank:    {usage.cpu_ms + usage.asleep_ms:,.1f} ms a move of {limits.average_ms:,}")
    lines.append(f"CPU to start: {usage.start_ms:,.0f} ms of {limits.start_ms:,}")
    lines.append(f"Memory:       {usage.memory_mb:,.0f} MB of {limits.memory_mb:,}")
    return "\n".join(lines)

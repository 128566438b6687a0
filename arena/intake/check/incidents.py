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
    own = last_lines(log, lines)
    return ["Its log ends:", *set_off(own)] if own else []


def last_lines(log: str, lines: int) -> list[str]:
    own = [line for line in log.rstrip().split("\n") if not line.startswith("Picked up JAVA_TOOL_OPTIONS")]
    return list(map(_trimmed, own[-lines:])) if any(own) else []


def set_off(lines: list[str]) -> list[str]:
    """By a bar, so that a bot's words can't pass for Arena's."""
    return [f"  | {_trimmed(line)}" for line in lines]


def _trimmed(line: str) -> str:
    """Short, and without the host's own folders."""
    return _HOST_FOLDER.sub("", line[-1000:])[-300:].rstrip()


class Usage(NamedTuple):
    """The first two are means for a move, and the others the most that it ever took."""

    cpu_ms: float
    asleep_ms: float
    slowest_ms: float
    start_ms: float
    memory_mb: float


def measure_usage(notes: Sequence[Notes]) -> Usage | None:
    """None if it made no moves, or if this system doesn't measure them."""
    moves = sum(each.moves for each in notes)
    if not moves or not any(each.peak_memory for each in notes):
        return None
    return Usage(
        sum(each.cpu_ns for each in notes) / moves / 1e6,
        sum(each.asleep_ns for each in notes) / moves / 1e6,
        max(each.slowest_ns for each in notes) / 1e6,
        max(each.start_ns for each in notes) / 1e6,
        max(each.peak_memory for each in notes) / MEGABYTE,
    )


def describe_usage(notes: Sequence[Notes], limits: Limits) -> str:
    moves = sum(each.moves for each in notes)
    if not moves:
        return "It made no moves."
    if not (usage := measure_usage(notes)):
        return f"It made {moves:,} moves. CPU time and memory are measured only on Linux."
    mean, asleep, slowest, start, memory = usage
    sleep = f"Asleep:       {asleep:,.1f} ms a move on average\n" if asleep >= 0.05 else ""
    bank = f"Time bank:    {mean + asleep:,.1f} ms a move of {limits.average_ms:,}\n" if limits.average_ms else ""
    return (
        f"CPU per move: {mean:.3f} ms on average over {moves:,} moves, at most {slowest:.1f} ms of {limits.move_ms:,}\n"
        f"{sleep}{bank}CPU to start: {start:,.0f} ms of {limits.start_ms:,}\n"
        f"Memory:       {memory:,.0f} MB of {limits.memory_mb:,}"
    )

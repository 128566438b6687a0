"""Explains a bot's fault, and its use of time and memory, to its author."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from arena.intake.check.causes import likely_cause
from arena.intake.check.fault_line import SourceLine, line_in_evidence
from arena.intake.check.quoting import log_tail, set_off
from arena.languages.places import lines_of
from arena.program import Program
from arena.referee.block import Limits
from arena.referee.bot_seat import NOT_BUILT
from arena.referee.records import Incident, Notes
from arena.sandbox.policy import MEGABYTE


class _Bid(msgspec.Struct):
    quantity: int
    face: int


class _Turn(msgspec.Struct):
    dice: list[int]
    bids: list[_Bid]


def describe_incident(incident: Incident, program: Program, line: SourceLine | None = None) -> str:
    """Tell a fault with its place, its evidence and its likely cause. `line` is the place, if a search has found it."""
    line = line or line_in_evidence(incident, program)
    lines = [f"Fault:     {incident.kind}: {incident.detail}"]
    if line:
        lines += _place_in_words(line, program)
    if incident.detail == NOT_BUILT:
        lines += ["The compiler said:", *set_off(incident.log.split("\n"))]
    elif line and incident.kind in ("timeout", "start") and not incident.received:  # The protocol isn't at fault.
        lines += [*_turn_in_words(incident.sent), *log_tail(incident.log)]
    else:
        received = incident.received[:500] or "(nothing)"
        lines += [f"Sent:      {incident.sent}", f"Received:  {received}", *log_tail(incident.log)]
    return "\n".join([*lines, f"Likely cause: {likely_cause(incident, program, line)}"])


def _place_in_words(line: SourceLine, program: Program) -> list[str]:
    """Name a line and quote it. A lone file isn't named, since Arena may know it by another name than its author."""
    file = next(file for file in program.files if file.path == line.path)
    of_file = f" of {line.path}" if program.is_folder else ""
    return [f"Where:     line {line.number}{of_file}", *set_off([lines_of(file)[line.number - 1].strip()])]


def _turn_in_words(sent: str) -> list[str]:
    """Say what the bot held and faced, or give no lines if it wasn't sent a turn."""
    try:
        turn = msgspec.json.decode(sent, type=_Turn)
    except msgspec.DecodeError:
        return []
    held = " ".join(map(str, turn.dice))
    if not turn.bids:
        return [f"Turn:      it held {held}, and had to open the round"]
    standing = turn.bids[-1]
    return [f"Turn:      it held {held}, and the standing bid was {standing.quantity} of face {standing.face}"]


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

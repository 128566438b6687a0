"""Explains a bot's fault, and its use of time and memory, to its author."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from arena.intake.check.causes import likely_cause
from arena.intake.check.fault_line import SourceLine, line_in_evidence
from arena.intake.check.quoting import log_tail, set_off
from arena.languages.places import lines_of
from arena.languages.python import calls_the_sdk
from arena.program import Program
from arena.referee.block import Limits
from arena.referee.bot_seat import NOT_BUILT
from arena.referee.records import Incident, Notes
from arena.sandbox.policy import MEGABYTE
from arena.text import plural


class _Bid(msgspec.Struct):
    quantity: int
    face: int


class _Turn(msgspec.Struct):
    dice: list[int]
    counts: list[int]
    bids: list[_Bid]
    raises: list[_Bid]
    palifico: bool = False


class _Answer(msgspec.Struct):
    action: str
    quantity: int = 0
    face: int = 0


def describe_incident(incident: Incident, program: Program, line: SourceLine | None = None) -> str:
    """Tell a fault with its place, its evidence and its likely cause. `line` is the place, if a search has found it."""
    line = line or line_in_evidence(incident, program)
    lines = [f"Fault:     {incident.kind}: {incident.detail}"]
    if line:
        lines += _place_in_words(line, program)
    if incident.detail == NOT_BUILT:
        lines += ["The compiler said:", *set_off(incident.log.split("\n"))]
    elif _needs_the_protocols_lines(incident, program, line):
        received = incident.received[:500] or "(nothing)"
        lines += [f"Sent:      {incident.sent}", f"Received:  {received}", *log_tail(incident.log)]
    else:
        lines += [*_turn_in_words(incident.sent), *_move_in_words(incident.received), *log_tail(incident.log)]
    return "\n".join([*lines, f"Likely cause: {likely_cause(incident, program, line)}"])


def _needs_the_protocols_lines(incident: Incident, program: Program, line: SourceLine | None) -> bool:
    """Say whether the lines sent and received may explain a fault. An author who uses the SDK has never seen them."""
    if incident.received and not (incident.kind == "illegal" and _move_in_words(incident.received)):
        return True
    if program.is_python and any(calls_the_sdk(file) for file in program.files if file.path.endswith(".py")):
        return incident.kind != "start" and not _turn_in_words(incident.sent)  # A very long turn is kept cut short.
    return not (line and incident.kind in ("timeout", "start"))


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
    faced = "had to open the round"
    if turn.bids:
        standing = turn.bids[-1]
        faced = f"the standing bid was {standing.quantity} of face {standing.face}"
    table = f"{sum(turn.counts)} dice among {plural(sum(count > 0 for count in turn.counts), 'player')}"
    if turn.palifico:
        table += ", in a palifico round"
    if not turn.raises:
        table += ", with no raise left"
    return [f"Turn:      it held {held}, and {faced}", f"Table:     {table}"]


def _move_in_words(received: str) -> list[str]:
    """Say what the bot played, or give no lines if it answered with no move."""
    try:
        answer = msgspec.json.decode(received, type=_Answer)
    except msgspec.DecodeError:
        return []
    bid = f"it bid {answer.quantity} of face {answer.face}"
    moves = {"bid": bid, "challenge": "it challenged", "spot_on": "it called spot on"}
    return [f"Move:      {moves[answer.action]}"] if answer.action in moves else []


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

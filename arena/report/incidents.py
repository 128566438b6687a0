"""Explains a bot's fault, and its use of time and memory, to its author."""

import re
import signal
from collections.abc import Sequence

from arena.referee.block import Limits
from arena.referee.records import Incident, Notes
from arena.sandbox import clock, process
from arena.sandbox.policy import MEGABYTE
from arena.sandbox.program import Program

_REFUSAL = "Permission denied|Operation not permitted|Function not implemented|EACCES|EPERM|ENOSYS|gaierror"
_REFUSED = rf"(?s)\A(?=.*(?:{_REFUSAL}))"
_SPOILT_SHEBANG = re.compile(rb"\xef\xbb\xbf#!|#![^\n]*\r")
# The first pattern that the end of the log matches gives the cause.
_CAUSES_IN_LOG = {
    r"No module named '([^']+)'": (
        "The module {0} isn't available. A bot can import the standard library, numpy and arena.sdk. "
        "For modules of your own, make the bot a folder that holds them and a bot.py."
    ),
    r"(?s)importlib.*Permission denied: '.*/arena/(\w+)(?:/__init__)?\.py'": (
        "The module arena.{0} isn't available. Of Arena's modules, a bot can import arena.sdk."
    ),
    r"Cannot find (?:module|package) '([^']+)'": (
        "The module {0} isn't available. Make the bot a folder that holds it, with a bot.yaml."
    ),
    _REFUSED + r".*(socket|urlopen|connect|getaddrinfo)": "The sandbox refuses sockets: a bot has no network.",
    _REFUSED + r".*(subprocess|fork|multiprocessing|spawn)": (
        "The sandbox refuses to start another process. A bot is one process; threads are allowed."
    ),
    _REFUSED: (
        "The sandbox refused a file or a system call. A bot can read its own files, and can write none: "
        "for a log, print to stderr."
    ),
    r"FileNotFoundError|ENOENT": (
        "A file isn't there. A bot runs from a copy of itself: to bring data, make the bot a folder that holds it."
    ),
    r"SyntaxError: .*(null bytes|utf-8|UTF-8)|source code string cannot contain null": (
        "The file isn't in an encoding that Python reads. Save it as UTF-8."
    ),
    r"SyntaxError|IndentationError|TabError": "The code has a syntax error, shown above.",
    r"can't execute": "It isn't a program for this machine. A script needs a #! line.",
    r"a bot must return": "Every path through the bot's function must return a move, and a bid takes whole numbers.",
    r"can't start new thread": "It started too many threads.",
}
_CAUSES_BY_DETAIL = {
    clock.OUT_OF_CPU: "It thinks too long, or loops for ever. All threads count, also between its turns.",
    clock.OUT_OF_MEMORY: "It holds more data than memory_mb allows.",
    clock.TOO_MANY_THREADS: "It starts threads that never end.",
    process.UNASKED: "It printed to stdout besides its answer, or answered a reveal or game_over. Logs go to stderr.",
    process.LONG_LINE: "It printed a great deal to stdout, or its answers don't end in a newline.",
}


def likely_cause(incident: Incident, program: Program) -> str:
    if incident.detail in _CAUSES_BY_DETAIL:
        return _CAUSES_BY_DETAIL[incident.detail]
    if "(Pdb)" in incident.log + incident.received:
        return "It stopped in the debugger. Remove breakpoint(), or debug it outside the arena on a replay's lines."
    if incident.kind == "illegal":
        if incident.detail.startswith("spot on"):
            return "It calls spot on without looking at rules.spot_on."
        return (
            "`raises` holds the lowest legal bid on each face, and may be empty. With no bid standing, a bot must bid."
        )
    if incident.kind == "timeout":
        if incident.received:
            return "Its answer doesn't end in a newline."
        if program.is_python:
            return "It sleeps, waits for more input, or gives no answer to this kind of line."
        return "Its answer was not flushed. Flush stdout after each line, and answer both hello and turn."
    if incident.kind == "protocol":
        if re.match(r"\{.*'(action|ready)':", incident.received):
            return "It printed a Python dict. Answers are JSON: use json.dumps."
        if not re.match(r'\s*\{\s*"', incident.received):
            return "It printed to stdout, which is only for answers, each on one line. Logs go to stderr."
        return (
            'An answer is one line: {"ready":true} to hello, and to a turn {"action":"bid","quantity":3,"face":4}. '
            "Anything else goes to stderr."
        )
    if any(f"./{file.path}" == program.command[0] and _SPOILT_SHEBANG.match(file.data) for file in program.files):
        return "Its #! line has a Windows line end or a byte-order mark. Save the script with LF ends and no BOM."
    return _cause_of_exit(incident)


def _cause_of_exit(incident: Incident) -> str:
    last_words = incident.log[-2000:].rpartition("Traceback (most recent call last)")[2]
    for pattern, cause in _CAUSES_IN_LOG.items():
        if found := re.search(pattern, last_words):
            return cause.format(*found.groups())
    if '"raises":[]' in incident.sent and re.search("empty|IndexError|undefined|NoneType", last_words):
        return "No raise was left, so `raises` was empty. A bot must then challenge, or call spot on."
    if '"bids":[]' in incident.sent and re.search("'NoneType' object has no attribute '(face|quantity)'", last_words):
        return "It had to open the round, so there was no standing bid: turn.bid was None."
    if incident.exit_status == 0:
        return "It ended by itself. A bot must keep reading until its input ends; with the SDK, call run(play)."
    if incident.exit_status and incident.exit_status < 0 and incident.exit_status != -signal.SIGKILL:
        return f"It was ended by a signal: {signal.strsignal(-incident.exit_status)}."
    return "Its own code failed: see the end of its log." if incident.log.strip() else "It stopped, and logged nothing."


def describe_incident(incident: Incident, program: Program) -> str:
    lines = [
        f"Fault:     {incident.kind}: {incident.detail}",
        f"Sent:      {incident.sent}",
        f"Received:  {incident.received[:500] or '(nothing)'}",
    ]
    return "\n".join([*lines, *log_tail(incident.log), f"Likely cause: {likely_cause(incident, program)}"])


def log_tail(log: str, lines: int = 20) -> list[str]:
    """Set off by a bar, so that a bot's words can't pass for Arena's."""
    tail = [f"  | {line[-300:].rstrip()}" for line in log.rstrip().split("\n")[-lines:]]
    return ["Its log ends:", *tail] if log.strip() else []


def describe_usage(notes: Sequence[Notes], limits: Limits) -> str:
    moves = sum(each.moves for each in notes)
    if not moves:
        return "It made no moves."
    if not any(each.peak_memory for each in notes):
        return f"It made {moves:,} moves. CPU time and memory are measured only on Linux."
    mean, slowest = sum(each.cpu_ns for each in notes) / moves / 1e6, max(each.slowest_ns for each in notes) / 1e6
    start, memory = max(each.start_ns for each in notes) / 1e6, max(each.peak_memory for each in notes) / MEGABYTE
    return (
        f"CPU per move: {mean:.3f} ms on average over {moves:,} moves, at most {slowest:.1f} ms of {limits.move_ms:,}\n"
        f"CPU to start: {start:,.0f} ms of {limits.start_ms:,}\n"
        f"Memory:       {memory:,.0f} MB of {limits.memory_mb:,}"
    )

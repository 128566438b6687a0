"""A seat that a bot's process fills."""

import re

from arena import protocol
from arena.referee.block import Limits
from arena.referee.records import Fault, Incident, Notes
from arena.referee.table import Foul
from arena.sandbox.clock import Breach
from arena.sandbox.host import Host
from arena.sandbox.process import Process
from arena.sandbox.program import Program

NOT_BUILT = "its source could not be built"

_INCIDENTS_KEPT = 3  # a leg
_QUOTED = 4000  # bytes of a line
_SDK_READY = b'{"ready":true}'
_LOOKS_READY = re.compile(rb'"ready" ?: ?true')
_IMPORTS_SDK = re.compile(rb"(from|import)[ \t]+arena\b")

# Bots repeat a few dozen short lines, so each is parsed once.
_known_moves: dict[bytes, protocol.Move] = {}


class BotSeat:
    """Events are held back and sent along with the next turn, so that a move costs one write and one read."""

    def __init__(self, host: Host, program: Program, limits: Limits, notes: Notes) -> None:
        self.notes = notes
        self.deal = 0  # the deal in play, for the notes
        self._host, self._program, self._limits = host, program, limits
        self._uses_sdk = uses_sdk(program)
        self._process: Process
        self._running = self._ready = False
        self._held = self._sent = self._received = b""
        self._ready_at_ns = 0

    def start(self, hello: bytes) -> None:
        self._held, self._sent, self._received = b"", hello, b""
        if self._program.build_error is not None:
            raise Foul("start", NOT_BUILT)
        self._process = self._host.start(self._program, self._limits.start_ms, self._limits.memory_mb)
        self._running, self._ready = True, False
        try:
            # The SDK can't redirect what a bot prints before it calls `run`, so that goes to the log here.
            self._received = self._process.greet(hello, skip_to=_LOOKS_READY if self._uses_sdk else None)
            if not (self._uses_sdk and self._received.endswith(_SDK_READY)):
                protocol.read_ready(self._received)
        except Breach as breach:
            if breach.kind == "crash":
                raise Foul("start", "it exited before it was ready") from None
            raise Foul(breach.kind, breach.detail) from None
        except protocol.BadAnswer as bad:
            raise Foul("protocol", str(bad)) from None
        clock = self._process.clock
        clock.restart(self._limits.move_ms)
        self._ready, self._ready_at_ns = True, clock.cpu_mark
        self.notes.start_ns = max(self.notes.start_ns, clock.cpu_mark)

    def ask(self, turn: bytes) -> protocol.Move:
        message, self._held, self._sent = self._held + turn, b"", turn
        try:
            line = self._received = self._process.ask(message)
            return _known_moves.get(line) or _parse_move(line)
        except Breach as breach:
            self._received = b""
            raise Foul(breach.kind, breach.detail) from None
        except protocol.BadAnswer as bad:
            raise Foul("protocol", str(bad)) from None

    def tell(self, event: bytes) -> None:
        if self._running:
            self._held += event

    def dismiss(self, fault: Fault) -> None:
        if self._program.build_error is not None:
            self.notes.incidents = [
                Incident(self.deal, fault.kind, fault.detail, "", "", self._program.build_error, None)
            ]
            return
        self._end()
        if len(self.notes.incidents) < _INCIDENTS_KEPT:
            process = self._process
            received = self._received or process.unread.lstrip().partition(b"\n")[0]
            quoted = [_text(line[:_QUOTED]).rstrip() for line in (self._sent, received)]
            status = process.exit_status if fault.kind in ("start", "crash") else None
            self.notes.incidents.append(
                Incident(self.deal, fault.kind, fault.detail, quoted[0], quoted[1], _text(process.log), status)
            )

    def leave(self) -> None:
        """The leg is over."""
        if self._running:
            self._process.close_input(self._held)
            self._end()
            self.notes.log = _text(self._process.log)

    def _end(self) -> None:
        self._running = False
        self._process.end()
        clock, notes = self._process.clock, self.notes
        notes.peak_memory = max(notes.peak_memory, clock.peak_memory)
        if self._ready:
            notes.moves += clock.phase // 2 - 1
            notes.cpu_ns += clock.cpu_mark - self._ready_at_ns
            notes.slowest_ns = max(notes.slowest_ns, clock.slowest_ns)


def uses_sdk(program: Program) -> bool:
    sources = (file.data for file in program.files if file.path.endswith(".py") or not program.is_folder)
    return program.is_python and any(map(_IMPORTS_SDK.search, sources))


def _parse_move(line: bytes) -> protocol.Move:
    move = protocol.read_move(line)
    if len(line) < 80:
        if len(_known_moves) > 4096:
            _known_moves.clear()
        _known_moves[line] = move
    return move


def _text(data: bytes) -> str:
    return data.decode(errors="replace")

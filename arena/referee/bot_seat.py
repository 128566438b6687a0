"""A seat that a bot's process fills."""

import contextlib
import re
import time
from functools import lru_cache

from arena import protocol
from arena.program import Program
from arena.referee.block import Limits
from arena.referee.records import Fault, Incident, Notes, Pace, StartFailure
from arena.referee.table import STRIKES, Foul
from arena.sandbox.clock import Breach
from arena.sandbox.host import Host
from arena.sandbox.process import Process

NOT_BUILT = "its source could not be built"
OUT_OF_RESTARTS = "its restarts have taken all the time that a leg allows for them"

_INCIDENTS_KEPT = 3  # a leg
_QUOTED = 4000  # bytes of a line
_SDK_READY = (b'{"ready":true}', b'{"ready":true,"events":false}')
_LOOKS_READY = re.compile(rb'"ready" ?: ?true')
_IMPORTS_SDK = re.compile(rb"(from|import)[ \t]+arena\b")
_read_move = lru_cache(maxsize=256)(protocol.read_move)  # Bots repeat a few dozen lines, but a line may take 64 KiB.


class BotSeat:
    """Events are held back and sent along with the next turn, so that a move costs one write and one read."""

    def __init__(
        self, host: Host, program: Program, limits: Limits, notes: Notes, known_failure: StartFailure | None = None
    ) -> None:
        self.notes = notes
        self.deal = 0  # the deal in play, for the notes
        self.wants_events = False
        self._host, self._program, self._limits = host, program, limits
        self._uses_sdk = uses_sdk(program)
        self._known_failure = known_failure
        if program.build_error is not None:
            self._known_failure = StartFailure("start", NOT_BUILT, program.build_error)
        self._process: Process
        self._running = self._ready = False
        self._held = self._sent = self._received = b""
        self._ready_at_ns = self._starts = 0
        # A restart brings a new start_ms and a full bank, so without this a bot could have both in most of its games.
        self._restart_ns_left = STRIKES * (limits.start_ms + limits.move_ms) * 1_000_000
        self._start_seconds = 0.0
        self._starting_since: float | None = None

    def start(self, hello: bytes) -> None:
        hello = protocol.with_params(hello, self._program.params)
        self._held, self._sent, self._received = b"", hello, b""
        if self._starts and self._restart_ns_left < 0:  # One that never starts has its strikes, as in a trial.
            self._known_failure = StartFailure("timeout", OUT_OF_RESTARTS)
        if self._known_failure:
            raise Foul(self._known_failure.kind, self._known_failure.detail)
        self._process = self._host.start(self._program, self._limits.start_ms, self._limits.memory_mb)
        self._running, self._ready, self._starting_since = True, False, time.monotonic()
        try:
            self.wants_events = self.notes.wants_events = self._greet(hello)
        finally:
            since, self._starting_since = self._starting_since, None
            self._start_seconds += time.monotonic() - since
        clock = self._process.clock
        clock.restart(self._limits.move_ms, self._limits.average_ms)
        self._ready, self._ready_at_ns, self._starts = True, clock.cpu_mark, self._starts + 1
        self.notes.start_ns = max(self.notes.start_ns, clock.cpu_mark)

    def _greet(self, hello: bytes) -> bool:
        """Returns whether the bot wants events."""
        try:
            # The SDK can't redirect what a bot prints before it calls `run`, so that goes to the log here.
            line = self._received = self._process.greet(hello, skip_to=_LOOKS_READY if self._uses_sdk else None)
            return protocol.read_ready(next(filter(line.endswith, _SDK_READY), line) if self._uses_sdk else line)
        except Breach as breach:
            if breach.kind == "crash":
                raise Foul("start", "it exited before it was ready") from None
            raise Foul(breach.kind, breach.detail) from None
        except protocol.BadAnswer as bad:
            raise Foul("protocol", str(bad)) from None

    def ask(self, turn: bytes) -> protocol.Move:
        if self._host.is_paused:
            self._host.wait_while_paused()
        process = self._process
        if (bank_ns := process.clock.bank_ns) is not None:
            turn = protocol.with_bank(turn, bank_ns // 1_000_000)
        message, self._held, self._sent = self._held + turn, b"", turn
        try:
            line = self._received = process.ask(message)
            return _read_move(line)
        except Breach as breach:
            self._received = b""
            raise Foul(breach.kind, breach.detail) from None
        except protocol.BadAnswer as bad:
            raise Foul("protocol", str(bad)) from None

    def tell(self, event: bytes) -> None:
        if self.wants_events:
            self._held += event

    def dismiss(self, fault: Fault) -> None:
        if known := self._known_failure:
            evidence = _text(self._sent).rstrip(), known.received, known.log
            if all(each.detail != fault.detail for each in self.notes.incidents):
                self.notes.incidents.append(Incident(self.deal, fault.kind, fault.detail, *evidence, None))
            return
        if fault.stage != "foul":
            self._end()
        if len(self.notes.incidents) < _INCIDENTS_KEPT:
            process = self._process
            received = self._received or process.unread.lstrip().partition(b"\n")[0]
            quoted = [_text(line[:_QUOTED]).rstrip() for line in (self._sent, received)]
            status = process.exit_status if fault.kind in ("start", "crash") else None
            stack = None if process.stack is None else _text(process.stack)
            self.notes.incidents.append(
                Incident(self.deal, fault.kind, fault.detail, quoted[0], quoted[1], _text(process.log), status, stack)
            )

    def leave(self) -> None:
        """The leg is over."""
        if self._running:
            self._process.close_input(self._held)
            self._end()
            self.notes.log = _text(self._process.log)

    def take_log(self) -> tuple[bytes, int]:
        """As `Process.take_log`, once it has been asked to start."""
        if known := self._known_failure:
            return (log := known.log.encode()), len(log)
        return self._process.take_log()

    def pace(self) -> Pace:
        """So far, with the start or the move that is under way. Another thread may ask, and gets a close figure."""
        notes = self.notes
        moves, move_ns, slowest_ns = notes.moves, notes.cpu_ns + notes.asleep_ns, notes.slowest_ns
        if self._running and self._ready:
            clock = self._process.clock
            with contextlib.suppress(OSError):  # It has just ended.
                move_ns += clock.meter.cpu_ns() - self._ready_at_ns + clock.asleep_ns
                moves, slowest_ns = moves + clock.phase // 2 - 1, max(slowest_ns, clock.slowest_ns)
        starting = time.monotonic() - since if (since := self._starting_since) else 0
        # One long move, such as a first that compiles, comes once a leg like the start, and is counted with that.
        once_ns = slowest_ns if moves > 1 else 0
        return Pace(
            1, 0, moves, self._starts, self._start_seconds + starting + once_ns / 1e9, (move_ns - once_ns) / 1e9
        )

    def spends_more_than_its_share(self) -> bool:
        """Its longest move is left out, since the bank forgives one long pause."""
        clock, share_ms = self._process.clock, self._limits.average_ms
        spent_ns = clock.cpu_mark - self._ready_at_ns + clock.asleep_ns - clock.dearest_ns
        return share_ms is not None and spent_ns > share_ms * 1_000_000 * (clock.phase // 2 - 1)

    def lower_bank_to(self, bank_ms: int) -> None:
        """For a check, which has no time to wait until it runs low."""
        clock = self._process.clock
        clock.bank_ns = min(clock.bank_ns or 0, bank_ms * 1_000_000)

    def _end(self) -> None:
        self._running = self.wants_events = False
        self._process.end()
        clock, notes = self._process.clock, self.notes
        self._restart_ns_left -= clock.beyond_its_share_ns()
        notes.peak_memory = max(notes.peak_memory, clock.peak_memory)
        if self._ready:
            notes.moves += clock.phase // 2 - 1
            notes.cpu_ns += clock.cpu_mark - self._ready_at_ns
            notes.asleep_ns += clock.asleep_ns
            notes.slowest_ns = max(notes.slowest_ns, clock.slowest_ns)


def uses_sdk(program: Program) -> bool:
    sources = (file.data for file in program.files if file.path.endswith(".py") or not program.is_folder)
    return program.is_python and any(map(_IMPORTS_SDK.search, sources))


def _text(data: bytes) -> str:
    return data.decode(errors="replace")

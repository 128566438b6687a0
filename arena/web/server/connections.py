"""Runs an application on waitress, with a bound on all that a connection can make the server hold.

Waitress parses requests and writes answers. The loop over the sockets is ours: waitress's own looks at every connection
on every turn, stops accepting when it is full, and never closes a connection whose other end doesn't read.
"""

import contextlib
import datetime
import logging
import re
import selectors
import socket
import time
from collections.abc import Callable
from typing import Any

from waitress import wasyncore
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError
from waitress.receiver import ChunkedReceiver, FixedStreamReceiver
from waitress.server import create_server
from waitress.task import ErrorTask, ThreadedTaskDispatcher, WSGITask
from waitress.utilities import BadRequest, RequestEntityTooLarge

from arena.intake.reading.snapshot import MAX_BOT_BYTES
from arena.web.server.pool import Bounds, Pool
from arena.web.server.upload_routes import ARRIVED, MOST_WAITING, TooLarge

log = logging.getLogger(__name__)

IDLE_SECONDS = 30  # The Caddyfile's `keepalive` must be shorter.
IDLE_SECONDS_WITH_A_TOKEN = 120  # An upload on bad wifi may stall for a while.
# Above this, waitress answers at once and hangs up. Below it, a browser finishes sending, and so shows the answer.
_LARGEST_BODY = MAX_BOT_BYTES + (14 << 20)
_LARGEST_HEAD = 16 << 10
_MOST_HEADERS = 100
_BYTES_IN_MEMORY = 16 << 10  # A larger body or answer waits on the disk.
_BYTES_OF_BODY_AT_ONCE = 256 << 10
_SEND_BUFFER_BYTES = 64 << 10  # Left alone, the kernel holds megabytes for each slow reader.
_ACCEPTED_AT_ONCE = 64
_THREADS_FOR_VISITORS = 8
_THREADS_FOR_ENTRANTS = MOST_WAITING + 4  # So many uploads, or tries, may wait for their results.
_SECONDS_BETWEEN_WARNINGS = 60

# Wherever it stands: in a header, a cookie or a form's field. The application still decides who may do what.
_TOKEN = re.compile(rb"arena_[0-9a-f]{40}")
_TOKEN_LENGTH = 46
_MOST_TOKENS_TRIED = 30  # in one request. A browser sends the cookies of all the leagues on a host.


class BoundedServer:
    """`holder_of` gives the id of a token's person. It is called between two reads, so it must never wait."""

    def __init__(
        self,
        application: Any,
        listener: socket.socket,
        holder_of: Callable[[str], int | None],
        bounds: Bounds,
        max_megabytes: int,
    ) -> None:
        self.holder_of = holder_of
        self.max_megabytes = max_megabytes
        self.pool: Pool[_Channel] = Pool(bounds)
        self._listener = listener
        waitress: Any = create_server(
            application,
            sockets=[listener],
            threads=_THREADS_FOR_VISITORS,
            backlog=bounds.connections,
            max_request_body_size=_LARGEST_BODY,
            max_request_header_size=_LARGEST_HEAD,
            inbuf_overflow=_BYTES_IN_MEMORY,
            outbuf_overflow=_BYTES_IN_MEMORY,
            outbuf_high_watermark=bounds.bytes_in_all,  # At this mark a thread would wait for the reader.
            clear_untrusted_proxy_headers=False,  # Guests' tables are shared out by X-Forwarded-For.
            ident="arena",
        )
        waitress.add_task = self._hand_to_a_thread
        self._waitress = waitress
        # Neither visitors nor a class that reloads its pages can keep a receipt waiting.
        self._for_uploads = _threads(_THREADS_FOR_ENTRANTS)
        self._for_entrants = _threads(_THREADS_FOR_ENTRANTS)
        self._selector = selectors.DefaultSelector()
        self._selector.register(listener, selectors.EVENT_READ)
        trigger = self._waitress.trigger  # A thread pulls it when it has written.
        self._selector.register(trigger.socket, selectors.EVENT_READ, trigger)
        self._with_a_thread: set[_Channel] = set()
        self._next_sweep = 0.0
        self._next_warning = 0.0

    def run(self) -> None:
        """Serve until the process is interrupted."""
        with contextlib.suppress(SystemExit, KeyboardInterrupt):
            while True:
                self.turn(patience=1)
        self.close()

    def close(self) -> None:
        """Give the requests that are being answered a moment to end, and stop."""
        for threads in self._for_uploads, self._for_entrants, self._waitress.task_dispatcher:
            threads.shutdown(timeout=2)
        self._selector.close()
        self._waitress.trigger.close()

    def turn(self, patience: float) -> None:
        """Wait at most so many seconds for a socket to be ready, and do what can be done."""
        for key, events in self._selector.select(patience):
            if key.fileobj is self._listener:
                self._accept()
            elif key.data is self._waitress.trigger:
                wasyncore.read(key.data)
            else:
                self._move_bytes(key.data, events)
        for channel in list(self._with_a_thread):
            self._follow(channel)
        self._make_room()
        if time.monotonic() >= self._next_sweep:
            self._next_sweep = time.monotonic() + 1
            self._close_the_idle()

    def forget(self, channel: "_Channel") -> None:
        """Stop watching and counting a connection, just before its socket is closed."""
        self._watch(channel, 0)
        self._with_a_thread.discard(channel)
        self.pool.remove(channel)

    def _accept(self) -> None:
        # A small pool takes few at once, or they would push each other out before any was read.
        for _ in range(min(_ACCEPTED_AT_ONCE, 1 + self.pool.bounds.connections // 10)):
            try:
                connection, address = self._listener.accept()
            except OSError:  # Nobody else is waiting, or they have left.
                return
            try:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
                channel = _Channel(self, self._waitress, connection, address)
            except OSError:
                connection.close()
                continue
            self.pool.start_afresh(channel)
            self._follow(channel)

    def _move_bytes(self, channel: "_Channel", events: int) -> None:
        if events & selectors.EVENT_READ and channel in self.pool.usage:
            wasyncore.read(channel)
        if events & selectors.EVENT_WRITE and channel in self.pool.usage:
            wasyncore.write(channel)
        self._follow(channel)
        self._make_room()

    def _follow(self, channel: "_Channel") -> None:
        """Bring a connection's count up to date, and watch its socket for what it needs next."""
        if channel not in self.pool.usage:
            return
        if not channel.requests:
            self._with_a_thread.discard(channel)
            if channel.has_answer and not channel.writable():
                channel.forget_the_request()
                self.pool.start_afresh(channel)
            while channel.unread and channel.readable() and not channel.has_answer:
                wasyncore.read(channel)
                if channel not in self.pool.usage:
                    return
        usage = self.pool.usage[channel]
        usage.is_being_answered = channel in self._with_a_thread
        usage.bytes_moved = channel.bytes_received + channel.bytes_sent
        self.pool.hold(channel, channel.bytes_received + channel.bytes_of_answer)
        if channel.writable():
            self._watch(channel, selectors.EVENT_WRITE)
        else:
            self._watch(channel, 0 if channel.has_answer else selectors.EVENT_READ)

    def _watch(self, channel: "_Channel", events: int) -> None:
        if events == channel.events_watched:
            return
        if channel.events_watched:
            self._selector.unregister(channel.descriptor)
        if events:
            self._selector.register(channel.descriptor, events, channel)
        channel.events_watched = events

    def _hand_to_a_thread(self, channel: "_Channel") -> None:
        channel.has_answer = True
        self._with_a_thread.add(channel)
        if self.pool.usage[channel].person is None:
            self._waitress.task_dispatcher.add_task(channel)
        elif _is_upload(channel.requests[0]):
            self._for_uploads.add_task(channel)
        else:
            self._for_entrants.add_task(channel)

    def _make_room(self) -> None:
        while unwanted := self.pool.to_drop():
            for channel in unwanted:
                channel.handle_close()
            if time.monotonic() >= self._next_warning:
                self._next_warning = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
                log.warning("The server is full, and is dropping slow connections. Those with no token go first.")

    def _close_the_idle(self) -> None:
        now = time.time()
        for channel, usage in list(self.pool.usage.items()):
            allowed = IDLE_SECONDS if usage.person is None else IDLE_SECONDS_WITH_A_TOKEN
            if not usage.is_being_answered and now - channel.last_activity > allowed:
                channel.handle_close()


def _threads(count: int) -> Any:
    dispatcher = ThreadedTaskDispatcher()
    dispatcher.set_thread_count(count)
    return dispatcher


def _is_upload(request: Any) -> bool:
    return (getattr(request, "command", ""), getattr(request, "path", "")) == ("POST", "/upload")


class _Request(HTTPRequestParser):
    """A request that is being read. It looks out for a token, and leaves what follows its own end for later."""

    def __init__(self, channel: "_Channel") -> None:
        super().__init__(channel.adj)
        self._channel = channel
        self._tail = b""  # A token may be split between two reads.
        self._tokens_to_try = _MOST_TOKENS_TRIED

    def received(self, data: bytes) -> int:
        self.arrived = self._channel.last_read
        used = super().received(data)
        self._channel.bytes_received += used
        self._channel.unread = data[used:] if self.completed else b""
        self._look_for_a_token(data[:used])
        body = self.body_rcv
        # Waitress would keep any length of these in memory.
        if isinstance(body, ChunkedReceiver) and len(body.control_line) + len(body.trailer) > _LARGEST_HEAD:
            self.error = BadRequest("A chunk's size or the trailer is too long.")
            self.completed = True
        return len(data) if self.completed else used

    def parse_header(self, header_plus: bytes) -> None:
        if header_plus.count(b"\n") > _MOST_HEADERS + 2:
            raise ParsingError(f"A request can have at most {_MOST_HEADERS} headers.")
        super().parse_header(header_plus)

    def _look_for_a_token(self, data: bytes) -> None:
        if not self._tokens_to_try:
            return
        text = self._tail + data
        self._tail = text[1 - _TOKEN_LENGTH :]
        server = self._channel.owner
        for token in _TOKEN.findall(text)[: self._tokens_to_try]:
            self._tokens_to_try -= 1
            person = server.holder_of(token.decode())
            if person is not None:
                self._tokens_to_try = 0
                server.pool.note_token(self._channel, person)
                return


class _Task(WSGITask):
    def get_environment(self) -> Any:
        request: Any = self.request
        environment = super().get_environment()
        environment[ARRIVED] = request.arrived
        return environment


class _Refusal(ErrorTask):
    """A body too large to take in is refused by waitress itself, which would name its own limit."""

    def execute(self) -> None:
        request: Any = self.request  # waitress's type stubs take it for the error itself.
        channel: Any = self.channel
        if isinstance(request.error, RequestEntityTooLarge):
            request.error = RequestEntityTooLarge(TooLarge(channel.owner.max_megabytes).description or "")
        if _is_upload(request):
            log.warning("Upload: refused from an unknown sender: %s", request.error.body)
        super().execute()


class _Channel(HTTPChannel):
    """A connection. It has one request at a time: the next is read only when the last answer has been sent."""

    task_class = _Task
    error_task_class = _Refusal
    requests: Any
    socket: Any

    def __init__(self, owner: BoundedServer, waitress: Any, connection: Any, address: Any) -> None:
        super().__init__(waitress, connection, address, waitress.adj, map=waitress._map)
        self.owner = owner
        self.descriptor: int = connection.fileno()
        self.events_watched = 0
        self.last_read = datetime.datetime.now(datetime.UTC)
        self.unread = b""  # what came behind the last request
        self.has_answer = False  # one that is being made or sent
        self.bytes_received = 0
        self.bytes_sent = 0
        self.bytes_of_answer = 0

    def parser_class(self, _: Any) -> _Request:  # type: ignore[override]
        return _Request(self)

    def recv(self, buffer_size: int) -> bytes:
        if self.unread:
            data = self.unread
            self.unread = b""
            return data
        body = self.request.body_rcv if self.request else None
        if isinstance(body, FixedStreamReceiver):
            buffer_size = max(1, min(body.remain, _BYTES_OF_BODY_AT_ONCE))
        data = super().recv(buffer_size)
        self.last_read = datetime.datetime.now(datetime.UTC)
        return data

    def send(self, data: bytes, do_close: bool = True) -> int:
        # Only the loop may close a socket, and a thread sends too. So the end of a connection is only noted here.
        try:
            sent: int = self.socket.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            self.will_close = True
            return 0
        self.bytes_sent += sent
        return sent

    def write_soon(self, data: Any) -> int:
        if isinstance(data, bytes):  # Anything else is a file, which is sent from where it is.
            self.bytes_of_answer += len(data)
        return super().write_soon(data)

    def forget_the_request(self) -> None:
        """Let go of an answer that has been sent, whose buffer waitress would keep until the next."""
        for buffer in self.outbufs:
            buffer.close()
        self.outbufs = [OverflowableBuffer(self.adj.outbuf_overflow)]
        self.has_answer = False
        self.bytes_received = 0
        self.bytes_sent = 0
        self.bytes_of_answer = 0

    def handle_close(self) -> None:
        self.owner.forget(self)
        if self.request:  # It never arrived whole, so no thread will close it.
            self.request.close()
            self.request = None
        super().handle_close()

"""Serves a league on waitress."""

import datetime
import ipaddress
import logging
import resource
import socket
from collections.abc import Callable
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask, ThreadedTaskDispatcher, WSGITask
from waitress.utilities import RequestEntityTooLarge

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.intake.reading.snapshot import MAX_BOT_BYTES
from arena.text import printable
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague, ServerOptions
from arena.web.server.upload_routes import ARRIVED, MOST_WAITING, TooLarge
from arena.web.site.own_wheel import own_wheel

log = logging.getLogger(__name__)

_THREADS_FOR_PAGES, _THREADS_FOR_RECEIPTS = 8, 4
_MOST_CONNECTIONS = 1000  # An open page keeps one, to ask how play is going.
# Above this, waitress answers at once and hangs up. Below it, a browser finishes sending, and so shows the answer.
_LARGEST_BODY = MAX_BOT_BYTES + (14 << 20)


def serve_league(
    paths: LeaguePaths, host: str, port: int, options: ServerOptions, announce: Callable[[str], None]
) -> None:
    """Returns when it is interrupted. `announce` is given the site's address, once that answers."""
    _log_to_stderr()
    with _listen(host, port) as listener:
        league = LiveLeague(paths, options)
        server = _create_server(league, listener)
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            log.warning("Warning: this is plain HTTP, so tokens travel in the clear. Put a proxy with TLS in front.")
        reason = league.why_closed()
        if reason:
            log.warning("Uploads are closed, and nothing will be played: %s.", reason)
        own_wheel()  # now, while the files on the disk are the code that is running
        league.start()
        announce(f"http://{f'[{address}]' if ':' in address else address}:{port}/")
        server.run()


def _allow_many_files() -> int:
    """A connection may need a second descriptor, for a large body. Returns how many may be open."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = max(soft, 3 * _MOST_CONNECTIONS if hard == resource.RLIM_INFINITY else min(hard, 3 * _MOST_CONNECTIONS))
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
    return most


def _create_server(league: LiveLeague, listener: socket.socket) -> Any:
    server: Any = create_server(
        create_app(league),
        sockets=[listener],
        threads=_THREADS_FOR_PAGES + MOST_WAITING,  # So many tries may wait for their results.
        max_request_body_size=_LARGEST_BODY,
        inbuf_overflow=128 << 10,  # A larger body waits on the disk.
        connection_limit=min(_MOST_CONNECTIONS, _allow_many_files() // 3),
        channel_timeout=30,
        asyncore_use_poll=True,
        ident="arena",
    )
    server.channel_class = _channel_for(league.options.max_megabytes)
    # Uploads have threads of their own, so that a class that reloads its pages can't keep a receipt waiting.
    for_uploads = ThreadedTaskDispatcher()
    for_uploads.set_thread_count(MOST_WAITING + _THREADS_FOR_RECEIPTS)

    def add_task(channel: Any) -> None:
        (for_uploads if _is_upload(channel.requests[0]) else server.task_dispatcher).add_task(channel)

    server.add_task = add_task
    return server


def _is_upload(request: Any) -> bool:
    return (getattr(request, "command", ""), getattr(request, "path", "")) == ("POST", "/upload")


def _channel_for(max_megabytes: int) -> type[HTTPChannel]:
    class Parser(HTTPRequestParser):
        def received(self, data: bytes) -> int:
            self.arrived = datetime.datetime.now(datetime.UTC)
            return super().received(data)

    class Task(WSGITask):
        def get_environment(self) -> Any:
            request: Any = self.request
            environment = super().get_environment()
            environment[ARRIVED] = request.arrived
            return environment

    class Refusal(ErrorTask):
        """A body too large to take in is refused by waitress itself, which would name its own limit."""

        def execute(self) -> None:
            request: Any = self.request  # waitress's type stubs take it for the error itself.
            if isinstance(request.error, RequestEntityTooLarge):
                request.error = RequestEntityTooLarge(TooLarge(max_megabytes).description or "")
            if _is_upload(request):
                log.warning("Upload: refused from an unknown sender: %s", request.error.body)
            super().execute()

    class Channel(HTTPChannel):
        parser_class, task_class, error_task_class = Parser, Task, Refusal

    return Channel


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # the second, for a host's name that can't be encoded
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise ArenaError(f"can't listen on {host}, port {port}: {cause}; choose another --host or --port") from None


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Printable("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("arena.web").setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of every request that waits a moment.

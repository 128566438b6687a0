"""Serves a league on waitress."""

import ipaddress
import logging
import socket
from collections.abc import Callable
from typing import Any

from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge

from arena.config.paths import LeaguePaths
from arena.entrants.intake.snapshot import MAX_BOT_BYTES
from arena.errors import ArenaError
from arena.text import printable
from arena.web.server.app import create_app
from arena.web.server.live import LiveLeague
from arena.web.server.uploads import MOST_QUEUED

log = logging.getLogger(__name__)

_THREADS_FOR_PAGES = 8
# Above this, waitress answers at once and hangs up. Below it, a browser finishes sending, and so shows the answer.
_LARGEST_BODY = MAX_BOT_BYTES + (14 << 20)


def serve_league(
    paths: LeaguePaths, host: str, port: int, *, jobs: int, max_megabytes: int, announce: Callable[[str], None]
) -> None:
    """Returns when it is interrupted. `announce` is given the site's address, once that answers."""
    _log_to_stderr()
    league = LiveLeague(paths, jobs=jobs, max_megabytes=max_megabytes)
    league.tokens.hashes()  # A damaged file is better found now than at the first upload.
    with _listen(host, port) as listener:
        server = create_server(
            create_app(league),
            sockets=[listener],
            threads=MOST_QUEUED + _THREADS_FOR_PAGES,
            max_request_body_size=_LARGEST_BODY,
            connection_limit=300,  # An open page keeps a connection, to ask how play is going.
            channel_timeout=30,
            asyncore_use_poll=True,
            ident="arena",
        )
        server.channel_class = _channel_that_names(max_megabytes)  # type: ignore[union-attr]
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            log.warning("Warning: this is plain HTTP, so tokens travel in the clear. Put a proxy with TLS in front.")
        if reason := league.uploads.why_closed():
            log.warning("Uploads are closed, and nothing will be played: %s.", reason)
        league.background.start()
        announce(f"http://{f'[{address}]' if ':' in address else address}:{port}/")
        server.run()


def _channel_that_names(max_megabytes: int) -> type[HTTPChannel]:
    """A body too large to take in is refused by waitress itself, which would name its own limit."""

    class Refusal(ErrorTask):
        def execute(self) -> None:
            request: Any = self.request  # waitress's type stubs take it for the error itself.
            if isinstance(request.error, RequestEntityTooLarge):
                request.error = RequestEntityTooLarge(f"A bot can be at most {max_megabytes} MB here.")
            super().execute()

    class Channel(HTTPChannel):
        error_task_class = Refusal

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

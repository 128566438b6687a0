"""Serves a league on waitress."""

import ctypes
import ipaddress
import logging
import resource
import socket
from collections.abc import Callable

from arena.config.paths import LeaguePaths
from arena.errors import ArenaError
from arena.text import printable
from arena.web.server.app import create_app
from arena.web.server.connections import BoundedServer
from arena.web.server.console.first_teacher import first_link
from arena.web.server.live import LiveLeague, ServerOptions
from arena.web.server.pool import Bounds
from arena.web.site.own_wheel import own_wheel

log = logging.getLogger(__name__)

_FILES_A_CONNECTION = 2.5  # its socket, a body or an answer on the disk, and some over for the league itself
_M_ARENA_MAX = -8  # mallopt(3)'s name for the number of heaps


def serve_league(
    paths: LeaguePaths, host: str, port: int, options: ServerOptions, announce: Callable[[str, str | None], None]
) -> None:
    """Serve a league until the process is interrupted.

    Once the site answers, `announce` is given its address, and the path of the first teacher's link if there is one.
    """
    _log_to_stderr()
    _share_one_heap()
    with _listen(host, port) as listener:
        league = LiveLeague(paths, options)
        server = BoundedServer(
            create_app(league), listener, league.known_holder_of, _bounds_here(), options.max_megabytes
        )
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            log.warning("Warning: this is plain HTTP, so tokens travel in the clear. Put a proxy with TLS in front.")
        reason = league.why_closed()
        if reason:
            log.warning("Uploads are closed, and nothing will be played: %s.", reason)
        own_wheel()  # now, while the files on the disk are the code that is running
        league.start()
        if ipaddress.ip_address(address).is_unspecified:  # That means every address, and a browser needs one.
            address = "::1" if ":" in address else "127.0.0.1"
        host_in_an_address = f"[{address}]" if ":" in address else address
        announce(f"http://{host_in_an_address}:{port}/", first_link(league))
        server.run()


def _share_one_heap() -> None:
    """Let every thread reuse the memory that another has freed.

    glibc would keep up to eight heaps for each core. The threads take turns to work out the standings, and each heap
    would stay as large as that had made it. Python runs one thread at a time, so they seldom wait for the one heap.
    """
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
    if mallopt:
        mallopt(_M_ARENA_MAX, 1)


def _bounds_here() -> Bounds:
    """Ask the system for enough open files, and take fewer connections if it gives too few."""
    bounds = Bounds()
    wanted = int(bounds.connections * _FILES_A_CONNECTION)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return bounds
    allowed = wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return bounds._replace(connections=int(allowed / _FILES_A_CONNECTION))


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

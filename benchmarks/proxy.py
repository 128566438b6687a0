"""The Caddyfile that ships, in front of a benchmark's own server, on loopback."""

import contextlib
import shutil
import socket
import ssl
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

_CADDYFILE = Path(__file__).parents[1] / "Caddyfile"
_SECONDS_TO_START = 20


@contextlib.contextmanager
def behind_caddy(upstream: str, folder: Path, tls: ssl.SSLContext) -> Iterator[tuple[str, int]]:
    """Give the site's HTTPS address and Caddy's process id. `tls` is made to trust Caddy's own authority."""
    caddy = shutil.which("caddy") or sys.exit("This needs `caddy` on the PATH.")
    http_port, https_port = _free_ports()
    settings = {
        "HOME": str(folder),  # where it keeps its authority
        "SITE_HOST": "127.0.0.1",
        "CADDY_ADDRESS": "127.0.0.1",
        "CADDY_HTTP_PORT": str(http_port),
        "CADDY_HTTPS_PORT": str(https_port),
        "ARENA_ADDRESS": urlsplit(upstream).netloc,
    }
    command = [caddy, "run", "--config", str(_CADDYFILE)]
    with subprocess.Popen(command, env=settings, stderr=subprocess.DEVNULL) as process:
        try:
            _wait_for_a_handshake(https_port, tls, folder / ".local/share/caddy/pki/authorities/local/root.crt")
            yield f"https://127.0.0.1:{https_port}/", process.pid
        finally:
            process.kill()


def _free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def _wait_for_a_handshake(port: int, tls: ssl.SSLContext, authority: Path) -> None:
    give_up_at = time.monotonic() + _SECONDS_TO_START
    while True:
        try:
            tls.load_verify_locations(authority)
            with socket.create_connection(("127.0.0.1", port)) as connection:
                tls.wrap_socket(connection, server_hostname="127.0.0.1").close()
            return
        except OSError as error:
            if time.monotonic() > give_up_at:
                sys.exit(f"Caddy didn't start: {error}")
            time.sleep(0.1)

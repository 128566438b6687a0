"""Deadline night: 200 entrants upload at random moments of the last minute, while slow connections crowd the server.

All of it goes to a server that this starts, on loopback.
"""

import argparse
import contextlib
import csv
import datetime
import io
import json
import random
import re
import resource
import socket
import ssl
import statistics
import subprocess
import threading
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from arena import languages
from benchmarks.common import ARENA, machine, scratch_folder
from benchmarks.proxy import behind_caddy

ENTRANTS = 200
TRICKLERS = 2000
SLOW_READERS = 200
SECONDS_TO_GATHER = 20  # for the crowd to connect, before the first upload
# TypeScript needs a new Node.
STARTERS = sorted(language.starter for language in languages.ALL if language.name != "TypeScript")
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=TLS))
UNFINISHED_POST = (
    b"POST /upload HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: multipart/form-data; boundary=b\r\n"
    b"Content-Length: 9000000\r\n\r\n"
)


class Crowd:
    """Connections with no token. In each second some send a byte, and the others read 4 KB of the wheel."""

    def __init__(self, address: str, wheel_path: str) -> None:
        self._address = urlsplit(address)
        self._download = f"GET /{wheel_path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode()
        self._connections = [self._connect(number) for number in range(TRICKLERS + SLOW_READERS)]
        self.should_leave = threading.Event()
        self.times_dropped = 0

    def stay(self) -> None:
        while not self.should_leave.is_set():
            for number in range(len(self._connections)):
                self._nudge(number)
                if number % (len(self._connections) // 100) == 0:
                    time.sleep(0.01)
        for connection in self._connections:
            connection.close()

    def _connect(self, number: int) -> socket.socket:
        connection = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
        connection.connect(("127.0.0.1", self._address.port))
        if self._address.scheme == "https":
            connection = TLS.wrap_socket(connection, server_hostname="127.0.0.1")
        connection.sendall(UNFINISHED_POST if number < TRICKLERS else self._download)
        connection.setblocking(False)
        return connection

    def _nudge(self, number: int) -> None:
        connection = self._connections[number]
        try:
            is_open = bool(connection.send(b"x") if number < TRICKLERS else connection.recv(4096))
        except (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError):
            is_open = True
        except (ConnectionError, ssl.SSLError):
            is_open = False
        if not is_open:
            connection.close()
            self.times_dropped += 1
            self._connections[number] = self._connect(number)


@contextlib.contextmanager
def crowding(address: str) -> Iterator[Crowd]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    wheel_path = re.findall(r'href="([^"]*\.whl)"', fetch(address + "start.html").decode())[0]
    crowd = Crowd(address, wheel_path)
    with ThreadPoolExecutor(1) as thread:
        staying = thread.submit(crowd.stay)
        try:
            yield crowd
        finally:
            crowd.should_leave.set()
        staying.result()


def output_of(*arguments: str | Path) -> str:
    return subprocess.run([ARENA, *arguments], check=True, capture_output=True, encoding="utf-8-sig").stdout


def fetch(address: str) -> bytes:
    with DIRECT.open(address, timeout=60) as response:
        return bytes(response.read())


def post(address: str, token: str, field: str, file_name: str, data: bytes) -> bytes:
    """Send a file as a browser's form does, with the token in the body."""
    boundary, body = encode_multipart({"token": token, field: FileStorage(io.BytesIO(data), file_name)})
    headers = {"Content-Type": f'multipart/form-data; boundary="{boundary}"', "Prefer": "respond-async"}
    with DIRECT.open(urllib.request.Request(address, body, headers), timeout=60) as response:
        return bytes(response.read())


def seconds_to_receipt(address: str, token: str, starter: Path, number: int, moment: float) -> float:
    remark = f"{'#' if starter.suffix == '.py' else '//'} {number}\n"  # so that no build is shared
    time.sleep(max(0.0, moment - time.time()))
    receipt = post(address + "upload", token, "bot", f"Bot{starter.suffix}", starter.read_bytes() + remark.encode())
    assert b"reports/" in receipt
    return time.time() - moment


def browse_and_type(address: str, token: str, end: float) -> tuple[list[float], list[float]]:
    """Load the front page and save a draft, again and again. Give the seconds that the pages and the saves took."""
    pages, saves = [], []
    revision = 0
    while time.time() < end:
        started = time.monotonic()
        fetch(address)
        pages.append(time.monotonic() - started)
        draft = {"files": [{"path": "bot.py", "text": f"# {revision}"}], "revision": revision}
        started = time.monotonic()
        answer = post(address + "bench/draft.json", token, "draft", "draft", json.dumps(draft).encode())
        saves.append(time.monotonic() - started)
        revision = json.loads(answer)["revision"]
        time.sleep(0.5)
    return pages, saves


def in_words(seconds: list[float]) -> str:
    return f"{statistics.median(seconds) * 1000:.0f} ms, and at most {max(seconds) * 1000:.0f} ms"


def last_moments(address: str, tokens: list[str], starters: list[Path], start: float, end: float) -> None:
    chance = random.Random(0)
    time.sleep(max(0.0, start - SECONDS_TO_GATHER - time.time()))
    with crowding(address) as crowd, ThreadPoolExecutor(ENTRANTS + 1) as threads:
        assert time.time() < start, "the crowd took too long to connect"
        browsing = threads.submit(browse_and_type, address, tokens[0], end)
        uploads = []
        for number, token in enumerate(tokens):
            starter = starters[number % len(starters)]
            moment = chance.uniform(start, end - 0.5)
            uploads.append(threads.submit(seconds_to_receipt, address, token, starter, number, moment))
        waits = [upload.result() for upload in uploads]
        pages, saves = browsing.result()
    print(f"{TRICKLERS} connections trickled and {SLOW_READERS} read slowly; {crowd.times_dropped} were dropped")
    print(f"a receipt took {in_words(waits)}")
    print(f"the front page took {in_words(pages)}")
    print(f"saving a draft took {in_words(saves)}")


def peak_megabytes(pid: int) -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) >> 10


def print_memory(when: str, processes: dict[str, int]) -> None:
    for name, pid in processes.items():
        print(f"{when} {name} took at most {peak_megabytes(pid)} MB", flush=True)


@contextlib.contextmanager
def serving(file: Path, has_proxy: bool) -> Iterator[tuple[str, dict[str, int]]]:
    """Serve the league. Give its address, and the ids of the processes that answer there."""
    command = [ARENA, "serve", str(file), "--port", "0"]
    with contextlib.ExitStack() as stack:
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        stack.enter_context(server)
        stack.callback(server.terminate)
        assert server.stdout
        address = server.stdout.readline().split()[-1]
        processes = {"the server's process": server.pid}
        if has_proxy:
            address, processes["Caddy"] = stack.enter_context(behind_caddy(address, file.parent, TLS))
        yield address, processes


def main(is_quick: bool = False, has_proxy: bool = False) -> None:
    starters = [starter for starter in STARTERS if starter.suffix == ".py" or not is_quick]
    window = 20 if is_quick else 60
    with scratch_folder() as folder:
        file = folder / "class.yaml"
        roster = folder / "class.csv"
        end = (time.time() + 5 + SECONDS_TO_GATHER + window) // 60 * 60 + 60
        last_minute = datetime.datetime.fromtimestamp(end - 60, datetime.UTC)
        file.write_text(f"bots: [house:honest, house:threshold]\ndeadline: {last_minute:%Y-%m-%d %H:%M} UTC\n")
        roster.write_text("name,id\n" + "".join(f"Student {n},{n}\n" for n in range(ENTRANTS)))
        tokens = [row["token"] for row in csv.DictReader(io.StringIO(output_of("invite", file, "--roster", roster)))]
        with serving(file, has_proxy) as (address, processes):
            last_moments(address, tokens, starters, end - window, end)
            print_memory("by the deadline", processes)
            while json.loads(fetch(address + "status.json"))["checks"]:
                time.sleep(2)
            print(f"the last check ended {time.time() - end:.0f} s after the deadline")
            print_memory("by then", processes)
        entries = json.loads(output_of("entrants", "list", file, "--format", "json"))["entries"]
    on_time = sum(version["playing"] and not version["late"] for entry in entries for version in entry["versions"])
    print(f"{on_time} of {ENTRANTS} were entered on time, in {len(starters)} of the languages")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only Python bots, and all in the last 20 seconds")
    parser.add_argument("--proxy", action="store_true", help="go through the Caddyfile that ships, over HTTPS")
    options = parser.parse_args()
    print(machine())
    main(options.quick, options.proxy)

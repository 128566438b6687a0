"""The workbench: tries of the Python starter, alone and from a whole class at once."""

import contextlib
import csv
import io
import json
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from arena.lab.tries.play import GAMES
from arena.languages.python import Python
from benchmarks.common import ARENA, scratch_folder
from benchmarks.deadline import DIRECT, output_of

STUDENTS, TRIES_ALONE = 30, 7


class Wait(NamedTuple):
    seconds: float
    places: list[int]  # in the queue, as it was shown


def ask(address: str, token: str, *, send_starter: bool = False) -> Any:
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json", "Prefer": "respond-async"}
    body = None
    if send_starter:
        source = Python().starter.read_bytes() + f"# {time.time_ns()}\n".encode()  # so that nothing is shared
        boundary, body = encode_multipart({"bot": FileStorage(io.BytesIO(source), "bot.py")})
        headers["Content-Type"] = f'multipart/form-data; boundary="{boundary}"'
    with DIRECT.open(urllib.request.Request(address, body, headers)) as response:
        return json.load(response)


def wait_for(site: str, route: str, token: str) -> Wait:
    """It asks as often as the page does."""
    started, places = time.perf_counter(), []
    answer = ask(site + route, token, send_starter=True)
    while answer["ok"] is None:
        places.append(answer.get("place", 0))
        time.sleep(1 if places[-1] > 2 else 0.15)
        answer = ask(site + answer["report"], token)
    assert answer["ok"] and (route == "upload" or answer["games"] == GAMES), answer
    return Wait(time.perf_counter() - started, [place for place in places if place])


@contextlib.contextmanager
def idle_league(people: int) -> Iterator[tuple[str, list[str]]]:
    with scratch_folder() as folder:
        file, roster = folder / "class.yaml", folder / "class.csv"
        file.write_text("bots: [house:honest, house:threshold]\n")
        roster.write_text("name,id\n" + "".join(f"Student {n},{n}\n" for n in range(people)))
        tokens = [row["token"] for row in csv.DictReader(io.StringIO(output_of("invite", file, "--roster", roster)))]
        output_of("run", file)
        command = [ARENA, "serve", str(file), "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                assert server.stdout
                yield server.stdout.readline().split()[-1], tokens
            finally:
                server.terminate()


def main() -> None:
    with idle_league(STUDENTS + 2) as (site, (first, second, *tokens)), ThreadPoolExecutor(STUDENTS) as pool:
        DIRECT.open(urllib.request.Request(site + "bench.html", headers={"Authorization": f"Bearer {first}"})).close()
        alone = []
        for _ in range(TRIES_ALONE):
            time.sleep(2)  # A student reads the last result.
            alone.append(wait_for(site, "try", first).seconds)
        print(f"alone, {GAMES} games came back in {statistics.median(alone):.2f} s, and at most {max(alone):.2f} s")

        rush = [pool.submit(wait_for, site, "try", token) for token in tokens]
        time.sleep(3)
        started = time.perf_counter()
        ask(site + "upload", first, send_starter=True)
        receipt, checked = time.perf_counter() - started, wait_for(site, "upload", second).seconds
        waits = [each.result() for each in rush]
    seconds = [each.seconds for each in waits]
    print(f"{STUDENTS} at once waited {statistics.median(seconds):.1f} s, and at most {max(seconds):.1f} s")
    queued = [each.places for each in waits if each.places]
    rose = sum(places != sorted(places, reverse=True) for places in queued)
    print(f"{len(queued)} were shown a place in the queue, up to {max(map(max, queued))}; {rose} saw it rise")
    print(f"meanwhile an upload got its receipt in {receipt * 1000:.0f} ms, and another its verdict in {checked:.1f} s")

"""How quickly bots answer a visitor on an idle league's site, and what tables cost while they wait."""

import json
import os
import secrets
import subprocess
import time
import urllib.request
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlencode

import psutil

from arena.web.server.tables import GUESTS_SHARE, MOST_TABLES
from benchmarks.common import ARENA, scratch_folder, write_league

_MOVES = 200
_IDLE_SECONDS = 5
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def main() -> None:
    for seats in 2, 4:
        with scratch_folder() as folder:
            # It has a fixed seed, so the server plays none of its games.
            file = write_league(folder / "league.yaml", ["house:honest"] * seats, seats=seats)
            command = [ARENA, "serve", str(file), "--port", "0"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
                try:
                    assert server.stdout
                    address = server.stdout.readline().split()[-1]
                    for rival in "reader", "champion":
                        _time_answers(address, [rival] * (seats - 1))
                    if seats == 2:
                        _weigh_idle_tables(address, psutil.Process(server.pid))
                finally:
                    server.terminate()
    print(f"The machine's load was {os.getloadavg()[0]:.1f}.")


def _time_answers(address: str, rivals: list[str]) -> None:
    """From sending a move until the visitor is to move again, so with every rival's turn.

    A move that puts the visitor out is answered once the rivals have played the rest of the game.
    """
    started = time.perf_counter()
    shown = _send(address, "tables", rival=rivals)
    seated, times = time.perf_counter() - started, []
    for _ in range(_MOVES):
        game, started = shown["game"], time.perf_counter()
        move = "{}x{}".format(*min(game["raises"])) if game["raises"] else "challenge"
        shown = _send(address, f"tables/{shown['table']}", prompt=shown["prompt"], move=move)
        times.append(1000 * (time.perf_counter() - started))
    _DIRECT.open(urllib.request.Request(f"{address}tables/{shown['table']}", method="DELETE")).close()
    print(
        f"{len(rivals)} x {rivals[0]}: {seated:.1f} s to sit down; answers in {median(times):.0f} ms at the median, "
        f"{quantiles(times, n=20)[-1]:.0f} ms at the 95th percentile, {max(times):.0f} ms at most"
    )


def _weigh_idle_tables(address: str, server: psutil.Process) -> None:
    def used() -> tuple[float, int]:
        processes = [server, *server.children(recursive=True)]
        return sum(sum(each.cpu_times()[:2]) for each in processes), sum(
            each.memory_full_info().pss for each in processes
        )

    tables = int(MOST_TABLES * GUESTS_SHARE)
    for _ in range(tables):
        _send(address, "tables", rival="champion")
    cpu_before, _ = used()
    time.sleep(_IDLE_SECONDS)
    cpu, memory = used()
    share = (cpu - cpu_before) / _IDLE_SECONDS
    print(f"{tables} waiting tables and the server: {share:.0%} of a core, {memory / 1e6:.0f} MB")


def _send(address: str, path: str, **fields: object) -> Any:
    as_a_new_browser = {"Cookie": f"arena_guest={secrets.token_hex(8)}"}
    request = urllib.request.Request(address + path, urlencode(fields, doseq=True).encode(), as_a_new_browser)
    shown = json.load(_DIRECT.open(request))
    while "game" not in shown:
        shown = json.load(_DIRECT.open(f"{address}tables/{shown['table']}"))
    return shown


if __name__ == "__main__":
    main()

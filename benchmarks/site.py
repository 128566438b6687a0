"""Time, memory and disk for the static site of a large league, and how quickly the same pages are served."""

import subprocess
import time
import urllib.request
from pathlib import Path
from statistics import median

from benchmarks.common import ARENA, scratch_folder
from benchmarks.scale import peak_megabytes
from benchmarks.synthetic import build_league

_BOTS, _GAMES_A_MATCH = 200, 102
_PAGES = ["index.html", "standings.json", "bots/bot7.html", "pairs/bot7.bot8.html", "replay.html"]


def main() -> None:
    with scratch_folder() as folder:
        file = build_league(folder, bots=_BOTS, games_per_match=_GAMES_A_MATCH)
        started = time.perf_counter()
        memory = peak_megabytes("report", file)
        seconds = time.perf_counter() - started
        sizes = [each.stat().st_size for each in (folder / "results" / file.stem / "site").rglob("*") if each.is_file()]
        print(f"report, {_BOTS} bots and {_BOTS * (_BOTS - 1) // 2 * _GAMES_A_MATCH:,} games: {seconds:.1f} s")
        print(f"  {memory:.0f} MB of memory; {len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB in all")
        print(f"  the largest file: {max(sizes) / 1e3:.0f} kB")
        _time_served_pages(file)


def _time_served_pages(file: Path) -> None:
    command = [ARENA, "serve", str(file), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().split()[-1]
            for page in _PAGES:
                first, *later = (_milliseconds_for(address + page) for _ in range(6))
                print(f"serve, {page}: {first:.0f} ms at first, then {median(later):.0f} ms")
        finally:
            server.terminate()


def _milliseconds_for(address: str) -> float:
    started = time.perf_counter()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as response:
        response.read()
    return 1000 * (time.perf_counter() - started)


if __name__ == "__main__":
    main()

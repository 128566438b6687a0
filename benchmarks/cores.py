"""How well a worker and its bots share a core. It needs an idle machine with at least two."""

import argparse
import json
import os
import shutil
import subprocess
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

import arena
from benchmarks.common import ARENA, BOTS, on_one_core, scratch_folder, write_league
from benchmarks.speed import summary

_THIS_CHECKOUT = Path(arena.__file__).parent.parent
_GAMES = 2000
_CHAMPION_GAMES = 400
_LONGEST_SERVING_SECONDS = 120
_POLL_SECONDS = 0.2
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def start(command: str, file: Path, *options: str, stdout: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
    """Start a command on a league that has no results."""
    shutil.rmtree(file.parent / "results" / file.stem, ignore_errors=True)
    return subprocess.Popen(
        [ARENA, command, str(file), *options],
        stdout=stdout,
        stderr=subprocess.DEVNULL,
    )


def seconds_to_run(files: list[Path], jobs: int) -> float:
    """Run these leagues side by side, until the last has ended."""
    started = time.perf_counter()
    runs = [start("run", file, "--jobs", str(jobs)) for file in files]
    statuses = [run.wait() for run in runs]
    assert not any(statuses)
    return time.perf_counter() - started


def games_stored(address: str) -> int:
    with _DIRECT.open(address + "status.json") as response:
        return int(json.load(response)["games"])


def served_games_a_second(file: Path) -> float:
    """Serve a league with one worker, and time it from when it listens until it shows every game."""
    with start("serve", file, "--port", "0", "--jobs", "1", stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().split()[-1].decode()
            started = time.perf_counter()
            while games_stored(address) < _GAMES:
                assert time.perf_counter() < started + _LONGEST_SERVING_SECONDS, "the server doesn't play"
                time.sleep(_POLL_SECONDS)
            return _GAMES / (time.perf_counter() - started)
        finally:
            server.terminate()


def against_one_core(file: Path) -> float:
    """How many times as long one worker takes as when the whole command is held to one core, as by taskset."""
    free = seconds_to_run([file], 1)
    with on_one_core():
        held = seconds_to_run([file], 1)
    return free / held


def report(title: str, measure: Callable[[], float], repeats: int) -> None:
    load = os.getloadavg()[0]
    figures = [measure() for _ in range(repeats)]
    print(f"{title}: {summary(figures)}; load average beforehand {load:.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    with scratch_folder() as folder:
        raw = write_league(folder / "raw.yaml", [BOTS / "trivial_raw.py"] * 2, games=_GAMES)
        twin = write_league(folder / "twin.yaml", [BOTS / "trivial_raw.py"] * 2, games=_GAMES)
        sdk = write_league(folder / "sdk.yaml", [BOTS / "trivial_sdk.py"] * 2, games=_GAMES)
        served = write_league(folder / "served.yaml", [BOTS / "trivial_raw.py"] * 2, games=_GAMES)
        served.write_text(served.read_text().replace("seed: benchmark\n", ""))  # A server won't play a fixed seed.
        champion = write_league(folder / "best.yaml", [_THIS_CHECKOUT / "bots/champion"] * 2, games=_CHAMPION_GAMES)
        measures: dict[str, Callable[[], float]] = {
            "one worker against taskset, raw bots": lambda: against_one_core(raw),
            "one worker against taskset, SDK bots": lambda: against_one_core(sdk),
            "one worker against taskset, the champion": lambda: against_one_core(champion),
            "seconds for two workers": lambda: seconds_to_run([raw], 2),
            "seconds for two runs of one worker": lambda: seconds_to_run([raw, twin], 1),
            "seconds for two runs of two workers": lambda: seconds_to_run([raw, twin], 2),
            "games a second when served": lambda: served_games_a_second(served),
        }
        for title, measure in measures.items():
            report(title, measure, options.repeats)


if __name__ == "__main__":
    main()

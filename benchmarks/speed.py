"""Moves a second of whole runs, against a bare pipe. Each ratio comes from runs that follow one another."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from arena.api import load_tournament
from benchmarks.common import ARENA, BOTS, on_one_core, scratch_folder, seconds_for, write_league

_REPEATS = 5
_GAMES = 4000
_SCALING_GAMES = 12_000
# The example in docs/reference/protocol.md.
_CANNED_TURN = (
    b'{"type":"turn","game":0,"round":0,"seat":0,"dice":[1,2,3,4,6],"counts":[5,5],'
    b'"bids":[{"seat":0,"quantity":2,"face":3},{"seat":1,"quantity":4,"face":5}],'
    b'"raises":[{"quantity":5,"face":2},{"quantity":5,"face":3},{"quantity":5,"face":4},'
    b'{"quantity":5,"face":5},{"quantity":4,"face":6}]}\n'
)


def bare_pipe_rate(moves: int = 100_000) -> float:
    command = [sys.executable, "-I", "-S", str(BOTS / "trivial_raw.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
        assert bot.stdin and bot.stdout
        into, out = bot.stdin.fileno(), bot.stdout.fileno()
        os.write(into, _CANNED_TURN)
        os.read(out, 400)
        started = time.perf_counter()
        for _ in range(moves):
            os.write(into, _CANNED_TURN)
            os.read(out, 400)
        return moves / (time.perf_counter() - started)


def fresh_run(file: Path, jobs: int) -> float:
    shutil.rmtree(file.parent / "results" / file.stem, ignore_errors=True)
    return seconds_for(ARENA, "run", file, "--jobs", str(jobs))


def count_moves(file: Path) -> int:
    games = list(load_tournament(file).games())
    assert not any(each.faults for game in games for each in game.rounds)
    return sum(len(each.bids) + 1 for game in games for each in game.rounds)


def summary(values: list[float]) -> str:
    return f"{median(values):.2f} (from {min(values):.2f} to {max(values):.2f})"


def main() -> None:
    with scratch_folder() as folder:
        raw = write_league(folder / "raw.yaml", [BOTS / "trivial_raw.py"] * 2, games=_GAMES)
        sdk = write_league(folder / "sdk.yaml", [BOTS / "trivial_sdk.py"] * 2, games=_GAMES)
        quiet = folder / "no_events.py"
        quiet.write_text(
            (BOTS / "trivial_raw.py").read_text().replace('"ready": True', '"ready": True, "events": False')
        )
        leagues = {
            "raw bots": raw,
            "raw bots that decline events": write_league(folder / "quiet.yaml", [quiet] * 2, games=_GAMES),
            "SDK bots": sdk,
        }
        with on_one_core():
            runs = [(bare_pipe_rate(), *(fresh_run(file, 1) for file in leagues.values())) for _ in range(_REPEATS)]
        bare, *seconds = zip(*runs, strict=True)
        print(f"bare pipe: {median(bare):,.0f} moves a second")
        print(f"moves a game: {count_moves(raw) / _GAMES:.1f}")
        for (name, file), column in zip(leagues.items(), seconds, strict=True):
            moves = count_moves(file)
            shares = [moves / each / pipe for each, pipe in zip(column, bare, strict=True)]
            print(f"{name}: {moves / median(column):,.0f} moves a second; of the bare pipe, {summary(shares)}")

        long = write_league(folder / "long.yaml", [BOTS / "trivial_raw.py"] * 2, games=_SCALING_GAMES)
        speed_ups = [fresh_run(long, 1) / fresh_run(long, 2) for _ in range(3)]
        print(f"2 workers against 1, {_SCALING_GAMES:,} games: {summary(speed_ups)}")


if __name__ == "__main__":
    main()

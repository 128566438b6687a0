"""Time, memory and disk as a league grows."""

import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.common import ARENA, scratch_folder, seconds_for, write_league
from benchmarks.synthetic import build_league

_BOTS = ["house:threshold", "house:bluffer", "house:reader"]
# A child starts with its parent's peak, so the command is started from a small interpreter instead of this one.
_MEASURE = """
import os, sys
silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence), 0)
print(usage.ru_maxrss)
sys.exit(bool(status))
"""


def peak_megabytes(*arguments: str | Path) -> float:
    """The peak resident memory of the command's largest process."""
    return int(subprocess.check_output([sys.executable, "-I", "-S", "-c", _MEASURE, ARENA, *arguments])) / 1024


def main() -> None:
    with scratch_folder() as folder:
        large = build_league(folder, bots=200, games_per_match=102)
        seconds = median(seconds_for(ARENA, "table", large) for _ in range(7))
        print(
            f"table, 200 bots and {199 * 100 * 102:,} games: {seconds:.2f} s, {peak_megabytes('table', large):.0f} MB"
        )

        small, big = (write_league(folder / f"{games}.yaml", _BOTS, games=games) for games in (2000, 20_000))
        for command in "run", "export", "verify":
            before, after = peak_megabytes(command, small), peak_megabytes(command, big)
            print(f"{command}: {before:.0f} MB at 6,000 games, {after:.0f} MB at 60,000; ratio {after / before:.2f}")
        stored = (folder / "results" / big.stem / "results.sqlite").stat().st_size
        print(f"the store: {stored / 60_000:.0f} bytes a game")
        print(f"a run with nothing to play: {median(seconds_for(ARENA, 'run', big) for _ in range(7)):.2f} s")


if __name__ == "__main__":
    main()

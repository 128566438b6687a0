"""False timeouts on an overloaded machine, for bots that use half of their limit."""

import contextlib
import subprocess
import sys
from pathlib import Path

from arena.api import load_tournament
from arena.cores import available_cores
from benchmarks.common import BOTS, scratch_folder, write_league, write_thinker

_MOVE_MS = 20
_HOG = "import time\nuntil = time.monotonic() + 1800\nwhile time.monotonic() < until: pass"


def main() -> None:
    hogs = 4 * available_cores()
    with scratch_folder() as folder, contextlib.ExitStack() as stack:
        for _ in range(hogs):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", _HOG])).kill)
        _report(
            f"{_MOVE_MS // 2} ms of a {_MOVE_MS} ms limit",
            folder / "limit.yaml",
            BOTS / "half_time.py",
            {"move_ms": _MOVE_MS},
        )
        # A small move_ms makes a small bank, which leaves little room for a wrong charge.
        bank = {"move_ms": 50, "average_ms": 4}
        _report("2 ms of a 4 ms share, thinking", folder / "think.yaml", write_thinker(folder / "think.py", 2), bank)
        _report("2 ms of a 4 ms share, asleep", folder / "sleep.yaml", write_thinker(folder / "sleep.py", 0, 2), bank)
    print(f"all beside {hogs} busy processes")


def _report(what: str, file: Path, bot: Path, limits: dict[str, int]) -> None:
    league = load_tournament(write_league(file, [bot] * 4, games=70, limits=limits))
    league.run()
    rounds = [each for game in league.games() for each in game.rounds]
    moves, faults = sum(len(each.bids) + 1 for each in rounds), sum(len(each.faults) for each in rounds)
    print(f"{what}: {faults} faults in {moves:,} moves", flush=True)


if __name__ == "__main__":
    main()

"""False timeouts on an overloaded machine, for bots that use half of their limit."""

import contextlib
import subprocess
import sys

from arena.api import load_tournament
from arena.workers.cores import available_cores
from benchmarks.common import BOTS, scratch_folder, write_league

_MOVE_MS = 20
_HOG = "import time\nuntil = time.monotonic() + 1800\nwhile time.monotonic() < until: pass"


def main() -> None:
    hogs = 4 * available_cores()
    with scratch_folder() as folder, contextlib.ExitStack() as stack:
        for _ in range(hogs):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", _HOG])).kill)
        bots = [BOTS / "half_time.py"] * 4
        league = load_tournament(write_league(folder / "busy.yaml", bots, games=54, limits={"move_ms": _MOVE_MS}))
        league.run()
        rounds = [each for game in league.games() for each in game.rounds]
    moves, faults = sum(len(each.bids) + 1 for each in rounds), sum(len(each.faults) for each in rounds)
    print(
        f"{faults} faults in {moves:,} moves of {_MOVE_MS // 2} ms, limit {_MOVE_MS} ms, beside {hogs} busy processes"
    )


if __name__ == "__main__":
    main()

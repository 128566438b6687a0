"""A realistic class: how soon its standings are of use, how long it takes, and how much of the CPU is Arena's."""

import os
import time
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.contests.league.plan import RunOptions
from arena.contests.league.run import run_league
from arena.events import BlockFinished, Event, Forecast
from arena.league import open_league, open_results
from benchmarks.common import scratch_folder, write_league, write_thinker

_THINK_MS = [0.0] * 14 + [0.05] * 6 + [0.2] * 6 + [0.5, 0.5, 1.0]
_SLOW_MS = 5.0  # It sleeps, and so costs the same on any machine.
_RULES = {"dice": 3}  # which halves the moves, and so the time that this takes
_NUMPY = "import numpy"


def main() -> None:
    with scratch_folder() as folder:
        _mixed_class(folder)
        _own_share(folder)


def _mixed_class(folder: Path) -> None:
    bots = [write_thinker(folder / f"{n}.py", ms, imports=_NUMPY * (n % 4 == 0)) for n, ms in enumerate(_THINK_MS)]
    file = write_league(folder / "class.yaml", [*bots, write_thinker(folder / "slow.py", 0, _SLOW_MS)], rules=_RULES)
    started, stored, forecasts = time.monotonic(), [], []

    def listen(event: Event) -> None:
        if isinstance(event, BlockFinished):
            stored.append((time.monotonic() - started, event))
        elif isinstance(event, Forecast):
            forecasts.append(f"after {time.monotonic() - started:.0f} s: {event.describe()}")

    with open_league(LeaguePaths(file)) as league:
        run_league(league, RunOptions(), listen)
    quick = [(seconds, block) for seconds, block in stored if f"bot{len(bots)}" not in block.bots]

    def first_full(blocks: list[tuple[float, BlockFinished]]) -> float:
        return max({tuple(block.bots): seconds for seconds, block in reversed(blocks)}.values())

    print(f"30 bots, {sum(block.games for _, block in stored):,} games", *forecasts, sep="\n  ")
    print(f"  the 29 quick bots have all met after {first_full(quick):.0f} s, and finish after {quick[-1][0]:.0f} s")
    print(f"  all 30 have met after {first_full(stored):.0f} s, and the run ends after {stored[-1][0]:.0f} s")


def _own_share(folder: Path) -> None:
    """All the CPU that is not the bots' thinking counts as Arena's: their starts, and the SDK inside them, too."""
    bots = [write_thinker(folder / f"even{n}.py", 0.2, imports=_NUMPY * (n % 4 == 0)) for n in range(8)]
    paths = LeaguePaths(write_league(folder / "even.yaml", bots))
    before = _busy_seconds()
    with open_league(paths) as league:
        run_league(league, RunOptions(), lambda _: None)
    busy = _busy_seconds() - before
    with open_results(paths) as (store, schedule):
        notes = [each for block in store.counted_blocks(schedule) for each in store.notes(block)]
    moves, in_bots = sum(each.moves for each in notes), sum(each.cpu_ns for each in notes) / 1e9
    print(f"8 bots that think for 0.2 ms: {moves:,} moves, {busy / moves * 1e6:.0f} microseconds of CPU each")
    print(f"  outside the bots' moves (referee, sandbox, starts, store): {1 - in_bots / busy:.1%}")
    print(f"  with the SDK and the bots' side of the pipes: {1 - 0.0002 * moves / busy:.1%}")


def _busy_seconds() -> float:
    """Of the whole machine, which must be otherwise idle: a preloader's children are no children of ours."""
    user, nice, system, _, _, irq, soft_irq = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + irq + soft_irq) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    main()

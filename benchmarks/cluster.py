"""What a block costs the client and the scheduler, and so how many workers they can feed."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from arena.api import load_tournament
from benchmarks.common import BOTS, scratch_folder, write_league

_DASK = str(Path(sys.executable).with_name("dask"))
_FEW, _MANY = 10, 110  # blocks. The difference leaves out the cost of connecting.


@contextlib.contextmanager
def _started(*arguments: str) -> Iterator[int]:
    options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([_DASK, *arguments, *options], stderr=subprocess.DEVNULL) as process:
        try:
            yield process.pid
        finally:
            process.kill()


def _cpu_seconds(pid: int) -> float:
    return time.clock_gettime((~pid << 3) | 2)


def main() -> None:
    with scratch_folder() as folder:
        contact = folder / "scheduler.json"
        with _started("scheduler", "--port", "0", "--scheduler-file", str(contact)) as scheduler:
            while not contact.exists() or "tcp://" not in contact.read_text():
                time.sleep(0.1)
            address = "tcp://" + contact.read_text().partition("tcp://")[2].partition('"')[0]
            with _started("worker", address, "--nthreads", "1", "--no-nanny"):
                _, few, many = (_measure(folder, address, scheduler, blocks) for blocks in (1, _FEW, _MANY))
    wall, client, scheduling = ((after - before) / (_MANY - _FEW) for before, after in zip(few, many, strict=True))
    print(f"a block of 200 games of trivial bots takes a worker {wall * 1000:.0f} ms")
    print(f"CPU a block: client {client * 1000:.1f} ms, scheduler {scheduling * 1000:.1f} ms")
    print(f"so one client can feed about {wall / max(client, scheduling):.0f} workers of such bots")


def _measure(folder: Path, address: str, scheduler: int, blocks: int) -> list[float]:
    league = load_tournament(write_league(folder / f"{blocks}.yaml", [BOTS / "trivial_raw.py"] * 2, games=200 * blocks))
    before = time.perf_counter(), time.process_time(), _cpu_seconds(scheduler)
    league.run(cluster=address)
    after = time.perf_counter(), time.process_time(), _cpu_seconds(scheduler)
    return [end - start for start, end in zip(before, after, strict=True)]


if __name__ == "__main__":
    main()

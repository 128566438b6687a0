"""Plays a plain list of blocks, for when no league has to be planned."""

from collections.abc import Callable, Generator, Iterable, Mapping
from pathlib import Path

from arena.referee.block import Block
from arena.sandbox.program import Program
from arena.store.packing import PackedBlock
from arena.workers.jobs import Job, Played, Progress, Spoilt
from arena.workers.pool import Pool
from arena.workers.retries import Retries


def play_in_order(
    blocks: Iterable[Block],
    programs: Mapping[str, Program],
    jobs: int,
    *,
    sandboxed: bool,
    log_file: Path | None = None,
    on_progress: Callable[[int], object] = lambda _: None,
) -> Generator[tuple[Block, PackedBlock]]:
    """Yields the blocks in the order given, so that neither the cores nor which games are quick can change what a
    caller decides from them. Closing the generator ends the workers and their bots. `on_progress` is told how many
    games have been played so far."""
    fresh = (Job(number, block, tuple(range(block.seats))) for number, block in enumerate(blocks))
    under_way: dict[int, Job] = {}
    early: dict[int, tuple[Block, PackedBlock]] = {}
    games: dict[int, int] = {}  # by job
    due, retries = 0, Retries()
    with Pool(programs, jobs, sandboxed=sandboxed, log_file=log_file) as pool:
        while True:
            while len(under_way) < jobs and (job := next(fresh, None)):
                under_way[job.id] = job
                pool.start(job)
            while due in early:  # only now, so that no worker waits while the caller works
                yield early.pop(due)
                due += 1
            if not under_way:
                return
            for news in pool.wait(1):
                if isinstance(news, Progress):
                    games[news.job] = news.games
                elif isinstance(news, Played):
                    games[news.job] = news.progress.games
                    early[news.job] = under_way.pop(news.job).block, PackedBlock(*news.packed)
                elif isinstance(news, Spoilt):
                    retries.allow(under_way[news.job], news.cause)
                    pool.start(under_way[news.job])
            on_progress(sum(games.values()))

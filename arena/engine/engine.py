"""What a planner talks to. It says which blocks it wants, and takes them as they are finished."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from arena.engine.dispatch import Dispatcher, Finished
from arena.engine.forecast import Forecaster
from arena.engine.paces import Paces
from arena.engine.queue import BlockQueue, Wanted, by_match
from arena.engine.remedies import GoOn
from arena.errors import HostError
from arena.events import BlockFinished, Listener, Notice, PlayStarted
from arena.program import Program
from arena.referee.block import BLOCK_DEALS, Block, Conditions
from arena.text import duration, listing, plural
from arena.workers.jobs import Workers
from arena.workers.pool import Pool


class Engine:
    """With `evenly`, or under a deadline, slow bots don't wait for quick ones, so all matches advance together."""

    def __init__(
        self, workers: Workers, paces: Paces, report: Listener, deadline: float | None = None, *, evenly: bool = False
    ) -> None:
        self.paces = paces
        self._workers, self._report, self._deadline = workers, report, deadline
        self._queue = BlockQueue(paces, deadline and deadline - time.monotonic(), evenly=evenly)
        self._dispatcher = Dispatcher(workers, self._queue, paces, report, deadline)
        self._forecaster = Forecaster(self._dispatcher, paces, report)

    def want(self, wanted: Wanted, games_later: int = 0, *, may_stop_early: bool = False) -> None:
        """Replaces what was wanted before. Work that is still wanted goes on. The rest is only for the forecast."""
        self._dispatcher.replan(wanted)
        self._forecaster.games_later, self._forecaster.may_stop_early = games_later, may_stop_early
        self._report(PlayStarted(self._games_unfinished() + games_later, may_stop_early))

    def step(self, keep: Callable[[list[Finished]], object]) -> bool:
        """Plays for a moment, and gives `keep` what was finished in it. False when nothing more can be played."""
        if self._deadline and time.monotonic() >= self._deadline:
            return False
        if (finished := self._dispatcher.step()) is None:
            return False
        if finished:
            keep(finished)
        for block, _ in finished:
            self._report(BlockFinished(block.games, [bot.name for bot in block.bots]))
        self._forecaster.update(self._workers.cores)
        return True

    def in_order(
        self, blocks: Sequence[Block], games_later: int = 0, *, may_stop_early: bool = False
    ) -> Iterator[Finished]:
        """In the order given, so that neither the cores nor which games are quick can change what a planner decides."""
        self.want(by_match(blocks), games_later, may_stop_early=may_stop_early)
        early: list[Finished] = []
        for block in blocks:
            while not (due := next((each for each in early if each[0] == block), None)):
                goes_on = self.step(early.extend)
                self.raise_if_set_aside()
                assert goes_on, "a block is neither played nor set aside"
            early.remove(due)
            yield due

    def report_what_is_left(self) -> None:
        """Say how much the deadline has left unplayed, if anything."""
        games_left = self._dispatcher.games_left()
        if not games_left:
            return
        seconds = self.paces.seconds_left(games_left) / self._workers.cores
        games = plural(self._games_unfinished(), "game")
        words = f"Stopped at the time limit with {games} left, which will take about {duration(seconds)}."
        games_a_block = self.paces.games_a_leg * self.paces.seats
        too_slow = {bot.name: bot.key for bot in games_left if self._queue.is_too_long([bot], games_a_block)}
        if too_slow:
            words += f" A single block takes longer than the limit with {listing(sorted(too_slow))}."
        self._report(Notice(words, (GoOn(),), keys=tuple(too_slow.values())))

    def raise_if_set_aside(self) -> None:
        if set_aside := list(self._dispatcher.set_aside.values()):
            others = f", and so were {plural(len(set_aside) - 1, 'other')}" if set_aside[1:] else ""
            raise HostError(f"{set_aside[0]}. Its match was set aside{others}, to be tried again next time")

    def _games_unfinished(self) -> int:
        return self._dispatcher.games_left().total() // self.paces.seats + self._dispatcher.games_in_play


@contextlib.contextmanager
def local_engine(
    programs: Mapping[str, Program],
    conditions: Conditions,
    seats: int,
    jobs: int,
    report: Listener = lambda _: None,
    *,
    deals: int = BLOCK_DEALS,
    log_file: Path | None = None,
    evenly: bool = True,
) -> Iterator[Engine]:
    """Play on this machine's cores. `programs` may gain more as it goes. Leaving ends the workers and their bots."""
    with Pool(programs, jobs, sandboxed=conditions.sandboxed, log_file=log_file) as pool:
        yield Engine(pool, Paces(seats, conditions.rules.dice, min(deals, BLOCK_DEALS)), report, evenly=evenly)

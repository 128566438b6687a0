"""Plays a stored contest: one whose bots, rules and dice were fixed before its first game.

A final and a playoff are schedulers on it. Each works out from the stored games which blocks it needs next, so a
contest that was stopped goes on exactly.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from arena.config.paths import LeaguePaths
from arena.engine.engine import Engine, local_engine
from arena.engine.queue import by_match
from arena.events import Listener, Notice
from arena.intake.bots import Bot
from arena.intake.builds.cache import BuildCache
from arena.intake.ready import make_ready
from arena.league import OpenLeague
from arena.referee.block import Block, Conditions, Identity
from arena.store.reader import Store, StoredBlock
from arena.store.writer import Writer
from arena.workers.run_log import LOG_NAME, logging_events, logging_to


class Contest(NamedTuple):
    """What the runner needs to know of a final or a playoff."""

    bots: Sequence[Bot]
    conditions: Conditions
    packages: tuple[str, ...]
    seats: int
    deals: int  # of a usual match


def stored_bot(store: Store, bot: Identity) -> Bot:
    """Read a bot in the version that was fixed, whatever has become of its files."""
    return Bot(bot.name, store.program(bot.hash), bot.name, key=bot.key)


class Runner:
    """It holds the results, so no other games are played meanwhile. Get one from `open_runner`."""

    def __init__(self, paths: LeaguePaths, writer: Writer, report: Listener, jobs: int) -> None:
        self.writer = writer
        self.report = report
        self._paths = paths
        self._jobs = jobs
        self._engine: Engine | None = None
        self._between_steps: Callable[[], object] = lambda: None

    @contextlib.contextmanager
    def playing(self, contest: Contest, between_steps: Callable[[], object] = lambda: None) -> Iterator[None]:
        """Make the bots ready, and have workers for `play`.

        It raises if play can't start here, so a new contest is stored only inside it. `between_steps` is called a few
        times a second during play, and may raise to stop it.
        """
        cache = BuildCache(self._paths.results, sandboxed=contest.conditions.sandboxed)
        programs = make_ready(contest.bots, contest.conditions, contest.packages, self._paths, cache)
        self._between_steps = between_steps
        with local_engine(
            programs,
            contest.conditions,
            contest.seats,
            self._jobs,
            self.report,
            deals=contest.deals,
            log_file=self._paths.results / LOG_NAME,
            evenly=False,  # A slow bot must not keep the others' games waiting.
        ) as self._engine:
            yield

    def unplayed(self, blocks: Sequence[Block]) -> list[Block]:
        return [block for block in dict.fromkeys(blocks) if not self.writer.find_block(block)]

    def play(self, blocks: Sequence[Block], games_later: int = 0) -> None:
        """Play and store these unplayed blocks. `games_later` is only for the forecast."""
        assert self._engine, "blocks are played inside `playing`"
        self._engine.want(by_match(blocks), games_later)
        while self._engine.step(self.writer.add_blocks):
            self._between_steps()
        self._engine.raise_if_set_aside()

    def report_what_is_left(self) -> None:
        assert self._engine
        self._engine.report_what_is_left()

    def stored(self, block: Block) -> StoredBlock:
        """Find a block that has been played."""
        stored = self.writer.find_block(block)
        assert stored
        return stored


@contextlib.contextmanager
def open_runner(league: OpenLeague, listener: Listener, jobs: int) -> Iterator[Runner]:
    """Wait until no other games are being played in the league. What the runner reports is also logged."""
    paths = league.paths

    def say_that_it_waits() -> None:
        listener(Notice("Other games are being played in this league. Waiting for a turn."))

    with league.writer(say_that_it_waits) as writer, logging_to(paths.results / LOG_NAME):
        yield Runner(paths, writer, logging_events(listener), jobs)

"""Arena from Python: load a tournament, run it, read its standings and its games."""

import math
import os
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from arena.config.paths import LeaguePaths
from arena.config.tournament import given_seed, read_tournament
from arena.contests.league.plan import RunOptions
from arena.contests.league.standings import Standing, Standings, compute_standings
from arena.errors import ArenaError
from arena.league import open_league, open_results
from arena.operations import playing
from arena.store.games import PlayedGame, games_in
from arena.terminal.progress import RunProgress
from arena.terminal.standings import write_standings_files

__all__ = ["ArenaError", "League", "PlayedGame", "Standing", "Standings", "load_tournament"]

_SECONDS_TO_FINISH = 1.0  # for stopping the workers and working out the standings


class League:
    """A tournament file and its results. Get one from `load_tournament`."""

    def __init__(self, paths: LeaguePaths) -> None:
        self._paths = paths

    def run(
        self,
        *,
        jobs: int | None = None,
        seed: int | str | None = None,
        reseed: bool = False,
        sandbox: bool = True,
        cluster: str | None = None,
        progress: bool = False,
        max_time: float | None = None,
    ) -> Standings:
        """Play what is still unplayed, as `arena run` does. The file and the bots are read again each time."""
        if jobs is not None and jobs < 1:
            raise ArenaError("jobs must be at least 1")
        if max_time is not None and not 0 < max_time < math.inf:
            raise ArenaError("max_time must be a number of seconds above 0")
        deadline = max_time and time.monotonic() + max_time - min(_SECONDS_TO_FINISH, max_time / 4)
        options = RunOptions(jobs, given_seed(seed), reseed, sandbox, cluster, deadline)
        publish = partial(write_standings_files, paths=self._paths)
        with open_league(self._paths) as league, RunProgress(paths=self._paths) as terminal:
            listener = terminal if progress else lambda _: None
            return playing.run(league, options, listener, publish)

    def standings(self) -> Standings:
        """The standings of the league as it was last run."""
        with open_results(self._paths) as (store, schedule):
            return compute_standings(store, schedule)

    def games(self) -> Iterator[PlayedGame]:
        """Every counted game, in the order of `arena export`. They are read a block at a time."""
        with open_results(self._paths) as (store, schedule):
            yield from games_in(store, store.counted_blocks(schedule))


def load_tournament(file: str | os.PathLike[str], *, results: str | os.PathLike[str] | None = None) -> League:
    """Check a tournament file, and open its league. `results` replaces the usual folder, as `--results` does."""
    paths = LeaguePaths(Path(file).absolute(), Path(results).absolute() if results else None)
    read_tournament(paths)
    return League(paths)

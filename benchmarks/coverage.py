"""How often the 95% intervals hold the true Elo, over a grid of table sizes, league sizes, lengths and kinds of bot.

A pool of blocks stands for all that there could be, so the fit to the whole of it is the truth. Many small leagues are
then drawn from it and rated. Real bots play their pools through the arena, and simulated ones play larger pools.
Don't choose the model's priors on this grid: they were chosen on one of other sizes, swings and seating effects.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tabulate import tabulate

from arena.api import load_tournament
from arena.config.paths import LeaguePaths
from arena.game.seating import blocks_to_even_out, version_for
from arena.league import open_results
from arena.ratings.elo import Z95, Ratings, rate
from arena.ratings.tally import Counts, Flags, Tally
from arena.referee.block import BLOCK_DEALS
from arena.store.reader import Store, StoredBlock
from benchmarks.common import BOTS, scratch_folder, write_league
from benchmarks.simulated_bots import make_world

SHAPES = (2, 3), (2, 6), (3, 4), (4, 5), (5, 5), (5, 6), (8, 8)  # seats and bots
LENGTHS = 1, 2, 8  # blocks: one, the default and four times that
KINDS: dict[str, dict[str, Any]] = {
    "steady": {},
    "two swing by 50 Elo": {"swing": 0.3},
    "one is hopeless": {"hopeless": True},
    "one is broken": {"broken": True},
}
_WORLDS, _SIMULATED_BLOCKS, _LEAGUES = 8, 56, 240
_REAL_BLOCKS = {2: 40, 3: 20, 5: 20, 6: 20}
_STEADY = ["house:threshold", "house:bluffer", "house:reader", "house:raw", "house:honest"]
generator = np.random.default_rng(1)


class Pool(NamedTuple):
    """Bots 0 and 1 are twins. Each part of `tallies` goes by table, by run of seatings and by block."""

    tables: Counts
    tallies: Tally
    broken: Flags | None = None

    def rate(self, blocks: int | None = None) -> Ratings:
        """A league of that many blocks a match, in the order in which seatings come. By default, the whole pool."""
        tables, runs, run = self.tallies.rated.shape[:3]
        if blocks is None:
            whole = Tally(*(part.sum(axis=(1, 2)) for part in self.tallies))
            return rate(self.tables.max() + 1, self.tables, whole, broken=self.broken)
        # Any such stretch of a run is seated like its first, so a short league may be any of them.
        first = blocks * generator.integers(max(run // blocks, 1), size=(tables, 1))
        number = np.arange(blocks)
        in_run = first + number % run
        drawn = generator.integers(runs, size=(tables, math.ceil(blocks / run)))[:, number // run]
        tallies = Tally(*(part[np.arange(tables)[:, None], drawn, in_run].sum(axis=1) for part in self.tallies))
        return rate(self.tables.max() + 1, self.tables, tallies, broken=self.broken)


def make_pool(tables: Counts, version: int, tallies: Sequence[Sequence[Tally]]) -> Pool:
    """Stack the tallies of each table's blocks."""
    run = blocks_to_even_out(tables.shape[1], version)
    parts = map(np.array, zip(*(tally for match in tallies for tally in match), strict=True))
    shape = len(tables), len(tallies[0]) // run, run
    return Pool(tables, Tally(*(part.reshape(*shape, *part.shape[1:]) for part in parts)))


def simulated_pool(
    seats: int, bots: int, swing: float = 0, version: int | None = None, *, hopeless: bool = False, broken: bool = False
) -> Pool:
    """The twins swing, and the other bots are steady. The last may be 600 to 1,400 Elo behind."""
    world = make_world([swing, swing, *[0.0] * (bots - 2)], generator, seating=generator.uniform(0.05, 0.45))
    if hopeless or broken:
        world.strength[-1] = -generator.uniform(3.5, 8)
    version = version or version_for(seats)
    tables = np.array(list(itertools.combinations(range(bots), seats)))
    keys = [generator.bytes(16) for _ in tables]
    blocks = range(_SIMULATED_BLOCKS - _SIMULATED_BLOCKS % blocks_to_even_out(seats, version))
    tallies = [
        [world.tally_block(table, key, number, version, generator) for number in blocks]
        for table, key in zip(tables, keys, strict=True)
    ]
    return make_pool(tables, version, tallies)._replace(broken=(np.arange(bots) == bots - 1) & broken)


def real_pool(folder: Path, twin: str | Path, seats: int, bots: int, dice: int) -> Pool:
    games = _REAL_BLOCKS[seats] * BLOCK_DEALS * seats
    lineup = [twin, twin, *(bot for bot in _STEADY if bot != twin)][:bots]
    file = write_league(
        folder / f"{Path(twin).stem}-{seats}-{bots}.yaml", lineup, seats=seats, games=games, rules={"dice": dice}
    )
    load_tournament(file).run()
    with open_results(LeaguePaths(file)) as (store, schedule):
        matches = (store.counted_blocks(schedule, [match]) for match in schedule.matches)
        tallies = [[_tally_of(store, stored) for stored in match] for match in matches]
    return make_pool(np.array([match.bots for match in schedule.matches]), schedule.conditions.dice_version, tallies)


def _tally_of(store: Store, stored: StoredBlock) -> Tally:
    return Tally(*(part[0] for part in store.block_totals(stored).tally))


class Measured(NamedTuple):
    covered: float  # of the twins or of the others, whichever is lower
    told_apart: float  # the twins
    width: float  # against an interval that is just wide enough for the real errors
    of_the_dice: float  # against one for the dice alone


def measure(pools: Sequence[Pool], blocks: int) -> Measured:
    covered, apart, widths, of_the_dice = [], [], [], []
    for pool in pools:
        truth, leagues = pool.rate().elo, [pool.rate(blocks) for _ in range(_LEAGUES // len(pools))]
        errors, margins = np.array([(league.elo - truth, league.margin) for league in leagues]).swapaxes(0, 1)
        covered += list(abs(errors) <= margins)
        # Even twins differ a little in a pool that has an end, so their gap is measured from that.
        apart += [abs(replace(league, elo=league.elo - truth).lead_in_errors()[0, 1]) > Z95 for league in leagues]
        widths += list(margins.mean(axis=0) / (Z95 * np.sqrt((errors**2).mean(axis=0)) + 1e-9))
        of_the_dice += [np.mean(league.margin / league.dice_margin) for league in leagues]
    by_bot = np.mean(covered, axis=0)
    lower = min(float(part.mean()) for part in (by_bot[:2], by_bot[2:]) if part.size)
    return Measured(lower, float(np.mean(apart)), float(np.median(widths)), float(np.mean(of_the_dice)))


def row(pools: Sequence[Pool], kind: str) -> list[object]:
    cells = ["{:.1%}, {:.1%}, {:.2f}".format(*measure(pools, blocks)) for blocks in LENGTHS]
    return [*pools[0].tables.shape[::-1], kind, *cells]


def show(title: str, rows: list[list[object]]) -> None:
    header = ["Seats", "Tables", "Bots", *(f"{blocks} blocks" for blocks in LENGTHS)]
    print(f"{title}: coverage, twins told apart, width", tabulate(rows, header), "", sep="\n", flush=True)


def simulated() -> None:
    cases = itertools.product(SHAPES, KINDS.items())
    rows = [row([simulated_pool(*shape, **how) for _ in range(_WORLDS)], kind) for shape, (kind, how) in cases]
    show("Simulated bots", rows)


def real() -> None:
    """At six seats, `honest` is nearly always last."""
    leagues: list[tuple[str | Path, int, int, int]]
    leagues = [(BOTS / "learner.py", 2, 3, 3), ("house:champion", 2, 2, 2), ("house:bluffer", 3, 3, 3)]
    leagues += [(BOTS / "learner.py", 5, 5, 2), ("house:threshold", 5, 5, 3), ("house:threshold", 6, 6, 3)]
    with scratch_folder() as folder:
        show(
            "Real bots", [row([real_pool(folder, *each)], f"{Path(each[0]).stem}, {each[3]} dice") for each in leagues]
        )


def main() -> None:
    simulated()
    real()


if __name__ == "__main__":
    main()

"""How often the 95% intervals hold the true Elo, over a grid of table sizes, league sizes, lengths and kinds of bot.

A pool of blocks stands for all that there could be, so the fit to the whole of it is the truth. Many small leagues are
then drawn from it and rated. Real bots play their pools through the arena, and simulated ones play larger pools.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tabulate import tabulate

from arena.api import load_tournament
from arena.config.paths import LeaguePaths
from arena.game.seating import blocks_to_even_out, version_for
from arena.league.standings import seating_of
from arena.ratings.elo import Z95, Ratings, rate
from arena.ratings.tally import Counts, Tally, tally_block
from arena.referee.block import BLOCK_DEALS
from arena.store.reader import open_results
from arena.store.tallies import places_by_bot
from benchmarks.common import BOTS, scratch_folder, write_league
from benchmarks.simulated_bots import make_world

SEATS = 2, 3, 4, 6
LENGTHS = 1, 2, 20  # blocks: one, the default and ten times that
SWINGS = {"steady": 0.0, "small swings": 0.2, "large swings": 0.4}
_WORLDS, _SIMULATED_BLOCKS, _LEAGUES = 8, 60, 800
_REAL_BLOCKS = {2: 40, 3: 20, 4: 12, 6: 10}
_STEADY = ["house:threshold", "house:bluffer", "house:reader", "house:raw", "house:honest"]
generator = np.random.default_rng(1)


class Pool(NamedTuple):
    """Bots 0 and 1 are twins. Each part of `tallies` goes by table, by run of seatings and by block."""

    tables: Counts
    version: int
    tallies: Tally

    def rate(self, blocks: int | None = None) -> Ratings:
        """A league of that many blocks a match, in the order in which seatings come. By default, the whole pool."""
        tables, runs, run = self.tallies.rated.shape[:3]
        if blocks is None:
            return rate(self.tables.max() + 1, self.tables, Tally(*(part.sum(axis=(1, 2)) for part in self.tallies)))
        number = np.arange(blocks)
        drawn = generator.integers(runs, size=(tables, math.ceil(blocks / run)))[:, number // run]
        tallies = Tally(*(part[np.arange(tables)[:, None], drawn, number % run].sum(axis=1) for part in self.tallies))
        seating = seating_of(self.tables.shape[1], self.version, np.full(tables, blocks * BLOCK_DEALS))
        return rate(self.tables.max() + 1, self.tables, tallies, seating=seating)


def make_pool(tables: Counts, version: int, places: Sequence[Sequence[Counts]]) -> Pool:
    run = blocks_to_even_out(tables.shape[1], version)
    parts = map(np.array, zip(*(tally_block(block) for match in places for block in match), strict=True))
    return Pool(tables, version, Tally(*(part.reshape(len(tables), -1, run, *part.shape[1:]) for part in parts)))


def simulated_pool(seats: int, bots: int, swing: float, version: int) -> Pool:
    """The twins swing, and the other bots are steady."""
    world = make_world([swing, swing, *[0.0] * (bots - 2)], generator)
    tables = np.array(list(itertools.combinations(range(bots), seats)))
    keys = [generator.bytes(16) for _ in tables]
    blocks = range(_SIMULATED_BLOCKS)
    places = [
        [world.play_block(table, key, n, version, generator) for n in blocks]
        for table, key in zip(tables, keys, strict=True)
    ]
    return make_pool(tables, version, places)


def real_pool(folder: Path, twin: str | Path, seats: int, bots: int, dice: int) -> Pool:
    games = _REAL_BLOCKS[seats] * BLOCK_DEALS * seats // (1 if bots == seats else 4)
    lineup = [twin, twin, *(bot for bot in _STEADY if bot != twin)][:bots]
    file = write_league(
        folder / f"{Path(twin).stem}-{seats}-{bots}.yaml", lineup, seats=seats, games=games, rules={"dice": dice}
    )
    load_tournament(file).run()
    with open_results(LeaguePaths(file)) as (store, schedule):
        matches = (store.counted_blocks(schedule, [match]) for match in schedule.matches)
        places = [[places_by_bot(each.block, store.records(each)) for each in match] for match in matches]
    return make_pool(np.array([match.bots for match in schedule.matches]), schedule.conditions.dice_version, places)


def measure(pools: Sequence[Pool], blocks: int) -> tuple[float, float, float]:
    """The coverage of the twins or of the others, whichever is lower; how often the twins are told apart; and the
    mean width of an interval, against one for the dice alone."""
    covered, apart, widths = [], [], []
    for pool in pools:
        truth = pool.rate().elo
        for league in (pool.rate(blocks) for _ in range(_LEAGUES // len(pools))):
            covered.append(abs(league.elo - truth) <= league.margin)
            # Even twins differ a little in a pool that has an end, so their gap is measured from that.
            apart.append(abs(replace(league, elo=league.elo - truth).lead_in_errors()[0, 1]) > Z95)
            widths.append(np.mean(league.margin / league.dice_margin))
    by_bot = np.mean(covered, axis=0)
    return (
        min(float(part.mean()) for part in (by_bot[:2], by_bot[2:]) if part.size),
        float(np.mean(apart)),
        float(np.mean(widths)),
    )


def row(seats: int, pools: Sequence[Pool], kind: str) -> list[object]:
    cells = ["{:.1%}, {:.1%}, {:.2f}".format(*measure(pools, blocks)) for blocks in LENGTHS]
    return [seats, len(pools[0].tables), kind, *cells]


def show(title: str, rows: list[list[object]]) -> None:
    header = ["Seats", "Tables", "Twins", *(f"{blocks} blocks" for blocks in LENGTHS)]
    print(
        f"{title}: coverage, twins told apart, width",
        tabulate(rows, header, tablefmt="github"),
        "",
        sep="\n",
        flush=True,
    )


def simulated() -> None:
    rows = []
    for seats, (kind, swing) in itertools.product(SEATS, SWINGS.items()):
        for bots in seats, max(5, seats + 1):
            pools = [simulated_pool(seats, bots, swing, version_for(seats)) for _ in range(_WORLDS)]
            rows.append(row(seats, pools, kind))
    for seats in 4, 6:
        rows.append(
            row(seats, [simulated_pool(seats, seats, 0, 1) for _ in range(_WORLDS)], "steady, seated as in 1.0")
        )
    show("Simulated bots", rows)


def real() -> None:
    leagues = [(twin, 2, bots, 5) for twin in ("house:threshold", BOTS / "learner.py") for bots in (2, 5)]
    leagues += [("house:threshold", seats, seats, 3) for seats in SEATS[1:]]
    leagues += [("house:champion", seats, seats, 2) for seats in SEATS] + [("house:champion", 2, 5, 2)]
    with scratch_folder() as folder:
        show(
            "Real bots",
            [row(each[1], [real_pool(folder, *each)], f"{Path(each[0]).stem}, {each[3]} dice") for each in leagues],
        )


def main() -> None:
    simulated()
    real()


if __name__ == "__main__":
    main()

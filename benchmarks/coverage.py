"""How often the 95% intervals hold the true Elo.

Real bots play a large pool of mirrored deals through the arena. The pool stands for all the deals that there could
be, so the fit to the whole of it is the truth. Many small leagues are then drawn from it and rated.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tabulate import tabulate

from arena.api import load_tournament
from arena.config.paths import LeaguePaths
from arena.ratings.elo import Ratings, rate
from arena.ratings.tally import Counts, tally_matches
from arena.referee.block import BLOCK_DEALS
from arena.store.reader import open_results
from arena.store.tallies import places_by_bot
from benchmarks.common import BOTS, scratch_folder, write_league

_LEAGUES = 2000
_HOUSE = ["house:threshold", "house:raw", "house:bluffer", "house:reader", "house:honest"]
generator = np.random.default_rng(1)

Draw = Callable[[Counts], Counts]  # from one match's pool to its blocks in one league


class Pool(NamedTuple):
    bots: int
    tables: Counts
    places: list[Counts]  # for each match: [block, deal, leg, bot]

    def rate(self, draw: Draw) -> Ratings:
        return rate(self.bots, self.tables, tally_matches(map(draw, self.places)))


def play_pool(folder: Path, bots: Sequence[str | Path], seats: int, blocks: int) -> Pool:
    games = blocks * BLOCK_DEALS * seats
    file = write_league(folder / f"pool-{len(bots)}-{seats}.yaml", bots, seats=seats, games=games)
    load_tournament(file).run()
    with open_results(LeaguePaths(file)) as (store, schedule):
        places = [
            np.stack(
                [places_by_bot(each.block, store.records(each)) for each in store.counted_blocks(schedule, [match])]
            )
            for match in schedule.matches
        ]
    return Pool(len(bots), np.array([match.bots for match in schedule.matches]), places)


def everything(match: Counts) -> Counts:
    return match


def deals(count: int) -> Draw:
    shape = (max(1, count // BLOCK_DEALS), min(count, BLOCK_DEALS))
    return lambda match: generator.choice(np.concatenate(list(match)), shape)


def whole_blocks(count: int) -> Draw:
    """Keeps each leg in one piece, with all that was learnt in it."""
    return lambda match: generator.choice(match, count)


def seated_blocks(count: int) -> Draw:
    """Deals with the seatings that a match of `count` blocks gets: pairs of an order and its reverse, none twice."""

    def draw(match: Counts) -> Counts:
        pairs = np.arange(count // 2) if count == len(match) else generator.permutation(len(match) // 2)[: count // 2]
        return np.stack([generator.choice(match[2 * pair + half], BLOCK_DEALS) for pair in pairs for half in (0, 1)])

    return draw


def unmirrored(draw: Draw) -> Draw:
    """Each leg from a deal of its own."""
    return lambda match: np.stack([draw(match)[:, :, leg] for leg in range(match.shape[2])], axis=2)


def measure(pool: Pool, draw: Draw, bots: int = 4) -> str:
    """For the first few bots. The fifth, at four seats, is always last, and its wide interval never misses."""
    truth = pool.rate(everything).elo
    leagues = (pool.rate(draw) for _ in range(_LEAGUES))
    return f"{np.mean([(abs(league.elo - truth) <= league.margin)[:bots] for league in leagues]):.1%}"


def saving(pool: Pool, draw: Draw) -> str:
    """The variance of the Elo without mirroring, over that with it: for the bots that gain least and most."""
    apart, mirrored = (
        np.var([pool.rate(way).elo for _ in range(_LEAGUES)], axis=0) for way in (unmirrored(draw), draw)
    )
    savings = (apart / mirrored)[:4]
    return f"{savings.min():.1f} to {savings.max():.1f}"


def main() -> None:
    with scratch_folder() as folder:
        two = play_pool(folder, _HOUSE[:4], seats=2, blocks=20)
        four = play_pool(folder, _HOUSE, seats=4, blocks=6)
        learning = play_pool(folder, [BOTS / "learner.py", *_HOUSE[:2]], seats=2, blocks=40)
        near_twins = play_pool(folder, _HOUSE[:2], seats=2, blocks=20)
    rows = [
        ["2 seats, 4 bots, 400 games a match", measure(two, deals(200)), saving(two, deals(200))],
        ["2 seats, 4 bots, 40 games a match", measure(two, deals(20)), ""],
        ["2 seats, 2 similar bots, 400 games", measure(near_twins, deals(200)), saving(near_twins, deals(200))],
        ["4 seats, 5 bots, 2,400 games a match", measure(four, seated_blocks(6)), saving(four, seated_blocks(6))],
        ["4 seats, 5 bots, 800 games a match", measure(four, seated_blocks(2)), ""],
        ["2 seats, 400 games a match: a bot that learns", measure(learning, whole_blocks(2), bots=1), ""],
        ["2 seats, 4,000 games a match: a bot that learns", measure(learning, whole_blocks(20), bots=1), ""],
    ]
    print(tabulate(rows, [f"{_LEAGUES:,} leagues of", "Coverage", "Mirroring saves, times"], tablefmt="github"))


if __name__ == "__main__":
    main()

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
from arena.league.packing import places_by_bot
from arena.league.paths import LeaguePaths
from arena.league.store import open_results
from arena.ratings.elo import Ratings, rate
from arena.ratings.tally import Counts, stack, tally_places
from arena.referee.block import BLOCK_DEALS
from benchmarks.common import BOTS, scratch_folder, write_league

_LEAGUES = 2000
_HOUSE = ["house:threshold", "house:raw", "house:bluffer", "house:reader", "house:honest"]
generator = np.random.default_rng(1)

Draw = Callable[[Counts], Counts]  # from one match's pool to its places[deal, leg, bot] in one league


class Pool(NamedTuple):
    bots: int
    tables: Counts
    places: list[Counts]  # for each match: [block, deal, leg, bot]

    def rate(self, draw: Draw) -> Ratings:
        return rate(self.bots, self.tables, stack([tally_places(draw(match)) for match in self.places]))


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
    return match.reshape(-1, *match.shape[2:])


def deals(count: int) -> Draw:
    return lambda match: generator.choice(everything(match), count)


def independent_games(count: int) -> Draw:
    """Each leg from a deal of its own, as if there were no mirroring."""
    return lambda match: np.stack([deals(count)(match)[:, leg] for leg in range(match.shape[2])], axis=1)


def whole_blocks(count: int) -> Draw:
    """Keeps each leg in one piece, with all that was learnt in it."""
    return lambda match: everything(generator.choice(match, count))


def seated_blocks(count: int) -> Draw:
    """Deals with the seatings that a match of `count` blocks gets: pairs of an order and its reverse, none twice."""

    def draw(match: Counts) -> Counts:
        pairs = generator.permutation(match.shape[2] - 1)[: count // 2]
        return np.concatenate(
            [generator.choice(match[2 * pair + half], BLOCK_DEALS) for pair in pairs for half in (0, 1)]
        )

    return draw


def measure(pool: Pool, draw: Draw, bot: int | slice = slice(None)) -> str:
    truth = pool.rate(everything).elo
    leagues = (pool.rate(draw) for _ in range(_LEAGUES))
    return f"{np.mean([(abs(league.elo - truth) <= league.margin)[bot] for league in leagues]):.1%}"


def saving(pool: Pool, count: int) -> str:
    """The variance of the Elo without mirroring, over that with it: for the bots that gain least and most."""
    apart, mirrored = (
        np.var([pool.rate(draw(count)).elo for _ in range(_LEAGUES)], axis=0) for draw in (independent_games, deals)
    )
    return f"{(apart / mirrored).min():.1f} to {(apart / mirrored).max():.1f}"


def main() -> None:
    with scratch_folder() as folder:
        two = play_pool(folder, _HOUSE[:4], seats=2, blocks=20)
        four = play_pool(folder, _HOUSE, seats=4, blocks=6)
        learning = play_pool(folder, [BOTS / "learner.py", *_HOUSE[:2]], seats=2, blocks=40)
        near_twins = play_pool(folder, _HOUSE[:2], seats=2, blocks=20)
    rows = [
        ["2 seats, 4 bots, 400 games a match", measure(two, deals(200)), saving(two, 200)],
        ["2 seats, 4 bots, 40 games a match", measure(two, deals(20)), ""],
        ["2 seats, 2 similar bots, 400 games", measure(near_twins, deals(200)), saving(near_twins, 200)],
        ["4 seats, 5 bots, 2,400 games a match", measure(four, seated_blocks(6)), saving(four, 600)],
        ["4 seats, 5 bots, 800 games a match", measure(four, seated_blocks(2)), ""],
        ["2 seats, 400 games a match: a bot that learns", measure(learning, whole_blocks(2), bot=0), ""],
        ["its two rivals", measure(learning, whole_blocks(2), bot=slice(1, None)), ""],
    ]
    print(tabulate(rows, [f"{_LEAGUES:,} leagues of", "Coverage", "Mirroring saves, times"], tablefmt="github"))


if __name__ == "__main__":
    main()

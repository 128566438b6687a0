"""The games that a review reads, and how sure an average over them is."""

import math
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from arena.ratings.tally import Counts, Floats
from arena.referee.block import BLOCK_DEALS
from arena.report.budget import block_cost, clamp
from arena.report.habit_sample import spread, whole_deals
from arena.schedule.schedule import Schedule
from arena.store.games import PlayedGame
from arena.store.reader import Store, StoredBlock

FEWEST_DEALS = 20
FEWEST_GAMES = 100
# In games of two seats and five dice.
_READ = 4000
_UNPACKED = 100_000


def read_sample(store: Store, schedule: Schedule, blocks: Sequence[StoredBlock]) -> list[PlayedGame]:
    """All the games of these blocks, or as many whole deals as are quick to read, spread evenly over them."""
    seats, length = schedule.seats, max(1.0, schedule.conditions.rules.dice / 5) ** 2
    deals = max(2 * FEWEST_DEALS, FEWEST_GAMES // seats + 1, int(_READ / length / (seats / 2) / seats))
    chosen = spread(blocks, clamp(_UNPACKED / block_cost(schedule) / length, 4, deals))
    sizes = [stored.block.size for stored in chosen]
    share = min(1.0, deals / max(sum(sizes), 1))
    return [
        game
        for stored, size in zip(chosen, sizes, strict=True)
        for game in whole_deals(store, [stored], math.ceil(size * share))
    ]


class Clusters:
    """Which games share their luck. Those of a deal have the same dice, and those of a leg the same bots' processes."""

    def __init__(self, games: Sequence[PlayedGame]) -> None:
        self._table = _numbered(frozenset(game.bots) for game in games)
        self.deal = _numbered(zip(self._table, (game.deal for game in games), strict=True))
        self._leg = _numbered(zip(self._table, ((game.deal // BLOCK_DEALS, game.leg) for game in games), strict=True))

    def mean(self, game_of: Counts, values: Floats, counts: Counts) -> tuple[float, float]:
        """The sum of the values over that of `counts`, which go by game, and its standard error."""
        totals, whole = np.bincount(game_of, values, len(counts)), counts.sum()
        mean = totals.sum() / whole
        surprise, used = totals - mean * counts, counts > 0
        by_deal = _variance(surprise[used], counts[used], self.deal[used], np.zeros(used.sum(), dtype=np.int64))
        # Tables differ for good reasons, so a leg is compared only with the other legs of its table.
        by_leg = _variance(surprise[used], counts[used], self._leg[used], self._table[used])
        return float(mean), math.sqrt(max(by_deal, by_leg)) / float(whole)


def _variance(values: Floats, counts: Counts, cluster: Counts, group: Counts) -> float:
    """Of the sum of the values, from how the clusters of each group differ."""
    _, first, cluster = np.unique(cluster, return_index=True, return_inverse=True)
    sums, sizes, group = np.bincount(cluster, values), np.bincount(cluster, counts), group[first]
    gaps = sums - sizes * np.bincount(group, sums)[group] / np.bincount(group, sizes)[group]
    peers = np.bincount(group)[group]
    return float(np.sum(gaps**2 * peers / np.maximum(peers - 1, 1)))


def _numbered(keys: Iterable[Hashable]) -> Counts:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)

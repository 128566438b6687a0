"""How sure an average over games is, when some of them share their luck."""

import math
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from arena.ratings.tally import Counts, Floats
from arena.referee.block import BLOCK_DEALS
from arena.store.games import PlayedGame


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

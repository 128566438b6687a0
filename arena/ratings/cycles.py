"""Finds where A beats B beats C beats A, which one number for each bot can't express."""

from statistics import NormalDist

import numpy as np

from arena.ratings.tally import Counts, Tally, by_pair


def find_cycles(bots: int, tables: Counts, tallies: Tally, most: int = 3) -> list[tuple[int, int, int]]:
    """Triples in which each head-to-head lead is beyond chance, at 5% for all of the league's pairs together."""
    beat, swing = by_pair(tallies.beat, tables, bots), by_pair(tallies.swing, tables, bots)
    pairs = max(1, int(np.count_nonzero(swing)) // 2)
    leads = beat - beat.T > NormalDist().inv_cdf(1 - 0.025 / pairs) * np.sqrt(swing)
    cycles: list[tuple[int, int, int]] = []
    for first in range(bots):
        later = np.arange(bots) > first
        seconds, thirds = np.flatnonzero(leads[first] & later), np.flatnonzero(leads[:, first] & later)
        for second, third in np.argwhere(leads[np.ix_(seconds, thirds)])[: most - len(cycles)]:
            cycles.append((first, int(seconds[second]), int(thirds[third])))
    return cycles

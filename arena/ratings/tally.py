"""Boils deals down to a few sums, from which ratings and intervals follow without the games."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]


class Tally(NamedTuple):
    """Sums over the deals of one table of n bots. Tallies add up, and may be stacked on a first axis.

    A deal is the unit of chance: its legs share their dice, and the pairs at a table share each game.
    """

    beat: Counts  # n by n: the games in which the row finished ahead of the column
    swing: Counts  # n by n: the sum of squares of the row's lead over the column in each deal
    moments: Counts  # n+1 by n+1: the sum of v v' for each deal's v = (each bot's half points, the games rated)
    rated: Counts  # the number of rated games, as an array of one


def tally_places(places: Counts) -> Tally:
    """`places[deal, leg, bot]`. A game in which all share one place is not rated."""
    seats = places.shape[2]
    ahead = (places[..., :, None] < places[..., None, :]).sum(axis=1)
    lead = ahead - ahead.swapaxes(1, 2)
    rated = (places.max(axis=2) > places.min(axis=2)).sum(axis=1)
    half_points = lead.sum(axis=2) + (seats - 1) * rated[:, None]
    each_deal = np.column_stack([half_points, rated])
    return Tally(ahead.sum(axis=0), (lead**2).sum(axis=0), each_deal.T @ each_deal, rated.sum(keepdims=True))


def stack(tallies: list[Tally]) -> Tally:
    return Tally(*(np.stack(part) for part in zip(*tallies, strict=True)))


def by_pair(values: NDArray[np.number], tables: Counts, bots: int) -> NDArray[np.float64]:
    """Add each table's n by n values into one matrix over all the bots. `tables[t]` lists a table's bots."""
    cells = tables[:, :, None] * bots + tables[:, None, :]
    weights = np.broadcast_to(values, cells.shape).astype(np.float64).ravel()
    return np.bincount(cells.ravel(), weights, bots * bots).astype(np.float64).reshape(bots, bots)

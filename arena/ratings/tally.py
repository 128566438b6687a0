"""Boils deals down to a few sums, from which ratings and intervals follow without the games."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Tally(NamedTuple):
    """Sums over the deals of one table of n bots. Tallies add up, and may be stacked on a first axis.

    A deal is the unit of chance: its legs share their dice, and the pairs at a table share each game.
    """

    beat: Floats  # n by n: the games in which the row finished ahead of the column
    swing: Floats  # n by n: the sum of squares of the row's lead over the column in each deal
    moments: Floats  # n+1 by n+1: the sum of v v' for each deal's v = (each bot's half points, the games rated)
    block_moments: Floats  # the same, were every deal like the mean of its block
    rated: Floats  # the number of rated games, and of the deals and blocks that hold any
    legs: Floats  # 2 by n: the sum of squares of each bot's points between the legs of a block; what luck would give
    leg_sizes: Floats  # over the blocks of several deals: their number, and their deals. Over all: their deals squared
    neighbours: (
        Floats  # n by 2n by 2n: the sum over games of v v', for v = (1, where the rivals sat, the leg's mean points)
    )

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))


def tally_block(places: Counts, seatings: Sequence[Sequence[int]] = ()) -> Tally:
    """Sum up `places[deal, leg, bot]`. A game in which all share one place is not rated.

    `seatings[leg][seat]` is the bot in that seat. Without them, the seating counts as perfectly even.
    """
    seats = places.shape[2]
    ahead = (places[..., :, None] < places[..., None, :]).sum(axis=1)
    lead = ahead - ahead.swapaxes(1, 2)
    rated = (places.max(axis=2) > places.min(axis=2)).sum(axis=1)
    half_points = lead.sum(axis=2) + (seats - 1) * rated[:, None]
    each_deal = np.column_stack([half_points, rated])
    whole, deals = each_deal.sum(axis=0), np.count_nonzero(rated)
    block_moments = np.outer(whole, whole) / max(deals, 1)
    counts = np.array([rated.sum(), deals, deals > 0])
    sums = (
        ahead.sum(axis=0),
        (lead**2).sum(axis=0),
        each_deal.T @ each_deal,
        block_moments,
        counts,
        *_between_legs(places[rated > 0]),
        _beside_neighbours(places[rated > 0], seatings),
    )
    return Tally(*(each.astype(np.float64) for each in sums))


def _between_legs(places: Counts) -> tuple[Floats, Floats]:
    """A two-way analysis of variance, deals by legs. What is left over measures the luck of a leg's deals."""
    deals, _, seats = places.shape
    if deals < 2:
        return np.zeros((2, seats)), np.array([0, 0, deals**2])
    # Sums of whole half points are exact, so every machine stores the same bytes.
    half_points = np.sign(places[..., None, :] - places[..., :, None]).sum(axis=3)
    whole = half_points.sum(axis=(0, 1)) ** 2 / (deals * seats)
    legs = (half_points.sum(axis=0) ** 2).sum(axis=0) / deals - whole
    by_deal = (half_points.sum(axis=1) ** 2).sum(axis=0) / seats - whole
    left_over = (half_points**2).sum(axis=(0, 1)) - whole - legs - by_deal
    return np.maximum([legs, left_over / (deals - 1)], 0) / 4, np.array([1, deals, deals**2])


def shape_of_neighbours(seats: int) -> tuple[int, int, int]:
    """Give the shape of `Tally.neighbours`. It is empty at two seats, where a bot's neighbour never changes."""
    terms = 2 * seats if seats > 2 else 0
    return seats, terms, terms


def _beside_neighbours(places: Counts, seatings: Sequence[Sequence[int]]) -> Floats:
    """Make the sums for a regression of each bot's points in a leg on where its rivals sat.

    The first term is 1. Then each rival has two, which are 0 on average if the seating is even: whether it played next
    after the bot, and how far round the table it sat. The last term is the bot's points a game, less the average.
    """
    deals, legs, seats = places.shape
    if seats == 2 or not deals:
        return np.zeros(shape_of_neighbours(seats))
    rivals = seats - 1
    plays_next = np.zeros((seats, legs, rivals), dtype=np.int64)
    how_far = np.zeros_like(plays_next)
    for leg, seat_of in enumerate(map(np.argsort, seatings)):
        steps = (seat_of[None, :] - seat_of[:, None]) % seats
        steps_to_rivals = steps[steps > 0].reshape(seats, rivals)
        plays_next[:, leg] = rivals * (steps_to_rivals == 1) - 1
        how_far[:, leg] = 2 * steps_to_rivals - seats
    half_points = np.sign(places[..., None, :] - places[..., :, None]).sum(axis=(0, 3))
    # The products are of whole numbers, so every machine stores the same bytes. Then a rival's terms get a range of 1.
    terms = np.dstack([np.ones((seats, legs), dtype=np.int64), plays_next, how_far, half_points.T])
    scale = np.array([1] + [rivals] * rivals + [2 * (seats - 2)] * rivals + [2 * deals])
    sums: Floats = deals * (terms.swapaxes(1, 2) @ terms) / np.outer(scale, scale)
    return sums


def by_pair(values: NDArray[np.number], tables: Counts, bots: int) -> Floats:
    """Add each table's n by n values into one matrix over all the bots. `tables[t]` lists a table's bots."""
    cells = tables[:, :, None] * bots + tables[:, None, :]
    weights = np.broadcast_to(values, cells.shape).astype(np.float64).ravel()
    return np.bincount(cells.ravel(), weights, bots * bots).astype(np.float64).reshape(bots, bots)

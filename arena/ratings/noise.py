"""How much each bot's points would vary if the matches were played again: a covariance for each match."""

from statistics import NormalDist

import numpy as np

from arena.ratings.tally import Floats, Tally

_Z99 = NormalDist().inv_cdf(0.99)


def match_noise(tallies: Tally, fitted: Floats) -> Floats:
    """`fitted[t]` holds the points a game that the ratings predict for each bot of table t.

    The base is the spread of the deals within a block. A share of it gives way to the spread between blocks,
    wherever the blocks themselves differ by luck.
    """
    seats = fitted.shape[1]
    games, deals, blocks = tallies.rated.T
    lead = (tallies.beat - tallies.beat.swapaxes(1, 2)).sum(axis=2)
    mean = (seats - 1 + lead / np.maximum(games, 1)[:, None]) / 2
    within = _squares(tallies.moments - tallies.block_moments, mean) / _column(np.maximum(deals - blocks, 1))
    between = _squares(tallies.block_moments, mean) / _column(np.maximum(blocks - 1, 1))

    if seats == 2:
        # Blocks differ only if a bot learns in some legs what it doesn't in others. With few blocks the estimate is
        # rough, so it is used only where that is plain.
        share = between[:, 0, 0] > _chi_square_99(np.maximum(blocks - 1, 1)) * within[:, 0, 0]
    else:
        # A bot's result depends on whom it sits after. That evens out when it has followed each rival equally often.
        left_over = blocks % (seats - 1)
        share = left_over * (1 - left_over / (seats - 1)) / np.maximum(blocks, 1)
    share = _column(share * (blocks > 1))
    noise = _column(deals) * ((1 - share) * within + share * between)
    # A match of one deal has no spread of its own, but its distance from the fit shows as much.
    return np.where(_column(deals > blocks), noise, _squares(tallies.moments, fitted))


def _squares(moments: np.ndarray, per_game: Floats) -> Floats:
    """The sums of squares and products of the points, about `per_game` times the games rated."""
    tables, seats = per_game.shape
    halves = np.broadcast_to(np.eye(seats) / 2, (tables, seats, seats))
    to_residual = np.concatenate([halves, -per_game[:, :, None]], axis=2)
    squares: Floats = to_residual @ moments @ to_residual.swapaxes(1, 2)
    return squares


def _chi_square_99(freedom: np.ndarray) -> Floats:
    """The 99th percentile of a variance's estimate over its true value, by Wilson and Hilferty's approximation."""
    ratio: Floats = (1 - 2 / (9 * freedom) + _Z99 * np.sqrt(2 / (9 * freedom))) ** 3
    return ratio


def _column(values: np.ndarray) -> np.ndarray:
    return values[:, None, None]

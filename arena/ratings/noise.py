"""How much each bot's points would vary if the matches were played again: a covariance for each match."""

from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.ratings.tally import Floats, Tally

_Z99 = NormalDist().inv_cdf(0.99)


def match_noise(tallies: Tally, fitted: Floats) -> Floats:
    """`fitted[t]` holds the points a game that the ratings predict for each bot of table t."""
    seats = fitted.shape[1]
    games, deals, blocks = tallies.rated.T
    lead = (tallies.beat - tallies.beat.swapaxes(1, 2)).sum(axis=2)
    mean = (seats - 1 + lead / np.maximum(games, 1)[:, None]) / 2
    # The luck of the dice is the spread of the deals within their blocks.
    noise = _squares(tallies.moments - tallies.block_moments, mean) * _column(deals / np.maximum(deals - blocks, 1))
    if seats == 2:
        # Blocks differ by more than that if a bot learns in some legs what it doesn't in others. With few blocks this
        # estimate is rough, so it takes over only where the difference is plain.
        freedom = np.maximum(blocks - 1, 1)
        between = _squares(tallies.block_moments, mean) * _column(deals / freedom)
        noise = np.where(_column(between[:, 0, 0] > _chi_square_99(freedom) * noise[:, 0, 0]), between, noise)
    else:
        # Who sits next to whom is luck too, until a whole run of seatings evens it out. The blocks left over are a
        # sample of a run, and how far the match lies from the fit is the only sign of what that did.
        run = blocks_to_even_out(seats)
        share = blocks % run * (1 - blocks % run / run) / np.maximum(blocks, 1)
        misfit = (mean - fitted) * games[:, None]
        noise = noise + _column(share) * misfit[:, :, None] * misfit[:, None, :]
    # A match of one deal has no spread of its own, but its distance from the fit shows as much.
    return np.where(_column(deals > blocks), noise, _squares(tallies.moments, fitted))


def blocks_to_even_out(seats: int) -> int:
    """After this many blocks, each bot has sat after each other equally often."""
    return 1 if seats == 2 else seats - 1 if seats % 2 else 2 * (seats - 1)


def _squares(moments: Floats, per_game: Floats) -> Floats:
    """The sums of squares and products of the points, about `per_game` times the games rated."""
    tables, seats = per_game.shape
    halves = np.broadcast_to(np.eye(seats) / 2, (tables, seats, seats))
    to_residual = np.concatenate([halves, -per_game[:, :, None]], axis=2)
    squares: Floats = to_residual @ moments @ to_residual.swapaxes(1, 2)
    return squares


def _chi_square_99(freedom: Floats) -> Floats:
    """The 99th percentile of a variance's estimate over its true value, by Wilson and Hilferty's approximation."""
    ratio: Floats = (1 - 2 / (9 * freedom) + _Z99 * np.sqrt(2 / (9 * freedom))) ** 3
    return ratio


def _column(values: NDArray[Any]) -> NDArray[Any]:
    return values[:, None, None]

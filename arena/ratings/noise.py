"""How much each bot's points would vary if the matches were played again: a covariance for each match.

There are three kinds of luck. That of the dice is measured here. Those of a bot's form and of the seating, which
last for a leg, are estimated in `form`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.ratings.tally import Floats, Tally


def dice_noise(tallies: Tally, fitted: Floats) -> Floats:
    """`fitted[t]` holds the points a game that the ratings predict for each bot of table t."""
    _, deals, blocks = tallies.rated.T
    # The luck of the dice is the spread of the deals within their blocks.
    within = squares(tallies.moments - tallies.block_moments, mean_points(tallies))
    noise = within * _column(deals / np.maximum(deals - blocks, 1))
    # A match of one deal has no spread of its own, but its distance from the fit shows as much.
    return np.where(_column(deals > blocks), noise, squares(tallies.moments, fitted))


def swing_noise(tallies: Tally, swings: Floats) -> Floats:
    """From what `form.swings` gives."""
    response = response_to_form(tallies)
    noise: Floats = (response * swings[:, None, :]) @ response
    return noise


def mean_points(tallies: Tally) -> Floats:
    seats, games = tallies.beat.shape[1], tallies.rated[:, :1]
    lead = (tallies.beat - tallies.beat.swapaxes(1, 2)).sum(axis=2)
    mean: Floats = (seats - 1 + lead / np.maximum(games, 1)) / 2
    return mean


def response_to_form(tallies: Tally) -> Floats:
    """For each match, the points a game that the row would gain if the column were a logit stronger."""
    games = _column(tallies.rated[:, 0])
    ahead = (games + tallies.beat - tallies.beat.swapaxes(1, 2)) / 2 / np.maximum(games, 1)
    slopes = ahead * (1 - ahead) * (1 - np.eye(tallies.beat.shape[1]))
    response: Floats = slopes.sum(axis=2, keepdims=True) * np.eye(tallies.beat.shape[1]) - slopes
    return response


def squares(moments: Floats, per_game: Floats) -> Floats:
    """The sums of squares and products of the points, about `per_game` times the games rated."""
    tables, seats = per_game.shape
    halves = np.broadcast_to(np.eye(seats) / 2, (tables, seats, seats))
    to_residual = np.concatenate([halves, -per_game[:, :, None]], axis=2)
    products: Floats = to_residual @ moments @ to_residual.swapaxes(1, 2)
    return products


def _column(values: NDArray[Any]) -> NDArray[Any]:
    return values[:, None, None]

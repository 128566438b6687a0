"""Scores the first bot of a block. Each function takes `places[deal, leg, bot]`, and gives `scores[deal, leg]`."""

import numpy as np

from arena.ratings.tally import Counts, Floats


def points_of_first(places: Counts) -> Floats:
    """Score the share of its rivals that the first bot finished ahead of. A shared place counts half."""
    points: Floats = (1 + np.sign(places[..., 1:] - places[..., :1]).mean(axis=2)) / 2
    return points


def wins_of_first(places: Counts) -> Floats:
    """Score 1 for each game that the first bot won. Nobody wins a game in which all share a place."""
    wins: Floats = ((places[..., 0] == 1) & (places.max(axis=2) > 1)).astype(float)
    return wins

"""One Bradley-Terry fit over all games, with a sandwich covariance from the noise that the games themselves show."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from arena.ratings.noise import match_noise
from arena.ratings.tally import Counts, Floats, Tally, by_pair

Flags = NDArray[np.bool_]

CENTRE = 1500.0
ELO_PER_LOGIT = 400 / math.log(10)
Z95 = NormalDist().inv_cdf(0.975)
PRIOR_DRAWS = 0.5  # Each bot is credited with this many drawn games, spread over the rivals that it met.
PRIOR_DEALS = 4  # The measured variance is topped up with this many deals' worth of the model's own.


@dataclass(frozen=True)
class Ratings:
    """Matrices go by row against column. Bots in different `groups` never met, even through others."""

    elo: Floats
    covariance: Floats
    groups: Counts
    games: Floats
    points: Floats

    @property
    def margin(self) -> Floats:
        """Half the width of each 95% interval."""
        margin: Floats = Z95 * np.sqrt(np.diag(self.covariance))
        return margin

    def lead_in_errors(self) -> Floats:
        """How many standard errors each bot is above each other. 0 across groups, where nothing is known."""
        own = np.diag(self.covariance)
        variance = np.maximum(own[:, None] + own[None, :] - 2 * self.covariance, 1e-12)
        lead = (self.elo[:, None] - self.elo[None, :]) / np.sqrt(variance)
        return np.where(self.groups[:, None] == self.groups[None, :], lead, 0.0)


def rate(bots: int, tables: Counts, tallies: Tally) -> Ratings:
    """`tables[t]` lists the bots of a table, and `tallies` is stacked in the same order."""
    beat = by_pair(tallies.beat, tables, bots)
    games = by_pair(tallies.rated[:, :1, None], tables, bots)
    np.fill_diagonal(games, 0)
    points = (games + beat - beat.T) / 2  # A shared place counts half.

    met = games > 0
    groups = _groups(met)
    together = groups[:, None] == groups[None, :]
    share = PRIOR_DRAWS / 2 / np.maximum(met.sum(axis=1), 1)
    draws = met * (share[:, None] + share[None, :])
    strength = _fit(points + draws / 2, games + draws, together)

    chance = _chances(strength)
    information = (games + draws) * chance * chance.T
    fitted = chance[tables[:, :, None], tables[:, None, :]].sum(axis=2) - 0.5
    noise = by_pair(match_noise(tallies, fitted), tables, bots) + _prior_noise(information, seats=tables.shape[1])
    centring = np.eye(bots) - _anchor_weights(beat > 0, together)
    response = centring @ np.linalg.inv(_laplacian(information) + together)
    covariance = response @ noise @ response.T
    unrated = ~met.any(axis=1)
    covariance[unrated, unrated] = 4 / PRIOR_DRAWS  # All that is known of such a bot is the prior.
    elo = CENTRE + ELO_PER_LOGIT * centring @ strength
    return Ratings(elo, ELO_PER_LOGIT**2 * covariance, groups, games, points)


def _fit(points: Floats, games: Floats, together: Flags) -> Floats:
    """Newton's method. Only differences within a group are determined, so `together` pins each group's mean."""

    def log_likelihood(strength: Floats) -> float:
        return -float((points * np.logaddexp(0, strength[None, :] - strength[:, None])).sum())

    strength = np.zeros(len(points))
    best = log_likelihood(strength)
    for _ in range(200):
        chance = _chances(strength)
        gradient = (points * chance.T - points.T * chance).sum(axis=1)
        step = np.linalg.solve(_laplacian(games * chance * chance.T) + together, gradient)
        while np.abs(step).max() > 1e-4 and (value := log_likelihood(strength + step)) < best:
            step /= 2
        strength = strength + step
        if np.abs(step).max() <= 1e-4:  # The error left is about the square of this.
            return strength
        best = value
    raise ArithmeticError("the ratings did not converge")


def _chances(strength: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(np.clip(strength[None, :] - strength[:, None], -500, 500)))
    return chance


def _laplacian(weights: Floats) -> Floats:
    laplacian: Floats = np.diag(weights.sum(axis=1)) - weights
    return laplacian


def _prior_noise(information: Floats, seats: int) -> Floats:
    """Keeps an interval open when the games show no spread: too few of them, a clean sweep, or twins that split all.

    It is the variance that independent games would have, in full at first, and fading as informative deals come in.
    """
    deals = information.sum(axis=1) / (seats * (seats - 1) / 4)
    weight = PRIOR_DEALS / (PRIOR_DEALS + np.minimum(deals[:, None], deals[None, :]))
    overlap = (seats + 1) / 3  # The pairs in one finishing order vary this much more than independent pairs would.
    return _laplacian(information * weight * overlap)


def _groups(met: Flags) -> Counts:
    """Labels each bot with the first bot that it is connected to."""
    labels = np.full(len(met), -1)
    for first in range(len(met)):
        frontier = (np.arange(len(met)) == first) & (labels < 0)
        while frontier.any():
            labels[frontier] = first
            frontier = met[frontier].any(axis=0) & (labels < 0)
    return labels


def _anchor_weights(has_beaten: Flags, together: Flags) -> Floats:
    """Row i averages the bots that set the level of i's group: those that both beat and lost to another such bot."""
    anchors = np.ones(len(has_beaten), dtype=bool)
    while True:
        kept = anchors & has_beaten[:, anchors].any(axis=1) & has_beaten[anchors].any(axis=0)
        if (kept == anchors).all():
            break
        anchors = kept
    chosen = together & anchors
    chosen = np.where(chosen.any(axis=1, keepdims=True), chosen, together)
    weights: Floats = chosen / chosen.sum(axis=1, keepdims=True)
    return weights

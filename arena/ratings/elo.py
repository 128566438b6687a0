"""One Bradley-Terry fit over all games, with a sandwich covariance from the noise that the games themselves show."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from arena.ratings.form import swings
from arena.ratings.level import Anchor, Level, evenly_matched
from arena.ratings.noise import dice_noise, swing_noise
from arena.ratings.tally import Counts, Flags, Floats, Tally, by_pair

ELO_PER_LOGIT = 400 / math.log(10)
Z95 = NormalDist().inv_cdf(0.975)
PRIOR_DRAWS = 0.5  # Each bot is credited with this many drawn games, spread over the rivals that it met.
CAUTION = 1.1  # so that equal bots are told apart a little less than 5% of the time, rather than about that
SWING_CAUTION = 1.6  # A swing is estimated from few legs, and an estimate that is too low does the more harm.
PRIOR_DEALS = 4  # The measured variance is topped up with this many deals' worth of the model's own.


@dataclass(frozen=True)
class Ratings:
    """Matrices go by row against column. Bots in different `groups` never met, even through others."""

    elo: Floats
    covariance: Floats
    dice_covariance: Floats  # the part that comes from the dice alone
    groups: Counts
    games: Floats
    points: Floats

    @property
    def margin(self) -> Floats:
        """Half the width of each 95% interval."""
        return _margins(self.covariance)

    @property
    def dice_margin(self) -> Floats:
        """What the margins would be if no bot's form ever swung, and the seating didn't matter."""
        return _margins(self.dice_covariance)

    def lead_in_errors(self) -> Floats:
        """How many standard errors each bot is above each other. 0 across groups, where nothing is known."""
        own = np.diag(self.covariance)
        variance = np.maximum(own[:, None] + own[None, :] - 2 * self.covariance, 1e-12)
        lead = (self.elo[:, None] - self.elo[None, :]) / np.sqrt(variance)
        return np.where(self.groups[:, None] == self.groups[None, :], lead, 0.0)


def _margins(covariance: Floats) -> Floats:
    return Z95 * np.sqrt(np.maximum(np.diag(covariance), 0))  # Rounding can take a variance of 0 below it.


def rate(
    bots: int,
    tables: Counts,
    tallies: Tally,
    *,
    broken: Flags | None = None,
    anchor: Anchor | None = None,
) -> Ratings:
    """`tables[t]` lists the bots of a table. `tallies` go in the same order.

    The `broken` bots are placed against the others, whose ratings are what they would be without those results.
    """
    beat = by_pair(tallies.beat, tables, bots)
    games = by_pair(tallies.rated[:, :1, None], tables, bots)
    np.fill_diagonal(games, 0)
    points = (games + beat - beat.T) / 2  # A shared place counts half.
    sound = np.ones(bots, dtype=bool) if broken is None else ~broken
    both_sound = sound[:, None] & sound
    level = Level(evenly_matched((beat > 0) & both_sound), sound, anchor)

    def fit(counted: Flags) -> Ratings:
        return _rate(tables, tallies, games * counted, points * counted, level)

    everyone = fit(np.ones_like(both_sound))
    has_sound_rival = (games * both_sound).sum(axis=1) > 0
    if sound.all() or not has_sound_rival.any() or (anchor and not has_sound_rival[anchor.bot]):
        return everyone
    return replace(_joined(fit(both_sound), everyone, has_sound_rival), games=games, points=points)


def _rate(tables: Counts, tallies: Tally, games: Floats, points: Floats, level: Level) -> Ratings:
    bots, met = len(games), games > 0
    groups = connected_groups(met)
    together = groups[:, None] == groups[None, :]
    share = PRIOR_DRAWS / 2 / np.maximum(met.sum(axis=1), 1)
    draws = met * (share[:, None] + share[None, :])
    strength = _fit(points + draws / 2, games + draws, together)

    chance = chances(strength)
    information = (games + draws) * chance * chance.T
    fitted = chance[tables[:, :, None], tables[:, None, :]].sum(axis=2) - 0.5
    elo, of_the_level = level.of_each(together, ELO_PER_LOGIT * strength)
    response = ELO_PER_LOGIT * (np.eye(bots) - of_the_level) @ np.linalg.inv(laplacian(information) + together)
    # Whether each bot's points at each table count here.
    counts = met[tables[:, :, None], tables[:, None, :]].sum(axis=2) > 0

    def covariance(noise: Floats) -> Floats:
        return response @ by_pair(noise * counts[:, :, None] * counts[:, None, :], tables, bots) @ response.T

    dice = covariance(dice_noise(tallies, fitted)) + response @ _prior_noise(information, tables.shape[1]) @ response.T
    unrated = ~met.any(axis=1)
    dice[unrated, unrated] = ELO_PER_LOGIT**2 * 4 / PRIOR_DRAWS  # All that is known of such a bot is the prior.
    counted, swung = counts.any(axis=1), np.zeros(tables.shape)
    swung[counted] = swings(bots, tables[counted], Tally(*(each[counted] for each in tallies)))
    other_noise = swing_noise(tallies, swung)
    return Ratings(elo, CAUTION * dice + SWING_CAUTION * covariance(other_noise), dice, groups, games, points)


def _joined(sound: Ratings, everyone: Ratings, is_sound: Flags) -> Ratings:
    """The sound bots' own figures, and the others' from the fit to all the games."""
    both, neither = is_sound[:, None] & is_sound, ~is_sound[:, None] & ~is_sound
    # A broken bot joins the group of some sound bot that it is connected to.
    a_sound_one = dict(zip(everyone.groups[is_sound], sound.groups[is_sound], strict=True))
    groups = np.where(is_sound, sound.groups, [a_sound_one.get(group, group) for group in everyone.groups])
    return replace(
        everyone,
        elo=np.where(is_sound, sound.elo, everyone.elo),
        covariance=both * sound.covariance + neither * everyone.covariance,
        dice_covariance=both * sound.dice_covariance + neither * everyone.dice_covariance,
        groups=groups,
    )


def _fit(points: Floats, games: Floats, together: Flags) -> Floats:
    """Newton's method. Only differences within a group are determined, so `together` pins each group's mean."""

    def log_likelihood(strength: Floats) -> float:
        return -float((points * np.logaddexp(0, strength[None, :] - strength[:, None])).sum())

    strength = np.zeros(len(points))
    best = log_likelihood(strength)
    for _ in range(200):
        chance = chances(strength)
        gradient = (points * chance.T - points.T * chance).sum(axis=1)
        step = np.linalg.solve(laplacian(games * chance * chance.T) + together, gradient)
        while np.abs(step).max() > 1e-4 and (value := log_likelihood(strength + step)) < best:
            step /= 2
        strength = strength + step
        if np.abs(step).max() <= 1e-4:  # The error left is about the square of this.
            return strength
        best = value
    raise ArithmeticError("the ratings did not converge")


def chances(strength: Floats) -> Floats:
    """Give the chance that the row finishes ahead of the column, from their strengths in logits."""
    chance: Floats = 1 / (1 + np.exp(np.clip(strength[None, :] - strength[:, None], -500, 500)))
    return chance


def laplacian(weights: Floats) -> Floats:
    matrix: Floats = np.diag(weights.sum(axis=1)) - weights
    return matrix


def _prior_noise(information: Floats, seats: int) -> Floats:
    """Keeps an interval open when the games show no spread: too few of them, a clean sweep, or twins that split all.

    It is the variance that independent games would have, in full at first, and fading as informative deals come in.
    """
    deals = information.sum(axis=1) / (seats * (seats - 1) / 4)
    weight = PRIOR_DEALS / (PRIOR_DEALS + np.minimum(deals[:, None], deals[None, :]))
    overlap = (seats + 1) / 3  # The pairs in one finishing order vary this much more than independent pairs would.
    return laplacian(information * weight * overlap)


def connected_groups(met: Flags) -> Counts:
    """Labels each bot with the first bot that it is connected to."""
    labels = np.full(len(met), -1)
    for first in range(len(met)):
        frontier = (np.arange(len(met)) == first) & (labels < 0)
        while frontier.any():
            labels[frontier] = first
            frontier = met[frontier].any(axis=0) & (labels < 0)
    return labels

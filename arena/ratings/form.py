"""How much each bot's strength swings from leg to leg.

Whatever a process settles on, by learning or from its seed, lasts for all the games of its leg. So more deals don't
average it out: only more legs do. A match has few legs, so the evidence is pooled over all of a bot's matches, and over
the league. The result is the swing to expect, given that evidence. Where there is little, that is a large one.
"""

from typing import NamedTuple

import numpy as np

from arena.ratings.noise import EVEN, Seating, mean_points, response_to_form, seating_noise_a_game, squares
from arena.ratings.tally import Counts, Floats, Tally

# The standard deviations of a bot's form that are considered, in logits, and how likely each is beforehand.
_SWINGS = np.array([0, 0.12, 0.22, 0.35, 0.55, 0.9, 1.6])
_PRIOR = np.array([0.3, 0.03, 0.1, 0.22, 0.22, 0.12, 0.01])
_PRIOR_BOTS = 1.5  # The prior counts as much as this many of the league's own bots.
_LEAST_LUCK = 0.1  # of a game's usual variance. Twins that split every deal show none at all.
_SEATING_SHARE = 0.35  # of its usual effect, which the seating may explain before form has to
_CAUTION = 1.9  # With this and the prior, benchmarks/coverage.py finds no kind of league that is covered too seldom.
_ROUNDS = 6


class _Evidence(NamedTuple):
    """Sums of squares of each seat's points, by match. Each is (luck + games * form) times a chi-square."""

    squares: Floats
    freedom: Floats
    luck: Floats
    games: Floats
    seating: Floats  # how much more of the variance the seating may explain


def form_variances(bots: int, tables: Counts, tallies: Tally, seating: Seating = EVEN) -> Floats:
    """Of each bot's form, in logits squared. Each round weighs a bot's evidence, given what is expected of the rest."""
    response = response_to_form(tallies)
    own, of_others = np.einsum("tii->ti", response), response**2 * (1 - np.eye(tables.shape[1]))
    evidence = _evidence(tallies, _LEAST_LUCK * own + 1e-9, seating)
    beliefs = np.tile(_PRIOR, (bots, 1))
    has_played = np.bincount(tables.ravel(), (own * evidence[0].freedom).ravel(), bots) > 0
    variances = np.zeros(bots)
    for _ in range(_ROUNDS):
        others = (of_others @ variances[tables][:, :, None])[:, :, 0]
        by_swing = (_log_likelihood(evidence, others + (own * swing) ** 2) for swing in _SWINGS)
        log_odds = np.stack([np.bincount(tables.ravel(), each.ravel(), bots) for each in by_swing], axis=1)
        league = beliefs[has_played].sum(axis=0) - beliefs * has_played[:, None]
        beliefs = (_PRIOR_BOTS * _PRIOR + league) * np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        beliefs /= beliefs.sum(axis=1, keepdims=True)
        # Half a step, or two rivals would take turns to explain the same swing.
        variances = (variances + beliefs @ _SWINGS**2) / 2
    expected: Floats = _CAUTION * beliefs @ _SWINGS**2
    return expected


def form_noise(tallies: Tally, variances: Floats) -> Floats:
    """The covariance of each match's points. `variances[t]` holds those of table t's bots."""
    response, seats = response_to_form(tallies), variances.shape[1]
    legs_squared = seats * tallies.leg_sizes[:, 2, None, None]
    noise: Floats = legs_squared * (response * variances[:, None, :]) @ response
    return noise


def _evidence(tallies: Tally, least_luck: Floats, seating: Seating) -> list[_Evidence]:
    """From the legs within each block, and from the blocks."""
    seats, by_seating = tallies.beat.shape[1], np.einsum("tii->ti", seating_noise_a_game(tallies))
    blocks, deals = tallies.leg_sizes[:, :1], tallies.leg_sizes[:, 1:2]
    freedom, leg_length = (seats - 1) * blocks, deals / np.maximum(blocks, 1)
    luck = np.maximum(tallies.legs[:, 1] / np.maximum(freedom, 1), least_luck)
    legs = _Evidence(tallies.legs[:, 0], freedom, luck, leg_length, leg_length * by_seating * seating.between_legs)

    mean, (_, deals, blocks) = mean_points(tallies), tallies.rated.T[:, :, None]
    within, between = (
        np.einsum("tii->ti", squares(moments, mean))
        for moments in (tallies.moments - tallies.block_moments, tallies.block_moments)
    )
    luck = np.maximum(within / np.maximum(deals - blocks, 1), least_luck)
    freedom, games = np.maximum(blocks - 1, 0) * (deals > blocks), seats * deals / np.maximum(blocks, 1)
    return [
        legs,
        _Evidence(between * (freedom > 0), freedom, luck, games, seats * games * by_seating * seating.of_a_block),
    ]


def _log_likelihood(evidence: list[_Evidence], form: Floats) -> Floats:
    total = np.zeros_like(form)
    for each in (each for each in evidence if each.freedom.any()):
        least = each.luck + each.games * form
        variance = np.clip(each.squares / np.maximum(each.freedom, 1), least, least + _SEATING_SHARE * each.seating)
        total -= (each.freedom * np.log(variance) + each.squares / variance) / 2
    return total

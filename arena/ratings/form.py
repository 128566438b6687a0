"""How much each bot's strength swings from leg to leg, by its form and by whom it sits beside.

Whatever a process settles on, by learning or from its seed, lasts for all the games of its leg. So more deals don't
average it out: only more legs do. Neighbours change from leg to leg too, but the seatings are planned to even that out,
within a block and over several. So form shows in what a regression on the neighbours leaves unexplained.

A match has few legs, so the evidence is pooled over all of a bot's matches, and over the league.
"""

import itertools
from typing import NamedTuple

import numpy as np

from arena.ratings.neighbours import Neighbours, regress_on_neighbours
from arena.ratings.noise import mean_points, response_to_form, squares
from arena.ratings.tally import Counts, Floats, Tally

# Standard deviations in logits, each with how likely it is beforehand: of a bot's form, and of one neighbour's effect.
_FORMS = {0: 0.35, 0.12: 0.02, 0.25: 0.1, 0.42: 0.31, 0.8: 0.2, 1.6: 0.02}
_NEIGHBOURS = {0.05: 0.15, 0.15: 0.25, 0.3: 0.3, 0.55: 0.2, 1.0: 0.1}
_PRIOR_BOTS = 6  # The prior counts as much as this many of the league's own bots.
_LEAST_LUCK = 0.1  # of a game's usual variance. Twins that split every deal show none at all.
_ROUNDS = 5
_NUMBERS_AT_ONCE = 50_000


class _Evidence(NamedTuple):
    """Mean squares of each seat's points, by match.

    Each is expected to be `luck`, plus `games` times the variance of form, plus `of_neighbours` times that of a
    neighbour's effect.
    """

    mean_square: Floats
    freedom: Floats
    luck: Floats
    games: Floats
    of_neighbours: Floats | float = 0.0


def swings(bots: int, tables: Counts, tallies: Tally) -> Floats:
    """`[table, seat]`: the variance of that bot's swings in that match, in logits, summed over its games.

    It is what to expect, given the evidence. Where there is little, that is a large swing.
    """
    seats = tables.shape[1]
    response = response_to_form(tallies)
    own = np.einsum("tii->ti", response) ** 2
    least_luck = _LEAST_LUCK * np.sqrt(own) + 1e-9
    legs = _between_legs(tallies, least_luck)
    squared_leg_sizes = seats * tallies.leg_sizes[:, 2:]
    if seats == 2:
        evidence = [legs, _between_blocks(tallies, least_luck)]
        form, _ = _expected_variances(bots, tables, response, evidence, {0: 1})
        form_alone: Floats = squared_leg_sizes * form[tables]
        return form_alone

    neighbours = regress_on_neighbours(tallies)
    evidence = _beside_neighbours(neighbours, tallies, legs)
    form, effect = _expected_variances(bots, tables, response, evidence, _NEIGHBOURS)
    # A bot's points move with its rivals' swings as well as with its own.
    form_in_points = np.einsum("tij,tj->ti", response**2, form[tables])
    effect_in_points = np.einsum("tij,tj->ti", response**2, effect[tables])
    seating = neighbours.squared_error(effect_in_points, legs.luck + legs.games * form_in_points)
    seating_in_logits = seating / np.maximum((response**2).sum(axis=2), 1e-12)
    found: Floats = squared_leg_sizes * form[tables] + tallies.rated[:, :1] ** 2 * seating_in_logits
    return found


def _expected_variances(
    bots: int, tables: Counts, response: Floats, evidence: list[_Evidence], effects: dict[float, float]
) -> tuple[Floats, Floats]:
    """Estimate, for each bot, the variance of its form and that of a neighbour's effect on it, both in logits.

    `effects` says how likely each size of a neighbour's effect is beforehand.
    """
    kinds = list(itertools.product(_FORMS.items(), effects.items()))
    form, neighbours, prior = np.array([(own**2, other**2, p * q) for (own, p), (other, q) in kinds]).T
    own, of_others = np.einsum("tii->ti", response) ** 2, response**2 * (1 - np.eye(tables.shape[1]))

    def by_bot(values: Floats) -> Floats:
        return np.bincount(tables.ravel(), values.ravel(), bots).astype(np.float64, copy=False)

    beliefs = np.tile(prior, (bots, 1))
    has_played = by_bot(own * sum(part.freedom for part in evidence)) > 0
    expected, at_once = np.zeros((2, bots)), max(1, _NUMBERS_AT_ONCE // max(tables.size, 1))
    batches = [np.s_[first : first + at_once, None, None] for first in range(0, len(kinds), at_once)]
    for _ in range(_ROUNDS):  # Each weighs a bot's evidence, given what is expected of the rest.
        rivals_form, rivals_seating = ((of_others @ each[tables][:, :, None])[:, :, 0] for each in expected)
        by_kind = (
            _log_likelihood(evidence, rivals_form + own * form[some], rivals_seating + own * neighbours[some])
            for some in batches
        )
        log_odds = np.stack([by_bot(each) for batch in by_kind for each in batch], axis=1)
        league = beliefs[has_played].sum(axis=0) - beliefs * has_played[:, None]
        beliefs = (_PRIOR_BOTS * prior + league) * np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        beliefs /= beliefs.sum(axis=1, keepdims=True)
        # Half a step, or two rivals would take turns to explain the same swing.
        expected = (expected + np.array([beliefs @ form, beliefs @ neighbours])) / 2
    return beliefs @ form, beliefs @ neighbours


class Spread(NamedTuple):
    """A mean square of points, in groups of so many `games`, and what the `luck` of the dice alone would make it."""

    mean_square: float
    freedom: int
    luck: float
    games: float


def form_of_a_pair(spreads: list[Spread], response: float) -> float:
    """Estimate the variance that form gives to a leg's mean score, as `swings` does for a league of two bots.

    A logit of either bot's form moves the score by `response`. Nothing tells whose form it was, so both get the same.
    """
    form = (response * np.array([*_FORMS])) ** 2
    prior = np.array([*_FORMS.values()])
    least_luck = _LEAST_LUCK * response + 1e-9
    evidence = [
        _Evidence(*map(np.array, (spread.mean_square, spread.freedom, max(spread.luck, least_luck), spread.games)))
        for spread in spreads
    ]
    belief = prior
    expected = 0.0
    for _ in range(_ROUNDS):
        log_odds = _log_likelihood(evidence, expected + form, np.zeros(1))
        belief = (_PRIOR_BOTS * prior + belief) * np.exp(log_odds - log_odds.max())
        belief /= belief.sum()
        expected = (expected + belief @ form) / 2
    return 2 * float(belief @ form)


def _between_legs(tallies: Tally, least_luck: Floats) -> _Evidence:
    """Compare the legs within each block."""
    seats, blocks, deals = tallies.beat.shape[1], tallies.leg_sizes[:, :1], tallies.leg_sizes[:, 1:2]
    freedom = (seats - 1) * blocks
    mean_square, luck = (tallies.legs / np.maximum(freedom, 1)[:, None]).swapaxes(0, 1)
    return _Evidence(mean_square, freedom, np.maximum(luck, least_luck), deals / np.maximum(blocks, 1))


def _between_blocks(tallies: Tally, least_luck: Floats) -> _Evidence:
    """Compare the blocks of each match."""
    mean, (_, deals, blocks) = mean_points(tallies), tallies.rated.T[:, :, None]
    within, between = (
        np.einsum("tii->ti", squares(moments, mean))
        for moments in (tallies.moments - tallies.block_moments, tallies.block_moments)
    )
    luck = np.maximum(within / np.maximum(deals - blocks, 1), least_luck)
    freedom = np.maximum(blocks - 1, 0) * (deals > blocks)
    games = tallies.beat.shape[1] * deals / np.maximum(blocks, 1)
    return _Evidence(between / np.maximum(freedom, 1), freedom, luck, games)


def _beside_neighbours(neighbours: Neighbours, tallies: Tally, legs: _Evidence) -> list[_Evidence]:
    """Split the spread of all a match's legs into each contrast of neighbours, and the rest, which shows form alone."""
    seats = tallies.beat.shape[1]
    luck_is_known = legs.freedom > 0
    explained = neighbours.explained
    is_measured = neighbours.is_measured * luck_is_known[..., None]
    freedom = np.maximum(seats * tallies.rated[:, 2:] - 1 - is_measured.sum(axis=2), 0) * luck_is_known
    rest = (neighbours.between_legs - explained.sum(axis=2)) / np.maximum(freedom, 1)
    evidence = [_Evidence(rest, freedom, legs.luck, legs.games)]
    for contrast in range(explained.shape[2]):
        at = np.s_[:, :, contrast]
        evidence.append(_Evidence(explained[at], is_measured[at], legs.luck, legs.games, neighbours.weight[at]))
    return evidence


def _log_likelihood(evidence: list[_Evidence], form: Floats, neighbours: Floats) -> Floats:
    """Weigh the evidence by the chi-squared distribution, given these variances in points."""
    total = np.zeros_like(form)
    for part in evidence:
        if part.freedom.any():
            variance = part.luck + part.games * form + part.of_neighbours * neighbours
            ratio = np.maximum(part.mean_square, part.luck / 10) / variance
            total += part.freedom / 2 * (np.log(ratio) - ratio + 1)
    return total

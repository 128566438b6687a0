"""How much each bot's strength swings from leg to leg, by its form and by whom it sits beside.

Whatever a process settles on, by learning or from its seed, lasts for all the games of its leg. So more deals don't
average it out: only more legs do. Neighbours change from leg to leg too, but the seatings are planned to even that out,
within a block and over several. So the two are told apart by comparing the legs of a block with the blocks of a match.

A match has few of either, so the evidence is pooled over all of a bot's matches, and over the league.
"""

import itertools
from typing import NamedTuple

import numpy as np

from arena.ratings.noise import Seating, mean_points, response_to_form, squares
from arena.ratings.tally import Counts, Floats, Tally

# Standard deviations in logits, each with how likely it is beforehand: of a bot's form, and of one neighbour's effect.
_FORMS = {0: 0.35, 0.12: 0.02, 0.25: 0.1, 0.42: 0.31, 0.8: 0.2, 1.6: 0.02}
_NEIGHBOURS = {0.05: 0.15, 0.15: 0.25, 0.3: 0.3, 0.55: 0.2, 1.0: 0.1}
_PRIOR_BOTS = 6  # The prior counts as much as this many of the league's own bots.
_LEAST_LUCK = 0.1  # of a game's usual variance. Twins that split every deal show none at all.
_ROUNDS = 5
_NUMBERS_AT_ONCE = 50_000


class _Evidence(NamedTuple):
    """Mean squares of each seat's points, by match. Each is expected to be luck + games * (form + seating)."""

    mean_square: Floats
    freedom: Floats
    luck: Floats
    games: Floats
    imbalance: Floats  # how much of the neighbours' effect is in it


def swings(bots: int, tables: Counts, tallies: Tally, seating: Seating) -> Floats:
    """`[table, seat]`: the variance of that bot's swings in that match, in logits, summed over its games.

    It is what to expect, given the evidence. Where there is little, that is a large swing.
    """
    seats = tables.shape[1]
    kinds = list(itertools.product(_FORMS.items(), _NEIGHBOURS.items() if seats > 2 else [(0, 1)]))
    form, neighbours, prior = np.array([(own**2, 2 * other**2, p * q) for (own, p), (other, q) in kinds]).T
    response = response_to_form(tallies)
    own, of_others = np.einsum("tii->ti", response) ** 2, response**2 * (1 - np.eye(seats))
    evidence = _evidence(tallies, _LEAST_LUCK * np.sqrt(own) + 1e-9, seating)

    def by_bot(values: Floats) -> Floats:
        return np.bincount(tables.ravel(), values.ravel(), bots).astype(np.float64, copy=False)

    beliefs = np.tile(prior, (bots, 1))
    has_played = by_bot(own * evidence[0].freedom) > 0
    expected, at_once = np.zeros((2, bots)), max(1, _NUMBERS_AT_ONCE // max(tables.size, 1))
    batches = [np.s_[first : first + at_once, None, None] for first in range(0, len(kinds), at_once)]
    for _ in range(_ROUNDS):  # Each weighs a bot's evidence, given what is expected of the rest.
        rivals_form, rivals_seating = ((of_others @ each[tables][:, :, None])[:, :, 0] for each in expected)
        by_kind = (
            _log_likelihood(evidence, rivals_form + own * form[some], rivals_seating + own * neighbours[some], seats)
            for some in batches
        )
        log_odds = np.stack([by_bot(each) for batch in by_kind for each in batch], axis=1)
        league = beliefs[has_played].sum(axis=0) - beliefs * has_played[:, None]
        beliefs = (_PRIOR_BOTS * prior + league) * np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        beliefs /= beliefs.sum(axis=1, keepdims=True)
        # Half a step, or two rivals would take turns to explain the same swing.
        expected = (expected + np.array([beliefs @ form, beliefs @ neighbours])) / 2

    games = tallies.rated[:, :1]
    of_form, of_seating = seats * tallies.leg_sizes[:, 2:], np.reshape(seating.of_each_match, (-1, 1)) * games**2
    found: Floats = of_form * (beliefs @ form)[tables] + of_seating * (beliefs @ neighbours)[tables]
    return found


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
        _Evidence(*map(np.array, (spread.mean_square, spread.freedom, max(spread.luck, least_luck), spread.games, 0)))
        for spread in spreads
    ]
    belief = prior
    expected = 0.0
    for _ in range(_ROUNDS):
        log_odds = _log_likelihood(evidence, expected + form, np.zeros(1), seats=2)
        belief = (_PRIOR_BOTS * prior + belief) * np.exp(log_odds - log_odds.max())
        belief /= belief.sum()
        expected = (expected + belief @ form) / 2
    return 2 * float(belief @ form)


def _evidence(tallies: Tally, least_luck: Floats, seating: Seating) -> list[_Evidence]:
    """From the legs within each block, and from the blocks."""
    seats, blocks, deals = tallies.beat.shape[1], tallies.leg_sizes[:, :1], tallies.leg_sizes[:, 1:2]
    freedom = (seats - 1) * blocks
    mean_square, luck = (tallies.legs / np.maximum(freedom, 1)[:, None]).swapaxes(0, 1)
    imbalance = np.array(seating.between_legs * seats / (seats - 1))
    legs = _Evidence(mean_square, freedom, np.maximum(luck, least_luck), deals / np.maximum(blocks, 1), imbalance)

    mean, (_, deals, blocks) = mean_points(tallies), tallies.rated.T[:, :, None]
    within, between = (
        np.einsum("tii->ti", squares(moments, mean))
        for moments in (tallies.moments - tallies.block_moments, tallies.block_moments)
    )
    luck = np.maximum(within / np.maximum(deals - blocks, 1), least_luck)
    freedom, games = np.maximum(blocks - 1, 0) * (deals > blocks), seats * deals / np.maximum(blocks, 1)
    left = np.maximum(seating.of_a_block - np.reshape(seating.of_each_match, (-1, 1)), 0)
    per_freedom = 1 / np.maximum(freedom, 1)
    return [legs, _Evidence(between * per_freedom, freedom, luck, games, seats * left * blocks * per_freedom)]


def _log_likelihood(evidence: list[_Evidence], form: Floats, neighbours: Floats, seats: int) -> Floats:
    """By a gamma distribution. A table has few neighbours, so more legs soon tell no more of their typical effect."""
    total = np.zeros_like(form)
    for each in (each for each in evidence if each.freedom.any()):
        seating = each.games * each.imbalance * neighbours
        variance = each.luck + each.games * form + seating
        shape = 0.5 / (1 / np.maximum(each.freedom, 1) + (seating / variance) ** 2 / (2 * max(seats - 2, 1)))
        ratio = np.maximum(each.mean_square, each.luck / 10) / variance
        total += (each.freedom > 0) * (shape * (np.log(ratio) - ratio + 1) + np.log(shape) / 2 - 1 / (12 * shape))
    return total

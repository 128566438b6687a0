"""Which bots the games tell apart, by a standard that is strict enough for a mark to rest on."""

from collections.abc import Iterable, Sequence

import numpy as np

from arena.ratings.elo import ELO_PER_LOGIT, Ratings, chances, connected_groups, laplacian
from arena.ratings.tally import Counts, Flags, Floats, Tally, by_pair
from arena.ratings.twins import pool_twins

# In standard errors. A bot is compared with every rival, so at the usual 1.96 luck would part four equal bots one
# time in five. At 3 it does so one time in seventy.
CLEAR_LEAD = 3.0
_LEAST_SPLIT_DEALS = 20  # Bots that play differently split little more than two deals in three.


def leads(ratings: Ratings, tables: Counts, tallies: Tally, twins: Iterable[Sequence[int]]) -> Floats:
    """Work out by how many standard errors each bot is above each other. It is 0 for bots of different groups.

    Bots that play the same moves are measured together, as `twins` are, so that each rival stands alike to them all.
    """
    bots = len(ratings.elo)
    are_close = abs(_lead_in_errors(ratings)) <= CLEAR_LEAD
    are_alike = _split_every_deal(bots, tables, tallies) & are_close
    for same in twins:
        are_alike[np.ix_(same, same)] = True
    labels = connected_groups(are_alike)
    groups = [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
    pooled = pool_twins(ratings, [group for group in groups if len(group) > 1], anchor=None)
    return _lead_in_errors(pooled)


def _split_every_deal(bots: int, tables: Counts, tallies: Tally) -> Flags:
    """Find the pairs that were level in every deal. At two seats, bots that always choose the same move are."""
    deals = by_pair(tallies.rated[:, 1:2, None], tables, bots)
    were_level: Flags = by_pair(tallies.swing, tables, bots) == 0
    return were_level & (deals >= _LEAST_SPLIT_DEALS)


def _lead_in_errors(ratings: Ratings) -> Floats:
    """Compare bots by the share of games that their ratings predict against all the others of their group.

    That keeps their order, and for close bots it is the same as comparing ratings. But the rating of a bot that won
    every game, or none, has so wide an interval that it would be clear of nobody. The arcsine of a share's root has
    much the same error at either end as in the middle.
    """
    together = ratings.groups[:, None] == ratings.groups[None, :]
    are_rivals = together & ~np.eye(len(together), dtype=bool)
    chance = chances(ratings.elo / ELO_PER_LOGIT) * are_rivals
    wins = chance.sum(axis=1)
    losses = chance.sum(axis=0)
    angle = np.arctan2(np.sqrt(wins), np.sqrt(losses))

    slope_by_wins = 1 / np.maximum(2 * np.sqrt(wins * losses), 1e-12)
    response = slope_by_wins[:, None] * laplacian(chance * chance.T) / ELO_PER_LOGIT
    covariance = response @ ratings.covariance @ response.T
    own = np.diag(covariance)
    variance = np.maximum(own[:, None] + own[None, :] - 2 * covariance, 1e-18)
    lead = (angle[:, None] - angle[None, :]) / np.sqrt(variance)
    are_level = ratings.elo[:, None] == ratings.elo[None, :]
    return np.where(together & ~are_level, lead, 0.0)

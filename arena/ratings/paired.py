"""The gap between two bots that each played the same legs against the same rivals, on the same dice.

The unit of chance is the pair of legs, since a bot's form lasts for a leg. With few legs their spread may be small by
luck, so the spread between single games sets a floor.
"""

import math
from collections import defaultdict
from collections.abc import Hashable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arena.ratings.sequential import ERROR_RATE, Gap, elo_of
from arena.ratings.tally import Floats

_EXPECTED_EFFECT = 0.5  # in standard deviations of a leg. The open-ended test is quickest for a gap of about this size.
_UNSEEN_GAMES = 2  # Even bots that have always done alike may differ in the next games.


class _Leg(NamedTuple):
    games: int
    lead: float  # A's points less B's
    squares: float  # of each game's lead


class PairedLegs:
    def __init__(self) -> None:
        self._legs: dict[Hashable, list[_Leg]] = defaultdict(list)
        self._points = 0.0

    def add(self, table: Hashable, of_a: Floats, of_b: Floats) -> None:
        """Each is `[deal, leg]`: the share of its rivals that the bot finished ahead of."""
        self._points += float(of_a.sum() + of_b.sum())
        self._legs[table] += [_Leg(len(lead), float(lead.sum()), float(lead @ lead)) for lead in (of_a - of_b).T]

    def gap(self, *, is_length_fixed: bool) -> Gap:
        """Unless the length was fixed beforehand, the interval holds however often one looks."""
        tables = [np.array(legs).T for legs in self._legs.values()]
        games, lead, squares = sum((table.sum(axis=1) for table in tables), np.zeros(3))
        middle, mean = (self._points + 0.5) / (2 * games + 1), lead / (games + 0.5)
        freedom = sum(table.shape[1] - 1 for table in tables)
        between = sum(((leads - sizes * leads.sum() / sizes.sum()) ** 2 / sizes).sum() for sizes, leads, _ in tables)
        variance = max(between / max(freedom, 1), (squares - lead * mean + _UNSEEN_GAMES) / max(games, 1))
        errors = _student_t(freedom) if is_length_fixed else _at_any_time(freedom + 1)
        margin = errors * math.sqrt(variance / max(games, 1))
        leads = mean, mean - margin, mean + margin
        return Gap(*(elo_of(middle + each / 2) - elo_of(middle - each / 2) for each in leads))


def _student_t(freedom: int) -> float:
    """The two-sided quantile, by the series of Cornish and Fisher. That is too low for the first two."""
    if freedom < 3:
        return (math.inf, 12.71, 4.31)[freedom]
    z = NormalDist().inv_cdf(1 - ERROR_RATE / 2)
    terms = z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return sum(term / freedom**power for power, term in enumerate(terms))


def _at_any_time(samples: int) -> float:
    """The t at which the likelihood ratio, mixed over a normal prior on the effect, reaches 1 / ERROR_RATE."""
    weight = samples + _EXPECTED_EFFECT**-2
    explained = weight * (1 - (ERROR_RATE**2 / _EXPECTED_EFFECT**2 / weight) ** (1 / samples))
    return math.sqrt((samples - 1) * explained / (samples - explained)) if explained < samples else math.inf

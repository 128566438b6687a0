"""A 95% interval for the gap between two bots that holds however often one looks, and whenever one stops.

For each possible win rate, imagine betting on the deals at odds that would be fair if it were true. Fair bets multiply
a stake 20-fold with a chance of at most 1 in 20, ever (Ville's inequality), so a rate at which they did is ruled out.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.ratings.tally import Floats

ERROR_RATE = 0.05
# The stake is split evenly between bets of these sizes, on either side. Large ones find large gaps soon.
_BETS = 0.9 / 2.0 ** np.arange(6)
_SCORES = np.array([0, 0.5, 1])  # A's share of a deal
_WIDEST = 1e-6  # Win rates stop this short of 0 and 1, which keeps the Elo finite.

Verdict = Literal["a_stronger", "b_stronger", "no_difference", "undecided"]


class Gap(NamedTuple):
    """How many Elo points A is above B, with the 95% interval."""

    elo: float
    low: float
    high: float

    def verdict(self, margin: float) -> Verdict:
        if self.low > 0:
            return "a_stronger"
        if self.high < 0:
            return "b_stronger"
        return "no_difference" if -margin < self.low and self.high < margin else "undecided"


def estimate_gap(deals: Sequence[int]) -> Gap:
    """`deals` counts those in which A won no leg, one leg and both."""
    rate = (deals[1] + 2 * deals[2] + 0.25) / (2 * sum(deals) + 0.5)  # with the league's prior of half a drawn game
    return Gap(_elo(rate), _elo(_bound(deals, rate, _WIDEST)), _elo(_bound(deals, rate, 1 - _WIDEST)))


def _bound(deals: Sequence[int], inside: float, outside: float) -> float:
    """The first rate on the way out that is ruled out, found on ever finer grids."""
    for _ in range(5):
        rates = np.linspace(inside, outside, 33)
        steps_inside = np.count_nonzero(~_are_ruled_out(deals, rates[1:-1]))
        inside, outside = float(rates[steps_inside]), float(rates[steps_inside + 1])
    return outside


def _are_ruled_out(deals: Sequence[int], rates: Floats) -> NDArray[np.bool_]:
    stakes = np.concatenate([_BETS[:, None] / rates, -_BETS[:, None] / (1 - rates)])
    log_gains = np.log1p(stakes[:, :, None] * (_SCORES - rates[:, None])) @ np.array(deals)
    ruled_out: NDArray[np.bool_] = np.exp(np.minimum(log_gains, 50)).mean(axis=0) >= 1 / ERROR_RATE
    return ruled_out


def _elo(rate: float) -> float:
    return 400 * math.log10(rate / (1 - rate))

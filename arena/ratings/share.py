"""An interval for a share of games that holds 95% of the time, however often one looks, and whenever one stops.

For each possible share, imagine betting on the games at odds that would be fair if it were true. Fair bets multiply a
stake 25-fold with a chance of at most 1 in 25, ever (Ville's inequality), so a share at which they did is ruled out.
The bets are mixed by a beta distribution around that share, which gives their gain in closed form.
"""

from collections.abc import Callable
from functools import partial
from math import lgamma, log, log10
from typing import NamedTuple

_CHANCE_WRONG = 0.04  # It leaves some room for variances that are only estimates.
_PRIOR_GAMES = 12  # The width of the mixture. The interval is narrowest, for its games, at about ten times as many.
_SWING_CAUTION = 2  # A swing is estimated from few legs, and in many looks some estimate will be too low.
_HALVINGS = 40
MOST_ELO = 1000  # A wider gap means over 99.6% of the games, which few games can tell from all of them.


class Share(NamedTuple):
    """Of games. A shared place counts half."""

    share: float
    low: float
    high: float
    games: int


def spread_of(share: float, games: float) -> float:
    """The variance of one game. Even a clean sweep has some."""
    return max(share * (1 - share), 1 / (4 * games))


def with_interval(share: float, games: int, dice: float, swings: float) -> Share:
    """Related games count as the number of independent ones whose points would have these two variances."""
    variance = (dice + swings * _SWING_CAUTION) / games**2
    # Mirrored deals may be worth more than their games, but not where nearly all go one way.
    worth = min(spread_of(share, games) / variance, games / max((2 * share - 1) ** 2, 1e-9))
    low, high = (_bound(share, end, partial(_by_betting, share, worth)) for end in (0, 1))
    return Share(share, low, high, games)


def elo_between(share: float, other: float = 0.5) -> float:
    """The gap between bots that win these shares against the same rivals."""
    ours, theirs = (min(max(each, 1e-6), 1 - 1e-6) for each in (share, other))
    return min(max(400 * log10(ours * (1 - theirs) / (theirs * (1 - ours))), -MOST_ELO), MOST_ELO)


def _bound(share: float, outside: float, is_ruled_out: Callable[[float], bool]) -> float:
    if share == outside:
        return share
    inside = share
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (inside, middle) if is_ruled_out(middle) else (middle, outside)
    return outside


def _by_betting(share: float, games: float, fair: float) -> bool:
    wins, losses, a, b = share * games, (1 - share) * games, _PRIOR_GAMES * fair, _PRIOR_GAMES * (1 - fair)
    log_gain = _log_beta(a + wins, b + losses) - _log_beta(a, b) - wins * log(fair) - losses * log(1 - fair)
    return log_gain > -log(_CHANCE_WRONG)


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)

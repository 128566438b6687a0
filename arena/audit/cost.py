"""How the other bots fared against a pair when its two bots sat together, and when they didn't."""

from typing import NamedTuple

import numpy as np

from arena.ratings.tally import Flags, Floats, by_pair
from arena.schedule.schedule import Schedule
from arena.store.tallies import Totals


class Cost(NamedTuple):
    """How the other bots fared against a pair.

    `together` and `apart` are how often another bot finished ahead of one of the two. The same rivals count in both,
    with the same weights. They are None if no rival has met the two both together and apart.
    """

    games: int  # with both at the table
    others_won: float  # the share of those games
    together: float | None
    apart: float | None


def cost_to_others(pair: tuple[str, str], schedule: Schedule, totals: Totals) -> Cost:
    """Compare how the other bots did at tables with both of a pair, and at tables with only one."""
    tables = schedule.tables
    two = [number for number, bot in enumerate(schedule.bots) if bot.name in pair]
    is_of_pair = np.isin(tables, two)
    both = is_of_pair.sum(axis=1) == 2
    games = int(totals.games[both].sum())
    others_won = float(totals.wins[both][~is_of_pair[both]].sum()) / games

    def against_the_two(chosen: Flags) -> tuple[Floats, Floats]:
        """Count each other bot's points and games against each of the two, at the chosen tables."""
        beat = totals.tally.beat[chosen]
        rated = totals.tally.rated[chosen, :1, None]
        points = (rated + beat - beat.swapaxes(1, 2)) / 2
        ahead = by_pair(points, tables[chosen], len(schedule.bots))
        met = by_pair(rated, tables[chosen], len(schedule.bots))
        return np.delete(ahead[:, two], two, axis=0), np.delete(met[:, two], two, axis=0)

    ahead, met = against_the_two(both)
    ahead_apart, met_apart = against_the_two(~both)
    known = (met > 0) & (met_apart > 0)
    if not known.any():
        return Cost(games, others_won, together=None, apart=None)
    together = ahead[known].sum() / met[known].sum()
    apart = np.average(ahead_apart[known] / met_apart[known], weights=met[known])
    return Cost(games, others_won, float(together), float(apart))

"""How the other bots fared against a pair when its two bots sat together, and when they didn't."""

from typing import NamedTuple

import numpy as np

from arena.ratings.tally import Flags, Floats, by_pair
from arena.schedule.schedule import Schedule
from arena.store.tallies import Totals


class Cost(NamedTuple):
    """`together` and `apart` are how often another bot finished ahead of one of the two. The same rivals count in both,
    with the same weights. They are None if no rival has met the two both together and apart."""

    games: int  # with both at the table
    others_won: float  # the share of those games
    together: float | None
    apart: float | None


def cost_to_others(pair: tuple[str, str], schedule: Schedule, totals: Totals) -> Cost:
    tables = schedule.tables
    two = [number for number, bot in enumerate(schedule.bots) if bot.name in pair]
    is_of_pair = np.isin(tables, two)
    both = is_of_pair.sum(axis=1) == 2
    games = int(totals.games[both].sum())
    others_won = float(totals.wins[both][~is_of_pair[both]].sum()) / games

    def against_the_two(chosen: Flags) -> tuple[Floats, Floats]:
        beat, rated = totals.tally.beat[chosen], totals.tally.rated[chosen, :1, None]
        points = (rated + beat - beat.swapaxes(1, 2)) / 2
        sums = (by_pair(each, tables[chosen], len(schedule.bots)) for each in (points, rated))
        ahead, met = (np.delete(each[:, two], two, axis=0) for each in sums)
        return ahead, met

    (ahead, met), (ahead_apart, met_apart) = against_the_two(both), against_the_two(~both)
    if not (known := (met > 0) & (met_apart > 0)).any():
        return Cost(games, others_won, None, None)
    apart = np.average(ahead_apart[known] / met_apart[known], weights=met[known])
    return Cost(games, others_won, float(ahead[known].sum() / met[known].sum()), float(apart))

"""Binomial odds as lookup tables. In all of the champion's arrays, a face's index is its number less one."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.sdk import Rules, count_matches

Array = NDArray[Any]
FACES = range(1, 7)
USUAL_DICE, MOST_DICE = 40, 160  # on a table


class Odds(NamedTuple):
    """Both tables are indexed by [matching sides of a die, hidden dice, matches needed + 1]."""

    exactly: Array
    at_least: Array

    def of(self, needed: Array, hidden: Array | int, sides: Array) -> tuple[Array, Array]:
        """The chances of at least, and of exactly, `needed` matches among `hidden` dice."""
        _, rows, columns = self.exactly.shape
        cell = (sides * rows + hidden) * columns + np.minimum(np.maximum(needed + 1, 0), columns - 1)
        return self.at_least.take(cell), self.exactly.take(cell)


def odds_up_to(dice: int) -> Odds:
    return _odds(USUAL_DICE if dice <= USUAL_DICE else MOST_DICE)


@cache
def _odds(dice: int) -> Odds:
    exactly = np.zeros((3, dice + 1, dice + 3))
    exactly[:, 0, 1] = 1
    hit = np.arange(3)[:, None] / 6
    for hidden in range(1, dice + 1):
        exactly[:, hidden, 1:] = (1 - hit) * exactly[:, hidden - 1, 1:] + hit * exactly[:, hidden - 1, :-1]
    at_least = exactly[..., ::-1].cumsum(-1)[..., ::-1]
    return Odds(exactly.astype(np.float32), np.ascontiguousarray(at_least, np.float32))


@cache
def matching_sides(rules: Rules) -> Array:
    """For each face, how many sides of a die count as it: two where ones are wild, else one."""
    return np.array([count_matches([FACES], face, rules.ones) for face in FACES])

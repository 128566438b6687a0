"""The optimiser: CMA-ES, which moves a cloud of candidates towards those that did best.

It goes by ranks within a generation and averages over the better half, so no lucky candidate decides anything.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from cmaes import CMA

from arena.referee.block import BLOCK_DEALS

POPULATION = 24
LEAST_GENERATIONS = 3
_GENERATIONS = 12  # if the budget allows each candidate a fair number of deals
_FAIR_DEALS = 25
_FIRST_SPREAD = 0.3

Point = list[float]


class Generation(NamedTuple):
    points: list[Point]
    scores: list[float]


def divide_budget(games: int, games_a_deal: int) -> tuple[int, int]:
    """The number of generations, and each candidate's deals at each table."""
    deals = games // (games_a_deal * POPULATION)
    generations = max(LEAST_GENERATIONS, min(_GENERATIONS, deals // max(1, _FAIR_DEALS * 2 // games_a_deal)))
    each = min(deals // generations, max(BLOCK_DEALS, deals // (2 * _GENERATIONS)))
    return (deals // each, each) if each else (0, 0)


class Search:
    def __init__(self, dimensions: int, seed: int, so_far: Sequence[Generation] = ()) -> None:
        self._dimensions = dimensions
        size = max(dimensions, 2)  # CMA needs two. A spare one changes no score.
        bounds = np.tile([0.0, 1.0], (size, 1))
        self._optimiser = CMA(np.full(size, 0.5), _FIRST_SPREAD, bounds, seed=seed, population_size=POPULATION)
        self._centres = [self._optimiser.mean.copy()]
        for generation in so_far:
            self.ask()  # It draws what it drew then.
            self.tell(generation)

    def ask(self) -> list[Point]:
        return [self._optimiser.ask().tolist() for _ in range(POPULATION)]

    def tell(self, generation: Generation) -> None:
        self._optimiser.tell([(np.array(point), -score) for point, score in zip(*generation, strict=True)])
        self._centres.append(self._optimiser.mean.copy())

    def choice(self) -> Point:
        """Near the top the centre wanders with the noise, so its later positions are averaged."""
        later = self._centres[len(self._centres) * 2 // 3 :]
        return list(np.mean(later, axis=0)[: self._dimensions].tolist())

"""Two bots against each other, on mirrored deals."""

from dataclasses import replace

import numpy as np

from arena.intake.bots import Bot
from arena.lab.duels.contest import Contest, Estimate
from arena.ratings.head_to_head import HeadToHead
from arena.ratings.noise import EVEN
from arena.ratings.share import elo_between
from arena.ratings.tally import Counts, Tally, tally_block


class DirectDuel(Contest):
    def __init__(self, a: Bot, b: Bot, margin: float, *, is_length_fixed: bool) -> None:
        a, b = replace(a, name="A"), replace(b, name="B")
        super().__init__([a, b], [(a.identity, b.identity)], margin, is_length_fixed)
        self._tally: Tally | None = None

    @property
    def gap(self) -> Estimate:
        return Estimate(*(elo_between((1 + each) / 2) for each in self.lead))

    def take_in(self, places: list[Counts]) -> None:
        (block,) = places
        tally = tally_block(block[(block[..., 0] != block[..., 1]).all(axis=1)])  # deals with both legs rated
        self._tally = self._tally.plus(tally) if self._tally else tally
        stacked = Tally(*(part[None] for part in self._tally))
        if found := HeadToHead(2, np.array([[0, 1]]), stacked, EVEN).share(0, 1):
            self.shares = {"A": found.share, "B": 1 - found.share}
            self.lead = Estimate(*(2 * each - 1 for each in found[:3]))

"""Stand-ins for bots, whose true strengths and swings are known. They use the arena's own seatings and tallies."""

from typing import NamedTuple

import numpy as np

from arena.game.seating import seatings
from arena.ratings.tally import Counts, Floats, Tally, tally_block
from arena.referee.block import BLOCK_DEALS

_LUCK_OF_THE_DICE = 0.7  # which makes mirroring save about as many games as it does for the house bots


class World(NamedTuple):
    """All in logits. A game's finishing order is that of strength, form, seating and luck added up."""

    strength: Floats
    swing: Floats  # the standard deviation of each bot's form, which lasts for a leg
    after: Floats  # what the row gains when it sits after the column
    before: Floats

    def play_block(self, table: Counts, key: bytes, block: int, version: int, generator: np.random.Generator) -> Counts:
        """`places[deal, leg, bot]`"""
        seats = len(table)
        orders = np.array(seatings(key, block, seats, version))
        seated = table[orders]
        form = self.strength[seated] + self.swing[seated] * generator.normal(size=seated.shape)
        if seats > 2:
            form += self.after[seated, np.roll(seated, 1, axis=1)] + self.before[seated, np.roll(seated, -1, axis=1)]
        dice = _LUCK_OF_THE_DICE * generator.normal(size=(BLOCK_DEALS, 1, seats))
        by_seat = 1 + (-(form + dice + 0.85 * generator.gumbel(size=(BLOCK_DEALS, seats, seats)))).argsort().argsort()
        places: Counts = np.take_along_axis(by_seat, orders.argsort()[None], axis=2)
        return places

    def tally_block(self, table: Counts, key: bytes, block: int, version: int, generator: np.random.Generator) -> Tally:
        """Play a block, and tally it with its seatings."""
        places = self.play_block(table, key, block, version, generator)
        return tally_block(places, seatings(key, block, len(table), version))


def make_world(swings: list[float], generator: np.random.Generator, seating: float = 0.3, spread: float = 0.5) -> World:
    """Bots 0 and 1 are twins, if their swings are the same."""
    kinds = np.maximum(np.arange(len(swings)), 1)
    after, before = seating * generator.normal(size=(2, len(swings), len(swings)))[:, kinds][:, :, kinds]
    return World(spread * generator.normal(size=len(swings))[kinds], np.array(swings), after, before)

"""Two bots against each other, on mirrored deals."""

from dataclasses import replace

from arena.author.duels.contest import Contest
from arena.entrants.bots import Bot
from arena.ratings.sequential import Gap, gap_at_fixed_length, gap_between
from arena.ratings.tally import Counts, Tally, tally_block


class DirectDuel(Contest):
    def __init__(self, a: Bot, b: Bot, margin: float, *, is_length_fixed: bool) -> None:
        a, b = replace(a, name="A"), replace(b, name="B")
        super().__init__([a, b], [(a.identity, b.identity)], margin, is_length_fixed)
        self._tally: Tally | None = None

    def _gap_after(self, places: list[Counts]) -> Gap:
        (block,) = places
        tally = tally_block(block[(block[..., 0] != block[..., 1]).all(axis=1)])  # deals with both legs rated
        self._tally = self._tally.plus(tally) if self._tally else tally
        return (gap_at_fixed_length if self.is_length_fixed else gap_between)(self._tally)

"""How often one bot finishes ahead of another, with an interval that allows for the same luck as the ratings' do."""

import numpy as np

from arena.ratings.elo import PRIOR_DEALS
from arena.ratings.form import swings
from arena.ratings.share import Share, spread_of, with_interval
from arena.ratings.tally import Counts, Tally


class HeadToHead:
    def __init__(self, bots: int, tables: Counts, tallies: Tally) -> None:
        self._tables, self._tallies = tables, tallies
        self._swings = swings(bots, tables, tallies)

    def share(self, bot: int, rival: int) -> Share | None:
        """None if they have no rated game together."""
        is_bot, is_rival, tallies = self._tables == bot, self._tables == rival, self._tallies
        shared = np.flatnonzero(is_bot.any(axis=1) & is_rival.any(axis=1) & (tallies.rated[:, 0] > 0))
        if not shared.size:
            return None
        ours, theirs, seats = is_bot[shared].argmax(axis=1), is_rival[shared].argmax(axis=1), self._tables.shape[1]
        games, deals, _ = tallies.rated[shared].T
        lead = tallies.beat[shared, ours, theirs] - tallies.beat[shared, theirs, ours]
        total = float(games.sum())
        share = 0.5 + float(lead.sum()) / total / 2
        spread = spread_of(share, total)

        dice = (tallies.swing[shared, ours, theirs] - lead**2 / deals).sum() / 4 + PRIOR_DEALS * seats * spread
        swung = (self._swings[shared, ours] + self._swings[shared, theirs]).sum()
        return with_interval(share, int(total), float(dice), float(spread**2 * swung))

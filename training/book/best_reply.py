"""The most that a rival can get from a chapter, if it knows the book but not its hand or its draws.

It reads the pages as they are shipped, tries every legal move, and shares no code with the solver. So it is exact.
"""

from collections.abc import Callable

import numpy as np

from bots.champion.brain.base.book import CALLS, PASS, SURE, Chapter, Page, history
from bots.champion.brain.basics.odds import Array
from bots.champion.brain.basics.spaces import all_bids, all_hands


class BestReply:
    """`values` holds, for each page's history, the rival's value of making that bid with each hand."""

    def __init__(self, chapter: Chapter, page_at: Callable[[int], Page | None]) -> None:
        self._page_at, self._chapter = page_at, chapter
        self._bids = bids = all_bids(chapter.dice + chapter.rival_dice, chapter.rules)
        self._own, self._rival = (all_hands(dice, chapter.rules) for dice in (chapter.dice, chapter.rival_dice))
        matches = np.arange(chapter.dice + 1)[:, None] + np.arange(chapter.rival_dice + 1)
        quantity = bids.quantity[:, None, None]
        # [call, bid, the book's matches, the rival's]: the caller's payoff
        self._payoffs = 2.0 * np.array([matches < quantity, (matches == quantity) & chapter.spot_on]) - 1
        self.values: dict[int, Array] = {}
        first = page_at(0)
        assert first
        self.value = float(self._value(first, 0, PASS, self._own.chance) @ self._rival.chance)

    def _value(self, page: Page, after: int, standing: int, reach: Array) -> Array:
        bids, held = self._bids, self._rival.held[self._bids.face]
        reaches = reach * page.weights / np.maximum(page.weights.sum(0), 1)
        masses = np.einsum("fkh,mh->mfk", self._own.holds, reaches)[:, bids.face]  # [move, bid, the book's matches]
        value = -np.einsum("ck,ckr->r", masses[:CALLS, standing], self._payoffs[:, standing])[held[standing]]
        spot_on = page.spot_on.swapaxes(1, 2) / SURE
        leaves = -np.einsum("cmbk,cbkr->mbr", masses[CALLS:] * np.array([1 - spot_on, spot_on]), self._payoffs)
        for move, rank in enumerate(page.raises.tolist()):
            options = np.take_along_axis(leaves[move], held, axis=1)
            for reply in range(rank + 1, len(bids.face)):
                if following := self._page_at(then := after | history([rank, reply])):
                    options[reply] = self.values[then] = self._value(following, then, reply, reaches[CALLS + move])
            if rank == PASS:
                value += options[bids.can_open].max(0)
            else:
                calls = (masses[CALLS + move, rank] @ self._payoffs[:, rank])[:, held[rank]]
                value += np.vstack([calls, options[rank + 1 :]]).max(0)
        return np.asarray(value)

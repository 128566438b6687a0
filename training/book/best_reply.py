"""The most that a rival can get from a chapter, if it knows the book but not its hand or its draws.

It reads the pages as they are shipped, tries every legal move, and shares no sweep with the solver. So it is exact.
"""

from collections.abc import Callable

import numpy as np

from bots.champion.brain.base.book import CALLS, PASS, SURE, Chapter, Page, history
from bots.champion.brain.basics.odds import Array
from bots.champion.brain.basics.spaces import all_bids, all_hands
from training.book.round_rules import SpotOn, countings_of, openings_of


class BestReply:
    """`value` is the rival's, from -1 to +1.

    `values` holds, for each page's history, the rival's value of making that bid with each hand.
    """

    def __init__(self, chapter: Chapter, page_at: Callable[[int], Page | None], spot_on: SpotOn) -> None:
        self._page_at = page_at
        self._bids = all_bids(chapter.dice + chapter.rival_dice, chapter.rules)
        self._can_open, self._counting_after = openings_of(chapter)
        self._own = [all_hands(chapter.dice, rules) for rules in countings_of(chapter)]
        self._rival = [all_hands(chapter.rival_dice, rules) for rules in countings_of(chapter)]
        self._own_calls = self._payoffs(chapter, spot_on.own)
        self._rival_calls = self._payoffs(chapter, spot_on.rival)
        self.values: dict[int, Array] = {}

        first = page_at(0)
        assert first
        self.value = float(self._value(first, 0, PASS, self._own[0].chance, None) @ self._rival[0].chance)

    def _payoffs(self, chapter: Chapter, spot_on: float) -> Array:
        """Give the caller's payoff by [call, bid, the book's matches, the rival's]."""
        matches = np.arange(chapter.dice + 1)[:, None] + np.arange(chapter.rival_dice + 1)
        quantity = self._bids.quantity[:, None, None]
        return 2.0 * np.array([matches < quantity, spot_on * (matches == quantity)]) - 1

    def _value(self, page: Page, after: int, standing: int, reach: Array, counting: int | None) -> Array:
        """Give the rival's value of a page, by its hand. `counting` is None until the round's first bid."""
        reaches = reach * page.weights / np.maximum(page.weights.sum(0), 1)
        value = np.zeros(len(self._rival[0].chance))
        if counting is not None:
            face = self._bids.face[standing]
            masses = reaches[:CALLS] @ self._own[counting].holds[face].T
            value -= np.einsum("ck,ckr->r", masses, self._own_calls[:, standing])[self._rival[counting].held[face]]
        for rank, raising, spot_on in zip(page.raises.tolist(), reaches[CALLS:], page.spot_on, strict=True):
            value += self._best_answer(after, rank, raising, spot_on.T / SURE, self._counting_once_bid(counting, rank))
        return value

    def _best_answer(self, after: int, rank: int, reach: Array, spot_on: Array, counting: int | None) -> Array:
        """Give the value of the rival's best answer to one of the book's raises, by its hand."""
        faces = self._bids.face
        # An opening bid counts alike under every counting that it may bring about.
        masses = (self._own[counting or 0].holds @ reach)[faces]  # [bid, the book's matches]
        held = self._rival[counting or 0].held[faces]
        if_called = -np.einsum("cbk,cbkr->br", masses * np.array([1 - spot_on, spot_on]), self._own_calls)
        options = np.take_along_axis(if_called, held, axis=1)
        for reply in range(rank + 1, len(faces)):
            then = after | history([rank, reply])
            following = self._page_at(then)
            if following:
                self.values[then] = self._value(following, then, reply, reach, self._counting_once_bid(counting, reply))
                options[reply] = self.values[then]
        if rank == PASS:
            return np.asarray(options[self._can_open].max(0))
        calls = (masses[rank] @ self._rival_calls[:, rank])[:, held[rank]]
        return np.asarray(np.vstack([calls, options[rank + 1 :]]).max(0))

    def _counting_once_bid(self, counting: int | None, rank: int) -> int | None:
        is_the_opening = counting is None and rank != PASS
        return int(self._counting_after[rank]) if is_the_opening else counting

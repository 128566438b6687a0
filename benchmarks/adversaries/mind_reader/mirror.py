"""The mind reader's copy of today's champion."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from brain.base.book import PASS, SURE, Book, Chapter, history
from brain.basics.odds import Array
from brain.basics.spaces import all_hands
from brain.exploit.search import MIXING
from brain.player import Player
from seat import Ranks, Seat

from arena.sdk import GameOver, Hello, Reveal, Rules, param

_HERE = Path(__file__).parent
Book.page = lru_cache(64)(Book.page)  # It reads one page for every hand.


@cache
def _replies(chapter: Chapter) -> dict[int, Array]:
    """What `BestReply` found each bid that leads to a page to be worth, for each hand."""
    with np.load(_HERE / "replies.npz") as file:
        return dict(zip(file[f"{chapter.name}-histories"].tolist(), file[chapter.name], strict=True))


class Mirror:
    mixing = MIXING

    def __init__(self, hello: Hello) -> None:
        self._player = Player(_HERE / "data", adapts=param("adapt", True))
        self._player.on_hello(hello)
        self.rivals = self._player.rivals

    def on_reveal(self, reveal: Reveal) -> None:
        self._player.on_reveal(reveal)

    def on_game_over(self, result: GameOver) -> None:
        pass

    def share_searched(self, counts: list[int]) -> float:
        return float(self._player.may_exploit(counts))

    def base_odds(self, seat: Seat, ranks: Ranks, hands: Array) -> Array:
        return seat.hand_by_hand(self._player._policy.odds, ranks, hands.tolist())

    def best_replies(self, seat: Seat, played: Ranks, dice: list[int], reach: Array, share: float) -> Array | None:
        """Each raise's worth against the base strategy, which has this `share` of the round. None off the book."""
        chapter = Chapter("never", True, seat.dice, seat.rival_dice, opens=len(played) % 2 == 1)
        bids, ranks = seat.bids, [PASS] * (not chapter.opens) + list(played)
        page = self._player._policy.book.page(chapter, history(ranks[:-1]))
        if not reach.any() or not page or ranks[-1] not in page.raises:
            return None
        mass, spot_on = (seat.hands.holds @ reach)[bids.face], page.spot_on[list(page.raises).index(ranks[-1])].T / SURE
        own = all_hands(len(dice), Rules())
        hand = own.numbers[tuple(dice)]
        over = np.arange(seat.dice + 1) + (own.held[bids.face, hand] - bids.quantity)[:, None]
        values = (mass * (1 - 2 * (spot_on * (over == 0) + (1 - spot_on) * (over < 0)))).sum(1)
        for rank in range(ranks[-1] + 1, len(values)):
            if (at_page := _replies(chapter).get(history([*ranks, rank]))) is not None:
                values[rank] = share * at_page[hand]
        return np.asarray(values)

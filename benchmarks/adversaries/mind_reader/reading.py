"""The mind reader's best reply in one round. Payoffs are +1 for a win and -1 for a loss.

The copy says what the champion would do with each hand, so its bids show which hands it may hold. A *reach* is the
chance that it has each hand and has played as it has. Against the book, the worth of every move is exact. Against
search and the network, the reader looks two moves ahead from every near raise, and four from the best few.
"""

import numpy as np
from brain.basics.odds import FACES, Array
from mirror import Mirror
from searching import Searching
from seat import Odds, Ranks, Seat

from arena.sdk import Move, Turn

NEAR_RAISES, BEST_RAISES, SECOND_RAISES = 14, 3, 3
LIKELY_REPLY = 0.08
UNLIKELY = 1e-9


class Reading:
    def __init__(self, mirror: Mirror, turn: Turn) -> None:
        self._mirror, self._seat, self._bids_read = mirror, Seat(turn), 0
        seat, self._share = self._seat, mirror.share_searched(turn.counts)
        self._search_odds = Searching(seat, mirror.rivals, mirror.mixing).odds
        self._by_search, self._by_base = (share * seat.hands.chance for share in (self._share, 1 - self._share))
        own = np.array([turn.held(face) for face in FACES])
        over = (seat.hands.held + own[:, None])[seat.bids.face] - seat.bids.quantity[:, None]
        self._calls = 2.0 * np.array([over < 0, over == 0]) - 1  # [call, bid, hand]: the caller's payoff

    def best_move(self, turn: Turn) -> Move:
        seat = self._seat
        ranks = tuple(map(seat.bids.rank, turn.bids))
        for position in range(self._bids_read, len(ranks)):
            if turn.bids[position].seat == seat.number:
                self._by_search = self._after(self._search_odds, ranks[:position], self._by_search)[ranks[position]]
                self._by_base = self._after(self._base_odds, ranks[:position], self._by_base)[ranks[position]]
        self._bids_read = len(ranks)
        values = np.full(len(seat.moves), -np.inf)
        if ranks:
            values[-2:] = self._calls[:, ranks[-1]] @ (self._by_search + self._by_base)
        raises = np.arange(ranks[-1] + 1 if ranks else 0, len(seat.bids.face))
        for rank, value in self._raise_values(ranks, raises, turn).items():
            values[rank] = value
        best: Move = seat.moves[values.argmax()]
        return best

    def _raise_values(self, ranks: Ranks, raises: Array, turn: Turn) -> dict[int, float]:
        exact = self._mirror.best_replies(self._seat, ranks, turn.dice, self._by_base, 1 - self._share)
        if exact is not None and not self._by_search.any():
            return {rank: exact[rank] for rank in raises}

        def value(rank: int, depth: int) -> float:
            then = (*ranks, rank)
            by_base = self._look_ahead(self._base_odds, then, self._by_base, depth) if exact is None else exact[rank]
            return by_base + self._look_ahead(self._search_odds, then, self._by_search, depth)

        truth = -self._calls[0, raises] @ (self._by_search + self._by_base)
        near = {*raises[:NEAR_RAISES].tolist(), *raises[np.argsort(-truth, kind="stable")[:BEST_RAISES]].tolist()}
        best = sorted(near, key=lambda rank: -value(rank, 0))[:BEST_RAISES]
        return {rank: value(rank, 1) for rank in best}

    def _look_ahead(self, odds: Odds, ranks: Ranks, reach: Array, depth: int) -> float:
        """The worth of the last bid. Where the reader looks no further, it expects its raise to be challenged."""
        after = self._after(odds, ranks, reach)
        value = -float((after[-2:] * self._calls[:, ranks[-1]]).sum())
        for reply in np.flatnonzero(after[:-2].any(1)).tolist():
            calls = self._calls @ after[reply]
            raises = -calls[0, reply + 1 :]
            options = [*calls[:, reply], *raises]
            if depth and after[reply].sum() > LIKELY_REPLY * reach.sum():
                likeliest = reply + 1 + np.argsort(-raises, kind="stable")[:SECOND_RAISES]
                further = (self._look_ahead(odds, (*ranks, reply, rank), after[reply], 0) for rank in likeliest)
                options = [*calls[:, reply], *further]
            value += max(options)
        return value

    def _after(self, odds: Odds, ranks: Ranks, reach: Array) -> Array:
        """[move, hand]: the reach after each of the champion's moves."""
        after = np.zeros((len(self._seat.moves), len(reach)))
        if len(hands := np.flatnonzero(reach > UNLIKELY)):
            after[:, hands] = odds(ranks, hands) * reach[hands]
        return after

    def _base_odds(self, ranks: Ranks, hands: Array) -> Array:
        return self._mirror.base_odds(self._seat, ranks, hands)

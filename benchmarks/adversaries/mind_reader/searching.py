"""What the champion's search would do with each hand. It is `Search.values` for two players, for all hands at once.

Until search picks a best move, a value is a sum with a term for each face, which depends on the matches held of that
face. So the work is done for each such *holding*, of which there are far fewer than hands. A test keeps the two alike.
"""

import copy
from functools import cache
from typing import Any

import numpy as np
from brain.basics.odds import Array
from brain.basics.spaces import all_bids, all_hands
from brain.exploit.beliefs import Beliefs
from brain.exploit.cues import talk
from brain.exploit.search import HEADS_UP_REACH, LIKELY_REPLY, RAREST
from seat import Ranks, Seat

from arena.sdk import Rules


@cache
def _call_payoffs(dice: int, rival_dice: int) -> Array:
    """[call, the rival's hand, bid, holding]: the caller's payoff, or 0 if the holding is of another face."""
    bids, rival = all_bids(dice + rival_dice, Rules()), all_hands(rival_dice, Rules())
    over = (rival.held[bids.face].T - bids.quantity)[..., None, None] + np.arange(dice + 1)
    payoffs = (2 * np.array([over < 0, over == 0]) - 1) * (bids.face[:, None] == np.arange(6))[..., None]
    return payoffs.reshape(*payoffs.shape[:3], -1).astype(np.float32)


class Searching:
    def __init__(self, seat: Seat, rivals: Any, mixing: float) -> None:
        self._seat, self._rivals, self._mixing = seat, rivals, mixing
        self._beliefs: dict[Ranks, Beliefs] = {}

    def odds(self, ranks: Ranks, hands: Array) -> Array:
        values = self.values(ranks, hands)
        if self._mixing:
            shortfall = (values.max(0) - values) / self._mixing
            odds = np.exp(-shortfall) * (shortfall < RAREST)
        else:
            odds = 1.0 * (values > values.max(0) - 1e-6)
        return np.asarray(odds / odds.sum(0))

    def values(self, ranks: Ranks, hands: Array) -> Array:
        """[move, hand]"""
        seat, rival = self._seat, 1 - self._seat.number
        beliefs = self._beliefs_after(ranks)
        habits, belief = beliefs.habits[rival], beliefs.chances[rival].astype(np.float32)
        holdings = seat.hands.holds.reshape(-1, len(seat.hands.chance))[:, hands].astype(np.float32)
        calls, values = _call_payoffs(seat.dice, seat.rival_dice), np.full((len(seat.moves), len(hands)), -np.inf)
        first = ranks[-1] + 1 if ranks else 0
        if ranks:
            values[-2:] = belief @ calls[:, :, ranks[-1]] @ holdings
        if first == len(seat.bids.face):
            return values

        near = slice(first, min(first + HEADS_UP_REACH, len(seat.bids.face)))
        said, calls = talk(seat.turn(ranks).bids, rival), calls[:, :, near]
        raises, challenges, calls_spot_on = (answer.T for answer in habits.answers(near, said))
        by_hand, by_step = habits.raising.by_hand(near), habits.raising.by_step(np.r_[near], near, said)
        sums = by_step @ by_hand
        sums[-1] = np.inf
        replies = ((raises / sums.T)[..., None] * by_step * by_hand.T[:, None]).round(12).astype(np.float32)
        plain_bid = replies @ calls[0] - challenges[..., None] * calls[0] - calls_spot_on[..., None] * calls[1]

        bid, reply = np.nonzero(np.tensordot(belief, replies, 1) > LIKELY_REPLY)
        reached = replies[:, bid, reply].T * belief
        calling = np.einsum("ph,chpk->cpk", reached, calls[:, :, reply]) @ holdings
        raising = np.tensordot(np.tensordot(reached, plain_bid, 1), holdings, 1)
        raising[np.arange(len(sums)) <= reply[:, None]] = -np.inf
        gain = np.maximum(calling.max(0), raising.max(1)) - calling[0]
        values[near] = np.tensordot(belief, plain_bid, 1) @ holdings + (np.arange(len(sums))[:, None] == bid) @ gain
        return values

    def _beliefs_after(self, ranks: Ranks) -> Beliefs:
        """They don't depend on the champion's own hand."""
        if ranks not in self._beliefs:
            turn = self._seat.turn(ranks)
            beliefs = copy.copy(self._beliefs_after(ranks[:-2])) if len(ranks) > 1 else Beliefs(turn, self._rivals)
            beliefs.chances = dict(beliefs.chances)
            beliefs.update(turn)
            self._beliefs[ranks] = beliefs
        return self._beliefs[ranks]

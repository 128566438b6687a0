"""Forecasts a rival's move from every hand that it might hold, with the weights that have been learnt for it."""

from collections.abc import Sequence

import numpy as np
from cues import BEST_RAISE, BID_TALK, CALL_TALK, FACING, LIKING, MAKING, STEP, STEPS, Cues, talk
from logit import appeal
from odds import Array

from arena.sdk import CHALLENGE, SPOT_ON, PlacedBid, Rules

ANSWERS = ("raise", CHALLENGE, SPOT_ON)
OPENING_REACH, RAISING_REACH = 60, 20  # in ranks. A bid beyond these is too rare to learn from or to read.


class Bidding:
    """The odds of a bid are `by_hand[bid, hand] * by_step[standing bid, bid]`."""

    def __init__(self, cues: Cues, weights: Array) -> None:
        self._cues, self._talk_weights = cues, weights[BID_TALK]
        self._making = appeal(cues.making, weights[MAKING])
        self._liking = appeal(cues.liking, weights[LIKING])
        self._step = np.append(appeal(STEPS, weights[STEP]), 0)  # an illegal raise is step -1

    def by_hand(self, ranks: slice) -> Array:
        return np.asarray(self._making.take(self._cues.cell[ranks]) * self._liking[self._cues.bids.face[ranks]])

    def by_step(self, standing: int | Array, ranks: slice, said: Array) -> Array:
        by_talk = appeal(said, self._talk_weights)[self._cues.bids.face[ranks]]
        return np.asarray(self._step.take(self._cues.step[standing + 1, ranks]) * by_talk)


class Habits:
    """One rival with a given number of dice, at a table with a given total. `said` is always from `talk`."""

    def __init__(self, seat: int, rules: Rules, cues: Cues, opening: Array, answering: Array, raising: Array) -> None:
        self.seat, self.cues, self._spot_on = seat, cues, rules.spot_on
        self.raising = Bidding(cues, raising)
        self._opening_weights = opening
        self._call_weights = answering.reshape(2, -1)
        self._facing = self._call_weights[:, FACING] @ cues.facing.T

    def answers(self, standing: slice, said: Array) -> Array:
        """[answer, standing bid, hand]: the chance of each of ANSWERS."""
        cues, weights = self.cues, self._call_weights
        scores = self._facing.take(cues.cell[standing], axis=1)
        scores += weights[:, BEST_RAISE, None] * cues.best_raise[standing]
        scores += (weights[:, CALL_TALK] @ said.T)[:, cues.bids.face[standing], None]
        odds = np.ones((len(ANSWERS), *scores.shape[1:]), np.float32)
        np.exp(np.maximum(np.minimum(scores, 30), -30), out=odds[1:])
        if standing.stop >= len(cues.cell):
            odds[0, -1] = 0  # nothing beats the highest bid
        if not self._spot_on:
            odds[2] = 0
        return np.asarray(odds / odds.sum(0))

    def likelihood(self, bids: Sequence[PlacedBid]) -> Array:
        """For each hand, the chance of making the last of these bids after the others, up to a common factor."""
        standing = self.cues.bids.rank(bids[-2]) if len(bids) > 1 else -1
        said = talk(bids[:-2], self.seat)
        if len(bids) > 1:
            bidding, reach, raises = (
                self.raising,
                RAISING_REACH,
                self.answers(slice(standing, standing + 1), said)[0, 0],
            )
        else:
            bidding, reach, raises = Bidding(self.cues, self._opening_weights), OPENING_REACH, 1
        chosen = self.cues.bids.rank(bids[-1]) - standing - 1
        if chosen >= reach:
            return np.ones(len(self.cues.hands.in_order))
        ranks = slice(standing + 1, standing + 1 + reach)
        by_hand, by_step = bidding.by_hand(ranks), bidding.by_step(standing, ranks, said)
        return np.asarray(raises * by_hand[chosen] * by_step[chosen] / (by_step @ by_hand))

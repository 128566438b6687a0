"""Works out what each move is worth against the rivals as they have been learnt. Payoffs are those of `stakes`."""

import numpy as np
from beliefs import Beliefs
from cues import talk
from habits import Bidding
from odds import Array
from rival import Rival
from stakes import payoffs

from arena.sdk import CHALLENGE, SPOT_ON, Move, Turn

HEADS_UP_REACH, CROWD_REACH = 30, 18  # how many of the next bids are weighed
SAFE = 0.97  # by the odds alone
LIKELY_REPLY = 0.02  # a rarer reply is not worth searching


class Search:
    """Lasts for one round. Arrays are by [bid, hand of the next rival] unless they say otherwise."""

    def __init__(self, turn: Turn, rivals: dict[int, Rival]) -> None:
        self._beliefs = Beliefs(turn, rivals)
        counts, alone = np.array(turn.counts), np.eye(len(turn.counts), dtype=int)
        # The mover's payoff if a seat loses a die, and if a seat is right to call spot on.
        self._if_loses, self._if_spots = payoffs(counts, np.maximum(counts - [alone, 1 - alone], 0))[..., turn.seat]

    def play(self, turn: Turn) -> Move:
        # A big table takes many bids to get tense, and until then there is little to work out.
        if len(self._beliefs.order) > 1 and (safe := [bid for bid in turn.raises if turn.chance(bid) > SAFE]):
            return turn.random.choice(safe)
        values = self.values(turn)
        return max(values, key=values.__getitem__)

    def values(self, turn: Turn) -> dict[Move, float]:
        beliefs, loses, spots, me = self._beliefs, self._if_loses, self._if_spots, turn.seat
        beliefs.update(turn)
        following, previous = beliefs.order[0], beliefs.order[-1]
        habits, belief = beliefs.habits[following], beliefs.chances[following]
        bids, cell = habits.cues.bids, habits.cues.cell
        true, exact = beliefs.odds()

        calls: dict[Move, Array] = {CHALLENGE: _either(true, loses[me], loses[previous])}
        if turn.rules.spot_on:
            calls[SPOT_ON] = _either(exact, spots[me], loses[me])
        standing = bids.rank(turn.bid) if turn.bid else -1
        values = {call: float(worth.take(cell[standing]) @ belief) for call, worth in calls.items() if turn.bid}
        if not turn.raises:
            return values

        heads_up = following == previous
        ranks = slice(standing + 1, min(standing + 1 + (HEADS_UP_REACH if heads_up else CROWD_REACH), len(cell)))
        said = talk(turn.bids, following)
        raises, challenges, calls_spot_on = habits.answers(ranks, said)
        if_called = challenges * _either(true, loses[following], loses[me]).take(cell[ranks])
        if_called += calls_spot_on * _either(exact, spots[following], loses[following]).take(cell[ranks])
        if heads_up:
            own_calls = np.array([worth.take(cell[ranks]) for worth in calls.values()])
            worth = _look_ahead(habits.raising, ranks, said, belief, raises, if_called, own_calls)
        else:
            # Once a bid gets past the next rival, the round will most likely cost somebody else a die.
            worth = (if_called + raises * loses[beliefs.order].mean()) @ belief
        offered = zip(bids.in_order[ranks], worth.tolist(), bids.can_open[ranks].tolist(), strict=True)
        return values | {bid: value for bid, value, can_open in offered if standing >= 0 or can_open}


def _either(chance: Array, payoff: float, otherwise: float) -> Array:
    return otherwise + chance * (payoff - otherwise)


def _look_ahead(
    rival: Bidding, ranks: slice, said: Array, belief: Array, raises: Array, if_called: Array, own_calls: Array
) -> Array:
    """The value of each bid against one rival, given its reply, our best answer, and its reply to that.

    `own_calls` is by [call, bid, hand], with the challenge first.
    """
    by_hand, by_step = rival.by_hand(ranks), rival.by_step(np.arange(ranks.start, ranks.stop), ranks, said)
    # The chance that a hand answers a bid with a certain reply is scale[bid] * by_step[bid, reply] * by_hand[reply].
    sums = by_step @ by_hand
    sums[-1] = np.inf  # the last bid has no reply within reach
    scale = raises / sums
    # First the value of a bid if we then challenge any reply...
    challenge = own_calls[0]
    plain_bid = if_called + scale * (by_step @ (by_hand * challenge))

    # ...then, for each likely reply, the gain from the best answer, given what that reply gives away.
    weighted = scale * belief
    bid, reply = np.nonzero(by_step * (weighted @ by_hand.T) > LIKELY_REPLY)
    reached = weighted[bid] * by_hand[reply] * by_step[bid, reply, None]  # [(bid, reply), hand]
    calling = np.einsum("ph,cph->cp", reached, own_calls[:, reply])
    raising = np.where(np.arange(len(plain_bid)) > reply[:, None], reached @ plain_bid.T, -np.inf)
    gain = np.maximum(calling.max(0), raising.max(1)) - calling[0]
    return np.asarray(plain_bid @ belief + np.bincount(bid, gain, len(plain_bid)))
